"""The derivative or the integral of functions that depend on a number, such as that of K(x, s) in s."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TypeAlias

from flint import arb

from symkernel.evaluation.function import Basis, Function
from symkernel.exact.matrices.matrix import Matrix, RationalMatrix, column
from symkernel.exact.numbers.case import ImpreciseError, Record, current
from symkernel.exact.numbers.quotient import ONE, Quotient, Scalar
from symkernel.exact.numbers.substitution import substitute

# Some numbers, by their labels. A missing one is 0.
Table: TypeAlias = dict[Hashable, Scalar]
Inner: TypeAlias = Callable[[Function, Function], Scalar]


def require_exact(points: Matrix) -> None:
    """Balls and symbols do not mix, so the whole computation has to be done again without balls."""
    if type(points) is not RationalMatrix and arb in map(type, points.entries):
        raise ImpreciseError("calculus needs exact numbers")


def in_this_case(value: Scalar) -> Scalar:
    """An exact scalar, with balls for its atoms if the current case has those."""
    return substitute(value, {}) if type(value) is Quotient and current().precision is not None else value


@dataclass(frozen=True, eq=False)
class Representer(Basis):
    """One function. Its value at a point, and its inner product with any member, is the derivative or the integral of
    those of the functions that it is made from.

    `through(measure)` is that derivative or integral, for a measure that is linear in a function. `check(inner)` raises
    UndecidedError unless the function is shown to lie in the space with this inner product.
    """

    dimension: int
    through: Callable[[Callable[[Function], Table]], Table]
    check: Callable[[Inner], None]
    _checked: dict[Inner, list[Record]] = field(default_factory=dict)
    is_total = False

    @property
    def function(self) -> Function:
        return Function(self.dimension, [(self, column([ONE]))])

    def at(self, points: Matrix) -> Matrix:
        require_exact(points)
        rows = [points.select([place]) for place in range(points.height)]
        return column([self._of(lambda function, row=row: function.at(row).at(0)) for row in rows])

    def against(self, other: Representer, inner: Inner) -> Scalar:
        """The inner product of two that are members."""
        return self._of(lambda function: inner(function, other.function))

    def require_member(self, inner: Inner) -> None:
        current().remembered(self._checked.setdefault(inner, []), lambda: self.check(inner))

    def _of(self, measure: Callable[..., Scalar]) -> Scalar:
        return self.through(lambda function: {0: measure(function)})[0]
