"""Loops over all the steps or all the members, however they are written."""

from __future__ import annotations

from typing import Literal, NamedTuple

from symkernel.language.building import ONE, conjunction, folded_loop, implication, negation
from symkernel.language.functions import ALL, ANY
from symkernel.language.operators import BLANK, INDEX, NOT, SLICE, SUM
from symkernel.language.substitution import substitute
from symkernel.language.terms import Term, Variable

Whole = Literal["steps", "members"]
_COUNTS = {"steps": "T", "members": "n"}


class Loop(NamedTuple):
    """A loop over the whole sequence that takes its body where the condition is true."""

    body: Term
    condition: Term


def is_count(term: Term, whole: Whole) -> bool:
    """Whether it is the length of the sequence."""
    return term.is_word(_COUNTS[whole]) or (term.is_word("len") and is_whole(term.parts[0], whole))


def is_whole(term: Term, whole: Whole) -> bool:
    """Whether it is the list of all the steps, or of all the members."""
    parts = term.parts
    if term.word is INDEX and len(parts) == 2 and parts[1].word is SLICE:
        return is_whole(parts[0], whole) and all(end.word is BLANK for end in parts[1].parts)
    if term.is_word("range") and parts[0] == ONE and parts[1].word is SUM and parts[1].marks == ("+", "+"):
        return ONE in parts[1].parts and any(is_count(part, whole) for part in parts[1].parts)
    return term.is_word(whole)


def loop_over(term: Term, whole: Whole, index: Variable) -> Loop | None:
    """For a fold such as `sum(body for v in whole if …)`: its loop, with the index in place of v."""
    loop = folded_loop(term)
    if loop is None or (own := loop.variables[0]) is None or any(loop.variables[1:]):
        return None
    if not is_whole(loop.parts[1], whole) or index in loop.free:
        return None
    return Loop(*(substitute(part, {own: index}) for part in (loop.body, conjunction(loop.parts[2:]))))


def universal(statement: Term, whole: Whole) -> tuple[list[Variable], Term] | None:
    """For a statement about every step or member, or every pair and so on: its variables, and what it says of them."""
    is_denial = statement.word is NOT and statement.parts[0].word is ANY
    loop = folded_loop(statement.parts[0] if is_denial else statement)
    if loop is None or not (is_denial or statement.word is ALL):
        return None
    body = negation(loop.body) if is_denial else loop.body
    inner, body = universal(body, whole) or ([], body)
    variables = [*filter(None, loop.variables), *inner]
    # If one variable hid another, the statement could not be written with both of them free.
    if len(set(variables)) < len(variables) or not loop.free.isdisjoint(variables):
        return None
    if not all(is_whole(source, whole) for variable, source in loop.clauses if variable is not None):
        return None
    return variables, implication(conjunction(term for variable, term in loop.clauses if variable is None), body)
