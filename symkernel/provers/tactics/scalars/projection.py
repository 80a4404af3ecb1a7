"""Fourier and Motzkin's elimination: what the premises say of the goal's own atoms, as in |y| <= B for y and B."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from symkernel.checker.expressions import Expr, number
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.knowledge import restated
from symkernel.provers.tactics.scalars.premises import Premise, powers_of
from symkernel.provers.tactics.scalars.steps import weighted

_MOST_ATOMS, _MOST_PAIRS = 6, 12


def _slope(premise: Premise, atom: Letter) -> fmpq | None:
    """The atom's coefficient in an inequality, if that is a rational and the atom has no other power."""
    powers = powers_of(atom, premise.form)
    return powers[1].rational if premise.relation in (">=", ">") and set(powers) - {0} == {1} else None


def _sum(first: Premise, second: Premise, weight: fmpq) -> Premise:
    parts = first.fact, weighted(weight, second.fact)
    relation = ">" if ">" in (first.relation, second.relation) else ">="
    # The side that the two have in common is left out, as in a chain.
    is_chain = parts[0].right == parts[1].left
    left, right = (
        (parts[0].left, parts[1].right)
        if is_chain
        else (parts[0].left + parts[1].left, parts[0].right + parts[1].right)
    )
    return Premise(first.form + number(weight) * second.form, restated(Statement(left, relation, right), *parts))


def projected(form: Expr, premises: Sequence[Premise]) -> list[Premise]:
    """The premises, and sums of them, that have no atom but the form's."""
    found, own = list(premises), set(form.letters)
    others = {atom: None for premise in premises for atom in premise.form.letters if atom not in own}
    for atom in list(others)[:_MOST_ATOMS]:
        slopes = [(premise, slope) for premise in found if (slope := _slope(premise, atom))]
        pairs = [
            (upper, lower, -fall / rise) for upper, fall in slopes if fall < 0 for lower, rise in slopes if rise > 0
        ]
        found = [premise for premise in found if atom not in premise.form.letters]
        found += [_sum(*pair) for pair in pairs[:_MOST_PAIRS]]
    near = [premise for premise in found if premise.form.letters and own.issuperset(premise.form.letters)]
    return _least_in_number(near)


def _least_in_number(premises: Sequence[Premise]) -> list[Premise]:
    """Of those that are positive multiples of each other, one stays, and a strict one if there is."""
    best: dict[tuple[Expr, bool], Premise] = {}
    for premise in sorted(premises, key=lambda own: (own.relation != ">", own.form.letter is None)):
        if premise.relation != "!=":
            scale = number(1 / max(map(abs, premise.form.terms.values())))
            best.setdefault((scale * premise.form, premise.relation == "=="), premise)
    return list(best.values())
