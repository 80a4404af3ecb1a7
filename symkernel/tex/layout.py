"""From tokens to atoms. What cannot be laid out is an unknown atom, and never an error."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.tex.atoms import Atom, Row
from symkernel.tex.fences import paired, row_from
from symkernel.tex.marks import Mark, unknown
from symkernel.tex.scanning import DEEPEST, Scanner, TooDeepError
from symkernel.tex.stream import plain
from symkernel.tex.tokens import Token

MOST_TOKENS = 20_000
TOO_LONG = f"more than {MOST_TOKENS} tokens"
TOO_DEEP = "too many levels of brackets"


def row_of(tokens: Sequence[Token]) -> Row:
    return row_from(marks_of(tokens))


def marks_of(tokens: Sequence[Token]) -> list[Mark]:
    """The atoms outside all brackets, with the breaks, columns and gaps between them."""
    if len(tokens) > MOST_TOKENS:
        return [unknown(TOO_LONG, tokens[0].place)]
    try:
        marks = paired(Scanner(plain(tokens)).marks())
    except TooDeepError:
        return [unknown(TOO_DEEP, tokens[0].place)]
    return [unknown(TOO_DEEP, mark.atom.place) if _is_too_deep(mark.atom) else mark for mark in marks]


def _is_too_deep(atom: Atom) -> bool:
    level = [atom]
    for _ in range(DEEPEST):
        level = [inner for outer in level for row in (*outer.parts, outer.below, outer.above) for inner in row]
        if not level:
            return False
    return True
