"""Functions of negative type, such as distances. By Schoenberg's theorem, exp(-N) is a kernel for each such N.

Every function recognised here is constant on the diagonal, and nowhere less than that constant, which is not negative.
"""

from __future__ import annotations

from typing import NamedTuple

from symkernel.evaluation.function import Monomials
from symkernel.exact.matrices.definiteness import is_semidefinite
from symkernel.exact.numbers.case import NONNEGATIVE, POSITIVE
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import is_surely, is_zero, total
from symkernel.language.arguments import on_diagonal, sides
from symkernel.language.building import literal, number, product_of, sum_of
from symkernel.language.operators import POWER
from symkernel.language.terms import Term, Variable
from symkernel.spaces.expansion import Expansion
from symkernel.spaces.rules.shapes import KernelDomain, Reason, constant, distributed, factored


class NegativeType(NamedTuple):
    """`is_euclidean`: it is the squared distance between images of x and y in a Euclidean space."""

    reason: Reason
    is_positive: bool = False
    is_euclidean: bool = False


def is_conditionally_semidefinite(expansion: Expansion, sign: Scalar) -> bool:
    """Whether sign times the polynomial is a kernel plus g(x) + g(y) for some g."""
    assert isinstance(expansion.basis, Monomials)
    kept = [place for place, exponents in enumerate(expansion.basis.exponents) if any(exponents)]
    return expansion.sigma.is_symmetric() and is_semidefinite(expansion.sigma.select(kept, kept).scaled(sign))


def negative_type(term: Term, domain: KernelDomain) -> NegativeType | None:
    terms = distributed(term)
    if len(terms) == 1 and terms[0][1] == [term]:
        return _simple(term, domain) or _polynomial(term, domain)
    floor = total([scale for scale, factors in terms if not factors])
    parts = []
    for scale, factors in terms:
        if factors:
            found = _simple(product_of(factors), domain) if is_surely(scale, NONNEGATIVE) else None
            if found is None:
                return _polynomial(term, domain)
            parts.append(found._replace(is_positive=found.is_positive and is_surely(scale, POSITIVE)))
    if not is_surely(floor, NONNEGATIVE):
        return None
    reason = Reason(
        "a sum of functions of negative type, with weights that are not negative", term, tuple(p.reason for p in parts)
    )
    is_positive = is_surely(floor, POSITIVE) or any(part.is_positive for part in parts)
    is_euclidean = all(factors for _, factors in terms) and all(part.is_euclidean for part in parts)
    return NegativeType(parts[0].reason if len(terms) == len(parts) == 1 else reason, is_positive, is_euclidean)


def is_distance(term: Term, domain: KernelDomain) -> bool:
    """Whether it is the Euclidean distance between images of x and y."""
    if term.is_word("dist"):
        return domain.are_twins(term.parts[0], term.parts[1])
    if term.is_word("sqrt"):
        return (inner := negative_type(term.parts[0], domain)) is not None and inner.is_euclidean
    return term.is_word("abs") and domain.is_difference(term.parts[0])


def is_angle(term: Term, domain: KernelDomain) -> bool:
    """Whether it is g(x) - g(y) for a real g, up to its sign."""
    _, factors = factored(term)
    if len(factors) == 1 and factors[0].is_word("abs", "dist") and is_distance(factors[0], domain):
        is_on_the_line = domain.points.dimension == 1 and not domain.any_dimension
        return factors[0].is_word("abs") or (
            is_on_the_line and all(isinstance(side, Variable) for side in factors[0].parts)
        )
    return domain.is_difference(term)


def _simple(term: Term, domain: KernelDomain) -> NegativeType | None:
    parts = term.parts
    if term.is_word("dist2", "dist1") and domain.are_twins(parts[0], parts[1]):
        return NegativeType(Reason("a distance, which is of negative type", term), is_euclidean=term.is_word("dist2"))
    if term.is_word("dot") and parts[0] == parts[1] and domain.is_difference(parts[0]):
        return NegativeType(Reason("a squared distance, which is of negative type", term), is_euclidean=True)
    if term.is_word("dist", "abs") and is_distance(term, domain):
        return NegativeType(Reason("a distance, which is of negative type", term))
    if term.is_word("sqrt") and (inner := negative_type(parts[0], domain)):
        return NegativeType(Reason("a root of a function of negative type", term, (inner.reason,)), inner.is_positive)
    if term.is_word("log") and (inner := negative_type(sum_of([parts[0], number(-1)]), domain)):
        return NegativeType(Reason("log(1 + N) for N of negative type", term, (inner.reason,)))
    return _power(term, domain) if term.word is POWER and not sides(parts[1]) else None


def _power(term: Term, domain: KernelDomain) -> NegativeType | None:
    base, exponent = term.parts[0], constant(term.parts[1])
    is_square = literal(term.parts[1]) == 2
    if is_square and (domain.is_difference(base) or is_distance(base, domain)):
        return NegativeType(Reason("a squared distance, which is of negative type", term), is_euclidean=True)
    if is_square and base.is_word("sin") and is_angle(base.parts[0], domain):
        return NegativeType(Reason("a squared distance between points of a circle", term), is_euclidean=True)
    if not is_surely(exponent, POSITIVE):
        return None
    if is_distance(base, domain) and is_surely(2 - exponent, NONNEGATIVE):
        return NegativeType(Reason("a distance to a power of at most 2, which is of negative type", term))
    if is_surely(1 - exponent, NONNEGATIVE) and (inner := negative_type(base, domain)):
        return NegativeType(Reason("a root of a function of negative type", term, (inner.reason,)), inner.is_positive)
    return None


def _polynomial(term: Term, domain: KernelDomain) -> NegativeType | None:
    """A squared distance that has been multiplied out."""
    expansion, diagonal = domain.expansion(term), domain.expansion(on_diagonal(term))
    if expansion is None or diagonal is None or not is_conditionally_semidefinite(expansion, -ONE):
        return None
    assert isinstance(diagonal.basis, Monomials)
    coefficients = dict(zip(diagonal.basis.exponents, map(total, diagonal.sigma.rows())))
    floor = total([value for exponents, value in coefficients.items() if not any(exponents)])
    if not all(is_zero(value) for exponents, value in coefficients.items() if any(exponents)) or not is_surely(
        floor, NONNEGATIVE
    ):
        return None
    return NegativeType(
        Reason("a squared distance plus a constant, multiplied out", term), is_surely(floor, POSITIVE), is_zero(floor)
    )
