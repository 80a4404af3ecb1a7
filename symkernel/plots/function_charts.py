"""Plots of functions of the input: any that the caller names, an ensemble, and a fit with its variance."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import nan, sqrt

from flint import fmpq

from symkernel.errors import InputError, abridged
from symkernel.exact.numbers.quotient import Scalar
from symkernel.language.arguments import Y, coordinates
from symkernel.language.building import applied, list_of, number, word
from symkernel.language.context import DOMAIN, KERNELS, OUTCOMES, TARGET
from symkernel.language.formulas import Formula
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.plots import wording
from symkernel.plots.axes import Line, View, line_through
from symkernel.plots.chart import Band, Chart, Curve, Label
from symkernel.plots.posterior import fit_and_variance
from symkernel.plots.sampling import prepared, require_something, sample
from symkernel.plots.tracing import Trace, along, traces, values_at
from symkernel.problems import entries
from symkernel.problems.goal import Goal
from symkernel.problems.problem import Problem
from symkernel.spaces.domain import Domain
from symkernel.spaces.evaluator import ClaimEvaluator
from symkernel.spaces.formulas import point_term
from symkernel.spaces.setting import KernelSource, Setting
from symkernel.typeset.glossary import schema

_MOST_SECTIONS = 6
_MOST_NAMED_MEMBERS = 6
_DEVIATIONS = 2


def functions_chart(problem: Problem, expressions: object, view: View) -> Chart:
    """A curve for each expression. Without any, the kernel's sections at the first few points."""
    if not problem.sources:
        raise InputError("this plot is of functions on a kernel's domain. Give a kernel.")
    with entries.about("functions"):
        formulas = _sections(problem, view) if expressions is None else _listed(expressions)
    goal, setting = prepared(Formula.of(formulas), problem)
    line = line_through(setting, view)
    statement, definitions = wording.as_written(goal)
    items = zip(formulas, statement.parts, _traces_of_items(goal, setting, line))
    curves = [Curve(str(formula), (term,), *trace, "main", place) for place, (formula, term, trace) in enumerate(items)]
    # Beside functions that owe nothing to them, the outcomes would only stretch the axis.
    if shows_outcomes := any(own.needs == OUTCOMES.name for own in goal.conclusion.words):
        curves += _data(goal, setting, line)
    title = wording.titled("Sections" if expressions is None else "Functions", problem)
    return Chart(
        goal,
        title,
        line.label,
        ("value",),
        curves,
        places=[] if shows_outcomes else [line.own_places],
        caption=wording.caption(*wording.values(goal), *definitions),
        is_discrete=line.is_discrete,
    )


def _data(goal: Goal, setting: Setting, line: Line) -> list[Curve]:
    (outcomes,) = sample(goal, setting, lambda e: [e.setting.outcomes.entries])
    return line.marks("data", ("data",), outcomes)


def _listed(expressions: object) -> list[Formula]:
    """The items of a list, or the one formula."""
    formula = entries.formula(expressions)
    if formula.items == []:
        raise InputError("the list is empty. Name at least one, such as 'K(x, 0)'.")
    return formula.items or [formula]


def _sections(problem: Problem, view: View) -> list[Formula]:
    """K(x, u) for the first few points u of the problem, or for simple ones if it has none."""
    _, setting = prepared(word("K"), problem)
    line = line_through(setting, view._replace(samples=2))
    places = [place for place in map(fmpq, (-1, 0, 1, 2, 3)) if line.places[0] <= place <= line.places[-1]]
    points = line.points or list(map(line.point, places or line.places))
    domain = Domain(setting.context[DOMAIN], setting.dimension)
    inside = [tuple(point) for point in points if domain.has(point)]
    if not inside:
        raise InputError("no simple point of this range is in the domain. Give points, or another range with over.")
    inputs = coordinates(setting.dimension)
    variable = inputs[0] if len(inputs) == 1 else list_of(inputs)
    chosen = list(dict.fromkeys(inside))[:_MOST_SECTIONS]
    return [Formula.of(applied(word("K"), variable, point_term(point))) for point in chosen]


