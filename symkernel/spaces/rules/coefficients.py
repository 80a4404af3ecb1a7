"""Proofs that a function of one number u has a power series with no negative coefficient.

The functions are sums of `P(u) * (1 - u)^a * (1 + u)^b * exp(c*u)`, times powers of `asin(u)`, `-log(1 - u)` and
`log(1 + u)`. Derivatives stay in that class, and all of it is analytic in the unit disc.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate, zip_longest
from operator import add
from typing import NamedTuple

from flint import fmpq

from symkernel.exact.numbers.case import NEGATIVE, NONNEGATIVE
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.scalars import as_integer, is_surely, total

_MOST_DERIVATIVES, _MOST_PIECES = 8, 40
_HALF = fmpq(1, 2)
Polynomial = tuple[Scalar, ...]


class Piece(NamedTuple):
    """`polynomial` is from its constant up. `below` is a, `above` is b, `rate` is c, and `counts` are those powers."""

    polynomial: Polynomial = (ONE,)
    below: Scalar = ZERO
    above: Scalar = ZERO
    rate: Scalar = ZERO
    counts: tuple[int, ...] = (0, 0, 0)

    def times(self, other: Piece) -> Piece:
        return Piece(
            _convolved(self.polynomial, other.polynomial),
            self.below + other.below,
            self.above + other.above,
            self.rate + other.rate,
            tuple(own + more for own, more in zip(self.counts, other.counts)),
        )


Series = Sequence[Piece]
ASIN, LOG_BELOW, LOG_ABOVE = (Piece(counts=own) for own in ((1, 0, 0), (0, 1, 0), (0, 0, 1)))
_SLOPES = Piece(below=-_HALF, above=-_HALF), Piece(below=-ONE), Piece(above=-ONE)


def collected(pieces: Iterable[Piece]) -> Series:
    """Pieces whose exponents differ by whole numbers are added, over a common denominator."""
    kept: list[Piece] = []
    for piece in pieces:
        for place, other in enumerate(kept):
            below, above = as_integer(piece.below - other.below), as_integer(piece.above - other.above)
            is_alike = piece.counts == other.counts and as_integer(piece.rate - other.rate) == 0
            if is_alike and below is not None and above is not None and abs(below) + abs(above) <= _MOST_PIECES:
                one, two = (
                    _lowered(piece, max(below, 0), max(above, 0)),
                    _lowered(other, max(-below, 0), max(-above, 0)),
                )
                sums = [a + b for a, b in zip_longest(one.polynomial, two.polynomial, fillvalue=ZERO)]
                kept[place] = one._replace(polynomial=tuple(sums))
                break
        else:
            kept.append(piece)
    return [_reduced(piece) for piece in kept if any(as_integer(own) != 0 for own in piece.polynomial)]


def product(left: Series, right: Series) -> Series:
    return collected(one.times(other) for one in left for other in right)


def has_no_negative_coefficient(series: Series) -> bool:
    """True only if that is proved: some derivative plainly has none, and no earlier one is negative at 0."""
    for _ in range(_MOST_DERIVATIVES):
        at_zero = total([piece.polynomial[0] for piece in series if not any(piece.counts)])
        if len(series) > _MOST_PIECES or not is_surely(at_zero, NONNEGATIVE):
            return False
        if _is_plain(series):
            return True
        series = collected(own for piece in series for own in _derivative(piece))
    return False


def _is_plain(series: Series) -> bool:
    """Each term `w * u^k * exp(c*u)` has w, c >= 0, or is outweighed by such a one with the same other factors."""
    spare: list[tuple[Piece, int, Scalar]] = []
    owed: list[tuple[Piece, int, Scalar]] = []
    for piece in map(_multiplied_out, series):
        if piece.counts[2] or not _are_binomials_plain(piece.below, piece.above):
            return False
        # The coefficients of P(u)/(1 - u) are the partial sums of those of P.
        bounds = [piece.rate, *accumulate(piece.polynomial)]
        is_falling = any(is_surely(own, NEGATIVE) for own in piece.polynomial)
        is_summed = is_falling and all(is_surely(own, NONNEGATIVE) for own in bounds)
        if is_summed and _are_binomials_plain(piece.below + 1, piece.above):
            continue
        for degree, weight in enumerate(piece.polynomial):
            if is_surely(weight, NONNEGATIVE) and is_surely(piece.rate, NONNEGATIVE):
                spare.append((piece, degree, weight))
            elif as_integer(weight) != 0:
                owed.append((piece, degree, weight))
    for piece, degree, weight in owed:
        size = -weight if is_surely(weight, NEGATIVE) else weight
        for place, (other, own, left) in enumerate(spare):
            gaps = piece.below - other.below, piece.above - other.above
            is_alike = (degree, piece.counts) == (own, other.counts) and all(as_integer(gap) == 0 for gap in gaps)
            bounds = [size, left - size, other.rate - piece.rate, other.rate + piece.rate]
            if is_alike and all(is_surely(bound, NONNEGATIVE) for bound in bounds):
                spare[place] = other, own, left - size
                break
        else:
            return False
    return True


def _are_binomials_plain(below: Scalar, above: Scalar) -> bool:
    """The logarithm of (1 - u)^a * (1 + u)^b has the coefficients (-a ± b)/n."""
    return all(is_surely(own - below, NONNEGATIVE) for own in (above, -above))


def _derivative(piece: Piece) -> list[Piece]:
    slope = tuple(degree * own for degree, own in enumerate(piece.polynomial))[1:]
    factors = [Piece((-piece.below,), below=-ONE), Piece((piece.above,), above=-ONE), Piece((piece.rate,))]
    for place, count in enumerate(piece.counts):
        fewer = tuple(-(own == place) for own in range(len(_SLOPES)))
        factors.append(_SLOPES[place]._replace(polynomial=(fmpq(count),), counts=fewer))
    kept = [piece.times(factor) for factor in factors if as_integer(factor.polynomial[0]) != 0]
    return [piece._replace(polynomial=slope), *kept] if slope else kept


def _convolved(left: Polynomial, right: Polynomial) -> Polynomial:
    result = [ZERO] * (len(left) + len(right) - 1)
    for i, one in enumerate(left):
        for j, other in enumerate(right):
            result[i + j] = result[i + j] + one * other
    return tuple(result)


def _lowered(piece: Piece, below: int, above: int) -> Piece:
    """The same function, with that many factors 1 - u and 1 + u taken into its polynomial."""
    for factor in [Piece((ONE, -ONE), below=-ONE)] * below + [Piece((ONE, ONE), above=-ONE)] * above:
        piece = piece.times(factor)
    return piece


def _multiplied_out(piece: Piece) -> Piece:
    below, above = (max(as_integer(own) or 0, 0) for own in (piece.below, piece.above))
    return _lowered(piece, below, above) if below + above <= _MOST_PIECES else piece


def _reduced(piece: Piece) -> Piece:
    """The same function, with every factor 1 - u and 1 + u taken out of its polynomial."""
    polynomial, exponents = list(piece.polynomial), {1: piece.below, -1: piece.above}
    while as_integer(polynomial[-1]) == 0:
        polynomial.pop()
    for root in exponents:
        while len(polynomial) > 1:
            *quotient, remainder = accumulate(polynomial, add if root == 1 else lambda held, own: own - held)
            if as_integer(remainder) != 0:
                break
            polynomial, exponents[root] = quotient, exponents[root] + 1
    return piece._replace(polynomial=tuple(polynomial), below=exponents[1], above=exponents[-1])
