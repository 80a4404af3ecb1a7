"""Reading a formula by its value as a function of one distance. What is read is defined on the whole domain."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, reduce

from flint import fmpq

from symkernel.errors import LimitError, UndecidedError
from symkernel.exact.numbers import elementary
from symkernel.exact.numbers.quotient import ONE, Quotient, Scalar, coefficients_in, symbol
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.scalars import divide, power, product, total
from symkernel.language import building
from symkernel.language.arguments import X, Y, argument, sides
from symkernel.language.building import is_scalar_product, product_of, sum_of, whole_literal, word
from symkernel.language.canonical import canonical
from symkernel.language.operators import LIST, NEGATIVE, POWER, SUM
from symkernel.language.terms import Term
from symkernel.spaces.rules.shapes import KernelDomain, constant, factored, signed_terms
from symkernel.spaces.rules.spectra import profiles
from symkernel.spaces.rules.spectra.profiles import HALF, Mode, Profile, collected, is_absent, raised, scaled, times
from symkernel.spaces.rules.spectra.radii import Radius, is_elementary, width

_MOST_COORDINATES, _MOST_POWER, _MOST_TERMS = 6, 12, 2_000


class Reader:
    def __init__(self, radius: Radius, domain: KernelDomain) -> None:
        self.radius, self.polynomials = radius, _Polynomials(radius, domain)
        self._key = canonical(radius.term)
        self._known: dict[tuple[Term, int], Profile | None] = {}

    def profile(self, term: Term) -> Profile | None:
        """The f with term == f(r). A difference is read as r and as -r, and the two must agree."""
        found = self._read(term, 1) if is_elementary(term) else None
        if found is None or not self.radius.is_signed:
            return found
        mirrored = self._read(term, -1)
        return None if mirrored is None or collected([*found, *scaled(mirrored, -ONE)]) else found

    def is_readable(self, term: Term) -> bool:
        return is_elementary(term) and self._read(term, 1) is not None

    def _read(self, term: Term, side: int) -> Profile | None:
        if (term, side) not in self._known:
            try:
                self._known[term, side] = self._value(term, side)
            except (UndecidedError, LimitError):
                self._known[term, side] = None
        return self._known[term, side]

    def _needed(self, term: Term, side: int) -> Profile:
        if (found := self._read(term, side)) is None:
            raise UndecidedError("a part of the formula is not a function of the distance")
        return found

    def _of_radius(self, weight: Scalar, exponent: int, side: int) -> Mode:
        """A multiple of a power of the radius's term."""
        return Mode(weight * side**exponent, exponent) if self.radius.is_signed else Mode(weight, 2 * exponent)

    def _as_polynomial(self, term: Term, side: int) -> Profile:
        return collected(self._of_radius(c, k, side) for k, c in self.polynomials.in_radius(term).items())

    def _each(self, parts: list[Term], join: Callable[[list[Term]], Term], side: int) -> list[Profile]:
        """Parts such as x^2, 2*x*y and y^2 are functions of the distance only together."""
        found = [self._read(part, side) for part in parts]
        rest = [part for part, own in zip(parts, found) if own is None]
        return [own for own in found if own is not None] + ([self._as_polynomial(join(rest), side)] if rest else [])

    def _value(self, term: Term, side: int) -> Profile:
        parts = term.parts
        if not sides(term):
            return collected([Mode(constant(term))])
        if len(sides(term)) == 1:
            raise UndecidedError("a function of one argument is not one of the distance")
        if term.size <= self.radius.term.size + 2 and (key := canonical(term))[1] == self._key[1]:
            return [self._of_radius(fmpq(key[0] * self._key[0]), 1, side)]
        if term.word is SUM:
            return collected(mode for own in self._each(signed_terms(term), sum_of, side) for mode in own)
        if term.word is NEGATIVE or is_scalar_product(term):
            scale, factors = factored(term)
            return scaled(reduce(times, self._each(factors, product_of, side)), scale)
        if term.word is POWER and not sides(parts[0]):
            return profiles.exponential(scaled(self._needed(parts[1], side), elementary.log(constant(parts[0]))))
        if term.word is POWER and not sides(parts[1]) and (base := self._read(parts[0], side)) is not None:
            return raised(base, constant(parts[1]))
        if term.is_word("dist") or (term.is_word("dist1") and width(parts[0], self.polynomials.domain) == 1):
            return raised(self._needed(word("dist2", *parts), side), HALF)
        if term.is_word("abs") and self._read(parts[0], side) is None:
            return raised(self._needed(building.power(parts[0], 2), side), HALF)
        if term.word is not None and term.word.key in _FUNCTIONS:
            return _FUNCTIONS[term.word.key](self._needed(parts[0], side))
        return self._as_polynomial(term, side)


