"""The signs of numbers that are found quickly enough for a side condition."""

from __future__ import annotations

from symkernel.checker.expressions import Expr
from symkernel.checker.facts import Statement
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.scalars import factoring
from symkernel.provers.tactics.scalars.premises import premises_for
from symkernel.provers.tactics.scalars.products import as_sum_of_products
from symkernel.provers.tactics.scalars.sampling import is_falsified

_MOST_TERMS, _MOVES = 24, 30
_OF_OPERATORS = {"closed", "trace", "let", "det", "sum", "product"}


def by_known_signs(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """A sum of known facts, or a product of factors of plain sign."""
    if not statement.expr.is_number or statement.relation == "==":
        return None
    if not (form := knowledge.normal(statement.expr)).letters or len(form.terms) > _MOST_TERMS:
        return None
    if statement.relation == "!=":
        return factoring.as_nonzero_product(knowledge, statement, Effort.SIDE)
    if is_falsified(form, statement.relation, premises := premises_for(knowledge, form), _MOVES):
        return None
    fact = as_sum_of_products(knowledge, statement, premises, [1], is_quick=True)
    return fact or factoring.by_factors(knowledge, statement, Effort.SIDE)


def is_about_operators(value: Expr) -> bool:
    """Whether the tactics for operators may know its sign. They know nothing of functions, symbols or maxima."""
    kinds = {atom.kind for atom in value.letters} - {"unit", "dimension"}
    return bool(kinds) and kinds <= _OF_OPERATORS


def readily(knowledge: Knowledge, statement: Statement) -> Derived | None:
    """A proof with the effort of a side condition, for a statement that is most often false."""
    if not statement.expr.is_number or is_about_operators(knowledge.normal(statement.expr)):
        return knowledge.prove(statement, Effort.SIDE)
    return knowledge.prove(statement, Effort.EVIDENT) or by_known_signs(knowledge, statement, Effort.SIDE)


def on_a_guess(knowledge: Knowledge, statement: Statement) -> Derived | None:
    """A proof of a statement that may well be false. So it is not shown to the user as a goal that stayed open."""
    count, fact = len(knowledge.open_goals), knowledge.prove(statement)
    del knowledge.open_goals[count:]
    return fact
