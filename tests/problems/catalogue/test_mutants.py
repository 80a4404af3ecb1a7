"""Every mutant of every theorem is refuted, or is listed here with the reason that it cannot be."""

from functools import cache
from typing import NamedTuple

import pytest

from symkernel import Claim, InputError, Problem, check, search, theorems
from tests.mutants import formula_mutants, mutants
from tests.problems.catalogue.samples import PAIR, kind_of, samples_for

TRUE = [name for name, theorem in theorems.items() if theorem.is_true]
TO_REFUTE, TO_CHALLENGE = 3000, 40  # instances of a search


class Excuse(NamedTuple):
    """`on_example` is what comes of checking the mutant on the theorem's example."""

    on_example: str
    reason: str


def true(reason):
    return Excuse("holds", reason)


def undefined(reason):
    return Excuse("inapplicable", reason)


def ill_formed(reason):
    return Excuse("ill-formed", reason)


DIVIDES = {"without ridge": true("a is never negative, and at 0 the statement divides by zero")}
INVERTS = {"without ridge": true("at a = 0 the same algebra holds if the inverses exist; if not, it is undefined")}
ALGEBRA = true("an identity of rational functions of the entries, so it holds wherever it is defined")
IMPLIED = true("psd(K) is still assumed, and implies psd(G)")
NO_NORM = true("outside the space a norm is undefined, so the hypothesis only says where the statement has a meaning")
IN_SPACE = {"without target": NO_NORM, "without fits": NO_NORM}
BILINEAR = true("it follows from the symmetry and bilinearity of the inner product, whatever its signature")
NO_MEMBER = undefined("the example has the members 1 and 2 only")
BRANCHES = undefined("the two branches are equal by Sylvester's identity; at a singular G the first is undefined")
NO_SLICE = undefined("at t = 1 the slice ends before it begins")
SHAPES = ill_formed("the numbers of features and of outcomes seen no longer match")


def repeated(label, count, excuse):
    return {label: excuse} | {f"{label} #{place}": excuse for place in range(2, count + 1)}


