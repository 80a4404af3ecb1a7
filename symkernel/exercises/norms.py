"""Norms by coefficients and by sections, and the best split for a sum of kernels."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from flint import fmpq

from symkernel.exercises import reminders
from symkernel.exercises.draws import DeadEndError, Draws
from symkernel.exercises.exercise import Exercise
from symkernel.exercises.formulas import diagonal_kernel, polynomial, sum_of_sections
from symkernel.exercises.solution import Solution

_POINTS = (-1, 0, 1)


class Norms(NamedTuple):
    """The weights of two diagonal kernels, and the coefficients of two polynomials."""

    first: tuple[int, ...]
    second: tuple[int, ...]
    f: tuple[int, ...]
    g: tuple[int, ...]

    @property
    def identity(self) -> Hashable:
        return self

    def exercise(self) -> Exercise:
        kernels, f, g = [diagonal_kernel(self.first), diagonal_kernel(self.second)], *map(polynomial, (self.f, self.g))
        page = Exercise({"kernels": kernels, "f": f, "g": g})
        work = Solution(page.solution, {"kernels": kernels, "points": _POINTS, "target": f})
        work.define("g", g)
        work.define("h", "share(g, 1)")
        summed = [u + v for u, v in zip(self.first, self.second)]

        work.say("Divide each squared coefficient by the weight of its power in $kernel[1]$:", lead="(a)")
        work.show(work.by_coefficients("norm2(f, kernel[1])", self.first))
        work.say("In the same way,", lead="(b)")
        work.show(work.by_coefficients("inner(f, g, kernel[1])", self.first))
        work.say("Comparing the values at the three points gives a system with their Gram matrix:", lead="(c)")
        values = "I @ [f(-1), f(0), f(1)]"
        work.show(*work.system("gram(kernel[1])", "c", values))
        work.say("The inner product with a section is a value, which confirms (a):")
        reproduced = "c[1]*f(-1) + c[2]*f(0) + c[3]*f(1)"
        work.show(work.added("norm2(f, kernel[1])", work.products("c", values), after=[reproduced]))
        work.say("The weights add, so $K(x, y) == summed$, and", lead="(d)", summed=diagonal_kernel(summed))
        work.show(work.by_coefficients("norm2(g)", summed))
        work.say("Each coefficient of $g$ is shared in proportion to the two weights of its power:", lead="(e)")
        work.show("h", "g - h")
        parts = [("norm2(h, kernel[1])", self.first), ("norm2(g - h, kernel[2])", self.second)]
        work.show(*(work.by_coefficients(*part) for part in parts))
        work.say("No split does better, since $norm2(h, kernel[1]) + norm2(g - h, kernel[2]) == norm2(g)$.")

        page.tell("Take the kernels and the functions")
        page.give({"kernel[1](x, y)": kernels[0], "kernel[2](x, y)": kernels[1]})
        page.give({"f(x)": f, "g(x)": g})
        page.ask("Find $norm2(f, kernel[1])$.", work.key("norm2(f, kernel[1])"))
        page.ask("Find $inner(f, g, kernel[1])$.", work.key("inner(f, g, kernel[1])"))
        page.ask(
            "Find $c[1]$, $c[2]$, $c[3]$ with $f(x) == c[1]*kernel[1](x, -1) + c[2]*kernel[1](x, 0) + "
            "c[3]*kernel[1](x, 1)$, and use them to confirm (a).",
            work.key("c"),
        )
        page.ask("Find $norm2(g)$ for $K_is_the_sum$.", work.key("norm2(g)"))
        page.ask("Find the $h$ that minimises $norm2(h, kernel[1]) + norm2(g - h, kernel[2])$.", work.key("h"))
        page.remind(
            f"{reminders.NORM} Every function of the space has $inner(f, K(x, u)) == f(u)$. The least value in (e) is "
            "the squared norm for the sum of the kernels."
        )
        return page


def draw(draws: Draws) -> Norms:
    """f is a whole combination of sections. g is scaled so that the summed weights divide it well enough."""
    first, second = ([draws.positive() for _ in _POINTS] for _ in range(2))
    second[draws.pick(range(3))] = 0
    f = sum_of_sections(first, _POINTS, [draws.nonzero() for _ in _POINTS])
    g: list[int] = []
    earlier: list[fmpq] = []
    for u, v in zip(first, second):
        steps = (m for m in range(1, 4 * (u + v)) if draws.allows(*earlier, fmpq(m, u + v)))
        g.append(draws.pick((-1, 1)) * draws.pick(list(steps)[: draws.reach]))
        earlier.append(fmpq(g[-1], u + v))
    if not all(f) or all(u * g[0] == v * f[0] for u, v in zip(f, g)):
        raise DeadEndError
    return Norms(tuple(first), tuple(second), tuple(f), tuple(g))
