"""A surface tree as text that parses back to the same value."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.language import parser
from symkernel.language.surface import Node

LEVELS = {
    "if": parser.CONDITIONAL,
    "or": parser.OR,
    "and": parser.AND,
    "not": parser.NOT,
    "compare": parser.COMPARE,
    "sum": parser.SUM,
    "product": parser.PRODUCT,
    "negative": parser.NEGATIVE,
    "power": parser.POWER,
}


def level_of(node: Node) -> int:
    """How tightly the node's text binds."""
    plain = node.children[0] if node.kind == "negative" else node
    return parser.PRODUCT if plain.kind == "number" and plain.label.q != 1 else LEVELS.get(node.kind, parser.ATOM)


def unparse(node: Node, level: int = parser.CONDITIONAL) -> str:
    """The text, in brackets if it binds less tightly than `level`."""
    text = _bare(node)
    return f"({text})" if level_of(node) < level else text


def _listed(nodes: Sequence[Node]) -> str:
    return ", ".join(map(unparse, nodes))


def _arguments(nodes: Sequence[Node]) -> str:
    return ", ".join(_bare(node)[1:-1] if node.kind == "each" and len(nodes) == 1 else unparse(node) for node in nodes)


def _bare(node: Node) -> str:
    parts, level = node.children, level_of(node)
    match node.kind:
        case "number" | "name":
            return str(node.label)
        case "word":
            return str(node.label.name)
        case "and" | "or" if not parts:
            return "0 == 0" if node.kind == "and" else "0 == 1"
        case "blank":
            return ""
        case "sum" | "product" | "compare" | "and" | "or":
            signs = [node.kind] * len(parts) if node.label is None else node.label
            signs = [sign if sign in "*/" else f" {sign} " for sign in signs[len(signs) - len(parts) + 1 :]]
            first = unparse(parts[0], level + (node.kind == "compare"))
            return first + "".join(sign + unparse(part, level + 1) for sign, part in zip(signs, parts[1:]))
        case "negative" | "not":
            return ("-" if node.kind == "negative" else "not ") + unparse(parts[0], level)
        case "power":
            return f"{unparse(parts[0], parser.ATOM)}^{unparse(parts[1], parser.NEGATIVE)}"
        case "transpose":
            return f"{_head(parts[0])}.T"
        case "apply":
            return f"{_head(parts[0])}({_arguments(parts[1:])})"
        case "index":
            return f"{_head(parts[0])}[{_listed(parts[1:])}]"
        case "macro" | "recurrence":
            return unparse(parts[-1])
        case "group":
            return f"({unparse(parts[0])})"
        case "keyword":
            return f"{node.label}={unparse(parts[0])}"
        case "slice":
            return ":".join(map(unparse, parts))
        case "list":
            return f"[{_listed(parts)}]"
        case "if":
            return f"{unparse(parts[0], parser.OR)} if {unparse(parts[1], parser.OR)} else {unparse(parts[2])}"
        case "each":
            return f"[{' '.join(map(unparse, parts))}]"
        case "for":
            return f"for {node.label} in {unparse(parts[0], parser.OR)}"
    return f"if {unparse(parts[0], parser.OR)}"


def _head(node: Node) -> str:
    return f"({unparse(node)})" if node.kind == "number" else unparse(node, parser.ATOM)
