"""A statement about sums, from the same statement about their terms at one place."""

from __future__ import annotations

from symkernel.checker.binding import indices_in, substituted, sum_
from symkernel.checker.expressions import Expr, dimension, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, end
from symkernel.checker.nodes import Index, Time
from symkernel.provers.algebra.evident import scaled, unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import letters_in
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.sums.flattening import concluded
from symkernel.provers.tactics.sums.inside import marked, new_index, proved_at, quietly
from symkernel.provers.tactics.sums.means import balanced
from symkernel.provers.tactics.sums.opening import Loop, added_up, gathered, sites, terms_of, times_in
from symkernel.provers.tactics.sums.pairs import by_pairs

_UNITY = number(1)
# Such a function of a sum is better split into cases, or squared, before the terms are looked at.
_LEFT_TO_CASES = ("abs", "max", "min", "sqrt")


def above_term(sign: Derived, at: Index, other: Index) -> Derived:
    """A sum of semidefinite terms is at least its term at the other place."""
    same = basis(at).T * basis(other)
    square, idempotence = by("square", _UNITY - same, unity(_UNITY)), each_by("order", at, other)[1]
    apart = restated(Statement(_UNITY, ">=", same), square, times(-_UNITY, idempotence))
    rest = by("add_up", scaled(apart, sign), at, end(at.space))
    statement = Statement(sum_(at, end(at.space), sign.expr), ">=", substituted(sign.expr, {at: other}))
    # A part of the term that is the same at each place is counted once.
    constants = [own for own in terms_of(sign.expr) if at not in own.free]
    once = [times(-own, by("add_up", idempotence, at, end(at.space))) for own in constants if own.is_number]
    once = once if statement.expr != rest.expr else []
    return restated(statement, rest, *once, reason="a sum of terms that are not negative is at least each of them")


def _strictly(knowledge: Knowledge, body: Expr, rest: Expr, at: Index, effort: Effort) -> list[Derived] | None:
    """A sum of definite terms is definite, if there is one."""
    some, weak = (
        knowledge.prove(own, Effort.SIDE) for own in (Statement(dimension(at.space), ">"), Statement(rest, ">="))
    )
    if some is None or weak is None or (sign := proved_at(knowledge, [at], Statement(body, ">"), effort)) is None:
        return None
    other = new_index(knowledge, at.space, body, at)
    parts = above_term(sign, at, other), by("instance", sign, (at,), (other,))
    fact = restated(Statement(sum_(at, end(at.space), body), ">"), *parts)
    return [by("attained", fact, other, number(0), some, reason="there is a term"), weak]


def _is_a_cost(value: Expr) -> bool:
    """Whether it only takes away, and so is not worth a search of its own."""
    return all(c < 0 for c in value.terms.values()) and not any(own.args[0] == "log" for own in value.letters)


def _apart(
    knowledge: Knowledge, relation: str, body: Expr, rest: Expr, loop: Loop, effort: Effort
) -> list[Derived] | None:
    """Facts whose sum is that of the body plus the rest, if the two have their signs apart. One must be plain."""
    (at, time), weak = loop, relation if relation == "==" else ">="
    if alone := knowledge.prove(Statement(rest, relation), Effort.SIDE):
        level = Effort.SIDE if weak == ">=" and _is_a_cost(body) else effort
        sign = proved_at(knowledge, [at], Statement(body, weak), level)
        return [added_up(sign, [loop], "summing"), *[alone] * bool(rest)] if sign else None
    if relation == ">" and time.kind == "end" and (parts := _strictly(knowledge, body, rest, at, effort)):
        return parts
    others = [own for own in knowledge.indices if own.space is at.space and own in rest.free and time.kind == "end"]
    is_hopeful = effort is Effort.FULL and rest.rational is None and not _is_a_cost(rest)
    if not (others or is_hopeful) or (sign := proved_at(knowledge, [at], Statement(body, weak), Effort.SIDE)) is None:
        return None
    with quietly(knowledge):
        for other in others if weak == ">=" else ():
            if fact := knowledge.prove(Statement(rest + substituted(body, {at: other}), relation), effort):
                return [above_term(sign, at, other), fact]
        fact = knowledge.prove(Statement(rest, relation), effort) if is_hopeful else None
    return [added_up(sign, [loop], "summing"), fact] if fact else None


def _at_one_place(knowledge: Knowledge, statement: Statement, time: Time, effort: Effort) -> Derived | None:
    at = new_index(knowledge, time.space, statement)
    body, rest, equations = gathered(statement.expr, at, time)
    if not body or statement.relation == "!=":
        return None
    if statement.relation == "==" and not any(own.kind in ("function", "indicator", "let") for own in letters_in(body)):
        effort = Effort.SIDE  # Flattening has done the algebra.
    if parts := _apart(knowledge, statement.relation, body, rest, (at, time), effort):
        return restated(statement, *equations, *parts)
    if statement.relation == ">" or knowledge.notes.get("averaging"):
        return None
    if any(own.kind == "function" and own.args[0] in _LEFT_TO_CASES for own in rest.letters):
        effort = Effort.SIDE
    with marked(knowledge, "averaging"), quietly(knowledge):
        for term in balanced(knowledge, body, rest, (at, time)):
            if fact := proved_at(knowledge, [at], Statement(term, statement.relation), effort):
                return concluded(knowledge, statement, [*equations, added_up(fact, [(at, time)], "summing")])
    return None


def term_by_term(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    facts = (_at_one_place(knowledge, statement, time, effort) for time in times_in(statement.expr)[:2])
    return next(filter(None, facts), None)


def _hidden_times(knowledge: Knowledge, expr: Expr) -> list[Time]:
    """The ends of the spaces that its products run over, if something is known of its entries there."""
    found = []
    for fact in knowledge.universal:
        varying = {own for atom in fact.expr.letters if indices_in(atom) for own in atom.free if own.kind == "name"}
        if fact.rule in ("hypothesis", "bounded") and varying and varying <= expr.free:
            found += [end(at.space) for at in sorted(indices_in(fact), key=lambda own: own.key) if at.is_variable]
    return [time for time in dict.fromkeys(found) if any(sites(term, time) for term in terms_of(expr))]


def by_entries(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """For a statement that shows no sum, such as a bound on a trace or a norm from bounds on the entries."""
    for time in () if times_in(statement.expr) else _hidden_times(knowledge, statement.expr)[:1]:
        return _at_one_place(knowledge, statement, time, effort) or by_pairs(knowledge, statement, time, effort)
    return None
