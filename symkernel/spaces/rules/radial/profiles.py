"""Reading a formula as a profile: a function of one Euclidean distance, in a space of known dimension."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from flint import fmpq

from symkernel.errors import InputError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import as_matrix
from symkernel.evaluation.points import at_point
from symkernel.exact.numbers.case import NONNEGATIVE, POSITIVE
from symkernel.exact.numbers.scalars import is_surely, is_zero
from symkernel.language import building
from symkernel.language.arguments import X, Y, argument, arguments_in, sides, takes_whole_point
from symkernel.language.building import is_scalar_product, literal, negative, number, product_of, related, word
from symkernel.language.canonical import canonical
from symkernel.language.operators import AND, COMPARE, EACH, IF, LIST, NEGATIVE, NOT, OR, POWER, SUM
from symkernel.language.substitution import substitute
from symkernel.language.terms import Term
from symkernel.spaces.rules.radial.pieces import FUNCTIONS, R, is_zero_throughout
from symkernel.spaces.rules.shapes import KernelDomain, constant, distributed, factored, proportion

_DISTANCES_TRIED = 3
_SQUARE = building.power(R, 2)


class Profile(NamedTuple):
    """The formula is `term` at R = `radius`, the distance between images of x and y in a space of this dimension."""

    term: Term
    dimension: int
    radius: Term


class Distance(NamedTuple):
    """`radius` is the length of `difference`, or else the root of `square`."""

    dimension: int
    radius: Term
    difference: Term | None = None
    square: Term | None = None


class _OtherFormulaError(Exception):
    """The formula depends on the points in some other way than through the distance."""


def profile_of(term: Term, domain: KernelDomain) -> Profile | None:
    found = (_profile_in(term, distance) for distance in islice(_distances_in(term, domain), _DISTANCES_TRIED))
    try:
        return next(filter(None, found), None)
    except InputError:  # A constant is a vector.
        return None


def _profile_in(term: Term, distance: Distance) -> Profile | None:
    """On a line the formula may use the difference with its sign, so it must be shown to be even."""
    try:
        own = _read(term, distance, R)
        mirrored = _read(term, distance, negative(R)) if distance.dimension == 1 else own
    except _OtherFormulaError:
        return None
    is_even = (
        own == mirrored
        or canonical(own) == canonical(mirrored)
        or is_zero_throughout(building.difference(own, mirrored))
    )
    return Profile(own, distance.dimension, distance.radius) if is_even else None


def _distances_in(term: Term, domain: KernelDomain) -> Iterator[Distance]:
    """The distances in the formula whose dimension is not open, outermost first."""
    if len(sides(term)) < 2:
        return
    parts = term.parts
    if term.is_word("dist", "dist2"):
        if domain.are_twins(parts[0], parts[1]) and (size := _size(parts[0], domain)):
            yield Distance(size, word("dist", *parts), building.difference(*parts))
    elif term.word is SUM and domain.is_difference(term):
        if _size(term, domain) == 1:
            yield Distance(1, word("abs", term), term)
    elif term.word is SUM and (size := _dimension_of_square(term, domain)):
        yield Distance(size, word("sqrt", term), square=term)
    elif _is_read_through(term):
        for part in parts:
            yield from _distances_in(part, domain)


def _size(image: Term, domain: KernelDomain) -> int | None:
    """The number of coordinates of a number or a vector, unless more inputs could change it."""
    if image.sort.kind == "number":
        return 1
    if image.word is LIST and all(part.sort.kind == "number" for part in image.parts):
        return len(image.parts)
    if domain.any_dimension and takes_whole_point(image):
        return None
    # Without a condition or a loop in it, the image has one size at all points.
    if any(part.word in (IF, EACH) for part in image.walk()):
        return None
    if image in (X, Y) or (image.word is SUM and set(image.parts) == {X, Y}):
        return domain.points.dimension
    if (point := next(domain.points.samples(), None)) is None:
        return None
    rows, columns = as_matrix(Evaluator(at_point("x", point) | at_point("y", point)).value(image)).size
    return rows * columns


def _dimension_of_square(term: Term, domain: KernelDomain) -> int | None:
    """A sum of squared distances, with no negative weight, is one in the product of their spaces."""
    dimension = 0
    for scale, factors in distributed(term):
        own = product_of(factors)
        if own.word is POWER and literal(own.parts[1]) == 2 and domain.is_difference(own.parts[0]):
            size = 1 if _size(own.parts[0], domain) == 1 else None
        else:
            is_square = own.is_word("dist2") and domain.are_twins(own.parts[0], own.parts[1])
            size = _size(own.parts[0], domain) if is_square else None
        if size is None or not is_surely(scale, NONNEGATIVE):
            return None
        dimension += size
    return dimension


def _is_read_through(term: Term) -> bool:
    if term.is_word("min", "max"):
        return len(term.parts) > 1 and not term.marks
    is_operator = term.word in (SUM, NEGATIVE, POWER, IF, COMPARE, AND, OR, NOT) or is_scalar_product(term)
    return is_operator or term.is_word("abs", *FUNCTIONS)


def _read(term: Term, distance: Distance, signed: Term) -> Term:
    """The term in R. `signed` stands for the difference, where that is one number."""
    if not sides(term):
        return term
    if (own := _as_radius(term, distance, signed)) is not None:
        return own
    if not _is_read_through(term):
        raise _OtherFormulaError
    return _with_root_taken(term.rebuilt([_read(part, distance, signed) for part in term.parts]))


def _as_radius(term: Term, distance: Distance, signed: Term) -> Term | None:
    difference, parts = distance.difference, term.parts
    if difference is None:
        return _multiple(term, distance.square, _SQUARE) if distance.square and term.word is SUM else None
    if term.is_word("dist", "dist2") and (own := _multiple(building.difference(*parts), difference, R)):
        length = own if own == R else word("abs", own)
        return length if term.is_word("dist") else building.power(length, 2)
    if term.word is COMPARE and len(parts) == 2 and (distance.dimension == 1 or term.marks[0] in ("==", "!=")):
        own = _multiple(building.difference(*parts), difference, signed)
        return own and related(own, term.marks[0], building.ZERO)
    if term.word in (AND, OR) and set(difference.parts) == {X, Y}:
        relation = "==" if term.word is AND else "!="
        inputs = [{argument(f"x{place}"), argument(f"y{place}")} for place in range(1, distance.dimension + 1)]
        compared = [set(part.parts) if part.word is COMPARE and part.marks == (relation,) else None for part in parts]
        if len(compared) == len(inputs) and all(pair in compared for pair in inputs):
            return related(R, relation, building.ZERO)
    return _multiple(term, difference, signed) if term.word is SUM and distance.dimension == 1 else None


def _multiple(term: Term, base: Term, image: Term) -> Term | None:
    """c*image, if the term is c*base. A summand that the base lacks might cancel, and yet be undefined somewhere."""
    known = {canonical(product_of(factors))[1] for _, factors in distributed(base)}
    if not all(not own or canonical(product_of(own))[1] in known for _, own in distributed(term)):
        return None
    if (ratio := proportion(term, base)) is None:
        return None
    if type(ratio) is fmpq:
        return image if ratio == 1 else product_of([number(ratio), image])
    # The two at one pair of points propose a way to write the ratio.
    at_a_pair = {own: number(1 + (own.name[0] == "x")) for own in arguments_in(building.difference(term, base))}
    written = building.quotient(substitute(term, at_a_pair), substitute(base, at_a_pair))
    return product_of([written, image]) if is_zero(constant(written) - ratio) else None


def _with_root_taken(term: Term) -> Term:
    """(c*R^2)^p is c^p*R^(2*p) for a positive p, as R is not negative."""
    if not (term.is_word("sqrt") or (term.word is POWER and not sides(term.parts[1]))):
        return term
    base, exponent = term.parts[0], constant(term.parts[1]) if term.word is POWER else fmpq(1, 2)
    if type(exponent) is not fmpq or not is_surely(exponent, POSITIVE) or factored(base)[1] != [_SQUARE]:
        return term
    scale = word("sqrt", substitute(base, {R: building.ONE}))
    root = product_of([scale, R])
    return term if exponent.q == 1 else root if 2 * exponent == 1 else building.power(root, number(2 * exponent))
