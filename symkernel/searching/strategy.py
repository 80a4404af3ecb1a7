"""What a search needs to know of a sort: how its values are proposed, shrunk and solved for."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence

from flint import fmpq

from symkernel.language.terms import Variable
from symkernel.searching.instance import Instance, Value
from symkernel.searching.numbers import Draw
from symkernel.searching.space import SearchSpace

Row = tuple[fmpq, ...]
# The indices that lead to one number inside a value.
Path = tuple[int, ...]


class Strategy(ABC):
    """The values of one open declaration. While an instance is being built, it has only the earlier declarations."""

    turn = 6  # Shrinking takes the declarations in this order.
    is_dependent = False  # Its values depend on those of the others, so it is filled in after them.

    def __init__(self, space: SearchSpace, variable: Variable) -> None:
        self.space, self.variable = space, variable

    @abstractmethod
    def plainest(self, instance: Instance) -> Iterable[Value]:
        """The few values that the simple instances combine."""

    @abstractmethod
    def drawn(self, instance: Instance, draw: Draw, *, is_degenerate: bool) -> Value:
        """A random value. A degenerate one may be as dull as the zero kernel."""

    def leaps(self, value: Value, instance: Instance) -> Iterable[Instance]:
        """The instances after a large change to the value. Shrinking tries these before any small one."""
        return ()

    def simpler(self, value: Value, instance: Instance) -> Iterable[Value]:
        """The values after one small change."""
        return ()

    def without_item(self, value: Value, place: int) -> Value:
        """The list, one item shorter."""
        return without(value, place)

    def without_index(self, value: Value, size: str, place: int) -> Value:
        """The value in an instance where the size with this name has lost this place."""
        return self.without_item(value, place) if self.variable.sort.rows == size else value

    def without_input(self, value: Value, place: int, instance: Instance) -> Iterable[Value]:
        """The values to try in an instance that has lost this coordinate."""
        return [value]

    def slots(self, value: Value) -> list[Path]:
        """The numbers in the value that are worth solving for."""
        return []

    def coordinates(self, value: Value, instance: Instance) -> Row:
        """The numbers that a hypothesis may be solved for together. Each can change without the others."""
        return ()

    def at(self, coordinates: Row, instance: Instance) -> Value:
        """The value with these coordinates."""
        return coordinates

    def count(self, instance: Instance) -> int:
        """The number of items or coordinates that the declaration has in the instance."""
        rows = self.variable.sort.rows
        return rows if isinstance(rows, int) else instance.sizes[str(rows)]


def without(items: Sequence[Value], place: int) -> tuple[Value, ...]:
    return *items[:place], *items[place + 1 :]


def changed(items: Sequence[Value], options: Callable[[Value], Iterable[Value]]) -> Iterator[tuple[Value, ...]]:
    """The sequence with one item replaced by one of its options, in every way."""
    for place, item in enumerate(items):
        for other in options(item):
            yield *items[:place], other, *items[place + 1 :]
