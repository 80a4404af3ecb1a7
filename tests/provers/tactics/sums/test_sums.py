"""Statements about sums, maxima and entries. Each is proved, and its false neighbour is not."""

import pytest

from symkernel.checker.reading.statements import read
from symkernel.provers.derived import in_order
from symkernel.provers.search import find_proof
from tests.checker.models import times_true
from tests.provers.statements import goal_of, theorem
from tests.provers.tactics.neighbours import assert_apart

EACH, OTHER = "for i in range(1, m + 1)", "for j in range(1, m + 1)"
VECTORS = {"given": {"u": "vector(m)", "v": "vector(m)"}}
POSITIVE = {**VECTORS, "assume": [f"all(v[i] > 0 {EACH})"]}
WEIGHTS = {**VECTORS, "assume": [f"all(v[i] >= 0 {EACH})", "sum(v) == 1"]}
MATRICES = {"given": {"A": "psd(m)", "B": "psd(m)", "C": "symmetric(m)", "u": "vector(m)"}}
ENSEMBLE = {"weights": "any", "assume": ["member(f)"]}
ORTHOGONAL = "all(inner(f - fhat[p], f - fhat[q]) == 0 for p in members for q in members if q < p)"

# The claim, a piece of it, what makes it false in place of that piece, and the problem.
CASES = {
    "a product of diagonal matrices": ("diag(u) @ v == diag(v) @ u", "diag(v) @ u", "diag(u) @ u", VECTORS),
    "Hadamard's product with rank 1": ("hadamard(u @ u.T, C) == diag(u) @ C @ diag(u)", "@ diag(u)", "", MATRICES),
    "ordered pairs": (
        f"sum((u[i] - u[j])^2 {EACH} {OTHER} if i < j) == m*norm2(u) - sum(u)^2",
        "- sum",
        "+ sum",
        VECTORS,
    ),
    "the form of a graph's Laplacian": (
        f"2*u.T @ (diag(C @ ones(m)) - C) @ u == sum(C[i, j]*(u[i] - u[j])^2 {EACH} {OTHER})",
        "2*u",
        "u",
        MATRICES,
    ),
    "softmax": (f"sum(exp(u[i])/sum(exp(u[j]) {OTHER}) {EACH}) == 1", "== 1", "== m", VECTORS),
    "the covariance of a multinomial": ("psd(diag(v) - v @ v.T)", "- v", "- 2*v", WEIGHTS),
    "Schur's product theorem": ("psd(hadamard(A, B))", "B", "C", MATRICES),
    "a definite diagonal": ("pd(diag(v))", "(v)", "(u)", POSITIVE),
    "the harmonic mean": (f"sum(v)*sum(1/v[i] {EACH}) >= m^2", "m^2", "m^3", POSITIVE),
    "Jensen's inequality": (f"exp(dot(v, u)) <= sum(v[i]*exp(u[i]) {EACH})", "<=", ">=", WEIGHTS),
    "a mean is below the largest": ("dot(v, u) <= max(u)", "max", "min", WEIGHTS),
    "the largest of sums": (f"max(u[i] + v[i] {EACH}) <= max(u) + max(v)", " + max(v)", "", VECTORS),
    "a term is below its sum": (f"all(u[j]^4 <= sum(u[i]^4 {EACH}) {OTHER})", "^4", "^3", VECTORS),
    "a sum that is 0": (f"all(u[i] == 0 {EACH})", "u[i]", "v[i]", {**VECTORS, "assume": [f"sum(u[i]^4 {EACH}) == 0"]}),
    "equal entries": ("u == 2*v", "2", "3", {**VECTORS, "assume": [f"all(u[i]/2 == v[i] {EACH})"]}),
    "the ambiguity": ("Jm - Je == sum(w[p]*norm2(fhat[p] - fe) for p in members)", "w[p]*", "", ENSEMBLE),
    "orthogonal errors": (
        "Je == sum(w[p]^2*norm2(f - fhat[p]) for p in members)",
        "^2",
        "",
        {"weights": "any", "assume": ["member(f)", ORTHOGONAL]},
    ),
    "duality with a hard margin": (
        "sum(c) - norm2(sum(c[t]*y[t]*K(x, x[t]) for t in steps))/2 <= norm2(g)/2",
        "sum(c)",
        "2*sum(c)",
        {
            "given": {"g": "function", "c": "vector(T)"},
            "assume": ["all(c[t] >= 0 and y[t]*g(x[t]) >= 1 for t in steps)"],
        },
    ),
}
SLOW_TO_FAIL = ("ordered pairs", "the ambiguity", "orthogonal errors", "duality with a hard margin")


@pytest.mark.parametrize("name", CASES)
def test_it_is_proved_with_no_solver_and_its_neighbour_is_not(name):
    claim, piece, other, keys = CASES[name]
    assert piece in claim
    assert_apart(claim, claim.replace(piece, other), keys, searches=name not in SLOW_TO_FAIL)


@pytest.mark.parametrize("name", ["ensemble_identity", "ensemble_gain", "orthogonal_errors", "sum_of_kernels"])
def test_a_theorem_about_ensembles_rests_on_no_solver(name):
    assert theorem(name).rests_on == ()


def test_the_ensemble_identity_needs_neither_equal_weights_nor_what_a_member_is():
    goal = goal_of("ensemble_identity")
    facts = in_order(find_proof(goal.conclusion, goal.context).facts[-1:])
    unfolded = {fact.left.letters[0].args[0] for fact in facts if fact.rule == "definition"}
    assert unfolded == {"Jm", "Je", "fe"}
    assert not any(fact.context for fact in facts if fact.rule == "hypothesis" and fact.expr.is_number)


@pytest.mark.parametrize("name", ["ordered pairs", "the form of a graph's Laplacian", "a term is below its sum"])
def test_each_step_is_true_on_random_models(name):
    claim, _, _, keys = CASES[name]
    goal = goal_of(claim, **keys)
    facts = in_order(find_proof(goal.conclusion, goal.context).facts)
    assert times_true(facts, read(goal.conclusion, goal.context).hypotheses, range(6)) > len(facts)
