"""Points and outcomes from the columns of a table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq

from symkernel.errors import InputError, abridged, suggestion
from symkernel.files.cells import cell_value, decimal_mark, is_missing
from symkernel.files.layout import Layout, find_layout, folded

_ROW_NUMBERS = ("", "unnamed: 0")


class Columns(NamedTuple):
    """The names of the columns that were used."""

    inputs: tuple[str, ...]
    outcome: str | None


class Data(NamedTuple):
    points: list[list[fmpq]]
    outcomes: list[fmpq] | None
    description: str
    columns: Columns


def read_table(
    text: str,
    inputs: Sequence[str] | None,
    outcome: str | None,
    *,
    decimal: str | None = None,
    has_outcome: bool = True,
) -> Data:
    """Columns are chosen by name, or by number from 1. By default the last is the outcome and the others are inputs."""
    wanted = [name for name in (*(inputs or ()), outcome) if name is not None and not name.strip().isdecimal()]
    layout = find_layout(text, wanted)
    words = [place for place in range(layout.width) if _is_words(place, layout)] if None in (inputs, outcome) else []
    final = max((place for place in range(layout.width) if place not in words), default=0)
    last = None if not has_outcome else final if outcome is None else _place(outcome, layout)
    if inputs is None:
        is_numbered = layout.header is not None and folded(layout.header[0]) in _ROW_NUMBERS
        filled = {place for _, cells in layout.rows for place, cell in enumerate(cells) if cell}
        named = {place for place, name in enumerate(layout.header or ()) if name}
        places = [
            place
            for place in range(is_numbered, layout.width)
            if place != last and place in (filled | named).difference(words)
        ]
    else:
        places = [_place(name, layout) for name in inputs]
    if not places:
        raise InputError("it has no column left for the inputs. It needs one or more, and one for the outcome.")
    if last in places and outcome is None:
        raise InputError(
            f"{_label(last, layout)} is an input, and as the last column also the outcome. Name the outcome."
        )
    mark = decimal or decimal_mark(cell for _, cells in layout.rows for cell in cells)
    columns = [_column(place, layout, mark) for place in places]
    names, name = tuple(_label(place, layout) for place in places), None if last is None else _label(last, layout)
    description = f"{len(layout.rows):,} rows; inputs: {', '.join(names)}" + (f"; outcome: {name}" if name else "")
    if unused := [_label(place, layout) for place in words if inputs is None or place > final]:
        description += f"; left out, as words: {', '.join(unused)}"
    return Data(
        list(map(list, zip(*columns))),
        None if last is None else _column(last, layout, mark),
        description,
        Columns(names, name),
    )


def _is_words(place: int, layout: Layout) -> bool:
    """Remarks or labels. A column with a digit anywhere may be numbers in disguise, and is never passed over."""
    cells = [cells[place] for _, cells in layout.rows[:: max(1, len(layout.rows) // 1000)] if place < len(cells)]
    return not any(map(str.isdigit, "".join(cells))) and not all(map(is_missing, cells))


def _label(place: int, layout: Layout) -> str:
    return abridged(layout.header[place]) if layout.header and layout.header[place] else f"column {place + 1}"


def _place(name: str, layout: Layout) -> int:
    header = layout.header or []
    found = [i for i, known in enumerate(header) if known == name] or [
        i for i, known in enumerate(header) if folded(known) == folded(name)
    ]
    if len(found) > 1:
        raise InputError(
            f"columns {found[0] + 1} and {found[1] + 1} are both called {name!r}. Choose one by its number."
        )
    if found:
        return found[0]
    if name.strip().isdecimal() and len(name) < 10 and 1 <= int(name) <= layout.width:
        return int(name) - 1
    if not header:
        raise InputError(
            f"it has no header, so no column {name!r}. Choose columns by number, from 1 to {layout.width}."
        )
    raise InputError(
        f"it has no column {name!r}. Its header is: {abridged(', '.join(header), 300)}.{suggestion(name, header)}"
    )


def _column(place: int, layout: Layout, mark: str | None) -> list[fmpq]:
    known: dict[str, fmpq] = {}
    values = []
    for line, cells in layout.rows:
        cell = cells[place] if place < len(cells) else ""
        if cell not in known:
            try:
                known[cell] = cell_value(cell, mark)
            except InputError as error:
                name = f" ({_label(place, layout)})" if layout.header else ""
                raise type(error)(f"row {line}, column {place + 1}{name}: {error}") from None
        values.append(known[cell])
    return values