def ensemble_chart(problem: Problem, view: View) -> Chart:
    """The target, each member and their weighted mean."""
    if KERNELS not in problem or TARGET not in problem:
        raise InputError("this plot is of an ensemble. Give kernels, points and a target.")
    count = len(problem[KERNELS])
    functions = [word("f"), word("fe"), *(word("fhat[]", number(p + 1)) for p in range(count))]
    goal, setting = prepared(list_of(functions), problem)
    line = line_through(setting, view)
    target, mean, *members = _traces_of_items(goal, setting, line)
    (heights,) = sample(goal, setting, lambda e: [e.setting.target.at(e.setting.points).entries])
    if count <= _MOST_NAMED_MEMBERS:
        sources = enumerate(zip(problem[KERNELS], members), start=1)
        curves = [Curve(*_member(p, source), *trace, "thin", p) for p, (source, trace) in sources]
    else:
        name = f"{count} members"
        curves = [
            Curve(name, (name,), *members[0], "thin", 1),
            *(Curve("", (), *own, "thin", 1) for own in members[1:]),
        ]
    curves += [
        Curve("ensemble", ("ensemble ", word("fe")), *mean, "main", 0),
        Curve("target", ("target ", word("f")), *target, "reference"),
        *line.marks("points", ("points",), heights),
    ]
    title = ("An ensemble for the target ", wording.equal(schema("f(x)"), problem[TARGET]))
    caption = wording.caption(wording.weights(problem), *wording.values(goal))
    return Chart(goal, title, line.label, ("value",), curves, caption=caption, is_discrete=line.is_discrete)


def _member(p: int, source: KernelSource) -> tuple[str, Label]:
    """Its name and its label."""
    name = f"member {p}: {abridged(text_of(source), 40)}" if isinstance(source, Term) else f"member {p}"
    kernel = wording.of_kernel(word("kernel[]", number(p)), source)
    return name, wording.joined([(word("fhat[]", number(p)),), kernel], " for ")


def fit_chart(problem: Problem, view: View, *, noise: bool = False) -> Chart:
    """The data, the fit and its band. With `noise`, also the band for a new outcome."""
    wording.require_ridge(problem)
    if noise:
        wording.require_one_ridge(problem, "noise: the band for a new outcome needs")
    goal, setting = prepared(word("fit"), problem)
    line = line_through(setting, view)

    (xs, fit), (places, variances) = traces(line.places, partial(fit_and_variance, goal, setting, line))
    require_something([fit])
    (ridges,) = sample(goal, setting, lambda e: [[e.setting.ridge] if noise else []])
    variance_at = dict(zip(places, variances))

    def band(name: str, variance: str, extra: float) -> Band:
        # A formula that is not a kernel may have a negative variance away from the data, and then has no band.
        widths = [_DEVIATIONS * sqrt(v + extra) if (v := variance_at.get(x, nan)) >= 0 else nan for x in xs]
        low, high = ([y + sign * width for y, width in zip(fit, widths)] for sign in (-1, 1))
        label = (schema("fit(x)"), " ± ", schema(f"{_DEVIATIONS} * sqrt({variance})"))
        return Band(f"fit ± {_DEVIATIONS} sqrt({name})", label, xs, low, high)

    return Chart(
        goal,
        wording.titled("Ridge regression", problem, ridge=True),
        line.label,
        (line.outcome or Y,),
        [Curve("fit", ("fit ", schema("fit(x)")), xs, fit, "main", 0), *_data(goal, setting, line)],
        [band("variance", "variance(x)", 0), *(band("variance + a", "variance(x) + a", ridge) for ridge in ridges)],
        is_discrete=line.is_discrete,
    )


def _traces_of_items(goal: Goal, setting: Setting, line: Line) -> list[Trace]:
    """A trace for each function in the list that is the goal's conclusion."""

    def functions(evaluator: ClaimEvaluator) -> list[Callable[[fmpq], Scalar]]:
        return [along(line, term, evaluator) for term in goal.conclusion.parts]

    found = traces(line.places, lambda places: sample(goal, setting, partial(values_at, functions, places)))
    require_something([ys for _, ys in found])
    return found
