"""A Ridge with a ridge for each point, a ridge that follows T, or several kernels, against SymPy's matrices."""

import numpy as np
import pytest
import sympy

from symkernel import InputError, Kernel, Ridge, UndefinedError

POINTS, OUTCOMES = [0, 1, 3], sympy.Matrix([1, 3, -2])
x, y, s, T = sympy.symbols("x y s T")
HALF = sympy.Rational(1, 2)
RIDGES = {
    "list": ([1, "1/2", 2], [1, HALF, 2]),
    "array": (np.array([1, 0.5, 2]), [1, HALF, 2]),
    "column": (np.array([[1], [0.5], [2]]), [1, HALF, 2]),
    "symbolic": (sympy.Matrix([1, s, 2]), [1, s, 2]),
    "text-in-T": ("T/2", [3 * HALF] * 3),
    "sympy-in-T": (T * s, [3 * s] * 3),
}


def gram(left, right):
    return sympy.Matrix([[1 + u * v for v in right] for u in left])


def is_same(found, wanted):
    return (sympy.Matrix(found) - sympy.Matrix(wanted)).applyfunc(sympy.cancel).is_zero_matrix


@pytest.mark.parametrize("label", RIDGES)
def test_the_properties_follow_the_ridge(label):
    ridge, diagonal = RIDGES[label]
    run, system = Ridge("1 + x*y", POINTS, OUTCOMES, ridge), gram(POINTS, POINTS) + sympy.diag(*diagonal)
    inverse, left, right = system.inv(), [2, 5], [-1, 0, 2]
    assert is_same(run.alpha, inverse @ OUTCOMES)
    assert is_same([run.fit], gram([x], POINTS) @ inverse @ OUTCOMES)
    assert is_same(run.predict(left), gram(left, POINTS) @ inverse @ OUTCOMES)
    covariance = gram(left, right) - gram(left, POINTS) @ inverse @ gram(POINTS, right)
    assert is_same(run.covariance(left, np.array(right)), covariance)
    assert is_same([run.variance(2), run.covariance(2)], [covariance[0, 2]] * 2)
    weights = gram([3], [0, 1]) @ system[:2, :2].inv()
    assert is_same([run.gamma[2], run.d[2]], [weights.dot(OUTCOMES[:2]), 10 - weights.dot(gram([0, 1], [3]))])


def test_a_ridge_for_each_point_has_no_objective():
    with pytest.raises(UndefinedError, match="ridge"):
        _ = Ridge("1 + x*y", POINTS, OUTCOMES, [1, 2, 3]).objective


@pytest.mark.parametrize("ridge", [[1, 2], [1, 0, 2], np.ones((3, 3))], ids=str)
def test_a_bad_column_is_refused(ridge):
    with pytest.raises(InputError, match="ridge"):
        Ridge("1 + x*y", POINTS, OUTCOMES, ridge)


def test_the_shapes_of_a_covariance():
    run = Ridge("dot(x, y)", [[0, 1], [1, 1]], [1, 2], 1)
    assert run.covariance([1, 2], [1, 2]) == run.variance([1, 2])
    assert [run.covariance(rows, [1, 2]).shape for rows in ([[1, 2]], np.eye(2), [])] == [(1, 1), (2, 1), (0, 1)]
    assert Ridge("1 + x*y", [], [], 1).covariance([s, 2]) == gram([s, 2], [s, 2])


@pytest.mark.parametrize("kernels", [["1", "x*y"], (Kernel("1"), x * y), ["1 + x*y"]], ids=str)
def test_several_kernels_stand_for_their_sum(kernels):
    run, whole = (Ridge(kernel, POINTS, OUTCOMES) for kernel in (kernels, "1 + x*y"))
    assert (run.fit, run.objective, run.kernel(2, 3)) == (whole.fit, whole.objective, 7)
    assert len(run.kernels) == len(kernels)


def test_a_list_of_rows_is_still_one_gram_matrix():
    assert Ridge([[2, 1], [1, 2]], outcomes=[4, 4], ridge=1).alpha == [1, 1]
    assert Ridge([np.eye(2), [[1, 1], [1, 1]]], outcomes=[4, 4], ridge=1).alpha == [1, 1]
