"""What is known at one place of a sum, where a word such as d[t] may be kept as a name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import lru_cache
from typing import Any

from symkernel.checker.binding import fresh_index, indices_in
from symkernel.checker.expressions import Expr, of_letter
from symkernel.checker.facts import Fact, Statement
from symkernel.checker.nodes import Index, Letter, Space
from symkernel.checker.rewriting import Rewriter
from symkernel.provers.algebra.knowledge import AstrayError, Effort, Knowledge, prepares
from symkernel.provers.algebra.shapes import all_letters, letters_in
from symkernel.provers.derived import Derived, by

FOLDS = ("sum", "product", "recurrence")
_MOST_INDICES = 4
# These notes say what is being tried, and so are not kept with a fork that is used again.
_OF_THE_MOMENT = ("pending", "averaging", "inducting")


def deep_letters(expr: Expr) -> list[Letter]:
    """All that occur in it at any depth, in a fixed order."""
    return sorted({own for letter in expr.letters for own in all_letters(letter)}, key=lambda own: own.key)


def new_index(knowledge: Knowledge, of: Space, *avoided: Any) -> Index:
    return fresh_index(of, tuple(knowledge.context), *avoided, stem="p" if of.args[0] == "n" else "t")


def inside(knowledge: Knowledge, *indices: Index, is_named: bool = False) -> Knowledge:
    """The knowledge at these further places. If it `is_named`, the words that depend on them are not unfolded."""
    if len(knowledge.indices) + len(indices) > _MOST_INDICES:
        raise AstrayError
    known: dict[object, Knowledge] = knowledge.notes.setdefault("inside", {})
    key = indices, is_named, knowledge.context, len(knowledge.rules), len(knowledge.signs), len(knowledge.universal)
    if key not in known:
        outer = knowledge.fork()
        # A letter that is being prepared outside would otherwise be prepared again inside, without end.
        outer.prepared |= {letter: True for letter in knowledge.prepared if not letter.free & {*indices}}
        if is_named:
            outer.notes["named"] = {**outer.notes.get("named", {}), **dict.fromkeys(indices, knowledge)}
        known[key] = outer.at(*indices)
    known[key].notes |= {name: copy(knowledge.notes.get(name, set())) for name in _OF_THE_MOMENT}
    return known[key]


@contextmanager
def marked(knowledge: Knowledge, note: str) -> Iterator[None]:
    """While a tactic is at work, this note keeps it from being tried inside itself."""
    knowledge.notes[note] = True
    try:
        yield
    finally:
        knowledge.notes[note] = False


@contextmanager
def quietly(knowledge: Knowledge) -> Iterator[None]:
    """A guess that fails is not what a user should be shown as the open goal."""
    count = len(knowledge.open_goals)
    try:
        yield
    finally:
        del knowledge.open_goals[count:]


def attempts(
    knowledge: Knowledge, indices: Sequence[Index], expr: Expr, effort: Effort
) -> Iterable[tuple[Knowledge, Effort]]:
    """A proof that keeps the names is the shorter. The scalar tactics look for one themselves, among numbers."""
    if has_names(expr, indices):
        is_scalar = any(own.kind == "let" and of_letter(own).is_number for own in deep_letters(expr))
        yield inside(knowledge, *indices, is_named=True), min(effort, Effort.SIDE) if is_scalar else effort
        if (effort < Effort.FULL or len(knowledge.indices) + len(indices) > 2 or indices[1:]) and not is_scalar:
            return
    yield inside(knowledge, *indices), effort


def has_names(expr: Expr, indices: Sequence[Index]) -> bool:
    return any(own.kind == "let" and not own.free.isdisjoint(indices) for own in deep_letters(expr))


def proved_at(knowledge: Knowledge, indices: Sequence[Index], statement: Statement, effort: Effort) -> Derived | None:
    facts = (own.prove(statement, level) for own, level in attempts(knowledge, indices, statement.expr, effort))
    return next(filter(None, facts), None)


@prepares("let")
def _sign_of_name(knowledge: Knowledge, letter: Letter) -> None:
    """Of a number that is kept as a name, it is still known if it is not negative."""
    own, value = of_letter(letter), letter.args[1]
    indices = [at for at in knowledge.notes.get("named", ()) if at in letter.free]
    if not indices or not own.is_number or (value.letter is not None and value.letter.kind == "closed"):
        return
    outer = knowledge.notes["named"][indices[0]]
    is_within = indices_in(letter) <= outer.context | {*indices}
    if is_within and (sign := inside(outer, *indices).prove(Statement(own, ">="), Effort.SIDE)):
        knowledge.learn(sign)


@lru_cache(maxsize=1 << 12)
def holds_folds(letter: Letter) -> bool:
    """Whether it is a sum, a product or a recurrence, or a name for something that plainly shows one."""
    return letter.kind in FOLDS or (letter.kind == "let" and any(map(holds_folds, letters_in(letter.args[1]))))


def rewritten_by(expr: Expr, rules: Sequence[Derived], reason: str = "") -> Derived:
    """That the expression equals what these rules alone make of it."""
    value, used = Rewriter(rules).rewritten(expr)
    rules = tuple(rule for k, rule in enumerate(rules) if used >> k & 1)
    context = frozenset().union(*(rule.context for rule in rules))
    return Derived(Fact(Statement(expr, "==", value), context), "combine", (expr, "==", value, (), rules), 0, reason)


def unfolded(expr: Expr) -> Derived:
    """That the expression equals itself with each name for a sum written out."""
    rules: dict[Letter, Derived] = {}
    pending = list(letters_in(expr))
    for letter in pending:
        if letter.kind == "let" and holds_folds(letter) and letter not in rules:
            rules[letter] = by("definition", of_letter(letter), reason=f"the definition of {letter.args[0]}")
            pending += letters_in(letter.args[1])
    return rewritten_by(expr, list(rules.values()))


def has_room(knowledge: Knowledge, letter: Letter) -> bool:
    """Whether the letter is of this context, and there may be further indices in that."""
    return len(knowledge.indices) + 2 <= _MOST_INDICES and indices_in(letter) <= knowledge.context
