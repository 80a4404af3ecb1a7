"""Mathematics as pieces of LaTeX with estimated widths, so that we can break lines ourselves.

Widths are in points at 10 pt, and err on the wide side.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

SCRIPT = 0.84
_SCRIPT = r"(\w|\{(?:[^{}]|\{[^{}]*\})*\})"
_SCRIPTS, _LAST_SUBSCRIPT = re.compile(rf"(?<!\\)[_^]{_SCRIPT}"), re.compile(rf"(?<!\\)_{_SCRIPT}$")
_SIGN, _SPACE_OF_SIGN = re.compile(r"[-+=]|\\(?:le|ge|ne|in)\b"), 4.6
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.")
# Before a comma, or between a name and its arguments. TeX ignores it, but people read the source too.
_LOOSE_SPACE = re.compile(r"([^\\]) (?=,)|(?:(?<=\})|(?<=\b[A-Za-z])|(?<=_[a-z])) (?=\()")
_ACCENTS = "hat widehat bar overline tilde widetilde vec dot check"
_FONTS = "mathcal mathrm mathit mathbf mathbb mathsf mathfrak boldsymbol"
STYLES = frozenset(f"\\{name}" for name in f"{_ACCENTS} {_FONTS}".split())
_WIDTHS = {
    **dict.fromkeys(
        [*STYLES, r"\text", r"\operatorname", "{", "}", "^", "_", r"\left", r"\right", r"\bigl", r"\bigr"], 0.0
    ),
    **dict.fromkeys("0123456789/", 5.0),
    **dict.fromkeys(["+", "-", r"\times"], 12.4),
    **dict.fromkeys([r"\cdots", r"\dots", r"\ldots"], 14.5),
    **dict.fromkeys(
        ["=", "<", ">", ":", r"\le", r"\ge", r"\ne", r"\in", r"\approx", r"\succeq", r"\to", r"\notin"], 14.0
    ),
    **dict.fromkeys("()[].|ilt", 4.0),
    **dict.fromkeys(",Iacegjoqrsvyz", 5.3),
    **dict.fromkeys("mHKNX", 9.4),
    **dict.fromkeys("MW", 10.9),
    **dict.fromkeys(["w", r"\cdot"], 7.5),
    **dict.fromkeys(
        [rf"\{name}" for name in ["alpha", "beta", "gamma", "delta", "lambda", "mu", "phi", "sigma", "theta"]], 6.5
    ),
    **dict.fromkeys([r"\succ", r"\subseteq", r"\mapsto", r"\frown", r"\circ", r"\otimes"], 15.0),
    **dict.fromkeys([r"\arcsin", r"\arccos", r"\arctan", r"\sinh", r"\cosh", r"\gcd"], 30.0),
    " ": 0.0,
    r"\,": 1.7,
    r"\ ": 3.4,
    r"\quad": 10.0,
    r"\qquad": 20.0,
    r"\ln": 12.0,
    **dict.fromkeys([r"\det", r"\exp", r"\sin", r"\cos", r"\min", r"\max", r"\dim", r"\tanh", r"\sum", r"\prod"], 23.0),
}


class Piece(NamedTuple):
    """What no line break may split. A `tall` piece wants brackets that grow.

    One that `is_factor` multiplies what stands before it, with no sign between them.
    """

    tex: str
    width: float
    tall: bool = False
    is_factor: bool = False


Pieces = list[Piece]


def piece(tex: str) -> Piece:
    """For LaTeX that is all on one line."""
    spaces = 3.4 * tex.count(" ") if r"\text" in tex else 0
    scripts = sum(script_width(piece(own)) for own in _SCRIPTS.findall(tex))
    return Piece(tex, sum(map(_token_width, _TOKEN.findall(_SCRIPTS.sub("", tex)))) + scripts + spaces)


def script_width(inner: Piece) -> float:
    """In a script the type is smaller, and signs have no space around them."""
    return (inner.width - _SPACE_OF_SIGN * len(_SIGN.findall(_SCRIPTS.sub("", inner.tex)))) * SCRIPT + 1


def overlap(base: Piece, script: Piece) -> float:
    """The width that is saved where a superscript stands over the base's subscript."""
    below = _LAST_SUBSCRIPT.search(base.tex) if script.tex.startswith("^") else None
    return max(0, min(script_width(piece(below[1])), script.width) - 1) if below else 0


def _token_width(token: str) -> float:
    return _WIDTHS.get(token, 8.5 if token.isupper() or token[0] == "\\" else 6.0)


def glued(pieces: Iterable[Piece]) -> Piece:
    parts = list(pieces)
    tex = " ".join(part.tex for part in parts)
    if len(parts) > 1:
        tex = _LOOSE_SPACE.sub(r"\1", tex)
    is_factor = any(part.is_factor for part in parts[:1])
    return Piece(tex, sum(part.width for part in parts), any(part.tall for part in parts), is_factor)


def separated(groups: Sequence[Pieces], separator: str) -> Pieces:
    """The separator ends the line if there is a break."""
    pieces: Pieces = []
    for group in groups[:-1]:
        pieces += [*group[:-1], glued([group[-1], piece(separator)])]
    return [*pieces, *groups[-1]] if groups else []


def filled(pieces: Pieces, width: float) -> list[Piece]:
    """As few lines as hold the pieces."""
    lines: list[Pieces] = [[]]
    used = 0.0
    for part in pieces:
        if lines[-1] and used + part.width > width:
            lines.append([])
            used = 0.0
        lines[-1].append(part)
        used += part.width
    return list(map(glued, lines))
