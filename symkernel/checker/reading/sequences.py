"""Lists. Each is a list of runs, and a run has one item, or one for each value of its indices."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from symkernel.checker.binding import substituted, sum_
from symkernel.checker.expressions import Expr, dimension, total
from symkernel.checker.letters import basis, chosen, indicator, name, place, prefix, reversal, steps
from symkernel.checker.nodes import ONE, Index, Space, Time, require
from symkernel.checker.reading.places import inclusions, named_space, summands, time_of, unit_vector
from symkernel.checker.reading.state import ANY_SIZE, FALSE, FUNCTIONS, TRUE, Reader, Value
from symkernel.language.terms import Clause, Term


class Run(NamedTuple):
    """Each index runs up to its time, and an item is kept where `keep` is 1. An `order` of 0 is not known."""

    value: Value
    loops: tuple[tuple[Index, Time], ...] = ()
    keep: Expr = TRUE
    order: int = 1


def is_written_out(runs: list[Run]) -> bool:
    return all(not run.loops and run.keep == TRUE for run in runs)


def places_until(reader: Reader, time: Time, offset: Expr = FALSE) -> Run:
    at = reader.new_index(time.space)
    return Run(offset + place(at), ((at, time),))


def places(reader: Reader, of: Space) -> list[Run]:
    """The numbers from 1 to its dimension. Even the empty space has a run, which keeps the shape of the items."""
    runs, offset = [], FALSE
    for own in summands(of) or [of]:
        runs.append(Run(offset + TRUE) if own is ONE else places_until(reader, time_of(own), offset))
        offset += dimension(own)
    return runs


def moved(reader: Reader, value: Value, values: Mapping[Any, Any]) -> Value:
    """The value with these indices replaced. The indices of its own runs become new ones, so none captures another."""
    if not isinstance(value, list):
        require(not callable(value), "a recurrence is an item of a list")
        return substituted(value, values)
    runs = []
    for run in value:
        new = dict(values)
        for at, _ in run.loops:
            new[at] = reader.new_index(substituted(at.space, new))
        loops, keep = substituted((run.loops, run.keep), new)
        runs.append(Run(moved(reader, run.value, new), loops, keep, run.order))
    return runs


def flat_map(reader: Reader, runs: list[Run], function: Callable[[Value], list[Run]], label: str = "t") -> list[Run]:
    """The lists that the function gives for the items, end to end."""
    found = []
    for run in runs:
        if any(at in reader.scope for at, _ in run.loops):
            (run,) = moved(reader, [run], {})
        ranges = [indicator(">=", dimension(steps(time)) - place(at)) for at, time in run.loops if time.kind != "end"]
        reader.loop_names.update({at: label for at, _ in run.loops})
        scope = (*reader.scope, *(at for at, _ in run.loops))
        with reader.having(scope=scope, guards=(*reader.guards, run.keep, *ranges)):
            inner = function(run.value)
            inner = moved(reader, inner, {}) if any(at in scope for own in inner for at, _ in own.loops) else inner
        for own in inner:
            order = own.order if not run.loops else run.order * (len(inner) == 1 and not own.loops)
            found.append(Run(own.value, run.loops + own.loops, run.keep * own.keep, order))
    return found


def mapped(reader: Reader, runs: list[Run], function: Callable[[Value], Value]) -> list[Run]:
    """A list that the function gives gets new indices, so that those of the run are not among them."""

    def apart(item: Value) -> list[Run]:
        value = function(item)
        return [Run(moved(reader, value, {}) if isinstance(value, list) else value)]

    return flat_map(reader, runs, apart)


def looped(reader: Reader, clauses: Sequence[Clause], body: Callable[[], Value]) -> list[Run]:
    """A comprehension."""
    if not clauses:
        return mapped(reader, [Run(None)], lambda _: body())
    (variable, term), *rest = clauses
    if variable is None:
        keep = condition(reader, term)
        return flat_map(reader, [Run(None, keep=keep)] if keep else [], lambda _: looped(reader, rest, body))

    def inside(item: Value) -> list[Run]:
        with reader.binding({variable: item}):
            return looped(reader, rest, body)

    return flat_map(reader, as_list(reader, reader.value(term)), inside, variable.name)


def condition(reader: Reader, term: Term) -> Expr:
    require(not term.sort.of_x, "a condition on x is beyond the checker")
    return as_number(reader, reader.value(term))


def as_list(reader: Reader, value: Value) -> list[Run]:
    """A list, or the entries of a column."""
    if isinstance(value, list):
        return value
    column = as_matrix(reader, value)
    require(column.columns is ONE, "only a column is a list")
    return mapped(reader, places(reader, column.rows), lambda n: unit_vector(reader, column.rows, n).T * column)


def side_by_side(runs: list[Run]) -> Expr:
    """The matrix whose columns are the items."""
    require(runs, "the shape of an empty list is not known")
    blocks = []
    for value, loops, keep, order in runs:
        require(isinstance(value, Expr) and value.columns is ONE, "an item of a list is no column")
        require(order and (len(loops) == 1 or (not loops and keep == TRUE)), "the places of a list are not known")
        for at, time in loops:
            e, first = basis(at), prefix(time)
            kept = first if keep == TRUE else first * chosen(first.T * sum_(at, time, keep * e * e.T) * first)
            value = sum_(at, time, value * e.T) * (kept * reversal(kept.columns) if order < 0 else kept)
        blocks.append(value)
    into = inclusions([block.columns for block in blocks])
    return total([block * own.T for block, own in zip(blocks, into)], blocks[0].rows, into[0].rows)


def as_matrix(reader: Reader, value: Value, *, may_be_identity: bool = False) -> Expr:
    """A point is the column of its coordinates, and the items of a list are rows."""
    if isinstance(value, list):

        def as_column(item: Value) -> Expr:
            own = as_matrix(reader, item)
            return own.T if own.rows is ONE else own

        return side_by_side(mapped(reader, value, as_column)).T
    require(isinstance(value, Expr), "a recurrence needs an index")
    require(may_be_identity or value.rows is not ANY_SIZE, "nothing fixes the size of I")
    matrix: Expr = value
    return name("X", named_space(reader, "input_dim"), FUNCTIONS) * matrix if matrix.rows is FUNCTIONS else matrix


def as_number(reader: Reader, value: Value) -> Expr:
    require((found := as_matrix(reader, value)).is_number, "a number is needed")
    return found


def matrix_of(reader: Reader, term: Term) -> Expr:
    return as_matrix(reader, reader.value(term))


def number_of(reader: Reader, term: Term) -> Expr:
    return as_number(reader, reader.value(term))


def on_units(reader: Reader, of: Space, entry: Callable[[Expr], Value]) -> list[Run]:
    """The list of the entries at its unit vectors."""
    return mapped(reader, places(reader, of), lambda n: entry(unit_vector(reader, of, n)))


def diagonal_matrix(reader: Reader, column: Expr) -> Expr:
    require(column.columns is ONE, "a column is needed")
    return as_matrix(reader, on_units(reader, column.rows, lambda e: e.T * column * e))
