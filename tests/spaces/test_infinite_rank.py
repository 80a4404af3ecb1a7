"""Proofs of an infinite rank, and the words that it leaves undefined."""

import pytest

from symkernel import Claim, Ensemble, Kernel, Problem, Ridge, check

GAUSSIAN = "exp(-(x - y)^2)"
INFINITE = [
    GAUSSIAN,
    "matern(nu=5/2)",
    "laplace",
    "periodic",
    "rational_quadratic",
    "brownian",
    "exp(x*y)",
    "2^(x*y)",
    f"1 + x*y + {GAUSSIAN}/3",
    f"x*y*{GAUSSIAN}",
    f"cos(x - y) * (1 + {GAUSSIAN})^2",
    "(1 + x*y) * matern(nu=3/2)",
]
# Each is written like one of those above, and has at most this rank on its domain.
FINITE = [
    (f"1 + 0*{GAUSSIAN}", None, 1),
    (f"{GAUSSIAN}^0", None, 1),
    (f"1 + {GAUSSIAN} - {GAUSSIAN}", None, 1),
    ("exp(-0*(x - y)^2)", None, 1),
    ("exp(x + y)", None, 1),
    ("0*matern(nu=3/2)", None, 0),
    ("cos(x - y)", None, 2),
    ("exp(-((1 if x > 1/5 else 0) - (1 if y > 1/5 else 0))^2)", None, 2),
    ("exp(-(max(x, 9) - max(y, 9))^2)", "x < 5", 1),
    (f"max(x - 9, 0) * max(y - 9, 0) * {GAUSSIAN}", "x < 5", 0),
    ("min(x^0, y^0)", "x > 0", 1),
    (GAUSSIAN, "x^2 == 1", 2),
    (GAUSSIAN, "integer(x) and 0 <= x <= 2", 3),
]


def status_of_dim(formula, **keys):
    return check("dim >= 0", Kernel(formula, **keys), proofs=False).status


@pytest.mark.parametrize("formula", INFINITE)
def test_an_infinite_rank_is_proved_and_shows_in_a_gram_matrix(formula):
    assert status_of_dim(formula, input_dim=1) == "inapplicable"
    points = [f"{place}/9" for place in range(1, 9)]
    assert check("det(G) > 0", Ridge(formula, points, points, ridge=1), proofs=False)


@pytest.mark.parametrize(("formula", "domain", "most"), FINITE)
def test_a_finite_rank_is_never_called_infinite(formula, domain, most):
    kernel = Kernel(formula, domain=domain, input_dim=1)
    assert check("psd(K)", kernel)
    assert check(f"dim <= {most}", kernel, proofs=False).status in ("holds", "undecided")


@pytest.mark.parametrize(
    ("formula", "keys", "status"),
    [
        ("rbf(x3, y3)", {"input_dim": 4}, "inapplicable"),
        ("rbf(x1 - x2, y1 - y2)", {"input_dim": 2}, "inapplicable"),
        ("rbf(x1 - x2, y1 - y2)", {"input_dim": 2, "domain": "x1 == x2"}, "undecided"),
        ("1/(1 - x*y)", {"domain": "-1 < x < 1"}, "inapplicable"),
        (GAUSSIAN, {"domain": "5 < x < 5 + 1/100"}, "inapplicable"),
        ("(1 + x*y)^3", {}, "holds"),
    ],
)
def test_the_domain_and_the_inputs_count(formula, keys, status):
    assert status_of_dim(formula, **keys) == status


@pytest.mark.parametrize(("assumed", "status"), [("b > 0", "inapplicable"), ("b == 0", "undecided")])
@pytest.mark.parametrize("formula", [f"1 + b*{GAUSSIAN}", "exp(-b*(x - y)^2)"])
def test_a_scale_must_be_positive(formula, assumed, status):
    assert status_of_dim(formula, assume=[assumed]) == status


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("len(basis(K)) > 0", "inapplicable"),
        ("Phi @ Sigma @ phi(2) == k(2)", "holds"),
        ("phi(2).T @ Sigma @ phi(2) == K(2, 2)", "refuted"),
        ("G == Phi @ Sigma @ Phi.T", "holds"),
        ("norm2(K(x, 2)) == 1", "holds"),
    ],
)
def test_only_the_words_that_need_a_finite_rank_are_undefined(claim, status):
    verdict = check(claim, Ridge(GAUSSIAN, [0, 1], [0, 1], ridge=1))
    assert verdict.status == status
    assert ("infinite dimension" in verdict.reason) == (status == "inapplicable")


def test_what_an_infinite_space_shares_with_a_finite_one_is_not_undefined():
    verdict = check(Claim("len(common(kernel[:])) == 0"), Ensemble([GAUSSIAN, "1 + x*y"], points=[0], target="1"))
    assert verdict.status == "undecided"


def test_features_that_may_be_of_a_finite_rank_are_not_taken_from_the_data():
    run = Ridge("cos(x - y)", [0], [1], ridge=1)
    assert check("phi(1).T @ Sigma @ phi(1) == K(1, 1)", run).status == "undecided"
    assert check("primal_dual", run).status == "holds"


def test_a_loop_over_a_coordinate_is_not_taken_for_a_constant():
    formula = "exp(sum([1 for i in [x] if i > 0])*sum([1 for i in [y] if i > 0]))"
    assert check("psd(K)", Problem(kernel=formula)).status in ("holds", "undecided")


@pytest.mark.parametrize("first", [2**61 - 1, 5])
def test_a_long_expansion_uses_the_earliest_points_whatever_they_are_modulo_a_prime(first):
    problem = Problem(kernel="x*y", points=[0, first, *range(1, 31)])
    assert check(f"expansion(x, X)[:3] == [0, 1/{first}, 0]", problem).status == "holds"
