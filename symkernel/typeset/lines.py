"""Chains of formulas, broken into lines that fit."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symkernel.language.operators import COMPARE
from symkernel.typeset.boxes import Piece, Pieces, filled, glued, separated
from symkernel.typeset.breaks import best_lines
from symkernel.typeset.document import Chain, Step
from symkernel.typeset.latex import RELATIONS, Printer
from symkernel.typeset.typesetting import LOGIC, NARROW_ROOM, SUM

# A reason of this form is the number of its line, by which later text cites it.
NUMBER = re.compile(r"\([0-9]+\)")
_QUAD, _MARK, _SLACK = 10.0, 4.0, 30.0
_LETTER_OF_REASON, _NUMBER_WIDTH = 4.5, 24.0


class Line(NamedTuple):
    """One line of a display, cut at the point of alignment. Its `width` runs from the display's left edge."""

    left: str
    right: str
    reason: str = ""
    width: float = 0.0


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


def room_within(width: float) -> float:
    """The width of the longest piece. A page keeps a margin for reasons, a column only an indent and a sign."""
    return max(width * 0.72 - 44, min(width - 48, NARROW_ROOM))


def width_of_reason(reason: str) -> float:
    return _NUMBER_WIDTH if NUMBER.fullmatch(reason) else _LETTER_OF_REASON * len(reason)


def broken(printer: Printer, chains: Sequence[Chain], width: float, mark: str = "") -> list[Line]:
    """Commas part the chains, and the mark ends the last."""
    printed, width = [_printed(printer, chain) for chain in chains], width - _MARK
    has_reasons = any(step.reason for chain in chains for step in chain.steps)
    if not has_reasons and all(chain.whole.width + _SLACK < width for chain in printed):
        packed = filled(separated([[chain.whole] for chain in printed], r",\qquad"), width)
        return _ended([Line("", line.tex.removesuffix(r"\qquad")) for line in packed], mark)
    # Short left sides stand left of the alignment. A long one starts its line, with further steps indented below.
    groups = [list(_indented(chain, width)) for chain in printed]
    widest = max(glued(chain.start).width for chain in printed)
    if widest < width / 4 and all(chain.steps for chain in printed):
        aligned = [_aligned(chain, width, widest) for chain in printed]
        fits = all(line.width <= width for group in aligned for line in group)
        groups = aligned if fits and sum(map(len, aligned)) <= sum(map(len, groups)) + len(groups) else groups
    return [line for group in groups for line in _ended(group, mark if group is groups[-1] else ",")]


def _ended(lines: list[Line], mark: str) -> list[Line]:
    return [*lines[:-1], *(last._replace(right=last.right + mark) for last in lines[-1:])]


def _printed(printer: Printer, chain: Chain) -> _Printed:
    if not chain.steps and chain.start.word is COMPARE:
        first, *others = chain.start.parts
        chain = Chain(first, [Step(relation, side) for relation, side in zip(chain.start.marks, others)])
    steps = [_Part(printer.led(RELATIONS[s.relation], printer.at(s.term, SUM)), s.reason) for s in chain.steps]
    return _Printed(printer.at(chain.start, SUM if steps else LOGIC), steps)


def _aligned(chain: _Printed, width: float, left: float) -> list[Line]:
    first, *rest = (line for part in _merged(chain.steps, width - left) for line in _lines(part, width, left))
    return [first._replace(left=glued(chain.start).tex), *rest]


def _indented(chain: _Printed, width: float) -> Iterator[Line]:
    parts = [_Part(chain.start), *chain.steps]
    if chain.steps and glued(chain.start).width < 3 * _QUAD:  # Alone on its line, it would save no room.
        parts[:2] = [_Part([glued([*chain.start, parts[1].pieces[0]]), *parts[1].pieces[1:]], parts[1].reason)]
    for place, part in enumerate(_merged(parts, width - _QUAD)):
        yield from _lines(part, width, _QUAD, r"\quad ") if place else _lines(part, width, 0)


def _merged(parts: list[_Part], room: float) -> list[_Part]:
    """Steps share a line while they fit and have one reason at most."""
    merged = parts[:1]
    for part in parts[1:]:
        last = merged[-1]
        joined = _Part([*last.pieces, *part.pieces], last.reason + part.reason)
        needed = glued(joined.pieces).width + width_of_reason(joined.reason) + _QUAD * bool(joined.reason)
        if needed < room and not (last.reason and part.reason):
            merged[-1] = joined
        else:
            merged.append(part)
    return merged


def _lines(part: _Part, width: float, left: float, indent: str = "") -> list[Line]:
    """The part starts `left` points from the display's edge, and its further lines two quads more."""
    ending = width_of_reason(part.reason) if NUMBER.fullmatch(part.reason) else 0
    first, *rest = best_lines(part.pieces, width - left, width - left - 2 * _QUAD, ending)
    lines = [Line("", indent + first.tex, "", left + first.width)]
    for row in rest:
        # After an empty group a minus is spaced as a subtraction, which it is not at the start of a list's item.
        group = "" if lines[-1].right.endswith(",") else "{}"
        lines.append(Line("", rf"{indent}\qquad {group}{row.tex}", "", left + 2 * _QUAD + row.width))
    return [*lines[:-1], lines[-1]._replace(reason=part.reason)]
