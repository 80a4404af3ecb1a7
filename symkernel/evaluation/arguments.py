"""The arguments of a kernel's formula: x and y, or x1, x2, … and y1, y2, …"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from symkernel import limits
from symkernel.errors import InputError
from symkernel.evaluation.operators import Value
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import Matrix
from symkernel.exact.numbers.quotient import Scalar
from symkernel.language.tree import Node, name, substitute

_ARGUMENT = re.compile(r"([xy])([1-9][0-9]{0,8})?")


def argument_names(names: Iterable[str], side: str = "xy") -> set[str]:
    return {label for label in names if label[0] in side and _ARGUMENT.fullmatch(label)}


def sides(node: Node) -> set[str]:
    """Which of "x" and "y" the node depends on."""
    return {label[0] for label in argument_names(node.free)}


def takes_whole_point(node: Node) -> bool:
    """Whether the formula uses x or y itself, and not only coordinates such as x1."""
    return not node.free.isdisjoint(("x", "y"))


def highest_coordinate(names: Iterable[str]) -> int:
    """The largest k of any xk or yk, or 0."""
    highest = max((int(label[1:] or 0) for label in argument_names(names)), default=0)
    limits.require(highest, limits.INPUT_DIM, "the number of inputs")
    return highest


def swapped(node: Node) -> Node:
    """The formula with its two arguments exchanged."""
    other = {"x": "y", "y": "x"}
    return substitute(node, {k: name(other[k[0]] + k[1:]) for k in argument_names(node.free)}, heads=True)


def bound(side: str, coordinates: Sequence[Scalar]) -> dict[str, Value]:
    """The names of one argument, at a point or a batch of points."""
    vector = coordinates[0] if len(coordinates) == 1 else LazyMatrix.of(Matrix(len(coordinates), 1, list(coordinates)))
    return {side: vector} | {f"{side}{place}": value for place, value in enumerate(coordinates, start=1)}


def is_scalar_formula(node: Node) -> bool:
    """Whether x or y stands where only a number can, which fixes the number of inputs at one."""
    return node.is_name("x") or node.is_name("y") or _has_bare_argument(node)


def _has_bare_argument(node: Node) -> bool:
    is_product_of_matrices = node.kind == "product" and "@" in node.label
    if node.is_call("dot", "dist", "dist1", "dist2") or node.kind in ("transpose", "index") or is_product_of_matrices:
        return False
    return any(map(is_scalar_formula, node.children))


def require_dimension(formula: Node, dimension: int, role: str) -> None:
    highest = highest_coordinate(formula.free)
    if highest > dimension:
        raise InputError(f"{role} uses coordinate {highest}, but the points have {dimension}.")
    if dimension > 1 and is_scalar_formula(formula):
        raise InputError(
            f"{role} treats x as one number, but the points have {dimension} coordinates. "
            "Write dot(x, y), dist2(x, y) or x1, x2, …, or choose one column with inputs."
        )


def on_diagonal(node: Node) -> Node:
    """The formula at y = x."""
    return substitute(node, {k: name("x" + k[1:]) for k in argument_names(node.free, "y")}, heads=True)
