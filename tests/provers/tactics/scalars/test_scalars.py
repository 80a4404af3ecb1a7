"""Statements about numbers. Each true one is replayed by the checker, and its false neighbour must stay open."""

import re
from itertools import combinations
from random import Random

import pytest
from flint import fmpq, fmpq_mat

from symkernel.provers.derived import in_order
from symkernel.provers.search import ContradictionError, find_proof
from symkernel.provers.tactics.scalars.simplex import combination
from tests.provers.statements import goal_of, theorem

SORTS = dict.fromkeys("pqrcB", "number") | {"g": "function", "h": "function", "u": "point", "v": "point", "A": "psd(m)"}
BOUNDED = "all(abs(y[t]) <= B for t in steps)"
DISCOUNTED = "(gamma[t] - y[t])^2/(1 + d[t]/a)"

# A row has a claim, a piece of it, what makes the claim false in place of that piece, and the hypotheses.
CASES = [
    ("p == 0 or p^2 > 0", "p == 0", "p == 1", ""),
    ("p == 0 or q == 0", " or ", " and ", "p*q == 0"),
    ("p^2 >= 1", ">=", ">", "p >= 1 or p <= -1"),
    ("p <= r", "<=", "<", "not p > q; q < r or q == r"),
    ("(1/p if p != 0 else 0)*p <= 1", "<=", "==", ""),
    ("psd((1 if p > 0 else 2)*A)", "2", "-2", ""),
    ("psd(p*A)", "p*A", "(p - 2)*A", "p == 1 or p > 2"),
    (
        "all((1 if y[t]*p <= 0 else 0) <= (y[t] - p)^2 for t in steps)",
        "1 if",
        "2 if",
        "all(y[t]^2 == 1 for t in steps)",
    ),
]
PIECES = [
    ("abs(p + q) <= abs(p) + abs(q)", "abs(q)", "q", ""),
    ("max(p, q) == (p + q + abs(p - q))/2", "max", "min", ""),
    ("abs(max(0, 1 - p) - max(0, 1 - q)) <= abs(p - q)", "abs(p - q)", "abs(p - q)/2", ""),
    ("abs(clip(p, -B, B) - q) <= abs(p - q)", "-B, B", "0, B", "abs(q) <= B"),
    ("max(c*p, (c - 1)*p) >= 0", ">=", ">", "0 <= c <= 1"),
    ("1/max(1, abs(p)) <= 1", "<=", "<", ""),
]
POLYNOMIALS = [
    ("p*q != 0", "!=", ">", "p != 0; q > 0"),
    ("p == 0", "p == 0", "q == 0", "p^2*q == 0; q > 0"),
    ("p/q + q/p >= 2", "2", "3", "p > 0; q > 0"),
    ("(p + q)^2 <= (1 + c)*p^2 + (1 + 1/c)*q^2", "1 + 1/c", "1/c", "c > 0"),
    ("p^4 - 4*p + 4 > 0", "+ 4", "+ 3", ""),
    ("p*(1 - p)^3 <= 11/100", "11", "10", "0 <= p <= 1"),
    ("p*c^4/(p + c)^4 <= 27*c/256", "27", "26", "p >= 0; c > 0"),
    ("p^2*c^4/(p + c)^6 <= 1/45", "45", "46", "p >= 0; c > 0"),
    ("all(1/(t + 1) != 1/t for t in steps if y[t] > 0)", "1/(t + 1)", "2/(t + 1)", ""),
]
LOGARITHMS = [
    ("p/(1 + p) <= log(1 + p) <= p", "<= p", "< p", "p >= 0"),
    ("log((p + q)/2) >= (log(p) + log(q))/2", ">=", "<=", "p > 0; q > 0"),
    ("-p*log(p) - (1 - p)*log(1 - p) <= log(2)", "<=", "<", "0 < p < 1"),
    ("log(p) <= 2*(sqrt(p) - 1)", "2*", "3*", "p > 0"),
    ("exp(-(p - q)^2) == exp(-p^2)*exp(2*p*q)*exp(-q^2)", "2*p*q", "p*q", ""),
    ("exp(c*p + (1 - c)*q) <= c*exp(p) + (1 - c)*exp(q)", "<=", "<", "0 <= c <= 1"),
    ("log(1 + exp(p)) - log(1 + exp(-p)) == p", "== p", "== -p", ""),
    ("log(1 + exp(p)) <= max(0, p) + log(2)", " + log(2)", "", ""),
    ("p == q", "q", "-q", "exp(p) == exp(q)"),
    ("all(min(1, d[t]/a) <= 2*log(1 + d[t]/a) for t in steps)", "2*", "", ""),
]
ROOTS = [
    ("2/(1/p + 1/q) <= sqrt(p*q) <= (p + q)/2", "2/(", "3/(", "p > 0; q > 0"),
    ("sqrt(p*q) == sqrt(p)*sqrt(q)", "sqrt(p*q)", "sqrt(p + q)", "p >= 0; q >= 0"),
    ("abs(g(u)) <= sqrt(K(u, u))*norm(g)", "sqrt(K(u, u))", "K(u, u)", ""),
    ("norm(g + h) <= norm(g) + norm(h)", "+ norm", "- norm", ""),
    ("abs(g(u)) <= c*B", "c*B", "B", "K(u, u) <= c^2; norm(g) <= B; c >= 0"),
    ("inner(g, h) <= norm(g)", "norm(g)", "norm(g)/2", "norm(h) <= 1"),
    ("g(u) == 0", "== 0", "== 1", "norm(g) == 0"),
]
BY_SOLVER = [
    ("abs(sin(p)) <= abs(p) and abs(tanh(p)) < 1", "< 1", "< 1/2", ""),
    ("log(1 + p/c) < p/c", "< p/c", "< p/c/2", "p > 0; c > 0"),
    ("3 < pi < 4", "4", "3", ""),
    ("p >= q", ">=", ">", "p^3 >= q^3"),
]


