"""The Matérn profile `2^(1 - nu)/Γ(nu) * |s|^nu * K_nu(|s|)`, where K is the modified Bessel function.

It is the mean of `exp(-s^2/(4*t))` over t with the gamma distribution of shape nu. So it is 1 at 0, and falls with |s|.
"""

from __future__ import annotations

import math
from math import comb, perm

from flint import arb, ctx, fmpq

from symkernel import limits
from symkernel.errors import UndefinedError
from symkernel.exact.numbers.case import POSITIVE, ImpreciseError, current
from symkernel.exact.numbers.elementary import absolute, atom, exp, looks_negative
from symkernel.exact.numbers.quotient import ONE, Quotient, Scalar, lowest_terms
from symkernel.exact.numbers.scalars import holds, power, total

_GUARD_BITS = 32


def require_order(order: Scalar) -> None:
    if type(order) is not Quotient and order > limits.MATERN_ORDER:
        limits.require(float("inf"), limits.MATERN_ORDER, "nu", "For the Gaussian limit, write matern(nu=inf).")


def closed_form(order: Scalar) -> list[fmpq] | None:
    """For a half-integer order: the coefficients, lowest first, of the polynomial in s that multiplies exp(-s)."""
    if type(order) is not fmpq or order.q != 2 or order < 0:
        return None
    require_order(order)
    degree = int(order.floor())
    return [fmpq(2**k * comb(degree, k), perm(2 * degree, k)) for k in range(degree + 1)]


def matern_profile(order: Scalar, value: Scalar) -> Scalar:
    if not holds(order, POSITIVE):
        raise UndefinedError("matern_profile(nu, v) with nu not positive")
    order, value = lowest_terms(order), lowest_terms(value)
    require_order(order)
    if type(value) is fmpq and not value:
        return ONE
    if coefficients := closed_form(order):
        size = absolute(value)
        return total([own * power(size, k) for k, own in enumerate(coefficients)]) * exp(-size)
    case = current()
    case.note_mode()
    if case.precision is None:
        return atom("matern_profile", order, -value if looks_negative(value) else value)
    return _on_ball(order, arb(value))


def _on_ball(order: Scalar, ball: arb) -> arb:
    """Arb's series would magnify the ball's radius by exp(2*s), so it is given only exact arguments."""
    if not ball.is_finite():
        raise ImpreciseError("an enclosure is not finite")
    low, high = ball.abs_lower(), ball.abs_upper()
    if high == 0:
        return arb(1)
    least = _at(order, high)
    if low == 0:
        return least.union(arb(1))
    # The slope of -log(profile) is K_(nu-1)/K_nu. As log K is convex in its order, that ratio falls with nu.
    # So it is at most K_1/K_0, which by the same convexity is at most K_(3/2)/K_(1/2) = 1 + 1/s.
    return least.union(least * ((high - low) * (1 + 1 / low)).exp())


def _at(order: Scalar, size: arb) -> arb:
    """At an exact positive number. Below about half the precision, Arb sums a series whose terms cancel."""
    extra = 8 * math.ceil(float(size)) if size < ctx.prec // 2 + _GUARD_BITS else 0
    with ctx.workprec(ctx.prec + _GUARD_BITS + extra):
        nu = arb(order)
        value: arb = 2 * nu.rgamma() * (size / 2) ** nu * size.bessel_k(nu)
    if not value.is_finite():
        raise ImpreciseError("the Bessel function is not enclosed at this precision")
    return value
