"""Trees in which a bound variable cannot be taken for a free name of the same spelling."""

from __future__ import annotations

from collections.abc import Collection

from symkernel.language.parser import parse
from symkernel.language.tree import Node, plain_names
from symkernel.problems.vocabulary import word_for

_WITH_HEAD = {"call": "apply", "item": "index"}


def local(label: str) -> Node:
    return Node("local", (), label)


def localised(node: Node, bound: Collection[str] = ()) -> Node:
    """The tree with a `local` for each name in `bound`, each variable of a loop, and the unknown of each root."""
    if node.kind == "name":
        return local(node.label) if node.label in bound else node
    if node.kind == "each":
        clauses = []
        for clause in node.children[1:]:
            clauses.append(localised(clause, bound))
            bound = {*bound, clause.label} if clause.kind == "for" else bound
        return node.rebuilt([localised(node.children[0], bound), *clauses])
    children = [localised(child, bound) for child in node.children]
    if node.is_call("root") and children:
        children[0] = localised(children[0], plain_names(children[0]))
    # A word keeps its meaning before its bracket, as in `d[d] for d in steps`.
    if node.kind in _WITH_HEAD and node.label in bound and word_for(node.kind, node.label) is None:
        return Node(_WITH_HEAD[node.kind], [local(node.label), *children])
    return node.rebuilt(children) if children else node


def schema(text: str) -> Node:
    """A formula of ours in which g, p, t, u and v stand for anything, and never for the user's own g or t."""
    return localised(parse(text), frozenset("gptuv"))
