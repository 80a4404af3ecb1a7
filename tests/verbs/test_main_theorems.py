"""The two main theorems hold, their false neighbours do not, and their sides owe nothing to each other."""

import pytest

from symkernel import Ensemble, Ridge, check, load, theorems
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.spaces import online
from symkernel.spaces.ridge import Run

STEPWISE = "sum((gamma[t] - y[t])^2 / (1 + d[t]/a) for t in steps)"
QUADRATIC = "a * Y.T @ inv(G + a*I) @ Y"
RIDGE_IDENTITY = f"{STEPWISE} == objective == {QUADRATIC}"
ENSEMBLE_IDENTITY = "Jm - Je == sum(norm2(fhat[p] - fhat[q]) for p in members for q in members) / (2*n^2)"
RUNS = {
    "dense": {"kernel": "(1 + x*y)^2", "points": [1, 2, 2], "outcomes": [1, 3, -2]},
    "low rank": {"kernel": "2 + x*y", "points": range(9), "outcomes": [1, 3, -2] * 3},
    "numeric": {"kernel": "1/(1 + (x - y)^2)", "points": [0, 1, 3], "outcomes": [1, 3, -2], "ridge": "2/3"},
    "symbolic": {"kernel": "c + x*y", "points": [1, 2], "outcomes": [1, "v"], "assume": "c > 0"},
}
TRIO = {"kernels": ["1 + x*y + x^2*y^2", "1 + x*y + x^3*y^3", "(1 + x*y)^2"], "points": [0, 1], "target": "1 + 2*x"}
each_run = pytest.mark.parametrize("keys", RUNS.values(), ids=RUNS)


def assert_refuted_with_a_witness(claim, problem):
    verdict = check(claim, problem)
    assert verdict.status == "refuted"
    witness = load(verdict.witness)
    assert check(witness).status == "refuted"
    left, right = map(witness.value, verdict.evidence["comparison"].split(" == "))
    assert left.is_Rational and right.is_Rational and left != right
    assert [str(left), str(right)] == [verdict.evidence["left"], verdict.evidence["right"]]


@each_run
def test_the_ridge_identity_holds_by_name_and_retyped(keys):
    assert check("ridge_identity", Ridge(**keys))
    assert check(RIDGE_IDENTITY, Ridge(**keys))


@each_run
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("gamma[t] - y[t]", "gamma[t] + y[t]"),
        ("gamma[t]", "fit(x[t])"),
        ("1 + d[t]/a", "1 + d[t]"),
        ("1 + d[t]/a", "1 + d[T]/a"),
        ("in steps", "in steps if t > 1"),
        ("objective", "loss"),
        ("objective", "objective + 1e-40"),
        ("G + a*I", "G + T*a*I"),
        ("a * Y.T", "Y.T"),
    ],
)
def test_false_neighbours_of_the_ridge_identity(keys, old, new):
    assert_refuted_with_a_witness(RIDGE_IDENTITY.replace(old, new), Ridge(**keys))


def test_the_ensemble_identity_holds_by_name_and_retyped():
    assert check("ensemble_identity", Ensemble(**TRIO))
    assert check(ENSEMBLE_IDENTITY, Ensemble(**TRIO))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Jm - Je", "Je - Jm"),
        ("Jm - Je", "Jm + Je"),
        ("2*n^2", "n^2"),
        ("2*n^2", "2*n"),
        ("- fhat[q]", "+ fhat[q]"),
        ("fhat[q]", "f"),
        ("fhat[q]", "fe"),
        ("q in members", "q in members if p < q"),
    ],
)
@pytest.mark.parametrize("target", ["1 + 2*x", "1 + s*x"])
def test_false_neighbours_of_the_ensemble_identity(old, new, target):
    assert_refuted_with_a_witness(ENSEMBLE_IDENTITY.replace(old, new), Ensemble(**TRIO | {"target": target}))


def spoil_steps(monkeypatch):
    steps = online.steps
    monkeypatch.setattr(online, "steps", lambda design, outcomes, ridge: steps(design, outcomes, 2 * ridge))


def spoil_fit(monkeypatch):
    monkeypatch.setattr(Run, "fit", property(lambda run: run.solver.fit(-run.outcomes)))


def spoil_inverse(monkeypatch):
    inverse = LazyMatrix.inverse
    monkeypatch.setattr(LazyMatrix, "inverse", lambda matrix: inverse(matrix + matrix))


@each_run
@pytest.mark.parametrize(
    ("spoil", "spoilt", "untouched"),
    [
        (spoil_steps, STEPWISE, ["objective", QUADRATIC]),
        (spoil_fit, "objective", [STEPWISE, QUADRATIC]),
        (spoil_inverse, QUADRATIC, [STEPWISE]),
    ],
    ids=["steps", "fit", "inverse"],
)
def test_a_fault_in_one_route_breaks_the_identity(monkeypatch, keys, spoil, spoilt, untouched):
    right = Ridge(**keys).value("objective")
    spoil(monkeypatch)
    run = Ridge(**keys)
    assert run.value(spoilt) != right
    assert [run.value(side) for side in untouched] == [right] * len(untouched)
    verdict = check("ridge_identity", run, proofs=False)
    assert verdict.status == "refuted" or "not by the definitions" in verdict.reason


def test_an_indefinite_gram_matrix_is_a_failed_hypothesis():
    verdict = check("ridge_identity", Ridge([[1, 2], [2, 1]], outcomes=[1, 0]))
    assert verdict.status == "inapplicable"
    assert "psd(G)" in verdict.reason


@pytest.mark.parametrize("name", ["ridge_identity", "ensemble_identity"])
def test_a_theorem_is_checked_on_its_own_example(name):
    assert check(name) == check(theorems[name]) == check(getattr(theorems, name))
    assert check(name).status == "holds"
