"""Comparisons with their denominators multiplied out, which solvers find far easier than division."""

from __future__ import annotations

from collections import Counter
from functools import reduce
from operator import or_

from symkernel.language.canonical import canonical
from symkernel.language.tree import Node, literal
from symkernel.provers.formulas import ONE, times

Denominator = Counter[Node]


def cleared(left: Node, right: Node) -> tuple[Node, Node, list[Node]]:
    """Two sides that compare as these do wherever all of the returned divisors are positive."""
    known: dict[tuple[int, str], Node] = {}
    (first, second), _ = _over_one([left, right], known)
    return first, second, list(known.values())


def _over_one(
    nodes: list[Node] | tuple[Node, ...], known: dict[tuple[int, str], Node]
) -> tuple[list[Node], Denominator]:
    fractions = [_fraction(node, known) for node in nodes]
    common = reduce(or_, (below for _, below in fractions))
    return [times(above, *(common - below).elements()) for above, below in fractions], common


def _fraction(node: Node, known: dict[tuple[int, str], Node]) -> tuple[Node, Denominator]:
    """`known` collects the divisors, with one spelling for each."""
    if node.kind in ("sum", "negative"):
        terms, common = _over_one(node.children, known)
        return node.rebuilt(terms), common
    if node.kind == "power" and (exponent := literal(node.children[1])) is not None and exponent > 0:
        above, below = _fraction(node.children[0], known)
        return node.rebuilt([above, node.children[1]]), Counter({key: k * int(exponent.p) for key, k in below.items()})
    if node.kind != "product":
        return node, Counter()
    top, bottom = ONE, Denominator()
    for sign, factor in zip(node.label, node.children):
        above, below = _fraction(factor, known)
        if sign == "*":
            top, bottom = times(top, above), bottom + below
        else:
            top, bottom = times(top, *below.elements()), bottom + Counter([known.setdefault(canonical(above), above)])
    return top, bottom
