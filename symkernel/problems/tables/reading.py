"""Points and outcomes from the text of a table."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from flint import fmpq

from symkernel.errors import InputError
from symkernel.exact.numbers.threads import rare_collections
from symkernel.problems.tables.cells import TRUTH_VALUES, NotANumberError, cell_value, decimal_mark, is_missing
from symkernel.problems.tables.columns import cells_of, choose_columns, label, occupied
from symkernel.problems.tables.layout import Layout, find_layout
from symkernel.problems.tables.lines import Line
from symkernel.problems.tables.record import Table
from symkernel.problems.tables.separators import SPACES, hides_separator
from symkernel.problems.tables.shape import has_number


class Data(NamedTuple):
    points: list[list[fmpq]]
    outcomes: list[fmpq] | None
    table: Table


@rare_collections()
def read_table(
    text: str,
    inputs: Sequence[str] | None,
    outcome: str | None,
    *,
    file: str = "the table",
    header: bool | int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    has_outcome: bool = True,
) -> Data:
    """The exact numbers of a table, and the record of where they stood. Columns go by name, or by number from 1."""
    wanted = [name for name in (*(inputs or ()), outcome) if name is not None]
    layout = find_layout(text, wanted, header=header, separator=separator, decimal=decimal)
    _refuse_ragged(layout)
    places, last = choose_columns(layout, inputs, outcome, has_outcome=has_outcome)
    mark = decimal or decimal_mark(chain.from_iterable(row.cells for row in layout.rows), layout.shape.separator)
    columns = [_column(place, layout, mark) for place in places]
    table = Table(
        file=file,
        rows=tuple(row.number for row in layout.rows),
        header=layout.header,
        inputs=tuple(label(place, layout) for place in places),
        outcome=None if last is None else label(last, layout),
        skipped=tuple(layout.skipped),
        unused=tuple(label(place, layout) for place in occupied(layout) if place != last and place not in places),
    )
    return Data(list(map(list, zip(*columns))), None if last is None else _column(last, layout, mark), table)


def _refuse_ragged(layout: Layout) -> None:
    """A cell too many or too few shifts the others into the wrong columns. Only remarks at the end may be left off."""
    width, needed = len(layout.names), max(layout.shape.numeric) + 1
    for row in layout.rows:
        if len(row.cells) > width or row.length < needed:
            count = len(row.cells) if len(row.cells) > width else row.length
            fix = "Correct it or remove it."
            if count > width and layout.shape.separator == ",":
                fix = "Put a cell that has a comma in quotes, or separate the cells with semicolons."
            elif count > width and layout.shape.separator == SPACES:
                fix = "Put a cell that has a space in quotes."
            cells = "1 cell" if count == 1 else f"{count} cells"
            raise InputError(f"{row.named} has {cells}, where the table has {width}. {fix}{_doubt(row, layout)}")


def _column(place: int, layout: Layout, mark: str | None) -> list[fmpq]:
    if all(cell.lower() in TRUTH_VALUES for cell in cells_of(place, layout)):
        return [TRUTH_VALUES[cell.lower()] for cell in cells_of(place, layout)]
    known: dict[str, fmpq] = {}
    values = []
    for row, cell in zip(layout.rows, cells_of(place, layout)):
        if (value := known.get(cell)) is None:
            try:
                value = known[cell] = cell_value(cell, mark)
            except NotANumberError as error:
                fix = "Correct it, remove the line, or choose other columns with inputs and outcome."
                raise InputError(f"{_where(row, place, layout)}: {error} {fix}{_doubt(row, layout)}") from None
            except InputError as error:
                raise type(error)(f"{_where(row, place, layout)}: {error}") from None
        values.append(value)
    return values


def _where(row: Line, place: int, layout: Layout) -> str:
    name = f" ({label(place, layout)})" if layout.names[place] else ""
    return f"line {row.number}, column {place + 1}{name}"


def _doubt(row: Line, layout: Layout) -> str:
    """A sentence that names the key to set if a faulty row is really something else, or nothing."""
    if any(map(hides_separator, row.cells)):
        return f" The cells were split at {layout.shape.separator!r}; if that is wrong, give the separator."
    if row is layout.rows[0] and layout.header is None:
        heading = next((line for line in layout.rows[:20] if not layout.shape.is_row(line)), row)
        return f" If line {heading.number} is the header, set header = {heading.number}."
    if not has_number(row) and not all(map(is_missing, layout.shape.values(row))):
        return f" If it is a note, start it with #; if it is the header, set header = {row.number}."
    if row is layout.rows[0] and not any(map(is_missing, layout.shape.values(row))):
        return f" If it is the header, set header = {row.number}."
    if row is layout.rows[-1] and len(row.cells) != layout.shape.width:
        return " If it is a note, start it with #."
    return ""
