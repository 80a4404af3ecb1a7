"""Trees of arithmetic in the form that a person would write. The ledger checks them like any other step."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb, fmpq

from symkernel.evaluation.arguments import argument_names
from symkernel.exact.numbers.quotient import ONE, Quotient, Scalar, lowest_terms
from symkernel.exact.numbers.scalars import divide
from symkernel.language.parser import parse
from symkernel.language.tree import Node, call, literal, number, product_of, substitute
from symkernel.spaces.trees import Weighted, combination, scalar_tree, signed_sum

_SPARE_BITS = 20


def filled_in(text: str, **parts: Node) -> Node:
    return substitute(parse(text), parts, heads=True)


def applied(head: Node, *arguments: Node) -> Node:
    is_named = head.kind == "name" and not argument_names([head.label])
    return call(head.label, *arguments) if is_named else Node("apply", [head, *arguments])


def item(label: str, index: int) -> Node:
    return Node("item", [number(index)], label)


def matrix_tree(rows: Sequence[Sequence[Node]]) -> Node:
    return Node("matrix", [Node("list", row) for row in rows])


def length(node: Node) -> int:
    """About how many characters it takes to print. Some eighty fill a line."""
    return sum(max(1, part.label.height_bits() * 3 // 10) if part.kind == "number" else 1 for part in node.walk())


def has_fraction(node: Node) -> bool:
    return any(
        (part.kind == "product" and "/" in part.label) or (part.kind == "number" and part.label.q > 1)
        for part in node.walk()
    )


def _without_sign(node: Node) -> tuple[bool, Node]:
    """Whether it begins with a minus that covers all of it, and the rest."""
    if node.kind == "negative":
        is_negative, rest = _without_sign(node.children[0])
        return not is_negative, rest
    if node.kind == "product" and node.children[0].kind == "negative":
        return True, node.rebuilt([node.children[0].children[0], *node.children[1:]])
    return False, node


def tidy(node: Node) -> Node:
    """At the top of the tree: no factor 1, no power of or to 1, and no two signs in a row."""
    if node.kind == "negative":
        return signed_sum([_without_sign(node)])
    if node.kind == "power" and literal(node.children[1]) == 1:
        return node.children[0]
    if node.kind == "power" and literal(node.children[0]) == 1:
        return number(1)
    if node.kind == "sum":
        terms = []
        for sign, term in zip(node.label, node.children):
            is_negative, rest = _without_sign(term)
            terms.append((is_negative != (sign == "-"), rest))
        return signed_sum(terms)
    if node.kind == "product" and "@" not in node.label:
        kept = [(sign, factor) for sign, factor in zip(node.label, node.children) if literal(factor) != 1]
        if not kept or kept[0][0] == "/":
            kept.insert(0, ("*", number(1)))
        signs, factors = zip(*kept)
        return Node("product", factors, signs) if len(kept) > 1 else factors[0]
    return node


def pulled_out(pairs: Weighted) -> Node:
    """A weighted sum with the common denominator of its weights in front, as in (1/12)(-23 u + 48 v)."""
    pairs = [(weight, factors) for weight, factors in pairs if type(weight) is not fmpq or weight]
    scale = common_scale([weight for weight, _ in pairs]) if len(pairs) > 1 else None
    if scale is not None:
        whole = [(divide(weight, scale), factors) for weight, factors in pairs]
        return product_of([scalar_tree(scale), _weighted_sum(whole)])
    if all(factor.kind in ("name", "power") for _, factors in pairs for factor in factors):
        return combination(pairs)
    return _weighted_sum(pairs)


def _weighted_sum(pairs: Weighted) -> Node:
    """Each weight stands before its factors, and never under them."""
    terms = []
    for weight, factors in pairs:
        is_negative, size = _without_sign(scalar_tree(weight))
        terms.append((is_negative, tidy(product_of([size, *factors]))))
    return tidy(signed_sum(terms))


def common_scale(values: Sequence[Scalar]) -> Scalar | None:
    """One over the common denominator, or None if that is 1 or would not make things shorter."""
    scale: Scalar = ONE
    for value in values:
        rest = lowest_terms(divide(value, scale))
        if isinstance(rest, Quotient):
            above, below = rest.fraction()
            scale = scale * divide(fmpq(1, rest.ring.content(above).q), Quotient(rest.ring, below))
        elif isinstance(rest, fmpq):
            scale = scale * fmpq(1, rest.q)
        elif isinstance(rest, arb):
            return None
    scale = lowest_terms(scale)
    if not isinstance(scale, fmpq):
        return scale
    largest = max((value.q if isinstance(value, fmpq) else scale.q for value in values), default=scale.q)
    is_much_longer = scale.q.bit_length() > 2 * largest.bit_length() + _SPARE_BITS
    return None if scale == 1 or is_much_longer else scale
