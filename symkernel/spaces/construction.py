"""Reasons for a formula to be a kernel, read off the way it is built."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.budget import OutOfTimeError
from symkernel.exact.case import NONNEGATIVE, POSITIVE
from symkernel.exact.constants import exactly
from symkernel.exact.definiteness import is_semidefinite
from symkernel.exact.quotient import ONE, Scalar
from symkernel.exact.scalars import as_integer, divide, is_surely, is_zero
from symkernel.spaces.arguments import bound, sides, swapped
from symkernel.spaces.domain import Domain
from symkernel.spaces.evaluator import Evaluator
from symkernel.spaces.expansion import expand, extent
from symkernel.spaces.operators import Value, as_scalar
from symkernel.syntax.canonical import canonical
from symkernel.syntax.tree import Node, literal, number, product_of

_MOST_TERMS = 200_000
_TOTAL = ("exp", "sin", "cos", "tanh", "abs", "min", "max", "dot", "dist", "dist2")


class Reason(NamedTuple):
    """A rule, the formula that it applies to, and the reasons that it rests on."""

    rule: str
    formula: Node | None = None
    premises: tuple[Reason, ...] = ()


def construction(formula: Node, domain: Domain, *, any_dimension: bool) -> Reason | None:
    """A proof that the formula is a kernel on the domain, if the rules find one."""
    return exactly(lambda: Rules(domain, any_dimension).kernel(formula))


def constant(node: Node) -> Scalar:
    return as_scalar(Evaluator().value(node), "a constant of a kernel")


def signed_terms(node: Node) -> list[Node]:
    return [Node("negative", [term]) if sign == "-" else term for sign, term in zip(node.label, node.children)]


def factored(node: Node) -> tuple[Scalar, list[Node]]:
    """The constant factor of a product, and the factors that depend on the arguments. A divisor becomes a power."""
    if not sides(node):
        return constant(node), []
    if node.kind == "negative":
        scale, factors = factored(node.children[0])
        return -scale, factors
    if node.kind != "product" or "@" in node.label:
        return ONE, [node]
    scale, factors = ONE, []
    for sign, child in zip(node.label, node.children):
        part, inner = factored(child)
        scale = scale * part if sign == "*" else divide(scale, part)
        factors += inner if sign == "*" else [Node("power", [factor, number(-1)]) for factor in inner]
    return scale, factors


def are_twins(first: Node, second: Node) -> bool:
    """Whether the two are g(x) and g(y) for one g, in either order."""
    return len(sides(first)) == 1 and canonical(swapped(first)) == canonical(second)


def _is_positive(node: Node) -> bool:
    """By its shape: an exponential, or a positive constant plus squares."""
    if not sides(node):
        return is_surely(constant(node), POSITIVE)
    if node.kind == "sum" and "-" not in node.label:
        return any(map(_is_positive, node.children)) and all(_is_positive(c) or _is_square(c) for c in node.children)
    return node.is_call("exp") or (node.is_call("sqrt") and all(map(_is_positive, node.children)))


def _is_square(node: Node) -> bool:
    if node.kind == "power":
        return (exponent := literal(node.children[1])) is not None and (exponent / 2).q == 1
    return node.is_call("abs", "dist", "dist2") or (node.is_call("dot") and node.children[0] == node.children[-1])


def _is_total(node: Node) -> bool:
    """Whether the formula is defined at all real points, by its shape."""
    if not sides(node):
        Evaluator().value(node)  # raises if it is not
        return True
    if not all(map(_is_total, node.children)):
        return False
    if node.kind == "product":
        divisors = [child for sign, child in zip(node.label, node.children) if sign == "/"]
        return all(_is_positive(divisor) if sides(divisor) else not is_zero(constant(divisor)) for divisor in divisors)
    if node.kind == "power":
        exponent = literal(node.children[1])
        return (exponent is not None and exponent.q == 1 and exponent >= 0) or _is_positive(node.children[0])
    if node.is_call("sqrt", "log"):
        return all(_is_positive(child) or (node.label == "sqrt" and _is_square(child)) for child in node.children)
    return node.kind in ("name", "sum", "negative", "list", "transpose") or node.is_call(*_TOTAL)


class Rules:
    def __init__(self, domain: Domain, any_dimension: bool) -> None:
        self.domain, self.any_dimension = domain, any_dimension

    def kernel(self, node: Node) -> Reason | None:
        try:
            return self._by_shape(node) or self._by_coefficients(node)
        except OutOfTimeError:
            raise
        except (UndecidedError, UndefinedError):
            return None

    def is_defined(self, node: Node) -> bool:
        """Whether a function of one argument has a value throughout the domain."""
        return _is_total(node) or self.is_everywhere(node, lambda value: True)

    def is_everywhere(self, node: Node, condition: Callable[[Value], bool]) -> bool:
        """For a function of one argument. In an open number of dimensions, one dimension would show nothing."""
        side = min(sides(node), default="x")
        return not self.any_dimension and self.domain.everywhere(
            lambda u: condition(Evaluator(bound(side, u)).value(node))
        )

    def _all(self, rule: str, node: Node, parts: list[Node]) -> Reason | None:
        premises = []
        for part in parts:
            if (reason := self.kernel(part)) is None:
                return None
            premises.append(reason)
        return Reason(rule, node, tuple(premises))

    def _by_shape(self, node: Node) -> Reason | None:
        if not sides(node):
            return Reason("a constant that is not negative", node) if is_surely(constant(node), NONNEGATIVE) else None
        if node.kind == "sum":
            return self._all("a sum of kernels", node, signed_terms(node))
        if node.kind == "product" and node.label == ("*", "@") and node.children[0].kind == "transpose":
            return self._inner_product(node, node.children[0].children[0], node.children[1])
        if node.kind == "negative" or (node.kind == "product" and "@" not in node.label):
            return self._product(node)
        if node.is_call("dot") and len(node.children) == 2:
            return self._inner_product(node, *node.children)
        if node.kind == "power" and not sides(node.children[1]):
            exponent = as_integer(constant(node.children[1]))
            if exponent is not None and exponent >= 0:
                return self._all("a whole power of a kernel", node, [node.children[0]])
        return None

    def _inner_product(self, node: Node, first: Node, second: Node) -> Reason | None:
        return (
            Reason("an inner product of features", node)
            if are_twins(first, second) and self.is_defined(first)
            else None
        )

    def _product(self, node: Node) -> Reason | None:
        scale, factors = factored(node)
        firsts, seconds, mixed = ([f for f in factors if sides(f) == set(side)] for side in ("x", "y", "xy"))
        left, right = canonical(swapped(product_of(firsts))), canonical(product_of(seconds))
        if left[1] != right[1] or not is_surely(scale * left[0] * right[0], NONNEGATIVE):
            return None
        if not all(map(self.is_defined, firsts)):
            return None
        if not mixed:
            return Reason("g(x)*g(y), times a constant that is not negative", node)
        if firsts:
            return self._all("g(x)*K*g(y) for a kernel K", node, [product_of(mixed)])
        rule = "a product of kernels" if len(mixed) > 1 else "a kernel times a constant that is not negative"
        return self._all(rule, node, mixed)

    def _by_coefficients(self, node: Node) -> Reason | None:
        size = None if self.any_dimension or not sides(node) else extent(node, self.domain.dimension)
        if size is None or size.terms > _MOST_TERMS or not is_semidefinite(expand(node, self.domain).sigma):
            return None
        return Reason("a polynomial whose matrix of coefficients is semidefinite", node)
