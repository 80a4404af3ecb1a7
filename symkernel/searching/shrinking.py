"""A counterexample made as simple as single changes can make it, in the order of `simplicity`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from symkernel.deadline import OutOfTimeError, require_time
from symkernel.errors import InputError
from symkernel.language.sorts import INPUT_DIM
from symkernel.searching.instance import Instance, simplicity
from symkernel.searching.proposals import Proposer
from symkernel.searching.space import SearchSpace

# An ensemble of one member would be a dull counterexample. Any other list may come down to one item.
_SHORTEST = {"n": 2}


def shrunk(space: SearchSpace, instance: Instance) -> Instance:
    """A counterexample that has no simpler neighbour, or the simplest so far if time runs out."""
    proposer = Proposer(space)
    try:
        while True:
            bar = simplicity(instance)
            simpler = (other for other in _neighbours(proposer, instance) if simplicity(other) < bar)
            if (found := next((other for other in simpler if _fails(space, other)), None)) is None:
                return instance
            instance = found
    except OutOfTimeError:
        return instance


def _fails(space: SearchSpace, instance: Instance) -> bool:
    require_time()
    try:
        return space.test(instance).result == "false"
    except InputError:
        return False  # The counterexample stands, though a change may pass a limit or make an index a fraction.


def _neighbours(proposer: Proposer, instance: Instance) -> Iterator[Instance]:
    """The instances that differ by one change, the largest changes first."""
    space = proposer.space
    for name in space.lengths:
        if name not in space.context.sizes and instance.sizes[name] > _SHORTEST.get(name, 1):
            yield from (_without_item(proposer, instance, name, place) for place in range(instance.sizes[name]))
    if space.goal.dimension is None and instance.dimension > space.goal.least_dimension:
        for place in range(instance.dimension):
            yield from _without_input(proposer, instance, place)
    for strategy in proposer.in_turn:
        yield from strategy.leaps(instance.values[strategy.variable], instance)
    for strategy in proposer.in_turn:
        for value in strategy.simpler(instance.values[strategy.variable], instance):
            yield instance.with_value(strategy.variable, value)


def _without_item(proposer: Proposer, instance: Instance, name: str, place: int) -> Instance:
    """The instance in which every list with this name for its length has lost this item."""
    lists = (strategy for strategy in proposer.strategies if strategy.variable.sort.rows == name)
    shorter = {own.variable: own.without_item(instance.values[own.variable], place) for own in lists}
    return Instance({**instance.values, **shorter}, {**instance.sizes, name: instance.sizes[name] - 1})


def _without_input(proposer: Proposer, instance: Instance, place: int) -> Iterable[Instance]:
    sizes = {**instance.sizes, INPUT_DIM: instance.dimension - 1}
    return proposer.combinations(
        sizes, lambda own, known: own.without_input(instance.values[own.variable], place, known)
    )
