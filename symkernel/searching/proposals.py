"""Instances to try: the simplest in order, then seeded random ones. Each is built valid, as far as its parts go."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, islice

from symkernel.language.sorts import INPUT_DIM
from symkernel.language.terms import Variable
from symkernel.searching.building import Builder
from symkernel.searching.instance import Instance, Value, simplicity
from symkernel.searching.numbers import Draw, SmallDraw
from symkernel.searching.sizes import SizeChooser
from symkernel.searching.space import SearchSpace
from symkernel.searching.strategies import strategies_for
from symkernel.searching.strategy import Strategy

_SIMPLE_COUNT = 1500
_SWEEP_COUNT, _PLAINEST_OF_A_SIZE = 400, 3


class Proposer:
    """The sizes are chosen first, and then the values. `in_turn` has them in the order of shrinking."""

    def __init__(self, space: SearchSpace) -> None:
        self.space, self.strategies = space, strategies_for(space)
        self.in_turn = sorted(self.strategies, key=lambda strategy: strategy.turn)
        self.sizes, self.builder = SizeChooser(space), Builder(space, self.strategies)

    def combinations(
        self, sizes: dict[str, int], options: Callable[[Strategy, Instance], Iterable[Value]]
    ) -> Iterable[Instance]:
        """The instances of these sizes with one of its options for each declaration. The last varies fastest."""

        def extended(instances: Iterable[Instance], own: Strategy) -> Iterator[Instance]:
            return (known.with_value(own.variable, value) for known in instances for value in options(own, known))

        found: Iterable[Instance] = [Instance({}, sizes)]
        for strategy in self.strategies:
            found = extended(found, strategy)
        return found

    def simple(self, most: int | None = None) -> list[Instance]:
        """The combinations of the plainest values, in order of simplicity, or the first so many of them."""
        if self.space.has_free_objects:
            return self._sweep(min(most or _SWEEP_COUNT, _SWEEP_COUNT))[:most]
        space, found = self.space, list[Instance]()
        sizes = dict.fromkeys(space.lengths, 2) | {INPUT_DIM: space.goal.least_dimension, **space.context.sizes}
        is_open = "T" in sizes and "T" not in space.context.sizes
        for own in (sizes | {"T": 1}, sizes) if is_open else (sizes,):
            found += islice(self.combinations(own, lambda strategy, known: strategy.plainest(known)), _SIMPLE_COUNT)
        return sorted(found, key=simplicity)[:_SIMPLE_COUNT][:most]

    def _sweep(self, count: int) -> list[Instance]:
        """Instances with small numbers, in rounds over the small sizes. Matrices have too many entries to list all."""
        draw, choices, found = SmallDraw("sweep"), self.sizes.small(), list[Instance]()
        for sizes in choices[:2]:
            found += islice(self.combinations(sizes, lambda own, known: own.plainest(known)), _PLAINEST_OF_A_SIZE)
        return found + [self._drawn(sizes, draw) for sizes in islice(cycle(choices), max(count - len(found), 0))]

    def batch(self, seed: int, number: int, count: int) -> Iterator[Instance]:
        """The random instances of one numbered batch, which depend on nothing else."""
        wide, small = Draw(f"{seed}/{number}"), SmallDraw(f"{seed}/{number}/small")
        for place in range(count):
            is_large = place % (3 if self.space.hunts_points else 50) == 2
            is_degenerate = number > 0 and place % 25 == 0
            draw = small if self.space.has_free_objects and place % 2 else wide
            sizes = self.sizes.drawn(draw, is_large=is_large, is_degenerate=is_degenerate)
            yield self._drawn(sizes, draw, is_degenerate=is_degenerate)

    def _drawn(self, sizes: dict[str, int], draw: Draw, *, is_degenerate: bool = False) -> Instance:
        values: dict[Variable, Value] = {}
        instance = Instance(values, sizes)
        for strategy in self.strategies:
            values[strategy.variable] = strategy.drawn(instance, draw, is_degenerate=is_degenerate)
        return instance
