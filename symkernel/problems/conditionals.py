"""A function in pieces, such as `1 if x > 0 else 0`, whose condition is asked at each point."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from symkernel.errors import InputError, UndefinedError
from symkernel.evaluation.arguments import argument_names
from symkernel.evaluation.function import Function, Pointwise
from symkernel.exact.matrices.matrix import Matrix, column
from symkernel.exact.numbers.case import RELATIONS
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import compared
from symkernel.language.tree import Node
from symkernel.problems.vocabulary import word_for

if TYPE_CHECKING:
    from symkernel.problems.evaluation import ClaimEvaluator

_CONNECTIVES = ("and", "or", "not")


def asks_at_each_point(evaluator: ClaimEvaluator, condition: Node) -> bool:
    """Whether the condition compares formulas in x. `fit == x` compares two whole functions, and `x == 0` does not."""
    if not argument_names(condition.free - evaluator.variables.keys() - evaluator.setting.symbols, "x"):
        return False
    if condition.kind in _CONNECTIVES:
        return any(asks_at_each_point(evaluator, part) for part in condition.children)
    return condition.kind == "compare" and _compares_formulas(evaluator, condition)


def _compares_formulas(evaluator: ClaimEvaluator, comparison: Node) -> bool:
    """Whether each side that is a function, or a point of functions, is written by its value at x."""
    functions = [side for side in comparison.children if _is_function(evaluator, side)]
    return bool(functions) and all(_is_formula(evaluator, side) for side in functions)


def _is_function(evaluator: ClaimEvaluator, node: Node) -> bool:
    try:
        value = evaluator.value(node)
        return Function in map(type, value if type(value) is list else [value])
    except UndefinedError:
        return False


def _is_formula(evaluator: ClaimEvaluator, node: Node) -> bool:
    """Whether a function is written by its value at x, as `2*fit(x)` is and `2*fit` is not."""
    if node.kind == "name":
        return bool(argument_names([node.label], "x")) and node.label not in evaluator.variables
    if node.kind == "item":
        return False
    if node.kind == "call" and (word := word_for("call", node.label)) and word.label in ("project", "share"):
        return False
    arguments = node.children[1:] if node.kind == "apply" else node.children
    parts = [part for part in arguments if part.kind not in ("each", "keyword", "compare", *_CONNECTIVES)]
    return all(_is_formula(evaluator, part) for part in parts if _is_function(evaluator, part))


def in_pieces(evaluator: ClaimEvaluator, node: Node) -> Function:
    """The function that a conditional stands for. A branch needs a value only where it is taken."""
    chosen, other = (_values(evaluator, branch) for branch in node.children[::2])
    is_chosen = _truths(evaluator, node.children[1])

    def values(points: Matrix) -> list[Scalar]:
        rows = (points.select([place]) for place in range(points.height))
        return [chosen(row) if is_chosen(row) else other(row) for row in rows]

    return Function(evaluator.setting.dimension, [(Pointwise(values), column([ONE]))])


def _values(evaluator: ClaimEvaluator, node: Node) -> Callable[[Matrix], Scalar]:
    """The node's value at one point. It is computed now, while the loop variables and the case are still its own."""
    try:
        function = evaluator.function(evaluator.value(node))
    except UndefinedError as error:
        reason = str(error)

        def undefined(point: Matrix) -> Scalar:
            raise UndefinedError(reason)

        return undefined
    return lambda point: function.at(point).at(0)


def _truths(evaluator: ClaimEvaluator, condition: Node) -> Callable[[Matrix], bool]:
    if not asks_at_each_point(evaluator, condition):
        truth = _values(evaluator, Node("if", [Node("number", (), ONE), condition, Node("number", (), -ONE)]))
        return lambda point: bool(truth(point) == ONE)
    if condition.kind == "compare":
        if any(type(evaluator.value(side)) is list for side in condition.children if _is_function(evaluator, side)):
            raise InputError("a condition on x compares numbers. Compare coordinates, as in x1 == 1 and x2 == 2.")
        sides = [_values(evaluator, side) for side in condition.children]
        links = list(zip(sides, condition.label, sides[1:]))
        return lambda point: all(compared(u(point), v(point), RELATIONS[relation]) for u, relation, v in links)
    parts = [_truths(evaluator, part) for part in condition.children]
    if condition.kind == "not":
        return lambda point: not parts[0](point)
    return lambda point: (all if condition.kind == "and" else any)(part(point) for part in parts)
