"""The quick routes for many points, against the slow ones."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from flint import arb

from symkernel import Claim, Ridge, limits, plots
from symkernel.errors import LimitError
from symkernel.plots import coarse, pacing, posterior, side_charts
from tests.plots.test_plots import band, curves


def run_of(kernel, ridge="a", count=20):
    points = [Fraction(t, 4) for t in (1, *range(1, count))]
    return Ridge(kernel, points, [t * t % 7 for t in range(count)], ridge)


def both_routes(draw, monkeypatch):
    """The figure from balls, that from coarse steps, and how often those were given."""
    slow, taken, take = draw(), [], coarse.take_coarse_steps
    monkeypatch.setattr(coarse, "FROM_POINTS", 1)
    monkeypatch.setattr(coarse, "take_coarse_steps", lambda setting: taken.append(take(setting)))
    return slow, draw(), len(taken)


def assert_same_curves(fast, slow):
    assert curves(fast).keys() == curves(slow).keys()
    for label, curve in curves(slow).items():
        np.testing.assert_allclose(curves(fast)[label], curve, rtol=1e-7)


@pytest.mark.parametrize("ridge", ["1/10", "1/10^11", "1/10^20"])
@pytest.mark.parametrize("kernel", ["rbf", "brownian", "(1 + x*y)^2"])
def test_the_loss_is_that_of_the_route_in_balls(kernel, ridge, monkeypatch):
    slow, fast, count = both_routes(lambda: plots.loss(run_of(kernel, ridge)), monkeypatch)
    assert_same_curves(fast, slow)
    assert count or ridge != "1/10"


@pytest.mark.parametrize(
    "claim", ["kaar_bound", "loss >= where(loss, ridge=2*a)", "loss >= where(loss, steps=[1, 2, 3])"]
)
@pytest.mark.parametrize("kernel", ["matern", "1 + x*y"])
def test_the_sides_are_those_of_the_route_in_balls(kernel, claim, monkeypatch):
    slow, fast, count = both_routes(lambda: plots.sides(claim, run_of(kernel), samples=3), monkeypatch)
    assert_same_curves(fast, slow)
    assert count == 3


def test_a_flat_curve_shows_no_rounding(monkeypatch):
    ratio = "sum((gamma[t] - y[t])^2 / (1 + d[t]/a) for t in steps) / objective <= 2"
    _, fast, count = both_routes(lambda: plots.sides(ratio, run_of("rbf"), samples=5), monkeypatch)
    assert count == 5 and set(fast.axes[0].lines[0].get_ydata()) == {1.0}
    assert coarse.without_noise(arb(1.23456, 2e-3)) == 1.235


@pytest.mark.parametrize("kernel", ["matern", "exp(-20*(x - y)^2)", "exp(-abs(x - y))"])
def test_the_fit_at_ridge_0_is_that_of_the_route_in_balls(kernel, monkeypatch):
    monkeypatch.setattr(limits, "INTERPOLATED_POINTS", 1)
    fast = plots.fit(run_of(kernel, 0), samples=20)
    monkeypatch.setattr(posterior, "_interpolant", lambda _: None)
    slow = plots.fit(run_of(kernel, 0), samples=20)
    np.testing.assert_allclose(curves(fast)["fit"], curves(slow)["fit"], rtol=1e-10, atol=1e-10)
    np.testing.assert_allclose(band(fast), band(slow), rtol=1e-9, atol=2e-4)


@pytest.mark.parametrize("kernel", ["(2 + dot(x, y))^2", "1 + x1*y1", "dot(x, y) + (x1 + x2)*(y1 + y2)"])
@pytest.mark.parametrize("second", [lambda t: 2 * t, lambda t: t % 2, lambda t: t * t % 5])
def test_the_variance_of_low_rank_at_ridge_0_is_that_of_the_word(kernel, second, monkeypatch):
    run = Ridge(kernel, [[t, second(t)] for t in range(10)], [t * t % 7 for t in range(10)], 0)
    fast = plots.fit(run, samples=5, at=[0, 3])
    monkeypatch.setattr(posterior, "_left_open", lambda *_: None)
    np.testing.assert_allclose(band(fast), band(plots.fit(run, samples=5, at=[0, 3])), rtol=1e-12)


def test_the_command_starts_without_sympy_or_numpy():
    code = "import sys, symkernel.cli.plot; print({'sympy', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_nearly_singular_fit_is_refused_past_the_limit(monkeypatch):
    run = run_of("exp(-(x - y)^2/50)", 0, 15)
    monkeypatch.setattr(limits, "INTERPOLATED_POINTS", 14)
    assert "fit" in curves(plots.fit(run, samples=3))
    monkeypatch.setattr(limits, "INTERPOLATED_POINTS", 13)
    with pytest.raises(LimitError, match="small positive ridge"):
        plots.fit(run, samples=3)


@pytest.mark.parametrize("count", [1, 2, 3, 8, 21])
def test_every_place_is_visited_once_if_there_is_time(count):
    visited = []
    assert pacing.sampled_within(np.inf, range(count), visited.append) == list(range(count)) == sorted(visited)


def test_a_plot_that_is_short_of_time_says_so(monkeypatch):
    run = run_of("1 + x*y")
    monkeypatch.setattr(side_charts, "_PACED_FROM", 1)
    monkeypatch.setattr(side_charts, "_SECONDS_TO_REFINE", 0)
    monkeypatch.setattr(side_charts, "_MOST_SECONDS", 600)
    paced, asked = (plots.sides("loss >= objective", run, samples=samples) for samples in (None, 3))
    assert_same_curves(paced, asked)
    assert "only 3 samples" in paced.axes[0].get_xlabel() and asked.axes[0].get_xlabel() == "ridge $a$"
    monkeypatch.setattr(side_charts, "_MOST_SECONDS", 0)
    monkeypatch.setattr(side_charts, "_SECONDS_TO_REFINE", 600)
    with pytest.raises(LimitError, match="--samples"):
        plots.sides("loss >= objective", run)


@pytest.mark.parametrize("hypothesis", ["a < 1", "loss < where(loss, ridge=1)", "det(G + a*I) < det(G + I)"])
def test_a_hypothesis_that_moves_with_the_ridge_is_verified_at_each_sample(hypothesis):
    claim = Claim("loss >= objective", assume=[hypothesis])
    figure = plots.sides(claim, Ridge("1 + x*y", [0, 1, 2, 3], [1, 2, 3, 4]), samples=5)
    assert np.isfinite(figure.axes[0].lines[0].get_ydata()).tolist() == [True, True, False, False, False]
