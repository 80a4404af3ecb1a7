"""Each theorem holds where it should, and each false variant fails by the values that are known for it."""

from fractions import Fraction

import mpmath
import pytest
import sympy

from symkernel import Claim, InputError, Problem, check, theorems
from tests.problems.catalogue.samples import ENSEMBLES, PAIR, PLANE, RUNS, samples_for

TRUE = [name for name, theorem in theorems.items() if theorem.is_true]
FALSE = [name for name in theorems if name not in TRUE]
# The hypotheses of these fit few of the samples, so each has tests of its own.
PARTICULAR = ["orthogonal_errors", "ensemble_example", "finite_dimensional_bound"]
LINEAR = [label for label, keys in RUNS.items() if keys.get("kernel") in ("x*y", "dot(x, y)")]


def example(name):
    return Problem(**theorems[name].example)


@pytest.mark.parametrize("name", TRUE)
def test_a_theorem_holds_on_its_example(name):
    verdict = check(name)
    assert (verdict.status, verdict.scope, verdict.claim) == ("holds", "instance", name)


@pytest.mark.parametrize(
    ("name", "sample"),
    [(name, label) for name in TRUE if name not in PARTICULAR for label in samples_for(theorems[name])],
)
def test_a_theorem_holds_on_other_data(name, sample):
    verdict = check(name, Problem(**samples_for(theorems[name])[sample]))
    assert verdict.status == "holds", verdict


@pytest.mark.parametrize("sample", RUNS)
def test_the_finite_dimensional_bound_is_for_the_linear_kernel(sample):
    verdict = check("finite_dimensional_bound", Problem(**RUNS[sample]))
    assert verdict.status == ("holds" if sample in LINEAR else "inapplicable"), verdict


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ({"kernels": ["x1*y1", "2*x2*y2", "x3*y3"], "points": [[1, 1, 1]], "target": "0"}, "holds"),
        ({"kernels": ["1 + x*y", "1 + x*y"], "points": [[0]], "target": "x"}, "inapplicable"),
        ({"kernels": ["1 + x*y", "1"], "points": [0, 1, 1], "target": "1 + x"}, "holds"),
        ({"kernels": ["x*y", "3*x^2*y^2"], "points": [1], "target": "x + x^2", "weights": [0, 1]}, "inapplicable"),
        (ENSEMBLES["one member"], "holds"),
        (ENSEMBLES["low rank"], "holds"),
    ],
)
def test_orthogonal_errors_on_other_data(keys, status):
    assert check("orthogonal_errors", Problem(**keys)).status == status


@pytest.mark.parametrize(
    "change",
    [{"points": [0, 2]}, {"target": "1 + 3*x"}, {"kernels": PAIR}, {"weights": ["1/4", "3/4"]}, {"metric": PAIR[0]}],
    ids=str,
)
def test_the_worked_example_is_about_its_own_data(change):
    assert check("ensemble_example", Problem(**theorems.ensemble_example.example | change)).status == "inapplicable"


@pytest.mark.parametrize(
    "name",
    [
        "ridge_identity",
        "variance_range",
        "determinant_identity",
        "three_densities",
        "multiplicative_bound",
        "leave_one_out",
    ],
)
def test_a_theorem_holds_for_every_ridge_at_low_rank(name):
    verdict = check(name, Problem(**RUNS["low rank"] | {"ridge": "a"}))
    assert (verdict.status, verdict.reason) == ("holds", "on this data, for every admissible a")


@pytest.mark.parametrize("name", [name for name in TRUE if "outcomes" in theorems[name].example])
def test_ridge_theorems_need_a_positive_ridge_and_a_semidefinite_gram_matrix(name):
    run = {"kernel": "x*y", "points": [1, 2], "outcomes": [1, 3], "ridge": 1}
    assert check(name, Problem(**run | {"ridge": 0})).status == "inapplicable"
    assert check(name, Problem(**run | {"kernel": "-x*y/10"})).status == "inapplicable"


@pytest.mark.parametrize(
    ("name", "constant", "least"),
    [
        ("multiplicative_bound", "c", 5),
        ("clipped_bound", "B", 7),
        ("kaar_bound", "B", 7),
        ("finite_dimensional_bound", "R", 5),
    ],
)
def test_a_constant_defaults_to_the_least_that_the_data_allow(name, constant, least):
    run = Problem(kernel="dot(x, y)", points=[*PLANE[:2], [3, -4]], outcomes=[1, -7, 2], ridge=1)
    theorem = theorems[name]
    assert run.value(theorem.let[constant]) == least
    values = (least, least + 1, least - Fraction(1, 1000))
    assert [check(theorem(**{constant: value}), run).status for value in values] == ["holds", "holds", "inapplicable"]


