"""Formulas that only many evenly spaced points show not to be kernels."""

import mpmath
import pytest
import sympy

from symkernel import Kernel, Problem, check, derive, search

TRIANGLE = "max(0, 1 - dist(x, y))"
GAUSSIANS = "7/5*rbf(gamma=2) - rbf(gamma=1)"


def searched(formula, **keys):
    return search("psd(K)", Problem(kernel=formula, **keys), seconds=None, instances=1)


def points_of(verdict):
    rows = [row if isinstance(row, list) else [row] for row in verdict.evidence["points"]]
    return [sympy.Matrix([sympy.Rational(own) for own in row]) for row in rows]


@pytest.mark.parametrize(
    ("formula", "keys", "profile"),
    [
        (TRIANGLE, {"input_dim": 2}, lambda r: max(0, 1 - r)),
        (TRIANGLE, {}, lambda r: max(0, 1 - r)),
        ("max(0, 1 - dist(x, y)/l)", {"input_dim": 2, "assume": ["l > 0"]}, lambda r: max(0, 1 - r)),
        ("max(0, 1 - dist(x, y)/300)", {"input_dim": 2, "domain": "x1 < 0 < x2"}, lambda r: max(0, 1 - r / 300)),
        ("1 if x == y else sin(dist(x, y))/dist(x, y)", {"input_dim": 4}, mpmath.sinc),
        (GAUSSIANS, {"input_dim": 1}, lambda r: 7 * mpmath.exp(-2 * r**2) / 5 - mpmath.exp(-(r**2))),
        (
            "rbf(gamma=1) - rbf(gamma=11/10)/20",
            {"input_dim": 1},
            lambda r: mpmath.exp(-(r**2)) - mpmath.exp(-11 * r**2 / 10) / 20,
        ),
    ],
)
def test_the_form_is_negative_by_a_second_route_and_the_witness_replays(formula, keys, profile):
    verdict = searched(formula, **keys)
    assert verdict.status == check(verdict.witness, seconds=None).status == "refuted"
    points, vector = points_of(verdict), list(map(int, verdict.evidence["vector"]))
    assert len(points) <= 100
    with mpmath.workdps(150):
        coordinates = [mpmath.matrix([mpmath.mpf(own.p) / own.q for own in point]) for point in points]
        weighted = list(zip(vector, coordinates))
        assert sum(a * b * profile(mpmath.norm(u - v)) for a, u in weighted for b, v in weighted) < 0


def test_a_grid_stays_in_the_domain():
    wide = searched(GAUSSIANS, input_dim=1, domain="100 < x < 120")
    assert all(100 < point[0] < 120 for point in points_of(wide))
    assert searched(TRIANGLE, input_dim=2, domain="x2 == 0").status == "undecided"


def test_check_tries_a_line_and_its_page_shows_the_form():
    kernel = Kernel(GAUSSIANS, input_dim=1)
    assert check("psd(K)", kernel, seconds=None).status == "refuted"
    assert "This quadratic form is negative" in str(derive("psd(K)", kernel, seconds=None))
    assert check("psd(K)", Kernel("3/2*rbf(gamma=2) - rbf(gamma=1)", input_dim=1), seconds=None).status != "refuted"
