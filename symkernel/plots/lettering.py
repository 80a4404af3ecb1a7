"""A label as lines for matplotlib. Its terms become mathtext, and its text stays text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from symkernel.errors import abridged
from symkernel.language.text import text_of
from symkernel.plots.chart import Label
from symkernel.plots.mathtext import fitted
from symkernel.typeset.notation import Notation

_CHARACTER = 5.4  # its mean width, in points at 10 pt
_LONGEST_TEXT = 160


class Lettering(NamedTuple):
    """`width` is an estimate in points, and `style` has the properties that matplotlib must set the text with."""

    text: str
    width: float
    style: dict[str, Any]


class _Word(NamedTuple):
    text: str
    width: float
    is_math: bool = False


def lettered(label: Label, notation: Notation, size: float, width: float, lines: int = 1) -> Lettering:
    """The label at this font size, broken to this width. A formula that needs more than `lines` is shortened."""
    room = width * 10 / size
    rows = _balanced(list(_words(label, notation, room, lines)), room)
    has_math = any(word.is_math for row in rows for word in row)
    text = "\n".join(_with_math(row) if has_math else "".join(word.text for word in row).strip() for row in rows)
    widest = max(sum(word.width for word in row) for row in rows)
    return Lettering(text, widest * size / 10, {"fontsize": size, "parse_math": has_math, "usetex": False})


def _words(label: Label, notation: Notation, room: float, lines: int) -> Iterator[_Word]:
    for part in label:
        if isinstance(part, str):
            text = abridged(part, _LONGEST_TEXT)
        elif pieces := fitted(part, notation, room, lines):
            yield from (_Word(own.tex, own.width, True) for own in pieces)
            continue
        else:
            text = abridged(text_of(part), max(12, int(room / _CHARACTER)))
        yield from (_Word(word, len(word) * _CHARACTER) for word in re.findall(r"\S+ ?| ", re.sub(r"\s+", " ", text)))


def _filled(words: list[_Word], room: float) -> list[list[_Word]]:
    """Punctuation stays with the formula before it."""
    rows: list[list[_Word]] = [[]]
    for word in words:
        is_attached = not word.is_math and word.text.strip() in ("", ",", ".", ";", ":", ")")
        if rows[-1] and not is_attached and sum(own.width for own in rows[-1]) + word.width > room:
            rows.append([])
        rows[-1].append(word)
    return rows


def _balanced(words: list[_Word], room: float) -> list[list[_Word]]:
    """In as few lines as the room allows, and those of about one length."""
    count = len(_filled(words, room))
    return next(rows for tenths in range(5, 11) if len(rows := _filled(words, room * (tenths / 10))) <= count)


def _with_math(row: list[_Word]) -> str:
    """A column may be called "cost in $ (US$)". Once its dollars are escaped, nothing in it is special."""
    line = ""
    for word, before in zip(row, [None, *row]):
        if not word.is_math:
            line += word.text.replace("$", r"\$")
        elif before is not None and before.is_math:
            line = f"{line[:-1]} {word.text}$"
        else:
            # A backslash at the end of a text would escape the formula's dollar.
            line += " " * line.endswith("\\") + f"${word.text}$"
    return line.strip()
