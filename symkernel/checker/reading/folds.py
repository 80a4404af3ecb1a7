"""Sums, products, quantifiers and extremes of a list."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from symkernel.checker.binding import largest, product_
from symkernel.checker.expressions import Expr, dimension, product, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import function, indicator, steps
from symkernel.checker.nodes import Index, Time, require
from symkernel.checker.reading.functions import summed
from symkernel.checker.reading.sequences import Run, as_list, as_matrix, as_number, mapped, number_of
from symkernel.checker.reading.state import FALSE, TRUE, Reader, Value, every, reads, short
from symkernel.language.terms import Term


def _over(fold: Callable[[Index, Time, Expr], Expr], run: Run, body: Expr) -> Expr:
    for at, time in reversed(run.loops):
        body = fold(at, time, body)
    return body


def sum_of(reader: Reader, runs: list[Run]) -> Expr:
    """The sum of no runs is the number 0."""
    runs = mapped(reader, runs, lambda item: as_matrix(reader, item))
    parts = [_over(summed, run, run.keep * run.value) for run in runs]
    return total(parts, parts[0].rows, parts[0].columns) if parts else FALSE


def _numbers(reader: Reader, term: Term) -> list[Run]:
    return mapped(reader, as_list(reader, reader.value(term)), lambda item: as_number(reader, item))


@reads("sum", "added", "len")
def _sum(reader: Reader, term: Term) -> Value:
    runs = as_list(reader, reader.value(term.parts[0]))
    require(runs or term.sort.is_scalar, "the shape of an empty sum is not known")
    counted = [run._replace(value=TRUE) for run in runs]
    if term.is_word("added"):
        reader.state(Statement(sum_of(reader, counted), ">"), "defined", "that a list has kernels")
    return sum_of(reader, counted if term.is_word("len") else runs)


@reads("prod")
def _product(reader: Reader, term: Term) -> Value:
    runs = _numbers(reader, term.parts[0])
    factors = (_over(product_, run, TRUE + run.keep * (run.value - TRUE)) for run in runs)
    return reduce(lambda left, right: short(left * right), factors, TRUE)


@reads("all", "any")
def _quantified(reader: Reader, term: Term) -> Value:
    """All are true if the false ones number 0."""
    is_all, nones = term.is_word("all"), []
    for run in _numbers(reader, term.parts[0]):
        count = _over(summed, run, run.keep * (TRUE - run.value if is_all else run.value))
        nones.append(indicator("==", count) if run.loops else TRUE - count)
    return every(nones) if is_all else TRUE - every(nones)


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
            reader.state(Statement(size, ">"), "defined" if len(runs) == 1 else "model", f"that {label} has an item")
    return reduce(lambda left, right: function(label, (left, right)), values)
