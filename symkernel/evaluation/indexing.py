"""Indices and slices. They start at 1, and a slice includes both of its ends."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from flint import arb, fmpq

from symkernel.errors import InputError, UndefinedError
from symkernel.evaluation.operators import Value, as_matrix, collapsed, is_batch
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import column, placed
from symkernel.exact.numbers.case import ImpreciseError
from symkernel.exact.numbers.column import NeedsLoopError
from symkernel.exact.numbers.quotient import ONE
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.scalars import as_integer

_WHOLE_UP_TO = 40_000
EVERY_PLACE = object()  # As an index, it asks for all the entries as one batch.


def whole_number(value: Value, role: str) -> int:
    if is_batch(value):
        raise NeedsLoopError
    if type(value) is arb and value.contains_integer():
        raise ImpreciseError("a ball may or may not be a whole number")
    number = as_integer(tidied(value))
    if number is None:
        raise InputError(f"{role} must be a whole number.")
    return number


def position(index: Value, length: int) -> int:
    """The place, counted from 0, that an index names."""
    number = int(index.p) if type(index) is fmpq and index.q == 1 else whole_number(index, "an index")
    if not 1 <= number <= length:
        shown = number if abs(number) < 10**20 else "given"
        raise UndefinedError(f"the index {shown} is outside 1..{length}")
    return number - 1


def positions(index: Value | slice, length: int) -> Sequence[int]:
    """The places, counted from 0, that an index, a list of indices or a slice names."""
    if isinstance(index, list):
        return [position(item, length) for item in index]
    if not isinstance(index, slice):
        return range(place := position(index, length), place + 1)
    first = 1 if index.start is None else whole_number(index.start, "the start of a slice")
    last = length if index.stop is None else whole_number(index.stop, "the end of a slice")
    if not (1 <= first <= length + 1 and 0 <= last <= length):
        raise UndefinedError(f"a slice reaches outside 1..{length}")
    return range(first - 1, last)


def indexed(value: Value, indices: list[Value | slice], *, is_row: bool = False) -> Value:
    """An entry or a selection. A row of one entry is held as that entry, so only its sort can say that it `is_row`."""
    if isinstance(value, list) and len(indices) == 1:
        return Entries.of(value).selected(indices[0])
    matrix = as_matrix(value)
    height, width = matrix.size
    if len(indices) == 1 and 1 in matrix.size:
        indices = [indices[0], ONE] if width == 1 and not (is_row and height == 1) else [ONE, indices[0]]
    if len(indices) != 2:
        raise InputError(f"a {height}×{width} matrix takes two indices, as in M[1, 2] or M[1, :].")
    rows, columns = positions(indices[0], height), positions(indices[1], width)
    if len(rows) == len(columns) == 1:
        if height * width > _WHOLE_UP_TO and min(height, width) > 1:
            left, right = placed(column([ONE]), rows, height), placed(column([ONE]), columns, width)
            return collapsed(LazyMatrix.of(left.transposed()) @ matrix @ LazyMatrix.of(right))
        return matrix.dense.at(rows[0], columns[0])
    return collapsed(matrix.selected(rows, columns))


class Entries(NamedTuple):
    """The value of a sequence such as `x[t]`. `at` counts from 0, and `batch` gives all the entries at once."""

    length: int
    at: Callable[[int], Value]
    batch: Callable[[], Value] | None = None

    @classmethod
    def of(cls, values: list[Value]) -> Entries:
        return cls(len(values), values.__getitem__)

    def selected(self, index: Value | slice) -> Value:
        """An entry, or the list of those in a slice or at a list of places. No other entry is computed."""
        if index is EVERY_PLACE:
            if self.batch is None:
                raise NeedsLoopError
            return self.batch()
        if isinstance(index, slice | list):
            return list(map(self.at, positions(index, self.length)))
        return self.at(position(index, self.length))
