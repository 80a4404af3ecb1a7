"""Which line of a table is its header, and the name that it gives to each column."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from symkernel.errors import InputError
from symkernel.problems.tables.cells import begins_like_number, is_missing, looks_numeric
from symkernel.problems.tables.lines import Line
from symkernel.problems.tables.separators import SPACES
from symkernel.problems.tables.shape import Shape, is_marked, uncommented

# Common units, which help to tell a row of units from the header above it and from a row of words below it.
UNIT = re.compile(
    r"[(\[].*[)\]]|.*[/%°²³µμ€$£].*|-|[kcmn]?(g|m|s|l|mol|pa|hz|v|w|j)|h|hrs?|min|sec|pp[mb]|usd|eur|units?"
    r"|(second|minute|hour|day|year|gram|metre|meter|degree|percent)s?",
    re.IGNORECASE,
)
_YEARS = range(1800, 2200)


def folded(name: str) -> str:
    """The name without differences of letter case and spacing."""
    return " ".join(name.casefold().split())


def find_header(lines: Sequence[Line], shape: Shape, wanted: Sequence[str], *, is_promised: bool) -> Line | None:
    """The header, or None if the table has none.

    A line with a number is the header only on request: if it has the `wanted` names, or if a header `is_promised`
    and there is no other.
    """
    first = _first_row(lines, shape)
    top = [as_header(line, shape) for line in lines[: first + 1]]
    if names := {folded(name) for name in wanted if not begins_like_number(name)}:
        named = [line for line in top if names <= set(map(folded, line.cells)) and len(line.cells) >= shape.width - 1]
        plain = [line for line in named if not shape.is_row(line)]
        if named:
            return (plain or named)[-1]
    marked = {line.number for line in lines[:first] if is_marked(line)}
    worded = [line for line in top[:first] if not shape.is_row(line)]
    plain = [line for line in worded if line.number not in marked]
    if full := [line for line in plain if _names_every_column(line, shape)]:
        return _upper_or_lower(full, shape)
    # NumPy writes its header as a comment.
    opening = takewhile(lambda line: shape.is_comment(line) or not shape.is_row(line), lines[:first])
    remarks = {line.number for line in opening if shape.is_comment(line)}
    comments = [line for line in worded if line.number in remarks and len(line.cells) == shape.width]
    partial = [line for line in plain if _names_some_columns(line, shape, lines[first])]
    if partial and not (comments and comments[-1].number > partial[-1].number):
        return partial[-1]
    if comments and not (is_promised and _is_numbering(lines[first:], shape)):
        return _upper_or_lower(comments, shape)
    if is_promised:
        wide = (line for line in top if line.number not in marked and len(line.cells) >= shape.width - 1)
        return next((line for line in wide if len(line.cells) >= min(2, shape.width)), top[first])
    if _is_numbering(lines[first:], shape):
        raise InputError(
            f"{lines[first].named} may be a header or a row. Say which with header = true or header = false."
        )
    return None


def _first_row(lines: Sequence[Line], shape: Shape) -> int:
    """The place of the first line that cannot be a title: a complete row, or a faulty one as wide as the rest."""
    has_header = False
    for place, line in enumerate(lines):
        if is_marked(line) and (shape.is_comment(line) or 0 in shape.numeric):
            continue
        if shape.is_complete(line):
            return place
        is_wide = len(line.cells) >= shape.width and not shape.is_prose(line)
        if is_wide and begins_like_number(shape.values(line)[0]) and (has_header or shape.could_be_row(line)):
            return place
        has_header = has_header or (not shape.is_row(line) and _names_every_column(line, shape))
    return next((place for place, line in enumerate(lines) if shape.is_row(line)), 0)


def as_header(line: Line, shape: Shape) -> Line:
    """The line cut into names. A # before them is dropped, and in aligned columns a name may have single spaces."""
    if is_marked(line):
        line = uncommented(line, shape.separator)
    if shape.separator == SPACES and len(line.cells) != shape.width:
        names = re.split(r"\s{2,}|\t", line.text)
        if len(names) == shape.width or len(names) == shape.width - 1 > 1:
            return line._replace(cells=names, length=len(names))
    return line


