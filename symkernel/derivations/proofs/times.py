"""A fact about the first t steps, for any t, also says what holds before a step and at the end."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.checker.binding import indices_in
from symkernel.checker.expressions import dimension, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import after, before, end, place
from symkernel.checker.logic import moved
from symkernel.checker.nodes import Index
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.induction.increments import earlier


def a_step_back(statement: Statement, at: Index) -> Statement:
    """What is said of the time after a place, for the time before it."""
    return Statement(earlier(statement.left, at), statement.relation, earlier(statement.right, at))


def _at_the_end(fact: Statement, at: Index, *, is_before: bool) -> Statement | None:
    """What it says of all the steps, if it is about that one time alone."""
    time, count = (before(at), dimension(at.space) + number(1)) if is_before else (after(at), dimension(at.space))
    found = moved(fact, {time: end(at.space), place(at).letter: count}) if at.is_variable else fact
    return None if indices_in(found) else found


def general_versions(facts: Sequence[Derived]) -> dict[Derived, Derived]:
    """For each fact that another proves after every step, and without a look at that step, this other one."""
    looks: dict[Derived, bool] = {}
    general: dict[object, Derived] = {}
    keys: dict[Derived, object] = {}
    for fact in facts:
        is_special = fact.rule in ("split", "advance", "induction") or any(own.kind == "case" for own in fact.context)
        looks[fact] = is_special or any(looks[own] for own in fact.premises)
        indices = list(indices_in(fact))
        if looks[fact] or fact.relation not in ("==", ">") or fact.rule in ("multiply", "instance") or indices[1:]:
            continue
        now = _at_the_end(fact, indices[0], is_before=False) if indices else None
        if found := now or (_at_the_end(fact, indices[0], is_before=True) if indices else fact):
            keys[fact] = found.left, found.relation, found.right
            general.update({keys[fact]: fact} if now and keys[fact] not in general else {})
    return {fact: general[key] for fact, key in keys.items() if general.get(key, fact) is not fact}
