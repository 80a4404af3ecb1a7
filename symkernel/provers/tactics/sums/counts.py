"""A count that is 0, as `not any(...)` and `all(...)` are read, says something of every place."""

from __future__ import annotations

from contextlib import suppress

from symkernel.checker.binding import sum_
from symkernel.checker.expressions import Expr, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import end
from symkernel.checker.nodes import Index, RejectedError
from symkernel.provers.algebra.knowledge import LEARNERS, Effort, Knowledge, restated, times
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.scalars.functions import statement_of
from symkernel.provers.tactics.scalars.learners import told_by
from symkernel.provers.tactics.scalars.premises import powers_of
from symkernel.provers.tactics.scalars.steps import UNITY, ZERO, either_way, square_of, supposed, weighted
from symkernel.provers.tactics.sums.inside import deep_letters, has_room, new_index
from symkernel.provers.tactics.sums.signs import term_at
from symkernel.provers.tactics.sums.termwise import above_term


def _counted(knowledge: Knowledge, value: Expr) -> tuple[Index, Expr] | None:
    """An index and a term with indicators, of which the value is the sum. The size less a count is one too."""
    folds = [own for own in value.letters if own.kind == "sum" and own.args[1].kind == "end"]
    if len(folds) != 1 or not value.is_number or not has_room(knowledge, folds[0]):
        return None
    if not any(own.kind == "indicator" for own in deep_letters(folds[0].args[2])):
        return None
    at, term = term_at(knowledge, folds[0])
    return next(((at, own) for own in (term, UNITY - term) if sum_(at, end(at.space), own) == value), None)


def _sign(knowledge: Knowledge, term: Expr) -> Derived | None:
    """That a count or a truth value is not negative. What its indicators say is seldom needed, and is slow to learn."""
    if counted := _counted(knowledge, term):
        sign = _sign(knowledge.fork(counted[0]), counted[1])
        return sign and by("add_up", sign, counted[0], end(counted[0].space))
    if all(own.kind == "indicator" for own in term.letters):
        rules = tuple(by("definition", of_letter(own)) for own in term.letters)
        with suppress(RejectedError):
            return by("combine", term, ">=", ZERO, (square_of(term),), rules)
    return knowledge.fork().prove(Statement(term, ">="), Effort.SIDE)


def _of_each_term(knowledge: Knowledge, equation: Derived) -> Derived:
    """If a sum of terms that are not negative is 0, each is. It goes as far into nested sums as it can."""
    if (counted := _counted(knowledge, equation.expr)) is None:
        return equation
    at, term = counted
    if (sign := _sign(knowledge.fork(at), term)) is None:
        return equation
    other = new_index(knowledge, at.space, equation.expr, at)
    own = by("instance", sign, (at,), (other,))
    at_most = restated(Statement(-own.expr, ">="), above_term(sign, at, other), weighted(-1, equation))
    return _of_each_term(knowledge.fork(other), by("antisymmetry", own, at_most, reason="no term is negative"))


def _as_equation(fact: Derived) -> Derived:
    """If a filter times the indicator of x != 0 is 0, so is the filter times x."""
    for letter in (own for own in fact.expr.letters if own.kind == "indicator" and own.args[0] == "!="):
        split, powers = statement_of(letter), powers_of(letter, fact.expr)
        if split.expr.is_number and set(powers) == {1} and of_letter(letter) * powers[1] == fact.expr:
            claim = Statement(product := powers[1] * split.expr, "==")
            if_true = restated(claim, times(split.expr, fact), times(-product, supposed(split)[0]))
            if_false = restated(claim, times(powers[1], supposed(split, False)[1]))
            return either_way(split, if_true, if_false, "there is no exception")
    return fact


def _learn(knowledge: Knowledge, fact: Derived) -> bool:
    """What it says of each place is all that it says, and the count itself would be slow to simplify."""
    if fact.relation != "==" or fact.rule not in ("hypothesis", "suppose") or knowledge.indices:
        return False
    is_assumed, letter = fact.rule == "hypothesis", (fact.expr + UNITY).letter if fact.expr.is_number else None
    if is_assumed and letter is not None and letter.kind == "indicator" and letter.args[0] == "==":
        fact = told_by(fact, letter)
    for equation in (weighted(sign, fact) for sign in (1, -1) if _counted(knowledge, number(sign) * fact.expr)):
        if (each := _of_each_term(knowledge, equation)) is not equation:
            knowledge.notes.setdefault("assumed of each", []).append(each := _as_equation(each))
            knowledge.learn(each)
            return True
    return False


LEARNERS.insert(0, _learn)
