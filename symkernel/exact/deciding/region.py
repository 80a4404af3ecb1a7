"""What a list of constraints evidently implies, found by looking signs up and never by solving."""

from __future__ import annotations

from collections.abc import Iterable

from symkernel.exact.numbers.case import ANY_SIGN, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Constraint, mirrored
from symkernel.exact.numbers.ring import Generator, Polynomial, Ring
from symkernel.exact.numbers.scalars import rational_sign

_SIGNS_OF_ATOMS = {"exp": POSITIVE, "pi": POSITIVE, "sqrt": NONNEGATIVE, "abs": NONNEGATIVE}


def normalised(constraint: Constraint) -> Constraint:
    """The same constraint on a primitive polynomial in its own generators, so that repeats can be recognised."""
    ring, polynomial = constraint.ring.trim(constraint.polynomial)
    content = ring.content(polynomial)
    signs = constraint.signs if content > 0 else mirrored(constraint.signs)
    return Constraint(ring, polynomial if content == 1 else polynomial / content, signs, constraint.proved)


class Region:
    """A conjunction of normalised constraints."""

    def __init__(self, constraints: Iterable[Constraint] = ()) -> None:
        self._by_ring: dict[tuple[Generator, ...], list[Constraint]] = {}
        self._generator_signs: dict[Generator, int] = {}
        for constraint in constraints:
            self.add(constraint)

    def add(self, constraint: Constraint) -> None:
        ring = constraint.ring
        self._by_ring.setdefault(ring.generators, []).append(constraint)
        if ring.is_line and constraint.polynomial.degree() == 1:
            # From g - r > 0 with r >= 0 follows g > 0, and likewise below zero.
            signs, root = constraint.signs, rational_sign(-constraint.polynomial[0])
            if root != NULL:
                signs = ANY_SIGN if signs & mirrored(root) else root
            self._generator_signs[ring.generators[0]] = self._signs_of(ring.generators[0]) & signs

    def signs(self, ring: Ring, polynomial: Polynomial) -> int:
        """The signs that a normalised polynomial may have."""
        signs = self._signs_by_terms(ring, polynomial)
        if signs not in (POSITIVE, NEGATIVE):
            for known in self._by_ring.get(ring.generators, ()):
                if known.polynomial == polynomial:
                    signs &= known.signs
        return signs

    def _signs_of(self, generator: Generator) -> int:
        return self._generator_signs.get(generator, _SIGNS_OF_ATOMS.get(generator.kind, ANY_SIGN))

    def _signs_by_terms(self, ring: Ring, polynomial: Polynomial) -> int:
        """A sum of terms that all lean one way leans that way."""
        own = [self._signs_of(generator) for generator in ring.generators]
        if own.count(POSITIVE) == len(own):
            coefficients = (polynomial.numer() if ring.is_line else polynomial).coeffs()
            return POSITIVE if min(coefficients) >= 0 else ANY_SIGN
        seen, may_vanish = 0, True
        for exponents, coefficient in ring.terms(polynomial):
            term = rational_sign(coefficient)
            for signs, exponent in zip(own, exponents):
                if exponent:
                    term = _times(term, signs if exponent % 2 else signs & NULL | (POSITIVE if signs & NONZERO else 0))
            seen |= term & NONZERO
            may_vanish &= bool(term & NULL)
            if seen == NONZERO and len(polynomial) > 1:
                return ANY_SIGN
        return seen | (NULL if may_vanish else 0)


def _times(left: int, right: int) -> int:
    signs = (left | right) & NULL
    return signs | (right & NONZERO if left & POSITIVE else 0) | (mirrored(right) & NONZERO if left & NEGATIVE else 0)
