"""Runs on the first points of rational data of low rank, or on all but one. None costs a pass over its points."""

from __future__ import annotations

from functools import cached_property

from flint import fmpq

from symkernel.evaluation.function import Function
from symkernel.exact.matrices.matrix import Matrix, inner_product
from symkernel.exact.numbers.case import tracked
from symkernel.exact.numbers.column import Column
from symkernel.exact.numbers.quotient import ZERO, Scalar
from symkernel.exact.numbers.scalars import batch_total
from symkernel.spaces import online
from symkernel.spaces.design import Design, Part
from symkernel.spaces.fitting import Solver
from symkernel.spaces.ridge import Run
from symkernel.spaces.running import RunningProduct


class _Leading(online.Series):
    """The first values of a longer series."""

    def __init__(self, whole: online.Series, length: int) -> None:
        self._whole, self.length = whole, length

    @cached_property
    def batch(self) -> Scalar:
        return Column(self._whole.items[: self.length])

    def at(self, place: int) -> Scalar:
        return self._whole.at(place)


class Prefixes:
    """What the prefixes share: `Phi.T @ Y`, `Y.T @ Y`, and the on-line steps at the last rational ridge."""

    def __init__(self, design: Design, outcomes: Matrix) -> None:
        self.design, self.outcomes = design, outcomes
        self.moments, self.squares = RunningProduct(design.features.phi, outcomes), RunningProduct(outcomes, outcomes)
        self._steps: tuple[fmpq, online.Steps] | None = None
        self._loss = 0, ZERO

    def steps(self, ridge: fmpq, count: int) -> online.Steps:
        """At least so many steps. A ridge that is asked for again gets twice as many, so few passes are needed."""
        known = self._steps[1] if self._steps and self._steps[0] == ridge else None
        if known is None:
            self._loss = 0, ZERO
        elif known.predictions.length >= count:
            return known
        size = min(2 * count, self.design.size) if known else count
        design = self.design.part(range(size))
        assert design is not None
        self._steps = ridge, online.steps(design, self.outcomes.select(range(size)), ridge)
        return self._steps[1]

    def loss(self, ridge: fmpq, count: int) -> Scalar:
        predictions = self.steps(ridge, count).predictions
        place, last = self._loss
        errors = [(predictions.at(t) - self.outcomes.at(t)) ** 2 for t in range(*sorted((place, count)))]
        change = batch_total(Column(errors), len(errors)) if errors else ZERO
        self._loss = count, last + change if count > place else last - change
        return self._loss[1]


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


class PrefixRun(PartRun):
    """Its on-line steps are the first of those of a longer prefix."""

    @tracked
    def steps(self) -> online.Steps:
        if type(self.ridge) is not fmpq:
            return online.steps(self.design, self.outcomes, self.ridge)
        return online.Steps(
            *(_Leading(own, self.design.size) for own in self._shared.steps(self.ridge, self.design.size))
        )

    @tracked
    def loss(self) -> Scalar:
        return self._shared.loss(self.ridge, self.design.size) if type(self.ridge) is fmpq else self._summed_loss()
