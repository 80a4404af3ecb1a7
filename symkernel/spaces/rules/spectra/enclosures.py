"""Proving with balls that a sum of pieces without symbols is nowhere negative on u >= 0.

One piece outweighs the others from some point on. Up to there the interval is bisected, with Taylor's theorem on each
part. At zero the sum may vanish, so there its first derivatives are found exactly.
"""

from __future__ import annotations

from itertools import zip_longest

from flint import arb, arb_poly, ctx, fmpq

from symkernel.deadline import require_time
from symkernel.exact.deciding.signs import enclose
from symkernel.exact.numbers.balls import ball_ends
from symkernel.exact.numbers.case import NEGATIVE, POSITIVE
from symkernel.exact.numbers.elementary import exp
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.roots import simplest_between
from symkernel.exact.numbers.scalars import by_squaring, divide, holds, is_zero, power, total
from symkernel.spaces.rules.spectra.polynomials import Coefficients, added, convolved
from symkernel.spaces.rules.spectra.profiles import square_root
from symkernel.spaces.rules.spectra.transforms import Piece

PRECISION = 256
_MOST_INTERVALS, _MOST_DOUBLINGS, _MOST_CONTACT, _TAYLOR_TERMS = 1_500, 120, 12, 4


def is_nonnegative_by_balls(pieces: list[Piece]) -> bool:
    """True only if that is proved. It never is if the sum touches zero at some u > 0."""
    pieces = [piece._replace(polynomial=own) for piece in pieces if (own := _without_zeros(piece.polynomial))]
    if not pieces:
        return True
    leader = pieces[0]
    for piece in pieces[1:]:
        leader = piece if _outweighs(piece, leader) else leader
    # Dividing by the leader's exponential makes equal exponents cancel exactly.
    falling = [-own for own in leader.exponent]
    relative = [piece._replace(exponent=_without_zeros(added(piece.exponent, falling))) for piece in pieces]
    if not holds(leader.polynomial[-1], POSITIVE) or (contact := _contact(pieces)) is None:
        return False
    balls, top = [in_balls(piece) for piece in relative], in_balls(leader._replace(exponent=[]))
    others = [own for own, piece in zip(balls, pieces) if piece is not leader]
    with ctx.workprec(PRECISION):
        ends = (fmpq(2) ** doublings for doublings in range(_MOST_DOUBLINGS))
        end = next((end for end in ends if _dominates(top, others, end)), None)
        return end is not None and _is_covered(balls, end, contact)


def in_balls(piece: Piece) -> Piece:
    def balls(values: Coefficients) -> Coefficients:
        with ctx.workprec(PRECISION):
            return [arb(enclose(value, {}, PRECISION)) for value in values]

    weight, polynomial, exponent, base, order = piece
    return Piece(balls([weight])[0], balls(polynomial), balls(exponent), balls(list(base)), order)


def rational_below(value: Scalar) -> fmpq:
    """A short rational that is less than a value without symbols, by at most a millionth of its size."""
    with ctx.workprec(PRECISION):
        low = ball_ends(arb(enclose(value, {}, PRECISION)))[0]
    return simplest_between(low - (abs(low) or ONE) / 10**6, low)


def _without_zeros(values: Coefficients) -> Coefficients:
    while values and is_zero(values[-1]):
        values = values[:-1]
    return values


def _growth(piece: Piece) -> fmpq:
    """The power of u that it grows like, apart from its exponential."""
    return len(piece.polynomial) - 1 - piece.order * (len(piece.base) - 1)


def _outweighs(first: Piece, second: Piece) -> bool:
    """Far out. This only chooses a leader."""
    gap = _without_zeros(added(first.exponent, [-own for own in second.exponent]))
    return holds(gap[-1], POSITIVE) if len(gap) > 1 else _growth(first) > _growth(second)


def _contact(pieces: list[Piece]) -> int | None:
    """The order of the first derivative at zero that does not vanish, if that one is positive."""
    for length in (1, 3, _MOST_CONTACT):
        for order, value in enumerate(taylor(pieces, ZERO, length)):
            if not is_zero(value):
                return None if holds(value, NEGATIVE) else order
    return None


def _shifted(values: Coefficients, point: Scalar, length: int) -> Coefficients:
    """The first coefficients of p(point + h), by Horner's rule."""
    if type(point) is arb and (centre := point.mid()) != 0:
        # Round the ball's centre the terms no longer cancel, so the enclosure stays narrow far from zero.
        values, point = arb_poly(values)(arb_poly([centre, 1])).coeffs(), point - centre
    result = [ZERO] * length
    for value in reversed(values):
        result = [own * point + lower for own, lower in zip(result, [value, *result])]
    return result


