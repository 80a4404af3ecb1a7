"""Whether a spectrum is nowhere negative: by exact algebra, which allows symbols, or else by balls."""

from __future__ import annotations

from itertools import accumulate

from symkernel.exact.numbers.case import NONNEGATIVE
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import divide, is_surely, power
from symkernel.spaces.rules.spectra.enclosures import is_nonnegative_by_balls
from symkernel.spaces.rules.spectra.polynomials import (
    added,
    has_no_negative_coefficient,
    has_symbols,
    is_nonnegative,
    is_rational,
    multiplied,
)
from symkernel.spaces.rules.spectra.transforms import Piece


def scalars_of(pieces: list[Piece]) -> list[Scalar]:
    return [value for own in pieces for value in (own.weight, *own.polynomial, *own.exponent, *own.base)]


def is_nowhere_negative(pieces: list[Piece]) -> bool:
    """True only if the sum is not negative at any u >= 0."""
    if all(has_no_negative_coefficient(piece.polynomial) for piece in pieces):
        return True
    is_cheap = all(is_rational(piece.polynomial) for piece in pieces)
    if is_cheap and all(is_nonnegative(piece.polynomial) for piece in pieces):
        return True
    if is_cheap and len(pieces) == 1:
        return False
    if not has_symbols(scalars_of(pieces)) and is_nonnegative_by_balls(pieces):
        return True
    if all(is_nonnegative(piece.polynomial) for piece in pieces):
        return True
    return len(pieces) > 1 and (_by_partial_sums(pieces) or _by_squares(pieces))


def _by_partial_sums(pieces: list[Piece]) -> bool:
    """Abel's summation: with the exponentials in falling order, it is enough that no partial sum is negative."""
    if any(piece.order or len(piece.exponent) != 2 or piece.exponent[0] != 0 for piece in pieces):
        return False
    ordered, rest = list[Piece](), list(pieces)
    while rest:
        slopes = [piece.exponent[1] for piece in rest]
        places = (i for i, own in enumerate(slopes) if all(is_surely(own - other, NONNEGATIVE) for other in slopes))
        if (place := next(places, None)) is None:
            return False
        ordered.append(rest.pop(place))
    unit = ordered[0].weight
    terms = [multiplied([divide(piece.weight, unit)], piece.polynomial) for piece in ordered]
    return all(map(is_nonnegative, accumulate(terms, added)))


def _by_squares(pieces: list[Piece]) -> bool:
    """Of two algebraic pieces, one is not negative and has the larger square."""
    if len(pieces) != 2 or any(piece.exponent for piece in pieces):
        return False
    squares = [
        multiplied([power(own.weight, 2)], own.polynomial, own.polynomial, *[list(other.base)] * int(2 * other.order))
        for own, other in (pieces, pieces[::-1])
    ]
    return any(
        is_nonnegative(piece.polynomial) and is_nonnegative(added(larger, multiplied([-ONE], smaller)))
        for piece, (larger, smaller) in zip(pieces, (squares, squares[::-1]))
    )
