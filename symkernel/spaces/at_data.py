"""A kernel or a function at `x[t]` inside a loop over t. One call finds its values at all of the data's points."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.evaluation.batches import place_of_step
from symkernel.evaluation.function import Function
from symkernel.evaluation.indexing import EVERY_PLACE, Entries
from symkernel.evaluation.operators import Value
from symkernel.exact.matrices.matrix import Matrix, RationalMatrix
from symkernel.exact.numbers.column import Column, NeedsLoopError
from symkernel.exact.numbers.quotient import Scalar
from symkernel.language.terms import Term, Variable
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.setting import Setting

_VALUES_FOR_ONE = 32  # About so many values of a row cost as much as one that is computed alone.


class Inside(Protocol):
    """The evaluator of the place where the application stands."""

    setting: Setting
    variables: dict[Variable, Value]

    def value(self, term: Term) -> Value: ...

    def function(self, value: Value) -> Function: ...

    def point(self, value: Value) -> Matrix: ...


@dataclass
class Row:
    """The values of one application at every step, while the variables of the outer loops have these values."""

    outer: list[Value]
    requests: int = 0
    entries: Entries | None = None


def at_data_point(evaluator: Inside, application: Term, rows: dict[tuple[Term, ...], Row]) -> Value | None:
    """The value, or the batch of them, if the innermost loop moves only a data point. Otherwise None.

    A loop that is not a batch may want few of the steps. So a row is computed only once the values asked for one by
    one have cost about as much, and neither way is ever much slower than the other would have been.
    """
    moved = [own for own in evaluator.variables if own in application.free]
    step = next((own for own in moved if evaluator.variables[own] is EVERY_PLACE), moved[-1] if moved else None)
    if step is None or (place := place_of_step(application, step)) is None:
        return None
    if (index := evaluator.variables[step]) is EVERY_PLACE:
        return Column(_at_every_point(evaluator, application, place))
    outer, key = [evaluator.variables[own] for own in moved[:-1]], (application, *moved)
    if (row := rows.get(key)) is None or list(map(id, row.outer)) != list(map(id, outer)):
        row = rows[key] = Row(outer)
    row.requests += 1
    if row.requests == 3 + evaluator.setting.count // _VALUES_FOR_ONE:
        # A pair that the loop leaves out may have no value, and that must not show.
        with suppress(UndefinedError, InputError, UndecidedError, NeedsLoopError):
            if _asks_nothing(evaluator, application, place):
                row.entries = Entries.of(_at_every_point(evaluator, application, place))
    return None if row.entries is None else row.entries.selected(index)


def _asks_nothing(evaluator: Inside, application: Term, place: int) -> bool:
    """Whether it is a kernel at numbers, whose unwanted values cannot split the case."""
    head, *points = application.parts
    if len(points) != 2 or not isinstance(kernel := evaluator.value(head), Kernel) or kernel.has_symbols:
        return False
    return type(evaluator.setting.points) is type(evaluator.point(evaluator.value(points[1 - place]))) is RationalMatrix


def _at_every_point(evaluator: Inside, application: Term, place: int) -> list[Scalar]:
    head, arguments, points = evaluator.value(application.parts[0]), application.parts[1:], evaluator.setting.points
    if len(arguments) != (2 if isinstance(head, Kernel) else 1):
        raise NeedsLoopError
    if not isinstance(head, Kernel):
        evaluator.setting.kernel.require_inside(points)
        return evaluator.function(head).at(points).entries
    other = evaluator.point(evaluator.value(arguments[1 - place]))
    return (head.between(other, points) if place else head.between(points, other)).entries
