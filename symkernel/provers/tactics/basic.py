"""Equations by normal forms, signs that are evident, and that something is invertible."""

from __future__ import annotations

from symkernel.checker.expressions import number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import inverse
from symkernel.provers.algebra.completion import complete
from symkernel.provers.algebra.evident import evident, nonzero_unit, weakened
from symkernel.provers.algebra.inverses import regular
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.algebra.shapes import ratio
from symkernel.provers.derived import Derived, by


def by_hypothesis(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """It is known as it stands."""
    for fact in (*knowledge.signs, *knowledge.regular, *knowledge.equations):
        is_enough = fact.relation == statement.relation or (fact.relation == ">" and statement.relation != "==")
        if is_enough and fact.expr == statement.expr:
            return weakened(fact, statement)
    return None


def by_rewriting(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    if statement.relation == "==":
        return knowledge.conclude(statement)
    if statement.relation == "!=":
        return None
    return (fact := evident(knowledge, statement)) and weakened(fact, statement)


def by_completion(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """This also leaves the rules complete, as far as that goes, for the tactics that follow."""
    count = len(knowledge.rules)
    complete(knowledge, statement.expr if statement.relation == "==" else None)
    return by_rewriting(knowledge, statement, effort) if len(knowledge.rules) > count else None


def as_regular(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    value = statement.expr
    if statement.relation != "!=" or (not value.is_number and effort is Effort.EVIDENT):
        return None
    if not value.is_number:
        return (fact := regular(knowledge, value)) and weakened(fact, statement)
    form = knowledge.normal(value)
    if form.is_unit:
        return knowledge.conclude(statement, [nonzero_unit(form)])
    for known in knowledge.regular:
        if known.expr.is_number and (factor := ratio(form, knowledge.rewritten(known.expr))):
            multiple = by("invertible", factor * known.expr, factor**-1 * inverse(known.expr), by("invert", known))
            return knowledge.conclude(statement, [multiple])
    for sign in (number(1), number(-1)):
        if positive := knowledge.prove(Statement(sign * value, ">"), effort):
            return weakened(_negated(by("regular", positive)) if sign != number(1) else positive, statement)
    return None


def _negated(fact: Derived) -> Derived:
    return by("invertible", -fact.expr, -inverse(fact.expr), by("invert", fact))
