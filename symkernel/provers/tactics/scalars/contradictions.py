"""Finding that what is known cannot be."""

from __future__ import annotations

from contextlib import suppress

from symkernel.checker.expressions import Expr
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import RejectedError
from symkernel.provers.algebra.evident import unity
from symkernel.provers.algebra.knowledge import AstrayError, Knowledge
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.scalars.premises import premises_for
from symkernel.provers.tactics.scalars.products import as_sum_of_products
from symkernel.provers.tactics.scalars.steps import ABSURD, UNITY, ZERO, weighted


def contradiction(knowledge: Knowledge, *about: Expr) -> Derived | None:
    """That 0 > 0 or 0 != 0, from the facts that bear on these numbers, or from all."""
    premises = premises_for(knowledge, *(knowledge.normal(own) for own in about if own.is_number))
    for form, fact in premises:
        if not form and fact.relation in (">", "!="):
            return knowledge.conclude(Statement(ZERO, fact.relation), [fact])
        if (value := form.rational) and fact.relation != "!=":
            return knowledge.conclude(ABSURD, [weighted(-1 / value, fact), unity(UNITY)])
    with suppress(AstrayError, RejectedError):
        return as_sum_of_products(knowledge, ABSURD, premises, [1], is_quick=True)
    return None
