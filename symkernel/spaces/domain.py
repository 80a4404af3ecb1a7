"""Where a kernel lives."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice, product

from flint import fmpq

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.data import Datum, value_of
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.points import at_point
from symkernel.exact.deciding.exploration import always, explore
from symkernel.exact.deciding.feasible import find_point, linked
from symkernel.exact.deciding.signs import NumericCase, at_rising_precision
from symkernel.exact.numbers.case import NULL, Constraint, tracked
from symkernel.exact.numbers.quotient import ONE, Scalar, symbol
from symkernel.language.building import conjunction, conjuncts
from symkernel.language.terms import Term

_GRID = [fmpq(text) for text in ("0", "1", "-1", "2", "-2", "3", "1/2", "-1/2", "-3", "4")]
_MISSES = 2_000


class Domain:
    """The points of this dimension that meet a condition on x, or all of them if there is none."""

    def __init__(self, condition: Term | None, dimension: int) -> None:
        self.condition, self.dimension = condition, dimension

    def contains(self, point: Sequence[Scalar]) -> bool:
        try:
            return self.condition is None or Evaluator(at_point("x", point)).truth(self.condition)
        except UndefinedError:
            return False

    def everywhere(self, condition: Callable[[list[Scalar]], bool]) -> bool:
        """True only if the condition is defined and true at each point of the domain."""
        point, wider = self.symbolic_point(), self.without_whole_numbers
        return always(lambda: not wider.contains(point) or condition(point))

    def at_all_pairs(self, condition: Callable[[list[Scalar], list[Scalar]], bool]) -> bool:
        """True only if the condition is defined and true at any two points of the domain."""
        other, wider = self.symbolic_point("y"), self.without_whole_numbers
        return self.everywhere(lambda point: not wider.contains(other) or condition(point, other))

    @property
    def without_whole_numbers(self) -> Domain:
        """A domain that contains this one, and that asks fewer values to be whole. No symbol can be placed in those."""
        if self.condition is None or not self.condition.uses("integer"):
            return self
        kept = [part for part in conjuncts(self.condition) if not part.uses("integer")]
        return Domain(conjunction(kept) if kept else None, self.dimension)

    def symbolic_point(self, side: str = "x") -> list[Scalar]:
        """A point of symbols that no user can name."""
        return [symbol(label) for label in self.symbol_names(side)]

    def symbol_names(self, side: str = "x") -> list[str]:
        return [f"#{side}{place}" for place in range(1, self.dimension + 1)]

    @property
    def centre(self) -> list[fmpq] | None:
        """A point with a whole neighbourhood in the domain, if one can be found."""
        if self.condition is None:
            return [fmpq(0)] * self.dimension
        if self.condition.uses("integer"):
            return None
        with NumericCase():
            return self._interior_point

    @tracked
    def _interior_point(self) -> list[fmpq] | None:
        try:
            for _, path, is_inside in explore(lambda: self.contains(self.symbolic_point())):
                if is_inside and (point := _strictly_inside(path)) is not None:
                    values = [point.get(label, ONE) for label in self.symbol_names()]
                    if set(map(type, values)) == {fmpq}:
                        return values
        except UndecidedError:
            pass
        return None

    def samples(self, seed: int = 0) -> Iterator[list[fmpq]]:
        """Distinct rational points of the domain, simple ones first, and then scattered."""
        seen, misses = set(), 0
        for point in self._candidates(random.Random(seed)):
            key = str(point)
            if key not in seen and self.has(point):
                seen.add(key)
                misses = 0
                yield point
            elif (misses := misses + 1) > _MISSES:
                return

    def has(self, point: Sequence[Datum]) -> bool:
        """`contains` for a point without symbols, outside any case. A point that cannot be placed is left out."""

        def is_inside() -> bool:
            return self.contains(list(map(value_of, point)))

        try:
            return self.condition is None or at_rising_precision(is_inside)
        except UndecidedError:
            return False

    def _candidates(self, draw: random.Random) -> Iterator[list[fmpq]]:
        for size in range(2, len(_GRID) + 1 if self.dimension == 1 else 4):
            yield from (list(point[::-1]) for point in islice(product(_GRID[:size], repeat=self.dimension), 27))
        for attempt in count():
            reach = 3 + attempt // 8
            point = [fmpq(draw.randint(-reach, reach)) for _ in range(self.dimension)]
            yield point
            if self.condition is not None and self.centre is not None:
                scale = fmpq(1, 2) ** (attempt % 24) / reach
                yield [middle + step * scale for middle, step in zip(self.centre, point)]


def _strictly_inside(path: list[Constraint]) -> dict[str, Scalar] | None:
    strict = [constraint._replace(signs=constraint.signs & ~NULL) for constraint in path]
    if not all(constraint.signs for constraint in strict):
        return None
    point: dict[str, Scalar] = {}
    for constraint in strict:
        if not constraint.ring.symbols <= point.keys():
            if (found := find_point(linked(strict, constraint))) is None:
                return None
            point |= found
    return point
