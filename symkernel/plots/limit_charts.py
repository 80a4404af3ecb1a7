"""The illustrations of the asymptotic results. A curve suggests a limit, and proves nothing about it."""

from __future__ import annotations

import re

from symkernel.errors import InputError, abridged, suggestion
from symkernel.language.building import word
from symkernel.language.context import KERNEL
from symkernel.language.definitions import filled
from symkernel.language.formulas import Formula
from symkernel.plots import wording
from symkernel.plots.chart import Chart, Curve, Label
from symkernel.plots.sampling import prepared, sample
from symkernel.typeset.glossary import schema
from symkernel.verbs.illustrations import Illustration, illustrations

_LOGARITHMIC_FROM = 100
_ENTRY = re.compile(r"(\w+\[t\](?: = [^;]+)?)")  # such as d[t], or x[t] = 2^t


def asymptotic_charts(label: str | None) -> list[Chart]:
    """The illustration of this name, or all of them."""
    if label is not None and label not in illustrations:
        advice = suggestion(str(label), illustrations) or f" They are: {', '.join(illustrations)}."
        raise InputError(f"there is no illustration {abridged(str(label))!r}.{advice}")
    return [_chart(illustration) for key, illustration in illustrations.items() if label in (None, key)]


def _value(illustration: Illustration, expression: str, size: int) -> float:
    """The expression's value on the first `size` examples."""
    goal, setting = prepared(filled(expression), illustration.problem(size))
    return sample(goal, setting, lambda evaluator: [[evaluator.value(goal.conclusion)]])[0][0]


def _chart(illustration: Illustration) -> Chart:
    sizes, limit = illustration.sizes, illustration.limit
    values = [_value(illustration, illustration.expression, size) for size in sizes]
    goal, _ = prepared(filled(illustration.expression), illustration.problem(1))
    label = (*wording.of_kernel(word("K"), goal.problem[KERNEL]), "; ", *_with_formulas(illustration.data))
    curves = [Curve(f"K = {illustration.kernel}; {illustration.data}", label, sizes, values, "main", 0)]
    if _is_formula(limit):
        ends, heights = [sizes[0], sizes[-1]], [_value(illustration, limit, 1)] * 2
        curves.append(Curve(f"limit: {limit}", ("limit: ", filled(limit)), ends, heights, "reference"))
    return Chart(
        goal,
        _with_formulas(f"Illustration. {illustration.meaning}"),
        ("number of steps ", word("T")),
        (filled(illustration.expression),),
        curves,
        log_x=sizes[-1] >= _LOGARITHMIC_FROM,
        whole_x=True,
    )


def _with_formulas(text: str) -> Label:
    """One of our own sentences, with the entries of sequences in it as formulas."""
    parts = enumerate(_ENTRY.split(text))
    return tuple(schema(part.replace(" = ", " == ")) if place % 2 else part for place, part in parts)


def _is_formula(limit: str) -> bool:
    """Whether the limit has a closed form. One that has none is described in words."""
    try:
        Formula.of(limit)
    except InputError:
        return False
    return True
