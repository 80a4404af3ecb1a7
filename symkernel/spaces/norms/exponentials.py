"""Exponential polynomials in one variable: sums of terms `weight * x^degree * exp(rate*x)`."""

from __future__ import annotations

from collections.abc import Iterable
from math import perm
from typing import NamedTuple

from flint import fmpq

from symkernel.deadline import require_time
from symkernel.errors import UndecidedError
from symkernel.exact.numbers.case import POSITIVE
from symkernel.exact.numbers.elementary import exp
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar, generator_value
from symkernel.exact.numbers.relations import tidied, with_merged_exponentials
from symkernel.exact.numbers.ring import Generator, Polynomial, Ring
from symkernel.exact.numbers.scalars import by_squaring, divide, holds, is_zero, power, total
from symkernel.spaces.calculus.antiderivatives import powers_in
from symkernel.spaces.calculus.slopes import depends

_HALF = fmpq(1, 2)
# The weights of exp(v) and of exp(-v) in each function of v.
_BY_EXP = {"exp": (ONE, ZERO), "cosh": (_HALF, _HALF), "sinh": (_HALF, -_HALF)}
_OTHER_KIND = "the function is not made of polynomials and exponentials"


class Summand(NamedTuple):
    rate: Scalar
    degree: int
    weight: Scalar = ONE


class ExpPolynomial:
    """No two terms have the same rate and degree in the current case, so they are independent. A weight may vanish."""

    def __init__(self, terms: Iterable[Summand] = ()) -> None:
        require_time()
        rates: list[Scalar] = []
        groups: dict[tuple[int, int], list[Scalar]] = {}
        for rate, degree, weight in terms:
            if type(weight) is not fmpq or weight:
                place = next((i for i, own in enumerate(rates) if own is rate or is_zero(own - rate)), len(rates))
                rates += [tidied(rate)] if place == len(rates) else []
                groups.setdefault((place, degree), []).append(weight)
        sums = ((rates[place], degree, with_merged_exponentials(total(own))) for (place, degree), own in groups.items())
        self.terms = [Summand(*own) for own in sums if type(own[2]) is not fmpq or own[2]]

    @classmethod
    def constant(cls, value: Scalar) -> ExpPolynomial:
        return cls([Summand(ZERO, 0, value)])

    @classmethod
    def read(cls, value: Scalar, name: str) -> ExpPolynomial:
        """A scalar as a function of one of its symbols. Raises UndecidedError if it is of another kind."""
        above, below = fraction_in(value, name)
        if len(below.terms) != 1 or below.terms[0].degree:
            raise UndecidedError(_OTHER_KIND)
        return above * cls([Summand(-below.terms[0].rate, 0, divide(ONE, below.terms[0].weight))])

    def __add__(self, other: ExpPolynomial) -> ExpPolynomial:
        return ExpPolynomial(self.terms + other.terms)

    def __sub__(self, other: ExpPolynomial) -> ExpPolynomial:
        return ExpPolynomial(self.terms + other.times(-ONE))

    def __mul__(self, other: ExpPolynomial) -> ExpPolynomial:
        return ExpPolynomial(Summand(r + s, j + k, u * v) for r, j, u in self.terms for s, k, v in other.terms)

    def times(self, factor: Scalar) -> list[Summand]:
        """The terms of a multiple."""
        return [Summand(rate, degree, weight * factor) for rate, degree, weight in self.terms]

    def is_zero(self) -> bool:
        return all(is_zero(term.weight) for term in self.terms)

    def weight_of(self, like: Summand) -> Scalar:
        """The weight of the term with this rate and degree."""
        return next((w for rate, degree, w in self.terms if degree == like.degree and is_zero(rate - like.rate)), ZERO)

    def at(self, place: Scalar, order: int = 0) -> Scalar:
        """The value of the derivative of this order."""
        terms = self.derivative(order).terms
        return with_merged_exponentials(total([w * power(place, k) * exp(rate * place) for rate, k, w in terms]))

    def derivative(self, order: int = 1) -> ExpPolynomial:
        found = self
        for _ in range(order):
            found = ExpPolynomial(
                own for r, k, w in found.terms for own in (Summand(r, k, w * r), Summand(r, k - 1, w * fmpq(k)))
            )
        return found

    def antiderivative(self) -> ExpPolynomial:
        terms = []
        for rate, k, weight in self.terms:
            if is_zero(rate):
                terms.append(Summand(ZERO, k + 1, weight * fmpq(1, k + 1)))
            else:
                terms += [Summand(rate, k - j, -weight * fmpq(perm(k, j)) * power(-rate, -j - 1)) for j in range(k + 1)]
        return ExpPolynomial(terms)

    def integral(self, low: Scalar, high: Scalar) -> Scalar:
        primitive = self.antiderivative()
        return primitive.at(high) - primitive.at(low)

    def dominant(self, side: int = 1) -> Summand | None:
        """The term that outgrows the others towards plus or minus infinity, or None for the zero function."""
        rest = list(self.terms)
        while rest:
            best = rest[0]
            for term in rest[1:]:
                best = term if outgrows(term, best, side) else best
            if not is_zero(best.weight):
                return best
            rest = [term for term in rest if term is not best]
        return None


def outgrows(one: Summand, other: Summand, side: int = 1) -> bool:
    gap = one.rate - other.rate
    return one.degree > other.degree if is_zero(gap) else holds(gap * fmpq(side), POSITIVE)


def limit(value: Scalar, name: str) -> Scalar | None:
    """As the symbol grows without bound, or None if the value does too."""
    if not depends(value, name):
        return with_merged_exponentials(value)
    above, below = (part.dominant() for part in fraction_in(value, name))
    if below is None:
        raise UndecidedError("a limit has a divisor that vanishes")
    if above is None or outgrows(below, above):
        return ZERO
    return None if outgrows(above, below) else with_merged_exponentials(divide(above.weight, below.weight))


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
    line = powers_in(generator.arguments[0], name) if generator.kind in _BY_EXP else None
    if line is None or len(line) != 2:
        raise UndecidedError(_OTHER_KIND)
    (start, rate), (rising, falling) = line, _BY_EXP[generator.kind]
    return ExpPolynomial([Summand(rate, 0, exp(start) * rising), Summand(-rate, 0, exp(-start) * falling)])
