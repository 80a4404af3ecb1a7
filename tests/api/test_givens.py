"""Givens of every sort, macros and the further words, in and out of Python."""

import pickle

import numpy as np
import pytest
import sympy

from symkernel import Claim, Ensemble, InputError, Kernel, Problem, Ridge, check, derive, kernels, load, search

x, y = sympy.symbols("x y")
ROWS = [[1, 2, 3], [4, 5, 6]]
DATA = {"kernel": "1 + x*y", "points": [1, 2], "outcomes": [1, 3], "ridge": 1}


def copies(problem, folder):
    problem.save(folder / "problem.toml")
    return [problem, load(folder / "problem.toml"), load(problem.keys()), pickle.loads(pickle.dumps(problem))]


@pytest.mark.parametrize("kind", [list, np.array, sympy.Matrix])
@pytest.mark.parametrize("rows", [ROWS, [[1, 2, 3]], [[1], [2]], [[7]]], ids=str)
def test_a_matrix_goes_in_and_comes_out(kind, rows, tmp_path):
    for problem in copies(Problem(given={"A": "matrix(m, n)"}, values={"A": kind(rows)}), tmp_path):
        assert problem.value("A") == sympy.Matrix(rows)
        assert problem.value("[m, n]") == list(np.shape(rows))


@pytest.mark.parametrize("value", [[1, 2], np.array([1.0, 2.0]), np.array([[1], [2]]), sympy.Matrix([[1, 2]])], ids=str)
def test_a_vector_may_be_flat_or_a_row_or_a_column(value):
    assert Problem(given={"v": "vector(m)"}, values={"v": value}).value("v") == sympy.Matrix([1, 2])


@pytest.mark.parametrize("value", ["2*x*y", 2 * x * y, Kernel("2*x*y"), Kernel("c*x*y", values={"c": 2})], ids=str)
def test_a_given_kernel(value, tmp_path):
    for problem in copies(Problem(**DATA, given={"L": "kernel"}, values={"L": value}), tmp_path):
        assert problem.value("L(X, X)") == sympy.Matrix([[2, 4], [4, 8]])
        assert sympy.expand(problem.value("K + L")) == 1 + 3 * x * y


def test_a_given_gram_matrix():
    for value in (np.eye(2), Kernel(gram=np.eye(2))):
        problem = Problem(kernel=Kernel(gram=[[2, 1], [1, 2]]), given={"L": "kernel"}, values={"L": value})
        assert problem.value("(K - L)(X, X)") == sympy.ones(2)


def test_a_kernel_brings_its_domain():
    problem = Problem(**DATA, given={"L": "kernel"}, values={"L": kernels.brownian()})
    assert problem.keys()["domain"] == kernels.brownian().keys()["domain"]
    assert check(Claim("L(1, 2) == 1 and not in_domain(-1)", let={"L": kernels.brownian()}), Problem(**DATA))
    with pytest.raises(InputError, match="declare it"):
        Problem(**DATA, values={"L": Kernel("x*y")})


def test_lists_of_points():
    points, others = np.array([[0, 1], [2, 3]]), np.array([[1, 1], [0, 2], [5, 0]])
    run = Ridge("dot(x, y)", points, [1, 2], given={"Z": "points(r)"}, values={"Z": others})
    assert run.value("K(X, Z)") == sympy.Matrix(points @ others.T)
    assert np.array(run.value("join(X, Z)")).reshape(5, 2).tolist() == [*points.tolist(), *others.tolist()]
    assert Problem(**DATA).value("X") == [1, 2]


def test_eigenvalues():
    matrix = np.array([[2, 1, 0], [1, 3, 1], [0, 1, 7]])
    found = Problem(given={"S": "symmetric(m)"}, values={"S": matrix}).value("eig(S)")
    assert np.allclose([float(value) for value in found], np.linalg.eigvalsh(matrix))


def test_a_claim_with_givens_needs_no_problem():
    assert check(Claim("det(A @ A) == det(A)^2", given={"A": "matrix(2, 2)"}))
    claim = Claim("A @ A.T == A.T @ A", given={"A": "matrix(m, m)"}, values={"m": 2})
    for own in (claim, pickle.loads(pickle.dumps(claim))):
        witness = load(check(own).witness)
        assert not witness.value("A @ A.T - A.T @ A").is_zero_matrix
        assert check(witness).status == "refuted"
    assert derive(Claim("det(A) == -2", given={"A": "matrix(m, m)"}, values={"A": np.array([[1, 2], [3, 4]])})).verdict
    with pytest.raises(InputError, match="no given"):
        Claim("det(A) > 0", given={"A": "pd(m)"}, values={"B": 1})


def test_a_witness_of_a_search_is_a_problem():
    verdict = search(Claim("psd(A - B)", given={"A": "psd(m)", "B": "pd(m)"}), seconds=None, instances=200)
    assert load(verdict.witness).value("psd(A - B)") is False


def test_macros_and_recurrences_survive_every_copy(tmp_path):
    let = {"gain(S)": "where(det(I + G/a), steps=S)", "h[1]": 0, "h[t + 1]": "h[t] + (y[t] - h[t](x[t]))*K(x, x[t])/2"}
    run = Ridge(**DATA, let=let)
    assert list(run.keys()["let"]) == list(let)
    assert "gain(S)" in repr(run)
    for problem in copies(run, tmp_path):
        assert problem.value("gain([2])") == 6
        assert sympy.expand(problem.value("h[3]")) == (5 + 8 * x) / 4


def test_an_ensemble_takes_givens():
    pair = Ensemble(["1 + x*y", "x*y"], [1], "x", given={"v": "vector(2)"}, values={"v": np.array([3, 4])})
    assert pair.value("norm(v)") == 5


@pytest.mark.parametrize("function", [sympy.asin, sympy.acos, sympy.atan, sympy.sinh, sympy.cosh, sympy.erf])
def test_scalar_functions_go_in_and_come_out(function):
    third = sympy.Rational(1, 3)
    kernel = Kernel(function(x * y))
    assert kernel.formula == function(x * y)
    assert abs(sympy.N(kernel(1, third) - function(third))) < 1e-14


def test_gcd_of_symbols_is_not_taken_for_that_of_polynomials():
    assert Kernel("gcd(x, y)").formula.has(x, y)
    assert Kernel(Kernel("lcm(x, y)").formula)(4, 6) == 12


@pytest.mark.parametrize("name", ["X", "d", "alpha", "gamma", "variance", "covariance", "norm"])
def test_a_symbol_named_like_a_word_stays_a_symbol(name):
    symbol, positive = sympy.Symbol(name), sympy.Symbol(name, positive=True)
    run = Ridge(positive * x * y, [1], [1], ridge=1)
    assert (run.value(positive), run.alpha, run.d) == (positive, [1 / (positive + 1)], [positive])
    assert sympy.simplify(run.variance(1) - run.covariance(1, 1)) == 0
    assert Ridge("x*y", [1], [1], ridge=positive).alpha == [1 / (positive + 1)]
    plain = Ridge("x*y", [1], [1], ridge=1)
    assert (plain.value(symbol + 1), plain.show(symbol).exact, plain.predict(symbol)) == (
        symbol + 1,
        symbol,
        symbol / 2,
    )
    assert check(symbol >= 0, plain).status == "refuted"
    assert check(Claim(symbol <= 2, assume=symbol**2 <= 4), plain)
    assert check(Claim(symbol >= 0, assume=symbol**2 <= 4), plain).status == "refuted"
    assert Ridge("x*y", [1], [1], ridge=1, let={"c": 2 * symbol}).value("c") == 2 * symbol
