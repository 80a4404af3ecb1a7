"""The record of what was read from a table, and what was not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Reason = Literal["separator", "title", "comment", "rule", "units", "note"]


class Skipped(NamedTuple):
    """A line that is neither blank, the header nor a row."""

    line: int
    reason: Reason


@dataclass(frozen=True)
class Table:
    """The lines and columns of a file that a problem was read from. Lines count from 1, as in an editor.

    Point t is from line `rows[t - 1]`. `header` is the header's line, if there is one. A column without a name is
    called by its number, as in "column 3".
    """

    file: str
    rows: tuple[int, ...] = field(repr=False)
    header: int | None
    inputs: tuple[str, ...]
    outcome: str | None
    skipped: tuple[Skipped, ...]
    unused: tuple[str, ...]

    def __str__(self) -> str:
        """One line that names the lines and columns used, and all the others that hold anything."""
        span = _lines(range(self.rows[0], self.rows[-1] + 1))
        parts = [f"{self.file}: {len(self.rows):,} {'row' if len(self.rows) == 1 else 'rows'}"]
        parts.append(f"inputs: {', '.join(self.inputs)}")
        if self.outcome is not None:
            parts.append(f"outcome: {self.outcome}")
        if self.unused:
            parts.append(f"unused: {', '.join(self.unused)}")
        parts.append(f"read from {span}, " + ("no header" if self.header is None else f"header on line {self.header}"))
        by_reason: dict[Reason, list[int]] = {}
        for line, reason in self.skipped:
            by_reason.setdefault(reason, []).append(line)
        if by_reason:
            parts.append("skipped: " + ", ".join(f"{_lines(lines)} ({reason})" for reason, lines in by_reason.items()))
        return "; ".join(parts)


def _lines(numbers: Sequence[int]) -> str:
    """Rising line numbers in words, such as "lines 1-3, 7"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    listed = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
    return f"line {listed}" if len(numbers) == 1 else f"lines {listed}"
