"""The numbers in a table's cells, where a comma or a point may be a decimal mark or may group thousands."""

from __future__ import annotations

import re
from collections.abc import Iterable

from flint import fmpq

from symkernel.errors import InputError, abridged
from symkernel.syntax.numerals import TYPOGRAPHY, numeral

_NUMERIC = re.compile(
    r"[-+−–]?\s*(?:[0-9][0-9.,'\u00a0\u202f]*|[.,][0-9]+)(?<!,)(?:[eE][-+−]?[0-9]+)?(?:\s*[/⁄]\s*[0-9.]+)?"
)
_PLAIN = re.compile(r"(-?[0-9]{1,30})(?:\.|$)([0-9]{0,30})")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9][0-9]{{0,2}}(?:[{other}'\s][0-9]{{3}})+(?:[{mark}][0-9]*)?")
    for mark, other in (".,", ",.")
}
SPREADSHEET_ERROR = re.compile(r"#(?:[A-Z/0]+[!?]|N/A|NV|##+)")
_MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "--", "?", ".", "inf", "-inf"}


def looks_numeric(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING or bool(SPREADSHEET_ERROR.fullmatch(cell))


def _reading(cell: str, mark: str) -> fmpq | None:
    """The value if `mark` is the decimal mark."""
    other = "," if mark == "." else "."
    cell = cell if cell.isascii() else cell.translate(TYPOGRAPHY)
    if _GROUPED[mark].fullmatch(cell):
        cell = re.sub(rf"[{other}'\s]", "", cell)
    return None if other in cell else numeral(cell.replace(mark, "."))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that the cells show to be in use: "." unless a comma occurs, and None if they leave it open."""
    texts = list(cells)
    if not any("," in cell and looks_numeric(cell) for cell in texts):
        return "."
    marked = [cell for cell in set(texts) if ("," in cell or "." in cell) and looks_numeric(cell)]
    shown = {
        mark
        for cell in marked
        for mark, other in (".,", ",.")
        if _reading(cell, other) is None and _reading(cell, mark) is not None
    }
    return shown.pop() if len(shown) == 1 else None


def cell_value(cell: str, mark: str | None) -> fmpq:
    if mark == "." and (plain := _PLAIN.fullmatch(cell)):  # nearly every cell, and several times quicker
        return fmpq(int(plain[1] + plain[2]), 10 ** len(plain[2]))
    readings = [value for each in mark or ".," if (value := _reading(cell, each)) is not None]
    if not readings:
        problem = "the cell is empty" if not cell else f"{abridged(cell, 40)!r} is not a number"
        raise InputError(f"{problem}. Correct it, remove the row, or choose other columns with inputs and outcome.")
    if readings[0] != readings[-1]:
        raise InputError(
            f'{cell!r} may be a decimal or a number of thousands. Say which with decimal = "," or decimal = ".".'
        )
    return readings[0]
