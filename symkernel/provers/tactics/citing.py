"""Citing an earlier claim which says that a named total, such as the objective, is a sum over the steps."""

from __future__ import annotations

from symkernel.checker.expressions import number
from symkernel.checker.facts import Statement
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.sums.inside import rewritten_by
from symkernel.provers.tactics.sums.termwise import term_by_term


def _as_sum(lemma: Derived) -> Derived | None:
    """The lemma with the name on its left, if it is of this kind."""
    for name, total, sign in ((lemma.left, lemma.right, 1), (lemma.right, lemma.left, -1)):
        is_named = lemma.relation == "==" and name.is_number and name.letter is not None and name.letter.kind == "let"
        if is_named and any(own.kind == "sum" for own in total.letters):
            return lemma if sign == 1 else restated(Statement(name, "==", total), times(number(sign), lemma))
    return None


def by_citing(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """With the sum in place of its name, the claim may hold term by term, and need no induction of its own."""
    lemmas = knowledge.notes.get("lemmas", ()) if len(knowledge.trail) == 1 else ()
    for rule in (own for own in map(_as_sum, lemmas) if own and own.left.letter in statement.expr.letters):
        left, right = (rewritten_by(side, [rule]).right for side in (statement.left, statement.right))
        if fact := term_by_term(knowledge, Statement(left, statement.relation, right), effort):
            return by("combine", statement.left, statement.relation, statement.right, (fact,), (rule,))
    return None
