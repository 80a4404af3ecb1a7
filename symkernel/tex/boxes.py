"""The boxes inside mathematics that have rules of their own: matrices and text."""

from __future__ import annotations

import re

from symkernel.tex.atoms import Atom, Row
from symkernel.tex.commands import FONT_SWITCHES, PUNCTUATION, TEXT_FONTS
from symkernel.tex.fences import paired, row_from
from symkernel.tex.marks import Mark, sign, unknown
from symkernel.tex.stream import words_of
from symkernel.tex.tokens import Place, Token

MOST_CELLS = 10_000


def matrix_of(marks: list[Mark], fence: str, place: Place) -> Mark:
    """A cell that is left blank is an empty row."""
    lines: list[list[list[Mark]]] = [[[]]]
    for mark in marks:
        if mark.role == "break":
            lines.append([[]])
        elif mark.role == "column":
            lines[-1].append([])
        else:
            lines[-1][-1].append(mark)
    rows: list[list[Row]] = [[row_from(paired(cell)) for cell in line] for line in lines]
    rows = [row for row in rows if row != [()]]
    columns = max(map(len, rows), default=0)
    if not 0 < columns * len(rows) <= MOST_CELLS:
        return unknown("a matrix that is empty or too large", place)
    cells = tuple(cell for row in rows for cell in row + [()] * (columns - len(row)))
    matrix = Atom("matrix", parts=cells, columns=columns, place=place)
    return Mark(Atom("fenced", fence, parts=((matrix,),), place=place) if fence else matrix)


def text_of(tokens: list[Token], font: str, place: Place) -> list[Mark]:
    r"""What `\text` and its like show: a letter, a number, a word, or prose."""
    spaced = words_of(tokens)
    words = " ".join(spaced.split())
    for token in tokens:
        font = FONT_SWITCHES.get(token.text, TEXT_FONTS.get(token.text, font))
    if not words:
        return [sign("", place, "gap")] * any(token.text in (r"\quad", r"\qquad") for token in tokens)
    if words in PUNCTUATION:
        return [sign(words, place)]
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", words):
        return [Mark(Atom("number", words, "" if font == r"\mathrm" else font, place=place))]
    if re.fullmatch("[A-Za-z]+", words):
        # Bold letters are a product, unless they are spaced or spelt as a word is.
        is_word = spaced != words or words in ("if", "or") or (len(words) > 2 and words[1:].islower())
        if len(words) == 1 or (font == r"\mathbf" and not is_word):
            return [Mark(Atom("letter", letter, font, place=place)) for letter in words]
        return [Mark(Atom("word", words, place=place), prose=words)]
    return [unknown(f'the words "{words[:60]}"', place)._replace(prose=words)]
