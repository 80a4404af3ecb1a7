"""A fit and its variance along a line."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

from flint import arb, fmpq

from symkernel import limits
from symkernel.counting import counted
from symkernel.errors import UndefinedError
from symkernel.evaluation.operators import as_matrix
from symkernel.exact.matrices.elimination import is_plainly_regular, null_space, solve
from symkernel.exact.matrices.matrix import BallMatrix, RationalMatrix, column, identity, inner_product
from symkernel.exact.numbers.case import current
from symkernel.exact.numbers.quotient import ZERO, Scalar
from symkernel.exact.numbers.scalars import is_zero, total
from symkernel.language.definitions import filled
from symkernel.plots.axes import Line
from symkernel.plots.sampling import Values, defined, is_large_and_dense, sample
from symkernel.plots.tracing import along, values_at
from symkernel.problems.goal import Goal
from symkernel.spaces.covariance import Posterior
from symkernel.spaces.design import Design
from symkernel.spaces.evaluator import ClaimEvaluator
from symkernel.spaces.fitting import Solver
from symkernel.spaces.setting import Setting

_BAND_RESOLUTION = 1e-4  # of its greatest width, which is below a pixel
_PLACES_AT_ONCE = 128


def fit_and_variance(goal: Goal, setting: Setting, line: Line, places: Sequence[fmpq]) -> list[list[float]]:
    """A row for the fit and one for its variance."""

    def one_by_one(evaluator: ClaimEvaluator) -> list[Callable[[fmpq], Scalar]]:
        return [along(line, goal.conclusion, evaluator), _variance(line, evaluator)]

    def compute(evaluator: ClaimEvaluator) -> list[Values]:
        if (posterior := _posterior(evaluator.setting)) is None:
            return values_at(one_by_one, places, evaluator)
        return _together(posterior, line, places, evaluator)

    return sample(goal, setting, compute)


def _posterior(setting: Setting) -> Posterior | None:
    """The route through floats, where it applies."""
    solver = setting.solver
    if current().precision is None or not is_large_and_dense(setting):
        return None
    if solver.is_limit:
        return _interpolant(setting)
    return Posterior(solver, setting.outcomes) if Posterior.applies_to(solver) else None


def _interpolant(setting: Setting) -> Posterior | None:
    """At ridge 0 the fit passes through the mean outcome at each distinct point, if their Gram matrix is definite."""
    from symkernel.exact.matrices.fast.floats import eigenvalue_floor  # It imports NumPy.

    design, outcomes = setting.design, setting.outcomes
    if not design.kernel.is_symmetric:
        return None
    if len(groups := _steps_by_point(setting)) < design.size:
        design = Design(design.kernel, design.points.select([steps[0] for steps in groups]))
        outcomes = column([total(list(map(outcomes.at, steps))) * fmpq(1, len(steps)) for steps in groups])
    if (floor := eigenvalue_floor(design.gram)) is not None:
        return Posterior(Solver(design, setting.ridge), outcomes, floor)
    if type(design.gram) is BallMatrix:
        what = "at ridge 0 this Gram matrix is nearly singular, and for that the number of points"
        limits.require(design.size, limits.INTERPOLATED_POINTS, what, "Give a small positive ridge, such as 1/1000.")
    return None


def _steps_by_point(setting: Setting) -> list[list[int]]:
    """The steps of each point. Only rational points are known to repeat. It builds no Gram matrix."""
    groups: dict[object, list[int]] = {}
    for step, row in enumerate(setting.points.rows()):
        groups.setdefault(str(row) if type(setting.points) is RationalMatrix else step, []).append(step)
    return list(groups.values())


def _together(posterior: Posterior, line: Line, places: Sequence[fmpq], evaluator: ClaimEvaluator) -> list[Values]:
    """The variances come from floats with a bound on their rounding, except where that bound would show."""
    means: dict[int, Scalar] = {}
    variances: dict[int, Scalar] = {}
    waiting = {}
    for index, place in enumerate(counted(places, "places")):
        with suppress(UndefinedError):
            waiting[index] = posterior.prior_at(evaluator.point(line.point(place)))
        if len(waiting) == _PLACES_AT_ONCE or index == len(places) - 1:
            for own, (mean, variance) in zip(waiting, posterior.given_data(list(waiting.values()))):
                means[own], variances[own] = mean, variance
            waiting.clear()
    height = max((ball.abs_lower() for ball in variances.values() if ball.is_finite()), default=arb(0))
    closely = cache(lambda: _variance(line, evaluator))
    for index, ball in counted(variances.items(), "places"):
        if is_fine_enough(ball, height):
            variances[index] = arb(0) if ball.contains(0) else ball.mid()
        else:
            variances[index] = defined(closely(), places[index])
    return [list(map(row.get, range(len(places)))) for row in (means, variances)]


def is_fine_enough(variance: arb, height: arb) -> bool:
    """Whether the square roots of any two numbers in the ball differ by less than the band's resolution.

    For 0 <= u <= v, `(sqrt(v) - sqrt(u))^2` is at most `v - u`, and also at most `(v - u)^2/(4*u)`.
    """
    allowed = height * _BAND_RESOLUTION**2
    return bool(2 * variance.rad() < allowed or variance.rad() ** 2 < allowed * variance.lower())


def _variance(line: Line, evaluator: ClaimEvaluator) -> Callable[[fmpq], Scalar]:
    """The variance, as a function of the place on the line."""
    setting = evaluator.setting
    if not is_large_and_dense(setting):
        return _left_open(line, evaluator) or along(line, filled("variance(x)"), evaluator)
    # One inverse serves every place, where `variance` would solve the system again for each.
    if setting.context.has_ridge_for_each_point:
        text = "inv(G + diag(a))"
    elif not is_zero(setting.ridge):
        text = "inv(G + a*I)"
    else:
        text = "pinv(G)"
        if len(groups := _steps_by_point(setting)) < setting.count:
            # A repeated point tells nothing new, and balls could not show that it makes G singular.
            evaluator = ClaimEvaluator(setting := setting.changed([steps[0] for steps in groups]))
    inverse = as_matrix(evaluator.value(filled(text))).dense

    def value(place: fmpq) -> Scalar:
        point = evaluator.point(line.point(place))
        sections = setting.kernel.between(setting.points, point)
        return setting.kernel.between(point, point).at(0) - inner_product(sections, inverse @ sections)

    return value


def _left_open(line: Line, evaluator: ClaimEvaluator) -> Callable[[fmpq], Scalar] | None:
    """The variance at ridge 0 for a true kernel of low rank, without a new fit for each place.

    The data fix the weights of the features but for the null space N of Phi. On that, the prior leaves the covariance
    `N @ inv(N.T @ inv(Sigma) @ N) @ N.T`.
    """
    setting = evaluator.setting
    if not setting.solver.is_limit or setting.kernel.reason is None or (features := setting.design.low_rank) is None:
        return None
    if type(features.phi) is not RationalMatrix or not is_plainly_regular(sigma := features.sigma.select()):
        return None
    free = null_space(setting.design.moments)
    covariance = solve(free.transposed() @ solve(sigma, free), identity(free.width)) if free.width else None

    def value(place: fmpq) -> Scalar:
        setting.kernel.require_inside(point := evaluator.point(line.point(place)))
        unseen = (features.basis.at(point) @ free).transposed()
        return ZERO if covariance is None else inner_product(unseen, covariance @ unseen)

    return value
