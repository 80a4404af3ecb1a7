"""The inverse trigonometric functions. Each gives a multiple of pi where the angle is one of the usual ones."""

from __future__ import annotations

from collections.abc import Mapping

from flint import arb, fmpq

from symkernel.errors import UndefinedError
from symkernel.exact.numbers.case import NEGATIVE, NONNEGATIVE, NULL
from symkernel.exact.numbers.elementary import irrational, looks_negative, pi
from symkernel.exact.numbers.quotient import ZERO, Quotient, Scalar, lowest_terms
from symkernel.exact.numbers.scalars import holds, is_surely

# The angles of the first quadrant in half turns, by the square of their sine or tangent.
_BY_SINE = {fmpq(k, 4): turns for k, turns in enumerate([ZERO, fmpq(1, 6), fmpq(1, 4), fmpq(1, 3), fmpq(1, 2)])}
_BY_TANGENT = {ZERO: ZERO, fmpq(1, 3): fmpq(1, 6), fmpq(1): fmpq(1, 4), fmpq(3): fmpq(1, 3)}


def _half_turns(value: Scalar, angles: Mapping[fmpq, fmpq]) -> fmpq | None:
    """The angle over pi, with the sign of the value, if the value is exact and its square is in the table."""
    if type(value) is arb or (type(value) is Quotient and value.ring.symbols):
        return None
    for square, turns in angles.items():
        if is_surely(value * value - square, NULL):
            return -turns if holds(value, NEGATIVE) else turns
    return None


def _times_pi(turns: fmpq) -> Scalar:
    return turns * pi() if turns else ZERO


def _within_one(value: Scalar, name: str) -> Scalar:
    if not (holds(1 - value, NONNEGATIVE) and holds(1 + value, NONNEGATIVE)):
        raise UndefinedError(f"{name} of a number that is not between -1 and 1")
    return lowest_terms(value)


def _odd(kind: str, value: Scalar, angles: Mapping[fmpq, fmpq]) -> Scalar:
    if (turns := _half_turns(value, angles)) is not None:
        return _times_pi(turns)
    return -irrational(kind, -value) if looks_negative(value) else irrational(kind, value)


def asin(value: Scalar) -> Scalar:
    return _odd("asin", _within_one(value, "asin"), _BY_SINE)


def atan(value: Scalar) -> Scalar:
    return _odd("atan", lowest_terms(value), _BY_TANGENT)


def acos(value: Scalar) -> Scalar:
    value = _within_one(value, "acos")
    if (turns := _half_turns(value, _BY_SINE)) is not None:
        return _times_pi(fmpq(1, 2) - turns)
    return pi() - irrational("acos", -value) if looks_negative(value) else irrational("acos", value)
