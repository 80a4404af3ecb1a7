"""The sides of a claim against the ridge, or against another symbol."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from math import nan
from typing import NamedTuple

from flint import fmpq

from symkernel.counting import counted
from symkernel.deadline import OutOfTimeError
from symkernel.errors import InputError, LimitError, UndefinedError, abridged, suggestion
from symkernel.evaluation.data import value_of
from symkernel.evaluation.operators import as_scalar
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.numbers.case import NEGATIVE, NULL
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import holds
from symkernel.language.arguments import symbols_in
from symkernel.language.building import number
from symkernel.language.context import OUTCOMES, POINTS, RIDGE, WEIGHTS
from symkernel.language.operators import AND, COMPARE, LIST, NOT, OR
from symkernel.language.terms import Term, Variable
from symkernel.language.text import text_of
from symkernel.plots import failures, grids, pacing, wording
from symkernel.plots.chart import Chart, Curve, Label, spans_magnitudes
from symkernel.plots.sampling import (
    Values,
    as_floats,
    closed_goal,
    defined,
    has_plain_ridge,
    require_hypotheses,
    require_something,
    sample,
)
from symkernel.plots.tracing import Trace, traces
from symkernel.problems.claim import Claim
from symkernel.problems.givens import size_names
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import DEFAULT_RIDGE, Problem
from symkernel.problems.tables.record import Table
from symkernel.problems.theorem import Theorem
from symkernel.spaces.evaluator import ClaimEvaluator, setting_of
from symkernel.spaces.setting import Setting
from symkernel.workers.pool import bounded

_RIDGES, _WEIGHTS, _OTHERS = (fmpq(1, 100), fmpq(100)), (fmpq(0), fmpq(1)), (fmpq(-2), fmpq(2))
_SAMPLES, _FEWER_SAMPLES, _FEWER_FROM = 61, 21, 50
_PACED_FROM, _SECONDS_TO_REFINE, _MOST_SECONDS = 100, 5.0, 8.0


class _Swept(NamedTuple):
    """`truths` has each place that was sampled. An expression that claims nothing is "undefined" at them all."""

    traces: list[Trace]
    truths: dict[float, failures.Truth]


def sides_chart(
    claim: Claim,
    problem: Problem,
    *,
    against: str | None = None,
    over: object = None,
    samples: object = None,
    log: bool | None = None,
    table: Table | None = None,
) -> Chart:
    """A curve for each side, with a gap where it is undefined or a hypothesis fails, and a mark at each failure."""
    symbol, problem = _varied(claim, problem, against)
    goal = prepare(claim, problem, is_statement=False)
    names = [text_of(goal.as_written(side)) for side in _sides(goal.conclusion)]
    is_ridge = symbol in problem.ridge_symbols or _is_in(RIDGE, symbol, problem)
    is_weight = _is_in(WEIGHTS, symbol, problem)
    default = _RIDGES if is_ridge else _WEIGHTS if is_weight else _OTHERS
    low, high = default if over is None else grids.read_interval(over)
    log_x = low > 0 and high >= 100 * low
    size = len(problem[POINTS] or ())
    is_paced = samples is None and size >= _PACED_FROM
    if samples is None:
        samples = _SAMPLES if size < _FEWER_FROM else _FEWER_SAMPLES
    places = (grids.logarithmic if log_x else grids.linear)((low, high), samples)
    sweep = _Sweep(claim, problem, symbol, len(names))
    found, truths = _paced(sweep, places) if is_paced else sweep.at(places)
    statement, definitions = wording.as_written(goal)
    sides = enumerate(zip(names, _written_sides(goal, statement), found))
    curves = [Curve(name, _label(side), *trace, "main", place) for place, (name, side, trace) in sides]
    log_y = (log_x and spans_magnitudes(chain(*(ys for _, ys in found)))) if log is None else log
    x_label: Label = ("ridge " * (problem.ridge == Variable(symbol)), Variable(symbol))
    if len(truths) < len(places):
        x_label += (f" (only {len(truths)} samples, for lack of time)",)
    failed = failures.failures(truths)
    first = next((place for place, x in zip(places, as_floats(places)) if x in failed.xs), None)
    return Chart(
        goal,
        (f"{claim.name.replace('_', ' ').capitalize()}: ", statement) if isinstance(claim, Theorem) else (statement,),
        x_label,
        ("value",),
        curves,
        places=[failed],
        caption=wording.caption(
            *wording.model(problem),
            *wording.data(problem, table),
            *wording.values(goal),
            *definitions,
            failures.remark(truths),
        ),
        finding="" if first is None else f"{abridged(claim.text)} {failed.label[0]}, first at {symbol} = {first}.",
        log_x=log_x,
        log_y=log_y,
    )


def _written_sides(goal: Goal, statement: Term) -> list[Term]:
    """With the user's macros and symbols by name, unless a macro hides a comparison."""
    sides = _sides(goal.conclusion)
    with suppress(InputError):
        if len(written := _sides(statement)) == len(sides):
            return written
    return list(map(goal.as_written, sides))


