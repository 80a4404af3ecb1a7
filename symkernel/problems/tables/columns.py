"""Which columns of a table are the inputs, and which is the outcome."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symkernel.errors import InputError, abridged, suggestion
from symkernel.problems.tables.cells import TRUTH_VALUES, begins_like_number, is_missing, looks_numeric
from symkernel.problems.tables.headers import folded
from symkernel.problems.tables.layout import Layout

_REMARKS = re.compile(r"(?:remark|note|comment)s?", re.IGNORECASE)
_INDEX_NAMES = ("", "unnamed: 0")


def cells_of(place: int, layout: Layout) -> Iterator[str]:
    """The cells of a column, counted from 0."""
    return (row.cells[place] if place < len(row.cells) else "" for row in layout.rows)


def label(place: int, layout: Layout) -> str:
    """What the column is called in messages and in the record."""
    return abridged(" ".join(layout.names[place].split())) or f"column {place + 1}"


def occupied(layout: Layout) -> list[int]:
    """The columns that have a name or any content."""
    return [place for place, name in enumerate(layout.names) if name or any(cells_of(place, layout))]


def choose_columns(
    layout: Layout, inputs: Sequence[str] | None, outcome: str | None, *, has_outcome: bool
) -> tuple[list[int], int | None]:
    """The places of the inputs and of the outcome. By default the last column is the outcome and the others inputs."""
    chosen = None if inputs is None else [_place(name, layout) for name in inputs]
    last = None
    if has_outcome:
        last = _default_outcome(layout) if outcome is None else _place(outcome, layout)
    if chosen is None:
        others = [place for place in range(len(layout.names)) if place != last and any(cells_of(place, layout))]
        others = [place for place in others if not _is_remarks(place, layout)]
        chosen = [place for place in others if not _is_words(place, layout) and not _is_index(place, layout)]
    if not chosen:
        found = ", ".join(label(place, layout) for place in occupied(layout))
        raise InputError(
            f"it has no column left for the inputs. Its columns are: {abridged(found, 300)}. "
            "Name the inputs, or if the cells were not told apart, give the separator."
        )
    if last in chosen and outcome is None:
        raise InputError(
            f"{label(last, layout)} is an input, and as the last column also the outcome. Name the outcome."
        )
    return chosen, last


def _default_outcome(layout: Layout) -> int:
    """The place of the last column, unless that may not be what is meant. Remarks that are so named never are."""
    *others, last = occupied(layout)
    while others and _is_remarks(last, layout):
        last = others.pop()
    if not any(cells_of(last, layout)):
        doubt = "is empty"
    elif all(cell.lower() in TRUTH_VALUES for cell in cells_of(last, layout)):
        doubt = "holds truth values, which are read as 1 and 0 only if you choose it"
    elif _is_words(last, layout):
        doubt = "holds words"
    elif layout.header is not None and not layout.names[last]:
        doubt = "has no name in the header"
    else:
        return last
    numeric = [place for place in others if place in layout.shape.numeric]
    example = numeric[-1] if numeric else last
    key = f'"{label(example, layout)}"' if layout.names[example] else example + 1
    raise InputError(
        f"the outcome is in doubt: the last column ({label(last, layout)}) {doubt}. Name it, as in outcome = {key}."
    )


def _is_remarks(place: int, layout: Layout) -> bool:
    """Whether the header calls the column remarks, and it holds no number that could be data."""
    return bool(_REMARKS.fullmatch(layout.names[place])) and not any(map(looks_numeric, cells_of(place, layout)))


def _is_words(place: int, layout: Layout) -> bool:
    """Whether the column holds labels or remarks. One that may be numbers in disguise, such as `USD 5`, does not."""
    if any(map(begins_like_number, cells_of(place, layout))) or all(map(is_missing, cells_of(place, layout))):
        return False
    numbers = [[word for word in re.split(r"[\s=:]+", cell) if looks_numeric(word)] for cell in cells_of(place, layout)]
    is_counting = all(found == [str(count)] for count, found in enumerate(numbers, 1))
    return is_counting or 2 * sum(map(bool, numbers)) <= len(numbers)


def _is_index(place: int, layout: Layout) -> bool:
    """Whether this is the unnamed first column in which pandas and R number or label the rows."""
    if place or layout.header is None or folded(layout.names[0]) not in _INDEX_NAMES:
        return False
    if any(looks_numeric(cell) and not cell.isdecimal() for cell in cells_of(0, layout)):
        raise InputError(
            f"column 1 has no name on line {layout.header}, and its numbers are not row numbers. "
            "Say with inputs whether it is one of them, choosing columns by name or by number."
        )
    return True


def _place(name: str, layout: Layout) -> int:
    names = layout.names
    found = [place for place, known in enumerate(names) if known == name] or [
        place for place, known in enumerate(names) if folded(known) == folded(name)
    ]
    if len(found) > 1:
        raise InputError(
            f"columns {found[0] + 1} and {found[1] + 1} are both called {name!r}. Choose one by its number."
        )
    if found:
        return found[0]
    if name.strip().isdecimal() and len(name) < 10 and 1 <= int(name) <= len(names):
        return int(name) - 1
    if layout.header is None:
        raise InputError(
            f"it has no header, so no column {name!r}. Choose columns by number, from 1 to {len(names)}, "
            f"or set header = true if line {layout.rows[0].number} is one."
        )
    raise InputError(
        f"it has no column {name!r}. Its header, on line {layout.header}, is: {abridged(', '.join(names), 300)}."
        f"{suggestion(name, names)}"
    )
