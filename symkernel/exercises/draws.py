"""Seeded choices of small numbers, made so that later divisions come out within the limit on denominators."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import count, islice
from math import lcm
from random import Random
from typing import TypeVar

from flint import fmpq

Item = TypeVar("Item")


class DeadEndError(Exception):
    """The choices so far cannot be completed to a good exercise."""


class Draws:
    """`reach` is the size of the free numbers. Only `random()` is used, which Python keeps the same in all versions."""

    def __init__(self, seed: str, *, max_denominator: int, reach: int) -> None:
        self._random, self.max_denominator, self.reach = Random(seed).random, max_denominator, reach

    def pick(self, items: Iterable[Item]) -> Item:
        if not (options := list(items)):
            raise DeadEndError
        return options[int(self._random() * len(options))]

    def sample(self, items: Iterable[Item], size: int) -> list[Item]:
        return sorted(items, key=lambda _: self._random())[:size]

    def positive(self) -> int:
        return self.pick(range(1, self.reach + 1))

    def nonzero(self) -> int:
        return self.pick((-1, 1)) * self.positive()

    def allows(self, *values: fmpq) -> bool:
        """Whether the common denominator is within the limit, and so that of every sum of these values."""
        return lcm(*(int(value.q) for value in values)) <= self.max_denominator

    def scale(self, linear: Sequence[fmpq], quadratic: Sequence[fmpq]) -> int:
        """One of the least factors for a function, given the values that grow with it and with its square."""
        fitting = (
            m
            for m in count(1)
            if self.allows(*(m * v for v in linear)) and self.allows(*(m * m * v for v in quadratic))
        )
        return self.pick((-1, 1)) * self.pick(islice(fitting, self.reach - 1))
