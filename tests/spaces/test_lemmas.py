"""Hypotheses that are verified without a Gram matrix, and the theorems that they open to large data."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel import Claim, Ensemble, Problem, Ridge, check, prove
from symkernel.deadline import OutOfTimeError, deadline
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import from_rows
from symkernel.exact.numbers.quotient import ONE
from symkernel.problems.catalogue import as_claim
from symkernel.problems.preparation import prepare
from symkernel.spaces import kernel
from symkernel.verbs import checking

GAUSSIAN, AFFINE = "exp(-(x - y)^2)", "1 + x*y"
MANY = [*range(1500), 0]


@pytest.fixture
def no_gram(monkeypatch):
    """A Gram matrix on many points is an error, once its estimate has been looked at."""
    values = kernel.values_at_pairs

    def few(formula, left, right, **options):
        assert min(left.height, right.height) < 100
        return values(formula, left, right, **options)

    monkeypatch.setattr(kernel, "values_at_pairs", few)


@pytest.mark.parametrize("theorem", ["ridge_identity", "three_densities", "bayesian_mixture", "ridge_optimality"])
def test_a_ridge_theorem_needs_no_gram_matrix(theorem, no_gram):
    assert check(theorem, Ridge(GAUSSIAN, MANY, MANY, ridge=1)).proof


@pytest.mark.parametrize("theorem", ["ensemble_identity", "ensemble_gain"])
def test_an_ensemble_theorem_needs_no_gram_matrix(theorem, no_gram):
    assert check(theorem, Ensemble([GAUSSIAN, AFFINE], points=MANY, target="1 + x")).proof


@pytest.mark.parametrize("ridge", [1, "a"])
def test_a_corner_shows_that_a_kernel_is_not_linear(ridge, no_gram):
    assert check("finite_dimensional_bound", Ridge(GAUSSIAN, MANY, MANY, ridge=ridge)).status == "inapplicable"


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("G == gram(K)", "holds"),
        ("2 * gram(K) == G", "refuted"),
        ("not G == x[:] @ x[:].T", "holds"),
        ("G == gram(K) + x[:] @ x[:].T - x[:] @ x[:].T", "holds"),
        ("G == [[K(x[s], x[t]) + (1 if s == T else 0) for t in steps] for s in steps]", "refuted"),
    ],
)
def test_a_corner_agrees_with_the_whole(claim, status):
    assert check(claim, Ridge("1/(1 + (x - y)^2)", MANY[:12], MANY[:12], ridge=1), proofs=False).status == status


def test_only_a_head_start_heeds_the_estimate(monkeypatch):
    monkeypatch.setattr(kernel, "_SECONDS_FOR_AN_ENTRY", 1e6)
    goal = prepare(as_claim("G[1, 2] > 0"), Ridge(GAUSSIAN, [0, 1], [0, 1], ridge=1)._problem)
    with deadline(1000):
        assert checking.check(goal)
    with deadline(1000, is_head_start=True), pytest.raises(OutOfTimeError):
        checking.check(goal)


@pytest.mark.parametrize(
    ("claim", "kernels", "keys", "status"),
    [
        ("member(f)", [GAUSSIAN, AFFINE], {"target": "1 + x"}, "holds"),
        ("member(f + kernel[1](x, 2))", [GAUSSIAN, AFFINE], {"target": "1 + x"}, "holds"),
        ("member(f)", [GAUSSIAN, AFFINE], {"target": "x^2"}, "undecided"),
        ("member(f, kernel[1])", [GAUSSIAN, AFFINE], {"target": "x"}, "refuted"),
        ("member(f)", [GAUSSIAN, AFFINE], {"target": "x", "metric": GAUSSIAN}, "refuted"),
        ("member(fhat[1])", [GAUSSIAN, AFFINE], {"target": "x^2"}, "holds"),
        ("not member(fhat[1])", [GAUSSIAN, AFFINE], {"target": "x^2"}, "refuted"),
        ("member(fhat[1])", [GAUSSIAN, AFFINE], {"target": "1/x"}, "inapplicable"),
        ("member(fhat[n + 1])", [GAUSSIAN, AFFINE], {"target": "x"}, "inapplicable"),
        ("member(fhat[2])", [GAUSSIAN, AFFINE], {"target": "x", "metric": GAUSSIAN}, "refuted"),
        ("member(fhat[2])", [GAUSSIAN, AFFINE], {"target": "x", "metric": "1"}, "refuted"),
    ],
)
def test_the_space_of_a_sum_holds_those_of_its_members(claim, kernels, keys, status):
    assert check(claim, Ensemble(kernels, points=[0, 1], **keys), proofs=False).status == status


@pytest.mark.parametrize(("formula", "status"), [("1/(1 + (x - y)^2)", "holds"), ("1 + abs(x - y)", "refuted")])
def test_sigma_of_sections_is_semidefinite_with_the_kernel(formula, status):
    run = Ridge(formula, [0, 1, 1, 3], [0, 1, 2, 3], ridge=1)
    assert check("psd(Sigma)", run, proofs=False).status == check("psd(1 * Sigma)", run, proofs=False).status == status


@pytest.mark.parametrize("theorem", ["three_densities", "bayesian_mixture"])
def test_what_is_proved_of_sections_as_features_is_also_computed(theorem):
    run = Ridge("1/(1 + (x - y)^2)", [0, 1, 1, 3], [0, 1, 2, 5], ridge=2)
    assert check(theorem, run, proofs=False)


@pytest.mark.parametrize(
    ("claim", "needs_finite_rank"),
    [
        ("G == Phi @ Sigma @ Phi.T", False),
        (Claim("phi(u).T @ Sigma @ phi(u) == K(u, u)", given={"u": "point"}), True),
        ("all(where(Phi, steps=steps[:t]) @ Sigma @ Phi.T == G[:t, :] for t in steps)", True),
    ],
)
def test_features_of_infinite_rank_serve_only_at_all_the_points(claim, needs_finite_rank):
    verdict = prove(claim, seconds=None)
    assert verdict and ("dim >= 0" in verdict.hypotheses) == needs_finite_rank


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from([None, 0, 1, 69]), st.sampled_from([64, 70]))
def test_a_product_is_zero_as_its_entries_are(seed, changed_row, width):
    draw = Random(seed)
    left, right = ([[ONE * draw.randint(-3, 3) for _ in range(2)] for _ in range(size)] for size in (70, width))
    other = [[u + (place == changed_row), v] for place, (u, v) in enumerate(left)]
    first, second = (LazyMatrix.of(from_rows(own, 2), from_rows(right, 2).transposed()) for own in (left, other))
    difference = first + second.scaled(-ONE)
    with NumericCase():
        assert difference.is_zero() == difference.dense.is_zero() == (changed_row is None)


def test_a_theorem_on_features_of_an_infinite_rank_needs_no_gram_matrix(no_gram):
    assert check("primal_dual", Ridge(GAUSSIAN, MANY, MANY, ridge=1)).proof


def test_features_of_an_infinite_rank_are_not_proved_to_give_the_kernel_everywhere():
    claim = Claim("phi(u).T @ Sigma @ phi(u) == K(u, u)", given={"u": "point"})
    assert prove(claim, Problem(kernel="1/(1 + (x - y)^2)"), seconds=20).status != "holds"
    assert "dim >= 0" in prove(claim, seconds=20).hypotheses


@pytest.mark.parametrize("theorem", ["sum_of_kernels", "orthogonal_errors"])
def test_a_theorem_on_norms_in_a_sum_needs_no_gram_matrix(theorem, no_gram):
    assert check(theorem, Ensemble([GAUSSIAN, AFFINE], points=MANY, target="1 + x")).proof


@pytest.mark.parametrize(
    ("claim", "points", "status"),
    [
        ("inner(f - fhat[1], f - fhat[2]) == 0", [0, 1], "holds"),
        ("inner(fhat[2] - f, -fhat[1]) == 1", [0, 1], "refuted"),
        ("sum(inner(fhat[p], f - fhat[2]) for p in members) == 0", [0, 1], "holds"),
        ("inner(f - fhat[1], f - fhat[2]) == 0", [0], "undecided"),
        ("inner(x^2 - fhat[1], f - fhat[2]) == 0", [0, 1], "undecided"),
        ("inner(fhat[1], f - fhat[2], kernel[2]) == 0", [0, 1], "undecided"),
        ("inner(fhat[3], f - fhat[2]) == 0", [0, 1], "inapplicable"),
    ],
)
def test_only_a_member_is_orthogonal_to_an_error_that_is_zero(claim, points, status):
    assert check(claim, Ensemble([GAUSSIAN, AFFINE], points=points, target="1 + x"), proofs=False).status == status


def test_a_proof_names_the_hypothesis_that_is_not_decided():
    verdict = check("orthogonal_errors", Ensemble([GAUSSIAN, AFFINE], points=[0], target="1 + x"))
    assert verdict.status == "undecided"
    assert "the hypothesis all(inner(" in verdict.reason
    assert "proved for all data" in verdict.notes[0]


@pytest.mark.parametrize("third", ["1", "laplace"])
def test_an_inner_product_that_cannot_be_known_is_given_up_before_a_costly_fit(third, no_gram):
    verdict = check("orthogonal_errors", Ensemble([GAUSSIAN, AFFINE, third], points=MANY, target="1 + x"))
    assert verdict.status == "undecided"
    assert "the hypothesis all(inner(" in verdict.reason


@pytest.mark.parametrize("count", [2, 5, 6, 8, 11])
def test_a_corner_serves_wherever_exact_algebra_on_the_whole_may_not(count):
    points = [f"{place**3}/97" for place in range(count)]
    assert check("finite_dimensional_bound", Ridge("matern", points, points, ridge="a")).status == "inapplicable"
