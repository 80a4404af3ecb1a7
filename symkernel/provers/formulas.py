"""Building and taking apart the formulas of real arithmetic that a proof is made of."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from symkernel.language.parser import parse
from symkernel.language.tree import Node, literal, name, number, product_of, substitute

TRUE = Node("and")
ZERO, ONE = number(0), number(1)
Linear = dict[Node, Node]


def filled(text: str, **parts: Node) -> Node:
    return substitute(parse(text), parts, heads=True)


def related(left: Node, relation: str, right: Node) -> Node:
    return Node("compare", [left, right], (relation,))


def conjunction(parts: Iterable[Node]) -> Node:
    kept = list(dict.fromkeys(part for part in parts if part != TRUE))
    return kept[0] if len(kept) == 1 else Node("and", kept)


def implication(condition: Node, result: Node) -> Node:
    return result if TRUE in (condition, result) else Node("or", [Node("not", [condition]), result])


def conjuncts(node: Node) -> list[Node]:
    return [part for child in node.children for part in conjuncts(child)] if node.kind == "and" else [node]


def links(node: Node) -> Iterator[tuple[Node, str, Node]]:
    """Each single comparison anywhere in the statement's logic."""
    if node.kind == "compare":
        yield from zip(node.children, node.label, node.children[1:])
    elif node.kind in ("and", "or", "not", "if"):
        yield from (link for child in node.children for link in links(child))


def fresh(stem: str, taken: set[str]) -> Node:
    """A new name, which is then taken."""
    label = next(f"{stem}{k}" for k in range(1, len(taken) + 2) if f"{stem}{k}" not in taken)
    taken.add(label)
    return name(label)


def definedness(node: Node) -> Node:
    """The condition under which evaluating the formula meets no undefined term. Logic short-circuits."""
    parts = node.children
    if node.kind in ("and", "or"):
        reached = [part if node.kind == "and" else Node("not", [part]) for part in parts]
        return conjunction(
            implication(conjunction(reached[:place]), definedness(part)) for place, part in enumerate(parts)
        )
    if node.kind == "if":
        cases = (
            implication(parts[1], definedness(parts[0])),
            implication(Node("not", [parts[1]]), definedness(parts[2])),
        )
        return conjunction([definedness(parts[1]), *cases])
    own = []
    if node.kind == "product":
        own = [related(part, "!=", ZERO) for sign, part in zip(node.label, parts) if sign == "/" and not literal(part)]
    elif node.kind == "power" and parts[1].kind == "negative":
        own = [related(parts[0], "!=", ZERO)]
    elif node.is_call("log", "sqrt"):
        own = [related(parts[0], ">" if node.label == "log" else ">=", ZERO)]
    elif node.is_call("clip"):
        own = [related(parts[1], "<=", parts[2])]
    return conjunction([*(part for child in parts for part in conjuncts(definedness(child))), *own])


def linear(node: Node, is_variable: Callable[[Node], bool]) -> Linear | None:
    """The coefficient of each variable, with the constant term under the key ONE; None if the formula is not linear."""
    if is_variable(node):
        return {node: ONE}
    if not any(map(is_variable, node.walk())):
        return {ONE: node}
    parts = [linear(child, is_variable) for child in node.children]
    forms = [part for part in parts if part is not None]
    if len(forms) < len(parts):
        return None
    if node.kind in ("sum", "negative"):
        found: Linear = {}
        for sign, form in zip(node.label or "-", forms):
            for key, value in form.items():
                first = value if sign == "+" else Node("negative", [value])
                found[key] = Node("sum", [found[key], value], ("+", sign)) if key in found else first
        return found
    moving = [place for place, form in enumerate(forms) if form.keys() != {ONE}]
    if node.kind != "product" or "@" in node.label or len(moving) != 1 or node.label[moving[0]] == "/":
        return None
    place = moving[0]
    return {
        key: _tidy(node.rebuilt([*node.children[:place], value, *node.children[place + 1 :]]))
        for key, value in forms[place].items()
    }


def _tidy(product: Node) -> Node:
    kept = [(sign, part) for sign, part in zip(product.label, product.children) if part != ONE]
    kept = kept if kept and kept[0][0] == "*" else [("*", ONE), *kept]
    return (
        kept[0][1] if len(kept) == 1 else Node("product", [part for _, part in kept], tuple(sign for sign, _ in kept))
    )


def times(*factors: Node) -> Node:
    return product_of([factor for factor in factors if factor != ONE])


def weighted_sum(pairs: Iterable[tuple[Node, Node]]) -> Node:
    """Coefficients times terms, with a negated coefficient written as a subtraction."""
    terms, signs = [], []
    for coefficient, term in pairs:
        sign = "+"
        while coefficient.kind == "negative":
            coefficient, sign = coefficient.children[0], "-" if sign == "+" else "+"
        terms.append(times(coefficient, term))
        signs.append(sign)
    if signs[:1] == ["-"]:
        terms[0], signs[0] = Node("negative", terms[:1]), "+"
    return Node("sum", terms, tuple(signs)) if len(terms) > 1 else terms[0] if terms else ZERO
