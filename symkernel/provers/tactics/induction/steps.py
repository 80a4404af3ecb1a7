"""Induction over the steps: the base at the start, and the step by telescoping or from the statement before."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.checker.expressions import Expr, dimension, identity, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import after, before, indicator, place, start
from symkernel.checker.logic import moved
from symkernel.checker.nodes import Index, Space
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import letters_in
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.induction.increments import earlier, increment, needs_unfolding
from symkernel.provers.tactics.induction.times import constants_of, until
from symkernel.provers.tactics.sums.inside import (
    FOLDS,
    attempts,
    deep_letters,
    new_index,
    quietly,
    rewritten_by,
    unfolded,
)

_MINUS = number(-1)


def _names(knowledge: Knowledge, now: Statement, at: Index) -> list[Expr]:
    """The numbers that the problem names at each step, if a total may need them."""
    if "words" not in knowledge.notes or not any(map(needs_unfolding, now.expr.letters)):
        return []
    found = (knowledge.notes["words"](word, at) for word in ("d", "gamma"))
    return [own for own in found if own and own.free <= now.free | {at}]


def _advanced(knowledge: Knowledge, now: Statement, at: Index) -> list[Derived]:
    """That each side equals what it is in terms of the time before, as far as that is plain."""
    names, sides = _names(knowledge, now, at), [unfolded(now.left), unfolded(now.right)]
    atoms = dict.fromkeys(x for own in sides for x in own.right.letters if at in x.free and of_letter(x).is_number)
    found = {x: increment(knowledge, x, at, names) for x in atoms if x.kind not in ("place", "unit", "indicator")}
    rules = [own for atom, own in found.items() if own and atom not in own.right.letters]
    steps = [rewritten_by(own.right, rules) for own in sides]
    return [restated(Statement(own.left, "==", step.right), own, step) for own, step in zip(sides, steps)]


def _looks_back(expr: Expr, at: Index) -> bool:
    """Whether it shows a total of the time before, on which the induction hypothesis may bear."""
    for own in letters_in(expr):
        if own.kind in ("function", "unit", "indicator", "det"):
            arguments = own.args[-1] if own.kind == "function" else own.args[-1:]
            if any(_looks_back(value, at) for value in arguments):
                return True
        elif own.kind in (*FOLDS, "prefix") and at in own.free:
            return True
    return False


def _supposing(knowledge: Knowledge, then: Statement, target: Statement, at: Index, effort: Effort) -> Derived | None:
    """If the statement before says nothing at the first step, that step is a case of its own."""
    later = Statement(place(at), ">", number(1))
    if indicator(*later.form).letter not in then.expr.letters:
        return knowledge.supposing(then).prove(target, effort)
    first, opposite = knowledge.supposing(later, False), each_by("suppose", later.left, ">", later.right, False)[1]
    first.learn(by("antisymmetry", each_by("split", at)[2], opposite, reason="it is the first step"))
    if (base := first.prove(target, effort)) is None:
        return None
    step = knowledge.supposing(later).supposing(then).prove(target, effort)
    return step and by("cases", *later.form, step, base, reason="the first step apart")


def _step(knowledge: Knowledge, now: Statement, at: Index, effort: Effort) -> Derived | None:
    then = Statement(earlier(now.left, at), now.relation, earlier(now.right, at))
    left, right = _advanced(knowledge, now, at)
    links = [own for own in (left, times(_MINUS, right)) if own.expr]
    old_left, old_right = unfolded(then.left), unfolded(then.right)
    change = Statement(
        left.right - old_left.right, "==" if now.relation == "==" else ">=", right.right - old_right.right
    )
    can_telescope = not any(own.kind in ("product", "det", "indicator") and at in own.free for own in now.expr.letters)
    for view, level in attempts(knowledge, [at], change.expr, effort) if can_telescope else ():
        if fact := view.prove(change, level):
            supposed = each_by("suppose", then.left, then.relation, then.right, True, reason="the induction hypothesis")
            back = [own for own in (times(_MINUS, old_left), old_right) if own.expr]
            return restated(now, supposed[1], fact, *links, *back, reason="adding the step to the induction hypothesis")
    if can_telescope and not _looks_back(change.expr, at):
        return None
    target = Statement(left.right, now.relation, right.right)
    for view, level in attempts(knowledge, [at], target.expr, effort):
        if fact := _supposing(view, then, target, at, level):
            return restated(now, fact, *links)
    return None


def _at_the_start(now: Statement, at: Index) -> Statement:
    return moved(now, {after(at): start(at.space), place(at).letter: number(0)})


def induct(knowledge: Knowledge, now: Statement, at: Index, effort: Effort) -> list[Derived] | None:
    """A statement about the time after a place holds at the end, after each place, and before each."""
    with quietly(knowledge):
        base = knowledge.prove(_at_the_start(now, at), effort)
    if base is None or (step := _step(knowledge, now, at, effort)) is None:
        return None
    return each_by("induction", at, (step,), (base,), reason="induction over the steps")


def _needs_a_step(now: Statement, at: Index) -> bool:
    """Whether it divides by the number of steps, or takes its logarithm."""
    inner = (own for own in deep_letters(now.expr) if own.kind == "unit" or own.args[0] == "log")
    values = (own.args[0] if own.kind == "unit" else own.args[1][0] for own in inner)
    return any(value and not moved(Statement(value, "=="), {place(at).letter: number(0)}).expr for value in values)


def _from_the_first(now: Statement, at: Index) -> Statement:
    """The same once there is a step, and trivial at the start."""
    some = indicator(">", place(at))
    filler = (number(1) - some) * identity(now.left.rows) if now.relation == ">" else now.left - now.left
    return Statement(some * now.left + filler, now.relation, some * now.right)


def _variants(now: Statement, at: Index, *, has_steps: bool) -> Iterator[Statement]:
    if not (has_steps and _needs_a_step(now, at)):
        yield now
    if has_steps and (_at_the_start(now, at).expr or now.relation == ">" or _needs_a_step(now, at)):
        yield _from_the_first(now, at)


def at_the_end(knowledge: Knowledge, statement: Statement, of: Space, effort: Effort) -> Derived | None:
    if of in (statement.expr.rows, statement.expr.columns):
        return None
    at, constants = new_index(knowledge, of, statement), constants_of(statement.expr, of)
    left, right = (until(own, after(at), constants) for own in (statement.left, statement.right))
    has_steps = of.args[0] in ("T", "n") and bool(knowledge.prove(Statement(dimension(of), ">"), Effort.EVIDENT))
    has_steps = has_steps or _needs_a_step(Statement(left, "==", right), at)
    for now in _variants(Statement(left, statement.relation, right), at, has_steps=has_steps):
        if at in now.expr.free and (facts := induct(knowledge, now, at, effort)):
            return knowledge.conclude(statement, facts[:1])
    return None


def at_a_place(knowledge: Knowledge, statement: Statement, index: Index, effort: Effort) -> Derived | None:
    """The statement is about the time after the place, or the time before it, and no more."""
    at = new_index(knowledge, index.space, statement)
    for k, time in ((1, after(index)), (2, before(index))):
        general = moved(statement, {time: after(at), place(index).letter: place(at) + number(k - 1)})
        for now in _variants(general, at, has_steps=k == 1) if index not in general.free else ():
            if at in now.expr.free and (facts := induct(knowledge, now, at, effort)):
                return knowledge.conclude(statement, [by("instance", facts[k], (at,), (index,))])
    return None
