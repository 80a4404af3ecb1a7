"""A step that meets linear equations and bounds, in exact rationals."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from flint import fmpq

from symkernel.exact.matrices.elimination import null_space, solve_any
from symkernel.exact.matrices.matrix import column, from_rows, identity
from symkernel.searching.numbers import rationals
from symkernel.searching.strategy import Row

_SLACKS, _SHARES = rationals("0 0 1 1 2 1/2"), rationals("1/2 1/2 1/4 3/4")


class Form(NamedTuple):
    """The function `constant + slopes · step`. As a bound it is at least 0, or above 0 if it is strict."""

    constant: fmpq
    slopes: Row
    is_strict: bool = False

    def rate(self, direction: Sequence[fmpq]) -> fmpq:
        return sum((slope * entry for slope, entry in zip(self.slopes, direction) if slope), fmpq(0))

    def at(self, step: Sequence[fmpq]) -> fmpq:
        return self.constant + self.rate(step)

    def is_met(self, step: Sequence[fmpq]) -> bool:
        return bool(self.at(step) > 0 if self.is_strict else self.at(step) >= 0)


def step_meeting(equations: Sequence[Form], bounds: Sequence[Form], count: int, draw: Random) -> list[fmpq] | None:
    """A step with `count` entries at which the equations are 0 and the bounds are met, or None if none was found.

    It changes few entries, so the others stay as random as they were. Each unmet bound is met by a move along one
    direction that keeps the equations and the bounds that are met already.
    """
    step, free = [fmpq(0)] * count, identity(count)
    if equations:
        system = from_rows([form.slopes for form in equations], count)
        if (solution := solve_any(system, column([-form.constant for form in equations]))) is None:
            return None
        step, free = solution.entries, null_space(system)
    directions = free.columns()
    draw.shuffle(directions)
    for bound in [*bounds, *bounds]:  # A later move may make room for an earlier bound.
        for direction in () if bound.is_met(step) else directions:
            if (distance := _distance(bound, bounds, step, direction, draw)) is not None:
                step = [entry + distance * own for entry, own in zip(step, direction)]
                break
    return step if all(bound.is_met(step) for bound in bounds) else None


def _distance(
    bound: Form, others: Sequence[Form], step: list[fmpq], direction: list[fmpq], draw: Random
) -> fmpq | None:
    """How far to move so that the bound is met, often tightly, and no other is lost."""
    if not (rate := bound.rate(direction)):
        return None
    # Distances are measured by the value that the bound comes to, so each other bound that falls sets a ceiling.
    start, ceilings = bound.at(step), list[tuple[fmpq, bool]]()
    for other in others:
        if (fall := -other.rate(direction) / rate) > 0 and other.is_met(step):
            ceilings.append((start + other.at(step) / fall, not other.is_strict))
    slack = draw.choice(_SLACKS[2:] if bound.is_strict else _SLACKS)
    if ceilings:
        room, is_reached = min(ceilings)
        if room < 0 or (room == 0 and (bound.is_strict or not is_reached)):
            return None
        if slack > room or (slack == room and not is_reached):
            slack = room * draw.choice(_SHARES)
    return (slack - start) / rate
