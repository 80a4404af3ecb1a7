"""An inequality as a sum of squares, one of which is definite if the inequality is strict."""

from __future__ import annotations

from symkernel.checker.facts import Statement
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.squares.decomposition import FAR, MIDDLE, NEAR, Decomposition, Reach, decomposed
from symkernel.provers.tactics.squares.lemmas import about_inverses, bounds_by_traces
from symkernel.provers.tactics.squares.schwarz import by_schwarz
from symkernel.provers.tactics.squares.strictness import strict_part


def _concluded(knowledge: Knowledge, statement: Statement, found: Decomposition, *more: Derived) -> Derived:
    parts = [own.fact(knowledge, is_traced=statement.expr.is_number) for own in found.squares]
    parts += [multiple.fact(c) for multiple, c in found.zeros]
    return knowledge.follows(statement, [*more, *parts], "completing the square" + "s" * (len(found.squares) > 1))


def _strictly(knowledge: Knowledge, statement: Statement, found: Decomposition, reach: Reach) -> Derived | None:
    """Some of the squares are definite, or else their sum is invertible."""
    if strict := strict_part(knowledge, found.squares, is_traced=statement.expr.is_number):
        return _concluded(knowledge, statement, Decomposition(strict[1], found.zeros), strict[0])
    effort = Effort.SIDE if reach is FAR else Effort.EVIDENT
    if (regular := knowledge.prove(Statement(statement.left, "!=", statement.right), effort)) is None:
        return None
    weak = _concluded(knowledge, Statement(statement.left, ">=", statement.right), found)
    return knowledge.follows(statement, [by("definite", weak, regular, reason="it is semidefinite and invertible")])


def _within(knowledge: Knowledge, statement: Statement, reach: Reach) -> Derived | None:
    if statement.relation not in (">=", ">") or len(knowledge.normal(statement.expr).terms) > 2 * reach.longest_form:
        return None
    lemmas = [] if reach is NEAR else about_inverses(knowledge, knowledge.normal(statement.expr))
    if reach is not NEAR:
        if fact := by_schwarz(knowledge, statement, reach, lemmas):
            return fact
        lemmas += bounds_by_traces(knowledge, knowledge.normal(statement.expr), [*lemmas, *knowledge.signs])
    form = knowledge.normal(statement.expr)  # Finding the lemmas may have added rules.
    if (found := decomposed(knowledge, form, reach, lemmas)) is None:
        return None
    if statement.relation == ">=":
        return _concluded(knowledge, statement, found)
    if (fact := _strictly(knowledge, statement, found, reach)) is not None or not lemmas:
        return fact
    # The shortest sum may hide a definite term in a lemma that is only semidefinite.
    found = decomposed(knowledge, form, reach)
    return None if found is None else _strictly(knowledge, statement, found, reach)


def by_few_squares(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """This search is short, so it can go before the tactics that break a statement into many.

    It knows little of a logarithm or a maximum, so a number that shows one is first left to the scalar tactics.
    """
    if statement.expr.is_number and any(own.kind in ("function", "largest") for own in statement.expr.letters):
        return None
    return _within(knowledge, statement, MIDDLE)


def by_squares(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    return _within(knowledge, statement, FAR if effort is Effort.FULL else NEAR)


def by_both_orders(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Two sides are equal if each is at least the other. Only a hypothesis can make that easier to show."""
    if statement.relation != "==" or (form := knowledge.normal(statement.expr)) != form.T:
        return None
    lemmas, orders = bounds_by_traces(knowledge, form, knowledge.signs), []
    for left, right in ((statement.left, statement.right), (statement.right, statement.left)):
        if (found := decomposed(knowledge, knowledge.normal(left - right), NEAR, lemmas)) is None:
            return None
        orders.append(_concluded(knowledge, Statement(left, ">=", right), found))
    return knowledge.follows(statement, [by("antisymmetry", *orders, reason="the two inequalities")])
