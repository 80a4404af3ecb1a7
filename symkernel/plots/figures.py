"""The plots as Python calls them: arguments in, SymPy among them, and a Figure out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import sympy

from symkernel.api.claim import with_example
from symkernel.api.incoming import Reader
from symkernel.api.keys import plain_values
from symkernel.api.meanings import named_like_words, require_no_word
from symkernel.api.problem import Problem
from symkernel.api.progress import progress
from symkernel.errors import InputError
from symkernel.plots.axes import View
from symkernel.plots.function_charts import ensemble_chart, fit_chart, functions_chart
from symkernel.plots.limit_charts import asymptotic_charts
from symkernel.plots.loss_charts import loss_chart
from symkernel.plots.output import figure_of, save
from symkernel.plots.sampling import needs_values
from symkernel.plots.side_charts import sides_chart
from symkernel.plots.symbols import Symbols
from symkernel.problems import entries
from symkernel.problems import problem as core

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = ["asymptotics", "ensemble", "fit", "functions", "loss", "save", "sides"]
Values = Mapping[Any, Any] | None
Notation = Mapping[str, str] | None


def _read(problem: Problem, values: Values, notation: Notation) -> tuple[core.Problem, Symbols]:
    if not isinstance(problem, Problem):
        raise InputError("a problem is needed first: a Kernel, a Ridge, an Ensemble or a Problem.")
    return _with_values(problem, values), Symbols(notation, problem._job.notation)


def _with_values(problem: Problem, values: Values) -> core.Problem:
    """The caller's problem, with these further values."""
    if values is None:
        return problem._problem
    if not isinstance(values, Mapping):
        raise InputError("values: a mapping is needed, such as {'a': 1}.")
    # Read afresh, so that a value is refused here exactly where it would be in the problem itself.
    reader = Reader(problem._symbols)
    with entries.about("values"):
        plain = plain_values(values, problem._problem.given, reader)
    return problem._with(reader, values=plain)._problem


def _view(problem: Problem, over: Any, samples: Any, along: Any, at: Any) -> View:
    reader = Reader()
    view = View(reader.data(over), reader.plain(samples), reader.plain(along), reader.data(at))
    return view._replace(table=problem.table)


def _name(reader: Reader, symbol: Any) -> str:
    return reader.symbols.add(symbol) if isinstance(symbol, sympy.Symbol) else str(symbol)


@progress("the functions plot")
def functions(
    problem: Problem,
    expressions: Any = None,
    *,
    values: Values = None,
    over: Any = None,
    samples: int | None = None,
    along: int | str | None = None,
    at: Any = None,
    notation: Notation = None,
    ax: Axes | None = None,
) -> Figure:
    """Functions of x in the claim language, such as `["x^2", "project(x^2)"]`. By default, sections of the kernel."""
    fixed, symbols = _read(problem, values, notation)
    view = _view(problem, over, samples, along, at)
    reader = Reader(problem._symbols)
    plain = reader.plain(expressions)
    require_no_word(reader.met, fixed)
    if unset := sorted(named_like_words(reader.met, fixed)):
        raise needs_values(unset, "1")
    return figure_of([functions_chart(fixed, plain, view)], symbols, ax)


@progress("the ensemble plot")
def ensemble(
    problem: Problem,
    *,
    values: Values = None,
    over: Any = None,
    samples: int | None = None,
    along: int | str | None = None,
    at: Any = None,
    notation: Notation = None,
    ax: Axes | None = None,
) -> Figure:
    """The target, each member and their weighted mean."""
    fixed, symbols = _read(problem, values, notation)
    return figure_of([ensemble_chart(fixed, _view(problem, over, samples, along, at))], symbols, ax)


@progress("the fit plot")
def fit(
    problem: Problem,
    *,
    noise: bool = False,
    values: Values = None,
    over: Any = None,
    samples: int | None = None,
    along: int | str | None = None,
    at: Any = None,
    notation: Notation = None,
    ax: Axes | None = None,
) -> Figure:
    """The data, the fit, and two standard deviations around it. With `noise`, also the band for a new outcome."""
    fixed, symbols = _read(problem, values, notation)
    return figure_of([fit_chart(fixed, _view(problem, over, samples, along, at), noise=noise)], symbols, ax)


@progress("the sides plot")
def sides(
    claim: Any,
    problem: Any = None,
    *,
    against: Any = None,
    values: Values = None,
    over: Any = None,
    samples: int | None = None,
    log: bool | None = None,
    notation: Notation = None,
    ax: Axes | None = None,
) -> Figure:
    """Each side of a claim against the ridge, or `against` another symbol. A theorem alone is drawn on its example."""
    claim, problem = with_example(claim, problem)
    reader = Reader(problem._symbols)
    symbol, interval = None if against is None else _name(reader, against), reader.data(over)
    fixed, symbols = _read(problem, values, notation)
    chart = sides_chart(claim, fixed, against=symbol, over=interval, samples=samples, log=log, table=problem.table)
    return figure_of([chart], symbols, ax)


@progress("the loss plot")
def loss(
    problem: Problem,
    *,
    bounds: str | Sequence[str] | None = None,
    values: Values = None,
    log: bool | None = None,
    notation: Notation = None,
    ax: Axes | None = None,
) -> Figure:
    """The cumulative on-line loss, the objective, and `bounds` from among "multiplicative", "clipped" and "kaar"."""
    chosen = [bounds] if isinstance(bounds, str) else bounds
    fixed, symbols = _read(problem, values, notation)
    return figure_of([loss_chart(fixed, bounds=chosen, log=log, table=problem.table)], symbols, ax)


def asymptotics(name: str | None = None, *, notation: Notation = None, ax: Axes | None = None) -> Figure:
    """One of `symkernel.illustrations`, or a panel for each."""
    symbols = Symbols(notation)
    return figure_of(asymptotic_charts(name), symbols, ax)
