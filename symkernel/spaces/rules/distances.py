"""Functions of negative type, such as distances. By Schoenberg's theorem, exp(-N) is a kernel for each such N.

Every function recognised here is constant on the diagonal, and nowhere less than that constant, which is not negative.
"""

from __future__ import annotations

from typing import NamedTuple

from symkernel.evaluation.arguments import on_diagonal, sides
from symkernel.evaluation.function import Monomials
from symkernel.exact.matrices.definiteness import is_semidefinite
from symkernel.exact.numbers.case import NONNEGATIVE, POSITIVE
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import is_surely, is_zero, total
from symkernel.language.tree import Node, literal, number, product_of, sum_of
from symkernel.spaces.expansion import Expansion
from symkernel.spaces.rules.shapes import Ground, Reason, constant, distributed, factored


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


def negative_type(node: Node, ground: Ground) -> NegativeType | None:
    terms = distributed(node)
    if len(terms) == 1 and terms[0][1] == [node]:
        return _simple(node, ground) or _polynomial(node, ground)
    floor = total([scale for scale, factors in terms if not factors])
    parts = []
    for scale, factors in terms:
        if factors:
            found = _simple(product_of(factors), ground) if is_surely(scale, NONNEGATIVE) else None
            if found is None:
                return _polynomial(node, ground)
            parts.append(found._replace(is_positive=found.is_positive and is_surely(scale, POSITIVE)))
    if not is_surely(floor, NONNEGATIVE):
        return None
    reason = Reason(
        "a sum of functions of negative type, with weights that are not negative", node, tuple(p.reason for p in parts)
    )
    is_positive = is_surely(floor, POSITIVE) or any(part.is_positive for part in parts)
    is_euclidean = all(factors for _, factors in terms) and all(part.is_euclidean for part in parts)
    return NegativeType(parts[0].reason if len(terms) == len(parts) == 1 else reason, is_positive, is_euclidean)


def is_distance(node: Node, ground: Ground) -> bool:
    """Whether it is the Euclidean distance between images of x and y."""
    if node.is_call("dist"):
        return len(node.children) == 2 and ground.are_twins(node.children[0], node.children[1])
    if len(node.children) != 1:
        return False
    if node.is_call("sqrt"):
        return (inner := negative_type(node.children[0], ground)) is not None and inner.is_euclidean
    return node.is_call("abs") and ground.is_difference(node.children[0])


def is_angle(node: Node, ground: Ground) -> bool:
    """Whether it is g(x) - g(y) for a real g, up to its sign."""
    _, factors = factored(node)
    if len(factors) == 1 and factors[0].is_call("abs", "dist") and is_distance(factors[0], ground):
        is_on_the_line = ground.domain.dimension == 1 and not ground.any_dimension
        return factors[0].label == "abs" or (
            is_on_the_line and all(side.kind == "name" for side in factors[0].children)
        )
    return ground.is_difference(node)


def _simple(node: Node, ground: Ground) -> NegativeType | None:
    parts = node.children
    if node.is_call("dist2", "dist1") and len(parts) == 2 and ground.are_twins(parts[0], parts[1]):
        return NegativeType(Reason("a distance, which is of negative type", node), is_euclidean=node.label == "dist2")
    if node.is_call("dot") and len(parts) == 2 and parts[0] == parts[1] and ground.is_difference(parts[0]):
        return NegativeType(Reason("a squared distance, which is of negative type", node), is_euclidean=True)
    if node.is_call("dist", "abs") and is_distance(node, ground):
        return NegativeType(Reason("a distance, which is of negative type", node))
    if node.is_call("sqrt") and len(parts) == 1 and (inner := negative_type(parts[0], ground)):
        return NegativeType(Reason("a root of a function of negative type", node, (inner.reason,)), inner.is_positive)
    if node.is_call("log") and len(parts) == 1 and (inner := negative_type(sum_of([parts[0], number(-1)]), ground)):
        return NegativeType(Reason("log(1 + N) for N of negative type", node, (inner.reason,)))
    return _power(node, ground) if node.kind == "power" and not sides(parts[1]) else None


def _power(node: Node, ground: Ground) -> NegativeType | None:
    base, exponent = node.children[0], constant(node.children[1])
    is_square = literal(node.children[1]) == 2
    if is_square and (ground.is_difference(base) or is_distance(base, ground)):
        return NegativeType(Reason("a squared distance, which is of negative type", node), is_euclidean=True)
    if is_square and base.is_call("sin") and len(base.children) == 1 and is_angle(base.children[0], ground):
        return NegativeType(Reason("a squared distance between points of a circle", node), is_euclidean=True)
    if not is_surely(exponent, POSITIVE):
        return None
    if is_distance(base, ground) and is_surely(2 - exponent, NONNEGATIVE):
        return NegativeType(Reason("a distance to a power of at most 2, which is of negative type", node))
    if is_surely(1 - exponent, NONNEGATIVE) and (inner := negative_type(base, ground)):
        return NegativeType(Reason("a root of a function of negative type", node, (inner.reason,)), inner.is_positive)
    return None


def _polynomial(node: Node, ground: Ground) -> NegativeType | None:
    """A squared distance that has been multiplied out."""
    expansion, diagonal = ground.expansion(node), ground.expansion(on_diagonal(node))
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
        Reason("a squared distance plus a constant, multiplied out", node), is_surely(floor, POSITIVE), is_zero(floor)
    )
