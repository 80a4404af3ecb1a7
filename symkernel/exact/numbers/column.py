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
    """A list with elementwise `+ - * **`. A lone value on the other side stands for a column of copies."""

    __slots__ = ("items",)

    def __init__(self, items: Iterable[Any]) -> None:
        self.items = list(items)

    def _with(self, operation: Callable[[Any, Any], Any], other: Any) -> Any:
        if hasattr(other, "absorbs_columns"):
            return NotImplemented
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
        return each(operator.sub, other, self)

    def __neg__(self) -> Column:
        return Column(map(operator.neg, self.items))

    def __pow__(self, exponent: int) -> Any:
        return each(operator.pow, self, exponent)

    def __eq__(self, other: object) -> bool:
        return type(other) is Column and self.items == other.items

    def is_rational(self) -> bool:
        return set(map(type, self.items)) <= {fmpq}


def each(function: Callable[..., Any], *values: Any) -> Any:
    """`function(*values)`, item by item if any of the values is a column."""
    if Column not in map(type, values):
        return function(*values)
    return Column(map(function, *(value.items if type(value) is Column else repeat(value) for value in values)))


def items_of(value: Any) -> list[Any]:
    return value.items if type(value) is Column else [value]
