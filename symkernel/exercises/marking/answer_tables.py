"""A class's answers, from the text of a table as a spreadsheet or a person saves it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from symkernel.errors import InputError
from symkernel.problems.tables.lines import Line, split_lines
from symkernel.problems.tables.separators import SEPARATORS, SPACES

_HEADER_LINES, _MOST_PIECES = 50, 200
_STUDENT = re.compile(r"students?(?:name|id|no|number)?|(?:full|user)?name|id|candidate|email(?:address)?")
_VARIANT = re.compile(r"(?:variant|version|sheet)(?:no|nr|number)?")
_PART = re.compile(r"(?:answer(?:to)?)?(?:(?:q|question)\d*|\d+)?(?:part)?([a-z])(?:\d+marks?)?")
_RULE = re.compile(r"[-=:|+,;\s]*|```\w*")
_YES_BECAUSE = re.compile(r"(?:yes|no|true|false)[,;](?:because|since)\b", re.IGNORECASE)


class Row(NamedTuple):
    """`answers` lacks the parts that have no column. `fault` says why the cells cannot be trusted, if they cannot."""

    line: Line
    student: str
    variant: str
    answers: dict[str, str]
    extras: list[str]
    fault: str


class AnswerTable(NamedTuple):
    """`extras` are the names of the columns that are only kept."""

    rows: list[Row]
    extras: list[str]
    separator: str
    has_variants: bool


def read_answers(text: str, letters: Sequence[str]) -> AnswerTable:
    texts = text.split("\n")
    header, separator = _header(texts, letters)
    places = _places(header, letters)
    others = [place for place in range(len(header.cells)) if place not in places.values()]
    lines = split_lines(texts, separator, header.number)[1:]
    lines = [line for line in lines if line.cells != header.cells and not _RULE.fullmatch(line.text)]
    if not lines:
        raise InputError(f"no answers follow the header on line {header.number}. Add a row for each student.")
    # Some programs end each row with a separator, and not the header.
    is_padded = len(lines) > 1 and all(len(line.cells) < line.length == lines[0].length for line in lines)
    length = max(header.length, lines[0].length if is_padded else 0)
    rows = []
    for line in lines:
        joined = _rejoined(line, separator, min(places[own] for own in letters if own in places))
        is_shifted = len(joined.cells) > len(header.cells) or joined.length > length
        is_shifted |= joined.length < line.length == header.length
        cells = {role: joined.cell(place) for role, place in places.items()}
        student, variant = cells.pop("student", ""), cells.pop("variant", "")
        fault = shifted(separator) if is_shifted else ""
        rows.append(Row(line, student, variant, cells, list(map(joined.cell, others)), fault))
    return AnswerTable(rows, [header.cells[place] for place in others], separator, "variant" in places)


def shifted(separator: str) -> str:
    name = next(name for name, own in SEPARATORS.items() if own == separator)
    return f"the cells may have moved into the wrong columns. Put quotes around a cell that has a {name}."


def _role(cell: str, letters: Sequence[str]) -> str | None:
    name = re.sub(r"[\W_]", "", cell.lower())
    if part := _PART.fullmatch(name):
        return part[1] if part[1] in letters else None
    return "student" if _STUDENT.fullmatch(name) else "variant" if _VARIANT.fullmatch(name) else None


def _header(texts: Sequence[str], letters: Sequence[str]) -> tuple[Line, str]:
    """The line and the separator that name the most columns. The table of a class need hold no plain number."""
    best: tuple[int, Line, str] | None = None
    for number, text in enumerate(texts[:_HEADER_LINES], start=1):
        for separator in (own for own in SEPARATORS.values() if own != SPACES):
            with suppress(InputError):
                for line in split_lines(_first_record(texts[number - 1 :]), separator, 1)[:1] if text.strip() else ():
                    roles = {_role(cell, letters) for cell in line.cells} - {None}
                    if roles & {*letters} and roles - {*letters} and (best is None or len(roles) > best[0]):
                        best = len(roles), line._replace(number=number), separator
    if best is None:
        raise InputError(
            f"no header was found. Start the table with the line: student,variant,{','.join(letters)} "
            "(semicolons or tabs will do as well)."
        )
    return best[1:]


def _first_record(texts: Sequence[str]) -> Sequence[str]:
    """The first line, and those that a quoted heading runs on to."""
    quotes = accumulate(text.count('"') for text in texts[:_HEADER_LINES])
    return texts[: next((count for count, own in enumerate(quotes, start=1) if own % 2 == 0), 1)]


def _places(header: Line, letters: Sequence[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    # The plain name wins over another for the same thing, such as "name" beside "student".
    for place, cell in sorted(enumerate(header.cells), key=lambda own: own[1].lower() not in ("student", "variant")):
        if (role := _role(cell, letters)) is None:
            continue
        first = header.cells[places.setdefault(role, place)]
        if places[role] != place and role != "student" and (first.lower() != "variant" or cell.lower() == "variant"):
            raise InputError(f"line {header.number}: the columns {first!r} and {cell!r} are both {role}. Rename one.")
    return places


def _rejoined(line: Line, separator: str, start: int) -> Line:
    """The line with each answer made whole again that was cut inside its brackets, or before its reason."""
    cells, place = line.cells[:start], start
    while place < len(line.cells):
        depth, end = 0, place
        for last in range(place, len(line.cells))[: _MOST_PIECES if separator in ",;" else 0]:
            depth += sum(map(line.cells[last].count, "([{")) - sum(map(line.cells[last].count, ")]}"))
            if depth <= 0:
                end = last if depth == 0 else place
                break
        if end == place and _YES_BECAUSE.match(separator.join(line.cells[place : place + 2])):
            end += 1
        cells.append(separator.join(line.cells[place : end + 1]))
        place = end + 1
    return line._replace(cells=cells, length=line.length - len(line.cells) + len(cells))
