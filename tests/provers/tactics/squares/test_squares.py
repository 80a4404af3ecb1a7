"""Inequalities as sums of squares. Each true claim is proved and replayed, and its false neighbour stays open."""

import random
import re
from itertools import combinations_with_replacement

import pytest
from flint import fmpq, fmpq_mat

from symkernel.provers.algebra.work import Allowance, ExhaustedError
from symkernel.provers.tactics import basic, order
from symkernel.provers.tactics.squares import tactics
from symkernel.provers.tactics.squares.gram import Block, Method, sum_of_squares
from symkernel.provers.tactics.squares.vectors import Span, combination, completed_squares, solution
from tests.provers.statements import theorem

SORTS = {
    "number": "b c",
    "point": "u v",
    "points(m)": "Z",
    "function": "g",
    "kernel": "L",
    "pd(m)": "A B",
    "pd(r)": "D",
    "psd(m)": "P Q",
    "symmetric(m)": "S W",
    "symmetric(r)": "E",
    "matrix(m, m)": "M N",
    "matrix(m, r)": "U V",
    "vector(m)": "p q",
}
BLOCKS = "block([[A, U], [U.T, E]])"
UPDATED = "A - A @ U @ inv(U.T @ A @ U + D) @ U.T @ A"
# Each has a claim, a false neighbour, and the hypotheses of both.
CASES = {
    "a quadratic's minimum": (
        "2*p.T @ q - p.T @ A @ p <= q.T @ inv(A) @ q",
        "3*p.T @ q - p.T @ A @ p <= q.T @ inv(A) @ q",
    ),
    "Young": (
        "norm2(p + q) <= (1 + c)*norm2(p) + (1 + 1/c)*norm2(q)",
        "norm2(p + q) <= (1 + c)*norm2(p) + norm2(q)/c",
        "c > 0",
    ),
    "a product of two signs as a multiplier": (
        "psd(c*S @ S + (1 - c)*W @ W - (c*S + (1 - c)*W)^2)",
        "psd(c*S @ S + c*W @ W - (c*S + (1 - c)*W)^2)",
        "0 <= c <= 1",
    ),
    "the inverse is convex": (
        "psd((inv(A) + inv(B))/2 - inv((A + B)/2))",
        "psd((inv(A) + inv(B))/3 - inv((A + B)/2))",
    ),
    "a square of four terms": (
        "norm2(p + 3*q - M @ p + N @ q) + norm2(p - 5*N @ q) >= norm2(2*p + 3*q - M @ p - 4*N @ q)/2",
        "norm2(p + 3*q - M @ p + N @ q) + norm2(p - 5*N @ q) >= norm2(2*p + 3*q - M @ p - 4*N @ q)",
    ),
    "the posterior's covariance as a weight": (
        "2*covariance(u, v) <= variance(u) + variance(v)",
        "3*covariance(u, v) <= variance(u) + variance(v)",
    ),
    "a trace of two weights": ("trace(P @ P) <= trace(Q @ Q)", "trace(P @ Q) <= trace(P @ P)", "psd(Q - P)"),
    "a trace of a commutator": (
        "trace(S @ W @ S @ W) <= trace(S @ S @ W @ W)",
        "trace(S @ W @ S @ W) >= trace(S @ S @ W @ W)",
    ),
    "below the trace": ("trace(P @ Q) <= trace(P)*trace(Q)", "trace(P @ S) <= trace(P)*trace(S)"),
    "below a weighted trace": ("trace((P @ Q)^2) <= trace(P @ Q)^2", "2*trace((P @ Q)^2) <= trace(P @ Q)^2"),
    "a trace that divides": ("variance(u) >= a*K(u, u)/(a + trace(G))", "variance(u) >= a*K(u, u)/(a + trace(G)/2)"),
    "Schwarz with an inverse": (
        "(p.T @ q)^2 <= (p.T @ A @ p)*(q.T @ inv(A) @ q)",
        "(p.T @ q)^2 <= (p.T @ A @ p)*(q.T @ A @ q)",
    ),
    "Schwarz with two squares": (
        "fit(u)^2 <= (K(u, u) - variance(u))*objective/a",
        "fit(u)^2 <= variance(u)*objective/a",
    ),
    "Schwarz with hypotheses to spare": (
        "g(u)^2 <= b^2*c^2",
        "g(u)^2 <= b^2*c^2/2",
        "norm2(g) <= c^2",
        "K(u, u) <= b^2",
    ),
    "Schwarz with a dimension": ("trace(A)*trace(inv(A)) >= m^2", "trace(A)*trace(inv(A)) >= 2*m^2"),
    "Schwarz with a weight on each side": (
        "trace(A @ M @ B @ N.T)^2 <= trace(A @ M @ B @ M.T)*trace(A @ N @ B @ N.T)",
        "trace(A @ M @ B @ N.T)^2 <= trace(M @ M.T)*trace(N @ N.T)",
    ),
    "Schur's complement": ("psd(E - U.T @ inv(A) @ U)", "pd(E - U.T @ inv(A) @ U)", f"psd({BLOCKS})"),
    "a definite complement": ("pd(E - U.T @ inv(A) @ U)", "pd(E - 2*U.T @ inv(A) @ U)", f"pd({BLOCKS})"),
    "from the complement to the blocks": (f"psd({BLOCKS})", f"pd({BLOCKS})", "psd(E - U.T @ inv(A) @ U)"),
    "undoing a congruence": ("psd(S)", "psd(S - I)", "psd(M.T @ S @ M)", "det(M) != 0"),
    "a vector that is not 0": ("p.T @ A @ p > 0", "p.T @ P @ p > 0", "p != 0*p"),
    "a positive trace": ("trace(A @ B) > 0", "trace(A @ P) > 0"),
    "two squares that are definite together": (f"pd({UPDATED})", f"pd(A - ({UPDATED}))"),
    "a strict order of inverses": ("pd(inv(A) - inv(A + B))", "pd(inv(A) - inv(A + P))"),
    "two ridges": (
        "where(variance(u), ridge=b) <= variance(u)*b/a",
        "where(variance(u), ridge=b) <= variance(u)",
        "b >= a",
    ),
    "an equation that is no rule": (
        "norm2(where(fit, ridge=b) - fit) <= (b - a)^2/b^2*norm2(fit)",
        "norm2(where(fit, ridge=b)) <= norm2(fit)",
        "b > 0",
    ),
    "an order of kernels": (
        "where(objective, kernel=L) <= objective",
        "where(objective, kernel=L) >= objective",
        "psd(L - K)",
    ),
    "inducing points": (
        "trace(inv(K(X, Z) @ inv(K(Z, Z)) @ K(Z, X) + a*I)) >= trace(inv(G + a*I))",
        "trace(inv(K(X, Z) @ inv(K(Z, Z)) @ K(Z, X) + a*I)) >= T/a",
        "pd(K(Z, Z))",
    ),
    "equal by both orders": ("P == 0*P", "Q == 0*P", "trace(P) == 0"),
}


