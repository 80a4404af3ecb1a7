"""The sides of a claim against the ridge, or against another symbol."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from math import nan

from flint import fmpq

from symkernel.errors import InputError, UndefinedError, abridged, suggestion
from symkernel.evaluation.data import symbols_in
from symkernel.evaluation.operators import as_scalar
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.numbers.case import NEGATIVE
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import holds
from symkernel.language.tree import Node, name, number
from symkernel.language.unparser import unparse
from symkernel.plots import grids
from symkernel.plots.chart import Chart, Curve, spans_magnitudes
from symkernel.plots.sampling import (
    closed_goal,
    defined,
    open_symbols,
    require_hypotheses,
    require_something,
    sample,
)
from symkernel.plots.tracing import traces
from symkernel.problems.claim import Claim
from symkernel.problems.evaluation import ClaimEvaluator, setting_of
from symkernel.problems.goal import prepare
from symkernel.problems.problem import DEFAULT_RIDGE, Problem
from symkernel.problems.setting import Setting

_RIDGES, _WEIGHTS, _OTHERS = (fmpq(1, 100), fmpq(100)), (fmpq(0), fmpq(1)), (fmpq(-2), fmpq(2))
_SAMPLES, _FEWER_SAMPLES, _FEWER_FROM = 61, 21, 50


def sides_chart(
    claim: Claim,
    problem: Problem,
    *,
    against: str | None = None,
    over: object = None,
    samples: object = None,
    log: bool | None = None,
) -> Chart:
    """There is a gap wherever a hypothesis fails or a side is undefined."""
    symbol, problem = _varied(claim, problem, against)
    goal = prepare(claim, problem)
    labels = [unparse(goal.as_written(side)) for side in _sides(goal.conclusion)]
    is_ridge = symbol in problem.ridge_symbols
    weights = problem.weights if isinstance(problem.weights, tuple) else ()
    is_weight = any(isinstance(weight, Node) and symbol in symbols_in(weight) for weight in weights)
    default = _RIDGES if is_ridge else _WEIGHTS if is_weight else _OTHERS
    low, high = default if over is None else grids.read_interval(over)
    log_x = low > 0 and high >= 100 * low
    if samples is None:
        samples = _SAMPLES if len(problem.points or ()) < _FEWER_FROM else _FEWER_SAMPLES
    sweep = _Sweep(claim, problem, symbol, len(labels))
    found = traces((grids.logarithmic if log_x else grids.linear)((low, high), samples), sweep.rows_at)
    require_something([ys for _, ys in found], *sweep.causes[:1])
    curves = [Curve(label, *trace, "main", place) for place, (label, trace) in enumerate(zip(labels, found))]
    log_y = (log_x and spans_magnitudes(chain(*(ys for _, ys in found)))) if log is None else log
    x_label = f"ridge {symbol}" if problem.ridge_or_default == name(symbol) and is_ridge else symbol
    return Chart(abridged(" ".join(claim.text.split()), 120), x_label, "value", curves, log_x=log_x, log_y=log_y)


def _varied(claim: Claim, problem: Problem, against: str | None) -> tuple[str, Problem]:
    """The symbol to vary, and the problem in which it is open. A ridge that is a number gives way to `a`."""
    free = open_symbols(problem) | prepare(claim, problem).symbols
    if against is None and free:
        against = min(free & problem.ridge_symbols or free)
    if problem.kind == "ridge" and against in (None, "a"):
        unused = problem.ridge_symbols - problem.data_symbols
        values = {label: node for label, node in problem.values.items() if label not in unused}
        against, problem = "a", replace(problem, ridge=DEFAULT_RIDGE, values=values)
    known = free | problem.data_symbols | problem.ridge_symbols | problem.values.keys() - problem.given.keys()
    if against is None:
        raise InputError("there is no ridge or open symbol to plot the sides against. Put a symbol in the problem.")
    if against not in known:
        raise InputError(f"against: {abridged(against)} is not a symbol of this problem.{suggestion(against, known)}")
    return against, replace(problem, values={k: v for k, v in problem.values.items() if k != against})


def _sides(node: Node) -> list[Node]:
    """The operands of its comparisons. An expression that compares nothing is its own one side."""
    if node.kind in ("and", "or", "not", "list"):
        return [side for child in node.children for side in _sides(child)]
    if node.is_call("all", "any", "psd", "member"):
        raise InputError(f"{abridged(unparse(node))} has no sides to draw. Compare numbers, as in 'loss >= objective'.")
    return list(node.children) if node.kind == "compare" else [node]


class _Sweep:
    """The sides at each value of the symbol. `causes` says why hypotheses failed, where any did."""

    def __init__(self, claim: Claim, problem: Problem, symbol: str, count: int) -> None:
        self.claim, self.problem, self.symbol, self.count = claim, problem, symbol, count
        self.causes: list[str] = []
        self._shared: Setting | None = None

    def rows_at(self, places: Sequence[fmpq]) -> list[list[float]]:
        return list(map(list, zip(*map(self._at, places))))

    def _at(self, place: fmpq) -> list[float]:
        problem = replace(self.problem, values={**self.problem.values, self.symbol: number(place)})
        goal = closed_goal(self.claim, problem)

        def value(evaluator: ClaimEvaluator, side: Node) -> Scalar:
            return as_scalar(evaluator.value(side), "a side that is drawn")

        try:
            setting = self._setting(problem, goal.dimension)
            require_hypotheses(goal, setting)
            rows = sample(goal, setting, lambda e: [[defined(value, e, side)] for side in _sides(goal.conclusion)])
        except UndefinedError as error:
            self.causes.append(str(error))
            return [nan] * self.count
        return [row[0] for row in rows]

    def _setting(self, problem: Problem, dimension: int | None) -> Setting:
        """Where only the ridge varies, the Gram matrix is built and tested once."""
        setting = setting_of(problem, dimension)
        if setting.kind != "ridge":
            return setting
        if at_rising_precision(lambda: holds(setting.ridge, NEGATIVE)):
            raise UndefinedError("the ridge is negative")
        if self.symbol in problem.data_symbols or not isinstance(setting.problem.ridge, fmpq):
            return setting
        shared = self._shared = self._shared or setting
        at_rising_precision(lambda: shared.design)
        return shared.changed(ridge=setting.problem.ridge)