def _label(side: Term) -> Label:
    """A word such as `loss` is named beside its symbol, which the reader may not know."""
    is_named = side.word is not None and not side.parts and side.word.name.islower() and len(side.word.name) > 3
    return (f"{text_of(side)} " * is_named, side)


def _paced(sweep: _Sweep, places: Sequence[fmpq]) -> _Swept:
    """At the places that there is time for. Only a worker can be stopped within a sample."""
    try:
        return bounded(partial(sweep.within, _SECONDS_TO_REFINE, places), _MOST_SECONDS)
    except OutOfTimeError:
        raise LimitError(
            f"on so many points, {pacing.LEAST_SAMPLES} samples of these sides take more than {_MOST_SECONDS:g} s. "
            "Use fewer points, or give samples (--samples 5) to wait for as long as they take."
        ) from None


def _is_in(part: Variable, symbol: str, problem: Problem) -> bool:
    """Whether the symbol is in an entry of this list of data."""
    return any(own == part and symbol in symbols_in(term) for own, term in problem.formulas)


def _varied(claim: Claim, problem: Problem, against: str | None) -> tuple[str, Problem]:
    """The symbol to vary, and the problem in which it is open. A ridge that is a number gives way to `a`."""
    free = set(prepare(claim, problem, is_statement=False).open_symbols)
    if against is None and free:
        against = min(free & problem.ridge_symbols or free)
    # A ridge for each point, or one that follows T, would be another model if a took its place.
    if OUTCOMES in problem and against in (None, "a") and has_plain_ridge(problem.context):
        unused = problem.ridge_symbols - problem.data_symbols
        values = {name: value for name, value in problem.values.items() if name not in unused}
        against, problem = "a", replace(problem, values=values).with_parts({RIDGE: DEFAULT_RIDGE})
    others = {name for name, sort in problem.given.items() if sort != "number"} | size_names(problem.given)
    known = free | problem.data_symbols | problem.ridge_symbols | problem.values.keys() - others
    if against is None:
        raise InputError("there is no ridge or open symbol that this plot can vary. Put a symbol in the problem.")
    if against not in known:
        raise InputError(f"against: {abridged(against)} is not a symbol of this problem.{suggestion(against, known)}")
    return against, replace(problem, values={k: v for k, v in problem.values.items() if k != against})


def _sides(term: Term) -> list[Term]:
    """The operands of its comparisons. An expression that compares nothing is its own one side."""
    if term.word in (AND, OR, NOT, LIST):
        return [side for part in term.parts for side in _sides(part)]
    if term.word is COMPARE:
        return list(term.parts)
    if term.sort.kind == "truth":
        raise InputError(f"{abridged(text_of(term))} has no sides to draw. Compare numbers, as in 'loss >= objective'.")
    return [term]


