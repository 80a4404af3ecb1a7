"""By how much an identity fails, with symbols put back. A factor often names the hypothesis that is missing."""

from __future__ import annotations

from symkernel.deadline import OutOfTimeError
from symkernel.errors import SymkernelError
from symkernel.evaluation.data import Datum, value_of
from symkernel.exact.deciding.exploration import SampleCase
from symkernel.exact.deciding.feasible import Point
from symkernel.language.tree import Node, name, number
from symkernel.problems.outcomes import evaluator_for
from symkernel.problems.witnesses import difference_text
from symkernel.searching.instance import Field, Instance

_MOST_STEPS = 3


def symbolic_difference(field: Field, instance: Instance, point: Point) -> str | None:
    """With the ridge, the outcomes y1, y2, …, the weights w1, w2, … and the symbols kept, on the witness's points."""
    values: dict[str, Datum] = {}

    def opened(label: str, datum: Datum) -> Datum:
        if label in field.symbols:
            return datum
        values[label] = datum
        return name(label)

    if len(instance.points or ()) > _MOST_STEPS or len(instance.kernels or ()) > _MOST_STEPS:
        return None
    weights = [opened(f"w{p}", weight) for p, weight in enumerate((instance.weights or ())[:-1], start=1)]
    last = Node(
        "sum", [number(1), *(w if isinstance(w, Node) else number(w) for w in weights)], ("+", *"-" * len(weights))
    )
    general = instance._replace(
        ridge=instance.ridge and opened("a", instance.ridge),
        outcomes=instance.outcomes and tuple(opened(f"y{t}", y) for t, y in enumerate(instance.outcomes, start=1)),
        weights=instance.weights and (*weights, last),
        numbers={label: name(label) if label in field.symbols else datum for label, datum in instance.numbers.items()},
    )
    try:
        with SampleCase([], point) as case:
            case.point.update({label: value_of(datum, "a symbol") for label, datum in values.items()})
            evaluator = evaluator_for(field.goal.conclusion, field.goal, field.setting(general))
            evaluator.truth(field.goal.conclusion)
        return difference_text(evaluator.finding)
    except (SymkernelError, OutOfTimeError):
        return None  # the verdict stands without it
