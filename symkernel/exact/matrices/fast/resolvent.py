"""`inv(A + s*I)` as something to multiply by. A symbolic s never enters an elimination."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from flint import fmpq

from symkernel.errors import UndefinedError
from symkernel.exact.matrices import elimination
from symkernel.exact.matrices.fast.sequential import adjugate_coefficients
from symkernel.exact.matrices.matrix import BallMatrix, Matrix, PolynomialColumn, RationalMatrix, beside
from symkernel.exact.numbers.case import tracked
from symkernel.exact.numbers.quotient import ONE, Quotient, Scalar
from symkernel.exact.numbers.scalars import accept_positive, divide, is_zero, polynomial_at

if TYPE_CHECKING:
    from symkernel.exact.matrices.fast.refinement import Refiner

REFINED_FROM = 40


class Resolvent:
    """`definite` says that the eigenvalues of A are known not to be negative, and s to be positive.

    If A is also known to be `symmetric`, the inverse is no larger than 1/s.
    """

    def __init__(self, base: Matrix, shift: Scalar, *, definite: bool = False, symmetric: bool = False) -> None:
        self.base, self.shift, self.definite = base, shift, definite
        self._is_bounded = definite and symmetric
        self.height = self.width = base.height
        self._is_numeric = type(shift) is not Quotient and type(base) in (RationalMatrix, BallMatrix)

    def transposed(self) -> Resolvent:
        if self._is_bounded or (type(self.base) is RationalMatrix and self.base.is_symmetric()):
            return self
        return Resolvent(self.base.transposed(), self.shift, definite=self.definite)

    @tracked
    def _characteristic(self) -> list[Scalar]:
        return elimination.characteristic(self.base)

    @tracked
    def determinant(self) -> Scalar:
        """`det(A + s*I)`."""
        if self._is_numeric:
            return elimination.determinant(self.base.shifted(self.shift))
        value = polynomial_at(self._characteristic[::-1], self.shift)
        if self.definite:
            accept_positive(value)
        return value

    def require_regular(self) -> None:
        """An inverse that does not exist is an undefined term even if nothing is ever multiplied by it."""
        if self.definite:
            return
        if type(self.base) is RationalMatrix and type(self.shift) is fmpq:
            singular = elimination.rank(self.base.shifted(self.shift)) < self.height
        else:
            singular = is_zero(self.determinant)
        if singular:
            raise UndefinedError("the inverse of a singular matrix")

    @cached_property
    def _refiner(self) -> Refiner:
        from symkernel.exact.matrices.fast.refinement import Refiner

        return Refiner(self.base, self.shift)

    def __matmul__(self, right: Matrix) -> Matrix:
        is_large = type(self.base) is BallMatrix and self.height >= REFINED_FROM and right.width == 1
        if self._is_bounded and is_large and (refined := self._refiner.solve(right)) is not None:
            return refined
        if self._is_numeric or not self.height:
            return elimination.solve(self.base.shifted(self.shift), right)
        scale = divide(ONE, self.determinant)
        powers = adjugate_coefficients(self.base, self._characteristic, right)[::-1]
        blocks = [powers] if right.width == 1 else [[m.select(columns=[j]) for m in powers] for j in range(right.width)]
        return beside(
            [PolynomialColumn(beside(block, self.height), self.shift, scale) for block in blocks], self.height
        )
