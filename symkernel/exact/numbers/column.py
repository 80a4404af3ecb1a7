"""Many values that go through the same arithmetic, so that Python's cost is paid once for all of them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any

from flint import fmpq


class NeedsLoopError(Exception):
    """A batch met an operation that takes one value at a time, such as a question of sign."""


class Column:
    """A list with elementwise `+ - * **`. A lone value on the other side stands for a column of copies.

    Polynomials may be `packed` as residues (see `matrices/fast/packed.py`). The list is then made only if it is read.
    """

    __slots__ = ("_items", "packed")

    def __init__(self, items: Iterable[Any] = (), *, packed: Any = None) -> None:
        self._items, self.packed = None if packed else list(items), packed

    @property
    def items(self) -> list[Any]:
        if self._items is None:
            self._items = self.packed.items()
        return self._items

    @property
    def length(self) -> int:
        return int(self.packed.length) if self.packed else len(self.items)

    def part(self, where: slice) -> Column:
        return Column(packed=self.packed.part(where)) if self.packed else Column(self.items[where])

    def _with(self, operation: Callable[[Any, Any], Any], other: Any) -> Any:
        if hasattr(other, "absorbs_columns"):
            return NotImplemented
        if self.packed:
            operand = (other.packed or other.items) if type(other) is Column else other
            if found := self.packed.combined(operation, operand):
                return Column(packed=found)
        elif type(other) is Column and other.packed and self.is_rational():
            return -other + self if operation is operator.sub else operation(other, self)
        return each(operation, self, other)

    def __add__(self, other: Any) -> Any:
        return self._with(operator.add, other)

    def __sub__(self, other: Any) -> Any:
        return self._with(operator.sub, other)

    def __mul__(self, other: Any) -> Any:
        return self._with(operator.mul, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: Any) -> Any:
        return -self + other if self.packed else each(operator.sub, other, self)

    def __neg__(self) -> Column:
        if self.packed:
            return Column(packed=self.packed.combined(operator.mul, -1))
        return Column(map(operator.neg, self.items))

    def __pow__(self, exponent: int) -> Any:
        if self.packed and exponent in (1, 2):
            return self * self if exponent == 2 else self
        return each(operator.pow, self, exponent)

    def __eq__(self, other: object) -> bool:
        if type(other) is not Column:
            return False
        return bool(self.packed.is_same_as(other.packed)) if self.packed and other.packed else self.items == other.items

    def is_rational(self) -> bool:
        return not self.packed and set(map(type, self.items)) <= {fmpq}


def each(function: Callable[..., Any], *values: Any) -> Any:
    """`function(*values)`, item by item if any of the values is a column."""
    if Column not in map(type, values):
        return function(*values)
    return Column(map(function, *(value.items if type(value) is Column else repeat(value) for value in values)))


def last_of(value: Any) -> Any:
    if type(value) is not Column:
        return value
    return value.packed.at(-1) if value.packed else value.items[-1]


def items_of(value: Any) -> list[Any]:
    return value.items if type(value) is Column else [value]
