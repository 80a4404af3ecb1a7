"""A polynomial formula as `phi(x).T @ Sigma @ phi(y)`, with phi a column of monomials."""

from __future__ import annotations

from math import comb, inf, prod
from typing import NamedTuple

from symkernel import limits
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.function import Basis, Monomials
from symkernel.evaluation.operators import as_scalar
from symkernel.evaluation.points import at_point
from symkernel.exact.deciding.signs import exactly
from symkernel.exact.matrices.matrix import DiagonalMatrix, Matrix, column, matrix, require_cells
from symkernel.exact.numbers.case import current
from symkernel.exact.numbers.quotient import ZERO, Scalar, coefficients_in
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.ring import Exponents
from symkernel.exact.numbers.scalars import as_integer
from symkernel.exact.numbers.substitution import substitute
from symkernel.language.arguments import sides
from symkernel.language.operators import INDEX, LIST, NEGATIVE, POWER, PRODUCT, SUM, TRANSPOSE
from symkernel.language.terms import Binder, Term, Variable
from symkernel.spaces.domain import Domain


class Expansion(NamedTuple):
    basis: Basis
    sigma: Matrix


class Extent(NamedTuple):
    """Upper bounds for a polynomial in the arguments."""

    terms: float
    degree: int


def extent(term: Term, dimension: int) -> Extent | None:
    """How large the expansion can be, or None if the formula is not written as a polynomial in its arguments."""
    if not sides(term):
        return Extent(1, 0)
    if isinstance(term, Variable):
        return Extent(1, 1)
    if term.word is INDEX and isinstance(term.parts[0], Variable):
        return None if any(map(sides, term.parts[1:])) else Extent(1, 1)
    if isinstance(term, Binder):
        return None
    parts = [found for part in term.parts if (found := extent(part, dimension))]
    if len(parts) < len(term.parts):
        return None
    if term.word in (SUM, NEGATIVE, TRANSPOSE, LIST):
        return Extent(sum(part.terms for part in parts), max(part.degree for part in parts))
    if term.word is PRODUCT or term.is_word("dot"):
        signs = term.marks if term.word is PRODUCT else ("*", "@")
        if any(sign == "/" and part.degree for sign, part in zip(signs, parts)):
            return None
        return _capped(
            prod(p.terms for p in parts) * dimension ** signs.count("@"), sum(p.degree for p in parts), dimension
        )
    if term.is_word("dist2"):
        return _capped(dimension * sum(p.terms for p in parts) ** 2, 2 * max(p.degree for p in parts), dimension)
    if term.word is POWER and not parts[1].degree:
        exponent = as_integer(Evaluator().value(term.parts[1]))
        if exponent is not None and exponent >= 0:
            limits.require(exponent, limits.EXPONENT, "the exponent")
            return _capped(_choose(parts[0].terms - 1, exponent), parts[0].degree * exponent, dimension)
    return None


def _choose(first: float, second: int) -> float:
    """`comb(first + second, second)`, or infinity where that is far past every limit."""
    if first == inf or min(first, second) > 40:
        return inf
    count = comb(int(first) + second, second)
    return count if count < 10**15 else inf


def _capped(terms: float, degree: int, dimension: int) -> Extent:
    return Extent(min(terms, _choose(2 * dimension, degree)), degree)


def expand(formula: Term, domain: Domain) -> Expansion:
    """For a formula that has an extent."""
    terms = exactly(lambda: _coefficients(formula, domain))
    if current().precision is not None:
        terms = {key: substitute(value, {}) for key, value in terms.items()}
    size = domain.dimension
    basis = Monomials.of([key[:size] for key in terms] + [key[size:] for key in terms])
    count = len(basis.exponents)
    limits.require(count, limits.FEATURES, "the number of monomials of the kernel")
    if all(key[:size] == key[size:] for key in terms):
        return Expansion(basis, DiagonalMatrix(column([terms[exponents * 2] for exponents in basis.exponents])))
    require_cells(count, count)
    return Expansion(
        basis, matrix(count, count, [terms.get(u + v, ZERO) for u in basis.exponents for v in basis.exponents])
    )


def _coefficients(formula: Term, domain: Domain) -> dict[Exponents, Scalar]:
    arguments = at_point("x", domain.symbolic_point("x")) | at_point("y", domain.symbolic_point("y"))
    value = as_scalar(Evaluator(arguments).value(formula), "a kernel's value")
    terms = coefficients_in(value, domain.symbol_names("x") + domain.symbol_names("y"))
    if any(getattr(term, "ring", None) and term.ring.has_atoms for term in terms.values()):
        current().note_mode()
        return {key: tidied(term) for key, term in terms.items()}
    return terms
