"""The variance from floats: its bound on rounding against exact algebra, and the plot against the route in balls."""

import random
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from symkernel import Ridge, plots
from symkernel.exact.matrices.fast.refinement import Refiner
from symkernel.exact.matrices.matrix import BallMatrix
from symkernel.plots.posterior import is_fine_enough
from symkernel.spaces.covariance import Posterior
from tests.plots.test_plots import band, curves


def enclosure(base, shift, row, *, blur=0):
    """That of the form, which must hold the exact value. With `blur` the true entries are at their balls' ends."""
    size = base.nrows()
    system = base + fmpq_mat(size, size, [shift * (i == j) for i in range(size) for j in range(size)])
    exact = (row * system.solve(row.transpose()))[0, 0]

    def balls(matrix, side):
        entries = [arb(entry) * (1 + arb(side, 1) * blur) for entry in matrix.entries()]
        return arb_mat(matrix.nrows(), size, entries)

    with ctx.workprec(128):
        (ball,) = Refiner(BallMatrix(balls(base, -1)), shift).quadratic_forms([balls(row, 1)])
    with ctx.workprec(8192):
        assert ball.contains(arb(exact))
    return ball


@pytest.mark.parametrize("seed", range(150))
def test_the_enclosure_holds_the_exact_form(seed):
    draw = random.Random(seed)
    size, scale = draw.randint(1, 12), fmpq(10) ** draw.choice([0, 0, 0, -330, -160, -115, 150, 320])

    def table(height, width):
        return fmpq_mat(height, width, [fmpq(draw.randint(-9, 9), draw.choice([3, 7])) for _ in range(height * width)])

    features = table(size, draw.randint(1, size))
    row = draw.choice([table(1, size), table(1, features.ncols()) * features.transpose()])
    shift = fmpq(1, 10 ** draw.randint(0, 20))
    enclosure(features * features.transpose() * scale, shift * scale, row * scale, blur=draw.choice([0, 0, 2.0**-30]))


@pytest.mark.parametrize("size", [1, 2, 200])
def test_the_bound_when_every_entry_rounds_the_same_way(size):
    below = 1 + fmpq(1, 2**53) - fmpq(1, 2**100)
    above = 1 + fmpq(1, 2**53) + fmpq(1, 2**100)
    ball = enclosure(fmpq_mat(size, size, [above] * size**2), fmpq(size), fmpq_mat(1, size, [below] * size))
    assert ball.rad() < (size + 4) * 2.0**-50


def test_the_resolution_at_its_edges():
    assert is_fine_enough(arb(0, 4.9e-9), arb(1)) and not is_fine_enough(arb(0, 5.1e-9), arb(1))
    assert is_fine_enough(arb(1, 0.99e-4), arb(1)) and not is_fine_enough(arb(1, 1.01e-4), arb(1))
    assert not is_fine_enough(arb(0, np.inf), arb(1))


@pytest.mark.parametrize("ridge", ["1/10", "1/10^15", [Fraction(1 + t % 3, 10) for t in range(16)]])
@pytest.mark.parametrize("kernel", ["rbf", "matern", "brownian", "1/(1 + (x - y)^2)"])
def test_the_plot_is_that_of_the_route_in_balls(kernel, ridge, monkeypatch):
    run = Ridge(kernel, [Fraction(t, 4) for t in (1, *range(1, 16))], [t * t % 7 for t in range(16)], ridge)
    fast = plots.fit(run, samples=20)
    monkeypatch.setattr(Posterior, "applies_to", lambda _: False)
    slow = plots.fit(run, samples=20)
    np.testing.assert_allclose(curves(fast)["fit"], curves(slow)["fit"], rtol=1e-10, atol=1e-10)
    np.testing.assert_allclose(band(fast), band(slow), rtol=1e-9, atol=2e-4)
