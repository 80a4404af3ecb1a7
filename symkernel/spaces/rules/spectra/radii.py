"""The Euclidean distances of which a formula may be a function."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from symkernel.evaluation.function import Monomials
from symkernel.language.arguments import sides
from symkernel.language.building import is_scalar_product, literal, power, word
from symkernel.language.canonical import canonical
from symkernel.language.operators import NEGATIVE, POWER, SUM
from symkernel.language.terms import Term
from symkernel.spaces.expansion import Expansion
from symkernel.spaces.rules.distances import negative_type
from symkernel.spaces.rules.shapes import KernelDomain, distributed, signed_terms
from symkernel.spaces.rules.spectra.profiles import HALF, is_absent

DISTANCES = ("dist", "dist1", "dist2")
TRANSCENDENTAL = ("exp", "cos", "sin", "cosh", "sinh")
_MOST_RADII = 8


class Radius(NamedTuple):
    """The distance r between images of x and y in `dimension` inputs, or in any number of them if that is None.

    `term` is defined on the whole domain. It is r^2, or if it `is_signed`, a difference g(x) - g(y) of size r.
    """

    term: Term
    dimension: int | None
    is_signed: bool = False


@lru_cache(maxsize=4096)
def is_elementary(term: Term) -> bool:
    """Whether x and y meet only under the words that a profile is read from."""
    if len(sides(term)) < 2 or term.is_word(*DISTANCES) or (term.is_word("dot") and term.parts[0] == term.parts[1]):
        return True
    is_known = term.word in (SUM, NEGATIVE, POWER) or term.is_word("abs", "sqrt", *TRANSCENDENTAL)
    return (is_known or is_scalar_product(term)) and all(map(is_elementary, term.parts))


def width(point: Term, domain: KernelDomain) -> int | None:
    """The number of coordinates of a number, a point or a list of numbers, if that is fixed."""
    sort = point.sort
    if sort.kind == "point":
        return None if domain.any_dimension else domain.points.dimension
    is_column = sort.item.kind == "number" if sort.item else sort.kind in ("number", "matrix") and sort.columns == 1
    return sort.rows if is_column and isinstance(sort.rows, int) else None


def radii(term: Term, domain: KernelDomain) -> Iterator[Radius]:
    """The distances in its exponents and angles, outermost first."""
    seen = set()
    for part in _in_arguments(term):
        if (key := canonical(part)[1]) not in seen:
            seen.add(key)
            if radius := _radius(part, domain):
                yield radius
            if len(seen) >= _MOST_RADII:
                return


def _in_arguments(term: Term, is_inside: bool = False) -> Iterator[Term]:
    if len(sides(term)) < 2:
        return
    if term.is_word(*DISTANCES, "dot"):
        yield from [term] * is_inside
        return
    if is_inside and term.is_word("abs") and term.parts[0].is_word("sin"):
        yield power(term.parts[0], 2)
    if is_inside and (_is_root(term) or (term.word is SUM and all(map(sides, term.parts)))):
        yield term
    is_inside = is_inside or term.is_word(*TRANSCENDENTAL) or (term.word is POWER and bool(sides(term.parts[1])))
    for part in term.parts:
        yield from _in_arguments(part, is_inside)


def _is_root(term: Term) -> bool:
    return term.is_word("sqrt") or (term.word is POWER and literal(term.parts[1]) == HALF)


def _radius(term: Term, domain: KernelDomain) -> Radius | None:
    if term.is_word(*DISTANCES):
        size = width(term.parts[0], domain)
        if not domain.are_twins(term.parts[0], term.parts[1]) or (term.is_word("dist1") and size != 1):
            return None
        return Radius(word("dist2", *term.parts), size)
    if term.word is SUM and all(len(sides(part)) == 1 for part in signed_terms(term)):
        return Radius(term, 1, is_signed=True) if width(term, domain) == 1 and domain.is_difference(term) else None
    squared = term.parts[0] if _is_root(term) else term
    found = negative_type(squared, domain) if is_elementary(squared) else None
    return Radius(squared, _dimension(squared, domain)) if found and found.is_euclidean else None


def _dimension(squared: Term, domain: KernelDomain) -> int | None:
    """At least the dimension that the images of a squared Euclidean distance span."""
    sizes = [_squares_in(factors, domain) for _, factors in distributed(squared)]
    if None not in sizes:
        return sum(filter(None, sizes))
    if (expansion := domain.expansion(squared)) is None:
        return None
    # The block of the monomials other than 1 is -2 times a Gram matrix of the images' coordinates.
    return max(1, len(_mixed_rows(expansion)))


def _squares_in(factors: list[Term], domain: KernelDomain) -> int | None:
    if len(factors) != 1:
        return None
    term = factors[0]
    if term.is_word("dist2") and domain.are_twins(term.parts[0], term.parts[1]):
        return width(term.parts[0], domain)
    if term.is_word("dot") and term.parts[0] == term.parts[1] and domain.is_difference(term.parts[0]):
        return width(term.parts[0], domain)
    is_square = term.word is POWER and literal(term.parts[1]) == 2
    return 1 if is_square and domain.is_difference(term.parts[0]) else None


def _mixed_rows(expansion: Expansion) -> list[int]:
    assert isinstance(expansion.basis, Monomials)
    kept = [place for place, exponents in enumerate(expansion.basis.exponents) if any(exponents)]
    rows = expansion.sigma.select(kept, kept).rows()
    return [place for place, row in zip(kept, rows) if not all(map(is_absent, row))]
