"""The layout of a table as people save one: its separator, its header, and which lines hold data."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symkernel import limits
from symkernel.errors import InputError
from symkernel.files.cells import SPREADSHEET_ERROR, is_missing, looks_numeric

_SAMPLE = 200
_SPACES = " "
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]


class Layout(NamedTuple):
    """`header` has a name for each column, or is None."""

    header: list[str] | None
    rows: list[Row]
    width: int


def _split(lines: Iterable[str], separator: str) -> list[Row]:
    """The rows that hold anything, without their empty last cells."""
    if separator == _SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader, rows = csv.reader(lines, delimiter=separator, skipinitialspace=True), []
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(reader.line_num, cells))
    except csv.Error as error:
        raise InputError(f"row {reader.line_num} cannot be split into cells: {error}. Check its quotes.") from None
    return rows


def _separator(lines: list[str]) -> str:
    sample = [line for line in lines[-_SAMPLE:] if any(map(str.isdigit, line))]
    for separator in ";\t|":
        if 2 * sum(separator in line.strip() for line in sample) > len(sample):
            return separator

    def numeric_share(separator: str) -> float:
        rows = [row.cells for row in _split(sample, separator)]
        numbers = sum(looks_numeric(cell) for cells in rows if len(cells) > 1 for cell in cells)
        return numbers / max(1, sum(map(len, rows)))

    return max((",", _SPACES), key=numeric_share)


def _is_rule(line: str) -> bool:
    """A line of dashes under a header."""
    return line.count("-") + line.count("=") > 4 and not line.strip("-=+|: \t\n")


def _is_comment(line: str) -> bool:
    """A row that starts with a spreadsheet's error, or with a label such as #1, is data."""
    first, *rest = re.split(r"[,;|\t ]+", line)
    is_cell = SPREADSHEET_ERROR.fullmatch(first) or first[1:2].isdigit()
    return line.startswith("#") and not (is_cell and any(map(looks_numeric, rest)))


def find_layout(text: str, wanted: Sequence[str]) -> Layout:
    """`wanted` are names that the header should have, which tell it from a line of units."""
    limits.require(text.count("\n"), limits.TABLE_ROWS, "the number of rows of the table")
    lines = ["\n" if _is_rule(line) else line + "\n" for line in text.split("\n")]
    comments = {number: line.lstrip("# ") for number, line in enumerate(lines) if _is_comment(line.strip())}
    for number in comments:
        lines[number] = "\n"
    separator = _separator(lines)
    if separator == "|":
        lines = [line.strip().strip("|") + "\n" for line in lines]
    rows = _split(lines, separator)
    while rows and len(rows[-1].cells) == 1 and not _holds_data(rows[-1].cells[0]):
        rows.pop()  # a note under the table
    sample = [row.cells for row in rows[:: max(1, len(rows) // _SAMPLE)] if any(map(looks_numeric, row.cells))]
    if not sample:
        raise InputError("it has no rows of numbers.")
    width = max(Counter(map(len, sample)).items(), key=lambda pair: pair[::-1])[0]
    numeric = [j for j in range(width) if 2 * sum(j < len(c) and looks_numeric(c[j]) for c in sample) > len(sample)]
    first = next((i for i, row in enumerate(rows) if _is_complete(row.cells, numeric)), len(rows))
    above = [_with_spaced_names(row, lines, separator, width) for row in rows[:first]]
    header, start = _header(above, numeric, wanted, width)
    body = [
        row
        for row in above[start:]
        if any(map(_holds_data, row.cells))
        and not _is_title(row, separator)
        and not (header and _is_units(row.cells, numeric))
    ] + rows[first:]
    if header is None and body and (line := comments.get(body[0].line - 2)):
        names = _split([line], separator)  # as NumPy writes a header
        header = names[0].cells if names and len(names[0].cells) == width else None
    return _checked(header, body, width)


def _holds_data(cell: str) -> bool:
    return looks_numeric(cell) or (bool(cell) and is_missing(cell))


def _is_title(row: Row, separator: str) -> bool:
    """Words and numbers mixed, split only because the table's separator is a space."""
    return separator == _SPACES and 2 * sum(map(_holds_data, row.cells)) < len(row.cells)


def _is_units(cells: list[str], numeric: list[int]) -> bool:
    """Words under the header, some of which may be a dash for no unit."""
    own = [cells[j] for j in numeric if j < len(cells)]
    return not any(map(looks_numeric, own)) and not all(map(is_missing, own))


def _is_complete(cells: list[str], numeric: list[int]) -> bool:
    return all(j < len(cells) and looks_numeric(cells[j]) for j in numeric)


def _with_spaced_names(row: Row, lines: list[str], separator: str, width: int) -> Row:
    """In aligned columns, a single space may be part of a name."""
    names = re.split(r"\s{2,}", lines[row.line - 1].strip())
    return Row(row.line, names) if separator == _SPACES and len(row.cells) != width == len(names) else row


def _header(above: list[Row], numeric: list[int], wanted: Sequence[str], width: int) -> tuple[list[str] | None, int]:
    """The names, and the place of the first row after them."""
    candidates = [
        place
        for place, (_, cells) in enumerate(above)
        if sum(map(bool, cells)) >= min(2, width) and not any(_holds_data(cells[j]) for j in numeric if j < len(cells))
    ]
    names = {folded(name) for name in wanted}
    named = [place for place, row in enumerate(above) if names and names <= set(map(folded, row.cells))]
    full = [place for place in candidates if len(above[place].cells) == width]
    chosen = named or full or candidates
    return (above[chosen[-1]].cells, chosen[-1] + 1) if chosen else (None, 0)


def folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _checked(header: list[str] | None, body: list[Row], width: int) -> Layout:
    if header is not None and len(header) < width:
        raise InputError(f"its header has {len(header)} names, but its rows have {width} cells. Name every column.")
    width = len(header) if header else width
    for line, cells in body:
        if len(cells) > width:
            fix = "If commas are decimal marks, separate the cells with semicolons."
            raise InputError(f"row {line} has {len(cells)} cells, where the header and other rows have {width}. {fix}")
    if body and any(_SUMMARY.fullmatch(cell) for cell in body[-1].cells):
        raise InputError(f"row {body[-1].line} looks like a summary of the others. Remove it.")
    return Layout(header, body, width)
