"""A function in pieces, such as `1 if x > 0 else 0`, whose condition is asked at each point."""

from __future__ import annotations

from collections.abc import Callable

from symkernel.errors import UndefinedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.function import Function, Pointwise
from symkernel.evaluation.operators import as_function
from symkernel.exact.matrices.matrix import Matrix, column
from symkernel.exact.numbers.case import RELATIONS
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import compared
from symkernel.language import building
from symkernel.language.operators import AND, COMPARE, IF, NOT, is_pointwise
from symkernel.language.terms import Term


def is_in_pieces(term: Term) -> bool:
    """Whether it is a conditional on x. `fit == x` compares two whole functions, and `x == 0` does not."""
    return term.word is IF and is_pointwise(term.parts[1])


def in_pieces(evaluator: Evaluator, term: Term, dimension: int) -> Function:
    """The function that a conditional on x stands for. A branch needs a value only where it is taken."""

    def values(part: Term) -> Callable[[Matrix], Scalar]:
        """The part's value at one point. It is computed now, while the loop variables and the case are its own."""
        try:
            function = as_function(evaluator.value(part), dimension)
        except UndefinedError as error:
            return _undefined(str(error))
        return lambda point: function.at(point).at(0)

    def truths(condition: Term) -> Callable[[Matrix], bool]:
        if not condition.sort.of_x:
            indicator = values(building.conditional(building.ONE, condition, building.ZERO))
            return lambda point: bool(indicator(point) == ONE)
        if condition.word is COMPARE:
            sides = list(map(values, condition.parts))
            links = list(zip(sides, condition.marks, sides[1:]))
            return lambda point: all(compared(u(point), v(point), RELATIONS[relation]) for u, relation, v in links)
        parts = list(map(truths, condition.parts))
        if condition.word is NOT:
            return lambda point: not parts[0](point)
        return lambda point: (all if condition.word is AND else any)(part(point) for part in parts)

    chosen, is_chosen, other = values(term.parts[0]), truths(term.parts[1]), values(term.parts[2])

    def at(points: Matrix) -> list[Scalar]:
        rows = (points.select([place]) for place in range(points.height))
        return [chosen(row) if is_chosen(row) else other(row) for row in rows]

    return Function(dimension, [(Pointwise(at), column([ONE]))])


def _undefined(reason: str) -> Callable[[Matrix], Scalar]:
    def refuse(point: Matrix) -> Scalar:
        raise UndefinedError(reason)

    return refuse
