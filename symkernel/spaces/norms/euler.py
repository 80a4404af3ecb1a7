"""A formula as a sum of amplitudes times complex exponentials, which is the same for all its usual spellings."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flint import fmpq

from symkernel.deadline import require_time
from symkernel.errors import UndecidedError
from symkernel.exact.numbers import elementary
from symkernel.exact.numbers.printing import scalar_text
from symkernel.exact.numbers.quotient import ONE, ZERO, Quotient, Scalar, coefficients_in, lowest_terms, simplest
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.ring import Exponents, Generator, Polynomial, Ring
from symkernel.exact.numbers.scalars import by_squaring, divide, is_zero

_MOST_PRODUCTS = 10_000
HALF = fmpq(1, 2)


@dataclass(frozen=True, eq=False)
class Complex:
    real: Scalar = ZERO
    imaginary: Scalar = ZERO

    def __add__(self, other: Complex) -> Complex:
        return Complex(self.real + other.real, self.imaginary + other.imaginary)

    def __sub__(self, other: Complex) -> Complex:
        return Complex(self.real - other.real, self.imaginary - other.imaginary)

    def __mul__(self, other: Complex | Scalar) -> Complex:
        if type(other) is not Complex:
            return Complex(self.real * other, self.imaginary * other)
        return Complex(
            self.real * other.real - self.imaginary * other.imaginary,
            self.real * other.imaginary + self.imaginary * other.real,
        )

    @property
    def is_plainly_real(self) -> bool:
        return is_plainly_zero(self.imaginary)

    @property
    def squared_size(self) -> Scalar:
        return self.real * self.real + self.imaginary * self.imaginary

    def is_zero(self) -> bool:
        return is_zero(self.real) and is_zero(self.imaginary)

    def inverse(self) -> Complex:
        if self.is_plainly_real:
            return Complex(divide(ONE, self.real))
        return Complex(self.real, -self.imaginary) * Complex(divide(ONE, self.squared_size))

    def sqrt(self) -> Complex:
        """The principal root of a number whose real part is positive."""
        if self.is_plainly_real:
            return Complex(elementary.sqrt(tidied(self.real)))
        real = elementary.sqrt((elementary.sqrt(self.squared_size) + self.real) * HALF)
        return Complex(real, divide(self.imaginary * HALF, real))

    def exp(self) -> Complex:
        angle = tidied(self.imaginary)
        return Complex(elementary.cos(angle), elementary.sin(angle)) * Complex(elementary.exp(tidied(self.real)))


class Exponential(NamedTuple):
    """`amplitude * exp(exponent)`, where both may depend on the coordinates."""

    amplitude: Complex
    exponent: Complex


# A function of u as the sum of weight * exp(rate * u), in pairs of a weight and a rate.
_UP, _DOWN, _FORTH, _BACK = Complex(ONE), Complex(-ONE), Complex(ZERO, ONE), Complex(ZERO, -ONE)
EULER = {
    "exp": [(_UP, _UP)],
    "cosh": [(_UP * HALF, _UP), (_UP * HALF, _DOWN)],
    "sinh": [(_UP * HALF, _UP), (_DOWN * HALF, _DOWN)],
    "cos": [(_UP * HALF, _FORTH), (_UP * HALF, _BACK)],
    "sin": [(_BACK * HALF, _FORTH), (_FORTH * HALF, _BACK)],
}


def is_plainly_zero(value: Scalar) -> bool:
    """Without a question to the case."""
    return type(value) is fmpq and not value


def varies(value: Scalar, names: Collection[str]) -> bool:
    """Whether a value in lowest terms has any of these symbols in it."""
    return type(value) is Quotient and not value.ring.symbols.isdisjoint(names)


def fraction_of(value: Scalar) -> tuple[Scalar, Scalar]:
    if type(value) is not Quotient:
        return value, ONE
    above, below = (lowest_terms(simplest(value.ring, part)) for part in value.fraction())
    return above, below


def over(above: Scalar, below: Scalar) -> Scalar:
    """The quotient by a divisor that is known not to vanish where it is used. The case is not asked."""
    if type(below) is not Quotient:
        return above * (1 / below)
    return lowest_terms(above * Quotient(below.ring, below.ring.one).over(below.factored()))


def polynomial_in(value: Scalar, names: Sequence[str]) -> dict[Exponents, Scalar] | None:
    """The coefficients, if the value is a polynomial in these symbols."""
    value = lowest_terms(value)
    if varies(value, names):
        has_atoms = any(g.kind != "symbol" and not g.symbols.isdisjoint(names) for g in value.ring.generators)
        if has_atoms or varies(fraction_of(value)[1], names):
            return None
    return coefficients_in(value, names)


def as_exponentials(value: Scalar, names: Sequence[str]) -> list[Exponential] | None:
    """The value as a sum, unless it divides by a sum of exponentials. No two exponents are written alike."""
    if not varies(value, names):
        return _collected([Exponential(Complex(value), Complex())])
    above, below = (_expanded(value.ring, part, names) for part in value.fraction())
    if len(below) != 1 or not below[0].amplitude.is_plainly_real:
        return None
    divisor, exponent = below[0].amplitude.real, below[0].exponent
    return [Exponential(Complex(over(a.real, divisor), over(a.imaginary, divisor)), e - exponent) for a, e in above]


def by_monomials(ring: Ring, polynomial: Polynomial, chosen: Sequence[Generator]) -> dict[Exponents, Scalar]:
    """The coefficient of each monomial in some of the generators."""
    places = [ring.places[generator] for generator in chosen]
    groups: dict[Exponents, list[tuple[Exponents, fmpq]]] = {}
    for exponents, coefficient in ring.terms(polynomial):
        rest = tuple(0 if place in places else k for place, k in enumerate(exponents))
        groups.setdefault(tuple(exponents[place] for place in places), []).append((rest, coefficient))
    return {key: lowest_terms(simplest(ring, ring.from_terms(terms))) for key, terms in groups.items()}


def _expanded(ring: Ring, polynomial: Polynomial, names: Sequence[str]) -> list[Exponential]:
    atoms = [g for g in ring.generators if g.kind in EULER and not g.symbols.isdisjoint(names)]
    sums = [[Exponential(weight, rate * g.arguments[0]) for weight, rate in EULER[g.kind]] for g in atoms]
    found = []
    for powers, amplitude in by_monomials(ring, polynomial, atoms).items():
        terms = [Exponential(Complex(amplitude), Complex())]
        for own, exponent in zip(sums, powers):
            terms = _times(terms, by_squaring(own, exponent, _times)) if exponent else terms
        found += terms
    return _collected(found)


def _times(left: list[Exponential], right: list[Exponential]) -> list[Exponential]:
    require_time()
    if len(left) * len(right) > _MOST_PRODUCTS:
        raise UndecidedError("the formula is a sum of too many exponentials")
    return _collected(Exponential(a * b, e + f) for a, e in left for b, f in right)


def text_of(value: Complex) -> tuple[str, str]:
    """The same for two numbers that are equal without any relation between atoms."""
    return scalar_text(lowest_terms(value.real)), scalar_text(lowest_terms(value.imaginary))


def _collected(terms: Iterable[Exponential]) -> list[Exponential]:
    found: dict[tuple[str, str], Exponential] = {}
    for amplitude, exponent in terms:
        key = text_of(exponent)
        found[key] = Exponential(found[key].amplitude + amplitude if key in found else amplitude, exponent)
    return [term for term in found.values() if not (term[0].is_plainly_real and is_plainly_zero(term[0].real))]
