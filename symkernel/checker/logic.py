"""The rules that change a context: instances, sums over an index, cases and induction. Each gives facts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from symkernel.checker.axioms import diagonal_determinant
from symkernel.checker.binding import fresh_index, indices_in, largest, substituted, sum_
from symkernel.checker.expressions import Expr, dimension, number
from symkernel.checker.facts import Context, Fact, Statement, case, sides
from symkernel.checker.letters import MAKERS, after, before, end, indicator, place, start
from symkernel.checker.letters import steps as steps_until
from symkernel.checker.nodes import Index, Node, Time, free_in, require
from symkernel.checker.rules import rule

# For numbers: the sign and the relation of the opposite statement.
_OPPOSITES = {"==": (1, "!="), "!=": (1, "=="), ">=": (-1, ">"), ">": (-1, ">=")}


def opposite(statement: Statement) -> Statement:
    require(statement.expr.is_number, "only a statement about numbers has an opposite")
    sign, relation = _OPPOSITES[statement.relation]
    left, right = (statement.left, statement.right)[::sign]
    return Statement(left, relation, right)


def moved(statement: Statement, values: Mapping[Any, Any]) -> Statement:
    return Statement(substituted(statement.left, values), statement.relation, substituted(statement.right, values))


def _for_every(at: Index, context: Context) -> Context:
    """The rest of a context, in which nothing may be supposed of the index."""
    require(at not in free_in(tuple(context - {at})), "something is supposed of the index")
    return (context - {at}) | indices_in(at.space)


@rule
def instance(fact: Fact, old: tuple[Index, ...], new: tuple[Index, ...]) -> Fact:
    values = dict(zip(old, new))
    fits = all(own.is_variable and substituted(own.space, values) is other.space for own, other in zip(old, new))
    require(fits, "an index is replaced by one of another space, or is no variable")
    return Fact(moved(fact, values), substituted(tuple(fact.context), values))


@rule
def add_up(fact: Fact, at: Index, time: Time) -> Fact:
    """A sum of definite terms is only semidefinite, since there may be none."""
    sides(fact, "==", ">=", ">")
    left, right = sum_(at, time, fact.left), sum_(at, time, fact.right)
    context = _for_every(at, fact.context) | indices_in(time)
    return Fact(Statement(left, "==" if fact.relation == "==" else ">=", right), context)


@rule
def termwise(kind: str, equation: Fact, at: Index, time: Time) -> Fact:
    """Equal terms have equal products, and equal maxima."""
    require(kind in ("product", "largest") and sides(equation, "==").is_number, "this is no product or maximum")
    left, right = (MAKERS[kind](at, time, side) for side in (equation.left, equation.right))
    context = _for_every(at, equation.context) | indices_in(time)
    return Fact(Statement(left, "==", right), context)


@rule
def diagonal(operator: Expr, at: Index, equation: Fact) -> Fact:
    """The determinant of a diagonal operator is the product of its entries."""
    difference, statement = diagonal_determinant(operator, at)
    require(sides(equation, "==") == difference, "this does not say that it is diagonal")
    return Fact(statement, _for_every(at, equation.context) | indices_in(operator))


@rule
def suppose(left: Expr, relation: str, right: Expr, is_true: bool) -> list[Fact]:
    """The value of the indicator in this case, and then the statement or its opposite."""
    statement = Statement(left, relation, right)
    found = [Statement(indicator(*statement.form), "==", number(int(is_true)))]
    found += [statement] if is_true else [opposite(statement)] if left.is_number else []
    return [Fact(own, [case(*statement.form, is_true)]) for own in found]


@rule
def cases(relation: str, of: Expr, if_true: Fact, if_false: Fact) -> Fact:
    require(if_true.form == if_false.form, "the cases end in different statements")
    context = (if_true.context - {case(relation, of, True)}) | (if_false.context - {case(relation, of, False)})
    return Fact(if_true, context)


@rule
def discharge(fact: Fact, supposed: Fact) -> Fact:
    """What was supposed is proved."""
    return Fact(fact, (fact.context - {case(*supposed.form, True)}) | supposed.context)


@rule
def attained(fact: Fact, at: Index, body: Expr, some: Fact) -> Fact:
    """If there are places, the largest term is at one of them. With the term 0, this says only that there is one."""
    require(sides(some, ">") == dimension(at.space) and at not in fact.free, "there may be no such place")
    rest = fact.context - {case("==", largest(at, end(at.space), body) - body, True)}
    return Fact(fact, _for_every(at, rest | indices_in(body)) | some.context)


@rule
def induction(at: Index, steps: tuple[Fact, ...], bases: tuple[Fact, ...]) -> list[Fact]:
    """Statements about the time after a place. Each step may suppose all of them for the time before.

    They then hold at the end, after each place and before each place, and are given in that order.
    """

    def at_time(time: Time) -> list[Statement]:
        return [moved(step, {after(at): time, place(at).letter: dimension(steps_until(time))}) for step in steps]

    # At the start and the end, a term that shows the place may vanish. At another place it cannot.
    require(at.is_variable, "the place is fixed")
    elsewhere = at_time(after(fresh_index(at.space, at, *steps)))
    require(at not in free_in(tuple(elsewhere)), "a statement is not about the time alone")
    require([own.form for own in at_time(start(at.space))] == [base.form for base in bases], "a base case is missing")
    supposed = {case(*own.form, True) for own in at_time(before(at))}
    context = _for_every(at, frozenset[Node]().union(*(step.context for step in steps)) - supposed)
    context = context.union(*(base.context for base in bases))
    require(at not in context, "a base case has a place")
    ends = [Fact(own, context) for own in at_time(end(at.space))]
    return ends + [Fact(own, context | {at}) for time in (after(at), before(at)) for own in at_time(time)]
