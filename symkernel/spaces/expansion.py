"""A polynomial formula as `phi(x).T @ Sigma @ phi(y)`, with phi a column of monomials."""

from __future__ import annotations

from math import comb, inf, prod
from typing import NamedTuple

from symkernel import limits
from symkernel.evaluation.arguments import bound, sides
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.function import Basis, Monomials
from symkernel.evaluation.operators import as_scalar
from symkernel.exact.deciding.signs import exactly
from symkernel.exact.matrices.matrix import DiagonalMatrix, Matrix, column, matrix, require_cells
from symkernel.exact.numbers.case import current
from symkernel.exact.numbers.elementary import substitute
from symkernel.exact.numbers.quotient import ZERO, Scalar, coefficients_in
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.ring import Exponents
from symkernel.exact.numbers.scalars import as_integer
from symkernel.language.tree import Node
from symkernel.spaces.domain import Domain


class Expansion(NamedTuple):
    basis: Basis
    sigma: Matrix


class Extent(NamedTuple):
    """Upper bounds for a polynomial in the arguments."""

    terms: float
    degree: int


def extent(node: Node, dimension: int) -> Extent | None:
    """How large the expansion can be, or None if the formula is not written as a polynomial in its arguments."""
    if not sides(node):
        return Extent(1, 0)
    if node.kind in ("name", "item"):
        return None if any(map(sides, node.children)) else Extent(1, 1)
    parts = [found for child in node.children if (found := extent(child, dimension))]
    if len(parts) < len(node.children):
        return None
    if node.kind in ("sum", "negative", "transpose", "list"):
        return Extent(sum(part.terms for part in parts), max(part.degree for part in parts))
    if node.kind == "product" or node.is_call("dot"):
        signs = node.label if node.kind == "product" else ("*", "@")
        if any(sign == "/" and part.degree for sign, part in zip(signs, parts)):
            return None
        return _capped(
            prod(p.terms for p in parts) * dimension ** signs.count("@"), sum(p.degree for p in parts), dimension
        )
    if node.is_call("dist2"):
        return _capped(dimension * sum(p.terms for p in parts) ** 2, 2 * max(p.degree for p in parts), dimension)
    if node.kind == "power" and not parts[1].degree:
        exponent = as_integer(Evaluator().value(node.children[1]))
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


def expand(formula: Node, domain: Domain) -> Expansion:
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


def _coefficients(formula: Node, domain: Domain) -> dict[Exponents, Scalar]:
    arguments = bound("x", domain.symbolic_point("x")) | bound("y", domain.symbolic_point("y"))
    value = as_scalar(Evaluator(arguments).value(formula), "a kernel's value")
    terms = coefficients_in(value, domain.symbol_names("x") + domain.symbol_names("y"))
    if any(getattr(term, "ring", None) and term.ring.has_atoms for term in terms.values()):
        current().note_mode()
        return {key: tidied(term) for key, term in terms.items()}
    return terms