def keys(claim, hypotheses):
    names = re.findall(r"\w+", f"{claim} {hypotheses}")
    given = {name: sort for name, sort in SORTS.items() if name in names}
    return {"given": given, "assume": hypotheses.split("; ") if hypotheses else []}


def facts(claim, hypotheses=""):
    goal = goal_of(claim, **keys(claim, hypotheses))
    return in_order(find_proof(goal.conclusion, goal.context).facts)


@pytest.mark.parametrize(
    "row", [*CASES, *PIECES, *POLYNOMIALS, *LOGARITHMS, *ROOTS, *BY_SOLVER], ids=lambda row: row[0]
)
def test_a_claim_is_proved_and_its_false_neighbour_is_not(row):
    claim, piece, other, hypotheses = row
    proved = theorem(claim, **keys(claim, hypotheses))
    assert proved is not None
    assert ("z3" in " ".join(proved.rests_on)) == (row in BY_SOLVER)
    assert piece in claim
    assert theorem(claim.replace(piece, other, 1), **keys(claim, hypotheses)) is None


@pytest.mark.parametrize(
    "claim",
    [
        f"(clip(gamma[t], -B, B) - y[t])^2 <= {DISCOUNTED} + 4*B^2*log(1 + d[t]/a)",
        f"(a*gamma[t]/(a + d[t]) - y[t])^2 <= {DISCOUNTED} + B^2*log(1 + d[t]/a)",
    ],
)
def test_the_step_of_a_regret_bound_needs_no_solver_but_needs_bounded_outcomes(claim):
    claim = f"all({claim} for t in steps)"
    rules = {fact.rule for fact in facts(claim, BOUNDED)}
    assert "tangent" in rules and "arithmetic" not in rules
    plain = claim.replace("gamma[t]", "p").replace("d[t]", "q").replace("y[t]", "r")
    assert theorem(plain, **keys(plain, "B > 0; q > 0")) is None


def test_the_solver_keeps_only_the_premises_that_it_needs():
    found = facts("sin(p) <= q", "q >= r; r >= 1; c > q; c*p > 3")
    assert sorted(fact.reason for fact in found if fact.rule == "hypothesis") == ["q >= r", "r >= 1"]


@pytest.mark.parametrize(
    ("contradictory", "consistent"),
    [
        ("c > 1; c < 0", "c > 1; c < 2"),
        ("c^2 > 4; abs(c) < 1", "c^2 > 4; abs(c) < 3"),
        ("T == 1/2", "T == 0"),
        ("all(d[t] < 0 for t in steps)", "all(y[t] < 0 for t in steps)"),
    ],
)
def test_hypotheses_that_nothing_meets_are_reported(contradictory, consistent):
    with pytest.raises(ContradictionError):
        facts("T + c^2 >= 0", contradictory)
    assert facts("T + c^2 >= 0", consistent)


def is_in_cone(columns, target):
    """By Carathéodory's theorem, some independent columns give the target if any do."""
    for count in range(1, len(target) + 1):
        for some in combinations(columns, count):
            rows = fmpq_mat(some)
            if (rows * rows.transpose()).det():
                weights = (rows * rows.transpose()).solve(rows * fmpq_mat([target]).transpose())
                if min(weights.entries()) >= 0 and weights.transpose() * rows == fmpq_mat([target]):
                    return True
    return not any(target)


def test_the_linear_programme_agrees_with_trying_every_basis():
    random, answers = Random(1), set()
    for _ in range(150):
        target, *columns = ([fmpq(random.randint(-2, 2)) for _ in range(3)] for _ in range(6))
        goal, *sparse = ({k: value for k, value in enumerate(own) if value} for own in (target, *columns))
        weights = combination(sparse, goal)
        assert (weights is not None) == is_in_cone(columns, target)
        if weights is not None:
            assert all(weight > 0 for weight in weights.values())
            assert [sum(weight * columns[k][row] for k, weight in weights.items()) for row in range(3)] == target
        answers.add(weights is None)
    assert answers == {True, False}
