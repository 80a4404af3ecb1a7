"""Rows that sum up the others, and would pass for data."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from symkernel.errors import InputError
from symkernel.language.numerals import numeral
from symkernel.problems.tables.lines import Line
from symkernel.problems.tables.shape import Shape


def _label(words: str) -> re.Pattern[str]:
    """A pattern for one of the words as a whole label, such as `Grand total:`, `**Mean**` or `Sum (kg)`."""
    before, after = r"[\W_]*(?:(?:grand|overall|column|weighted|sample) )?", r"s?(?: ?[(±].*)?[\W_]*"
    return re.compile(f"{before}(?:{words}){after}", re.IGNORECASE)


_TOTAL = _label(r"(?:sub-? ?)?total")
_CENTRE = _label(r"sum|mean|average|avg|median|summe|gesamt|mittelwert|somme|moyenne|σ|∑")
_OTHER = _label(
    r"all|overall|summary|s\.?d|std|st(?:d|andard)?[. _]*(?:dev(?:iation)?|err(?:or)?)|variance|m(?:in|ax)imum"
    r"|(?:total|sum|mean|average|median)[ _].*|.* (?:total|mean|average)"
)
# Alone, each of these may well be a name or a code.
_DOUBTFUL = _label(r"min|max|n|count|se|sem|cv|var|range|mode|iqr|q[13]|(?:25|50|75)%")
_FOOT = 10


def refuse_summaries(rows: Sequence[Line], shape: Shape) -> None:
    """Refuse summaries at the foot, however many. A total is refused anywhere, and a mean near the foot."""

    def is_summary(row: Line) -> bool:
        # Remarks follow the numbers, and "mean of two runs" there does not make the row a summary.
        return _has(row.cells, _TOTAL, _CENTRE) or _has(row.cells[: max(shape.numeric) + 1], _OTHER)

    foot = list(takewhile(lambda row: is_summary(row) or _has(row.cells[:1], _DOUBTFUL), reversed(rows)))
    labels = {row.cells[0] for row in foot}
    found = foot if any(map(is_summary, foot)) or (len(labels) > 1 and len(foot) < len(rows)) else []
    found += [row for row in rows[-_FOOT:] if _has(row.cells[:1], _CENTRE)]
    found += [row for row in rows if _TOTAL.fullmatch(row.cells[0])]
    if _is_unlabelled_total(rows, shape):
        found.append(rows[-1])
    if found:
        first, *others = (row for _, row in sorted({row.number: row for row in found}.items()))
        more = f", and so do {len(others):,} more, down to line {others[-1].number}" if others[1:] else ""
        if len(others) == 1:
            more = f", and so does line {others[0].number}"
        raise InputError(
            f"{first.named} looks like a summary of the other rows{more}. Remove summaries; give data another label."
        )


def _is_unlabelled_total(rows: Sequence[Line], shape: Shape) -> bool:
    """Whether the last row is the only one without a label, and ends in the sum of the numbers above."""
    if len(rows) < 3 or rows[-1].cells[0] or not all(row.cells[0] for row in rows[:-1]):
        return False
    *parts, total = (numeral(shape.values(row)[-1].replace(",", ".")) for row in rows)
    return total is not None and total == sum(part for part in parts if part is not None)


def _has(cells: Sequence[str], *labels: re.Pattern[str]) -> bool:
    return any(label.fullmatch(cell) for cell in cells if len(cell) < 60 for label in labels)
