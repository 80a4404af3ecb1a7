"""Sums, products, quantifiers and extremes of a list, and recurrences."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from symkernel.checker.binding import largest, previous, product_, recurrence
from symkernel.checker.expressions import Expr, dimension, product, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import before, coordinates, function, indicator, place, steps
from symkernel.checker.nodes import Index, Time, require
from symkernel.checker.reading.algebra import fitted, loose
from symkernel.checker.reading.functions import summed, vector_of
from symkernel.checker.reading.places import named_space, time_at
from symkernel.checker.reading.sequences import Run, as_list, as_matrix, as_number, flat_map, mapped, number_of, places
from symkernel.checker.reading.state import ANY_SIZE, AT, FALSE, FUNCTIONS, TRUE, Reader, Value, reads
from symkernel.language.operators import RECURRENCE
from symkernel.language.terms import Binder, Term


def _over(fold: Callable[[Index, Time, Expr], Expr], run: Run, body: Expr) -> Expr:
    for at, time in reversed(run.loops):
        body = fold(at, time, body)
    return body


def sum_of(reader: Reader, runs: list[Run]) -> Expr:
    runs = mapped(reader, runs, lambda item: as_matrix(reader, item))
    parts = [_over(summed, run, run.keep * run.value) for run in runs]
    return total(parts, parts[0].rows, parts[0].columns) if parts else FALSE


def _numbers(reader: Reader, term: Term) -> list[Run]:
    return mapped(reader, as_list(reader, reader.value(term)), lambda item: as_number(reader, item))


@reads("sum", "added", "len")
def _sum(reader: Reader, term: Term) -> Value:
    runs = as_list(reader, reader.value(term.parts[0]))
    if term.is_word("added"):
        reader.state(
            Statement(sum_of(reader, [run._replace(value=TRUE) for run in runs]), ">"),
            "defined",
            "that a list has kernels",
        )
    return sum_of(reader, [run._replace(value=TRUE) for run in runs] if term.is_word("len") else runs)


@reads("prod")
def _product(reader: Reader, term: Term) -> Value:
    runs = _numbers(reader, term.parts[0])
    return product((_over(product_, run, TRUE + run.keep * (run.value - TRUE)) for run in runs), TRUE)


@reads("all", "any")
def _quantified(reader: Reader, term: Term) -> Value:
    """All are true if the false ones number 0."""
    is_all, none = term.is_word("all"), TRUE
    for run in _numbers(reader, term.parts[0]):
        count = _over(summed, run, run.keep * (TRUE - run.value if is_all else run.value))
        none *= indicator("==", count) if run.loops else TRUE - count
    return none if is_all else TRUE - none


@reads("min", "max")
def _extreme(reader: Reader, term: Term) -> Value:
    assert term.word is not None
    label, sign = term.word.name, TRUE if term.is_word("max") else -TRUE
    default = number_of(reader, term.parts[-1]) if "default" in term.marks else None
    parts = term.parts[: len(term.parts) - (default is not None)]
    runs = _numbers(reader, parts[0]) if len(parts) == 1 else [Run(number_of(reader, part)) for part in parts]
    require(runs and all(run.keep == TRUE for run in runs), f"{label} with a filter is beyond the checker")
    values = [sign * _over(largest, run, sign * run.value) for run in runs]
    for run in runs:
        sizes = [dimension(steps(time)) for _, time in run.loops]
        require(not any(at in size.free for at, _ in run.loops for size in sizes), "one range depends on another")
        if default is not None and len(runs) == 1:
            return values[0] + default * (TRUE - indicator(">", product(sizes, TRUE)))
        for size in sizes:
            role = "defined" if len(runs) == 1 else "model"
            reader.state(Statement(size, ">"), role, f"that {label} has an item")  # type: ignore[arg-type]
    return reduce(lambda left, right: function(label, (left, right)), values)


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
        rows, columns = (
            reader.setting.space if own == "T" else named_space(reader, own) for own in (sort.rows, sort.columns)
        )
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
