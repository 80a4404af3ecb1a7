"""What a table's cell holds. In a number, a comma or a point may be a decimal mark or may group thousands."""

from __future__ import annotations

import re
from collections.abc import Iterable

from flint import fmpq

from symkernel.errors import InputError, abridged
from symkernel.language.numerals import TYPOGRAPHY, numeral

_NUMERIC = re.compile(
    r"[-+−–]?\s*(?:[0-9]+(?:[.,'\u00a0\u202f][0-9]{3}(?![0-9]))*(?:[.,][0-9]+|\.)?|[.,][0-9]+)"
    r"(?:[eE][-+−]?[0-9]+)?(?:\s*[/⁄]\s*[0-9.]+)?"
)
# Signs, bounds, currencies and "about" may come before the first digit. "(12)" is a number, but "(1/s)" is a unit.
_NUMBER_START = re.compile(
    r"""(?:(?:about|approx|circa|ca)[.\s])?[-+−–—±<>=≤≥~≈$€£¥'"“‘*\s]*"""
    r"(?:[.,]?\d|π$|√|(?:sqrt|exp|log)\([-\d./]+\)|[¼-¾⅐-⅞]|[(\[][-+−$€£]?[\d.,]+(?:[)\]]|$))"
)
_PLAIN = re.compile(r"(-?[0-9]{1,30})(?:\.|$)([0-9]{0,30})")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9][0-9]{{0,2}}(?:[{other}'\s][0-9]{{3}})+(?:[{mark}][0-9]*)?")
    for mark, other in (".,", ",.")
}
_DATE = re.compile(r"0[0-9]+\s*/\s*[0-9]+|[0-9]+\s*/\s*0[0-9]+")
_SPREADSHEET_ERROR = re.compile(r"#(?:[A-Z/0]+[!?]|N/A|NV|##+)")
_MISSING = re.compile(
    r"|[-–—?.]+|<?na>?|n[./]\s?[ad]\.?|nd|nan|nat|null|none|missing|err(?:or)?|failed|bdl"
    r"|<\s?(?:lod|loq|dl)|[-+]?inf(?:inity)?",
    re.IGNORECASE,
)
TRUTH_VALUES = {"true": fmpq(1), "false": fmpq(0)}


def looks_numeric(cell: str) -> bool:
    """Whether the whole cell has the form of a number, with either decimal mark."""
    return bool(_NUMERIC.fullmatch(cell))


def begins_like_number(cell: str) -> bool:
    """Whether the cell is a number or may be meant as one, as `4;70`, `<0.1` and `0.5 mg` may."""
    return bool(_NUMBER_START.match(cell))


def is_missing(cell: str) -> bool:
    """Whether the cell is empty or stands for a value that is absent. `Na` is sodium."""
    return cell != "Na" and bool(_MISSING.fullmatch(cell) or _SPREADSHEET_ERROR.fullmatch(cell))


def _reading(cell: str, mark: str) -> fmpq | None:
    """The value if `mark` is the decimal mark."""
    other = "," if mark == "." else "."
    cell = cell if cell.isascii() else cell.translate(TYPOGRAPHY)
    if _GROUPED[mark].fullmatch(cell):
        cell = re.sub(rf"[{other}'\s]", "", cell)
    return None if other in cell else numeral(cell.replace(mark, "."))


def decimal_mark(cells: Iterable[str], separator: str) -> str | None:
    """The mark that the cells show to be in use, or None if they leave it open.

    It is a point unless there is a sign of decimal commas: a comma in a number, or semicolons between the cells.
    """
    texts = list(cells)
    if not any(looks_numeric(cell) for cell in texts if "," in cell):
        is_shown = (_shown_mark(cell) for cell in texts if "." in cell)
        return "." if separator != ";" or any(is_shown) or "." not in "".join(texts) else None
    shown = {_shown_mark(cell) for cell in set(texts) if "," in cell or "." in cell} - {None}
    return shown.pop() if len(shown) == 1 else None


def _shown_mark(cell: str) -> str | None:
    """The only decimal mark with which the cell is a number, if there is just one."""
    marks = [mark for mark in ".," if _reading(cell, mark) is not None]
    return marks[0] if len(marks) == 1 else None


class NotANumberError(InputError):
    """A cell is no number with any decimal mark. The caller knows its line, and so what to advise."""


def cell_value(cell: str, mark: str | None) -> fmpq:
    """The exact number in a cell. With no `mark`, the cell must have the same value with either."""
    if mark == "." and (plain := _PLAIN.fullmatch(cell)):  # This is nearly every cell, and several times quicker.
        return fmpq(int(plain[1] + plain[2]), 10 ** len(plain[2]))
    if _DATE.fullmatch(cell):
        raise InputError(
            f"{abridged(cell, 40)!r} looks like a date. Write a fraction without leading zeros, "
            "or choose other columns with inputs and outcome."
        )
    readings = [value for each in mark or ".," if (value := _reading(cell, each)) is not None]
    if not readings:
        raise NotANumberError(f"{abridged(cell, 40)!r} is not a number." if cell else "the cell is empty.")
    if readings[0] != readings[-1]:
        raise InputError(
            f'{cell!r} may be a decimal or a number of thousands. Say which with decimal = "," or decimal = ".".'
        )
    return readings[0]
