"""Whether a spectrum is nowhere negative: by exact algebra, which allows symbols, or else by balls."""

from __future__ import annotations

from functools import reduce
from itertools import accumulate
from math import factorial

from flint import fmpq

from symkernel.exact.numbers.case import NEGATIVE, NONNEGATIVE
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.scalars import divide, is_surely, power
from symkernel.spaces.rules.spectra.enclosures import is_nonnegative_by_balls, rational_below
from symkernel.spaces.rules.spectra.polynomials import (
    Coefficients,
    added,
    has_no_negative_coefficient,
    has_symbols,
    is_either_nonnegative,
    is_nonnegative,
    is_rational,
    multiplied,
)
from symkernel.spaces.rules.spectra.profiles import is_absent
from symkernel.spaces.rules.spectra.transforms import Piece

_MOST_POWER, _EXTRA_TERMS = 60, 4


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
    return len(pieces) > 1 and any(method(pieces) for method in (_by_partial_sums, _by_powers, _by_squares, _by_series))


def _are_exponentials(pieces: list[Piece]) -> bool:
    """Whether each is a polynomial times exp(slope*u)."""
    return all(not own.order and len(own.exponent) == 2 and is_absent(own.exponent[0]) for own in pieces)


def _by_partial_sums(pieces: list[Piece]) -> bool:
    """Abel's summation: with the exponentials in falling order, it is enough that no partial sum is negative."""
    if not _are_exponentials(pieces):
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


def _by_powers(pieces: list[Piece]) -> bool:
    """A sum of exponentials whose slopes are in rational ratios is a polynomial in one of them, and may touch zero."""
    if not _are_exponentials(pieces) or any(len(piece.polynomial) != 1 for piece in pieces):
        return False
    unit = pieces[0].exponent[1]
    ratios = [tidied(divide(piece.exponent[1], unit)) for piece in pieces]
    if not is_rational(ratios) or not is_surely(unit, NEGATIVE):
        return False
    step = reduce(fmpq.gcd, [max(ratios) - ratio for ratio in ratios]) or ONE
    degrees = [int((max(ratios) - ratio) / step) for ratio in ratios]
    # Over its fastest exponential, the sum is a polynomial in exp(-unit*step*u), which takes each value 1 + v >= 1.
    return max(degrees) <= _MOST_POWER and is_nonnegative(
        added(
            *(
                multiplied([divide(piece.weight, pieces[0].weight)], piece.polynomial, *[[ONE, ONE]] * degree)
                for piece, degree in zip(pieces, degrees)
            )
        )
    )


def _by_series(pieces: list[Piece]) -> bool:
    """A rational piece that is not negative, beside one Gaussian. Then exp(b*u) is at least its Taylor polynomials.

    With symbols this stands in for balls. It misses a sum that comes close to zero.
    """
    if len(pieces) != 2 or pieces[0].exponent or pieces[0].order.q != 1 or not _are_exponentials(pieces[1:]):
        return False
    rational, gaussian = pieces
    rate = -gaussian.exponent[1]
    if not has_symbols(scalars_of(pieces)) or not is_surely(rate, NONNEGATIVE):
        return False
    if not is_nonnegative(rational.polynomial) or has_symbols([ratio := divide(rational.weight, gaussian.weight)]):
        return False
    # A smaller positive weight on the rational piece only lowers the sum, and keeps pi out of the algebra.
    below = rational_below(ratio)
    other = multiplied(gaussian.polynomial, *[list(rational.base)] * int(rational.order))
    series = [power(rate, k) * fmpq(1, factorial(k)) for k in range(len(other) + _EXTRA_TERMS)]
    return below > 0 and is_nonnegative(added(multiplied([below], rational.polynomial, series), other))


def _by_squares(pieces: list[Piece]) -> bool:
    """Of two algebraic pieces, one is never negative, and has the larger square wherever the other is negative."""
    if len(pieces) != 2 or any(piece.exponent for piece in pieces):
        return False
    shared = min(piece.order for piece in pieces) if pieces[0].base is pieces[1].base else 0

    def square(own: Piece, other: Piece) -> Coefficients:
        clearing = [list(other.base)] * int(2 * (other.order - shared))
        return multiplied([power(own.weight, 2)], own.polynomial, own.polynomial, *clearing)

    for first, second in (pieces, pieces[::-1]):
        if is_nonnegative(first.polynomial):
            excess = added(square(first, second), multiplied([-ONE], square(second, first)))
            return is_nonnegative(excess) or is_either_nonnegative(second.polynomial, excess)
    return False
