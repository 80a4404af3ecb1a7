"""Kernels that are known by their values in the current case, and have no formula of their own."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from flint import fmpq

from symkernel import limits
from symkernel.exact.matrices.matrix import Matrix, matrix, require_cells
from symkernel.exact.numbers.case import ImpreciseError, current
from symkernel.exact.numbers.quotient import Scalar
from symkernel.spaces.expansion import Expansion
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.rules.shapes import Reason


class DerivedKernel(Kernel):
    """It lives on the domain of the `base`. A subclass gives `between`, and a `reason` if it knows one."""

    # Its values belong to one case, so no other case may be opened to look for a counterexample.
    has_symbols = True

    def __init__(self, base: Kernel) -> None:
        self.base, self.dimension, self.any_dimension = base, base.dimension, base.any_dimension

    def contains(self, point: list[Scalar]) -> bool:
        return self.base.contains(point)

    def require_inside(self, points: Matrix) -> None:
        self.base.require_inside(points)

    def expansion(self, most_terms: float = limits.POLYNOMIAL_TERMS) -> Expansion | None:
        return None

    @property
    def reason(self) -> Reason | None:
        return None

    def by_coefficients(self) -> bool | None:
        return None

    def samples(self, seed: int = 0) -> Iterator[list[fmpq]]:
        return self.base.samples(seed)


class PointwiseKernel(DerivedKernel):
    """`values` gives the entries of `between`, row after row, and `why` the reason.

    If it `is_polynomial`, only balls have kept it from having a formula.
    """

    def __init__(
        self,
        base: Kernel,
        values: Callable[[Matrix, Matrix], Sequence[Scalar]],
        why: Callable[[], Reason | None],
        *,
        is_polynomial: bool = False,
    ) -> None:
        super().__init__(base)
        self._values, self._why, self.is_polynomial = values, why, is_polynomial

    def between(self, left: Matrix, right: Matrix) -> Matrix:
        require_cells(left.height, right.height)
        self.require_inside(left)
        self.require_inside(right)
        return matrix(left.height, right.height, self._values(left, right))

    @property
    def reason(self) -> Reason | None:
        return self._why()

    def by_coefficients(self) -> bool | None:
        self.require_formula()
        return None

    def require_formula(self) -> None:
        """Ask for exact numbers, if they would give this kernel coefficients."""
        if self.is_polynomial and current().precision is not None:
            raise ImpreciseError("the coefficients of a kernel are known only as enclosures")
