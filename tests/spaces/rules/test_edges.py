"""Formulas at the edges of the rules."""

import pytest

from symkernel import Problem, check


def status(formula, **keys):
    return check("psd(K)", Problem(kernel=formula, **keys)).status


@pytest.mark.parametrize(
    "formula",
    [
        "exp(-abs(x - y)) - exp(-10^400*abs(x - y))/1000",
        "exp(-(x - y)^2) - cos(exp(-1000)*(x - y))/10^30",
        "exp(-abs(x - y)) + cos(x - y) - cos(10^-320*(x - y))/1000",
    ],
)
def test_a_negative_band_beyond_the_floats_gives_no_grid(formula):
    assert status(formula) in ("refuted", "undecided")


@pytest.mark.parametrize("image", ["[{0}, {0}^2]/2", "[{0}/2, {0}^2/2]", "-[{0}, {0}^2]/2"])
def test_a_distance_between_images_in_the_plane_is_no_difference(image):
    assert status(f"cos(dist({image.format('x')}, {image.format('y')}))") == "refuted"


@pytest.mark.parametrize("formula", ["exp(-norm(V))", "exp(-dot(V, V))", "1 if V == 0 else 0"])
def test_a_constant_vector_is_no_scale(formula):
    assert status(formula.replace("V", "([1, 2]*(x1 - y1))")) in ("holds", "undecided")
    assert status(f"-({formula})".replace("V", "([1, 2]*(x1 - y1))")) == "refuted"
