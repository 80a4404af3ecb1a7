"""The number of inputs, where the problem gives neither points nor `input_dim`.

A coordinate such as x2 shows only that there are at least two. That settles the number for a formula in coordinates
alone. A formula that also takes the whole point, as dot(x, y) does, is another function in each dimension.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from symkernel.errors import InputError
from symkernel.evaluation.arguments import argument_names, highest_coordinate, is_scalar_formula, takes_whole_point
from symkernel.evaluation.builtins import CALLS, CONSTANTS
from symkernel.language.parser import parse
from symkernel.language.tree import Node, free_uses, number, rewrite
from symkernel.problems.problem import Problem

_TAKE_POINTS = ("K", "k", "fit", "variance", "f", "fe", "phi", "in_domain")
_OF_WHOLE_POINTS = ("dot", "dist", "dist1", "dist2")
_INNER_PRODUCTS = (parse("dot(x, y)"), parse("dot(y, x)"))


class OpenDimensionError(InputError):
    """What is asked for differs with the number of inputs, and nothing fixes that."""

    def __init__(self, message: str = "the kernel's space depends on the number of inputs. Give input_dim, or points."):
        super().__init__(message)


class Dimension(NamedTuple):
    """If it is not `fixed`, a claim is about every number of inputs from the `least` up."""

    least: int
    is_fixed: bool

    @property
    def fixed(self) -> int | None:
        return self.least if self.is_fixed else None


def _formulas(problem: Problem) -> list[Node]:
    return [node for node in (*problem.sources, problem.domain) if isinstance(node, Node)]


def declared_dimension(problem: Problem) -> int | None:
    """The number of inputs, if the problem itself admits only one."""
    if problem.points or problem.input_dim:
        return len(problem.points[0]) if problem.points else problem.input_dim
    is_table = any(isinstance(source, tuple) for source in problem.sources)
    return 1 if is_table or any(map(is_scalar_formula, _formulas(problem))) else None


def highest_named(problem: Problem) -> int:
    """The highest coordinate that the kernels or the domain name, or 0."""
    return max((highest_coordinate(node.free) for node in _formulas(problem)), default=0)


def input_dimension(problem: Problem, claims: Sequence[Node] = (), functions: Iterable[str] = ()) -> Dimension:
    """From the problem, or else from the claims. `functions` are the names of the given functions."""
    if (declared := declared_dimension(problem)) is not None:
        return Dimension(declared, is_fixed=True)
    texts = [*claims, *filter(None, [problem.target])]
    uses = [use for node in texts for use in free_uses(node)]
    variables = argument_names({use.label for use in uses if use.kind == "name"} - problem.data_symbols, "x")
    highest = max(highest_named(problem), highest_coordinate(variables))
    if lengths := [length for use in uses for length in _written_points(use, [*_TAKE_POINTS, *functions])]:
        return Dimension(max(highest, *lengths, 1), is_fixed=True)
    if not highest:
        is_measured = any(use.is_call(*_OF_WHOLE_POINTS) and "x" in use.free for use in uses)
        is_on_the_line = "x" in variables and not (is_measured and any(map(takes_whole_point, _formulas(problem))))
        return Dimension(1, is_fixed=is_on_the_line or problem.points is not None)
    is_fixed = (
        not any(map(takes_whole_point, _formulas(problem)))
        or problem.points is not None
        or _is_same_in_every_dimension(problem, uses)
    )
    return Dimension(highest, is_fixed)


def _written_points(use: Node, takers: Sequence[str]) -> Iterator[int]:
    """The number of coordinates of each point that is written out as an argument of this call."""
    points = use.children if use.is_call(*takers) else ()
    if use.is_call("expansion") and len(use.children) == 2 and use.children[1].kind == "list":
        points = use.children[1].children
    for point in points:
        if point.kind == "list" or not point.free:
            yield len(point.children) if point.kind == "list" else 1


def _is_same_in_every_dimension(problem: Problem, uses: Sequence[Node]) -> bool:
    """Whether the claims ask only for norms of functions of the named coordinates, in a kernel of dot(x, y) and those.

    Expanding such a kernel in powers of the other coordinates' inner product splits its space into orthogonal parts.
    The functions of the named coordinates are the part of degree zero, which further inputs leave as it is.
    """
    others = [rewrite(node, lambda part: number(1) if part in _INNER_PRODUCTS else part) for node in _formulas(problem)]
    allowed = {"member", "norm2", "inner", *CALLS, *CONSTANTS, *problem.data_symbols}
    return not any(map(takes_whole_point, others)) and all(
        use.label in allowed or (use.label != "x" and argument_names([use.label], "x")) for use in uses
    )
