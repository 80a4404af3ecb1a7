"""Hypotheses that can be decided without building a Gram matrix."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from symkernel.errors import UndecidedError
from symkernel.evaluation.function import Function
from symkernel.evaluation.indexing import position
from symkernel.evaluation.operators import Value, as_function
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.numbers.case import NULL
from symkernel.exact.numbers.scalars import is_surely
from symkernel.language.operators import NEGATIVE, SUM
from symkernel.language.sorts import FUNCTION
from symkernel.language.terms import Term
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.setting import Setting

# Exact algebra on irrational entries may be out of reach from six points. With fewer, a refutation shows all of G.
_CORNER, _CORNER_FIRST_FROM = range(2), 6


def is_plainly_semidefinite(matrix: Term, setting: Setting) -> bool:
    """Whether it is G or Sigma, of a kernel that is one by construction. Raises if a point is outside the domain.

    Without an expansion, Sigma is the inverse of a regular principal part of G, and so is definite.
    """
    if not matrix.is_word("G", "Sigma") or setting.kernel.reason is None:
        return False
    return (matrix.is_word("G") or setting.kernel.expansion() is None) and setting.design.is_semidefinite


def is_plainly_unequal(comparison: Term, setting: Setting, value: Callable[[Term], Value]) -> bool:
    """Whether it says that G equals a matrix, from which it differs in its first rows and columns."""
    others = [side for side in comparison.parts if not side.is_word("G")]
    if comparison.marks != ("==",) or len(others) != 1 or setting.count < _CORNER_FIRST_FROM:
        return False
    if setting.kernel.reason is None or setting.design.has_low_rank:
        return False
    setting.kernel.require_inside(setting.points)  # So all of G is defined.
    if type(other := value(others[0])) is not LazyMatrix or other.shape != (setting.count, setting.count):
        return False
    with suppress(UndecidedError):
        corner = setting.kernel.gram(setting.points.select(_CORNER))
        return not (corner - other.selected(_CORNER, _CORNER).dense).is_zero()
    return False


def is_plainly_fitted_member(function: Term, setting: Setting, value: Callable[[Term], Value]) -> bool:
    """Whether it is a member's fit, and K is the members' sum. The fit combines its sections, whatever the weights."""
    if not function.is_word("fhat[]") or not _is_infinite_sum(setting.kernel, setting):
        return False
    position(value(function.parts[0]), len(setting.kernels))
    # The fit is defined wherever these are.
    setting.kernel.require_inside(setting.points)
    setting.ensemble.target.at(setting.points)
    return True


def is_plainly_orthogonal(inner: Term, setting: Setting, value: Callable[[Term], Value]) -> bool:
    """Whether one side of an inner product in K is zero, and the other is in the space. No costly fit is computed."""
    if len(inner.parts) != 2 or not inner.uses("fhat[]") or not _is_infinite_sum(setting.kernel, setting):
        return False

    def function(term: Term) -> Function:
        return as_function(value(term), setting.dimension)

    def is_costly(term: Term) -> bool:
        if not term.is_word("fhat[]") or term.sort != FUNCTION:
            return False
        return setting.kernels[position(value(term.parts[0]), len(setting.kernels))].expansion() is None

    def is_member(term: Term) -> bool:
        if is_costly(term):
            return is_plainly_fitted_member(term, setting, value)
        return is_in_a_summand(function(term), setting.kernel, setting)

    def is_zero(side: Term) -> bool:
        return not any(map(is_costly, _summands(side))) and _is_plainly_zero(function(side))

    if any(is_zero(one) and all(map(is_member, _summands(other))) for one, other in (inner.parts, inner.parts[::-1])):
        return True
    # A polynomial that no costly fit can cancel makes the inner product raise. It does so here, before they are fitted.
    for side in inner.parts:
        cheap = [term for term in _summands(side) if not is_costly(term)]
        rest = side if len(cheap) == len(_summands(side)) else cheap[0] if len(cheap) == 1 else None
        if rest is not None and (own := function(rest)).in_monomials() is not None:
            setting.space().contains(own)
    return False


def _is_plainly_zero(function: Function) -> bool:
    polynomial = function.in_monomials()
    return polynomial is not None and all(is_surely(weight, NULL) for weight in polynomial[1].entries)


def _summands(term: Term) -> list[Term]:
    """The terms of a sum, without their signs."""
    return [own for part in term.parts for own in _summands(part)] if term.word in (SUM, NEGATIVE) else [term]


def is_in_a_summand(function: Function, kernel: Kernel, setting: Setting) -> bool:
    """Whether the kernel is the members' sum, and each part of the function is in the space of one of them."""

    def is_placed(part: Function) -> bool:
        for own in (kernel, *setting.kernels):
            with suppress(UndecidedError):
                if setting.space(own).contains(part):
                    return True
        return False

    parts = (Function(function.dimension, [part]) for part in function.parts)
    return _is_infinite_sum(kernel, setting) and all(map(is_placed, parts))


def _is_infinite_sum(kernel: Kernel, setting: Setting) -> bool:
    """The space of a sum of kernels holds the space of each (Aronszajn). In a finite one, coefficients decide."""
    members = setting.kernels
    if not members or any(own.reason is None for own in members) or kernel is not setting.sum_of(members):
        return False
    return not setting.space(kernel).is_finite
