"""The closed forms against quadrature, and the proofs of sign against sums whose least value is known."""

import random
from math import gamma, pi

import numpy as np
import pytest
from flint import arb, ctx, fmpq
from scipy.integrate import quad
from scipy.special import jv

from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.numbers.elementary import exp
from symkernel.exact.numbers.quotient import ONE, ZERO
from symkernel.spaces.rules.spectra.enclosures import in_balls, is_nonnegative_by_balls, rational_below, taylor
from symkernel.spaces.rules.spectra.polynomials import is_nonnegative
from symkernel.spaces.rules.spectra.profiles import Mode, collected, times
from symkernel.spaces.rules.spectra.transforms import Piece, mixing_density, parts_of, spectrum


@pytest.fixture(autouse=True)
def exactly():
    with NumericCase():
        yield


def value(profile, r):
    return sum(
        float(m.weight)
        * r**m.degree
        * np.exp(-float(m.gamma) * r * r - float(m.rate) * r)
        * (np.sin if m.is_sine else np.cos)(float(m.frequency) * r)
        for m in profile
    )


def at(pieces, u):
    with ctx.workprec(200):
        return float(taylor(pieces, arb(u), 1)[0])


def random_mode(draw, *, waves, gaussians=True):
    weight, scale = fmpq(draw.choice([-3, -1, 1, 2]), 2), fmpq(draw.randint(2, 5), 2)
    frequency, degree = fmpq(draw.randint(1, 4), 2) if waves else ZERO, draw.randint(0, 3)
    if gaussians and draw.random() < 0.5:
        return Mode(weight, degree if waves else 2 * degree, scale, ZERO, frequency, waves and degree % 2 == 1)
    return Mode(weight, degree, ZERO, scale, frequency, waves and draw.random() < 0.5)


def hankel(profile, d, w):
    integral = quad(lambda r: value(profile, r) * jv(d / 2 - 1, w * r) * r ** (d / 2), 0, 60, limit=300)[0]
    return 2 ** (d / 2) * w ** (1 - d / 2) * integral


@pytest.mark.parametrize("d", range(1, 8))
def test_the_spectrum_is_the_fourier_transform(d):
    draw = random.Random(d)
    for _ in range(6):
        profile = collected(random_mode(draw, waves=d % 2 == 1 and draw.random() < 0.6) for _ in range(3))
        pieces, is_in_square = spectrum(parts_of(profile), d)
        for w in (0.5, 1.75):
            found = at(list(map(in_balls, pieces)), w * w if is_in_square else w)
            lift = 1 if is_in_square else w ** max(d - 2, 0)
            assert found / lift == pytest.approx(hankel(profile, d, w), rel=1e-6, abs=1e-7)


@pytest.mark.parametrize("d", [2, 4])
def test_a_damped_wave_in_an_even_dimension_is_right_up_to_its_positive_factor(d):
    profile = [Mode(fmpq(k - 2, 3), k // 2, ZERO, fmpq(3, 2), fmpq(2), k % 2 == 1) for k in (0, 1, 3, 4)]
    pieces = list(map(in_balls, spectrum(parts_of(profile), d).pieces))
    for w in (0.5, 1.75, 4):
        factor = 2**d * gamma((d + 1) / 2) / pi**0.5 / (2 * (((1.5 - 2j) ** 2 + w * w) ** 0.5).real)
        assert at(pieces, w * w) * factor == pytest.approx(hankel(profile, d, w), rel=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_the_mixture_of_gaussians_gives_the_profile_back(seed):
    draw = random.Random(seed)
    profile = collected(random_mode(draw, waves=False, gaussians=False) for _ in range(4))
    density = list(map(in_balls, mixing_density(profile)))
    mixed = quad(lambda u: np.exp(-1 / u) * at(density, u) / (pi * u) ** 0.5, 0, 60)[0]
    assert mixed == pytest.approx(value(profile, 2), rel=1e-6)


def test_a_product_of_profiles_has_the_product_of_their_values():
    draw = random.Random(0)
    for _ in range(30):
        left, right = ([random_mode(draw, waves=draw.random() < 0.7) for _ in range(2)] for _ in range(2))
        assert value(times(left, right), 0.7) == pytest.approx(value(left, 0.7) * value(right, 0.7))


def piece(polynomial, exponent=(), base=(1,), order=0):
    polynomial, exponent, base = ([ONE * own for own in values] for values in (polynomial, exponent, base))
    return Piece(ONE, polynomial, exponent, base, ONE * order)


@pytest.mark.parametrize("gap", [fmpq(1, 100), fmpq(1, 10**20)])
@pytest.mark.parametrize("place", [fmpq(1, 1000), ONE, fmpq(70, 3), fmpq(5000)])
def test_balls_find_a_dip_however_shallow_and_far(place, gap):
    """The line 1 + u - place touches exp(u - place) at that place."""
    for sign in (1, -1):
        pieces = [piece([1], [-place, 1]), piece([place - 1 + sign * gap, -1])]
        assert is_nonnegative_by_balls(pieces) == (sign > 0)


@pytest.mark.parametrize("gap", [fmpq(1, 100), fmpq(1, 10**20)])
def test_balls_find_where_a_gaussian_rises_above_an_algebraic_piece(gap):
    """The largest value of sqrt(1 + u)*exp(-u/20) is at u = 9."""
    for sign in (1, -1):
        height = exp(fmpq(-9, 20)) * (1 + sign * gap)
        pieces = [piece([height], base=[fmpq(1, 10)] * 2, order=fmpq(1, 2)), piece([-1], [0, fmpq(-1, 20)])]
        assert is_nonnegative_by_balls(pieces) == (sign > 0)


def test_the_tail_is_not_cut_before_a_distant_peak():
    for height, expected in ((fmpq(1, 2), True), (fmpq(2), False)):
        pieces = [piece([10**6 + 1], base=[1, 0, 1], order=1), piece([-height], [-(10**6), 2000, -1])]
        assert is_nonnegative_by_balls(pieces) == expected


def test_a_sum_may_vanish_at_zero_to_a_high_order():
    series = [-ONE, -ONE, fmpq(-1, 2), fmpq(-1, 6)]
    assert is_nonnegative_by_balls([piece([1], [0, 1]), piece(series)])
    for place in range(4):
        lower = [own - fmpq(k == place, 10**30) for k, own in enumerate(series)]
        assert not is_nonnegative_by_balls([piece([1], [0, 1]), piece(lower)])


def test_a_polynomial_may_touch_zero_but_not_cross_it():
    square = [fmpq(own) for own in (4, 0, -4, 0, 1)]
    assert is_nonnegative(square)
    assert not is_nonnegative([square[0] - fmpq(1, 10**40), *square[1:]])


def test_a_rational_is_found_just_below():
    assert 0 < np.e - float(rational_below(exp(ONE))) < 3e-6
    assert rational_below(ONE) < 1
