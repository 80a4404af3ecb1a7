"""Exponential polynomials in one variable: sums of powers of x, times exponentials, times sines or cosines."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from flint import fmpq

from symkernel.deadline import require_time
from symkernel.errors import UndecidedError
from symkernel.exact.numbers.case import NEGATIVE, POSITIVE
from symkernel.exact.numbers.elementary import cos, exp, sin
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar, generator_value
from symkernel.exact.numbers.relations import tidied, with_merged_exponentials
from symkernel.exact.numbers.ring import Generator, Polynomial, Ring
from symkernel.exact.numbers.scalars import by_squaring, divide, holds, is_zero, power, total
from symkernel.spaces.calculus.antiderivatives import powers_in
from symkernel.spaces.calculus.slopes import depends

_HALF = fmpq(1, 2)
# The weights of exp(v) and of exp(-v) in each function of v.
_BY_EXP = {"exp": (ONE, ZERO), "cosh": (_HALF, _HALF), "sinh": (_HALF, -_HALF)}
_OTHER_KIND = "the function is not made of polynomials, exponentials, sines and cosines"


class Summand(NamedTuple):
    """`weight * x^degree * exp(rate*x) * cos(frequency*x)`, or the same with a sine."""

    rate: Scalar
    degree: int
    weight: Scalar = ONE
    frequency: Scalar = ZERO
    is_sine: bool = False

    def weighing(self, weight: Scalar) -> Summand:
        return Summand(self.rate, self.degree, weight, self.frequency, self.is_sine)

    def is_like(self, other: Summand) -> bool:
        """Whether they differ only in weight, if neither frequency is negative."""
        is_near = self.degree == other.degree and self.is_sine == other.is_sine
        return is_near and is_zero(self.rate - other.rate) and is_zero(self.frequency - other.frequency)

    @property
    def oscillates(self) -> bool:
        return not is_zero(self.frequency)

    def turned(self, factor: Scalar) -> Summand:
        """The term that comes from the derivative of its sine or cosine, times a factor."""
        weight = self.weight * self.frequency * (factor if self.is_sine else -factor)
        return Summand(self.rate, self.degree, weight, self.frequency, not self.is_sine)

    def at(self, place: Scalar) -> Scalar:
        wave = (sin if self.is_sine else cos)(self.frequency * place) if self.oscillates else ONE
        return self.weight * power(place, self.degree) * exp(self.rate * place) * wave


def _products(one: Summand, other: Summand) -> list[Summand]:
    rate, degree, weight = one.rate + other.rate, one.degree + other.degree, one.weight * other.weight
    is_sine = one.is_sine != other.is_sine
    if not (one.oscillates and other.oscillates):
        return [Summand(rate, degree, weight, one.frequency + other.frequency, is_sine)]
    signs = -1 if one.is_sine and other.is_sine else 1, -1 if other.is_sine and not one.is_sine else 1
    frequencies = one.frequency + other.frequency, one.frequency - other.frequency
    return [Summand(rate, degree, weight * fmpq(sign, 2), own, is_sine) for sign, own in zip(signs, frequencies)]


class ExpPolynomial:
    """No two terms are alike in the current case, so they are independent. A weight may vanish."""

    def __init__(self, terms: Iterable[Summand] = ()) -> None:
        require_time()
        groups: list[tuple[Summand, list[Scalar]]] = []
        for rate, degree, weight, frequency, is_sine in terms:
            if (type(weight) is fmpq and not weight) or (is_sine and is_zero(frequency)):
                continue
            sign = -ONE if holds(frequency, NEGATIVE) else ONE
            term = Summand(tidied(rate), degree, ONE, tidied(frequency * sign), is_sine)
            weights = next((own for like, own in groups if like.is_like(term)), None)
            if weights is None:
                groups.append((term, weights := []))
            weights.append(weight * sign if is_sine else weight)
        sums = (term.weighing(with_merged_exponentials(total(weights))) for term, weights in groups)
        self.terms = [term for term in sums if type(term.weight) is not fmpq or term.weight]

    @classmethod
    def constant(cls, value: Scalar) -> ExpPolynomial:
        return cls([Summand(ZERO, 0, value)])

    @classmethod
    def read(cls, value: Scalar, name: str) -> ExpPolynomial:
        """A scalar as a function of one of its symbols. Raises UndecidedError if it is of another kind."""
        above, below = fraction_in(value, name)
        if len(below.terms) != 1 or below.terms[0].degree or below.terms[0].oscillates:
            raise UndecidedError(_OTHER_KIND)
        return above * cls([Summand(-below.terms[0].rate, 0, divide(ONE, below.terms[0].weight))])

    def __add__(self, other: ExpPolynomial) -> ExpPolynomial:
        return ExpPolynomial(self.terms + other.terms)

    def __sub__(self, other: ExpPolynomial) -> ExpPolynomial:
        return ExpPolynomial(self.terms + other.times(-ONE))

    def __mul__(self, other: ExpPolynomial) -> ExpPolynomial:
        return ExpPolynomial(term for u in self.terms for v in other.terms for term in _products(u, v))

    def times(self, factor: Scalar) -> list[Summand]:
        """The terms of a multiple."""
        return [term.weighing(term.weight * factor) for term in self.terms]

    def is_zero(self) -> bool:
        return all(is_zero(term.weight) for term in self.terms)

    def weight_of(self, like: Summand) -> Scalar:
        return next((term.weight for term in self.terms if term.is_like(like)), ZERO)

    def at(self, place: Scalar, order: int = 0) -> Scalar:
        """The value of the derivative of this order."""
        return with_merged_exponentials(total([term.at(place) for term in self.derivative(order).terms]))

    def derivative(self, order: int = 1) -> ExpPolynomial:
        found = self
        for _ in range(order):
            lowered = [t._replace(degree=t.degree - 1, weight=t.weight * fmpq(t.degree)) for t in found.terms]
            others = [own for t in found.terms for own in (t.weighing(t.weight * t.rate), t.turned(ONE))]
            found = ExpPolynomial(lowered + others)
        return found

    def antiderivative(self) -> ExpPolynomial:
        terms = []
        for term in self.terms:
            if is_zero(term.rate) and not term.oscillates:
                terms.append(Summand(ZERO, term.degree + 1, term.weight * fmpq(1, term.degree + 1)))
                continue
            # By parts: each round integrates the exponential and the wave, and lowers the power of x.
            scale, rest = divide(ONE, term.rate * term.rate + term.frequency * term.frequency), [term]
            for degree in range(term.degree, -1, -1):
                both = (own for t in rest for own in (t.weighing(t.weight * t.rate * scale), t.turned(-scale)))
                found = ExpPolynomial(own._replace(degree=degree) for own in both)
                terms += found.terms
                rest = found.times(fmpq(-degree))
        return ExpPolynomial(terms)

    def integral(self, low: Scalar, high: Scalar) -> Scalar:
        primitive = self.antiderivative()
        return primitive.at(high) - primitive.at(low)

    def dominant(self, side: int = 1) -> Summand | None:
        """The term that outgrows the others towards plus or minus infinity, or None for the zero function.

        Of several that are as large, it is one that oscillates.
        """
        rest = list(self.terms)
        while rest:
            best = rest[0]
            for term in rest[1:]:
                is_larger = not outgrows(best, term, side) if term.oscillates else outgrows(term, best, side)
                best = term if is_larger else best
            if not is_zero(best.weight):
                return best
            rest = [term for term in rest if term is not best]
        return None


def outgrows(one: Summand, other: Summand, side: int = 1) -> bool:
    gap = one.rate - other.rate
    return one.degree > other.degree if is_zero(gap) else holds(gap * fmpq(side), POSITIVE)


def limit(value: Scalar, name: str) -> Scalar | None:
    """As the symbol grows without bound, or None if the value has no bound."""
    if not depends(value, name):
        return with_merged_exponentials(value)
    above, below = (part.dominant() for part in fraction_in(value, name))
    if below is not None and not below.oscillates:
        if above is None or outgrows(below, above):
            return ZERO
        if outgrows(above, below):
            return None
        if not above.oscillates:
            return with_merged_exponentials(divide(above.weight, below.weight))
    raise UndecidedError("a value oscillates, and its limit is not known")


def fraction_in(value: Scalar, name: str) -> tuple[ExpPolynomial, ExpPolynomial]:
    """The numerator and the denominator, as functions of the symbol."""
    value = tidied(value)
    if not depends(value, name):
        return ExpPolynomial.constant(value), ExpPolynomial.constant(ONE)
    above, below = value.fraction()
    generators = [_of_generator(generator, name) for generator in value.ring.generators]
    return _of_polynomial(value.ring, above, generators), _of_polynomial(value.ring, below, generators)


def _of_polynomial(ring: Ring, polynomial: Polynomial, generators: list[ExpPolynomial]) -> ExpPolynomial:
    terms = []
    for exponents, coefficient in ring.terms(polynomial):
        own = ExpPolynomial.constant(coefficient)
        for generator, exponent in zip(generators, exponents):
            own = own * by_squaring(generator, exponent) if exponent else own
        terms += own.terms
    return ExpPolynomial(terms)


def _of_generator(generator: Generator, name: str) -> ExpPolynomial:
    if name not in generator.symbols:
        return ExpPolynomial.constant(generator_value(generator))
    if generator.kind == "symbol":
        return ExpPolynomial([Summand(ZERO, 1)])
    line = powers_in(generator.arguments[0], name) if generator.kind in (*_BY_EXP, "sin", "cos") else None
    if line is None or len(line) != 2:
        raise UndecidedError(_OTHER_KIND)
    start, rate = line
    if generator.kind not in _BY_EXP:
        even, odd = (sin(start), cos(start)) if generator.kind == "sin" else (cos(start), -sin(start))
        return ExpPolynomial([Summand(ZERO, 0, even, rate), Summand(ZERO, 0, odd, rate, is_sine=True)])
    rising, falling = _BY_EXP[generator.kind]
    return ExpPolynomial([Summand(rate, 0, exp(start) * rising), Summand(-rate, 0, exp(-start) * falling)])
