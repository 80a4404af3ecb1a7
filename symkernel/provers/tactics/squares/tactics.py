"""An inequality as a sum of squares, one of which is definite if the inequality is strict."""

from __future__ import annotations

from symkernel.checker.facts import Statement
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.squares.decomposition import Decomposition, decomposed
from symkernel.provers.tactics.squares.lemmas import bounds_by_traces, orders_of_inverses
from symkernel.provers.tactics.squares.schwarz import by_schwarz
from symkernel.provers.tactics.squares.strictness import strict_fact

_REASON = "completing squares"


def _parts(knowledge: Knowledge, found: Decomposition, *, is_traced: bool) -> list[Derived]:
    squares = [own.fact(knowledge, is_traced=is_traced) for own in found.squares]
    return squares + [multiple.fact(c) for multiple, c in found.zeros]


def _strictly(knowledge: Knowledge, statement: Statement, found: Decomposition, effort: Effort) -> Derived | None:
    """One of the squares is definite, or else their sum is invertible."""
    is_traced = statement.expr.is_number
    parts = _parts(knowledge, found, is_traced=is_traced)
    for k, square in enumerate(found.squares):
        if strict := strict_fact(knowledge, square, is_traced=is_traced):
            return knowledge.follows(statement, [*parts[:k], strict, *parts[k + 1 :]], _REASON)
    lighter = Effort.SIDE if effort is Effort.FULL else Effort.EVIDENT
    if (regular := knowledge.prove(Statement(statement.left, "!=", statement.right), lighter)) is None:
        return None
    weak = knowledge.follows(Statement(statement.left, ">=", statement.right), parts, _REASON)
    return knowledge.follows(statement, [by("definite", weak, regular, reason="it is semidefinite and invertible")])


def by_squares(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    if statement.relation not in (">=", ">"):
        return None
    form, lemmas = knowledge.normal(statement.expr), list[Derived]()
    if effort is Effort.FULL:
        if fact := by_schwarz(knowledge, statement, effort):
            return fact
        lemmas += orders_of_inverses(knowledge, form)
        lemmas += bounds_by_traces(knowledge, form, [*lemmas, *knowledge.signs])
    if (found := decomposed(knowledge, knowledge.normal(form), effort, lemmas)) is None:
        return None
    if statement.relation == ">":
        return _strictly(knowledge, statement, found, effort)
    return knowledge.follows(statement, _parts(knowledge, found, is_traced=form.is_number), _REASON)
