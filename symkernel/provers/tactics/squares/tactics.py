"""An inequality as a sum of squares, one of which is definite if the inequality is strict."""

from __future__ import annotations

from symkernel.checker.facts import Statement
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.squares.decomposition import Decomposition, decomposed
from symkernel.provers.tactics.squares.lemmas import below_ridges, bounds_by_traces, orders_of_inverses
from symkernel.provers.tactics.squares.schwarz import by_schwarz
from symkernel.provers.tactics.squares.strictness import strict_part


def _concluded(knowledge: Knowledge, statement: Statement, found: Decomposition, *more: Derived) -> Derived:
    parts = [own.fact(knowledge, is_traced=statement.expr.is_number) for own in found.squares]
    parts += [multiple.fact(c) for multiple, c in found.zeros]
    return knowledge.follows(statement, [*more, *parts], "completing the square" + "s" * (len(found.squares) > 1))


def _strictly(knowledge: Knowledge, statement: Statement, found: Decomposition, effort: Effort) -> Derived | None:
    """Some of the squares are definite, or else their sum is invertible."""
    if strict := strict_part(knowledge, found.squares, is_traced=statement.expr.is_number):
        return _concluded(knowledge, statement, Decomposition(strict[1], found.zeros), strict[0])
    lighter = Effort.SIDE if effort is Effort.FULL else Effort.EVIDENT
    if (regular := knowledge.prove(Statement(statement.left, "!=", statement.right), lighter)) is None:
        return None
    weak = _concluded(knowledge, Statement(statement.left, ">=", statement.right), found)
    return knowledge.follows(statement, [by("definite", weak, regular, reason="it is semidefinite and invertible")])


def by_squares(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    if statement.relation not in (">=", ">"):
        return None
    form, lemmas = knowledge.normal(statement.expr), list[Derived]()
    if effort is Effort.FULL:
        lemmas += [*orders_of_inverses(knowledge, form), *below_ridges(knowledge, form)]
        lemmas += bounds_by_traces(knowledge, form, [*lemmas, *knowledge.signs])
    found = decomposed(knowledge, form, Effort.SIDE, lemmas)
    if effort is Effort.FULL:
        # A bound by a trace often proves what reads better as Schwarz's inequality.
        inner = [own.weight.inner for own in found.squares] if found else []
        is_plain = found and all(own is None or own.rule != "below_trace" for own in inner)
        if not is_plain and (fact := by_schwarz(knowledge, statement, effort)):
            return fact
        found = found or decomposed(knowledge, form, effort, lemmas)
    if found is None:
        return None
    if statement.relation == ">=":
        return _concluded(knowledge, statement, found)
    if (fact := _strictly(knowledge, statement, found, effort)) is not None or effort is not Effort.FULL:
        return fact
    # The shortest sum may hide a definite term in a weight that is only semidefinite.
    found = decomposed(knowledge, form, effort) if lemmas else None
    return found and _strictly(knowledge, statement, found, effort)


def by_both_orders(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Two sides are equal if each is at least the other. Only a hypothesis can make that easier to show."""
    if statement.relation != "==" or (form := knowledge.normal(statement.expr)) != form.T:
        return None
    lemmas, orders = bounds_by_traces(knowledge, form, knowledge.signs), []
    for left, right in ((statement.left, statement.right), (statement.right, statement.left)):
        if (found := decomposed(knowledge, knowledge.normal(left - right), Effort.SIDE, lemmas)) is None:
            return None
        orders.append(_concluded(knowledge, Statement(left, ">=", right), found))
    return knowledge.follows(statement, [by("antisymmetry", *orders, reason="the two inequalities")])
