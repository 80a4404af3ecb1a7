"""Projecting a polynomial onto two sections. The answer is chosen first, and the target is built from it."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from flint import fmpq, fmpz_poly

from symkernel.exercises import reminders
from symkernel.exercises.draws import DeadEndError, Draws
from symkernel.exercises.exercise import Exercise
from symkernel.exercises.formulas import diagonal_kernel, polynomial, sum_of_sections
from symkernel.exercises.solution import Solution
from symkernel.language.building import number


class Projection(NamedTuple):
    weights: tuple[int, ...]
    points: tuple[int, ...]
    target: tuple[int, ...]

    @property
    def identity(self) -> Hashable:
        return self

    def exercise(self) -> Exercise:
        kernel, target = diagonal_kernel(self.weights), polynomial(self.target)
        page = Exercise({"kernel": kernel, "points": self.points, "target": target})
        work = Solution(page.solution, {"kernel": kernel, "points": self.points}, target=target)

        work.say("The kernel at each pair of points gives", lead="(a)")
        work.show("G")
        work.say("The projection agrees with $f$ at both points, which is a system for its coefficients:", lead="(b)")
        work.show(*(f"f(x[{t}])" for t in (1, 2)), *work.system("G", "c", "I @ [f(x[1]), f(x[2])]"))
        work.say("Combine the sections:", lead="(c)")
        work.show("K(x, x[1])", "K(x, x[2])")
        work.show(work.chain("project(f)", "c[1] * K(x, x[1]) + c[2] * K(x, x[2])"))
        work.say("The error vanishes at both points, and its norm comes from its coefficients:", lead="(d)")
        work.show("f - project(f)")
        work.show(work.by_coefficients("norm2(f - project(f))", self.weights))

        page.tell("Take the kernel, the target and the points")
        page.give({"K(x, y)": kernel, "f(x)": target, "x[1]": number(self.points[0]), "x[2]": number(self.points[1])})
        page.ask("Write down the Gram matrix $G$.", work.key("G"))
        page.ask(
            "Find the coefficients $c[1]$, $c[2]$ of the projection $project(f) == c[1]*K(x, x[1]) + c[2]*K(x, x[2])$.",
            work.key("c"),
        )
        page.ask("Write $project(f)$ as a polynomial.", work.key("project(f)"))
        page.ask("Find the squared error $norm2(f - project(f))$.", work.key("norm2(f - project(f))"))
        page.remind(f"{reminders.GRAM} {reminders.PROJECTION} {reminders.NORM}")
        return page


def draw(draws: Draws) -> Projection:
    """The target is a whole combination of the sections, plus a polynomial that vanishes at the points."""
    degree = draws.pick((2, 2, 3))
    weights = [draws.pick(range(1, draws.reach + 1 if k < 2 else 3)) for k in range(degree + 1)]
    points = sorted(draws.sample(range(-2, 3) if degree == 2 else range(-1, 2), 2))
    fit = sum_of_sections(weights, points, [draws.nonzero(), draws.nonzero()])
    error = fmpz_poly([-points[0], 1]) * fmpz_poly([-points[1], 1])
    error *= fmpz_poly([draws.pick((-1, 0, 1)), 1] if degree == 3 else [1])
    error *= draws.scale([], [fmpq(entry**2, weight) for entry, weight in zip(error.coeffs(), weights)])
    target = tuple(u + int(v) for u, v in zip(fit, error.coeffs()))
    if sum(map(bool, fit)) < 2 or sum(map(bool, target)) < 2:
        raise DeadEndError
    return Projection(tuple(weights), tuple(points), target)
