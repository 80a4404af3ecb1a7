"""Chains of formulas, broken into lines that fit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symkernel.typeset.boxes import Piece, Pieces, filled, glued, separated
from symkernel.typeset.document import Chain
from symkernel.typeset.latex import RELATIONS, Printer
from symkernel.typeset.typesetting import LOGIC, SUM

INDENT = 22.0
_SLACK = 30.0
_LETTER_OF_REASON = 4.5


class Line(NamedTuple):
    """One line of a display, cut at the point of alignment."""

    left: str
    right: str
    reason: str = ""


class _Part(NamedTuple):
    """One or more steps that start on a new line."""

    pieces: Pieces
    reason: str = ""


class _Printed(NamedTuple):
    start: Pieces
    steps: list[_Part]

    @property
    def whole(self) -> Piece:
        return glued([*self.start, *(piece for step in self.steps for piece in step.pieces)])


def broken(printer: Printer, chains: Sequence[Chain], width: float) -> list[Line]:
    printed = [_printed(printer, chain) for chain in chains]
    has_reasons = any(step.reason for chain in chains for step in chain.steps)
    if not has_reasons and all(chain.whole.width + _SLACK < width for chain in printed):
        packed = filled(separated([[chain.whole] for chain in printed], r",\qquad"), width - 5)
        return [Line("", line.tex.removesuffix(r"\qquad")) for line in packed]
    # Short left sides stand left of the alignment. A long one starts its line, with further steps indented below.
    widest = max(glued(chain.start).width for chain in printed)
    if widest < width / 4 and all(chain.steps for chain in printed):
        return [line for chain in printed for line in _aligned(chain, width - INDENT - widest)]
    return [line for chain in printed for line in _indented(chain, width - 2 * INDENT)]


def _printed(printer: Printer, chain: Chain) -> _Printed:
    steps = [_Part(printer.led(RELATIONS[s.relation], printer.at(s.term, SUM)), s.reason) for s in chain.steps]
    return _Printed(printer.at(chain.start, SUM if steps else LOGIC), steps)


def _aligned(chain: _Printed, room: float) -> list[Line]:
    first, *rest = (line for part in _merged(chain.steps, room) for line in _lines(part, room))
    return [first._replace(left=glued(chain.start).tex), *rest]


def _indented(chain: _Printed, room: float) -> Iterator[Line]:
    for place, part in enumerate(_merged([_Part(chain.start), *chain.steps], room)):
        yield from _lines(part, room, r"\quad " if place else "")


def _merged(parts: list[_Part], room: float) -> list[_Part]:
    """Steps share a line while they fit and have one reason at most."""
    merged = parts[:1]
    for part in parts[1:]:
        last = merged[-1]
        joined = _Part([*last.pieces, *part.pieces], last.reason + part.reason)
        needed = glued(joined.pieces).width + _LETTER_OF_REASON * len(joined.reason) + INDENT
        if needed < room and not (last.reason and part.reason):
            merged[-1] = joined
        else:
            merged.append(part)
    return merged


def _lines(part: _Part, room: float, indent: str = "") -> list[Line]:
    first, *rest = filled(part.pieces, room)
    texts = [indent + first.tex, *(rf"{indent}\qquad {{}}{row.tex}" for row in rest)]
    return [*(Line("", text) for text in texts[:-1]), Line("", texts[-1], part.reason)]
