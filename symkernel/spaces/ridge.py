"""One run of ridge regression. Its on-line and batch quantities share the data and no computation."""

from __future__ import annotations

from symkernel.exact.matrices.matrix import Matrix, inner_product
from symkernel.exact.numbers.case import tracked
from symkernel.exact.numbers.column import Column
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import batch_total, power
from symkernel.spaces import online
from symkernel.spaces.design import Design
from symkernel.spaces.fitting import Fit, Solver


class Run:
    def __init__(self, design: Design, outcomes: Matrix, ridge: Scalar) -> None:
        self.design, self.outcomes, self.ridge = design, outcomes, ridge

    @tracked
    def steps(self) -> online.Steps:
        return online.steps(self.design, self.outcomes, self.ridge)

    @tracked
    def loss(self) -> Scalar:
        return batch_total(power(self.steps.predictions.batch - Column(self.outcomes.entries), 2), self.design.size)

    @tracked
    def solver(self) -> Solver:
        return Solver(self.design, self.ridge)

    @tracked
    def coefficients(self) -> Matrix:
        return self.solver.coefficients(self.outcomes)

    @tracked
    def fit(self) -> Fit:
        return self.solver.fit(self.outcomes)

    @tracked
    def objective(self) -> Scalar:
        """The squared error of the fit, point by point, plus the ridge times its squared norm."""
        values = self.fit.values()
        errors = values - self.outcomes
        return inner_product(errors, errors) + self.ridge * self.fit.norm2(values)
