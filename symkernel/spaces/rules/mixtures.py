"""Completely monotone functions of a function N of negative type. Each is a mixture of the kernels exp(-t*N)."""

from __future__ import annotations

from symkernel.exact.numbers.case import NEGATIVE, NONNEGATIVE, POSITIVE
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import is_surely, is_zero, total
from symkernel.language.arguments import sides
from symkernel.language.building import ONE, difference, negative, product_of, sum_of, word
from symkernel.language.operators import POWER, SUM
from symkernel.language.terms import Term
from symkernel.spaces.rules.negative import NegativeTypes, affine_in, divisor, guarded_fraction
from symkernel.spaces.rules.shapes import (
    KernelDomain,
    Prover,
    Reason,
    constant,
    distributed,
    factored,
    proportion,
    summands,
)
from symkernel.spaces.rules.symmetric import total_of


def mixture(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    types = NegativeTypes(domain, kernel)
    if term.is_word("exp"):
        return _exponential(term, term.parts[0], types)
    if term.word is POWER:
        return _power(term, types)
    if term.is_word("log") or (term.word is SUM and term.uses("log")):
        return _logarithm(term, types)
    return _bernstein_quotient(term, types) or _harmonic_mean(term, domain)


def _exponential(term: Term, exponent: Term, types: NegativeTypes) -> Reason | None:
    inner = types.of_any_sign(total_of(summands(exponent), negated=True))
    return inner and Reason("exp(-N) for N of negative type", term, (inner,), "strict")


def _power(term: Term, types: NegativeTypes) -> Reason | None:
    base, exponent = term.parts
    if not sides(base):
        return _exponential(term, product_of([word("log", base), exponent]), types)
    if sides(exponent) or not is_surely(constant(exponent), NEGATIVE):
        return None
    while base.word is POWER and not sides(base.parts[1]) and is_surely(constant(base.parts[1]), POSITIVE):
        base = base.parts[0]
    inner = types.with_signs(base, POSITIVE)
    return inner and Reason("a negative power of a positive function of negative type", term, (inner,), "strict")


def _logarithm(term: Term, types: NegativeTypes) -> Reason | None:
    """log(a + b/N) with a >= 1 and b >= 0 is log(a), plus the integral of 1/(N + t) over t from 0 to b/a."""
    found = _as_ratio(term)
    if found is None:
        return None
    (a, b), below, others = found
    if not (is_surely(a - 1, NONNEGATIVE) and is_surely(b, NONNEGATIVE) and all(map(types.of_any_sign, others))):
        return None
    inner = types.with_signs(below, POSITIVE)
    return inner and Reason("log(1 + c/N) for a positive N of negative type", term, (inner,))


def _as_ratio(term: Term) -> tuple[tuple[Scalar, Scalar], Term, list[Term]] | None:
    """The a, b and N if the formula is log(a + b/N), and the other parts that must be defined."""
    if term.word is SUM:
        if sorted(term.marks) != ["+", "-"] or not all(part.is_word("log") for part in term.parts):
            return None
        above, below = (term.parts[term.marks.index(mark)].parts[0] for mark in "+-")
        return (line, below, [above]) if (line := affine_in(above, below)) else None
    terms = distributed(term.parts[0])
    varying = [(scale, factors) for scale, factors in terms if factors]
    if len(varying) != 1:
        return None
    (scale, factors), floor = varying[0], total([scale for scale, factors in terms if not factors])
    divisors, others = list(filter(None, map(divisor, factors))), [own for own in factors if not divisor(own)]
    if len(divisors) != 1 or (line := affine_in(product_of(others), divisors[0])) is None:
        return None
    return (floor + scale * line[0], scale * line[1]), divisors[0], [product_of(others)]


def _bernstein_quotient(term: Term, types: NegativeTypes) -> Reason | None:
    """(1 - exp(-c*N))/N and log(1 + c*N)/N are the integrals of exp(-t*N) and 1/(1 + t*N) over t from 0 to c."""
    if not term.uses("exp", "log"):
        return None
    scale, factors = factored(term)
    if len(factors) != 2:
        return None
    above, inverse = factors[::-1] if divisor(factors[0]) else factors
    if (below := divisor(inverse)) is None:
        return None
    if above.is_word("log"):
        multiple = difference(above.parts[0], ONE)
    else:
        terms = sorted(distributed(above), key=lambda own: len(own[1]))
        if [len(own) for _, own in terms] != [0, 1] or not terms[1][1][0].is_word("exp"):
            return None
        if not is_zero(terms[0][0] + terms[1][0]):
            return None
        scale, multiple = scale * terms[0][0], negative(terms[1][1][0].parts[0])
    rate = proportion(multiple, below)
    if rate is None or not (is_surely(rate, NONNEGATIVE) and is_surely(scale, NONNEGATIVE)):
        return None
    inner = types.of_any_sign(multiple) and types.with_signs(below, POSITIVE)
    return inner and Reason("a completely monotone function of a positive N of negative type", term, (inner,))


def _harmonic_mean(term: Term, domain: KernelDomain) -> Reason | None:
    """g(x)*g(y)/(g(x) + g(y)) with 0 for 0/0. It is a kernel where g > 0, and its other rows are zero."""
    if (found := guarded_fraction(term, domain)) is None:
        return None
    above, below = found
    if len(above) != 2 or not domain.are_twins(above[0], above[1]) or proportion(sum_of(above), below) is None:
        return None
    return Reason("the additive chi-squared kernel, with 0 where it has no value", term)
