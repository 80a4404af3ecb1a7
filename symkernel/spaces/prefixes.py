"""Runs on the first points of the data, or on all but one. With rational data of low rank, none passes over them."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

from flint import fmpq

from symkernel.errors import InputError, UndecidedError
from symkernel.evaluation.function import Function
from symkernel.exact.matrices.matrix import Matrix, inner_product
from symkernel.exact.matrices.mirrors import are_twins
from symkernel.exact.numbers.case import POSITIVE, tracked
from symkernel.exact.numbers.column import Column
from symkernel.exact.numbers.quotient import ZERO, Scalar
from symkernel.exact.numbers.scalars import batch_total, is_surely, is_zero, power
from symkernel.spaces import online
from symkernel.spaces.design import Design, Part
from symkernel.spaces.fitting import Solver
from symkernel.spaces.ridge import Run
from symkernel.spaces.running import RunningProduct
from symkernel.spaces.selections import Selection


class _Leading(online.Series):
    """The first values of a longer series."""

    def __init__(self, whole: online.Series, length: int) -> None:
        self._whole, self.length = whole, length

    @cached_property
    def batch(self) -> Scalar:
        return Column(self._whole.items[: self.length])

    def at(self, place: int) -> Scalar:
        return self._whole.at(place)


class _Pass:
    """The on-line steps of one prefix at one ridge, which begin with those of each shorter prefix."""

    def __init__(self, design: Design, outcomes: Matrix, ridge: Scalar) -> None:
        self.design, self.outcomes, self.ridge = design, outcomes, ridge

    @tracked
    def steps(self) -> online.Steps:
        return online.steps(self.design, self.outcomes, self.ridge)

    @tracked
    def _last_loss(self) -> list[tuple[int, Scalar]]:
        """One count of steps with its loss. It is kept only for the cases that have these steps."""
        _ = self.steps
        return [(0, ZERO)]

    def loss(self, count: int) -> Scalar:
        """From the last one asked for. Balls are only ever added, since a difference would widen them."""
        predictions, (place, last) = self.steps.predictions, self._last_loss[0]
        if count < place and type(last) is not fmpq:
            place, last = 0, ZERO
        errors = [power(predictions.at(t) - self.outcomes.at(t), 2) for t in range(*sorted((place, count)))]
        change = batch_total(Column(errors), len(errors)) if errors else ZERO
        found = last + change if count > place else last - change
        self._last_loss[0] = count, found
        return found


class Prefixes:
    """What the prefixes share: the on-line steps at the last ridge, and at low rank `Phi.T @ Y` and `Y.T @ Y`."""

    def __init__(self, design: Design, outcomes: Matrix) -> None:
        self.design, self.outcomes, self.squares = design, outcomes, RunningProduct(outcomes, outcomes)
        self._pass: _Pass | None = None

    @cached_property
    def moments(self) -> RunningProduct:
        return RunningProduct(self.design.features.phi, self.outcomes)

    def pass_over(self, prefix: Design, ridge: Scalar) -> _Pass:
        """One with at least these steps. A ridge that is asked for again gets more, so few passes are needed."""
        known = self._pass if self._pass and are_twins(self._pass.ridge, ridge) else None
        # With any other ridge, a later step could have no value, and that must not show.
        if known and (is_surely(ridge, POSITIVE) or (type(prefix) is Part and is_zero(ridge))):
            if known.design.size < prefix.size and (longer := self._longer(prefix)):
                known = _Pass(longer, self.outcomes.select(range(longer.size)), ridge)
            with suppress(InputError, UndecidedError):  # The longer pass may be past a limit that this one is within.
                if known.design.size >= prefix.size and known.steps:
                    self._pass = known
                    return known
        self._pass = _Pass(prefix, self.outcomes.select(range(prefix.size)), ridge)
        return self._pass

    def _longer(self, prefix: Design) -> Design | None:
        if isinstance(prefix, Selection):
            return prefix.cover.design if prefix.cover and prefix.cover.gram else None
        return self.design.part(range(min(2 * prefix.size, self.design.size)))


class LeadingRun(Run):
    """On the first points, with one ridge for all. Its on-line steps are the first of those of a longer prefix."""

    def __init__(self, solver: Solver, outcomes: Matrix, shared: Prefixes) -> None:
        super().__init__(solver, outcomes)
        self._shared = shared

    @tracked
    def _pass(self) -> _Pass:
        return self._shared.pass_over(self.design, self.ridge)

    @tracked
    def steps(self) -> online.Steps:
        whole = self._pass.steps
        if whole.predictions.length == self.design.size:
            return whole
        return online.Steps(*(_Leading(own, self.design.size) for own in whole))

    @tracked
    def loss(self) -> Scalar:
        is_alone = type(self.ridge) is not fmpq and self._pass.design is self.design
        return self._summed_loss() if is_alone else self._pass.loss(self.design.size)


class PartRun(Run):
    """With one ridge for all the points. Its fit and its objective come from moments alone."""

    design: Part

    def __init__(self, solver: Solver, part: Part, shared: Prefixes) -> None:
        self.solver, self.design, self.ridge, self._shared = solver, part, solver.ridge, shared

    @cached_property
    def outcomes(self) -> Matrix:  # type: ignore[override]
        return self._shared.outcomes.select(self.design.places)

    @tracked
    def _solution(self) -> tuple[Matrix, Matrix, Matrix]:
        """`Phi.T @ Y`, the w for which the fit has the weights `Sigma @ w` on the features, and those weights."""
        moment = self.design.share_of(self._shared.moments)
        dual = self.solver.in_feature_space(moment)
        return moment, dual, self.design.expansion.sigma @ dual

    @property
    def function(self) -> Function:
        return Function(self.design.kernel.dimension, [(self.design.expansion.basis, self._solution[2])])

    @tracked
    def objective(self) -> Scalar:
        (moment, dual, weights), squares = self._solution, self.design.share_of(self._shared.squares).at(0)
        error = squares - 2 * inner_product(moment, weights) + inner_product(weights, self.design.moments @ weights)
        return error + self.ridge * inner_product(dual, weights)


class PrefixRun(PartRun, LeadingRun):
    """On the first points at low rank, where both the moments and the on-line steps are shared."""
