from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel import Ensemble, Kernel, check
from tests import reference
from tests.reference import X, Y
from tests.strategies import integers, polynomial_kernels, rationals, vectors

K1, K2, TARGET = 1 + X * Y + X**2 * Y**2, 1 + X * Y + X**3 * Y**3, 1 + 2 * X


def test_the_papers_example_equations_23_to_40():
    pair, space = Ensemble([K1, K2], points=[0, 1], target=TARGET), Kernel(K1 + K2).rkhs

    def in_sections(function, denominator):
        return [c * denominator for c in space.expand(function, [0, 1, 2, 3])]

    assert (Kernel(K1).rkhs.basis, Kernel(K2).rkhs.basis) == ([1, X, X**2], [1, X, X**3])
    assert (Kernel(K1).rkhs & Kernel(K2).rkhs).basis == [1, X]  # 25
    assert pair.members == [1 + X + X**2, 1 + X + X**3]  # 26, 27
    assert pair.errors == [X - X**2, X - X**3]  # 28, 29
    assert space.dim == 4
    assert in_sections(pair.errors[0], 12) == [-23, 48, -33, 8]  # 30
    assert in_sections(pair.errors[1], 4) == [-3, 4, -1, 0]  # 31
    assert [*map(space.norm2, pair.errors), pair.Jm] == [Fraction(3, 2)] * 3  # 32, 33
    assert pair.mean == 1 + X + X**2 / 2 + X**3 / 2  # 34
    assert pair.value("f - fe") == X - X**2 / 2 - X**3 / 2  # 35
    assert in_sections(TARGET - pair.mean, 6) == [-8, 15, -9, 2]  # 36
    assert (pair.Je, pair.value("Jm - Je")) == (1, Fraction(1, 2))  # 37, 38
    assert in_sections(X**2 - X**3, 6) == [7, -18, 15, -4]  # 39
    assert (space.norm2(X**2 - X**3), pair.spread) == (2, Fraction(1, 2))  # 40
    assert check("ensemble_identity", pair)


@settings(max_examples=20)
@given(
    st.lists(polynomial_kernels, min_size=1, max_size=3),
    st.sampled_from([2, 0, 1, 3, 7]).flatmap(lambda size: vectors(size, integers)),
    vectors(3, integers),
    vectors(2, rationals),
    st.sampled_from([None, (1 + X * Y) ** 3]),
)
def test_random_ensembles_agree_with_the_reference(kernels, points, coefficients, weights, metric):
    formulas = [sympy.expand(kernel(X, Y)) for kernel in kernels]
    weights = [*weights[: len(kernels) - 1], 1 - sum(weights[: len(kernels) - 1])]
    measure = sum(formulas) if metric is None else metric
    target = sympy.expand(sum(c * reference.section(measure, point) for point, c in enumerate(coefficients)))
    members = [reference.projection(formula, target, points) for formula in formulas]
    errors = [target - member for member in members]
    mean_error = sum(w * error for w, error in zip(weights, errors))
    ensemble = Ensemble([kernel.text for kernel in kernels], points, target, weights=weights, metric=metric)
    assert ensemble.members == members
    assert ensemble.Jm == sum(w * reference.inner(measure, error, error) for w, error in zip(weights, errors))
    assert ensemble.Je == reference.inner(measure, mean_error, mean_error)
    assert check("ensemble_identity", ensemble)


def test_symbolic_weights_and_targets():
    pair = Ensemble([K1, K2], [0, 1], "p + q*x", weights=["u", "1 - u"])
    assert check("ensemble_identity", pair)
    assert check("Jm - Je == u*(1 - u)*q^2/2", pair)
    assert check("Je <= Jm", pair).status == "refuted"


def test_a_symbolic_point_may_meet_another():
    pair = Ensemble([K1, K2], [0, "s"], TARGET)
    assert check("ensemble_identity", pair)
    assert check("Je < Jm", pair).witness["values"] == {"s": "0"}


def test_gram_matrices_as_members():
    pair = Ensemble([[[2, 1], [1, 2]], [[1, 0], [0, 1]]], points=[1], target="2")
    assert check("fhat[1](2) == 1 and fhat[2](2) == 0 and Jm == 15/16 and Je == 27/32", pair)


@pytest.mark.parametrize(
    "keys", [{"target": "x^4"}, {"metric": "1 + x*y"}, {"kernels": [K1, "x*y - 1"]}, {"metric": "1 - x*y"}], ids=str
)
def test_the_identity_is_inapplicable_without_its_hypotheses(keys):
    pair = Ensemble(**{"kernels": [K1, K2], "points": [0, 1], "target": TARGET} | keys)
    assert check("ensemble_identity", pair).status == "inapplicable"
