"""From Arb's balls to rationals. Arb's exponents are unbounded, and a rational has to fit in memory."""

from __future__ import annotations

from flint import arb, fmpq

from symkernel.exact.numbers.case import ImpreciseError

_LARGEST_EXPONENT = 1_000_000
# For bounds that go on into algebra. z3 takes minutes just to read a numeral of a million bits.
SHORT_REACH = 5_000


def magnitude(exact: arb) -> int:
    """The e with `2^(e - 1) <= abs(exact) < 2^e`, for a ball of radius zero. It is 0 for zero."""
    mantissa, exponent = exact.man_exp()
    return int(exponent + mantissa.bit_length())


def ball_ends(ball: arb, *, reach: int = _LARGEST_EXPONENT) -> tuple[fmpq, fmpq]:
    """Rationals that enclose the ball. They are its exact ends, unless those are nearer to zero than `2^-reach`."""
    if not ball.is_finite() or max(magnitude(ball.mid()), magnitude(ball.rad())) > reach:
        raise ImpreciseError("an enclosure is too large to be written in rationals")
    (middle, slack), (radius, more_slack) = _rational(ball.mid(), reach), _rational(ball.rad(), reach)
    return middle - radius - slack - more_slack, middle + radius + slack + more_slack


def _rational(exact: arb, reach: int) -> tuple[fmpq, fmpq]:
    """A rational for a ball of radius zero, and a bound on the distance between the two."""
    if magnitude(exact) < -reach:
        return fmpq(0), fmpq(2) ** -reach
    mantissa, exponent = exact.man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent), fmpq(0)
