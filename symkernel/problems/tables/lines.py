"""The lines of a table, cut into cells. Quotes are read strictly, before anything is judged or skipped."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from symkernel.errors import InputError, abridged
from symkernel.problems.tables.cells import begins_like_number
from symkernel.problems.tables.separators import SPACES, plain_split


class Line(NamedTuple):
    """`number` counts from 1, as an editor does. `cells` lacks the empty ones at the end, which `length` counts."""

    number: int
    text: str
    cells: list[str]
    length: int

    def cell(self, place: int) -> str:
        """The cell in a column, counted from 0. It is empty past the end of the line."""
        return self.cells[place] if place < len(self.cells) else ""

    @property
    def named(self) -> str:
        """The line as a message names it."""
        return f"line {self.number} ({abridged(self.text, 50)!r})"


def split_lines(texts: Sequence[str], separator: str, start: int) -> list[Line]:
    """The lines from number `start` on that hold anything. A quoted cell may run on over later lines."""
    has_borders = separator == "|" and _has_borders(texts)
    numbered, lines = enumerate(texts[start - 1 :], start), []
    for number, text in numbered:
        inner = text.strip().removeprefix("|") if has_borders else text
        cells = _quoted_split(number, inner, numbered, separator) if '"' in text else plain_split(inner, separator)
        length = len(cells)
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            lines.append(Line(number, text.strip(), cells, length))
    return lines


def _has_borders(texts: Sequence[str]) -> bool:
    """Whether every line with bars also starts with one, as in Markdown."""
    return all(text.lstrip().startswith(("|", "+", "#")) for text in texts if text.count("|") > 1)


def _quoted_split(number: int, text: str, later: Iterator[tuple[int, str]], separator: str) -> list[str]:
    """The cells of the line, for which as many later lines are used up as its quotes need."""
    # A quote in a comment is only prose, and must not take the next lines with it.
    is_comment = text.lstrip().startswith("#")
    texts = [text] if is_comment else chain([text], (following for _, following in later))
    padded = (_unpadded(each, separator) + "\n" for each in texts)
    try:
        cells = next(csv.reader(padded, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        if is_comment:
            return plain_split(text, separator)
        raise InputError(
            f"line {number} has a quote that does not close at the end of a cell. "
            'Close it or remove it; a quote inside a quoted cell is written "". '
            "If the line is a title, set header to the number of the header's line."
        ) from None
    for cell in cells:
        if "\n" in cell:
            _refuse_swallowed_rows(number, cell, len(cells), separator)
    return [cell.strip() for cell in cells]


def _unpadded(text: str, separator: str) -> str:
    """The line without spaces after its quotes, which a strict reader would refuse."""
    if separator == SPACES:
        return text.replace("\t", " ").strip()
    return re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text) if '" ' in text else text


def _refuse_swallowed_rows(number: int, cell: str, width: int, separator: str) -> None:
    """Two stray quotes, such as ditto marks, make one valid cell of all the rows between them."""
    pieces = cell.split("\n")
    # The cell has taken the end of one row and the start of another, which together are as wide as a row.
    joint = f"{pieces[0]} {pieces[-1]}"
    for piece in [*pieces[1:-1], joint]:
        cells = plain_split(piece, separator)
        if len(cells) >= max(2, width) and any(map(begins_like_number, cells + plain_split(pieces[-1], separator))):
            raise InputError(
                f"line {number} opens a quote that runs on to line {number + len(pieces) - 1}, over what may be rows. "
                "Close it on its own line, or remove it."
            )
