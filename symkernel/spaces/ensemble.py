"""An ensemble of kernel regressors: each member projects the target, and a metric kernel measures the errors."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.errors import UndefinedError
from symkernel.evaluation.function import Function
from symkernel.exact.matrices.matrix import Matrix
from symkernel.exact.numbers.case import tracked
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import dot
from symkernel.spaces.design import Design
from symkernel.spaces.fitting import project
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.rkhs import Space


class _Member:
    def __init__(self, kernel: Kernel, points: Matrix, target: Function) -> None:
        self._kernel, self._points, self._target = kernel, points, target

    @tracked
    def fit(self) -> Function:
        """In monomials where there are any, since every later step adds and subtracts them."""
        fit = project(Design(self._kernel, self._points), self._target)
        return Function(fit.dimension, [found]).kept_apart() if (found := fit.in_monomials()) else fit


class Ensemble:
    def __init__(
        self, kernels: Sequence[Kernel], points: Matrix, target: Function, weights: Sequence[Scalar], metric: Space
    ) -> None:
        self.kernels, self.points, self.target, self.weights, self.metric = kernels, points, target, weights, metric
        self._members = [_Member(kernel, points, target) for kernel in kernels]

    def member(self, place: int) -> Function:
        """The fit of one member, counted from 0. The others, which may cost far more, are not fitted for it."""
        return self._members[place].fit

    @property
    def members(self) -> list[Function]:
        return [own.fit for own in self._members]

    @tracked
    def mean(self) -> Function:
        first, *rest = (member.scaled(weight) for member, weight in zip(self.members, self.weights))
        return sum(rest, first)

    def _squared_error(self, estimate: Function) -> Scalar:
        if not self.metric.contains(self.target):
            raise UndefinedError("the target is not in the metric's space. Choose another target, or a larger metric")
        return self.metric.norm2(self.target + estimate.scaled(-ONE))

    @tracked
    def error_of_mean(self) -> Scalar:
        return self._squared_error(self.mean)

    @tracked
    def mean_error(self) -> Scalar:
        return dot(self.weights, map(self._squared_error, self.members))
