"""One spelling for each of the things that users write in several ways."""

from __future__ import annotations

from symkernel.language.parser import parse
from symkernel.language.tree import Node, call, literal, name, rewrite

_SAME = {parse("len(steps)"): name("T"), parse("range(1, T + 1)"): name("steps"), parse("steps[:]"): name("steps")}
_WORDS = frozenset(["T", "steps", "G", "I", "Y"])


def respelt(node: Node) -> Node:
    """The same claim. If a loop hides one of the names involved, it is left as it is."""
    return (
        node if any(part.kind == "for" and part.label in _WORDS for part in node.walk()) else rewrite(node, _standard)
    )


def _is_matrix(node: Node) -> bool:
    return node.kind == "sum" and {"G", "I"} <= node.free and not any(part.kind == "call" for part in node.walk())


def _standard(node: Node) -> Node:
    parts = node.children
    if node.kind == "power" and literal(parts[1]) == -1 and _is_matrix(parts[0]):
        return call("inv", parts[0])
    if node.is_call("dot") and len(parts) == 2 and parts[0].is_name("Y") and "Y" in parts[1].free:
        return _standard(Node("product", [parse("Y.T"), parts[1]], ("*", "@")))
    if (
        node.kind == "product"
        and node.label[-1] == "@"
        and parts[-1].kind == "product"
        and set(parts[-1].label[1:]) == {"@"}
    ):
        return Node("product", [*parts[:-1], *parts[-1].children], (*node.label, *parts[-1].label[1:]))
    if node.kind == "not" and parts[0].is_call("any") and [child.kind for child in parts[0].children] == ["each"]:
        body, *clauses = parts[0].children[0].children
        return call("all", Node("each", [Node("not", [body]), *clauses]))
    return _SAME.get(node, node)
