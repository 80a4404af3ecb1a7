"""The cumulative on-line loss against its bounds, for every prefix of the data."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from symkernel.errors import InputError, abridged, suggestion
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import is_zero
from symkernel.language.building import word
from symkernel.language.context import OUTCOMES
from symkernel.language.definitions import filled
from symkernel.plots import wording
from symkernel.plots.chart import Chart, Curve, Label, Style, spans_magnitudes
from symkernel.plots.sampling import Values, enclosed, prepared, sample
from symkernel.problems.catalogue import theorems
from symkernel.problems.problem import Problem
from symkernel.problems.tables.record import Table
from symkernel.spaces.evaluator import ClaimEvaluator
from symkernel.typeset.glossary import schema


class Bound(NamedTuple):
    """What one step adds to the bound, and to the loss that it bounds. `total` is the bound as a legend shows it."""

    theorem: str
    label: str
    total: str
    term: str
    loss_label: str
    loss_term: str


# By ridge_identity and determinant_identity, these add up to the objective and to log(det(I + G/a)) of each prefix.
# So one pass gives every prefix, where a batch solve would be needed for each.
_OBJECTIVE, _LOG_DET = "(gamma[t] - y[t])^2 / (1 + d[t]/a)", "log(1 + d[t]/a)"
_LOSS = "(gamma[t] - y[t])^2"
BOUNDS = {
    "multiplicative": Bound(
        "multiplicative_bound",
        "multiplicative bound",
        "(1 + c^2/a) * objective",
        f"(1 + c^2/a) * {_OBJECTIVE}",
        "",
        _LOSS,
    ),
    "clipped": Bound(
        "clipped_bound",
        "clipped bound",
        "objective + 4 * B^2 * log(det(I + G/a))",
        f"{_OBJECTIVE} + 4 * B^2 * {_LOG_DET}",
        "clipped loss",
        "(clip(gamma[t], -B, B) - y[t])^2",
    ),
    "kaar": Bound(
        "kaar_bound",
        "KAAR bound",
        "objective + B^2 * log(det(I + G/a))",
        f"{_OBJECTIVE} + B^2 * {_LOG_DET}",
        "KAAR loss",
        "(a*gamma[t]/(a + d[t]) - y[t])^2",
    ),
}
DEFAULT_BOUNDS = ("multiplicative", "clipped")
_CONSTANTS = {"c": ("c^2", "K(x[t], x[t])"), "B": ("B", "abs(y[t])")}
_DEPTH = 1000  # one lucky first step must not stretch a logarithmic axis


def loss_chart(
    problem: Problem, *, bounds: Sequence[str] | None = None, log: bool | None = None, table: Table | None = None
) -> Chart:
    """The losses, each with its bounds in its colour. A bound's constant is the least that all the data allow."""
    wording.require_ridge(problem)
    wording.require_one_ridge(problem, "the objective and the bounds need")
    chosen = list(map(_bound, dict.fromkeys(DEFAULT_BOUNDS if bounds is None else bounds)))
    goal, setting = prepared(word("loss"), problem)
    if not problem[OUTCOMES]:
        raise InputError("there are no steps to draw. Give at least one point and its outcome.")
    planned = [(_curve("on-line loss", "loss", "main", 0), _LOSS, "")]
    for place, bound in enumerate(chosen, start=1):
        if bound.loss_label:
            planned.append((_curve(bound.loss_label, "", "thin", place), bound.loss_term, bound.theorem))
        planned.append(
            (_curve(bound.label, bound.total, "bound", place if bound.loss_label else 0), bound.term, bound.theorem)
        )
    planned.append((_curve("objective", "objective", "reference"), _OBJECTIVE, ""))

    def compute(evaluator: ClaimEvaluator) -> list[Values]:
        if is_zero(evaluator.setting.ridge):
            raise InputError("the bounds divide by the ridge, which is 0 here. Give a positive ridge.")
        return [_running_total(evaluator, term, theorem) for _, term, theorem in planned]

    rows = sample(goal, setting, compute)
    steps = range(1, len(problem[OUTCOMES]) + 1)
    return Chart(
        goal,
        wording.titled("On-line loss", problem, ridge=True),
        ("number of steps ", word("T")),
        ("total over the first ", word("T"), " steps"),
        [curve._replace(xs=steps, ys=row) for (curve, _, _), row in zip(planned, rows)],
        caption=wording.caption(*wording.data(problem, table), *_constants(chosen)),
        log_y=spans_magnitudes(row[-1] for row in rows) if log is None else log,
        floor=rows[-1][-1] / _DEPTH,
        whole_x=True,
    )


def _curve(name: str, formula: str, style: Style, colour: int | None = None) -> Curve:
    """One that has no values yet."""
    return Curve(name, (f"{name} ", schema(formula, _CONSTANTS)) if formula else (name,), [], [], style, colour)


def _constants(bounds: Sequence[Bound]) -> list[Label]:
    """What the constants in these bounds are."""
    used = {name for bound in bounds for name in theorems[bound.theorem].let}
    return [
        (schema(left, _CONSTANTS), " is the greatest ", schema(right), " in all the data")
        for name, (left, right) in _CONSTANTS.items()
        if name in used
    ]


def _bound(label: str) -> Bound:
    if (short := str(label).removesuffix("_bound")) not in BOUNDS:
        advice = suggestion(short, BOUNDS) or f" The bounds are: {', '.join(BOUNDS)}."
        raise InputError(f"bounds: there is none called {abridged(short)!r}.{advice}")
    return BOUNDS[short]


def _running_total(evaluator: ClaimEvaluator, term: str, theorem: str) -> list[Scalar]:
    """The sums of the term over the first 1, 2, … steps. It may use the constants of the theorem, if one is named."""
    constants = {name: filled(str(text)) for name, text in theorems[theorem].let.items()} if theorem else {}
    return list(accumulate(map(enclosed, evaluator.value(filled(f"[{term} for t in steps]", **constants)))))
