"""One run of ridge regression. Its on-line and batch quantities share the data and no computation."""

from __future__ import annotations

from functools import cached_property

from symkernel.errors import UndefinedError
from symkernel.evaluation.function import Function
from symkernel.exact.matrices.matrix import Matrix, inner_product
from symkernel.exact.numbers.case import tracked
from symkernel.exact.numbers.column import Column
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import batch_total, power
from symkernel.spaces import online
from symkernel.spaces.fitting import Fit, Solver
from symkernel.spaces.running import RunningProduct


class Run:
    def __init__(self, solver: Solver, outcomes: Matrix) -> None:
        self.solver, self.design, self.ridge, self.outcomes = solver, solver.design, solver.ridge, outcomes

    @tracked
    def steps(self) -> online.Steps:
        return online.steps(self.design, self.outcomes, self.ridge)

    @tracked
    def loss(self) -> Scalar:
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


class OutcomeMoments:
    """`Phi.T @ Y` and `Y.T @ Y` over each prefix of some rational data."""

    def __init__(self, phi: Matrix, outcomes: Matrix) -> None:
        self.outcomes = outcomes
        self.with_features, self.squares = RunningProduct(phi, outcomes), RunningProduct(outcomes, outcomes)


class PrefixRun(Run):
    """A run on the first points, with one ridge. Its fit and objective come from moments alone."""

    def __init__(self, solver: Solver, moments: OutcomeMoments) -> None:
        self.solver, self.design, self.ridge, self._moments = solver, solver.design, solver.ridge, moments

    @cached_property
    def outcomes(self) -> Matrix:  # type: ignore[override]
        return self._moments.outcomes.select(range(self.design.size))

    @tracked
    def _solution(self) -> tuple[Matrix, Matrix, Matrix]:
        """`Phi.T @ Y`, the w for which the fit has the weights `Sigma @ w` on the features, and those weights."""
        moment = self._moments.with_features.up_to(self.design.size)
        dual = self.solver.in_feature_space(moment)
        return moment, dual, self.design.expansion.sigma @ dual

    @property
    def function(self) -> Function:
        return Function(self.design.kernel.dimension, [(self.design.expansion.basis, self._solution[2])])

    @tracked
    def objective(self) -> Scalar:
        (moment, dual, weights), squares = self._solution, self._moments.squares.up_to(self.design.size).at(0)
        error = squares - 2 * inner_product(moment, weights) + inner_product(weights, self.design.moments @ weights)
        return error + self.ridge * inner_product(dual, weights)
