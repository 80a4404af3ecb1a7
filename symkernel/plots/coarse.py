"""The on-line steps of many points, no finer than a picture needs them."""

from __future__ import annotations

from math import floor, inf, log10

from flint import arb, fmpq

from symkernel.exact.numbers.case import ImpreciseError
from symkernel.exact.numbers.column import Column
from symkernel.exact.numbers.quotient import Scalar
from symkernel.spaces.online import Series, Steps
from symkernel.spaces.setting import Setting

STEP_WORDS = ("gamma", "gamma[]", "d", "d[]", "loss", "regret")
FROM_POINTS = 100
RESOLUTION = 1e-4  # of each value, which is below a pixel on a logarithmic axis too


def take_coarse_steps(setting: Setting) -> None:
    """Give them to its run, which nothing else may share. Raises ImpreciseError if there are none to give."""
    if setting.design.low_rank is None:
        batches = _from_floats(setting)
    else:
        # The exact steps have thousands of digits each, and a sum over them far more.
        batches = [Column(map(_as_ball, series.items)) for series in setting.run.steps]
    vars(setting.run)["steps"] = Steps(*(Series(batch, setting.count) for batch in batches))


def _as_ball(value: Scalar) -> Scalar:
    """Zero stays exact, so that a division by it is still undefined."""
    return arb(value) if type(value) is fmpq and value else value


def _from_floats(setting: Setting) -> list[Column]:
    from symkernel.exact.matrices.fast.floats import eliminated  # It imports NumPy.

    design, ridge, outcomes = setting.design, setting.ridge, setting.outcomes
    if not (type(ridge) is arb and ridge > 0 and design.kernel.is_symmetric and design.is_known_semidefinite):
        raise ImpreciseError("nothing bounds the inverse for these steps")
    if (found := eliminated(design.gram, ridge, outcomes)) is None:
        raise ImpreciseError("floats cannot give these steps")
    return [Column(outcomes.entries) - Column(found[1]), Column(found[0]) - ridge]


def without_noise(ball: arb) -> float:
    """Without the digits below its radius, which an axis would magnify where a curve is flat."""
    radius = float(ball.rad())
    return round(float(ball), -floor(log10(radius))) if 0 < radius < inf else float(ball)
