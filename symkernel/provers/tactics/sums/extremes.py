"""The largest of some numbers: it bounds each, and it is one of them, or 0 if there are none."""

from __future__ import annotations

from collections.abc import Callable

from symkernel.checker.expressions import Expr, dimension, number, of_letter, of_monomial
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.knowledge import Effort, Knowledge, prepares, restated
from symkernel.provers.algebra.shapes import occurs
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.sums.inside import deep_letters, has_room, proved_at
from symkernel.provers.tactics.sums.places import vanishing, without_places
from symkernel.provers.tactics.sums.signs import term_at

Prover = Callable[[Knowledge], Derived | None]


def _by_size(
    knowledge: Knowledge, letter: Letter, some: Callable[[Knowledge, Derived], Derived | None], none: Prover
) -> Derived | None:
    """By cases, unless it is known that there are places."""
    size = Statement(dimension(letter.args[0].space), ">")
    if known := knowledge.prove(size, Effort.EVIDENT):
        return some(knowledge, known)
    supposed = each_by("suppose", size.left, ">", size.right, True)[1]
    if (first := some(knowledge.supposing(size), supposed)) is None:
        return None
    second = none(knowledge.supposing(size, False))
    return second and by("cases", *size.form, first, second)


def _empty(knowledge: Knowledge, letter: Letter) -> Derived:
    at, term = term_at(knowledge, letter)
    return by("termwise", "largest", vanishing(term, at), at, letter.args[1], reason="there are no terms")


@prepares("largest")
def _bounds(knowledge: Knowledge, letter: Letter) -> None:
    if letter.args[1].kind != "end" or not has_room(knowledge, letter):
        return
    (at, term), own = term_at(knowledge, letter), of_letter(letter)
    bound = by("bounded", at, term, reason="the largest is at least each term")
    if sign := proved_at(knowledge, [at], Statement(term, ">="), Effort.SIDE):
        size, zero = Statement(dimension(at.space), ">"), Statement(own, ">=")
        supposed = each_by("suppose", size.left, ">", size.right, True)[1]
        some = by("attained", restated(zero, bound, sign), at, number(0), supposed)
        none = restated(zero, _empty(knowledge, letter))
        knowledge.learn(by("cases", *size.form, some, none, reason="no term is negative"))
    knowledge.learn(bound)


def by_attaining(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Put the term at some place for the largest."""
    form = knowledge.normal(statement.expr)
    largest = [own for own in deep_letters(form) if own.kind == "largest" and own.args[1].kind == "end"]
    largest = [own for own in largest if has_room(knowledge, own) and own not in knowledge.notes.get("attained", ())]
    # Beside sums, a largest that is on the larger side serves as the bound on each term.
    is_bound = statement.relation != "==" and any(own.kind in ("sum", "inverse") for own in deep_letters(form))
    found = [own for own in largest if not (is_bound and _gains(form, own))]
    if not found:
        return None
    letter = min(found, key=lambda own: _gains(form, own))
    (at, term), own = term_at(knowledge, letter), of_letter(letter)

    def some(outer: Knowledge, size: Derived) -> Derived | None:
        there = outer.at(at).fork(
            *(equal := each_by("suppose", own, "==", term, True, reason="it is attained")[1]).context
        )
        there.notes["attained"] = (*there.notes.get("attained", ()), letter)
        define(there, equal)
        fact = there.prove(statement, effort)
        return fact and by("attained", fact, at, term, size, reason="the largest is one of the terms")

    def none(outer: Knowledge) -> Derived | None:
        outer.notes["attained"] = (*outer.notes.get("attained", ()), *largest)
        for other in (x for x in largest if x.args[0].space is at.space):
            define(outer, _empty(outer, other))
        return without_places(outer, statement, at.space).prove(statement, effort)

    return _by_size(knowledge, letter, some, none)


def _gains(form: Expr, letter: Letter) -> bool:
    """Whether the letter is only in terms that are added."""
    return all(c > 0 for (own, _), c in form.terms.items() if occurs(letter, of_monomial(own)))