def _inverse_power(value: Scalar, order: fmpq) -> Scalar:
    if type(value) is arb:
        return 1 / by_squaring(value.sqrt(), int(2 * order))
    return power(value, -int(order)) if order.q == 1 else power(square_root(value), -int(2 * order))


def taylor(pieces: list[Piece], point: Scalar, length: int) -> Coefficients:
    """The first Taylor coefficients of the sum. With a ball for the point, they enclose those at each point of it."""
    columns = []
    for weight, polynomial, exponent, base, order in pieces:
        series = _shifted(polynomial, point, length)
        if exponent:
            inner = _shifted(exponent, point, length)
            own = [inner[0].exp() if type(inner[0]) is arb else exp(inner[0])]
            for k in range(1, length):  # From g' = inner' * g.
                own.append(total([j * inner[j] * own[k - j] for j in range(1, k + 1)]) * fmpq(1, k))
            series = convolved(series, own, length)
        if order:
            inner = _shifted(list(base), point, length)
            own, inverse = (
                [_inverse_power(inner[0], order)],
                1 / inner[0] if type(inner[0]) is arb else divide(ONE, inner[0]),
            )
            for k in range(1, length):  # From inner * g' = -order * inner' * g.
                terms = [(j - k - order * j) * inner[j] * own[k - j] for j in range(1, k + 1)]
                own.append(total(terms) * inverse * fmpq(1, k))
            series = convolved(series, own, length)
        columns.append([weight * value for value in series])
    return [total(column) for column in zip(*columns)]


def _dominates(leader: Piece, others: list[Piece], start: fmpq) -> bool:
    """Whether the sum is positive on u >= start. The leader has no exponential, and the others' are at most quadratic.

    A piece is u^growth * exp(exponent) times a function of 1/u, which is enclosed on [0, 1/start].
    """
    reciprocal = arb(0).union(arb(1 / start))

    def amplitude(piece: Piece) -> arb:
        above, below = (_shifted(list(own)[::-1], reciprocal, 1)[0] for own in (piece.polynomial, piece.base))
        value: arb = piece.weight * above * (_inverse_power(below, piece.order) if piece.order else 1)
        return value

    margin = amplitude(leader)
    for piece in others:
        if (size := amplitude(piece)) > 0:
            continue
        excess = _growth(piece) - _growth(leader)
        constant, linear, quadratic = [*piece.exponent, arb(0), arb(0), arb(0)][:3]
        # This bounds the logarithmic derivative of u^excess * exp(exponent), which is then largest at the start.
        if not (quadratic <= 0 and max(excess, ZERO) / start + linear + 2 * quadratic * start <= 0):
            return False
        largest = (excess * arb(start).log() + constant + (linear + quadratic * start) * start).exp()
        margin -= size.abs_upper() * largest
    return bool(margin > 0)


def _is_covered(pieces: list[Piece], end: fmpq, contact: int) -> bool:
    """Whether the sum is not negative on [0, end], given that its derivatives below this order vanish at zero."""
    pending = [(ZERO, end)]
    for _ in range(_MOST_INTERVALS):
        if not pending:
            return True
        require_time()
        low, high = pending.pop()
        middle, whole = arb((low + high) / 2), arb(low).union(arb(high))
        own = levelled(pieces, middle)
        if not low and taylor(own, whole, contact + 1)[contact] > 0:
            continue
        length = contact + _TAYLOR_TERMS
        centre = taylor(own, middle, length)
        if not centre[0] > 0:
            return False
        remainder = taylor(own, whole, length + 1)
        if not (remainder[0] > 0 or _shifted([*centre, remainder[length]], whole - middle, 1)[0] > 0):
            pending += [((low + high) / 2, high), (low, (low + high) / 2)]
    return not pending


def levelled(pieces: list[Piece], point: arb) -> list[Piece]:
    """The pieces over the exponential that is largest at the point. That keeps the sum's sign and its zeros' orders."""
    largest = max((piece.exponent for piece in pieces), key=lambda own: arb(_shifted(own, point, 1)[0]).mid())
    return [
        piece._replace(exponent=[u - v for u, v in zip_longest(piece.exponent, largest, fillvalue=arb(0))])
        for piece in pieces
    ]