def _names_every_column(line: Line, shape: Shape) -> bool:
    """Whether the line is as wide as the rows, and has a name for each column of numbers but perhaps the first."""
    if len(line.cells) < shape.width or (len(line.cells) > shape.width and shape.is_prose(line)):
        return False
    return all(line.cell(place) for place in shape.numeric if place)


def _names_some_columns(line: Line, shape: Shape, first: Line) -> bool:
    """Whether the line may be a header that lacks names, and so cannot be passed over as a title."""
    if shape.separator == SPACES and len(line.cells) != shape.width - 1:
        return False
    if sum(map(bool, line.cells)) > 1:
        return line.number == first.number - 1 or not shape.is_prose(line) or line.text.startswith('"')
    # One word directly above `1,5` may name a single column with decimal commas.
    is_one_word = len(line.text.split()) == 1 and line.length == 1
    return shape.width == 2 and is_one_word and line.number == first.number - 1


def _upper_or_lower(candidates: list[Line], shape: Shape) -> Line:
    """The last of the lines, unless it gives the units of the one directly above it."""
    *others, lower = candidates
    if not others or others[-1].number != lower.number - 1:
        return lower
    upper, cells = others[-1], [cell for cell in shape.values(lower) if cell]
    units = sum(bool(UNIT.fullmatch(cell)) for cell in cells)
    is_repetitive = len(set(cells)) < len(cells) or any(map(is_missing, cells))
    if is_repetitive or 2 * units >= len(cells) + shape.is_prose(upper):
        return upper
    # Two cells are often a key and its value, and repeated names are those of groups of columns.
    is_title = shape.width < 3 or shape.is_prose(upper) or len(set(upper.cells)) < len(upper.cells)
    return lower if is_title else upper


def _is_numbering(rows: Sequence[Line], shape: Shape) -> bool:
    """Whether the numbers of the first row may be names: pandas' 0, 1, 2, or years or steps unlike the rows below."""
    cells = [cell for cell in shape.values(rows[0]) if cell]
    if len(rows) < 2 or len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    numbers = list(map(int, cells))
    steps = {after - before for before, after in pairwise(numbers)}
    if numbers == list(range(len(numbers))):
        return True
    if min(steps) <= 0:
        return False
    if all(number in _YEARS for number in numbers):
        return not all(_is_year(cell) for cell in shape.values(rows[1]))
    below = zip(*(shape.values(row) for row in rows[1:20]))
    is_unlike = all(
        any(looks_numeric(cell) and not cell.lstrip("-").isdecimal() for cell in column) for column in below
    )
    return len(numbers) > 2 and len(steps) == 1 and is_unlike


def _is_year(cell: str) -> bool:
    return len(cell) == 4 and cell.isdecimal() and int(cell) in _YEARS


def column_names(header: Line, rows: Sequence[Line], shape: Shape) -> list[str]:
    """A name for each column, which is empty where the header leaves it so."""
    if header.length >= shape.width:
        widest = max(len(row.cells) for row in rows)
        return [header.cell(place) for place in range(max(len(header.cells), min(header.length, widest)))]
    may_be_decimals = shape.separator == "," and shape.width == 2 and not rows[0].text.startswith('"')
    if header.length == shape.width - 1 and _has_row_numbers(rows) and not may_be_decimals:
        return ["", *header.cells]
    names = "1 name" if header.length == 1 else f"{header.length} names"
    fix = "Name every column, or set header = false if that line is a title."
    if shape.separator == ",":
        fix += ' If the commas are decimal marks, set separator = ";".'
    raise InputError(f"its header, {header.named}, has {names}, but its rows have {shape.width} cells. {fix}")


def _has_row_numbers(rows: Sequence[Line]) -> bool:
    """Whether the first column counts from 0 or 1. R quotes its row numbers, so there gaps are no sign of data."""
    cells = [row.cells[0] for row in rows]
    if all(row.text.startswith('"') and not row.text.endswith('"') for row in rows):
        return all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells)
    return any(cells == list(map(str, range(start, start + len(cells)))) for start in (0, 1))
