"""Induction over the steps: the base at the start, and the step by telescoping or from the statement before."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.checker.expressions import Expr, dimension, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import after, before, end, place, start
from symkernel.checker.logic import moved
from symkernel.checker.nodes import Index, Space
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import letters_in
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.induction.increments import earlier, increment, needs_unfolding
from symkernel.provers.tactics.induction.times import constants_of, until
from symkernel.provers.tactics.sums.inside import FOLDS, attempts, deep_letters, new_index, rewritten_by, unfolded

_MINUS = number(-1)


def _names(knowledge: Knowledge, now: Statement, at: Index) -> list[Expr]:
    """The numbers that the problem names at each step, if a total may need them."""
    if not any(map(needs_unfolding, now.expr.letters)):
        return []
    words = knowledge.notes.get("words", lambda *_: None)
    return [own for word in ("d", "gamma") if (own := words(word, at)) and own.free <= now.free | {at}]


def _advanced(knowledge: Knowledge, now: Statement, at: Index) -> list[Derived]:
    """That each side equals what it is in terms of the time before, as far as that is plain."""
    names, sides = _names(knowledge, now, at), [unfolded(now.left), unfolded(now.right)]
    atoms = [x for own in sides for x in own.right.letters if at in x.free and of_letter(x).is_number]
    found = (increment(knowledge, atom, at, names) for atom in dict.fromkeys(atoms) if atom.kind != "place")
    rules = [
        own for own in found if own and own.left.letter not in own.right.letters and own.left.letter.kind != "unit"
    ]  # type: ignore[union-attr]
    steps = [rewritten_by(own.right, rules) for own in sides]
    return [restated(Statement(own.left, "==", step.right), own, step) for own, step in zip(sides, steps)]


def _step(knowledge: Knowledge, now: Statement, at: Index, effort: Effort) -> Derived | None:
    then = Statement(earlier(now.left, at), now.relation, earlier(now.right, at))
    supposed = each_by("suppose", then.left, then.relation, then.right, True, reason="the induction hypothesis")[1]
    left, right = _advanced(knowledge, now, at)
    old = [unfolded(then.left), unfolded(then.right)]
    change = Statement(
        left.right - old[0].right, now.relation.replace(">=", ">").replace(">", ">="), right.right - old[1].right
    )
    links = [own for own in (left, times(_MINUS, right)) if own.expr]
    is_linear = not any(own.kind == "product" or own.kind == "det" for own in now.expr.letters)
    for view, level in attempts(knowledge, [at], change.expr, effort) if is_linear else ():
        if fact := view.prove(change, level):
            back = [own for own in (times(_MINUS, old[0]), old[1]) if own.expr]
            return restated(now, supposed, fact, *links, *back, reason="adding the step to the induction hypothesis")
    if not _looks_back(change.expr, at):
        if is_linear:
            return None
    target = Statement(left.right, now.relation, right.right)
    for view, level in attempts(knowledge, [at], target.expr, effort):
        if fact := view.supposing(then).prove(target, level):
            return restated(now, fact, *links)
    return None


def _looks_back(expr: Expr, at: Index) -> bool:
    """Whether what was true of the time before may bear on it."""
    return any(own.kind in (*FOLDS, "prefix", "place") and at in own.free for own in letters_in(expr)) or any(
        own.kind in ("function", "unit", "indicator") and any(x.kind in FOLDS for x in deep_letters(of_letter(own)))
        for own in expr.letters
    )


def induct(knowledge: Knowledge, now: Statement, at: Index, effort: Effort) -> list[Derived] | None:
    """A statement about the time after a place holds at the end, after each place, and before each."""
    first = moved(now, {after(at): start(at.space), place(at).letter: number(0)})
    if (base := knowledge.prove(first, effort)) is None or (step := _step(knowledge, now, at, effort)) is None:
        return None
    return each_by("induction", at, (step,), (base,), reason="induction over the steps")


def at_the_end(knowledge: Knowledge, statement: Statement, of: Space, effort: Effort) -> Derived | None:
    if of in (statement.expr.rows, statement.expr.columns):
        return None
    at = new_index(knowledge, of, statement)
    for now in _generalised(statement, at):
        if facts := induct(knowledge, now, at, effort):
            return facts[0]
    return None


def _generalised(statement: Statement, at: Index) -> Iterator[Statement]:
    constants = constants_of(statement.expr, at.space)
    now = Statement(
        until(statement.left, after(at), constants), statement.relation, until(statement.right, after(at), constants)
    )
    if (
        at in now.expr.free
        and moved(now, {after(at): end(at.space), place(at).letter: dimension(at.space)}).form == statement.form
    ):
        yield now


def at_a_place(knowledge: Knowledge, statement: Statement, index: Index, effort: Effort) -> Derived | None:
    """The statement is about the time after the place, or the time before it, and no more."""
    at = new_index(knowledge, index.space, statement)
    for k, time in ((1, after(index)), (2, before(index))):
        count = place(at) + number(k - 1)
        now = moved(statement, {time: after(at), place(index).letter: count})
        if index not in now.free and at in now.expr.free and (facts := induct(knowledge, now, at, effort)):
            return by("instance", facts[k], (at,), (index,))
    return None
