"""Titles, captions, and messages that several kinds of plot share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from symkernel.derivations.statements import WrittenClaim
from symkernel.errors import InputError
from symkernel.evaluation.data import Datum, as_term
from symkernel.language.arguments import X, Y
from symkernel.language.building import applied, list_of, number, word
from symkernel.language.context import KERNEL, KERNELS, OUTCOMES, POINTS, RIDGE, TARGET, WEIGHTS
from symkernel.language.operators import COMPARE
from symkernel.language.sorts import TRUTH
from symkernel.language.terms import Applied, Term, Variable
from symkernel.plots.chart import Label
from symkernel.problems.goal import Goal
from symkernel.problems.problem import DEFAULT_RIDGE, Problem
from symkernel.problems.tables.record import Table
from symkernel.spaces.setting import KernelSource
from symkernel.typeset.glossary import schema

_MOST_LISTED, _MOST_KERNELS, _MOST_MACROS = 10, 4, 4


def equal(left: Term, right: Term) -> Term:
    """An equation that is only printed, so that its sides may be of any sorts."""
    return Applied(COMPARE, [left, right], ["=="], TRUTH)


def joined(labels: Sequence[Label], separator: str = ", ", most: int | None = None) -> Label:
    """The labels that are not empty, with dots for any after the first `most`."""
    shown = list(filter(None, labels))
    if most is not None and len(shown) > most:
        shown = [*shown[:most], ("…",)]
    return tuple(part for label in shown for part in (separator, *label))[1:]


def of_kernel(name: Term, source: KernelSource | None) -> Label:
    """Its formula, or nothing for a Gram matrix."""
    return (equal(name, source),) if isinstance(source, Term) else ()


def titled(subject: str, problem: Problem, *, ridge: bool = False) -> Label:
    """A title that names the kernel, and perhaps the ridge, with the values of their symbols put in."""
    context = problem.context.with_values_applied()
    title = joined([(subject,), of_kernel(applied(word("K"), X, Y), context[KERNEL])], " for ")
    if not ridge:
        return title
    if context.has_ridge_for_each_point:
        return (*title, ", with a ridge for each point")
    name = problem.ridge if isinstance(problem.ridge, Variable) and problem.ridge_symbols else DEFAULT_RIDGE
    size = (" at ", equal(word("T"), number(problem.sizes["T"]))) if context.has_ridge_that_follows_the_size else ()
    return (*title, ", ", equal(name, as_term(context[RIDGE])), *size)


def model(problem: Problem) -> list[Label]:
    """The kernels, the ridge unless it is `a` itself, the target and the weights."""
    members = [of_kernel(word("kernel[]", number(p)), own) for p, own in enumerate(problem[KERNELS] or (), start=1)]
    found = [of_kernel(applied(word("K"), X, Y), problem[KERNEL]), joined(members, most=_MOST_KERNELS)]
    if any(isinstance(source, tuple) for source in (problem[KERNEL], *(problem[KERNELS] or ()))):
        found.append(("a given Gram matrix",))
    if problem.context.has_ridge_for_each_point:
        found.append(_listed("ridges", problem[RIDGE]))
    elif OUTCOMES in problem and (ridge := as_term(problem[RIDGE])) != DEFAULT_RIDGE:
        found.append((equal(DEFAULT_RIDGE, ridge),))
    if TARGET in problem:
        found.append(("target ", equal(schema("f(x)"), problem[TARGET])))
    return [*found, weights(problem)]


def weights(problem: Problem) -> Label:
    return _listed("weights", problem[WEIGHTS] or ())


def data(problem: Problem, table: Table | None) -> list[Label]:
    """The file and its columns, or else the data themselves if they are few."""
    points = problem[POINTS] or ()
    if table is not None:
        outcome = () if table.outcome is None else (f"outcome: {table.outcome}",)
        return [(f"{len(points):,} points from {table.file}",), (f"inputs: {', '.join(table.inputs)}",), outcome]
    if sum(map(len, points)) > 2 * _MOST_LISTED or len(points) > _MOST_LISTED:
        return [(f"{len(points):,} points" + " with their outcomes" * (OUTCOMES in problem),)]
    return [_listed("points", list(map(_as_list, points))), _listed("outcomes", problem[OUTCOMES] or ())]


def values(goal: Goal) -> list[Label]:
    """Each symbol and given that has one."""
    found = {own: goal.context[own] for name, own in goal.context.named.items() if name in goal.problem.values}
    return [(equal(own, _as_list(value)),) for own, value in found.items() if value is not None]


def _as_list(value: Any) -> Term:
    """A row, or a table as a list of its rows. One entry stands for itself."""
    if not isinstance(value, tuple):
        return as_term(value)
    return _as_list(value[0]) if len(value) == 1 else list_of(list(map(_as_list, value)))


def as_written(goal: Goal) -> tuple[Term, list[Label]]:
    """The statement with its macros and symbols by name, and the definitions of those macros."""
    try:
        written = WrittenClaim(goal)
    except InputError:  # What cannot be read again is shown as it was prepared.
        return goal.as_written(goal.conclusion), []
    chains = written.definitions()[:_MOST_MACROS]
    return written.statement, [(equal(chain.start, chain.steps[0].term),) for chain in chains if chain.steps]


def _listed(name: str, entries: Sequence[Datum]) -> Label:
    shown = joined([(as_term(entry),) for entry in entries], most=_MOST_LISTED)
    return (f"{name} ", *shown) if shown else ()


def caption(*labels: Label) -> Label:
    return joined(labels, "; ")


def require_one_ridge(problem: Problem, what: str) -> None:
    if problem.context.has_ridge_for_each_point:
        raise InputError(f"{what} one ridge for all the points, and this problem has one for each.")


def require_ridge(problem: Problem) -> None:
    if OUTCOMES not in problem:
        raise InputError("this plot is of ridge regression. Give a kernel with points and outcomes, or with data.")
