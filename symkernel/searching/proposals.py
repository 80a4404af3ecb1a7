"""Instances to try: the simplest in order, then seeded random ones. Each is built valid, as far as its parts go."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from random import Random

from symkernel.language.sorts import INPUT_DIM
from symkernel.language.terms import Variable
from symkernel.searching.instance import Instance, Value, simplicity
from symkernel.searching.space import SearchSpace
from symkernel.searching.strategies import Strategy, strategies_for

_STEPS = [1] * 6 + [2] * 12 + [3] * 10 + [4] * 4 + [5, 6]
_MANY_STEPS = [7, 8, 9, 10, 12, 12, 14, 16, 24]
_SIMPLE_COUNT = 1500


class Proposer:
    """It chooses the sizes, and the strategies choose the values. `in_turn` has them in the order of shrinking."""

    def __init__(self, space: SearchSpace) -> None:
        self.space, self.strategies = space, strategies_for(space)
        self.in_turn = sorted(self.strategies, key=lambda strategy: strategy.turn)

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

    def simple(self) -> list[Instance]:
        """The combinations of the plainest values, in order of simplicity."""
        space, found = self.space, list[Instance]()
        sizes = dict.fromkeys(space.lengths, 2) | {INPUT_DIM: space.goal.least_dimension, **space.context.sizes}
        is_open = "T" in sizes and "T" not in space.context.sizes
        for own in (sizes | {"T": 1}, sizes) if is_open else (sizes,):
            found += islice(self.combinations(own, lambda strategy, known: strategy.plainest(known)), _SIMPLE_COUNT)
        return sorted(found, key=simplicity)[:_SIMPLE_COUNT]

    def batch(self, seed: int, number: int, count: int) -> Iterator[Instance]:
        """The random instances of one numbered batch, which depend on nothing else."""
        draw = Random(f"{seed}/{number}")
        for place in range(count):
            is_large = place % (3 if self.space.hunts_points else 50) == 2
            is_degenerate = number > 0 and place % 25 == 0
            values: dict[Variable, Value] = {}
            instance = Instance(values, self._drawn_sizes(draw, is_large=is_large, is_degenerate=is_degenerate))
            for strategy in self.strategies:
                values[strategy.variable] = strategy.drawn(instance, draw, is_degenerate=is_degenerate)
            yield instance

    def _drawn_sizes(self, draw: Random, *, is_large: bool, is_degenerate: bool) -> dict[str, int]:
        """A degenerate instance may have no points, or one member: dull counterexamples."""
        sizes = dict(self.space.context.sizes)
        if (steps := sizes.get("T")) is None:
            steps = 0 if is_degenerate and draw.random() < 0.5 else draw.choice(_MANY_STEPS if is_large else _STEPS)
        if INPUT_DIM not in sizes:
            usual = [1, 1, 1, 2, 2, 3, *[max(1, steps)] * (4 if is_large else 1)]
            sizes[INPUT_DIM] = self.space.goal.least_dimension - 1 + draw.choice(usual)
        for name in self.space.lengths:
            if name not in sizes:
                sizes[name] = steps if name == "T" else draw.choice([2 - is_degenerate, 2, 2, 3, 4 + 8 * is_large])
        return sizes
