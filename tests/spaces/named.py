"""Each named kernel beside its definition in mpmath, which shares no code with symkernel."""

import random
from collections.abc import Callable
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

import pytest
from mpmath import mp

from symkernel import kernels

DIGITS = 200


def real(value):
    value = Fraction(value)
    return mp.mpf(value.numerator) / value.denominator


def distance(u, v, scales=(1, 1)):
    return mp.sqrt(sum(((s - t) / scale) ** 2 for s, t, scale in zip(u, v, scales)))


def bessel_form(nu, r):
    """The Matérn kernel by the finite series of the Bessel function of half-integer order."""
    p, s, f = int(nu), mp.sqrt(2 * nu) * r, mp.factorial
    return mp.exp(-s) * f(p) / f(2 * p) * sum(f(p + i) / f(i) / f(p - i) * (2 * s) ** (p - i) for i in range(p + 1))


def matern(nu, r):
    s = mp.sqrt(2 * nu) * r
    return 2 ** (1 - nu) / mp.gamma(nu) * s**nu * mp.besselk(nu, s) if r else mp.one


def wendland(r):
    """Of dimension 3 and smoothness 2."""
    return max(0, 1 - r) ** 6 * (35 * r * r + 18 * r + 3) / 3


def arc_cosine(order, u, v):
    sizes = mp.norm(u) * mp.norm(v)
    t = abs(mp.atan2(u[0] * v[1] - u[1] * v[0], mp.fdot(u, v)))
    s, c = mp.sin(t), mp.cos(t)
    return sizes**order * [mp.pi - t, s + (mp.pi - t) * c, 3 * s * c + (mp.pi - t) * (1 + 2 * c * c)][order] / mp.pi


def fractional(hurst, u, v):
    return (mp.norm(u) ** (2 * hurst) + mp.norm(v) ** (2 * hurst) - distance(u, v) ** (2 * hurst)) / 2


def spline(degree, s, t):
    """The integral of (s - z)^degree * (t - z)^degree, term by term in z."""
    powers = range(degree + 1)
    return sum((s * t) ** i for i in powers) + sum(
        mp.binomial(degree, i) * mp.binomial(degree, j) * (-1) ** (i + j) * s ** (degree - i) * t ** (degree - j)
        * min(s, t) ** (i + j + 1) / (i + j + 1)
        for i in powers
        for j in powers
    )  # fmt: skip


class Named(NamedTuple):
    family: str
    parameters: dict
    dimension: int
    definition: Callable

    @property
    def kernel(self):
        return getattr(kernels, self.family)(**self.parameters)

    @property
    def text(self):
        return f"{self.family}({', '.join(f'{key}={value}' for key, value in self.parameters.items())})"

    def points(self, count, seed=0, unit=7):
        """Distinct, and positive so that every domain has them."""
        columns = [random.Random(3 * seed + i).sample(range(1, 4 * count + 4), count) for i in range(self.dimension)]
        return [[Fraction(entry, unit) for entry in row] for row in zip(*columns)]

    def between(self, left, right):
        return mp.matrix([[self.definition([*map(real, u)], [*map(real, v)]) for v in right] for u in left])

    def posterior(self, points, outcomes, ridge, point):
        """The prediction, the variance and the objective."""
        with mp.workdps(DIGITS):
            system = self.between(points, points) + real(ridge) * mp.eye(len(points))
            section, values = self.between(points, [point]), mp.matrix([*map(real, outcomes)])
            factors, order = mp.LU_decomp(system)
            alpha, weights = (mp.U_solve(factors, mp.L_solve(factors, side, order)) for side in (values, section))
            variance = self.between([point], [point])[0] - mp.fdot(section, weights)
            return mp.fdot(section, alpha), variance, real(ridge) * mp.fdot(values, alpha)


