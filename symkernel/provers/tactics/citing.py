"""Citing earlier claims which give the value of a total, such as the objective or a log determinant."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.checker.binding import indices_in
from symkernel.checker.expressions import number
from symkernel.checker.facts import Statement
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.sums.inside import rewritten_by
from symkernel.provers.tactics.sums.termwise import term_by_term

_TOTALS = ("let", "function", "product")


def _as_rule(lemma: Derived) -> Derived | None:
    """The lemma with a total alone on its left, if it is an equation that has one."""
    for name, value, sign in ((lemma.left, lemma.right, 1), (lemma.right, lemma.left, -1)):
        if lemma.relation == "==" and name.is_number and name.letter is not None and name.letter.kind in _TOTALS:
            return lemma if sign == 1 else restated(Statement(name, "==", value), times(number(sign), lemma))
    return None


def _rewritten(statement: Statement, rules: Sequence[Derived]) -> Statement:
    left, right = (rewritten_by(side, rules).right for side in (statement.left, statement.right))
    return Statement(left, statement.relation, right)


def by_citing(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """With its value in place of a total, the claim may need no induction of its own."""
    lemmas = knowledge.notes.get("lemmas", ()) if len(knowledge.trail) == 1 else ()
    rules = [own for own in map(_as_rule, lemmas) if own and own.left.letter in statement.expr.letters]
    sides = statement.left, statement.relation, statement.right
    for rule in rules:
        rest = _rewritten(statement, [rule])
        if not rest.expr and rest.relation in ("==", ">="):
            return by("combine", *sides, (), (rule,))
        is_closed_form = any(own.kind == "product" for own in rule.left.letters) and rest.relation == "=="
        if is_closed_form and (fact := knowledge.prove(rest, effort)):
            return by("combine", *sides, (fact,), (rule,))
    sums = {own.left: own for own in rules if any(letter.kind == "sum" for letter in own.right.letters)}
    if not sums:
        return None
    # An earlier bound at each step may serve for the terms.
    informed, allowed = knowledge.fork(), knowledge.allowance.left
    for lemma in (own for own in lemmas if own.relation != "==" and indices_in(own)):
        informed.learn(lemma)
    for used in dict.fromkeys([tuple(sums.values()), *((own,) for own in sums.values())]):
        if fact := term_by_term(informed, _rewritten(statement, used), effort):
            return by("combine", *sides, (fact,), used)
    knowledge.allowance.left = allowed  # An induction then needs as much work as if there were no lemmas.
    return None
