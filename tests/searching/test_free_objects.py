"""Searches over given matrices, lists of points, kernels and their sizes."""

import pytest
import sympy

from symkernel import Claim, Problem, check, search

PAIR = {"A": "matrix(m, r)", "W": "matrix(r, m)"}


def hunt(claim, instances=400, **keys):
    return search(claim, Problem(**keys), seconds=None, instances=instances)


def values(claim, **keys):
    """Those of a witness that must be found, and which check must agree with."""
    verdict = hunt(claim, **keys)
    assert verdict.status == "refuted", verdict
    assert check(verdict.witness).status == "refuted"
    return verdict.witness["values"]


def matrix(rows):
    return sympy.Matrix([[sympy.Rational(entry) for entry in row] for row in rows])


@pytest.mark.parametrize("kind", ["symmetric(m)", "psd(m)", "pd(m)", "matrix(m, m)"])
def test_matrices_of_the_least_size_that_do_not_commute(kind):
    found = values("A @ B == B @ A", given={"A": kind, "B": kind})
    first, second = matrix(found["A"]), matrix(found["B"])
    assert found["m"] == "2"
    assert first * second != second * first


@pytest.mark.parametrize(
    ("claim", "keys"),
    [
        ("A @ B == B @ A", {"given": {"A": "diagonal(m)", "B": "diagonal(m)"}}),
        ("det(A) > 0", {"given": {"A": "pd(m)"}}),
        ("trace(A) >= 0", {"given": {"A": "psd(m)"}, "assume": ["m == 5"]}),
        ("det(B) > 0", {"given": {"A": "pd(m)", "B": "symmetric(m)"}, "assume": ["psd(B - 2*A)"]}),
        ("norm2(p) <= 1", {"given": {"p": "vector(T)"}, "assume": ["sum(p) == 1", "all(p[t] >= 0 for t in steps)"]}),
        ("trace(A @ W) == r", {"given": PAIR, "assume": ["r <= m", "W @ A == I"]}),
        ("psd(L(X, X))", {"given": {"L": "kernel"}, "gram": [[2, 1], [1, 2]]}),
    ],
)
def test_most_instances_meet_the_hypotheses_of_a_true_claim(claim, keys):
    verdict = hunt(claim, instances=60, **keys)
    assert verdict.status == "undecided"
    assert int(verdict.evidence["met_hypotheses"]) >= 35


def test_an_equation_is_solved_and_kept_while_shrinking():
    found = values("A @ W == I", given=PAIR, assume=["r >= 2", "W @ A == I"])
    assert (found["m"], found["r"]) == ("3", "2")
    assert matrix(found["W"]) * matrix(found["A"]) == sympy.eye(2)


def test_sizes_follow_hypotheses_and_values():
    assert values("norm2(v) == 0", given={"v": "vector(m)"}, assume=["m == 11"])["m"] == "11"
    given = {"A": "matrix(m, m)", "B": "matrix(m, r)"}
    assert len(values("A @ B == B", given=given, values={"A": [[1, 2], [0, 1]]})["B"]) == 2


def test_fixed_sizes_leave_the_entries_to_vary():
    assert len(values("det(A + I) == det(A) + 1", given={"A": "matrix(4, 4)"})["A"]) == 4


def test_the_givens_of_a_claim_reach_the_witness():
    assert values(Claim("A == A.T", given={"A": "matrix(m, m)"}))["m"] == "2"


def test_givens_beside_a_gram_matrix_live_on_its_rows():
    found = values("L(Z, Z) == K(Z, Z)", gram=[[2, 1], [1, 2]], given={"L": "kernel", "Z": "points(m)"})
    assert matrix(found["L"]).shape == (2, 2)
    assert found["Z"] in ("[1]", "[2]")


def test_a_witness_may_have_no_points():
    assert values("T + norm2(v) > 0", given={"v": "vector(T)"}, instances=1000)["v"] == "[]"