NAMED = [
    Named("linear", {"sigma_0": 2}, 2, lambda u, v: 4 + mp.fdot(u, v)),
    Named("polynomial", {"degree": 2, "gamma": 3, "coef0": 2}, 2, lambda u, v: (3 * mp.fdot(u, v) + 2) ** 2),
    Named("rbf", {"length_scale": 2}, 1, lambda u, v: mp.exp(-(distance(u, v) ** 2) / 8)),
    Named("rbf", {"gamma": 3}, 2, lambda u, v: mp.exp(-3 * distance(u, v) ** 2)),
    Named("rbf", {"length_scale": [1, 3]}, 2, lambda u, v: mp.exp(-(distance(u, v, (1, 3)) ** 2) / 2)),
    Named("laplace", {"gamma": 2}, 2, lambda u, v: mp.exp(-2 * sum(abs(s - t) for s, t in zip(u, v)))),
    Named("matern", {"nu": 0.5}, 2, lambda u, v: bessel_form(0.5, distance(u, v))),
    Named("matern", {"length_scale": 2}, 1, lambda u, v: bessel_form(1.5, distance(u, v) / 2)),
    Named("matern", {"nu": 2.5, "length_scale": [2, 3]}, 2, lambda u, v: bessel_form(2.5, distance(u, v, (2, 3)))),
    Named(
        "rational_quadratic", {"alpha": 1.5, "length_scale": 2}, 2, lambda u, v: (1 + distance(u, v) ** 2 / 12) ** -1.5
    ),
    Named(
        "periodic",
        {"periodicity": 11, "length_scale": 2, "input_dim": 2},
        2,
        lambda u, v: mp.exp(-sum(mp.sin(mp.pi * (s - t) / 11) ** 2 for s, t in zip(u, v)) / 2),
    ),
    Named("brownian", {"input_dim": 2}, 2, lambda u, v: mp.fprod(map(min, u, v))),
    *(Named("spline", {"degree": d}, 1, lambda u, v, d=d: spline(d, *u, *v)) for d in (0, 1, 3)),
    Named(
        "anova",
        {"input_dim": 3},
        3,
        lambda u, v: sum(map(mp.fprod, combinations([mp.exp(-((s - t) ** 2) / 2) for s, t in zip(u, v)], 2))),
    ),
    Named("matern", {"nu": 3.5}, 2, lambda u, v: bessel_form(3.5, distance(u, v))),
    Named("matern", {"nu": 0.75, "length_scale": 2}, 2, lambda u, v: matern(real(0.75), distance(u, v) / 2)),
    Named(
        "wendland",
        {"length_scale": 2, "smoothness": 2, "dimension": 3, "input_dim": 2},
        2,
        lambda u, v: wendland(distance(u, v) / 2),
    ),
    *(Named("arc_cosine", {"order": n}, 2, lambda u, v, n=n: arc_cosine(n, u, v)) for n in range(3)),
    Named("fractional_brownian", {"hurst": 0.75}, 2, lambda u, v: fractional(0.75, u, v)),
    Named(
        "chi2",
        {"gamma": 2, "input_dim": 2},
        2,
        lambda u, v: mp.exp(-2 * sum((s - t) ** 2 / (s + t) for s, t in zip(u, v))),
    ),
    Named("additive_chi2", {"input_dim": 2}, 2, lambda u, v: sum(2 * s * t / (s + t) for s, t in zip(u, v))),
    Named("white", {"noise_level": 3}, 2, lambda u, v: mp.mpf(3 * (u == v))),
]
each_kernel = pytest.mark.parametrize("named", NAMED, ids=lambda named: named.text.replace(" ", ""))


def assert_certified(problem, expression, true, digits=30):
    """The decimal is within half a unit of its last place."""
    shown = problem.show(expression, digits=digits).decimal
    with mp.workdps(DIGITS):
        unit = mp.mpf(10) ** (mp.floor(mp.log10(abs(true))) - digits + 1)
        assert abs(mp.mpf(shown) - true) <= unit * (0.5 + 1e-12), (expression, shown, mp.nstr(true, digits + 5))


def text(point):
    return f"[{', '.join(map(str, point))}]"
