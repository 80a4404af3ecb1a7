"""Monotone functions of a minimum or a maximum. Each is Brownian motion on another clock."""

from __future__ import annotations

from symkernel.exact.numbers.case import ANY_SIGN, NONNEGATIVE, NONPOSITIVE, POSITIVE
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import holds, is_surely
from symkernel.language.arguments import on_diagonal, sides
from symkernel.language.building import (
    ZERO,
    difference,
    is_scalar_product,
    negative,
    number,
    product_of,
    quotient,
    word,
)
from symkernel.language.canonical import canonical
from symkernel.language.operators import NEGATIVE, POWER, SUM
from symkernel.language.substitution import rewrite
from symkernel.language.terms import Binder, Term, Variable
from symkernel.spaces.rules.shapes import KernelDomain, Prover, Reason, constant, factored, signed_terms
from symkernel.spaces.rules.symmetric import has_signs, value_at

_INCREASING = ("exp", "log", "sqrt", "tanh", "sinh", "atan", "asin", "erf")
_TRANSCENDENTAL = ("exp", "log", "tanh", "sinh", "cosh", "sin", "cos", "atan", "asin", "acos", "erf")
_HALF_TURN = word("pi")
_RIGHT = quotient(_HALF_TURN, number(2))


def monotone(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    """h(min(u, v)) is min(h(u), h(v)) if h increases, and so is h(max(u, v)) if h decreases."""
    if not term.uses("min", "max"):
        return None
    nested = rewrite(term, _paired)
    extreme = next((part for part in nested.walk() if _is_extreme(part)), None)
    if (
        extreme is None
        or not _depends_only_on(nested, extreme)
        or not domain.are_twins(extreme.parts[0], extreme.parts[1])
    ):
        return None
    # The extreme is one of its two arguments, so the diagonal has every value of h and of its parts.
    if not has_signs(on_diagonal(nested), ANY_SIGN, domain):
        return None
    sign, profile = 1 if extreme.is_word("min") else -1, _Profile(extreme, domain)
    if not profile.has(nested, NONNEGATIVE) or not (profile.moves(nested, sign) or profile.is_ordered(nested, sign)):
        return None
    return Reason("an increasing function of a minimum, or a decreasing one of a maximum, with no negative value", term)


def _paired(term: Term) -> Term:
    """min(u, v, c) as min(min(u, v), c)."""
    if not term.is_word("min", "max") or term.marks or len(varying := [own for own in term.parts if sides(own)]) != 2:
        return term
    others = [own for own in term.parts if not sides(own)]
    return term.rebuilt([term.rebuilt(varying), *others]) if others else term


def _is_extreme(term: Term) -> bool:
    return (
        term.is_word("min", "max") and not term.marks and sorted(map(sorted, map(sides, term.parts))) == [["x"], ["y"]]
    )


def _depends_only_on(term: Term, extreme: Term) -> bool:
    if not sides(term) or (term.word is extreme.word and canonical(term) == canonical(extreme)):
        return True
    return not isinstance(term, Variable | Binder) and all(_depends_only_on(part, extreme) for part in term.parts)


def _angle(term: Term) -> Term:
    """The angle whose sine a sine or a cosine is."""
    return term.parts[0] if term.is_word("sin") else difference(_RIGHT, term.parts[0])


class _Profile:
    """Formulas as functions of one extreme, on the set of its values. That need not be an interval."""

    def __init__(self, extreme: Term, domain: KernelDomain) -> None:
        self.extreme, self.domain = extreme, domain

    def has(self, term: Term, signs: int) -> bool:
        if signs == NONNEGATIVE and term.is_word("sin", "cos") and self._is_within(_angle(term), ZERO, _HALF_TURN):
            return True
        return has_signs(on_diagonal(term), signs, self.domain)

    def _is_within(self, term: Term, low: Term, high: Term) -> bool:
        return self.has(difference(term, low), NONNEGATIVE) and self.has(difference(high, term), NONNEGATIVE)

    def moves(self, term: Term, sign: int) -> bool:
        """Whether sign times the formula never decreases, by the way it is built."""
        parts = term.parts
        if not sides(term):
            return True
        if _is_extreme(term):
            return sign > 0
        if term.word is SUM or (term.is_word("min", "max") and not term.marks):
            return all(self.moves(part, sign) for part in (signed_terms(term) if term.word is SUM else parts))
        if term.word is NEGATIVE or is_scalar_product(term):
            scale, factors = factored(term)
            inner = self._signed(scale, sign)
            are_sizes = len(factors) == 1 or all(self.has(factor, NONNEGATIVE) for factor in factors)
            return inner is not None and are_sizes and all(self.moves(factor, inner) for factor in factors)
        if term.word is POWER:
            return self._power_moves(parts[0], parts[1], sign)
        if term.is_word("abs", "cosh"):
            return self.moves(parts[0], sign) and self.has(parts[0], NONNEGATIVE)
        if term.is_word("sin", "cos"):
            return self.moves(_angle(term), sign) and self._is_within(_angle(term), negative(_RIGHT), _RIGHT)
        return term.is_word(*_INCREASING) and self.moves(parts[0], sign)

    def _power_moves(self, base: Term, exponent: Term, sign: int) -> bool:
        if not sides(base):
            return self.has(base, POSITIVE) and self.moves(product_of([word("log", base), exponent]), sign)
        inner = None if sides(exponent) else self._signed(constant(exponent), sign)
        return inner is not None and self.moves(base, inner) and self.has(base, NONNEGATIVE)

    @staticmethod
    def _signed(factor: Scalar, sign: int) -> int | None:
        return sign if is_surely(factor, NONNEGATIVE) else -sign if is_surely(factor, NONPOSITIVE) else None

    def is_ordered(self, term: Term, sign: int) -> bool:
        """The same as `moves`, by comparing the values at any two points. That is for algebraic formulas."""
        if term.uses(*_TRANSCENDENTAL) or self.domain.differs_by_dimension(term):
            return False

        def is_in_order(u: list[Scalar], v: list[Scalar]) -> bool:
            step = value_at(self.extreme, v, v) - value_at(self.extreme, u, u)
            return not holds(step, POSITIVE) or holds((value_at(term, v, v) - value_at(term, u, u)) * sign, NONNEGATIVE)

        return self.domain.points.at_all_pairs(is_in_order)
