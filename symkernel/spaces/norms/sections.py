"""Functions that are combinations of a kernel's sections, however they are written."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.function import Function
from symkernel.exact.deciding.signs import exactly
from symkernel.exact.matrices.elimination import solve_any
from symkernel.exact.matrices.matrix import Matrix, column, from_rows
from symkernel.exact.numbers.case import ImpreciseError, current
from symkernel.exact.numbers.quotient import Quotient, Scalar
from symkernel.exact.numbers.relations import with_common_exponentials, with_merged_exponentials
from symkernel.exact.numbers.scalars import is_zero, total
from symkernel.spaces.calculus.representer import in_this_case
from symkernel.spaces.kernel import FormulaKernel
from symkernel.spaces.norms.euler import is_plainly_zero
from symkernel.spaces.norms.germs import SIDE, germ, respelt, value_at
from symkernel.spaces.norms.model import OUTSIDE, Model
from symkernel.spaces.norms.proposals import coordinates_of, formula_at, places_to_compare, proposed_points

Combination: TypeAlias = list[tuple[Scalar, list[Scalar]]]  # the weight and the point of each section
_HIGHEST_POWER = 200  # of one exponential, in which a value is brought to lowest terms


class SectionsModel(Model):
    """Serves every kernel. A model that knows more functions extends `has` and `between`."""

    def __init__(self, kernel: FormulaKernel) -> None:
        self.kernel = kernel

    def has(self, function: Function) -> bool:
        """Whether the function is a member, in exact arithmetic."""
        self._as_sections(function)
        return True

    def between(self, left: Function, right: Function) -> Scalar:
        """The inner product, in exact arithmetic."""
        try:
            known, other = self._as_sections(left), right
        except UndecidedError:
            if right is left:
                raise
            known, other = self._as_sections(right), left
        if right is not left and not self.has(other):
            raise UndefinedError(OUTSIDE)
        return total([weight * value_at(other, point) for weight, point in known])

    def contains(self, function: Function) -> bool:
        require_exact(function)
        return exactly(partial(self.has, function))

    def inner(self, left: Function, right: Function) -> Scalar:
        require_exact(left, right)
        return in_this_case(exactly(lambda: tidied_exponentials(self.between(left, right))))

    def _as_sections(self, function: Function) -> Combination:
        """Points and weights are only proposed. What counts is that the identity is proved on the whole domain."""
        if all(basis.is_total and weights.is_zero() for basis, weights in function.parts):
            return []
        for points in proposed_points(function, self.kernel):
            found = self._combination(function, points)
            if found is not None and self.kernel.domain.everywhere(partial(self._agree, function, found)):
                return found
        raise UndecidedError("the function was not found to be a combination of the kernel's sections")

    def _combination(self, function: Function, points: Sequence[list[Scalar]]) -> Combination | None:
        """The sections at these points, with weights that match the function's formula term by term in some places."""
        domain = self.kernel.domain
        here = domain.symbolic_point(SIDE)
        formulas = [partial(formula_at, self.kernel, here, point) for point in points]
        rows: list[list[Scalar]] = []
        weights = None
        for place in places_to_compare(domain, points):
            with suppress(UndefinedError):
                germs = [germ(own, place) for own in (*formulas, partial(value_at, function, here))]
                if None not in germs:
                    rows += coordinates_of([own.value for own in germs if own], domain.symbol_names(SIDE))
            # Most functions are no such combination, and the first place shows it.
            if rows and weights is None and (weights := _solution(rows)) is None:
                return None
        # A section may vanish everywhere but at its own point, as an indicator does.
        rows = rows or [[*(formula_at(self.kernel, u, v) for v in points), value_at(function, u)] for u in points]
        if (weights := _solution(rows)) is None:
            return None
        return [(weight, point) for weight, point in zip(weights.entries, points) if not is_plainly_zero(weight)]

    def _agree(self, function: Function, sections: Combination, point: list[Scalar]) -> bool:
        gap = value_at(function, point) - total([w * formula_at(self.kernel, point, u) for w, u in sections])
        with suppress(UndecidedError):
            if all(is_zero(row[0]) for row in coordinates_of([respelt(gap)], self.kernel.domain.symbol_names())):
                return True
        return is_zero(gap)


def _solution(rows: Sequence[list[Scalar]]) -> Matrix | None:
    """Of the equations whose right sides stand last."""
    return solve_any(from_rows([row[:-1] for row in rows], len(rows[0]) - 1), column([row[-1] for row in rows]))


def tidied_exponentials(value: Scalar) -> Scalar:
    if type(value) is not Quotient:
        return value
    return with_merged_exponentials(with_common_exponentials([value], _HIGHEST_POWER)[0])


def require_exact(*functions: Function) -> None:
    """Balls and symbols do not mix, so the whole computation has to be done again without balls."""
    if current().precision is not None and not all(function.is_exact for function in functions):
        raise ImpreciseError("a formula needs exact numbers")
