"""Whether a number is whole, and the functions of whole numbers. No case of signs can say so of a symbol."""

from __future__ import annotations

from flint import arb, fmpq, fmpz

from symkernel.deadline import require_time
from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.numbers.case import NEGATIVE, NONNEGATIVE, ImpreciseError
from symkernel.exact.numbers.column import Column, NeedsLoopError
from symkernel.exact.numbers.quotient import Quotient, Scalar, lowest_terms
from symkernel.exact.numbers.scalars import holds, is_zero


def whole_value(value: Scalar) -> fmpz | None:
    """The whole number that the value is, or None if it is certainly not one."""
    if type(value) is Column or (type(value) is Quotient and value.length is not None):
        raise NeedsLoopError
    value = lowest_terms(value)
    if type(value) is fmpq:
        return value.p if value.q == 1 else None
    if type(value) is arb:
        if value.is_finite() and not value.contains_integer():
            return None
        raise ImpreciseError("the enclosure has a whole number in it")
    if value.ring.symbols:
        raise UndecidedError("it depends on whether a formula with symbols is a whole number; give them values")
    floor = _floor(value)
    return floor if is_zero(value - fmpq(floor)) else None


def _floor(value: Quotient) -> fmpz:
    """By bisection, since the current case answers only questions of sign."""
    low, high = fmpz(-1), fmpz(1)
    while holds(value - fmpq(low), NEGATIVE) or holds(value - fmpq(high), NONNEGATIVE):
        require_time()
        low, high = -2 * high * high, 2 * high * high
    while high - low > 1:
        require_time()
        middle = (low + high) // 2
        low, high = (low, middle) if holds(value - fmpq(middle), NEGATIVE) else (middle, high)
    return low


def _required(value: Scalar, name: str) -> fmpz:
    if (whole := whole_value(value)) is None:
        raise UndefinedError(f"{name} of a number that is not whole")
    return whole


def gcd(first: Scalar, second: Scalar) -> Scalar:
    return fmpq(_required(first, "gcd").gcd(_required(second, "gcd")))


def lcm(first: Scalar, second: Scalar) -> Scalar:
    return fmpq(_required(first, "lcm").lcm(_required(second, "lcm")))
