"""Equations with sines and cosines, which are written as polynomials in those of the simplest angles."""

from __future__ import annotations

from collections.abc import Iterator
from math import gcd, lcm

from flint import fmpq

from symkernel.checker.expressions import Expr, Monomial, of_letter, of_monomial
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated
from symkernel.provers.derived import Derived, each_by
from symkernel.provers.tactics.scalars.premises import is_function
from symkernel.provers.tactics.scalars.steps import UNITY, ZERO, weighted

_MOST_STEPS, _REASON = 6, "the addition formulas"


def _waves(form: Expr) -> list[Letter]:
    return [own for own in form.letters if is_function(own, "sin", "cos")]


def _simplest_angles(angles: list[Expr]) -> dict[Monomial, fmpq]:
    """For each monomial, the largest coefficient of which all that occur are whole multiples."""
    found: dict[Monomial, fmpq] = {}
    for angle in angles:
        for (monomial, _), c in angle.terms.items():
            known = found.get(monomial, c)
            found[monomial] = fmpq(gcd(int(known.p), int(c.p)), lcm(int(known.q), int(c.q)))
    return found


def _expansions(angle: Expr, simplest: dict[Monomial, fmpq]) -> Iterator[Derived]:
    """Rules that take one simplest angle after another off this one."""
    while angle:
        (monomial, _), c = min(angle.terms.items(), key=lambda term: of_monomial(term[0][0]).key)
        step = of_monomial(monomial, simplest[monomial])
        if angle == step:
            return
        if c > 0:
            yield from each_by("angles", ZERO, step, reason=_REASON)
        taken = -step if c > 0 else step
        angle += taken
        yield from each_by("angles", angle, taken, reason=_REASON)


def by_angles(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    if statement.relation != "==" or not (waves := _waves(knowledge.normal(statement.expr))):
        return None
    angles = list(dict.fromkeys(own.args[1][0] for own in waves))
    simplest, aside = _simplest_angles(angles), knowledge.fork()
    if any(sum(abs(c / simplest[own]) for (own, _), c in angle.terms.items()) > _MOST_STEPS for angle in angles):
        return None
    for rule in (rule for angle in angles for rule in _expansions(angle, simplest)):
        aside.add_rule(rule)
    for wave in (own for own in _waves(aside.normal(statement.expr)) if is_function(own, "sin")):
        whole, square = each_by("angles", *wave.args[1] * 2)[0], of_letter(wave) ** 2
        aside.add_rule(
            restated(Statement(square, "==", UNITY + square - whole.right), weighted(-1, whole), reason="Pythagoras")
        )
    return aside.conclude(statement)
