"""When a value is printed in decimals. Each keeps the value that it rounds, so a step with it can be checked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import compress
from typing import NamedTuple

from flint import arb, fmpq

from symkernel.exact.deciding.signs import certified_digits
from symkernel.exact.numbers.quotient import Quotient, Scalar, generator_value, simplest
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.ring import Exponents, Generator, Polynomial, Ring
from symkernel.exact.numbers.scalars import divide
from symkernel.language.building import negative, number, power, product_of, quotient, word
from symkernel.language.numerals import decimal as face_value
from symkernel.language.numerals import exact_decimal
from symkernel.language.operators import PRODUCT, SUM
from symkernel.language.substitution import rewrite
from symkernel.language.terms import Term
from symkernel.language.tidying import tidy, weighted_sum
from symkernel.spaces.constants import scalar_term
from symkernel.typeset.forms import DECIMAL, decimal, is_rounded, length

DIGITS, DIGITS_IN_A_WIDE_MATRIX = 8, 5
ON_DECIMALS = "Long decimals are rounded, and every digit shown is certified. No equality rests on them."
_EXACT_DIGITS, _MOST_TERMS = 10, 100
# A closed form such as (1 + √3) exp(-√3) stays. Among decimal data, only one as short as exp(-0.25) does.
_LONGEST_FORM, _LONGEST_AMONG_DECIMALS, _LONGEST_IN_SYMBOLS = 14, 6, 40


def in_digits(value: Scalar, count: int = DIGITS) -> Term:
    """A number with no symbols, rounded. Raises UndecidedError if a digit cannot be certified."""
    if (
        type(value) is arb
        and value.is_exact()
        and abs(value) < 10**DIGITS
        and (whole := value.unique_fmpz()) is not None
    ):
        return number(whole)
    digits = certified_digits(value, count)
    if digits == "0":
        return number(0)
    return negative(decimal(digits[1:], -value)) if digits[0] == "-" else decimal(digits, value)


def as_printed(term: Term) -> Term:
    """The term as a reader would compute with it, with each decimal at its face value."""
    return rewrite(term, lambda part: number(face_value(part.marks[0])) if part.word is DECIMAL else part)


class Rounding(NamedTuple):
    """With `has_decimals`, rationals are decimals too, but for the `fractions` that the user typed."""

    has_decimals: bool = False
    fractions: Collection[fmpq] = ()
    digits: int = DIGITS

    def term(self, value: Scalar, *, keeps_forms: bool = True) -> Term:
        """The value exactly if that is short. Unless it `keeps_forms`, no irrational number is short."""
        if type(value) is Quotient and not value.ring.symbols and _terms_in(value) > _MOST_TERMS:
            return in_digits(value, self.digits)  # Even to tidy it would be slow.
        given, value = value, tidied(value)
        if type(value) is fmpq:
            is_short = value.q == 1 or value in self.fractions or exact_decimal(value, _EXACT_DIGITS)
            return number(value) if is_short or not self.has_decimals else in_digits(value, self.digits)
        if type(value) is not Quotient:
            return in_digits(value, self.digits)
        if value.ring.symbols:
            return self._in_symbols(value)
        return exact if keeps_forms and self._is_short(exact := scalar_term(value)) else in_digits(given, self.digits)

    def _is_short(self, form: Term) -> bool:
        if self.has_decimals:
            return length(form) <= _LONGEST_AMONG_DECIMALS and form.word not in (SUM, PRODUCT)
        return length(form) <= _LONGEST_FORM

    def terms(self, values: Sequence[Scalar]) -> list[Term]:
        """Numbers that stand together. If one is rounded, no other stays a closed form."""
        found = list(map(self.term, values))
        return [self.term(value, keeps_forms=False) for value in values] if any(map(is_rounded, found)) else found

    def _in_symbols(self, value: Quotient) -> Term:
        """A long formula becomes one with decimals for coefficients, whose denominator leads with 1."""
        exact = scalar_term(value)
        has_constants = any(not _has_symbols(own) or own.arguments for own in value.ring.generators)
        if length(exact) <= _LONGEST_IN_SYMBOLS or not (has_constants or self.has_decimals):
            return exact
        above, below = (_coefficients(value.ring, part) for part in value.fraction())
        lead = below[max(below)]
        top, bottom = (self._polynomial(value.ring, part, lead) for part in (above, below))
        found = tidy(quotient(top, bottom))
        return found if length(found) < length(exact) else exact

    def _polynomial(self, ring: Ring, coefficients: dict[Exponents, Scalar], lead: Scalar) -> Term:
        letters = [self._letter(own) for own in ring.generators if _has_symbols(own)]
        pairs = [
            (
                self.term(divide(coefficients[exponents], lead), keeps_forms=False),
                product_of([power(letter, k) for letter, k in zip(letters, exponents) if k]),
            )
            for exponents in sorted(coefficients, reverse=True)
        ]
        return weighted_sum(pair for pair in pairs if pair[0] != number(0))

    def _letter(self, generator: Generator) -> Term:
        if generator.kind in ("symbol", "root"):
            return scalar_term(generator_value(generator))
        return word(generator.kind, *map(self.term, generator.arguments))


def _terms_in(value: Quotient) -> int:
    return sum(len(value.ring.terms(part)) for part in (value.numerator, *(factor for factor, _ in value.factors)))


def _has_symbols(generator: Generator) -> bool:
    return generator.kind == "symbol" or bool(generator.symbols)


def _coefficients(ring: Ring, polynomial: Polynomial) -> dict[Exponents, Scalar]:
    """The numbers that multiply each product of the generators that have symbols."""
    varying = list(map(_has_symbols, ring.generators))
    groups: dict[Exponents, list[tuple[Exponents, fmpq]]] = defaultdict(list)
    for exponents, coefficient in ring.terms(polynomial):
        rest = tuple(0 if varies else k for k, varies in zip(exponents, varying))
        groups[tuple(compress(exponents, varying))].append((rest, coefficient))
    return {key: simplest(ring, ring.from_terms(terms)) for key, terms in groups.items()}
