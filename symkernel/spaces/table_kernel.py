"""A kernel that is given as a Gram matrix, on the points 1..T."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from flint import fmpq

from symkernel import limits
from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.data import Table, matrix_of
from symkernel.evaluation.function import Basis
from symkernel.exact.matrices.definiteness import is_semidefinite
from symkernel.exact.matrices.matrix import Matrix, RationalMatrix, column, identity
from symkernel.exact.numbers.case import tracked
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import is_zero
from symkernel.language.arguments import symbols_in
from symkernel.language.terms import Term
from symkernel.spaces.expansion import Expansion
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.rules.shapes import Reason


@dataclass(frozen=True)
class Indicators(Basis):
    """On the points 1..size: the functions that are 1 at one of them."""

    size: int

    def number(self, point: Scalar) -> int:
        """Which point this is, or 0. For a symbol, each of the points is a case of its own."""
        if type(point) is fmpq:
            return int(point.p) if point.q == 1 and 1 <= point <= self.size else 0
        return next((number for number in range(1, self.size + 1) if is_zero(point - number)), 0)

    def places(self, points: Matrix) -> list[int]:
        numbers = list(map(self.number, points.entries))
        if not all(numbers):
            raise UndefinedError(f"the points of a Gram matrix are the whole numbers 1..{self.size}")
        return [number - 1 for number in numbers]

    def at(self, points: Matrix) -> Matrix:
        return identity(self.size).select(self.places(points))

    @property
    def points(self) -> Matrix:
        return column(list(map(fmpq, range(1, self.size + 1))))


class TableKernel(Kernel):
    dimension = 1

    def __init__(self, table: Table) -> None:
        self.table, self.basis = table, Indicators(len(table))
        self.source: Table | None = table
        self.has_symbols = any(symbols_in(datum) for row in table for datum in row if isinstance(datum, Term))

    @classmethod
    def of_values(cls, values: Matrix) -> TableKernel:
        """The kernel with this Gram matrix, for the current case only."""
        kernel = cls(())
        kernel.table, kernel.basis = tuple(map(tuple, values.rows())), Indicators(values.height)
        kernel.source, kernel.has_symbols = None, type(values) is not RationalMatrix
        vars(kernel)["_matrix"] = values
        return kernel

    @tracked
    def _matrix(self) -> Matrix:
        return matrix_of(self.table, len(self.table))

    def contains(self, point: list[Scalar]) -> bool:
        return bool(self.basis.number(point[0]))

    def require_inside(self, points: Matrix) -> None:
        self.basis.places(points)

    def between(self, left: Matrix, right: Matrix) -> Matrix:
        return self._matrix.select(self.basis.places(left), self.basis.places(right))

    def expansion(self, most_terms: float = limits.POLYNOMIAL_TERMS) -> Expansion | None:
        return Expansion(self.basis, self._matrix) if len(self.table) <= most_terms else None

    @tracked
    def reason(self) -> Reason | None:
        try:
            return Reason("the Gram matrix is semidefinite, by elimination") if is_semidefinite(self._matrix) else None
        except UndecidedError:
            return None

    def by_coefficients(self) -> bool:
        return is_semidefinite(self._matrix)

    def samples(self, seed: int = 0) -> Iterator[list[fmpq]]:
        return iter(self.basis.points.rows())
