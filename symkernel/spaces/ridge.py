"""One run of ridge regression. Its on-line and batch quantities share the data and no computation."""

from __future__ import annotations

from symkernel.errors import UndefinedError
from symkernel.evaluation.function import Function
from symkernel.exact.matrices.matrix import Matrix, inner_product
from symkernel.exact.numbers.case import tracked
from symkernel.exact.numbers.column import Column
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import batch_total, power
from symkernel.spaces import online
from symkernel.spaces.fitting import Fit, Solver


class Run:
    def __init__(self, solver: Solver, outcomes: Matrix) -> None:
        self.solver, self.design, self.ridge, self.outcomes = solver, solver.design, solver.ridge, outcomes

    @tracked
    def steps(self) -> online.Steps:
        return online.steps(self.design, self.outcomes, self.ridge)

    @tracked
    def loss(self) -> Scalar:
        return self._summed_loss()

    def _summed_loss(self) -> Scalar:
        return batch_total(power(self.steps.predictions.batch - Column(self.outcomes.entries), 2), self.design.size)

    @tracked
    def coefficients(self) -> Matrix:
        return self.solver.coefficients(self.outcomes)

    @tracked
    def fit(self) -> Fit:
        return self.solver.fit(self.outcomes)

    @property
    def function(self) -> Function:
        return self.fit.function

    @tracked
    def objective(self) -> Scalar:
        """The squared error of the fit, point by point, plus the ridge times its squared norm."""
        require_one_ridge(self.ridge)
        values = self.fit.values()
        errors = values - self.outcomes
        return inner_product(errors, errors) + self.ridge * self.fit.norm2(values)


def require_one_ridge(ridge: Scalar | Matrix) -> None:
    if isinstance(ridge, Matrix):
        raise UndefinedError("the objective needs one ridge for all the points")
