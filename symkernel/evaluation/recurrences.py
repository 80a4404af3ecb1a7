"""The terms of a recurrence, each computed once, in order, and only if it or a later one is asked for."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from symkernel.deadline import require_time
from symkernel.errors import LimitError, UndefinedError
from symkernel.evaluation.function import Function
from symkernel.evaluation.indexing import Entries
from symkernel.evaluation.memory import Tally
from symkernel.evaluation.operators import Value
from symkernel.exact.matrices.matrix import column

_MOST_PARTS = 3


class Recurrence:
    """`entry` gives the term at a place, counted from 0. It may ask for the terms before that."""

    def __init__(self, name: str, length: int, entry: Callable[[int], Value]) -> None:
        self.entries = Entries(length, self._at)
        self._name, self._entry, self._tally = name, entry, Tally()
        self._terms: list[Value] = []
        self._is_under_way = False

    def _at(self, place: int) -> Value:
        while len(self._terms) <= place:
            if self._is_under_way:
                raise UndefinedError(f"{self._name}[{len(self._terms) + 1}] needs {self._name}[{place + 1}]")
            require_time()
            self._is_under_way = True
            try:
                self._terms.append(self._tally.counted(self._entry(len(self._terms))))
            finally:
                self._is_under_way = False
        return self._terms[place]


def compacted(function: Function) -> Function:
    """The function in fewer parts, if it has many. Each step of an algorithm may add one."""
    if len(function.parts) <= _MOST_PARTS:
        return function
    with suppress(LimitError):
        if found := function.in_monomials():
            return Function(function.dimension, [found])
    parts = list(function.parts[:1])
    for basis, weights in function.parts[1:]:
        if both := parts[-1][0].followed_by(basis):
            parts[-1] = both, column([*parts[-1][1].entries, *weights.entries])
        else:
            parts.append((basis, weights))
    return Function(function.dimension, parts)