def test_the_best_split_is_returned():
    # Of f = 1 + 3x + x^2, the constant is shared as 1 : 1, the slope as 1 : 2, and only the first space has x^2.
    (note,) = check("sum_of_kernels").notes
    x = sympy.Symbol("x")
    assert sympy.sympify(note[note.index("[") : -1]) == [x**2 + x + sympy.S.Half, 2 * x + sympy.S.Half]


@pytest.mark.parametrize(("target", "is_in_all"), [("1 + 2*x", True), ("x^2", False)])
def test_the_ensemble_identity_reports_on_the_papers_assumption(target, is_in_all):
    verdict = check("ensemble_identity", Problem(kernels=PAIR, points=[0, 1], target=target))
    assert verdict.status == "holds"
    assert ("is in every member's space" in verdict.notes[0]) == is_in_all


def test_negative_weights_keep_the_identity_and_lose_the_gain():
    pair = Problem(kernels=PAIR, points=[0, 1], target="1 + 2*x", weights=[2, -1])
    statuses = [check(claim, pair).status for claim in ("ensemble_identity", "ensemble_gain", "Je <= Jm")]
    assert statuses == ["holds", "inapplicable", "refuted"]


@pytest.mark.parametrize("name", FALSE)
def test_a_false_variant_is_refuted_by_its_example(name):
    verdict = check(name)
    assert verdict.status == "refuted"
    assert check(verdict.witness).status == "refuted"


@pytest.mark.parametrize(
    ("name", "left", "right"),
    [
        ("strictly_positive_variance", "0", "0"),
        ("multiplicative_bound_unsquared", "1", "5/6"),
        ("strict_clipped_loss", "4", "4"),
        ("strict_ensemble_gain", "1/3", "1/3"),
        ("ensemble_beats_best_member", "125/864", "5/54"),
        ("loss_ignores_order", "1", "5/4"),
    ],
)
def test_the_two_sides_of_a_false_variant(name, left, right):
    evidence = check(name).evidence
    assert (evidence["left"], evidence["right"]) == (left, right)


def test_the_two_sides_of_the_bound_without_clipping():
    evidence = check("unclipped_bound").evidence
    assert evidence["left"] == "37"
    assert float(evidence["right"].lstrip("~")) == pytest.approx(41 / 34 + 4 * float(mpmath.log(102)), abs=1e-9)
    assert check("objective == 41/34 and det(I + G/a) == 102", example("unclipped_bound"))


def test_the_gram_determinant_without_the_minus_sign():
    assert sympy.expand(example("rbf_without_minus_sign").value("det(G)")) == 1 - sympy.exp(2)


@pytest.mark.parametrize(
    ("variant", "theorem"),
    [
        ("strictly_positive_variance", "variance_range"),
        ("multiplicative_bound_unsquared", "multiplicative_bound"),
        ("strict_clipped_loss", "clipped_bound"),
        ("unclipped_bound", "clipped_bound"),
        ("strict_ensemble_gain", "ensemble_gain"),
        ("ensemble_beats_best_member", "ensemble_gain"),
        ("loss_ignores_order", "ridge_identity"),
    ],
)
def test_the_true_form_holds_where_the_variant_fails(variant, theorem):
    assert theorem in theorems[variant].source
    assert check(theorem, example(variant)).status == "holds"


@pytest.mark.parametrize("name", ["ridge_identity", "kaar_bound", "ensemble_identity", "unclipped_bound"])
def test_a_retyped_theorem_gets_the_same_verdict(name):
    theorem = theorems[name]
    own = check(Claim(theorem.statement, assume=theorem.assume, let=theorem.let), example(name))
    assert (own.status, own.hypotheses) == (check(name).status, check(name).hypotheses)


def test_an_unknown_theorem_or_constant_gets_a_suggestion():
    with pytest.raises(AttributeError, match="ridge_identity"):
        _ = theorems.ridge_identiy
    with pytest.raises(InputError, match="no constant"):
        theorems.clipped_bound(c=2)
