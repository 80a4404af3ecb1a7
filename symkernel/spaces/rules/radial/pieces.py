"""A function of the radius R, cut at its knots into pieces that are analytic.

Knots are only proposed. Each choice of a branch is then proved on its whole interval.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from symkernel.errors import UndecidedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import as_scalar
from symkernel.exact.deciding.exploration import always
from symkernel.exact.numbers import elementary
from symkernel.exact.numbers.case import NEGATIVE, NULL, POSITIVE
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar, coefficients_in, symbol
from symkernel.exact.numbers.scalars import as_integer, divide, holds, is_zero, total
from symkernel.language import building, operators
from symkernel.language.arguments import argument, sides
from symkernel.language.building import difference, is_scalar_product, negative, number, related, whole_literal
from symkernel.language.operators import AND, COMPARE, IF, NOT, OR, POWER, SUM
from symkernel.language.terms import Term
from symkernel.spaces.rules.shapes import constant, distributed

# As an argument, the radius counts as a variable for the readers of shapes.
R = argument("x1")
RADIUS = "#radius"
_ANALYTIC = ("exp", "sin", "cos", "sinh", "cosh", "tanh", "atan", "erf")
FUNCTIONS = (*_ANALYTIC, "sqrt", "log", "asin", "acos")
_MOST_PIECES = 8
_HIGHEST_DEGREE, _DEGREE_OF_A_FUNCTION = 120, 10


class Piece(NamedTuple):
    """`term` gives the function strictly between the two ends. The last piece has no end."""

    start: Scalar
    end: Scalar | None
    term: Term

    def surrounds(self, radius: Scalar) -> bool:
        return holds(radius - self.start, POSITIVE) and (self.end is None or holds(self.end - radius, POSITIVE))

    def throughout(self, condition: Callable[[Scalar], bool]) -> bool:
        """True only if the condition is defined and true at each radius inside."""
        # In units of an end, a symbolic scale drops out of the questions.
        unit = self.end if self.end is not None else ONE if is_zero(self.start) else self.start
        radius = symbol(RADIUS) * unit
        return always(lambda: not self.surrounds(radius) or condition(radius))


class _KnotError(Exception):
    """The interval must be cut at `args[0]`."""


def value_at(term: Term, radius: Scalar) -> Scalar:
    return as_scalar(Evaluator({R: radius}).value(term), "a kernel's value")


def pieces_of(term: Term) -> list[Piece]:
    """The pieces from 0 on. Each is analytic wherever it is defined inside its interval."""
    pending, found = [Piece(ZERO, None, term)], list[Piece]()
    while pending:
        if len(pending) + len(found) > _MOST_PIECES:
            raise UndecidedError("the profile has too many pieces")
        piece = pending.pop()
        try:
            found.append(piece._replace(term=_resolved(term, piece)))
        except _KnotError as knot:
            pending += [piece._replace(start=knot.args[0]), piece._replace(end=knot.args[0])]
    return found


def is_zero_throughout(term: Term) -> bool:
    return all(map(vanishes, pieces := pieces_of(term))) and all(is_zero(value_at(term, own.start)) for own in pieces)


def vanishes(piece: Piece) -> bool:
    return piece.throughout(lambda radius: is_zero(value_at(piece.term, radius)))


def coefficients_of(term: Term) -> dict[int, Scalar] | None:
    """Those that are not zero, by their degree, if the term is written as a polynomial in R."""
    if not (_is_polynomial(term) and is_small(term)):
        return None
    found = coefficients_in(value_at(term, symbol(RADIUS)), [RADIUS])
    return {degree: own for (degree,), own in found.items() if not is_zero(own)}


def is_small(term: Term) -> bool:
    """Whether multiplying it out is quick."""
    return _degree(term) <= _HIGHEST_DEGREE


def _degree(term: Term) -> int:
    if not sides(term) or term == R:
        return int(term == R)
    degrees = list(map(_degree, term.parts))
    if term.word is POWER and (whole := whole_literal(term.parts[1])) is not None:
        return abs(whole) * degrees[0]
    if term.word in (SUM, operators.NEGATIVE):
        return max(degrees)
    return sum(degrees) + (0 if is_scalar_product(term) else _DEGREE_OF_A_FUNCTION)


def _is_polynomial(term: Term) -> bool:
    if not sides(term) or term == R:
        return True
    if term.word is POWER:
        return (whole := whole_literal(term.parts[1])) is not None and whole >= 0 and _is_polynomial(term.parts[0])
    if is_scalar_product(term) and any(mark == "/" and sides(part) for mark, part in zip(term.marks, term.parts)):
        return False
    return (term.word in (SUM, operators.NEGATIVE) or is_scalar_product(term)) and all(map(_is_polynomial, term.parts))


def _resolved(term: Term, piece: Piece) -> Term:
    """The term with each abs, min, max and condition replaced by the branch that it takes on the interval."""
    if not sides(term):
        return term
    if term.word is IF:
        return _resolved(term.parts[0 if _is_true(term.parts[1], piece) else 2], piece)
    parts = [_resolved(part, piece) for part in term.parts]
    if term.is_word("abs"):
        return negative(parts[0]) if _sign(parts[0], piece) < 0 else parts[0]
    if term.is_word("min", "max"):
        wanted = 1 if term.is_word("max") else -1
        return reduce(lambda best, own: own if _sign(difference(own, best), piece) == wanted else best, parts)
    resolved = term.rebuilt(parts) if parts else term
    if sides(resolved) and any(_sign(margin, piece) != 1 for margin in _margins(resolved)):
        raise UndecidedError("the profile may not be smooth between its knots")
    return resolved


def _margins(term: Term) -> list[Term]:
    """What must be positive for the term's outermost function to be analytic."""
    if term.is_word("asin", "acos"):
        return [difference(building.ONE, building.power(term.parts[0], 2))]
    if term.word is POWER:
        base, exponent = term.parts
        if sides(base) and sides(exponent):
            raise UndecidedError("a power may jump where its base and its exponent vanish")
        return [] if not sides(exponent) and as_integer(constant(exponent)) is not None else [base]
    return [term.parts[0]] if term.is_word("sqrt", "log") else []


