"""Equations by normal forms, signs that are evident, and that something is invertible."""

from __future__ import annotations

from symkernel.checker.expressions import number, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import inverse
from symkernel.provers.algebra.completion import complete
from symkernel.provers.algebra.evident import evident, nonzero_unit, weakened
from symkernel.provers.algebra.inverses import regular
from symkernel.provers.algebra.knowledge import Effort, Knowledge, times
from symkernel.provers.algebra.shapes import coefficients, ratio, word_order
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


def by_norm(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """An operator is 0 if its squared norm is."""
    if (
        statement.relation != "=="
        or statement.expr.is_number
        or len((form := knowledge.normal(statement.expr)).terms) > 8
    ):
        return None
    nothing = knowledge.conclude(Statement(trace(form.T * form), "=="))
    return nothing and knowledge.conclude(statement, [by("cancel", form, nothing, reason="its norm is 0")])


def by_degenerate_case(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """An equation such as (b - a) R S == R - S becomes a rule once it is known whether b - a is 0."""
    if knowledge.notes.get("degenerate"):
        return None
    for equation in knowledge.equations:
        form = knowledge.normal(equation.expr)
        if statement.relation == "==" and (factor := ratio(knowledge.normal(statement.expr), form)):
            return knowledge.conclude(statement, [times(factor, equation)])
    for form in (knowledge.normal(own.expr) for own in knowledge.equations if not own.expr.is_number):
        word, factor = max(coefficients(form).items(), key=lambda pair: word_order(pair[0]), default=((), form))
        if word and not factor.is_unit and {own.kind for own in factor.letters} <= {"name", "unit"}:
            proofs = []
            for is_zero in (False, True):
                inside = knowledge.supposing(Statement(factor, "=="), is_zero)
                inside.notes["degenerate"] = True
                if (fact := inside.prove(statement, effort)) is None:
                    return None
                proofs.append(fact)
            return by("cases", "==", factor, *reversed(proofs))
    return None
