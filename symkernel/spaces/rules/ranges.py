"""Proofs that a formula in both arguments is defined, and has a sign, at every pair of points of the domain."""

from __future__ import annotations

from symkernel.exact.numbers.case import ANY_SIGN, NONNEGATIVE, NONZERO, POSITIVE
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import as_integer, holds, is_surely
from symkernel.language.arguments import sides
from symkernel.language.building import is_scalar_product
from symkernel.language.operators import NEGATIVE, POWER, SUM
from symkernel.language.terms import Term
from symkernel.spaces.rules.shapes import KernelDomain, constant, is_total


class Ranges:
    """Signs are POSITIVE, NONNEGATIVE, NONZERO or ANY_SIGN. Each includes that the formula is defined."""

    def __init__(self, domain: KernelDomain) -> None:
        self.domain = domain
        self._known: dict[tuple[Term, int], bool] = {}

    def has(self, term: Term, signs: int) -> bool:
        """True only if that is proved. Only a number may be asked for more than ANY_SIGN."""
        if (term, signs) not in self._known:
            self._known[term, signs] = self._proves(term, signs)
        return self._known[term, signs]

    def has_power(self, base: Term, exponent: Scalar, signs: int) -> bool:
        """The same for `base^exponent`."""
        if (whole := as_integer(exponent)) is None:
            may_vanish = signs in (ANY_SIGN, NONNEGATIVE) and is_surely(exponent, POSITIVE)
            return self.has(base, NONNEGATIVE if may_vanish else POSITIVE)
        needed = signs if whole % 2 else {POSITIVE: NONZERO, NONNEGATIVE: ANY_SIGN}.get(signs, signs)
        return self.has(base, needed & NONZERO if whole < 0 else needed)

    def _proves(self, term: Term, signs: int) -> bool:
        if signs == ANY_SIGN and is_total(term):
            return True
        if not sides(term):
            return is_surely(constant(term), signs)
        if self._by_shape(term, signs) or (signs == NONZERO and self._by_shape(term, POSITIVE)):
            return True
        return len(sides(term)) == 1 and self.domain.is_everywhere(
            term, lambda value: signs == ANY_SIGN or holds(value, signs)
        )

    def _by_shape(self, term: Term, signs: int) -> bool:
        parts = term.parts

        def each(own: int) -> bool:
            return all(self.has(part, own) for part in parts)

        if term.word is POWER and not sides(parts[1]):
            return self.has_power(parts[0], constant(parts[1]), signs)
        if is_scalar_product(term):
            return all(self.has(own, signs if mark == "*" else signs & NONZERO) for mark, own in zip(term.marks, parts))
        if term.word is NEGATIVE:
            return signs in (ANY_SIGN, NONZERO) and each(signs)
        if term.is_word("exp"):
            return each(ANY_SIGN)
        if term.is_word("abs"):
            return each(ANY_SIGN if signs in (ANY_SIGN, NONNEGATIVE) else NONZERO)
        if term.is_word("dist", "dist1", "dist2") or (term.is_word("dot") and parts[0] == parts[1]):
            return signs in (ANY_SIGN, NONNEGATIVE) and each(ANY_SIGN)
        if term.is_word("min", "max") and len(parts) > 1 and not term.marks:
            is_lifted = term.is_word("max") and signs != NONZERO and any(self.has(part, signs) for part in parts)
            return each(ANY_SIGN if is_lifted else signs)
        if signs == ANY_SIGN:
            if term.is_word("log"):
                return each(POSITIVE)
            return (term.word is SUM or term.is_word("dot", "sin", "cos", "tanh", "atan", "erf")) and each(ANY_SIGN)
        if term.word is SUM and "-" not in term.marks and signs != NONZERO and each(NONNEGATIVE):
            return signs == NONNEGATIVE or any(self.has(part, POSITIVE) for part in parts)
        return False
