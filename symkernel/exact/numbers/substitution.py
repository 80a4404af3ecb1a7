"""Putting values for the symbols and the atoms of a scalar."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from flint import fmpq

from symkernel.exact.numbers.elementary import atom, root
from symkernel.exact.numbers.functions import SCALAR_FUNCTIONS
from symkernel.exact.numbers.quotient import Quotient, Scalar, generator_value, lowest_terms
from symkernel.exact.numbers.ring import Generator, Polynomial, Ring
from symkernel.exact.numbers.scalars import power, product, rational_polynomial_at, total


def substitute(value: Scalar, symbols: Mapping[str, Scalar]) -> Scalar:
    """The value with these symbols replaced, and its atoms computed afresh in the current case."""

    def replacement(generator: Generator) -> Scalar:
        if generator.kind == "symbol":
            given = symbols.get(generator.text)
            return generator_value(generator) if given is None else substitute(given, {})
        if generator.kind == "root":
            return root(*generator.arguments)
        arguments = (substitute(argument, symbols) for argument in generator.arguments)
        return SCALAR_FUNCTIONS[generator.kind].compute(*arguments)

    return with_generators(value, replacement)


def renamed(value: Scalar, symbols: Mapping[str, Scalar]) -> Scalar:
    """The value with other symbols in place of these. No atom is computed afresh, so no sign is asked for."""

    def replacement(generator: Generator) -> Scalar:
        if generator.symbols.isdisjoint(symbols):
            return generator_value(generator)
        if generator.kind == "symbol":
            return symbols[generator.text]
        arguments = (lowest_terms(renamed(argument, symbols)) for argument in generator.arguments)
        return atom(generator.kind, *arguments, printed=SCALAR_FUNCTIONS[generator.kind].sympy)

    return with_generators(value, replacement)


def with_generators(value: Scalar, replacement: Callable[[Generator], Scalar]) -> Scalar:
    """The value with every generator replaced."""
    if type(value) is not Quotient:
        return value
    values = [replacement(generator) for generator in value.ring.generators]
    parts = [(value.numerator, 1), *value.factors]
    return product([power(_polynomial_value(value.ring, part, values), exponent) for part, exponent in parts])


def _polynomial_value(ring: Ring, polynomial: Polynomial, values: list[Scalar]) -> Scalar:
    if ring.is_line:
        return rational_polynomial_at(polynomial, values[0])
    if set(map(type, values)) == {fmpq}:
        return polynomial(*values)
    powers: dict[tuple[int, int], Scalar] = {}
    terms = []
    for exponents, term in ring.terms(polynomial):
        for key in enumerate(exponents):
            if key[1]:
                if key not in powers:
                    powers[key] = power(values[key[0]], key[1])
                term = term * powers[key]
        terms.append(term)
    return total(terms)
