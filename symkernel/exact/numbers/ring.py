"""Polynomial rings over the rationals, whose generators are symbols or irrational atoms such as exp(1/2)."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from math import comb
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx, fmpq_poly, fmpz

from symkernel import limits
from symkernel.errors import UndecidedError
from symkernel.exact.numbers.costs import require_polynomial

# An fmpq_poly in a ring with one generator, otherwise an fmpq_mpoly; inside a batch, a Column of them.
Polynomial: TypeAlias = Any
Exponents: TypeAlias = tuple[int, ...]
_MOST_ATOMS = 250


@dataclass(frozen=True, order=True)
class Generator:
    """A symbol, or a function of `arguments`. Two generators with the same kind and text are the same number."""

    kind: str
    text: str
    arguments: tuple[Any, ...] = field(default=(), compare=False)
    symbols: frozenset[str] = field(default=frozenset(), compare=False)


class Ring:
    """Hides the two FLINT types: dense polynomials are far faster, and serve whenever there is one generator."""

    def __init__(self, generators: tuple[Generator, ...]) -> None:
        self.generators = generators
        self.places = {generator: place for place, generator in enumerate(generators)}
        self.is_line = len(generators) == 1
        self.symbols: frozenset[str] = frozenset().union(*(generator.symbols for generator in generators))
        self.has_atoms = any(generator.kind != "symbol" for generator in generators)
        self.context: Any = fmpq_mpoly_ctx.get(("g", len(generators)), "lex")
        self.one: Polynomial = fmpq_poly([1]) if self.is_line else self.context.constant(1)
        self.variables: tuple[Polynomial, ...] = (fmpq_poly([0, 1]),) if self.is_line else self.context.gens()

    def terms(self, polynomial: Polynomial) -> list[tuple[Exponents, fmpq]]:
        """The non-zero terms, highest first."""
        if self.is_line:
            return [((k,), c) for k, c in reversed(list(enumerate(polynomial.coeffs()))) if c]
        return [(tuple(map(int, exponents)), c) for exponents, c in polynomial.terms()]

    def from_terms(self, terms: Iterable[tuple[Exponents, fmpq]]) -> Polynomial:
        found = dict(terms)
        if not self.is_line:
            return self.context.from_dict(found)
        return fmpq_poly([found.get((k,), 0) for k in range(max(found, default=(0,))[0] + 1)])

    def degrees(self, polynomial: Polynomial) -> Exponents:
        return (polynomial.degree(),) if self.is_line else tuple(map(int, polynomial.degrees()))

    def convert(self, polynomial: Polynomial, source: Ring) -> Polynomial:
        """The same polynomial in this ring, which has every generator that it uses."""
        if source is self or source.generators == self.generators:
            return polynomial
        if source.is_line and not self.is_line and len(polynomial) <= 2:
            return self.variables[self.places[source.generators[0]]] * polynomial[1] + polynomial[0]
        places = list(map(source.places.get, self.generators))
        if self.is_line or source.is_line:
            return self.from_terms(
                (tuple(0 if place is None else exponents[place] for place in places), c)
                for exponents, c in source.terms(polynomial)
            )
        mapping = {place: index for index, place in enumerate(places) if place is not None}
        assert self.context is not source.context  # FLINT would then ignore the mapping
        return polynomial.project_to_context(self.context, mapping=mapping)

    def trim(self, polynomial: Polynomial) -> tuple[Ring, Polynomial]:
        """A non-constant polynomial in the ring of just the generators that it uses."""
        if self.is_line:
            return self, polynomial
        smaller = ring_of(tuple(g for g, degree in zip(self.generators, polynomial.degrees()) if degree > 0))
        return smaller, smaller.convert(polynomial, self)

    def content(self, polynomial: Polynomial) -> fmpq:
        """The rational whose removal leaves coprime integer coefficients, with the leading one positive."""
        leading = polynomial.leading_coefficient()
        if self.is_line:
            if leading == 1 and polynomial.denom() == 1:
                return fmpq(1)
            size = fmpq(polynomial.numer().content(), polynomial.denom())
        else:
            size = fmpq(0)
            for coefficient in polynomial.coeffs():
                size = size.gcd(coefficient)
        return size if leading > 0 else -size

    def are_monic(self, polynomials: list[Polynomial]) -> bool:
        """Whether all have whole coefficients and lead with 1, which is a quick way to know them primitive."""
        if not self.is_line or list(map(fmpq_poly.denom, polynomials)).count(fmpz(1)) < len(polynomials):
            return False
        return list(map(fmpq_poly.leading_coefficient, polynomials)).count(fmpq(1)) == len(polynomials)

    def split(self, polynomial: Polynomial) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
        """A non-zero polynomial as a rational, powers of generators and one primitive factor."""
        if self.is_line:
            lowest = [next(k for k in range(len(polynomial)) if polynomial[k])]
            rest = polynomial.right_shift(lowest[0])
        else:
            monomial = polynomial.term_content()
            lowest, rest = list(self.degrees(monomial)), polynomial / monomial
        content = self.content(rest)
        factors = [(variable, k) for variable, k in zip(self.variables, lowest) if k]
        return content, factors if rest.is_constant() else [*factors, (rest / content, 1)]

    def exact_quotient(self, dividend: Polynomial, primitive: Polynomial) -> Polynomial:
        """Raises FLINT's DomainError if there is a remainder."""
        if self.is_line and primitive.leading_coefficient() != 1:
            # Over the rationals FLINT would pseudo-divide, and the coefficients would swell.
            return fmpq_poly(dividend.numer() / primitive.numer(), dividend.denom())
        return dividend / primitive

    def bits(self, polynomial: Polynomial) -> int:
        """The length of the longest coefficient."""
        if self.is_line:
            return int(max(polynomial.numer().height_bits(), polynomial.denom().bit_length()))
        return int(max(map(fmpq.height_bits, polynomial.coeffs()), default=0))

    def require_room(self, factors: Iterable[tuple[Polynomial, int]], *, copies: int = 1) -> None:
        """Refuse a product of powers whose expansion, or so many like it, would not fit in memory."""
        sparse, bits, degrees = 1, 0, [0] * len(self.generators)
        for polynomial, exponent in factors:
            length = max(len(polynomial), 1)
            sparse *= comb(length - 1 + exponent, exponent) if min(length, exponent) < 100 else 10**100
            bits += exponent * (self.bits(polynomial) - 1 + (length - 1).bit_length())
            degrees = [old + exponent * max(new, 0) for old, new in zip(degrees, self.degrees(polynomial))]
        dense = 1
        for degree in degrees:
            dense *= degree + 1
        terms = dense if self.is_line else min(sparse, dense, comb(sum(degrees) + len(degrees), len(degrees)))
        fix = "Give some symbols a value, or use fewer points or a lower power."
        limits.require(terms, limits.TERM_PRODUCTS, "the number of terms of an expanded polynomial", fix)
        require_polynomial("an expanded polynomial", copies * terms, bits, products=1 if self.is_line else 4)


@lru_cache(maxsize=4096)
def ring_of(generators: tuple[Generator, ...]) -> Ring:
    return Ring(generators)


@lru_cache(maxsize=4096)
def joined(first: Ring, second: Ring) -> Ring:
    generators = sorted({*first.generators, *second.generators})
    if sum(generator.kind != "symbol" for generator in generators) > _MOST_ATOMS:
        raise UndecidedError(f"exact algebra on more than {_MOST_ATOMS} irrational terms is out of reach")
    return ring_of(tuple(generators))
