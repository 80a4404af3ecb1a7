"""Terms in mathtext, the part of LaTeX that matplotlib sets by itself."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from math import inf

from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import MathTextParser

from symkernel.language.terms import Term
from symkernel.typeset.boxes import STYLES, Piece, Pieces, glued, piece
from symkernel.typeset.latex import Printer
from symkernel.typeset.notation import Notation
from symkernel.typeset.typesetting import ATOM, Math

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.")
_RESPELT = {r"\le": r"\leq", r"\ge": r"\geq", r"\ne": r"\neq", r"\bigl": "", r"\bigr": "", r"\dots": r"\ldots"}
_RESPELT |= {r"\lvert": r"\vert", r"\rvert": r"\vert", r"\lVert": r"\Vert", r"\rVert": r"\Vert"}
_BARE_STYLE = re.compile(rf"({'|'.join(map(re.escape, sorted(STYLES)))})(?![a-zA-Z])\s*(\\[a-zA-Z]+|[A-Za-z0-9])")
_DOTS = piece(r"\cdots")
_MOST_DEPTH, _SMALL, _OVERESTIMATE = 8, 3, 1.6


def respelt(tex: str) -> str:
    """mathtext lacks some short names, and needs braces after a font."""
    return _BARE_STYLE.sub(r"\1{\2}", _TOKEN.sub(lambda token: _RESPELT.get(token[0], token[0]), tex))


@cache
def _width(tex: str) -> float:
    """In points at 10 pt. What mathtext cannot set fits nowhere."""
    try:
        return float(MathTextParser("path").parse(f"${tex}$", 72, FontProperties(size=10)).width)
    except (ValueError, RecursionError):
        return inf


def _measured(own: Piece) -> Piece:
    return Piece(tex := respelt(own.tex), _width(tex))


class _Outliner(Printer):
    """It prints dots for each part that lies deeper than `depth`, unless that part is small."""

    def __init__(self, notation: Notation, depth: int) -> None:
        super().__init__(notation)
        self._depth = depth

    def math(self, term: Term, flat: bool) -> Math:
        if self._depth <= 0 and term.size > _SMALL:
            return Math(self.fenced([_DOTS]), ATOM)
        self._depth -= 1
        found = super().math(term, flat)
        self._depth += 1
        return found


def _forms(term: Term, notation: Notation, room: float) -> Iterator[Pieces]:
    """The whole formula, and then ever shorter outlines. A built-up fraction would be too small to read."""
    yield Printer(notation).at(term, flat=True)
    yield Printer(notation, room).at(term, flat=True)
    for depth in range(_MOST_DEPTH, 0, -1):
        yield (pieces := _Outliner(notation, depth).at(term, flat=True))
        # The pieces of a sum are its terms, each with its sign, so its brackets stay balanced.
        if len(pieces) > 4 and pieces[2].tex.startswith(("+", "-")) and pieces[-1].tex.startswith(("+", "-")):
            yield [*pieces[:2], piece("+"), _DOTS, pieces[-1]]


def fitted(term: Term, notation: Notation, room: float, lines: int) -> Pieces | None:
    """The fullest form that mathtext can set in so many lines, if there is one, in pieces of true width."""
    for pieces in _forms(term, notation, room):
        # Measuring is slow, and the printer's estimate is enough to rule out most of what is too long.
        if (
            glued(pieces).width > _OVERESTIMATE * room * lines
            or (whole := _measured(glued(pieces))).width > room * lines
        ):
            continue
        if whole.width <= room:
            return [whole]
        if all(own.width <= room for own in map(_measured, pieces)):
            return list(map(_measured, pieces))
    return None