EXCUSES = {
    "sum_of_kernels": {
        **repeated("kernel[p] -> kernel[h]", 3, ill_formed("h is a function, not an index")),
        "kernel[p] -> kernel[1] #5": undefined(
            "h comes from the first space: in that of p it is a case of the theorem, else it has no norm",
        ),
        "without target": NO_NORM,
        "without psd(K)": BILINEAR,
    },
    "projection": {
        "x[t] -> x[1]": true("orthogonality to the first section is a part of orthogonality to all"),
        "without psd(G)": IMPLIED,
    },
    "ensemble_identity": {**IN_SPACE, "without psd(K)": BILINEAR},
    "ensemble_gain": IN_SPACE,
    "orthogonal_errors": {**IN_SPACE, "without psd(K)": BILINEAR},
    "ensemble_example": {
        **repeated("fhat[1] -> fhat[0]", 3, NO_MEMBER),
        **repeated("fhat[2] -> fhat[3]", 3, NO_MEMBER),
        "e1: fhat[1] -> fhat[0]": NO_MEMBER,
        "e2: fhat[2] -> fhat[3]": NO_MEMBER,
        "fhat[p] -> fhat[1]": true("with two members, the sum still has the one distance twice"),
        "fhat[q] -> fhat[1]": true("with two members, the sum still has the one distance twice"),
        "without psd(K)": true("the other hypotheses fix the kernels, which are semidefinite"),
    },
    "ridge_optimality": {
        "without ridge": true("at a = 0 it is Pythagoras' theorem for least squares"),
        "without psd(G)": IMPLIED,
        "without psd(K)": true("completing the square needs only that the fit is stationary"),
    },
    "ridge_identity": {**DIVIDES, "without psd(G)": ALGEBRA},
    "variance_range": {
        "0 <= d[t] <= K(x[t], x[t]) -> -1 <= d[t] <= K(x[t], x[t])": true("a weaker lower bound"),
        "without ridge": true("at a = 0, d[t] is its limit, which keeps weak inequalities"),
    },
    "determinant_identity": {
        "without ridge": true("at a = 0 both sides are their limits"),
        "without psd(G)": ALGEBRA,
    },
    "frobenius_identity": {"t - 1 -> t - 2": NO_SLICE, **INVERTS, "without gram": ALGEBRA},
    "three_densities": {
        "marginal_V: != -> ==": BRANCHES,
        "marginal_V: det(G) != 0 -> det(G) != 1": BRANCHES,
        "marginal_V: det(G) != 0 -> det(G) != -1": BRANCHES,
        **DIVIDES,
        "without psd(G)": ALGEBRA,
    },
    "multiplicative_bound": {"1 + c^2/a -> 2 + c^2/a": true("a larger factor, and objective >= 0"), **DIVIDES},
    "clipped_bound": {
        "4*B^2*log(det(I + G/a)) -> 5*B^2*log(det(I + G/a))": true(
            "a larger factor, and the determinant is at least 1"
        ),
        **DIVIDES,
    },
    "finite_dimensional_bound": {
        "+ G/a -> -": undefined("where defined it is weaker: |1 - l| <= 1 + l for each eigenvalue l >= 0 of G/a"),
        "1 + T*R^2/(a*input_dim) -> 2 + T*R^2/(a*input_dim)": true("a larger right side"),
        **DIVIDES,
    },
    "bayesian_mixture": {
        "- 1 -> +": SHAPES,
        "t - 1 -> t - 0": SHAPES,
        "t - 1 -> t - 2": NO_SLICE,
        "seen: - 1 -> +": SHAPES,
        "seen: t - 1 -> t - 0": SHAPES,
        "seen: t - 1 -> t - 2": NO_SLICE,
        **DIVIDES,
        "without psd(G)": true("rational identities, and the logarithm of one wherever each logarithm is defined"),
    },
    "leave_one_out": {**INVERTS, "without psd(G)": ALGEBRA},
    "primal_dual": {**INVERTS, "without kernel": ALGEBRA, "without psd(G)": IMPLIED},
    "elliptical_potential": {
        "min(1, d[t]/a) -> min(2, d[t]/a)": true("2 log(1 + r) is concave, and at r = 2 it is log 9 > 2"),
        "min(1, d[t]/a) -> min(0, d[t]/a)": true("the left side is 0"),
        "2*log(det(I + G/a)) -> 3*log(det(I + G/a))": true("a larger factor, and the determinant is at least 1"),
        **DIVIDES,
    },
    "kaar_bound": DIVIDES,
    "power_function": {
        "- k(u).T @ pinv(G) @ k(u) -> +": true("the form is not negative, so the right side only grows"),
        "- project(g) -> +": true("norm2(g + project(g)) is norm2(g - project(g)) + 4*norm2(project(g))"),
        "without psd(G)": IMPLIED,
    },
}
# Data outside the hypotheses, and data on which the bounds are nearly tight.
MORE = {
    "ridge": [
        {"kernel": "1", "points": [0] * 6, "outcomes": ["1/10"] * 6, "ridge": 10},
        {"kernel": "1 + x*y", "points": [0, 1], "outcomes": [1, 3], "ridge": 0},
        {"kernel": "x*y", "points": [0, 1, 1], "outcomes": [1, 3, -1], "ridge": 0},
        {"kernel": "1 - x*y", "points": [0, 2, 1], "outcomes": [1, -1, 2], "ridge": 7},
        # A hundred small steps teach the slope at little cost in the determinant; then one prediction is quite wrong.
        {"kernel": "x*y", "points": ["1/50"] * 100 + ["13/25"], "outcomes": [1] * 100 + [-1], "ridge": 1},
    ],
    "ensemble": [
        {"kernels": PAIR, "points": [0, 1], "target": "1 + 2*x"},
        {"kernels": ["x*y", "1 + x*y"], "points": [1], "target": "x", "metric": "x*y"},
        {"kernels": PAIR, "points": [1], "target": "x^5"},
        {"kernels": ["1 + x*y + x^2*y^2", "1 + x*y + x^3*y^3"], "points": [2], "target": "x"},
    ],
}
LONG = 50