def _is_true(condition: Term, piece: Piece) -> bool:
    parts = condition.parts
    if not sides(condition):
        return Evaluator().truth(condition)
    if condition.word in (AND, OR, NOT):
        answers = [_is_true(part, piece) for part in parts]
        return all(answers) if condition.word is AND else any(answers) == (condition.word is OR)
    if condition.word is not COMPARE:
        raise UndecidedError("the condition does not compare numbers")
    values = [_resolved(part, piece) for part in parts]
    signs = [_sign(difference(left, right), piece) for left, right in pairwise(values)]
    return all(
        Evaluator().truth(related(number(own), mark, building.ZERO)) for own, mark in zip(signs, condition.marks)
    )


def _sign(term: Term, piece: Piece) -> int:
    """The one sign that the term has on the whole interval."""
    for root in proposed_roots(term):
        if piece.surrounds(root):
            raise _KnotError(root)
    for sign, signs in ((1, POSITIVE), (-1, NEGATIVE), (0, NULL)):
        if piece.throughout(lambda radius, signs=signs: holds(value_at(term, radius), signs)):  # type: ignore[misc]
            return sign
    raise UndecidedError("a knot of the profile was not found")


def proposed_roots(term: Term, level: Scalar = ZERO) -> list[Scalar]:
    """Some radii at which the term may have this value."""
    if (found := coefficients_of(term)) is not None:
        listed = [found.get(degree, ZERO) for degree in range(max(found, default=0) + 1)]
        listed[0] -= level
        if len(listed) > 1 and found.keys() <= {0, len(listed) - 1}:
            return _root(divide(-listed[0], listed[-1]), fmpq(len(listed) - 1))
        is_rational = len(listed) > 1 and all(type(own) is fmpq for own in listed)
        return [root for root, _ in fmpq_poly(listed).roots()] if is_rational else []
    terms = distributed(term)
    varying = [(scale, factors) for scale, factors in terms if factors]
    if len(varying) != 1 or len(varying[0][1]) != 1 or is_zero(varying[0][0]):
        return []
    ((scale, (inner,)),) = varying
    level = divide(level - total([own for own, factors in terms if not factors]), scale)
    if not (inner.is_word("sqrt") or (inner.word is POWER and not sides(inner.parts[1]))):
        return []
    levels = _root(level, constant(inner.parts[1]) if inner.word is POWER else fmpq(1, 2))
    return [root for own in levels for root in proposed_roots(inner.parts[0], own)]


def _root(value: Scalar, exponent: Scalar) -> list[Scalar]:
    is_taken = not is_zero(exponent) and (holds(value, POSITIVE) or (is_zero(value) and holds(exponent, POSITIVE)))
    return [elementary.real_power(value, divide(ONE, exponent))] if is_taken else []
