"""The words that build and take apart matrices and sequences. Every true statement is also refuted when negated."""

import numpy as np
import pytest

from symkernel import Claim, InputError, Problem, check
from tests.conversions import text

LINE = Problem(kernel="1 + x*y", points=[0, 1, 2], outcomes=[1, 3, 2])
GAUSSIAN = Problem(kernel="exp(-(x - y)^2)", points=[0, 1, 3], outcomes=[1, 3, 2], ridge=1)
PLANE = Problem(kernel="1 + dot(x, y)", points=[[0, 1], [2, 3], [1, 1]], outcomes=[1, 2, 4], ridge=1)
EMPTY = Problem(kernel="1 + x*y", points=[], outcomes=[], ridge=1)
LONG = Problem(kernel="1 + x*y", points=[t % 7 for t in range(70)], outcomes=[t % 5 + 1 for t in range(70)], ridge=1)
CENTRED = "(I - ones(T) @ ones(T).T/T)"


def assert_true(statement, problem, **details):
    assert check(Claim(statement, **details), problem).status == "holds"
    assert check(Claim(f"not ({statement})", **details), problem).status == "refuted"


@pytest.mark.parametrize(
    "statement",
    [
        "pd(G + a*I) and not pd(G) and not pd([[1, 1], [0, 1]]) and pd(2) and not pd(0) and not pd(-G - I)",
        "ones(T) == [1, 1, 1] and sum(ones(1)) == 1 and len(ones(0)) == 0 and diag(ones(T)) == I",
        "diag(G) == [1, 2, 5] and diag(Y) @ Y == [1, 9, 4] and diag(diag(Y)) == Y and diag(3) == 3",
        "inv(diag(Y) + a*I) @ Y == [y[t]/(y[t] + a) for t in steps] and det(diag(Y)) == 6",
        "block([[G, Y], [Y.T, 0]])[4, :] == [[1, 3, 2, 0]] and block([[Y], [Y]]) == join(Y, Y)",
        "det(block([[a*I, G], [0, I]])) == a^3 and block([[t*s for s in steps] for t in steps])[2, 3] == 6",
        "hadamard(G, I) == diag(diag(G)) and hadamard(Y, Y) == [1, 9, 4] and hadamard(a*G, G)[3, 3] == 25*a",
        "det(kron(G + I, [[a, 0], [1, 1]])) == det(G + I)^2*a^3 and kron(2, Y) == 2*Y",
        "join([1], [2, 3]) == steps and join([], steps) == steps and join(Y, [5]).T @ ones(4) == 11",
        "subsets([4, 5, 6]) == [[], [4], [5], [6], [4, 5], [4, 6], [5, 6], [4, 5, 6]] and subsets([]) == [[]]",
        "sum(det(G[S, S]) for S in subsets(steps)) == det(G + I) and all(psd(G[S, S]) for S in subsets(steps))",
        "x[[3, 1]] == [2, 0] and Y[[2, 2]] == [3, 3] and G[[3, 1], [2]] == [3, 1] and G[2, [1, 3]] == [[1, 3]]",
        "Y.T[:T - 2][[1, 1]] == [[1, 1]] and sum(Y[[2]]) == 3",
        "len(x[[]]) == 0 and sum(Y[[]]) == 0 and G[:, []] @ G[[], :] == 0 and steps[[2]] == [2]",
        "sum(Y) == 6 and len(Y) == 3 and max(Y) == 3 and reversed(Y) == [2, 3, 1] and [2*v for v in Y] == 2*Y",
        "eig(G) == [0, 4 - sqrt(10), 4 + sqrt(10)] and eig(2*diag(ones(3))) == [2, 2, 2] and eig(5) == [5]",
        "eig(G + a*I)[1] == a and eig(-a*G)[3] == 0 and eig([[a, 1], [1, a]]) == [a - 1, a + 1]",
        "eig(a*G + diag([1, 1, 1]))[1] == 1 and sum(eig(G + diag([a, 2, 1]))) == 11 + a",
    ],
)
def test_on_rationals_and_symbols(statement):
    assert_true(statement, LINE)


@pytest.mark.parametrize(
    "statement",
    [
        "pd(G) and not pd(G - I) and pd(hadamard(G, G)) and pd(kron(G, G)) and pd(G[[1, 3], [1, 3]])",
        "sum(eig(G)) == trace(G) and prod(eig(G)) == det(G)",
        "0.63 < eig(G)[1] < 0.64 and 1.36 < eig(G)[3] < 1.37",
        f"abs(eig({CENTRED} @ G @ {CENTRED})[1]) < 10^-30 and pd({CENTRED} @ G @ {CENTRED} + I)",
        f"psd({CENTRED} @ G @ {CENTRED}) and not psd({CENTRED} @ (G - I) @ {CENTRED})",
        "abs(eig(block([[G, 0], [0, G]]))[2] - eig(G)[1]) < 10^-30",
        "abs(eig(inv(G + I))[3] - 1/(1 + eig(G)[1])) < 10^-30",
    ],
)
def test_on_balls(statement):
    assert_true(statement, GAUSSIAN)


def test_lists_of_points():
    assert_true("join(X, X)[5] == x[2] and X[[3]] == [x[3]] and len(join(X[[]], X)) == 3", PLANE)
    assert_true("all(K(Z, X) @ Y == [k(z).T @ Y for z in Z] for Z in subsets(X))", PLANE)


def test_without_points():
    assert_true("pd(G) and det(diag(Y)) == 1 and sum(diag(G)) == 0 and len(eig(G)) == 0 and prod(eig(G)) == 1", EMPTY)
    assert_true("block([[G, Y], [Y.T, 2]]) == 2 and det(kron(G, G)) == 1 and pd(hadamard(G, G))", EMPTY)


