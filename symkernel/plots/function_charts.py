"""Plots of functions of the input: any that the caller names, an ensemble, and a fit with its variance."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import nan, sqrt

from flint import fmpq

from symkernel.errors import InputError, abridged
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import as_matrix
from symkernel.exact.matrices.matrix import inner_product
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import is_zero
from symkernel.language.parser import parse
from symkernel.language.tree import Node, call, name
from symkernel.language.unparser import unparse
from symkernel.plots import wording
from symkernel.plots.axes import Line, View, line_through
from symkernel.plots.chart import Band, Chart, Curve
from symkernel.plots.sampling import is_large_and_dense, prepared, require_something, sample
from symkernel.plots.tracing import Trace, traces, values_at
from symkernel.problems import entries
from symkernel.problems.evaluation import ClaimEvaluator
from symkernel.problems.goal import Goal
from symkernel.problems.problem import Problem
from symkernel.problems.setting import Setting
from symkernel.spaces.domain import Domain
from symkernel.spaces.trees import coordinate_names, point_tree

_MOST_SECTIONS = 6
_MOST_NAMED_MEMBERS = 6
_DEVIATIONS = 2


def functions_chart(problem: Problem, expressions: object, view: View) -> Chart:
    """Without expressions, the kernel's sections at the first few points."""
    with entries.about("functions"):
        nodes = _sections(problem, view) if expressions is None else _listed(expressions)
    goal, setting = prepared(nodes, problem)
    line = line_through(setting, view)
    curves = [
        Curve(unparse(node), *trace, "main", place)
        for place, (node, trace) in enumerate(zip(nodes, _traced(goal, setting, line, goal.conclusion.children)))
    ]
    title = wording.titled("Sections" if expressions is None else "Functions", problem)
    return Chart(title, line.label, "value", curves, is_discrete=line.is_discrete)


def _listed(expressions: object) -> list[Node]:
    node = entries.tree(expressions)
    if node.kind == "list" and not node.children:
        raise InputError("the list is empty. Name at least one, such as 'K(x, 0)'.")
    return list(node.children) if node.kind == "list" else [node]


def _sections(problem: Problem, view: View) -> list[Node]:
    setting = prepared("K", problem)[1]
    line = line_through(setting, view._replace(samples=2))
    places = [place for place in map(fmpq, (-1, 0, 1, 2, 3)) if line.places[0] <= place <= line.places[-1]]
    points = line.points or list(map(line.point, places or line.places))
    domain = Domain(setting.problem.domain, setting.dimension)
    inside = [tuple(point) for point in points if domain.has(point)]
    if not inside:
        raise InputError("no simple point of this range is in the domain. Give points, or another range with over.")
    names = list(map(name, coordinate_names(setting.dimension)))
    variable = names[0] if len(names) == 1 else Node("list", names)
    return [call("K", variable, point_tree(point)) for point in list(dict.fromkeys(inside))[:_MOST_SECTIONS]]


def ensemble_chart(problem: Problem, view: View) -> Chart:
    if problem.kernels is None:
        raise InputError("this plot is of an ensemble. Give kernels, points and a target.")
    count = len(problem.kernels)
    goal, setting = prepared(["f", "fe", *(f"fhat[{p + 1}]" for p in range(count))], problem)
    line = line_through(setting, view)
    target, mean, *members = _traced(goal, setting, line, goal.conclusion.children)
    (heights,) = sample(goal, setting, lambda e: [e.setting.target.at(e.setting.points).entries])
    if count <= _MOST_NAMED_MEMBERS:
        labels = [f"member {p + 1}{wording.of_kernel(source, ': ')}" for p, source in enumerate(problem.kernels)]
        curves = [Curve(label, *trace, "thin", p + 1) for p, (label, trace) in enumerate(zip(labels, members))]
    else:
        curves = [Curve("" if p else f"{count} members", *trace, "thin", 1) for p, trace in enumerate(members)]
    curves += [Curve("ensemble", *mean, "main", 0), Curve("target", *target, "reference")]
    assert problem.target is not None
    title = f"An ensemble for the target {abridged(unparse(problem.target), 40)}"
    return Chart(title, line.label, "value", [*curves, *line.marks("points", heights)], is_discrete=line.is_discrete)


def fit_chart(problem: Problem, view: View, *, noise: bool = False) -> Chart:
    wording.require_ridge(problem)
    goal, setting = prepared("fit", problem)
    line = line_through(setting, view)

    def rows_at(places: Sequence[fmpq]) -> list[list[float]]:
        return values_at(goal, setting, lambda e: [*_along(line, [goal.conclusion], e), _variance(line, e)], places)

    (xs, fit), (places, variances) = traces(line.places, rows_at)
    require_something([fit])
    outcomes, (ridge,) = sample(goal, setting, lambda e: [e.setting.outcomes.entries, [e.setting.ridge]])
    variance_at = dict(zip(places, variances))

    def band(label: str, extra: float) -> Band:
        # A formula that is not a kernel may have a negative variance away from the data, and then has no band.
        widths = [_DEVIATIONS * sqrt(v + extra) if (v := variance_at.get(x, nan)) >= 0 else nan for x in xs]
        low, high = ([y + sign * width for y, width in zip(fit, widths)] for sign in (-1, 1))
        return Band(f"fit ± {_DEVIATIONS} sqrt({label})", xs, low, high)

    return Chart(
        wording.titled("Ridge regression", problem, ridge=True),
        line.label,
        line.outcome or "y",
        [Curve("fit", xs, fit, "main", 0), *line.marks("data", outcomes)],
        [band("variance", 0), *([band("variance + a", ridge)] if noise else [])],
        is_discrete=line.is_discrete,
    )


def _traced(goal: Goal, setting: Setting, line: Line, nodes: Sequence[Node]) -> list[Trace]:
    found = traces(line.places, partial(values_at, goal, setting, partial(_along, line, nodes)))
    require_something([ys for _, ys in found])
    return found


def _along(line: Line, nodes: Sequence[Node], evaluator: ClaimEvaluator) -> list[Callable[[fmpq], Scalar]]:
    def value(function: Function, place: fmpq) -> Scalar:
        return evaluator.applied(function, [line.point(place)])

    return [partial(value, evaluator.function(evaluator.value(node))) for node in nodes]


def _variance(line: Line, evaluator: ClaimEvaluator) -> Callable[[fmpq], Scalar]:
    setting = evaluator.setting
    if not is_large_and_dense(setting):
        return _along(line, [call("variance", name("x"))], evaluator)[0]
    # One inverse serves every place, where `variance` would solve the system again for each.
    inverse = as_matrix(evaluator.value(parse("pinv(G)" if is_zero(setting.ridge) else "inv(G + a*I)"))).dense

    def value(place: fmpq) -> Scalar:
        point = evaluator.point(line.point(place))
        sections = setting.kernel.between(setting.points, point)
        return setting.kernel.between(point, point).at(0) - inner_product(sections, inverse @ sections)

    return value
