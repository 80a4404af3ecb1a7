"""Where a long formula is best broken: before a relation or a sign, and outside its brackets."""

from __future__ import annotations

import re
from itertools import accumulate

from symkernel.typeset.boxes import Piece, Pieces, glued, piece

_RELATION = re.compile(r"[=<>]|\\(le|ge|ne|approx|succ|succeq|in)(?![a-zA-Z])")
_TIMES = piece(r"\cdot")
# What a break costs, beside the cost of one more line.
_LINE, _SIGN, _FACTOR, _ELSEWHERE, _BRACKET = 6, 1, 4, 16, 3


def starts_with_sign(tex: str) -> bool:
    return tex.startswith(("+", "-")) or bool(_RELATION.match(tex))


def best_lines(pieces: Pieces, first_room: float, room: float, ending: float = 0) -> list[Piece]:
    """The cheapest lines that fit. The last keeps `ending` free if it can. A product that is broken shows its sign."""
    depths = list(accumulate(own.tex.count(r"\bigl") - own.tex.count(r"\bigr") for own in pieces))
    # For each number of pieces, the least cost of setting them, and where their last line then starts.
    best: list[tuple[float, int]] = [(0, 0)]
    for end in range(1, len(pieces) + 1):
        choices, used = list[tuple[float, int]](), 0.0
        for start in reversed(range(end)):
            used += pieces[start].width
            free = room - _TIMES.width * pieces[start].is_factor - used if start else first_room - used
            if free < 0 and choices:
                if used > first_room:
                    break
                continue
            cost = _cost(pieces[start - 1], pieces[start]) + _BRACKET * depths[start - 1] if start else 0
            crowding = _LINE + _SIGN + 1 if end == len(pieces) and free < ending else 0
            # Of breaks that are otherwise as good, those that give even lines win.
            choices.append((best[start][0] + _LINE + cost + crowding + (free / room) ** 2, start))
        best.append(min(choices))
    lines, end = list[Piece](), len(pieces)
    while end:
        start = best[end][1]
        lines.append(glued([_TIMES] * (start > 0 and pieces[start].is_factor) + pieces[start:end]))
        end = start
    return lines[::-1]


def _cost(before: Piece, after: Piece) -> int:
    if _RELATION.match(after.tex) or before.tex.endswith(r"\ "):
        return 0
    if after.tex.startswith(("+", "-", r"\ \text", r"\text", ":")) or before.tex.endswith(","):
        return _SIGN
    return _FACTOR if after.is_factor or after.tex.startswith((r"\cdot", "/")) else _ELSEWHERE
