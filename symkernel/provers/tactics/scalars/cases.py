"""Proof by cases: on an indicator in the goal or in a hypothesis, and on the pieces of abs, max and min."""

from __future__ import annotations

from collections.abc import Iterable

from symkernel.checker.expressions import of_letter
from symkernel.checker.facts import Statement, case
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.algebra.shapes import all_letters
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.scalars.contradictions import contradiction
from symkernel.provers.tactics.scalars.functions import IN_PIECES, Pieces, is_function, statement_of
from symkernel.provers.tactics.scalars.premises import atoms_in
from symkernel.provers.tactics.scalars.steps import ABSURD, either_way, from_absurdity, supposed

_DEEPEST = 8


def assuming(knowledge: Knowledge, split: Statement, is_true: bool) -> Knowledge:
    """A fork for one case. An equation that was guarded, or could not be solved, may now become a rule."""
    inside = knowledge.supposing(split, is_true)
    inside.notes["cases"] = knowledge.notes.get("cases", 0) + 1
    for equation in list(knowledge.notes.get("stated equations", {}).values()):
        if any(own.kind == "indicator" for own in equation.expr.letters) and inside.normal(equation.expr):
            inside.learn(equation)
    return inside


def in_both_cases(
    knowledge: Knowledge, statement: Statement, split: Statement, pieces: Pieces | None = None
) -> Derived | None:
    """The statement, where the split is true and where it is not. The split may be that of a function in pieces."""
    if knowledge.notes.get("cases", 0) >= _DEEPEST:
        return None
    proofs = []
    for is_true in (True, False):
        inside = assuming(knowledge, split, is_true)
        if pieces is not None:
            inside.learn(pieces.chosen(supposed(split, is_true)[0]))
        absurdity = contradiction(inside, split.expr)
        fact = None if absurdity else inside.prove(statement)
        if fact is None and (absurdity := absurdity or _absurd_case(inside, statement, split)):
            fact = from_absurdity(statement, absurdity)
        if fact is None or case(*split.form, is_true) not in fact.context:
            return fact
        proofs.append(fact)
    return either_way(split, proofs[0], proofs[1], "by cases")


def _absurd_case(inside: Knowledge, statement: Statement, split: Statement) -> Derived | None:
    """A goal that shares no atom with the split gives the search no reason to look at it."""
    is_apart = not statement.expr.is_number or set(atoms_in(split.expr)).isdisjoint(
        atoms_in(inside.normal(statement.expr))
    )
    return inside.prove(ABSURD) if is_apart and split.expr.is_number and statement.form != ABSURD.form else None


def _is_open(knowledge: Knowledge, letter: Letter, split: Statement) -> bool:
    if any(case(*split.form, is_true) in knowledge.context for is_true in (True, False)):
        return False
    return letter in atoms_in(knowledge.normal(of_letter(letter)))


def _on_indicator(knowledge: Knowledge, statement: Statement, atoms: Iterable[Letter]) -> Derived | None:
    for atom in atoms:
        if atom.kind == "indicator" and _is_open(knowledge, atom, statement_of(atom)):
            return in_both_cases(knowledge, statement, statement_of(atom))
    return None


def on_pieces(knowledge: Knowledge, statement: Statement, atoms: Iterable[Letter]) -> Derived | None:
    """By the cases of the first of these atoms that is a function in pieces."""
    for atom in atoms:
        if is_function(atom, *IN_PIECES) and _is_open(knowledge, atom, (pieces := Pieces.of(atom)).split):
            return in_both_cases(knowledge, statement, pieces.split, pieces)
    return None


def by_indicators(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    return _on_indicator(knowledge, statement, atoms_in(knowledge.normal(statement.expr)))


def by_pieces(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    return on_pieces(knowledge, statement, atoms_in(knowledge.normal(statement.expr)))


def by_guards(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """By the cases of a hypothesis with `or` or `if` that shares a letter with the goal."""
    stated = (*knowledge.signs, *knowledge.regular, *knowledge.notes.get("stated equations", {}).values())
    guarded = [own.expr for own in stated if own.rule in ("hypothesis", "instance")]
    guarded = [own for own in guarded if any(atom.kind == "indicator" for atom in atoms_in(own))]
    if not guarded:
        return None
    letters = (*statement.expr.letters, *knowledge.normal(statement.expr).letters)
    wanted = frozenset[Letter]().union(*map(all_letters, letters))
    guarded.sort(key=lambda own: all(wanted.isdisjoint(all_letters(letter)) for letter in own.letters))
    return _on_indicator(knowledge, statement, atoms_in(*guarded))
