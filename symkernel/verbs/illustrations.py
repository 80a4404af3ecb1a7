"""The talk's asymptotic results as exact finite tables. A table suggests a limit, and proves nothing about it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from symkernel.problems.claim import Claim
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import Problem
from symkernel.problems.reading import read_problem
from symkernel.spaces.evaluator import setting_of
from symkernel.verbs.showing import Shown, show

SIZES = (1, 2, 5, 10, 20, 50, 100, 200, 500)


@dataclass(frozen=True)
class Illustration:
    """`expression` on the first T terms of an endless sequence of data, with the ridge 1."""

    meaning: str
    kernel: str
    data: str
    point: Callable[[int], Fraction | int]
    outcome: Callable[[int], Fraction | int]
    expression: str
    limit: str
    sizes: Sequence[int] = SIZES

    def problem(self, size: int) -> Problem:
        steps = range(1, size + 1)
        points, outcomes = list(map(self.point, steps)), list(map(self.outcome, steps))
        return read_problem({"kernel": self.kernel, "points": points, "outcomes": outcomes, "ridge": 1})

    def table(self, digits: int = 6) -> list[tuple[int, Shown]]:
        goals = [prepare(Claim(self.expression), self.problem(size), is_statement=False) for size in self.sizes]
        return [(size, show(goal, setting_of(goal.context), digits)) for size, goal in zip(self.sizes, goals)]


def _cycle(t: int) -> Fraction:
    return Fraction(t % 3, 2)


_CYCLE = "x[t] goes round 1/2, 1, 0"
illustrations = {
    "variance_vanishes": Illustration(
        "For a continuous kernel on a compact domain, d[t] tends to 0.",
        *("1 + x*y", _CYCLE, _cycle, lambda t: 0, "d[T]", "0"),
    ),
    "loss_stays_finite": Illustration(
        "If some function of the space has a finite total error, so has ridge regression.",
        *("1 + x*y", f"{_CYCLE}; y[t] = 1 + 2*x[t]", _cycle, lambda t: 1 + 2 * _cycle(t), "loss", "a finite number"),
    ),
    "ratio_tends_to_one": Illustration(
        "If no function has a finite total error, the on-line loss comes to match the least regularised loss.",
        *("1 + x*y", f"{_CYCLE}; y[t] = (-1)^t", _cycle, lambda t: (-1) ** t, "loss / objective", "1"),
    ),
    "variance_needs_compactness": Illustration(
        "On an unbounded domain, d[t] need not tend to 0.",
        *("x*y", "x[t] = 2^t", lambda t: 2**t, lambda t: 0, "d[T]", "3", (1, 2, 3, 5, 10, 20)),
    ),
    "ratio_needs_infinite_error": Illustration(
        "Where some function has a finite total error, the ratio need not tend to 1.",
        *("1", "y[t] = 1", lambda t: 0, lambda t: 1, "loss / objective", "pi^2/6"),
    ),
}