@pytest.mark.parametrize("seed", range(3))
def test_against_numpy(seed):
    random = np.random.default_rng(seed)
    first, second, square = (random.integers(-4, 5, shape) for shape in [(2, 3), (2, 3), (6, 6)])
    symmetric = square + square.T
    let = {"A": text(first.tolist()), "B": text(second.tolist()), "M": text(symmetric.tolist())}
    for expression, expected in [
        ("kron(A, B.T)", np.kron(first, second.T)),
        ("hadamard(A, B)", first * second),
        ("block([[A, I], [0, B.T]])", np.block([[first, np.eye(2, dtype=int)], [np.zeros((3, 3), int), second.T]])),
        ("M[[5, 1, 1], [2, 6]]", symmetric[np.ix_([4, 0, 0], [1, 5])]),
    ]:
        assert_true(f"{expression} == {text(expected.tolist())}", LINE, let=let)
    for matrix, values in [("M", symmetric), ("M + diag([pi, 0, 0, 0, 0, 0])", symmetric + np.diag([np.pi] + [0] * 5))]:
        near = [f"{value:.12f}" for value in np.linalg.eigvalsh(values)]
        assert_true(f"dist1(eig({matrix}), {text(near)}) < 10^-9", PLANE, let=let)
    assert_true("sum(v^2 for v in eig(M)) == trace(M @ M) and prod(1 + v for v in eig(M)) == det(I + M)", LINE, let=let)
    assert check(Claim("sum(v^2 for v in eig(M)) == trace(M @ M) + 10^-90", let=let), LINE).status == "refuted"


@pytest.mark.parametrize(
    "matrix",
    ["G + diag(Y)", "G + Y @ Y.T + I", "(G + I)[reversed(steps), reversed(steps)]", "(G - 2*I)[2:, :T - 1] + I"],
)
def test_factors_give_what_the_entries_give(matrix):
    let = {"M": matrix, "D": "dense(M)", "v": "ones(len(diag(M)))"}
    assert_true("det(M) == det(D) and diag(M) == diag(D) and pd(M) == pd(D) and psd(M) == psd(D)", LONG, let=let)
    assert_true("det(M) == 0 or D @ (inv(M) @ v) == v", LONG, let=let)


def test_large_submatrices():
    let = {"S": "join(steps, [3, 3])", "M": "G + 2*I + diag(Y)", "D": "dense(M)"}
    assert_true("M[S, S] == [[D[s, t] for t in S] for s in S]", LONG, let=let)


def test_a_matrix_that_is_not_symmetric_has_no_eig():
    for statement in ["eig([[1, 2], [0, 1]])[1] == 1", "sum(eig([[1, 2], [0, 1]])) == 2"]:
        assert check(Claim(statement), LINE).status == "inapplicable"


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("diag(I)", "size of I"),
        ("kron(I, G)", "size of I"),
        ("hadamard(I, I)", "size of I"),
        ("block([[I, 0], [0, G]])", "size of I"),
        ("block([[G, 1]])", "row 1 and column 2"),
        ("block([G, G])", "list of rows"),
        ("block([[G, G], [G]])", "number of blocks"),
        ("hadamard(G, Y)", "one size"),
        ("hadamard(G[:T - 1, :], G)", "one size"),
        ("diag(G[:, :T - 2])", "square"),
        ("join(X, [1, 2])", "only with another"),
        ("join(G, G)", "sequence"),
        ("ones(1/2)", "whole number"),
    ],
)
def test_refusals(expression, message):
    with pytest.raises(InputError, match=message):
        check(Claim(f"{expression} == 0"), LINE)


@pytest.mark.parametrize(
    ("running", "plain"),
    [
        ("sum(y[:t])", "sum(y[s] for s in steps if t >= s)"),
        ("sum(Y[t:])", "sum(y[s] for s in steps if t <= s)"),
        ("sum(y[s]*a for s in steps[3:t] if y[s] > 2)", "sum(y[s]*a for s in steps if 3 <= s <= t and y[s] > 2)"),
        ("prod(y[s] for s in range(2, t))", "prod(y[s] for s in steps if 2 <= s < t)"),
        ("sum(x[s] for s in steps if s > t)", "sum(x[s] for s in steps if t < s)"),
        ("sum(x[s] for s in steps if s <= t + 1/2)", "sum(x[s] for s in steps if t >= s)"),
        ("sum(x[s] for s in steps if s < 2*t)", "sum(x[s] for s in steps if 2*t > s)"),
        ("sum(c*x[s] for s in steps[:t])", "sum(c*x[s] for s in steps if t >= s)"),
        ("sum(t*x[s] for s in steps[:t])", "sum(t*x[s] for s in steps if t >= s)"),
        ("max(x[s]*s for s in steps[:t])", "max(x[s]*s for s in steps if t >= s)"),
        ("sum(phi(x[s]) for s in steps[:t])", "sum(phi(x[s]) for s in steps if t >= s)"),
    ],
)
def test_running_folds(running, plain):
    problem = Problem(kernel="1 + x*y", points=[t * t % 11 for t in range(24)], outcomes=[t % 5 + 1 for t in range(24)])
    order = "join(join(steps[2:], reversed(steps[2:])), [20, 11, 24, 15])"
    assert check(Claim(f"all({running} == {plain} for c in [1, 2] for t in {order})"), problem).status == "holds"


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("pd(A + B) and psd(C.T @ A @ C + inv(B)) and pinv(A) == inv(A)", "holds"),
        ("pd(C.T @ A @ C)", "refuted"),
        ("psd(A - B)", "refuted"),
    ],
)
def test_open_matrices(statement, status):
    assert check(Claim(statement, given={"A": "pd(2)", "B": "pd(2)", "C": "matrix(2, 2)"}), LINE).status == status