@pytest.fixture(autouse=True)
def no_other_tactics(monkeypatch):
    """Several of the claims also follow from the spectral theorem, which would hide a fault here."""
    own = [pair for pair in order.TACTICS if pair[0].__module__ in (basic.__name__, tactics.__name__)]
    monkeypatch.setattr(order, "TACTICS", own)


def proved(claim, hypotheses):
    names = set(re.findall(r"\w+", " ".join([claim, *hypotheses])))
    given = {name: sort for sort, own in SORTS.items() for name in own.split() if name in names}
    return theorem(claim, given=given, assume=list(hypotheses))


@pytest.mark.parametrize("name", CASES)
def test_a_true_claim_is_proved_without_a_solver(name):
    claim, _, *hypotheses = CASES[name]
    found = proved(claim, hypotheses)
    assert found is not None and not found.rests_on


@pytest.mark.parametrize("name", CASES)
def test_its_false_neighbour_stays_open(name):
    _, neighbour, *hypotheses = CASES[name]
    assert proved(neighbour, hypotheses) is None


def random_vector(rng, size):
    return {k: fmpq(c) for k in range(size) if (c := rng.randint(-2, 2))}


@pytest.mark.parametrize("seed", range(10))
def test_both_eliminations_reach_exactly_the_span(seed):
    rng = random.Random(seed)
    columns = [random_vector(rng, 5) for _ in range(4)]
    inside = combination((fmpq(rng.randint(-3, 3)), own) for own in columns)
    rest, used = Span(columns).divided(inside)
    assert not rest
    for shares in (used, solution(columns, inside)):
        assert combination((c, columns[k]) for k, c in shares.items()) == inside
    outside = {**inside, 5: fmpq(1)}
    assert solution(columns, outside) is None and Span(columns).divided(outside)[0]


@pytest.mark.parametrize("seed", range(10))
def test_the_squares_of_a_singular_matrix_add_up_to_it(seed):
    rng = random.Random(seed)
    root = fmpq_mat(4, 2, [rng.randint(-3, 3) for _ in range(8)])
    gram = root * root.transpose()
    matrix = {(i, j): gram[i, j] for i, j in combinations_with_replacement(range(4), 2)}
    squares = completed_squares(matrix)
    assert len(squares) == gram.rank()
    assert matrix == {(i, j): sum(c * v.get(i, 0) * v.get(j, 0) for c, v in squares) for i, j in matrix}
    assert completed_squares({(i, j): c - fmpq(i == j, 1000) for (i, j), c in matrix.items()}) is None


@pytest.mark.parametrize("roots", [(1, 2), (-1, 3), (1, -1, 2), (0, 1, 3)])
def test_a_polynomial_with_double_roots_is_a_square_and_just_below_it_is_none(roots):
    """Its Gram matrices are all singular, so rounding alone would not find one."""
    root = {0: fmpq(1)}
    for own in roots:
        root = combination([(fmpq(-own), root), (fmpq(1), {k + 1: c for k, c in root.items()})])
    powers = range(len(roots) + 1)
    entries = {(i, j): {i + j: fmpq(1 + (i != j))} for i, j in combinations_with_replacement(powers, 2)}
    block = Block(0, {i: {i: fmpq(1)} for i in powers}, entries)
    target = block.product(root, root)
    found = sum_of_squares([block], target, Method.SEMIDEFINITE)
    assert combination((c, block.product(own, own)) for _, c, own in found) == target
    lower = combination([(fmpq(1), target), (fmpq(-1, 10**12), {0: fmpq(1)})])
    assert sum_of_squares([block], lower, Method.SEMIDEFINITE) is None


def test_a_program_is_paid_for_from_the_allowance():
    one, allowance = {0: fmpq(1)}, Allowance()
    blocks, allowance.left = [Block(0, {0: one}, {(0, 0): one})], 0
    assert sum_of_squares(blocks, one, Method.LINEAR)
    with pytest.raises(ExhaustedError):
        sum_of_squares(blocks, one, Method.LINEAR, allowance)
