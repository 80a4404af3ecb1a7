"""A relation between two rows, as a claim."""

from __future__ import annotations

from typing import NamedTuple

from symkernel.proofreading.expressions import Expression, Index, Loop
from symkernel.proofreading.failures import UnreadError, quoted
from symkernel.proofreading.grammar import Grammar
from symkernel.proofreading.loops import COMPARISONS
from symkernel.proofreading.meanings import Meanings
from symkernel.proofreading.pieces import Piece
from symkernel.tex.atoms import Atom, atoms_in
from symkernel.tex.relations import Relation

_ORDERS = {r"\preceq": "psd", r"\prec": "pd", r"\succeq": "psd", r"\succ": "pd"}
_OF_NUMBERS = {r"\preceq": "<=", r"\prec": "<", r"\succeq": ">=", r"\succ": ">"}
_DOUBTFUL = {
    r"\ne": r"\ne often says only that two things differ in general",
    r"\equiv": r"\equiv has several meanings",
    r"\doteq": r"\doteq has several meanings",
}
SIGNS = {*COMPARISONS, *_ORDERS, *_DOUBTFUL, ":=", "=:"}


class Parts(NamedTuple):
    """The arguments of `readings.statement`."""

    left: str
    relation: str
    right: str
    loops: str


def claim_of(relation: Relation, grammar: Grammar, meanings: Meanings) -> Parts:
    """A tail such as `i = 1, …, n` binds its letter, if the sides use that. `for all x` adds nothing to a given x."""
    used = {atom.bare for atom in atoms_in(relation.left + relation.right)}
    ranges = [own for own in relation.ranges if own.letter in used and (own.high or not grammar.knows(own.letter))]
    subscripts = {own.bare for atom in atoms_in(relation.left + relation.right) for own in atoms_in(atom.below)}
    ranges = [own for own in ranges if own.high or own.letter in subscripts]  # Any other letter is just undeclared.
    indices = [Index(own.letter, *(grammar.expression(end) if end else None for end in own[1:])) for own in ranges]
    inner = grammar.binding(*(index.letter for index in indices))
    sides: list[Expression] = [inner.expression(relation.left), inner.expression(relation.right)]
    with meanings.looping(Loop(tuple(indices)), sides) as (loops, (left, right)):
        return Parts(*_related(meanings, left, relation.sign, right), loops)


def _related(meanings: Meanings, left: Piece, sign: str, right: Piece) -> tuple[str, str, str]:
    meanings.doubts += [_DOUBTFUL[sign]] if sign in _DOUBTFUL else []
    sides = [side for side in (left, right) if side.text != "0" and side.term is not None]
    is_of_numbers = all(map(meanings.is_number, sides))
    comparison = _OF_NUMBERS.get(sign, COMPARISONS.get(sign, "=="))
    if comparison not in ("==", "!=") and not is_of_numbers:
        if sign not in _ORDERS or any(meanings.is_vector(side) or meanings.is_function(side) for side in sides):
            raise UnreadError(
                f"{quoted((Atom('sign', sign),))} compares more than numbers here, entry by entry or in some other way"
            )
        comparison = _ORDERS[sign]
        left, right = (right, left) if sign.startswith(r"\succ") else (left, right)
        if not all(map(meanings.may_be_square, sides)):
            meanings.misfits.append("only square matrices are ordered")
    if len(sides) == 2 and not meanings.are_alike(left, right):
        reason = f"one side is {meanings.size_text(sides[0])} and the other {meanings.size_text(sides[1])}"
        meanings.misfit("0", reason, *sides)
    if len(sides) == 2 and meanings.is_function(left) != meanings.is_function(right):
        meanings.doubts.append("one side is a function, and the other was taken for a constant one")
    return left.text, comparison, right.text
