"""Equations that rewriting alone does not reach."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.checker.expressions import Expr, Word, number, of_monomial, of_word, trace
from symkernel.checker.expressions import times as merged
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import ONE
from symkernel.provers.algebra.knowledge import Effort, Knowledge, times
from symkernel.provers.algebra.shapes import coefficients, quotient, word_order
from symkernel.provers.derived import Derived, by

_MOST_MULTIPLES, _LONGEST_FORM = 12, 60


def _placed(equation: Derived, lead: Word, word: Word, whole: Expr) -> Iterator[Derived]:
    """The equation between what stands left and right of its leading word, wherever that occurs in the word."""
    for k in range(len(word) - len(lead) + 1):
        if word[k : k + len(lead)] == lead:
            yield times(of_word(word[:k], whole.rows), equation, of_word(word[k + len(lead) :], whole.columns))


def _multiples(equation: Derived, own: Expr, form: Expr) -> Iterator[Derived]:
    """The multiples of an equation, whose normal form is `own`, that would cancel a term of the form."""
    lead = max(coefficients(own), key=word_order)
    for (monomial, word), c in form.terms.items():
        outside = of_word(word, form.rows)
        sites = [(monomial, found) for found in _placed(equation, lead, word, form)] if lead else []
        sites += [(monomial, times(number(1), equation, outside))] if own.is_number else []
        for atom, _ in monomial if lead else ():
            inner = atom.args[0] if atom.kind in ("closed", "trace") else ()
            for found in _placed(equation, lead, inner, of_word(inner, ONE) if atom.kind == "trace" else number(1)):
                found = by("trace", found) if atom.kind == "trace" else found
                sites.append((merged(monomial, ((atom, -1),)), times(number(1), found, outside)))
        for rest, found in sites:
            for (below, _), below_c in coefficients(own)[lead].terms.items():
                if (factor := quotient(rest, below)) is not None:
                    yield times(of_monomial(factor, c / below_c), found)


def by_multiples(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Subtract multiples of the equations that are no rules, as long as that shortens what is left."""
    if statement.relation != "==" or len((form := knowledge.normal(statement.expr)).terms) > _LONGEST_FORM:
        return None
    equations = [own for fact in knowledge.equations for own in (fact, by("transpose", fact))]
    parts: list[Derived] = []
    while form and len(parts) < _MOST_MULTIPLES:
        forms = [(equation, own) for equation in equations if (own := knowledge.normal(equation.expr))]
        tried = [(knowledge.normal(form - part.expr), part) for pair in forms for part in _multiples(*pair, form)]
        rest, part = min(tried, key=lambda pair: len(pair[0].terms), default=(form, None))
        if part is None or len(rest.terms) >= len(form.terms):
            return None
        form, parts = rest, [*parts, part]
    return knowledge.conclude(statement, parts)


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
