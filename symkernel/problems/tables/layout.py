"""Which lines of a table are its rows.

One rule decides: a line with a cell that begins like a number is a row. Below the header it is read or named in an
error, never skipped, and it never becomes the header unasked. Every line that is skipped is recorded, with the reason.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from symkernel import limits
from symkernel.errors import InputError
from symkernel.problems.tables.cells import is_missing
from symkernel.problems.tables.headers import UNIT, as_header, column_names, find_header
from symkernel.problems.tables.lines import Line, split_lines
from symkernel.problems.tables.record import Reason, Skipped
from symkernel.problems.tables.separators import DECLARATION, find_separator
from symkernel.problems.tables.shape import Shape, find_shape, is_marked
from symkernel.problems.tables.summaries import refuse_summaries

# A line drawn across the table, Markdown's line under the header, or the fence of a block of code.
_RULE = re.compile(r"(?=.*[-=_─]{3})[-=_─┼+|:\s]+|(?=.*(?:-\||:-|-:))[-|:\s]+|(?:```|~~~)\w*")


class Layout(NamedTuple):
    """`header` is the number of the header's line. `names` has one for each column, empty where there is none."""

    header: int | None
    names: list[str]
    rows: list[Line]
    skipped: list[Skipped]
    shape: Shape


def find_layout(
    text: str, wanted: Sequence[str], *, header: bool | int | None, separator: str | None, decimal: str | None
) -> Layout:
    """The layout of a table. `wanted` are names that its header should have, and the options are the keys."""
    limits.require(text.count("\n"), limits.TABLE_ROWS, "the number of rows of the table")
    texts = text.split("\n")
    start = 1 if header is None or isinstance(header, bool) else header
    if start > len(texts):
        raise InputError(f"header = {start}, but it has no such line. Count its lines from 1.")
    declared = texts[:1] if DECLARATION.fullmatch(texts[0]) else []
    separator = separator or find_separator(declared or texts[start - 1 :], decimal)
    skipped = [Skipped(number, "title") for number, above in enumerate(texts[: start - 1], 1) if above.strip()]
    lines = []
    for line in split_lines(texts, separator, start):
        if line.number == 1 and declared:
            skipped.append(Skipped(1, "separator"))
        elif _RULE.fullmatch(line.text):
            skipped.append(Skipped(line.number, "rule"))
        else:
            lines.append(line)

    shape, heading = _shape_and_header(lines, separator, wanted, header)
    rows, around = _rows(lines, heading, shape)
    if not rows:
        raise InputError("it has no rows of numbers below its header. If it has no header, set header = false.")
    names = [""] * shape.width if heading is None else column_names(heading, rows, shape)
    _refuse_marked(rows, shape)
    refuse_summaries(rows, shape)
    return Layout(None if heading is None else heading.number, names, rows, sorted(skipped + around), shape)


def _shape_and_header(
    lines: list[Line], separator: str, wanted: Sequence[str], header: bool | int | None
) -> tuple[Shape, Line | None]:
    if header is None or isinstance(header, bool):
        shape = find_shape(lines, separator)
        return shape, None if header is False else find_header(lines, shape, wanted, is_promised=header is True)
    if not lines or lines[0].number != header:
        raise InputError(f"header = {header}, but that line has no names. Count all lines from 1, blank ones too.")
    shape = find_shape(lines[1:], separator)
    return shape, as_header(lines[0], shape)


def _rows(lines: list[Line], header: Line | None, shape: Shape) -> tuple[list[Line], list[Skipped]]:
    """The lines from the first row to the last, less comments, and all the others but the header."""
    header_number = 0 if header is None else header.number
    body, skipped = [], []
    for line in lines:
        if line.number < header_number:
            skipped.append(Skipped(line.number, "comment" if is_marked(line) else "title"))
        elif line.number == header_number:
            continue
        elif is_marked(line) and shape.is_comment(line):
            skipped.append(Skipped(line.number, "comment"))
        else:
            body.append(line)
    first, end = 0, len(body)
    while first < end and not shape.is_row(body[first]) and (header is None or _is_units(body[first], header, shape)):
        reason: Reason = "title" if header is None else "units"
        skipped.append(Skipped(body[first].number, reason))
        first += 1
    while end > first + 1 and _is_note(body[end - 1], body[end - 2], shape):
        end -= 1
        skipped.append(Skipped(body[end].number, "note"))
    return body[first:end], skipped


def _is_units(line: Line, header: Line, shape: Shape) -> bool:
    """Whether a line without numbers, just under the header, has words over the numbers. A dash is no unit."""
    words = [cell for cell in shape.values(line) if cell.strip("-–—")]
    has_label = 0 not in shape.numeric and bool(line.cells[0]) and not shape.is_prose(line)
    if has_label and not any(map(UNIT.fullmatch, line.cells)):
        return False
    return line.number <= header.number + 2 and bool(words) and not any(map(is_missing, words))


def _is_note(line: Line, before: Line, shape: Shape) -> bool:
    """Whether a line at the foot is a remark, and not a last row whose numbers are absent or written in words."""
    if shape.is_row(line):
        return False
    if line.number > before.number + 1 or not shape.is_row(before) or shape.is_prose(line):
        return True
    if line.length < shape.width or ":" in line.cells[0]:
        return True
    if len(line.cells) == 1 and 0 not in shape.numeric:
        return len(line.cells[0].split()) > len(before.cells[0].split())
    return any(len(cell.split()) > 2 for cell in shape.values(line)) or len(line.cells) == 1 < shape.width


def _refuse_marked(rows: list[Line], shape: Shape) -> None:
    """A row that starts with # may have been put aside on purpose, unless all do. `#N/A` is only a bad cell."""
    marked = [row for row in rows if is_marked(row) and not is_missing(row.cells[0])]
    if marked and len(marked) < len(rows):
        keep = "remove the #" if 0 in shape.numeric else "put its first cell in quotes"
        raise InputError(f"{marked[0].named} may be a comment or a row. Delete it, or {keep} to have it read.")
