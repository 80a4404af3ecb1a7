"""Where a long formula is best broken: before a relation or a sign, and outside its brackets."""

from __future__ import annotations

import re
from itertools import accumulate, pairwise

from symkernel.typeset.boxes import Piece, Pieces, glued, piece

_RELATION = re.compile(r"[=<>]|\\(le|ge|ne|approx|succ|succeq|in)(?![a-zA-Z])")
_OPENING, _CLOSING = re.compile(r"\\[bB]igl"), re.compile(r"\\[bB]igr")
_TIMES = piece(r"\cdot")
# What a break costs, beside the cost of one more line.
_LINE, _SIGN, _FACTOR, _ELSEWHERE, _BRACKET = 6, 1, 8, 16, 3


def starts_with_sign(tex: str) -> bool:
    return tex.startswith(("+", "-")) or bool(_RELATION.match(tex))


def best_lines(pieces: Pieces, first_room: float, room: float, ending: float = 0) -> list[Piece]:
    """The cheapest lines that fit. The last keeps `ending` free if it can. A product that is broken shows its sign."""
    depths = list(accumulate(len(_OPENING.findall(own.tex)) - len(_CLOSING.findall(own.tex)) for own in pieces))
    costs = [0, *(_cost(*pair) + _BRACKET * depth for pair, depth in zip(pairwise(pieces), depths)), 0]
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
            # A line that starts within a product should not go on to the next term of the sum.
            cost = costs[start] + (_LINE + 2) * any(own < costs[start] - _SIGN for own in costs[start + 1 : end])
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
