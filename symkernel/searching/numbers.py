"""The numbers that a search draws, and those that it tries in place of a clumsy one."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from flint import fmpq

from symkernel.evaluation.data import Datum
from symkernel.exact.numbers.roots import simplest_between
from symkernel.language.terms import Term
from symkernel.searching.instance import length


def rationals(text: str) -> list[fmpq]:
    return list(map(fmpq, text.split()))


# Short palettes give zeros, repeats and ties; the others give values below 1 and extreme scales.
_PALETTES = [
    *map(rationals, ["0 1", "1 -1", "0 1 -1", "1 2", "1", "0 1 -1 2 -2 3", "1 2 3 4 5"]),
    *map(rationals, ["1/2 -1/2 1/3 1/4 1 0 2/3 -1", "1/10 -1/10 1/5 1/100 1/2", "1 -1 10 -10 100 1/10"]),
    [fmpq(k) for k in range(-9, 10)],
    [fmpq(p, q) for p in range(-6, 7) for q in (1, 2, 3, 5)],
]
_SCALES = rationals("1 " * 14 + "2 1/2 10 1/10 1000 1/1000 1000000 1/1000000")
_RIDGES = rationals("1 1 1 1 2 1/2 3 1/3 5 10 1/10 100 1/100 1000000 1/1000000")
_SMALL, _SMALL_SCALES = rationals("0 1 1 -1 2 -2 1/2"), rationals("1 1 2 1/2")
_RATIOS = rationals("2 10 -1 -2 1/2 -10")
_PLAIN = rationals("0 1 -1 2 -2 1/2 3 4 5 1/3 1/4 10 -10 1/10 100")


class Draw(Random):
    """A seeded source of numbers of every scale."""

    def numbers(self, count: int) -> tuple[fmpq, ...]:
        """Numbers of one palette and one scale. Now and then they are sorted, or form a geometric sequence."""
        values, scale, style = self.choices(self.choice(_PALETTES), k=count), self.scale(), self.random()
        if style < 0.06:
            ratio = self.choice(_RATIOS)
            values = [ratio**power for power in range(count)]
        elif style < 0.12:
            values.sort()
        return tuple(values if scale == 1 else [value * scale for value in values])

    def scale(self) -> fmpq:
        return self.choice(_SCALES)

    def ridge(self) -> fmpq:
        return self.choice(_RIDGES)

    def kernel(self, family: list[Term]) -> Term:
        return self.choices(family)[0]


class SmallDraw(Draw):
    """One that keeps to 0, ±1, ±2 and 1/2, and to the first kernels. Some claims fail only where no scale dominates."""

    def numbers(self, count: int) -> tuple[fmpq, ...]:
        return tuple(self.choices(_SMALL, k=count))

    def scale(self) -> fmpq:
        return self.choice(_SMALL_SCALES)

    def ridge(self) -> fmpq:
        return self.scale()

    def kernel(self, family: list[Term]) -> Term:
        return self.choice(family[:11])


def simpler_numbers(datum: Datum) -> Iterator[fmpq]:
    """The plain numbers, and then those near the datum, that are shorter to write than it."""
    near = []
    if isinstance(datum, fmpq) and datum:
        near = [
            simplest_between(*sorted((datum * (1 - slack), datum * (1 + slack)))) for slack in (fmpq(1, 2), fmpq(1, 20))
        ]
        near += [-datum, datum / 10, datum * 10, datum / 2, datum * 2, datum - 1]
    bar = length(datum)
    return (value for value in _PLAIN + near if length(value) < bar)
