"""The tree of a formula or a claim.

| kind | label | children |
|---|---|---|
| number, name | the rational, the name | |
| sum, product, compare | one operator for each child (for compare, between each two) | the operands |
| negative, not, transpose, power, and, or, list | | the operands |
| call, item | the name before the bracket | the arguments, the indices |
| apply, index | | the expression before the bracket, then the same |
| keyword | its name | its value |
| slice | | its two ends, either of which may be `blank` |
| if | | the value, the condition, the other value |
| each | | the body, then `for` clauses (label: the variable; child: the sequence) and `when` clauses |

The unknown of `root(polynomial, k)` is local to the polynomial, as a comprehension's variable is to its body.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from flint import fmpq, fmpz

from symkernel import limits

_NAMED = ("name", "call", "item")
_NOTHING: frozenset[str] = frozenset()


class Node:
    """Equal trees compare equal. `free` holds the names that no comprehension inside binds, with heads of calls."""

    __slots__ = ("_hash", "children", "depth", "free", "kind", "label", "size")

    def __init__(self, kind: str, children: Sequence[Node] = (), label: Any = None) -> None:
        self.kind, self.children, self.label = kind, tuple(children), label
        self.depth: int = 1 + max([child.depth for child in children], default=0)
        self.size: int = 1 + sum([child.size for child in children])
        self.free: frozenset[str] = self._free_names()
        self._hash: int | None = None
        if self.depth > limits.FORMULA_DEPTH or self.size > limits.FORMULA_NODES:
            limits.require(self.depth, limits.FORMULA_DEPTH, "the depth of the formula")
            limits.require(self.size, limits.FORMULA_NODES, "the number of parts of the formula, with let expanded,")

    def _free_names(self) -> frozenset[str]:
        if self.is_call("root"):
            return frozenset(["root"]).union(*[child.free for child in self.children[1:]])
        if self.kind != "each":
            own = frozenset([self.label]) if self.kind in _NAMED else _NOTHING
            return own.union(*[child.free for child in self.children]) if self.children else own
        free = self.children[0].free
        for clause in reversed(self.children[1:]):
            free = (free - {clause.label}) | clause.free
        return free

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((self.kind, self.children, str(self.label) if self.kind == "number" else self.label))
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return False
        return self is other or (self.kind, self.label, self.children) == (other.kind, other.label, other.children)

    def __reduce__(self) -> tuple[Any, ...]:
        return Node, (self.kind, self.children, self.label)

    def __repr__(self) -> str:
        return f"Node({self.kind!r}, {self.children!r}, {self.label!r})"

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Node(self.kind, children, self.label)

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.children)

    def is_name(self, label: str) -> bool:
        return self.kind == "name" and self.label == label

    def is_call(self, *labels: str) -> bool:
        return self.kind == "call" and self.label in labels


BLANK = Node("blank")


def number(value: fmpq | fmpz | int) -> Node:
    """A rational as the parser would read it: the sign is a node of its own."""
    value = fmpq(value)
    return Node("negative", [number(-value)]) if value < 0 else Node("number", (), value)


def name(label: str) -> Node:
    return Node("name", (), label)


def call(label: str, *arguments: Node) -> Node:
    return Node("call", arguments, label)


def sum_of(terms: Sequence[Node]) -> Node:
    return Node("sum", terms, ("+",) * len(terms)) if len(terms) > 1 else terms[0] if terms else number(0)


def product_of(factors: Sequence[Node]) -> Node:
    return Node("product", factors, ("*",) * len(factors)) if len(factors) > 1 else factors[0] if factors else number(1)


def literal(node: Node) -> fmpq | None:
    """The value of a plain number such as 2, -0.5 or 1/3."""
    if node.kind == "number":
        value: fmpq = node.label
        return value
    if node.kind == "negative" or (node.kind == "product" and node.label == ("*", "/")):
        first, last = literal(node.children[0]), literal(node.children[-1])
        if first is not None and node.kind == "negative":
            return -first
        if first is not None and last:
            return first / last
    return None


def free_uses(node: Node, bound: frozenset[str] = _NOTHING) -> Iterator[Node]:
    """Every name, call and item whose label no comprehension binds."""
    if node.kind in _NAMED and node.label not in bound:
        yield node
    if node.kind == "each":
        for clause in node.children[1:]:
            yield from free_uses(clause, bound)
            bound = bound | {clause.label}
        yield from free_uses(node.children[0], bound)
    else:
        for child in node.children[node.is_call("root") :]:
            yield from free_uses(child, bound)


def plain_names(node: Node) -> set[str]:
    """The free names that stand without a bracket after them."""
    return {use.label for use in free_uses(node) if use.kind == "name"}


def substitute(node: Node, values: Mapping[str, Node], *, heads: bool = False) -> Node:
    """Replace free names. With `heads`, also those before a bracket, as in `g(2)` and `M[1, 1]`."""
    if node.free.isdisjoint(values):
        return node
    if node.kind == "name":
        return values[node.label]
    if node.kind == "each":
        clauses = []
        for clause in node.children[1:]:
            clauses.append(substitute(clause, values, heads=heads))
            values = {key: value for key, value in values.items() if key != clause.label}
        return node.rebuilt([substitute(node.children[0], values, heads=heads), *clauses])
    local = node.children[: node.is_call("root")]
    children = [*local, *(substitute(child, values, heads=heads) for child in node.children[len(local) :])]
    if heads and node.kind in _NAMED and node.label in values:
        head = values[node.label]
        if head.kind == "name":
            return Node(node.kind, children, head.label)
        return Node("apply" if node.kind == "call" else "index", [head, *children])
    return node.rebuilt(children)


def rewrite(node: Node, rule: Callable[[Node], Node]) -> Node:
    """Apply a rule to every node, from the leaves up."""
    return rule(node.rebuilt([rewrite(child, rule) for child in node.children]) if node.children else node)
