"""The Matérn profile and extension by zero, each beside formulas just past a side condition."""

import pytest

from symkernel import Claim, Kernel, check, kernels


def holds(formula, domain=None, assume=()):
    return bool(check(Claim("psd(K)", assume=assume), Kernel(formula, domain=domain)))


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("matern_profile(1/100, dist(x, y))", "matern_profile(0, dist(x, y))"),
        ("matern_profile(2, -3*(x1 - y1))", "matern_profile(2, x1 + y1)"),
        ("matern_profile(2, sqrt(dist1(x, y)))", "matern_profile(2, dist1(x, y))"),
        ("matern_profile(2, dist(x, y)^(2/3))", "matern_profile(2, dist(x, y)^(101/100))"),
        ("matern_profile(2, abs(x1 - y1)^(1/2))", "matern_profile(2, (x1 - y1)^(1/2))"),
        ("matern_profile(2, sqrt(1 + dist2(x, y)))", "matern_profile(2, sqrt(dist2(x, y) - 1))"),
        ("matern_profile(2, sin(x1 - y1))", "matern_profile(2, cos(x1 - y1))"),
        ("matern_profile(2, exp(x1) - exp(y1))", "matern_profile(2, 1/x1 - 1/y1)"),
        ("matern_profile(pi, x1 - y1)", "matern_profile(1 + x1^2, x1 - y1)"),
        ("min(x, y) if x > 0 and y > 0 else 0", "min(x, y) if x > -1 and y > -1 else 0"),
        ("1/(x + y) if x > 0 and y > 0 else 0", "1/(x + y) if x >= 0 and y >= 0 else 0"),
        ("1 if x > 1 and y > 1 else 0", "1 if x > 1 and y > 2 else 0"),
        ("2 if 0 < x < 1 and 0 < y < 1 else 0", "2 if 0 < x < 1 and 0 < y < 1 else 1 - 2"),
        ("1 if x^2 > 1 and y^2 > 1 else 0", "1 if 1/x > 1 and 1/y > 1 else 0"),
        ("1 if x > 0 and y > 0 else 0", "1 if x > 0 and y > 0 and x != y else 0"),
    ],
)
def test_side_conditions(true, false):
    assert holds(true) and not holds(false)


@pytest.mark.parametrize(
    ("formula", "enough", "too_little"),
    [
        ("matern(nu=c)", "c > 0", "c >= 0"),
        ("matern(nu=2, length_scale=c)", "c > 0", "c >= 0"),
        ("matern(nu=9/2, length_scale=c)", "c > 0", "c != 0"),
        ("wendland(length_scale=c, dimension=3)", "c > 0", "c != 0"),
        ("fractional_brownian(hurst=c)", "0 < c <= 1", "0 < c <= 101/100"),
        ("chi2(gamma=c, input_dim=2)", "c >= 0", "c >= -1/100"),
        ("white(noise_level=c)", "c >= 0", "c >= -1/100"),
    ],
)
def test_symbolic_parameters(formula, enough, too_little):
    assert holds(formula, assume=enough) and not holds(formula, assume=too_little)


@pytest.mark.parametrize("dimension", [1, 2, 5, 8])
@pytest.mark.parametrize("smoothness", [0, 1, 3, 10])
def test_every_wendland_function_is_a_kernel(dimension, smoothness):
    assert check("psd(K)", kernels.wendland(dimension=dimension, smoothness=smoothness))


@pytest.mark.parametrize("nu", ["9/2", "21/2", "41/2", "399/2"])
def test_every_half_integer_matern_is_a_kernel(nu):
    assert check("psd(K)", kernels.matern(nu=nu))


def test_a_matern_kernel_has_infinite_rank_unless_it_is_constant():
    assert check("dim >= 0", Kernel("matern(nu=2)", input_dim=1)).status == "inapplicable"
    assert check("dim >= 0", Kernel("matern_profile(2, 0*(x - y))")).status != "inapplicable"
