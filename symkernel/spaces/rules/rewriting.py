"""Formulas that are other kernels once they are factored, or read in another variable."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.exact.deciding.signs import FormalCase
from symkernel.exact.numbers.case import ANY_SIGN, NONNEGATIVE, POSITIVE
from symkernel.exact.numbers.quotient import lowest_terms
from symkernel.exact.numbers.scalars import is_zero
from symkernel.language.arguments import X, Y, arguments_in, sides, swapped, takes_whole_point
from symkernel.language.building import ZERO, is_scalar_product, related, whole_literal
from symkernel.language.operators import NEGATIVE, POWER, SUM
from symkernel.language.substitution import replaced, substitute
from symkernel.language.terms import Binder, Term, Variable
from symkernel.spaces.constants import scalar_term
from symkernel.spaces.domain import Domain
from symkernel.spaces.expansion import extent
from symkernel.spaces.rules.shapes import KernelDomain, Prover, Reason, constant
from symkernel.spaces.rules.symmetric import has_signs, value_at

_HIGHEST_DEGREE = 12


def factorised(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    """A rational function in lowest terms, as 1/(x + y) - 1/(x + y + 1) is a product of two kernels."""
    if (degree := _degree(term)) is None or degree > _HIGHEST_DEGREE or domain.differs_by_dimension(term):
        return None
    if extent(term, 1) is not None or (takes_whole_point(term) and domain.points.dimension > 1):
        return None
    unknowns = {own: Variable(f"#{own.name}") for own in arguments_in(term)}
    with FormalCase():
        lowest = scalar_term(lowest_terms(constant(substitute(term, unknowns))), factored=True)
    lowest = substitute(lowest, {unknown: own for own, unknown in unknowns.items()})
    if lowest == term or (inner := kernel(lowest)) is None:
        return None
    # That was a guess, which took no divisor to be zero.
    is_equal = domain.points.at_all_pairs(lambda u, v: is_zero(value_at(term, u, v) - value_at(lowest, u, v)))
    return Reason("a rational function that factors into a kernel", term, (inner,)) if is_equal else None


def _degree(term: Term) -> int | None:
    """A bound on the degrees of its numerator and its denominator, if it is written as a rational function."""
    if not sides(term) or isinstance(term, Variable):
        return len(sides(term)) if term.sort.item is None and (term.sort.is_scalar or sides(term)) else None
    if term.word is POWER:
        exponent, inner = whole_literal(term.parts[1]), _degree(term.parts[0])
        return None if exponent is None or inner is None else abs(exponent) * inner
    if not (term.word in (SUM, NEGATIVE) or is_scalar_product(term)):
        return None
    degrees = [own for part in term.parts if (own := _degree(part)) is not None]
    return sum(degrees) if len(degrees) == len(term.parts) else None


def warped(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    """K(g(x), g(y)), where K is a kernel on the line, or on the half of it that has the values of g."""
    feature = min(_in_x_alone(term), key=lambda own: own.size, default=None)
    if feature is None or isinstance(feature, Variable) or not feature.sort.is_scalar:
        return None
    first, second = Variable("#first"), Variable("#second")
    outer = replaced(term, {feature: first, swapped(feature): second})
    if sides(outer) or any(isinstance(part, Binder) for part in term.walk()):
        return None
    if not has_signs(feature, ANY_SIGN, domain):
        return None
    halves = (
        related(X, mark, ZERO)
        for mark, own in ((">", POSITIVE), (">=", NONNEGATIVE))
        if has_signs(feature, own, domain)
    )
    line = KernelDomain(Domain(next(halves, None), 1), any_dimension=False)
    inner = kernel(substitute(outer, {first: X, second: Y}), line)
    return inner and Reason("a kernel on the line or on a half of it, at g(x) and g(y)", term, (inner,))


def _in_x_alone(term: Term) -> Iterator[Term]:
    """Its largest parts that depend on x and not on y."""
    if sides(term) == {"x"}:
        yield term
    elif "x" in sides(term) and not isinstance(term, Binder):
        for part in term.parts:
            yield from _in_x_alone(part)
