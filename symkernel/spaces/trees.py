"""Exact values as trees, so that they can be written into a problem file or typeset."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from flint import fmpq

from symkernel.errors import UndecidedError
from symkernel.evaluation.function import Function
from symkernel.exact.numbers.printing import tidy_factors
from symkernel.exact.numbers.quotient import Quotient, Scalar, symbol
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.ring import Generator, Polynomial, Ring
from symkernel.language.tree import Node, call, name, number, product_of
from symkernel.spaces.kernel import Sections

Weighted = Sequence[tuple[Scalar, Sequence[Node]]]


def coordinate_names(dimension: int) -> list[str]:
    return ["x"] if dimension == 1 else [f"x{place}" for place in range(1, dimension + 1)]


def scalar_tree(value: Scalar, *, factored: bool = False) -> Node:
    value = tidied(value)
    if type(value) is fmpq:
        return number(value)
    if type(value) is not Quotient:
        raise UndecidedError("only an enclosure of this number is known")
    constant, factors = tidy_factors(value, always=factored)
    if len(factors) == 1 and factors[0][1] == 1:
        return _polynomial_tree(value.ring, factors[0][0] * constant)
    above = [raised(_polynomial_tree(value.ring, f), e) for f, e in factors if e > 0]
    below = [raised(_polynomial_tree(value.ring, f), -e) for f, e in factors if e < 0]
    return signed_sum([(constant < 0, _monomial(abs(constant), above, below))])


def raised(base: Node, exponent: int) -> Node:
    return base if exponent == 1 else Node("power", [base, number(exponent)])


def _monomial(size: fmpq, above: list[Node], below: Sequence[Node] = ()) -> Node:
    top = above if size.p == 1 and above else [number(size.p), *above]
    bottom = list(below) if size.q == 1 else [number(size.q), *below]
    return Node("product", [*top, product_of(bottom)], ("*",) * len(top) + ("/",)) if bottom else product_of(top)


def signed_sum(terms: Sequence[tuple[bool, Node]]) -> Node:
    """Each term comes with whether it is subtracted."""
    if not terms:
        return number(0)
    (is_negative, first), *rest = terms
    if is_negative and first.kind == "product":
        first = first.rebuilt([Node("negative", first.children[:1]), *first.children[1:]])
    elif is_negative:
        first = Node("negative", [first])
    return (
        Node("sum", [first, *(term for _, term in rest)], ("+", *("+-"[minus] for minus, _ in rest))) if rest else first
    )


def _polynomial_tree(ring: Ring, polynomial: Polynomial) -> Node:
    generators = list(map(_generator_tree, ring.generators))
    return signed_sum(
        [
            (coefficient < 0, _monomial(abs(coefficient), [raised(g, k) for g, k in zip(generators, exponents) if k]))
            for exponents, coefficient in ring.terms(polynomial)
        ]
    )


def _generator_tree(generator: Generator) -> Node:
    if generator.kind == "root":
        minimal, index = generator.arguments
        return call("root", _polynomial_tree(symbol("z").ring, minimal), number(index))
    return call(generator.kind, *map(scalar_tree, generator.arguments)) if generator.arguments else name(generator.text)


def combination(pairs: Weighted) -> Node:
    """A sum of weights times products of trees."""
    terms = []
    for weight, factors in pairs:
        if type(weight) is not fmpq:
            terms.append((False, product_of([scalar_tree(weight), *factors])))
        elif weight:
            terms.append((weight < 0, _monomial(abs(weight), list(factors))))
    return signed_sum(terms)


def point_tree(point: Sequence[Scalar]) -> Node:
    return scalar_tree(point[0]) if len(point) == 1 else Node("list", list(map(scalar_tree, point)))


def function_tree(function: Function, combination: Callable[[Weighted], Node] = combination) -> Node:
    """A polynomial from its lowest term up, or else a combination of sections K(x, u)."""
    if found := function.in_monomials():
        names = list(map(name, coordinate_names(function.dimension)))
        monomials = [[raised(x, k) for x, k in zip(names, exponents) if k] for exponents in found[0].exponents]
        return combination(list(zip(found[1].entries, monomials)))
    pairs: list[tuple[Scalar, Sequence[Node]]] = []
    for basis, weights in function.parts:
        if not isinstance(basis, Sections):
            raise UndecidedError("this function is known only by its values")
        pairs += zip(weights.entries, ([call("K", name("x"), point_tree(point))] for point in basis.points.rows()))
    return combination(pairs)
