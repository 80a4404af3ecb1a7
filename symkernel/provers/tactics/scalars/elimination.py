"""Removing one atom from an inequality: by a bound for it where it is linear, and by a square where it is quadratic."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flint import fmpq

from symkernel.checker.expressions import Expr, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.evident import monomial_sign, scaled, unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.scalars.factoring import either_sign
from symkernel.provers.tactics.scalars.premises import Premise, powers_of
from symkernel.provers.tactics.scalars.steps import UNITY, divided, product_of, square_of

_MOST_BOUNDS, _MOST_SQUARES = 8, 2


class _Step(NamedTuple):
    """The goal times `multiplier` is `outside` times the sum of `part` and the rest. Both factors are positive."""

    multiplier: Derived
    outside: Derived
    part: Derived
    rest: Expr

    def proof(self, knowledge: Knowledge, statement: Statement, reason: str) -> Derived | None:
        relation = ">=" if self.part.relation == ">" else statement.relation
        if (rest := knowledge.prove(Statement(self.rest, relation))) is None:
            return None
        parts = [scaled(self.outside, own) for own in (self.part, rest) if own.expr or own.relation == ">"]
        if self.multiplier.expr == UNITY:
            return knowledge.conclude(statement, parts, reason)
        left, right = (self.multiplier.expr * own for own in (statement.left, statement.right))
        multiple = knowledge.conclude(Statement(left, statement.relation, right), parts, reason)
        return multiple and divided(statement, multiple, self.multiplier, "dividing by a positive number")


def _polynomial_in(knowledge: Knowledge, form: Expr, atom: Letter) -> tuple[Derived, dict[int, Expr]] | None:
    """The sign of the atom's lowest power, if that is negative, and the coefficients once it is taken out."""
    low = min(0, *(found := powers_of(atom, form)))
    outside = monomial_sign(knowledge, ((atom, low),) * bool(low))
    return (outside, {k - low: own for k, own in found.items()}) if outside else None


def _quotient(knowledge: Knowledge, value: Expr) -> tuple[Derived, Derived] | None:
    """Positive numbers whose quotient is 1/value. Only a unit is divided by, so that the normal forms stay."""
    if (sign := knowledge.prove(Statement(value**-1 if value.is_unit else value, ">"), Effort.SIDE)) is None:
        return None
    return (sign, unity(UNITY)) if value.is_unit else (unity(UNITY), sign)


def _step(knowledge: Knowledge, form: Expr, multiplier: Derived, outside: Derived, part: Derived) -> _Step:
    return _Step(multiplier, outside, part, knowledge.normal(multiplier.expr * outside.expr**-1 * form - part.expr))


def _bounds(knowledge: Knowledge, form: Expr, atom: Letter, premises: Sequence[Premise]) -> Iterator[_Step]:
    """Multiples of the premises that have the same term in the atom as the form has."""
    if (found := _polynomial_in(knowledge, form, atom)) is None or max(found[1]) != 1:
        return
    known = [(powers_of(atom, own.form), own.fact) for own in premises if own.relation in (">=", ">")]
    known = [(powers, fact) for powers, fact in known if set(powers) - {0} == {1}]
    if not known or (slope := either_sign(knowledge, found[1][1], ">=", Effort.SIDE)) is None:
        return
    for powers, fact in known:
        if quotient := _quotient(knowledge, powers[1] if slope.expr == found[1][1] else -powers[1]):
            yield _step(knowledge, form, quotient[1], found[0], product_of([quotient[0], slope, fact]))


def by_bound(
    knowledge: Knowledge, statement: Statement, atoms: Sequence[Letter], premises: Sequence[Premise]
) -> Derived | None:
    """One of these atoms is replaced by a bound for it. No later bound may bring it back."""
    form, tried = knowledge.normal(statement.expr), 0
    gone: frozenset[Letter] = knowledge.notes.get("replaced atoms", frozenset())
    for atom in (own for own in atoms if own not in gone):
        steps = [own for own in _bounds(knowledge, form, atom, premises) if gone.isdisjoint(own.rest.letters)]
        steps = list({own.rest: own for own in reversed(steps)}.values())[::-1]
        steps.sort(key=lambda own: (sum(x.kind == "function" for x in own.rest.letters), len(own.rest.terms)))
        knowledge.notes["replaced atoms"] = gone | {atom}
        try:
            for step in steps[: _MOST_BOUNDS - tried]:
                tried += 1
                if fact := step.proof(knowledge, statement, ""):
                    return fact
        finally:
            knowledge.notes["replaced atoms"] = gone
    return None


def _square(knowledge: Knowledge, form: Expr, atom: Letter) -> _Step | None:
    """With A > 0, the number A x² + B x + C is a square and C - B²/4A. The x may be a power of the atom."""
    if (found := _polynomial_in(knowledge, form, atom)) is None:
        return None
    outside, powers = found
    half, is_odd = divmod(max(powers), 2)
    if is_odd or not half or set(powers) - {0} != {half, 2 * half}:
        return None
    a, b, x = powers[2 * half], powers[half] * number(fmpq(1, 2)), of_letter(atom) ** half
    if (sign := knowledge.prove(Statement(a, ">"), Effort.SIDE)) is None:
        return None
    if a.is_unit:
        return _step(knowledge, form, unity(UNITY), outside, scaled(sign, square_of(x + b * a**-1)))
    return _step(knowledge, form, sign, outside, square_of(a * x + b))


def by_completing_square(knowledge: Knowledge, statement: Statement) -> Derived | None:
    form = knowledge.normal(statement.expr)
    atoms = sorted(form.letters, key=lambda own: own.kind == "unit")
    steps = sorted(
        filter(None, (_square(knowledge, form, own) for own in atoms)), key=lambda own: own.multiplier.expr != UNITY
    )
    proofs = (own.proof(knowledge, statement, "completing the square") for own in steps[:_MOST_SQUARES])
    return next(filter(None, proofs), None)
