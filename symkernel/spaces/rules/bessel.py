"""The Matérn profile of any order, as a mixture of Gaussians."""

from __future__ import annotations

from symkernel.exact.numbers.case import NONNEGATIVE, POSITIVE
from symkernel.exact.numbers.quotient import ONE
from symkernel.exact.numbers.scalars import is_surely
from symkernel.language.arguments import sides
from symkernel.language.building import literal, number, power
from symkernel.language.operators import POWER
from symkernel.language.terms import Term
from symkernel.spaces.rules.negative import NegativeTypes
from symkernel.spaces.rules.shapes import KernelDomain, Prover, Reason, constant, factored


def bessel(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    """matern_profile(nu, s) is a mean of exp(-s^2/(4*t)) over t > 0, and each is a kernel by Schoenberg's theorem."""
    if not term.is_word("matern_profile"):
        return None
    order, argument = term.parts
    if sides(order) or not is_surely(constant(order), POSITIVE):
        return None
    if (square := _square(argument)) is None:
        return None
    inner = NegativeTypes(domain, kernel).with_signs(square, NONNEGATIVE)
    return inner and Reason("a Matérn kernel of any order, a mixture of Gaussians", term, (inner,), "strict")


def _square(term: Term) -> Term | None:
    """The square, but for a constant factor >= 0. Where it is defined and not negative, the term is defined too."""
    _, factors = factored(term)
    if len(factors) != 1:
        return None
    (own,) = factors
    if own.is_word("abs"):
        return _square(own.parts[0])
    if own.is_word("sqrt"):
        return own.parts[0]
    # A fractional power needs a base that is not negative, which its square may not ask for.
    if own.word is POWER and (exponent := literal(own.parts[1])) is not None and exponent.q != 1:
        if exponent == ONE / 2:
            return own.parts[0]
        if exponent.q > 2 or own.parts[0].is_word("abs", "dist"):
            return power(own.parts[0], number(2 * exponent))
    return power(own, 2)
