"""Reading a formula's shape: its terms and factors, what it depends on, and where it is defined."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from symkernel.evaluation.arguments import bound, sides, swapped, takes_whole_point
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import Value, as_scalar
from symkernel.exact.numbers.case import POSITIVE
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.scalars import divide, is_surely, is_zero
from symkernel.language.canonical import canonical
from symkernel.language.tree import Node, literal, number, product_of, sum_of
from symkernel.spaces.domain import Domain
from symkernel.spaces.expansion import Expansion, expand, extent

_MOST_TERMS = 200_000
_TOTAL = ("exp", "sin", "cos", "tanh", "abs", "min", "max", "dot", "dist", "dist1", "dist2")


class Reason(NamedTuple):
    """A rule, the formula that it applies to, and the reasons that it rests on."""

    rule: str
    formula: Node | None = None
    premises: tuple[Reason, ...] = ()


class Ground(NamedTuple):
    """The domain on which a formula is read. With `any_dimension`, what one dimension shows is not enough."""

    domain: Domain
    any_dimension: bool

    def differs_by_dimension(self, node: Node) -> bool:
        """Whether more inputs could change the node, or the values that its coordinates take on the domain."""
        formulas = [node, *filter(None, [self.domain.condition])]
        return self.any_dimension and any(map(takes_whole_point, formulas))

    def is_everywhere(self, node: Node, condition: Callable[[Value], bool]) -> bool:
        """For a function of one argument."""
        side = min(sides(node), default="x")
        return not self.differs_by_dimension(node) and self.domain.everywhere(
            lambda u: condition(Evaluator(bound(side, u)).value(node))
        )

    def is_defined(self, node: Node) -> bool:
        """Whether a function of one argument has a value throughout the domain."""
        return is_total(node) or self.is_everywhere(node, lambda value: True)

    def are_twins(self, first: Node, second: Node, sign: int = 1) -> bool:
        """Whether the two are g(x) and sign*g(y), in either order, for one g that is defined."""
        (own, text), (other, other_text) = canonical(swapped(first)), canonical(second)
        return len(sides(first)) == 1 and (own * sign, text) == (other, other_text) and self.is_defined(first)

    def is_difference(self, node: Node) -> bool:
        """Whether the node is g(x) - g(y)."""
        _, factors = factored(node)
        if len(factors) != 1 or factors[0].kind != "sum":
            return False
        terms = signed_terms(factors[0])
        firsts, seconds = ([term for term in terms if sides(term) == {side}] for side in "xy")
        return len(firsts) + len(seconds) == len(terms) and self.are_twins(sum_of(firsts), sum_of(seconds), -1)

    def expansion(self, node: Node) -> Expansion | None:
        size = None if self.differs_by_dimension(node) else extent(node, self.domain.dimension)
        return None if size is None or size.terms > _MOST_TERMS else expand(node, self.domain)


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


def distributed(node: Node) -> list[tuple[Scalar, list[Node]]]:
    """The terms of a sum, each factored, with constant factors multiplied into brackets."""
    scale, factors = factored(node)
    if len(factors) != 1 or factors[0].kind != "sum":
        return [(scale, factors)]
    return [(scale * inner, rest) for term in signed_terms(factors[0]) for inner, rest in distributed(term)]


def proportion(first: Node, second: Node) -> Scalar | None:
    """The c with first == c * second, if the two are sums of the same terms and that shows it."""
    forms: list[dict[str, Scalar]] = [{}, {}]
    for form, node in zip(forms, (first, second)):
        for scale, factors in distributed(node):
            sign, text = canonical(product_of(factors))
            form[text] = form.get(text, ZERO) + scale * sign
    key = next((text for text, scale in forms[1].items() if not is_zero(scale)), None)
    if key is None:
        return None
    ratio = divide(forms[0].get(key, ZERO), forms[1][key])
    return (
        ratio
        if all(is_zero(forms[0].get(k, ZERO) - ratio * forms[1].get(k, ZERO)) for k in forms[0] | forms[1])
        else None
    )


def _is_positive(node: Node) -> bool:
    """An exponential, or a positive constant plus squares."""
    if not sides(node):
        return is_surely(constant(node), POSITIVE)
    if node.kind == "sum" and "-" not in node.label:
        return any(map(_is_positive, node.children)) and all(_is_positive(c) or _is_square(c) for c in node.children)
    return node.is_call("exp") or (node.is_call("sqrt") and all(map(_is_positive, node.children)))


def _is_square(node: Node) -> bool:
    if node.kind == "power":
        return (exponent := literal(node.children[1])) is not None and (exponent / 2).q == 1
    return node.is_call("abs", "dist", "dist1", "dist2") or (
        node.is_call("dot") and node.children[0] == node.children[-1]
    )


def is_total(node: Node) -> bool:
    """Whether the formula is defined at all real points, by its shape."""
    if not sides(node):
        Evaluator().value(node)  # raises if it is not
        return True
    if not all(map(is_total, node.children)):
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
