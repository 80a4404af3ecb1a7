"""By how much an identity fails, with symbols put back. A factor often names the hypothesis that is missing."""

from __future__ import annotations

from symkernel.evaluation.data import Datum, value_of
from symkernel.exact.deciding.exploration import SampleCase
from symkernel.exact.deciding.feasible import Point
from symkernel.language.building import ONE
from symkernel.language.context import KERNELS, OUTCOMES, POINTS, RIDGE, WEIGHTS
from symkernel.language.terms import Variable
from symkernel.language.tidying import signed_sum
from symkernel.problems.names import unused_name
from symkernel.problems.outcomes import evaluator_for
from symkernel.searching.instance import Instance
from symkernel.searching.space import SearchSpace
from symkernel.spaces.evaluator import Finding

# It ends the name of each symbol that is made here, so that none is a user's. A reader sees the name without it.
OWN_MARK = "#"
_MOST_STEPS = 3


def symbolic_finding(space: SearchSpace, instance: Instance, point: Point) -> Finding | None:
    """What settles the claim near a small counterexample, whose symbols and givens are at this point.

    The symbols are kept, and so are the open ones of the ridge a, the outcomes y1, y2, … and the weights w1, w2, …
    """
    values, numbers = dict(instance.values), dict[str, Datum]()
    if any(len(values.get(part, ())) > _MOST_STEPS for part in (POINTS, KERNELS)):
        return None

    def opened(name: str, datum: Datum) -> Variable:
        own = unused_name(name, [*space.context.named, *space.goal.macros]) + OWN_MARK
        numbers[own] = datum
        return Variable(own)

    values |= {symbol: symbol for symbol in space.context.symbols if symbol in values}
    if RIDGE in values:
        values[RIDGE] = opened("a", values[RIDGE])
    if OUTCOMES in values:
        values[OUTCOMES] = tuple(opened(f"y{t}", outcome) for t, outcome in enumerate(values[OUTCOMES], start=1))
    if WEIGHTS in values:
        weights = [opened(f"w{p}", weight) for p, weight in enumerate(values[WEIGHTS][:-1], start=1)]
        values[WEIGHTS] = *weights, signed_sum([(False, ONE), *((True, weight) for weight in weights)])
    with SampleCase([], point) as case:
        case.point.update({name: value_of(datum) for name, datum in numbers.items()})
        setting = space.setting(instance._replace(values=values))
        evaluator = evaluator_for(space.goal.conclusion, space.goal_at(instance), setting)
        evaluator.truth(space.goal.conclusion)
    return evaluator.finding
