"""A formula with its loops over fixed ranges written out, so that its shape can be read."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel import limits
from symkernel.evaluation.builtins import CALLS, as_list
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import Value
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.numbers.scalars import as_integer
from symkernel.language.tree import Node, name, number, product_of, substitute, sum_of


class _OpenLoopError(Exception):
    """A range or a condition depends on the arguments or on a symbol."""


def unrolled(node: Node) -> Node:
    """Also writes x[2] as x2."""
    if node.is_call("sum", "prod") and len(node.children) == 1 and node.children[0].kind == "each":
        try:
            terms, size = [], 0
            for term in _terms(node.children[0]):
                terms.append(unrolled(term))
                size += terms[-1].size
                limits.require(size, limits.FORMULA_NODES, "the formula with its loops written out")
            return sum_of(terms) if node.label == "sum" else product_of(terms)
        except _OpenLoopError:
            return node
    if node.kind == "item" and node.label in ("x", "y") and len(node.children) == 1 and not node.children[0].free:
        place = None if node.children[0].kind == "slice" else as_integer(_constant(node.children[0]))
        return name(f"{node.label}{place}") if place is not None and 0 < place <= limits.INPUT_DIM else node
    return node.rebuilt([unrolled(child) for child in node.children]) if node.children and node.kind != "each" else node


def _constant(node: Node) -> Value:
    if not node.free <= CALLS or any(part.kind == "name" and part.label in node.free for part in node.walk()):
        raise _OpenLoopError
    with NumericCase():
        return Evaluator().value(node)


def _terms(each: Node) -> Iterator[Node]:
    body, *clauses = each.children
    if not clauses:
        yield body
        return
    rest, value = Node("each", [body, *clauses[1:]]), _constant(clauses[0].children[0])
    if clauses[0].kind == "when":
        if type(value) is not bool:
            raise _OpenLoopError
        yield from _terms(rest) if value else ()
        return
    items = as_list(value, "for")
    limits.require(len(items), limits.FORMULA_NODES, "the length of a loop in a formula")
    for item in items:
        if (whole := as_integer(item)) is None:
            raise _OpenLoopError
        yield from _terms(substitute(rest, {clauses[0].label: number(whole)}))
