"""Kernels that a function N of negative type induces: N(x, o) + N(o, y) - N(x, y) - N(o, o), for a base point o.

Fractional Brownian motion and the kernel of distance covariance are of this kind.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.numbers.case import NONNEGATIVE
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import is_surely, is_zero
from symkernel.language.arguments import argument, arguments_in, place_of, sides
from symkernel.language.building import (
    ONE,
    ZERO,
    conjunction,
    difference,
    disjunction,
    number,
    power,
    quotient,
    related,
    sum_of,
    word,
)
from symkernel.language.operators import LIST, POWER, SUM
from symkernel.language.substitution import rewrite, substitute
from symkernel.language.terms import Term
from symkernel.spaces.domain import Domain
from symkernel.spaces.expansion import extent
from symkernel.spaces.rules.negative import NegativeTypes
from symkernel.spaces.rules.shapes import KernelDomain, Prover, Reason, constant
from symkernel.spaces.rules.symmetric import Split, representatives, split, total_of, value_at

_MOST_BASE_POINTS = 8


def induced(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    """For a sum that is such a kernel, plus other kernels and a constant that is not negative."""
    if term.word is not SUM or (parts := split(term, domain)) is None:
        return None
    if len(parts.mixed) < (1 if parts.firsts else 2):
        return None
    kernels = {own: reason for own in parts.mixed if (reason := kernel(own))}
    # A term that is a kernel may stand beside the induced one, or be a part of -N.
    for beside in [kernels, {}] if kernels else [{}]:
        rest = parts._replace(mixed=[own for own in parts.mixed if own not in beside])
        if rest.mixed and (inner := _of_negative_type(rest, domain, kernel)):
            rule = "the kernel induced by a function of negative type"
            with_others = "the kernel induced by a function of negative type, plus kernels"
            return Reason(with_others if beside else rule, term, (inner, *beside.values()))
    return None


def _of_negative_type(parts: Split, domain: KernelDomain, kernel: Prover) -> Reason | None:
    """The reason for N, if the sum is what it induces plus a constant that is not negative."""
    function, single = total_of(parts.mixed, negated=True), sum_of(parts.firsts)
    gap = difference(single, function)
    if gap.uses("dot", "dist2"):
        gap = rewrite(gap, _in_squares)
    points = representatives(gap, domain)
    if points is None or (reason := NegativeTypes(domain, kernel).of_any_sign(function)) is None:
        return None
    is_open = domain.differs_by_dimension(gap)
    bases = [[ZERO] * points.dimension] if is_open else _base_points(single, points.dimension)
    for base in islice(bases, _MOST_BASE_POINTS):
        with suppress(UndecidedError, UndefinedError):
            at = list(map(constant, base))
            if not points.everywhere(partial(_vanishes, gap, at)):
                continue
            if not is_surely(constant(sum_of(parts.constants)) + value_at(function, at, at), NONNEGATIVE):
                continue
            if domain.points.condition is None or (not is_open and points.contains(at)):
                return reason
            # N must be of negative type at the base point too.
            wider = Domain(None, domain.points.dimension) if is_open else _with_point(points, base)
            if found := NegativeTypes(domain, kernel).on(wider).of_any_sign(function):
                return found
    return None


def _in_squares(term: Term) -> Term:
    """A power of a length as one of its square, so that equal powers are seen to be equal."""
    if term.word is not POWER or not (base := term.parts[0]).is_word("sqrt", "dist"):
        return term
    square = base.parts[0] if base.is_word("sqrt") else word("dist2", *base.parts)
    return power(square, quotient(term.parts[1], number(2)))


def _vanishes(term: Term, second: list[Scalar], first: list[Scalar]) -> bool:
    return is_zero(value_at(term, first, second))


def _base_points(single: Term, dimension: int) -> Iterator[list[Term]]:
    """Guesses: the origin, and the points that N(x, o) seems to measure from, as abs(x - 2) does from 2."""
    yield [ZERO] * dimension
    roots: list[list[Term]] = [[] for _ in range(dimension)]
    for part in single.walk():
        if part.word is LIST and not sides(part) and [own.sort.is_scalar for own in part.parts] == [True] * dimension:
            yield list(part.parts)
        variables = arguments_in(part)
        if part.word is SUM and len(variables) == 1 and (place_of(variables[0]) or dimension == 1):
            size = extent(part, dimension)
            if size is not None and size.degree == 1 and part.sort.item is None:
                start, end = (substitute(part, {variables[0]: own}) for own in (ZERO, ONE))
                roots[max(place_of(variables[0]), 1) - 1].append(quotient(start, difference(start, end)))
    yield from map(list, product(*(list(dict.fromkeys(own)) or [ZERO] for own in roots)))
    yield [ONE] * dimension


def _with_point(points: Domain, point: list[Term]) -> Domain:
    condition = points.without_whole_numbers.condition
    at_the_point = conjunction(related(argument(f"x{place}"), "==", own) for place, own in enumerate(point, start=1))
    # The point comes first, since the condition may be undefined there.
    return Domain(condition and disjunction(at_the_point, condition), points.dimension)