def _steady_hypotheses(claim: Claim, problem: Problem, symbol: str) -> set[str]:
    """The texts of those that the symbol cannot enter, which need be verified only once."""
    if symbol in problem.data_symbols:
        return set()
    hypotheses = prepare(claim, problem, is_statement=False).hypotheses
    moving = {
        own.text
        for own in hypotheses
        if own.term.free or any(word.needs in (RIDGE.name, OUTCOMES.name) for word in own.term.words)
    }
    return {own.text for own in hypotheses} - moving


class _Sweep:
    """The sides at each value of the symbol. `causes` says why hypotheses failed, where any did."""

    def __init__(self, claim: Claim, problem: Problem, symbol: str, count: int) -> None:
        self.claim, self.problem, self.symbol, self.count = claim, problem, symbol, count
        self.causes: list[str] = []
        self._shared: Setting | None = None
        self._known: dict[fmpq, list[float]] = {}
        self._truths: dict[fmpq, failures.Truth] = {}
        self._steady, self._met = _steady_hypotheses(claim, problem, symbol), set[str]()

    def at(self, places: Sequence[fmpq]) -> _Swept:
        found = traces(places, self._rows_at)
        require_something([ys for _, ys in found], *self.causes[:1])
        return _Swept(found, {x: self._truths.get(own, "undefined") for own, x in zip(places, as_floats(places))})

    def within(self, seconds: float, places: Sequence[fmpq]) -> _Swept:
        return self.at(pacing.sampled_within(seconds, places, self._at))

    def _rows_at(self, places: Sequence[fmpq]) -> list[list[float]]:
        return list(map(list, zip(*map(self._at, counted(places, "places")))))

    def _at(self, place: fmpq) -> list[float]:
        if place not in self._known:
            self._known[place] = self._computed_at(place)
        return self._known[place]

    def _computed_at(self, place: fmpq) -> list[float]:
        goal = closed_goal(self.claim, self.problem.with_values({self.symbol: number(place)}))

        def value(evaluator: ClaimEvaluator, side: Term) -> Scalar:
            return as_scalar(evaluator.value(side), "a side that is drawn")

        def compute(evaluator: ClaimEvaluator) -> list[Values]:
            rows: list[Values] = [[defined(value, evaluator, side)] for side in _sides(goal.conclusion)]
            if goal.conclusion.sort.kind == "truth":
                self._truths[place] = failures.truth_of(goal.conclusion, evaluator)
            return rows

        try:
            setting = self._setting(goal)
            require_hypotheses(goal.assuming([own for own in goal.hypotheses if own.text not in self._met]), setting)
            self._met = self._steady
            rows = sample(goal, setting, compute)
        except UndefinedError as error:
            self.causes.append(str(error))
            return [nan] * self.count
        if self._truths.get(place) == "unknown":
            self._truths[place] = failures.on_a_closer_look(goal, setting)
        return [row[0] for row in rows]

    def _setting(self, goal: Goal) -> Setting:
        """The goal's setting. Where only the ridge varies, the Gram matrix is built and tested once."""
        setting = setting_of(goal.context)
        if OUTCOMES not in goal.context:
            return setting
        if goal.context.has_ridge_for_each_point:
            if at_rising_precision(
                lambda: any(holds(value_of(own), NEGATIVE | NULL) for own in setting.context[RIDGE])
            ):
                raise UndefinedError("an entry of the ridge is not positive")
        elif at_rising_precision(lambda: holds(setting.ridge, NEGATIVE)):
            raise UndefinedError("the ridge is negative")
        if self.symbol in goal.problem.data_symbols or not isinstance(setting.context[RIDGE], fmpq):
            return setting
        shared = self._shared = self._shared or setting
        at_rising_precision(lambda: shared.design)
        return shared.changed(ridge=setting.context[RIDGE])
