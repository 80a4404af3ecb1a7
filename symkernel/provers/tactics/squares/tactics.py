"""The tactics of this package."""

from __future__ import annotations

from symkernel.checker.facts import Statement
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.squares.decomposition import decomposed


def by_squares(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    if statement.relation not in (">=", ">"):
        return None
    form = knowledge.normal(statement.expr)
    if (found := decomposed(knowledge, form, effort)) is None:
        return None
    parts = [own.fact(knowledge, is_traced=form.is_number) for own in found.squares]
    if statement.relation == ">" and all(own.relation != ">" for own in parts):
        return None
    return knowledge.follows(statement, [*parts, *found.zeros], "a sum of squares")
