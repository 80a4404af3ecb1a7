"""Leave one number of an instance open, and solve for it exactly.

This builds instances that meet tight hypotheses, such as an equation, and finds a failure in a narrow window.
"""

from __future__ import annotations

from random import Random

from symkernel.errors import UndecidedError
from symkernel.evaluation.data import Datum
from symkernel.language.tree import Node, name
from symkernel.problems.outcomes import Outcome, outcomes
from symkernel.problems.problem import as_datum
from symkernel.searching.instance import Field, Instance
from symkernel.spaces.trees import scalar_tree

_UNKNOWN = "#unknown"
_IRRATIONAL = frozenset(["exp", "log", "sin", "cos", "tanh", "pi"])
_MOST_PIECES = 12


def _with(instance: Instance, slot: str, value: Datum) -> Instance:
    """A slot is the ridge, the last outcome, the last coordinate of the last point, or the name of a symbol."""
    if slot == "#ridge":
        return instance._replace(ridge=value)
    if slot == "#outcome" and instance.outcomes:
        return instance._replace(outcomes=(*instance.outcomes[:-1], value))
    if slot == "#point" and instance.points:
        return instance._replace(points=(*instance.points[:-1], (*instance.points[-1][:-1], value)))
    return instance._replace(numbers={**instance.numbers, slot: value})


def solved(field: Field, instance: Instance, outcome: Outcome, draw: Random) -> Instance | None:
    """The instance with one number changed so that the claim fails, or at least so that its hypotheses are met."""
    slots = [*field.symbols] * 3 + [*instance.numbers] + ["#ridge"] * field.varies_ridge
    slots += ["#outcome"] * bool(instance.outcomes) + ["#point"] * bool(instance.points)
    formulas = [field.goal.conclusion, *(source for source in field.problem.sources if isinstance(source, Node))]
    is_rational = all(node.free.isdisjoint(_IRRATIONAL) for node in formulas)
    if not slots or not (is_rational or outcome.result == "excluded"):
        return None
    slot, best = draw.choice(slots), None
    setting = field.setting(_with(instance, slot, name(_UNKNOWN)))
    try:
        for _, (point, _, found) in zip(
            range(_MOST_PIECES), outcomes(field.goal, setting, hypotheses_only=not is_rational)
        ):
            if found.result == "false" or (found.result == "true" and outcome.result == "excluded"):
                best = _with(instance, slot, as_datum(scalar_tree(point[_UNKNOWN])))
            if found.result == "false":
                break
    except UndecidedError:
        pass
    return best
