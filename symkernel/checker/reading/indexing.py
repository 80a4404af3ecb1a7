"""Entries, slices, and the words that make lists."""

from __future__ import annotations

from collections.abc import Callable

from symkernel.checker.binding import indices_in
from symkernel.checker.expressions import Expr, dimension, identity, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import direct_sum, indicator, steps
from symkernel.checker.nodes import ONE, Space, require
from symkernel.checker.reading.places import index_at, is_whole, space_of_size, summands, time_at, unit_vector
from symkernel.checker.reading.sequences import (
    Run,
    as_list,
    as_matrix,
    flat_map,
    is_written_out,
    looped,
    mapped,
    moved,
    number_of,
    places,
    places_until,
    side_by_side,
)
from symkernel.checker.reading.state import FALSE, TRUE, Reader, Value, reads
from symkernel.language.operators import BLANK, EACH, INDEX, LIST, SLICE
from symkernel.language.terms import Binder, Term


def _where_not_negative(reader: Reader, runs: list[Run], gap: Callable[[Expr], Expr]) -> list[Run]:
    return flat_map(reader, runs, lambda n: [Run(n, keep=keep)] if (keep := indicator(">=", gap(n))) else [])


def _from(reader: Reader, first: Expr, runs: list[Run]) -> list[Run]:
    """Those of these places that are at least the first."""
    return runs if first == TRUE else _where_not_negative(reader, runs, lambda n: n - first)


def _slice(reader: Reader, of: Space, term: Term) -> list[Run]:
    first, last = (
        own if end.word is BLANK else number_of(reader, end) for end, own in zip(term.parts, (TRUE, dimension(of)))
    )
    if set(summands(of)) == {ONE}:
        ends = list(map(number, range(len(summands(of)) + 1)))
        require(first - TRUE in ends and last in ends, "the checker cannot place a slice")
        return places(reader, of)[ends.index(first - TRUE) : ends.index(last)]
    time_at(reader, of, first - TRUE)  # This asks that the start is in range.
    runs = places(reader, of) if last == dimension(of) else [places_until(reader, time_at(reader, of, last))]
    return _from(reader, first, runs)


def selected(reader: Reader, of: Space, index: Term, entry: Callable[[Expr], Value]) -> Value:
    """The entry at an index, or the list of those at a slice or a list of indices."""
    if index.word is SLICE:
        return mapped(reader, _slice(reader, of, index), entry)
    if index.sort.item is not None:
        return mapped(reader, as_list(reader, reader.value(index)), entry)
    return entry(number_of(reader, index))


def _selector(reader: Reader, of: Space, index: Term) -> Expr:
    """The unit vectors that the index selects, side by side."""
    if index.word is SLICE and all(end.word is BLANK for end in index.parts):
        return identity(of)
    found: Expr | list[Run] = selected(reader, of, index, lambda n: unit_vector(reader, of, n))
    return side_by_side(found) if isinstance(found, list) else found


def _of_list(reader: Reader, runs: list[Run], index: Term) -> Value:
    if is_written_out(runs):
        items = {number(n): run.value for n, run in enumerate(runs, 1)}

        def item(n: Expr) -> Value:
            require(n in items, "the checker cannot place an index")
            return items[n]

        return selected(reader, direct_sum((ONE,) * len(runs)), index, item)
    if len(runs) == len(runs[0].loops) == runs[0].order == 1 and runs[0].keep == TRUE:
        ((at, time),) = runs[0].loops
        return selected(
            reader, steps(time), index, lambda n: moved(reader, runs[0].value, {at: index_at(reader, steps(time), n)})
        )
    matrix = side_by_side(runs)
    return selected(reader, matrix.columns, index, lambda n: matrix * unit_vector(reader, matrix.columns, n))


@reads(INDEX.key)
def _indexed(reader: Reader, term: Term) -> Value:
    head, indices = reader.value(term.parts[0]), term.parts[1:]
    if callable(head):
        require(len(indices) == 1 and indices[0].sort.is_scalar, "a recurrence takes one index here")
        return head(number_of(reader, indices[0]))
    if isinstance(head, list) and len(indices) == 1:
        return _of_list(reader, head, indices[0])
    matrix = as_matrix(reader, head)
    if len(indices) == 2:
        return _selector(reader, matrix.rows, indices[0]).T * matrix * _selector(reader, matrix.columns, indices[1])
    # A row may have one entry, and only its sort then tells it from a column.
    sort = term.parts[0].sort
    is_row = sort.kind == "matrix" and sort.rows == 1 and sort.columns != 1
    if is_row or (matrix.columns is not ONE and indices[0].sort.is_scalar):
        require(matrix.rows is ONE, "a matrix takes two indices")
        return matrix * _selector(reader, matrix.columns, indices[0])
    require(matrix.columns is ONE, "a matrix takes two indices")
    return _selector(reader, matrix.rows, indices[0]).T * matrix


@reads(LIST.key)
def _list(reader: Reader, term: Term) -> Value:
    return [Run(reader.value(part)) for part in term.parts]


@reads(EACH.key)
def _comprehension(reader: Reader, term: Binder) -> Value:
    return looped(reader, term.clauses, lambda: reader.value(term.body))


@reads("range")
def _range(reader: Reader, term: Term) -> Value:
    """It is cut from the places of a space, which are moved down if it starts below 1."""
    first, stop = (number_of(reader, part) for part in term.parts)
    require(is_whole(first) and is_whole(stop), "the ends of a range are not plainly whole")
    shift = first - TRUE if first.rational is not None and first.rational < 1 else FALSE
    reader.state(Statement(first - shift, ">=", TRUE), "model", "that a range starts at 1 or later")
    count = stop - TRUE - shift
    constant = count.terms.get(((), ()), 0)
    spare = number(-constant) if constant < 0 and not indices_in(count) else FALSE
    runs = _from(reader, first - shift, places(reader, space_of_size(reader, count + spare)))
    runs = _where_not_negative(reader, runs, lambda n: count - n) if spare else runs
    return mapped(reader, runs, lambda n: n + shift)


@reads("reversed")
def _reversed(reader: Reader, term: Term) -> Value:
    runs = as_list(reader, reader.value(term.parts[0]))
    return [run._replace(order=-run.order) if run.loops else run for run in reversed(runs)]


@reads("join")
def _join(reader: Reader, term: Term) -> Value:
    runs = [run for part in term.parts for run in as_list(reader, reader.value(part))]
    return as_matrix(reader, runs) if term.sort.kind == "matrix" else runs


@reads("ones")
def _ones(reader: Reader, term: Term) -> Value:
    of = space_of_size(reader, number_of(reader, term.parts[0]))
    return as_matrix(reader, mapped(reader, places(reader, of), lambda _: TRUE))