def _hyperbolic(profile: Profile, sign: int) -> Profile:
    falling = profiles.exponential(scaled(profile, -ONE))
    return scaled([*profiles.exponential(profile), *scaled(falling, sign)], HALF)


_FUNCTIONS: dict[str, Callable[[Profile], Profile]] = {
    "abs": profiles.absolute,
    "sqrt": lambda profile: raised(profile, HALF),
    "exp": profiles.exponential,
    "cos": lambda profile: profiles.wave(profile, is_sine=False),
    "sin": lambda profile: profiles.wave(profile, is_sine=True),
    "cosh": lambda profile: _hyperbolic(profile, 1),
    "sinh": lambda profile: _hyperbolic(profile, -1),
}


class _Polynomials:
    """Terms as polynomials in unknowns. Each unknown stands for a part that is defined, such as x1 or log(y)."""

    def __init__(self, radius: Radius, domain: KernelDomain) -> None:
        self.radius, self.domain = radius, domain
        self._names: dict[str, str] = {}

    def in_radius(self, term: Term) -> dict[int, Scalar]:
        """The coefficients of the term as a polynomial in the radius's term, found by cancelling leading terms."""
        rest, base, found = self._value(term), self._base, {}
        lowest, unit = max(self._terms(base).items(), default=((), ONE))
        while terms := self._terms(rest):
            leading = max(terms)
            exponent = sum(leading) // max(sum(lowest), 1)
            if exponent in found or leading != tuple(exponent * own for own in lowest):
                raise UndecidedError("a polynomial is not one in the distance")
            found[exponent] = divide(terms[leading], power(unit, exponent))
            rest = rest - found[exponent] * power(base, exponent)
        return found

    @cached_property
    def _base(self) -> Scalar:
        return self._value(self.radius.term)

    def _terms(self, value: Scalar) -> dict[tuple[int, ...], Scalar]:
        terms = {key: tidied(own) for key, own in coefficients_in(value, list(self._names.values())).items()}
        return {key: own for key, own in terms.items() if not is_absent(own)}

    def _value(self, term: Term) -> Scalar:
        parts = term.parts
        if not sides(term):
            return constant(term)
        if term.word is SUM:
            return total([self._value(part) for part in signed_terms(term)])
        if term.word is NEGATIVE or is_scalar_product(term):
            scale, factors = factored(term)
            return scale * self._product([self._value(factor) for factor in factors])
        if term.word is POWER and (exponent := whole_literal(parts[1])) is not None and 0 <= exponent <= _MOST_POWER:
            return self._product([self._value(parts[0])] * exponent)
        if term.is_word("dist2") and (first := self._coordinates(parts[0])):
            second = self._coordinates(parts[1])
            if len(first) == len(second):
                return total([self._product([self._value(u) - self._value(v)] * 2) for u, v in zip(first, second)])
        if len(sides(term)) == 2 or width(term, self.domain) != 1 or not self.domain.is_defined(term):
            raise UndecidedError("a part of the formula is not a polynomial in functions of one argument")
        if term in (X, Y):
            return self._value(self._coordinates(term)[0])
        sign, text = canonical(term)
        return sign * symbol(self._names.setdefault(text, f"#part{len(self._names)}"))

    def _product(self, values: list[Scalar]) -> Scalar:
        result = ONE
        for value in values:
            result = product([result, value])
            if type(result) is Quotient and len(result.fraction()[0]) > _MOST_TERMS:
                raise UndecidedError("a polynomial in the distance has too many terms")
        return result

    def _coordinates(self, point: Term) -> list[Term]:
        size = width(point, self.domain)
        if size is None or size > _MOST_COORDINATES:
            return []
        if point in (X, Y):
            return [argument(f"{min(sides(point))}{place}") for place in range(1, size + 1)]
        if point.word is LIST:
            return list(point.parts)
        return [point] if size == 1 and point.sort.kind in ("number", "point") else []
