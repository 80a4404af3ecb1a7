"""The statements that differ from one by a slip of the pen.

They are made from the text alone, so the statement's shapes need not fit. Neither need those of a result.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

from flint import fmpq

from symkernel.language.formulas import Formula
from symkernel.language.surface import Node
from symkernel.language.unparser import unparse

_Edit = Callable[[Node], Iterator[tuple[str, Node]]]
_ONE, _TWO = Node("number", (), fmpq(1)), Node("number", (), fmpq(2))
_OTHER_RELATIONS = {"==": ("<=", ">="), "<": ("<=", ">", ">="), ">": (">=", "<", "<="), "<=": (">=",), ">=": ("<=",)}
_DEFINITE = ("psd", "pd")
_LONGEST_NAME = 40


class Slip(NamedTuple):
    """`change` says in words how to get the `statement`."""

    change: str
    statement: Formula


def slips(statement: Formula, scalars: Sequence[str] = ()) -> Iterator[Slip]:
    """Those of the right side first, and in each side the likelier kinds. `scalars` may be missing as factors.

    An edit that only makes the two sides the same text explains nothing, unless it is of one symbol.
    """
    core, rebuild = _core(statement._tree)
    factors = [_TWO, *(Node("name", (), name) for name in scalars)]
    # A minus before a whole side makes nearly any inequality true, and says nothing of what was meant.
    is_equation = core.label == ("==",)
    of_one_symbol: list[_Edit] = [_transposed, _signed, *[_negated] * is_equation, _inverted]
    others: list[_Edit] = [_swapped, _dropped, _renumbered, partial(_scaled, factors), partial(_raised, factors[1:])]
    doubled: _Edit = partial(_scaled, [_TWO])
    edits = [*of_one_symbol, *others] if is_equation else [doubled, *of_one_symbol, *others]
    relations = (Slip(change, Formula(rebuild(new))) for change, new in _related(core))
    seen = {statement}
    yield from () if is_equation else relations
    for side, edit in product(_places(core), edits):
        for change, new in _inside(core, side, edit):
            is_trivial = new.kind == "compare" and unparse(new.children[0]) == unparse(new.children[-1])
            if (found := Formula(rebuild(new))) not in seen and (edit in of_one_symbol or not is_trivial):
                seen.add(found)
                yield Slip(change, found)
    yield from relations


def _core(node: Node) -> tuple[Node, Callable[[Node], Node]]:
    """The statement under its loops, and how to put another in its place."""
    if _called(node) == "all" and (loop := node.children[1]).kind == "each":
        return loop.children[0], lambda new: _with(node, 1, _with(loop, 0, new))
    return node, lambda new: new


def _called(node: Node) -> str | None:
    return unparse(node.head) if node.kind == "apply" and node.head else None


def _with(node: Node, place: int, child: Node) -> Node:
    return replace(node, children=(*node.children[:place], child, *node.children[place + 1 :]), span=None)


def _name(node: Node) -> str:
    text = unparse(node)
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 2].rstrip()} …"


def _places(node: Node) -> range:
    """Those of its parts that may be edited, from the right. Indices and loops stay as they are."""
    is_first_alone = node.kind in ("index", "each") or _exponent(node) is not None
    return range(node.kind == "apply", 1 if is_first_alone else len(node.children))[::-1]


def _exponent(node: Node) -> fmpq | None:
    """That of a power, if it is written as a number."""
    if node.kind != "power":
        return None
    is_negative = (written := node.children[1]).kind == "negative"
    size = written.children[0] if is_negative else written
    return (-size.label if is_negative else size.label) if size.kind == "number" else None


def _with_exponent(node: Node, value: fmpq) -> tuple[str, Node]:
    size = Node("number", (), abs(value))
    new = node.children[0] if value == 1 else _with(node, 1, Node("negative", (size,)) if value < 0 else size)
    return f"write {_name(new)} for {_name(node)}", new


def _inside(node: Node, place: int, edit: _Edit) -> Iterator[tuple[str, Node]]:
    """The node with its part at this place edited, and then with each term inside that part edited."""
    child = node.children[place]
    if child.kind not in ("each", "list", "keyword"):
        yield from ((change, _with(node, place, new)) for change, new in edit(child))
    for inner in _places(child):
        yield from ((change, _with(node, place, new)) for change, new in _inside(child, inner, edit))


def _related(core: Node) -> Iterator[tuple[str, Node]]:
    if core.kind == "compare" and len(core.label) == 1:
        for other in _OTHER_RELATIONS.get(core.label[0], ()):
            yield f"write {other} for {core.label[0]}", replace(core, label=(other,), span=None)
    elif _called(core) in _DEFINITE:
        if _called(core) == "pd":
            yield "claim only that it is semidefinite", _with(core, 0, Node("name", (), "psd"))
        matrix = core.children[1]
        is_difference = matrix.kind == "sum" and matrix.label == ("+", "-")
        opposite = replace(matrix, children=matrix.children[::-1]) if is_difference else Node("negative", (matrix,))
        yield "reverse the order", _with(core, 1, opposite)


def _transposed(node: Node) -> Iterator[tuple[str, Node]]:
    if node.kind == "transpose":
        yield f"drop the transpose of {_name(node.children[0])}", node.children[0]
    elif node.kind not in ("number", "negative"):
        yield f"transpose {_name(node)}", Node("transpose", (node,))


def _signed(node: Node) -> Iterator[tuple[str, Node]]:
    if node.kind == "negative":
        yield f"drop the minus before {_name(node.children[0])}", node.children[0]
    elif node.kind == "sum":
        for place, mark in list(enumerate(node.label))[1:]:
            marks = (*node.label[:place], "-" if mark == "+" else "+", *node.label[place + 1 :])
            yield f"change the sign of {_name(node.children[place])}", replace(node, label=marks, span=None)


def _negated(node: Node) -> Iterator[tuple[str, Node]]:
    if node.kind == "product" and node.children[0].kind != "negative":
        yield f"change the sign of {_name(node)}", _with(node, 0, Node("negative", node.children[:1]))
    elif node.kind not in ("negative", "product"):
        yield f"change the sign of {_name(node)}", Node("negative", (node,))


def _product(factors: Sequence[tuple[str, Node]]) -> Node:
    """The product of these factors, each with its operator, and with no needless 1."""
    kept = [(mark, factor) for mark, factor in factors if factor != _ONE]
    if not kept or kept[0][0] == "/":
        kept.insert(0, ("*", _ONE))
    marks, nodes = zip(*kept)
    return Node("product", nodes, ("*", *marks[1:])) if len(kept) > 1 else nodes[0]


def _factors(node: Node) -> list[tuple[str, Node]]:
    return list(zip(node.label, node.children)) if node.kind == "product" else [("*", node)]


def _without(factors: Sequence[tuple[str, Node]], place: int) -> list[tuple[str, Node]]:
    """In `A @ c * B`, the matrix product passes to B when c goes."""
    rest = list(factors[place + 1 :])
    if rest and factors[place][0] == "@" and rest[0][0] == "*":
        rest[0] = ("@", rest[0][1])
    return [*factors[:place], *rest]


def _inverted(node: Node) -> Iterator[tuple[str, Node]]:
    if _called(node) == "inv":
        yield f"drop the inverse of {_name(node.children[1])}", node.children[1]
        return
    if exponent := _exponent(node):
        yield _with_exponent(node, -exponent)
        return
    factors = _factors(node)
    for place, (mark, factor) in enumerate(factors if len(factors) > 1 else ()):
        if mark == "/":
            others = _without(factors, place)
            yield f"multiply by {_name(factor)} instead of dividing", _product([("*", factor), *others])
        elif mark == "*" and factor != _ONE and (_exponent(factor) or 0) >= 0:
            yield (
                f"divide by {_name(factor)} instead of multiplying",
                _product([*_without(factors, place), ("/", factor)]),
            )
    if node.kind != "number":
        yield f"invert {_name(node)}", Node("apply", (Node("name", (), "inv"), node))


def _swapped(node: Node) -> Iterator[tuple[str, Node]]:
    parts = node.children
    for place in range(1, len(parts)) if node.kind == "product" else ():
        if node.label[place] == "@":
            new = _with(_with(node, place, parts[place - 1]), place - 1, parts[place])
            yield f"swap {_name(parts[place - 1])} and {_name(parts[place])}", new
    if node.kind == "product" and node.label.count("@") > 1 and node.label[1:].count("@") == len(parts) - 1:
        yield f"reverse the factors of {_name(node)}", replace(node, children=parts[::-1], span=None)


def _dropped(node: Node) -> Iterator[tuple[str, Node]]:
    factors = _factors(node)
    for place, (mark, factor) in enumerate(factors if len(factors) > 1 else ()):
        noun = "divisor" if mark == "/" else "factor"
        yield f"drop the {noun} {_name(factor)}", _product(_without(factors, place))
    if node.kind == "power":
        yield f"drop the exponent of {_name(node)}", node.children[0]


def _scaled(factors: Sequence[Node], node: Node) -> Iterator[tuple[str, Node]]:
    for factor in factors:
        yield f"multiply {_name(node)} by {_name(factor)}", _product([("*", factor), *_factors(node)])
        if ("*", factor) not in _factors(node):
            yield f"divide {_name(node)} by {_name(factor)}", _product([*_factors(node), ("/", factor)])


def _raised(scalars: Sequence[Node], node: Node) -> Iterator[tuple[str, Node]]:
    """A number leaves a determinant with the size for its exponent."""
    for exponent in scalars if node in scalars else ():
        yield f"raise {_name(node)} to the power {_name(exponent)}", Node("power", (node, exponent))


def _renumbered(node: Node) -> Iterator[tuple[str, Node]]:
    if node.kind == "number":
        for value in (node.label + 1, node.label - 1):
            if value > 0:
                yield f"write {value} for {node.label}", Node("number", (), value)
    elif exponent := _exponent(node):
        yield from (
            _with_exponent(node, value) for value in (exponent + 1, exponent - 1, 2 * exponent, exponent / 2) if value
        )
    elif node.kind in ("name", "apply"):
        yield f"square {_name(node)}", Node("power", (node, _TWO))
