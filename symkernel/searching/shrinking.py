"""A counterexample made as simple as single changes can make it, in the order of `simplicity`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from symkernel.deadline import OutOfTimeError, require_time
from symkernel.errors import InputError
from symkernel.language.context import KERNELS
from symkernel.language.sorts import INPUT_DIM
from symkernel.problems.outcomes import Outcome
from symkernel.searching.instance import Instance, simplicity
from symkernel.searching.numbers import SmallDraw
from symkernel.searching.proposals import Proposer
from symkernel.searching.space import SearchSpace

_MOST_REBUILT = 40


def shrunk(space: SearchSpace, instance: Instance) -> Instance:
    """A counterexample that has no simpler neighbour, or the simplest so far if time runs out."""
    proposer = Proposer(space)
    with suppress(OutOfTimeError):
        while (found := next(_simpler_failures(proposer, instance), None)) is not None:
            instance = found
    return instance


def _simpler_failures(proposer: Proposer, instance: Instance) -> Iterator[Instance]:
    """The simpler neighbours that are counterexamples. Those that must be rebuilt to meet a hypothesis come last."""
    space, bar, excluded = proposer.space, simplicity(instance), list[tuple[Instance, Outcome]]()
    for other in _neighbours(proposer, instance):
        if simplicity(other) < bar:
            if (outcome := _outcome(space, other)).result == "false":
                yield other
            elif outcome.result == "excluded":
                excluded.append((other, outcome))
    for other, outcome in excluded[:_MOST_REBUILT]:
        built = proposer.builder.built(other, outcome, SmallDraw(0))
        if built is not None and simplicity(built) < bar and _outcome(space, built).result == "false":
            yield built


def _outcome(space: SearchSpace, instance: Instance) -> Outcome:
    require_time()
    try:
        return space.test(instance)
    except InputError:
        # The counterexample stands, though a change may pass a limit or make an index a fraction.
        return Outcome("unknown")


def _neighbours(proposer: Proposer, instance: Instance) -> Iterator[Instance]:
    """The instances that differ by one change, the largest changes first."""
    space = proposer.space
    for name in space.lengths:
        # An ensemble of one member would be a dull counterexample. Any other size may come down to 1.
        least = 2 if name == "n" and KERNELS in space.context else 1
        if name not in space.context.sizes and instance.sizes[name] > least:
            yield from (_without_item(proposer, instance, name, place) for place in range(instance.sizes[name]))
    if INPUT_DIM not in space.context.sizes and instance.dimension > space.goal.least_dimension:
        for place in range(instance.dimension):
            yield from _without_input(proposer, instance, place)
    for strategy in proposer.in_turn:
        yield from strategy.leaps(instance.values[strategy.variable], instance)
    for strategy in proposer.in_turn:
        for value in strategy.simpler(instance.values[strategy.variable], instance):
            yield instance.with_value(strategy.variable, value)


def _without_item(proposer: Proposer, instance: Instance, name: str, place: int) -> Instance:
    """The instance in which every list and matrix with a size of this name has lost this item, row or column."""
    shorter = {
        own.variable: own.without_index(instance.values[own.variable], name, place) for own in proposer.strategies
    }
    return Instance(shorter, {**instance.sizes, name: instance.sizes[name] - 1})


def _without_input(proposer: Proposer, instance: Instance, place: int) -> Iterable[Instance]:
    sizes = {**instance.sizes, INPUT_DIM: instance.dimension - 1}
    return proposer.combinations(
        sizes, lambda own, known: own.without_input(instance.values[own.variable], place, known)
    )