@cache
def problems(name):
    """The example first. The long run is for the one constant that nothing shorter is known to show sharp."""
    theorem = theorems[name]
    more = [keys for keys in MORE.get(kind_of(theorem), ()) if len(keys["points"]) < LONG or name == "clipped_bound"]
    return [Problem(**keys) for keys in (theorem.example, *samples_for(theorem).values(), *more)]


def status(claim, problem):
    try:
        return check(claim, problem).status
    except InputError:
        return "ill-formed"


def is_refuted(name, claim, instances):
    if any(status(claim, problem) == "refuted" for problem in problems(name)):
        return True
    anything = Problem(weights="any") if kind_of(theorems[name]) == "ensemble" else None
    return search(claim, anything, seconds=None, instances=instances).status == "refuted"


@pytest.mark.parametrize("name", TRUE)
def test_each_mutant_is_refuted_or_excused(name):
    found, excuses = mutants(theorems[name]), EXCUSES.get(name, {})
    faults = [f"{label}: listed, but there is no such mutant" for label in excuses.keys() - {m.label for m in found}]
    for _, label, claim in found:
        on_example, excuse = status(claim, problems(name)[0]), excuses.get(label)
        if excuse is None:
            if on_example == "ill-formed" or not (on_example == "refuted" or is_refuted(name, claim, TO_REFUTE)):
                faults.append(f"{label}: neither refuted nor listed (on the example: {on_example})")
        elif on_example != excuse.on_example:
            faults.append(f"{label}: listed as {excuse.on_example} on the example, but it is {on_example}")
        elif on_example != "ill-formed" and is_refuted(name, claim, TO_CHALLENGE):
            faults.append(f"{label}: refuted, though listed because {excuse.reason}")
    assert not faults, "\n".join(faults)
    assert len(found) > len(excuses)


def test_only_theorems_have_excuses():
    assert set(EXCUSES) <= set(TRUE)


def test_the_mutants_of_a_tree():
    found = [(kind, str(text)) for kind, _, text in formula_mutants("all(-d[t] <= a - 2 for t in steps)")]
    assert found == [
        (kind, f"all({body} for t in steps)")
        for kind, body in [
            ("comparison", "-d[t] < a - 2"),
            ("comparison", "-d[t] >= a - 2"),
            ("sign", "d[t] <= a - 2"),
            ("index", "-d[1] <= a - 2"),
            ("sign", "-d[t] <= a + 2"),
            ("constant", "-d[t] <= a - 3"),
            ("constant", "-d[t] <= a - 1"),
        ]
    ]


def test_an_index_changes_only_to_one_in_scope():
    text = "sum(y[t] for s in steps[:T] if d[s] for t in steps)"
    assert [label for _, label, _ in formula_mutants(text)] == ["y[t] -> y[1]", "y[t] -> y[s]", "d[s] -> d[1]"]


def test_macros_are_mutated_and_hypotheses_dropped():
    claim = Claim("regret", let={"regret": "loss > objective"}, assume={"some": "T > 0"})
    labels = ["regret: > -> >=", "regret: > -> <", "without some", "without psd(G)"]
    assert [mutant.label for mutant in mutants(claim)] == labels


@pytest.mark.parametrize("name", TRUE)
def test_mutants_are_distinct_and_the_same_each_time(name):
    def parts(claim):
        return claim.statement, tuple(claim.let.items()), tuple(claim.assume.items()), claim.dropped

    first, second = ([(m.label, parts(m.claim)) for m in mutants(theorems[name])] for _ in range(2))
    assert first == second
    assert len(dict(first)) == len({*dict(first).values()} - {parts(theorems[name])}) == len(first)
