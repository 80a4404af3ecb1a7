"""A formula of one symbol on Arb's complex balls: the enclosure of its integral, and whether it keeps its sign."""

from __future__ import annotations

from flint import acb, arb, ctx, fmpq

from symkernel.deadline import require_time
from symkernel.errors import UndecidedError
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.numbers.case import ImpreciseError
from symkernel.exact.numbers.quotient import Quotient, Scalar, generator_value
from symkernel.exact.numbers.ring import Generator
from symkernel.exact.numbers.scalars import by_squaring
from symkernel.exact.numbers.substitution import substitute

# These have no branch cut. At a pole, the ball is not finite, which tells Arb as much.
_MEROMORPHIC = ("exp", "sin", "cos", "tanh", "sinh", "cosh", "erf")
_MOST_BITS = 1_000
_MOST_INTERVALS = 2_000
_NOTHING = acb("nan")


class _OnBalls:
    """With `analytic`, a value is not finite unless the formula is holomorphic on the whole ball."""

    def __init__(self, formula: Scalar, name: str) -> None:
        self._formula, self._name, self._constants = formula, name, dict[Generator, acb]()

    def __call__(self, ball: acb, analytic: bool) -> acb:
        return self._value(self._formula, ball, analytic)

    def _value(self, value: Scalar, ball: acb, analytic: bool) -> acb:
        if type(value) is not Quotient:
            return acb(value)
        atoms, result = [self._atom(own, ball, analytic) for own in value.ring.generators], acb(1)
        for polynomial, exponent in [(value.numerator, 1), *value.factors]:
            part = acb(0)
            for powers, coefficient in value.ring.terms(polynomial):
                term = acb(coefficient)
                for atom, k in zip(atoms, powers):
                    term = term * by_squaring(atom, k) if k else term
                part += term
            result = result * by_squaring(part, exponent) if exponent > 0 else result / by_squaring(part, -exponent)
        return result if all(atom.is_finite() for atom in atoms) else _NOTHING

    def _atom(self, generator: Generator, ball: acb, analytic: bool) -> acb:
        if self._name not in generator.symbols:
            if generator not in self._constants:
                self._constants[generator] = acb(substitute(generator_value(generator), {}))
            return self._constants[generator]
        if generator.kind == "symbol":
            return ball
        kind, inner = generator.kind, self._value(generator.arguments[0], ball, analytic)
        if kind in ("sqrt", "log"):
            return inner.sqrt(analytic=analytic) if kind == "sqrt" else inner.log(analytic=analytic)
        if kind in ("asin", "acos", "atan"):
            along, across = (inner.imag, inner.real) if kind == "atan" else (inner.real, inner.imag)
            if analytic and across.contains(0) and not abs(along) < 1:
                return _NOTHING
        elif kind not in _MEROMORPHIC:
            return _NOTHING
        result: acb = getattr(inner, kind)()
        return result


def enclosed_integral(formula: Scalar, name: str, low: Scalar, high: Scalar) -> arb:
    """In a case with a precision, for a formula with no other symbol that is real between the ends."""
    if ctx.prec > _MOST_BITS:
        raise ImpreciseError("an integral is not enclosed more closely")
    values = _OnBalls(formula, name)

    def integrand(ball: acb, analytic: bool) -> acb:
        require_time()
        return values(ball, analytic)

    result = acb.integral(integrand, acb(substitute(low, {})), acb(substitute(high, {})))
    if not result.is_finite():
        raise UndecidedError("the integrand is singular, or too steep for its integral to be enclosed")
    return result.real


def has_no_zero(formula: Scalar, name: str, low: Scalar, high: Scalar) -> bool:
    """True only if a formula with no other symbol is continuous and not zero on the closed interval."""
    with NumericCase(128):
        values, (start, end) = _OnBalls(formula, name), (arb(substitute(own, {})) for own in (low, high))
        pending = [(fmpq(0), fmpq(1))]
        for _ in range(_MOST_INTERVALS):
            if not pending:
                return True
            left, right = pending.pop()
            ball = (start + (end - start) * left).union(start + (end - start) * right)
            if not (value := values(acb(ball), False)).is_finite() or value.real.contains(0):
                pending += [(left, (left + right) / 2), ((left + right) / 2, right)]
    return False
