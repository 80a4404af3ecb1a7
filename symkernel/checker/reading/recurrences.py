"""Recurrences that look one step back."""

from __future__ import annotations

from collections.abc import Callable

from symkernel.checker.binding import previous, recurrence
from symkernel.checker.expressions import Expr
from symkernel.checker.letters import before, coordinates, place
from symkernel.checker.nodes import require
from symkernel.checker.reading.algebra import fitted, loose
from symkernel.checker.reading.functions import vector_of
from symkernel.checker.reading.places import space_of_length, time_at
from symkernel.checker.reading.sequences import Run, flat_map, places
from symkernel.checker.reading.state import ANY_SIZE, AT, FUNCTIONS, TRUE, Reader, Value, reads
from symkernel.language.operators import RECURRENCE
from symkernel.language.terms import Binder


@reads(RECURRENCE.key)
def _recurrence(reader: Reader, term: Binder) -> Value:
    """Functions are held by their coordinates in the space of K if they plainly stay there, and else as vectors."""
    sort, first = term.sort.item, loose(reader, term.parts[1])
    assert sort is not None
    if sort.is_function:
        first, root, since = vector_of(first), reader.setting.features, len(reader.met)
        if root * coordinates(root) * first == first:
            found = _terms(reader, term, coordinates(root) * first, AT.T * root)
            if found is not None:
                return found
            del reader.met[since:]
        return _terms(reader, term, first, AT.T)
    if first.rows is ANY_SIZE or (not first and first.is_number):
        rows, columns = (space_of_length(reader, own) for own in (sort.rows, sort.columns))
        first = fitted(first, rows) if first.rows is ANY_SIZE else Expr(rows, columns)
    require(AT.letter not in first.free, "the terms of a recurrence are matrices of functions")
    return _terms(reader, term, first, None)


def _terms(reader: Reader, term: Binder, first: Expr, row: Expr | None) -> Callable[[Expr], Expr] | None:
    """The function from an index to its term. A term that is a function is the `row` times what is held."""
    _, sequence, step_number = term.variables
    assert sequence is not None and step_number is not None
    of, since, shown = reader.setting.space, len(reader.met), TRUE if row is None else row
    runs = places(reader, of)
    require(len(runs) == 1 and runs[0].loops, "a recurrence runs over joined or written points")
    ((at, _),) = runs[0].loops

    def last(n: Expr) -> Expr:
        require(n == place(at), "a recurrence looks further back than one step")
        return shown * previous(at, first)

    def next_term(n: Expr) -> list[Run]:
        with reader.binding({sequence: last, step_number: n}):
            return [Run(fitted(loose(reader, term.body), first.rows))]

    step = flat_map(reader, runs, next_term, step_number.name)[0].value
    if row is not None:
        step = vector_of(step)
        if first.rows is not FUNCTIONS:
            root = reader.setting.features
            if root * coordinates(root) * step != step:
                return None
            step = coordinates(root) * step
    require(AT.letter not in step.free, "the terms of a recurrence differ in sort")
    reader.put(since, previous(at, first), recurrence(at, before(at), sequence.name, first, step))
    return lambda n: shown * recurrence(at, time_at(reader, of, n - TRUE), sequence.name, first, step)
