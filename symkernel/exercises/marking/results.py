"""The marks of a class, and the table that a lecturer opens in a spreadsheet."""

from __future__ import annotations

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from symkernel.errors import InputError
from symkernel.exercises.marking.marks import Mark
from symkernel.problems.storage import PathLike, write

# A spreadsheet that is set to semicolons or tabs starts a cell after those too, whatever the quotes say.
_FORMULA_START = re.compile(r"""(^|[;\t\n\r])(?=[\s"]{0,99}[-=+@－＝＋＠]|[\s"]{100})""")


@dataclass(frozen=True)
class StudentMarks:
    """One row. `earned` lacks the parts that are set aside, and `out_of` is None if the variant is not known."""

    student: str
    variant: str
    answers: Mapping[str, str]
    marks: Mapping[str, Mark]
    earned: Mapping[str, Decimal]
    out_of: Decimal | None
    notes: Sequence[str]
    extras: Sequence[str]

    @property
    def total(self) -> Decimal:
        """What has been earned so far."""
        return sum(self.earned.values(), Decimal(0))

    @property
    def set_aside(self) -> list[str]:
        return [letter for letter, mark in self.marks.items() if mark.is_set_aside]

    @property
    def feedback(self) -> str:
        letters: dict[str, list[str]] = {}
        for letter, mark in self.marks.items():
            if not mark:
                letters.setdefault("set aside: " * mark.is_set_aside + mark.reason, []).append(f"({letter})")
        return " ".join([*self.notes, *(f"{' '.join(own)} {reason}" for reason, own in letters.items())])


@dataclass(frozen=True, repr=False)
class ClassMarks:
    """The rows, in the order of the answers. `sources` are the files that they were made from."""

    rows: Sequence[StudentMarks]
    letters: Sequence[str]
    extras: Sequence[str]
    sources: Sequence[Path]

    def __iter__(self) -> Iterator[StudentMarks]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        counts = Counter("aside" if own.is_set_aside else own.status for row in self for own in row.marks.values())
        incomplete, noted = sum(bool(row.set_aside) for row in self), sum(bool(row.notes) for row in self)
        text = f"{len(self):,} row{'s' * (len(self) != 1)}: {counts['right']:,} answers right"
        text += f", {counts['wrong']:,} wrong or blank, {counts['aside']:,} set aside for you."
        text += f" Incomplete totals: {incomplete:,}." * bool(incomplete)
        return text + f" Rows whose student or variant needs a look: {noted:,}." * bool(noted)

    def csv(self) -> str:
        """Comma-separated text, in which no cell is a formula."""
        own = ["student", "variant", *self.letters, "total", "out of", "feedback", "set aside"]
        table = [[*own, *(f"{name} (input)" if name.lower() in own else name for name in self.extras)]]
        for row in self:
            earned = [_shown(row.earned.get(letter)) or "?" * (letter in row.marks) for letter in self.letters]
            total = _shown(row.total) + " (incomplete)" * bool(row.set_aside)
            aside = " | ".join(
                f"({letter}) {row.answers[letter]}" for letter in row.set_aside if row.answers.get(letter)
            )
            table.append(
                [row.student, row.variant, *earned, total, _shown(row.out_of), row.feedback, aside, *row.extras]
            )
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(map(_inert, cells) for cells in table)
        return text.getvalue()

    def save(self, path: PathLike) -> Path:
        """Write the table. The key and the answers are never replaced."""
        require_new(path, self.sources)
        return write(path, self.csv())


def require_new(path: PathLike, sources: Sequence[PathLike]) -> None:
    for source in sources:
        if os.path.exists(path) and os.path.exists(source) and os.path.samefile(path, source):
            raise InputError(f"the marks would replace {source}. Name another file, such as marks.csv.")
    if Path(path).suffix.lower() not in (".csv", ".txt", ""):
        raise InputError(f"the marks are comma-separated text, which {path} does not suggest. Name a .csv file.")


def _shown(marks: Decimal | None) -> str:
    return "" if marks is None else f"{marks.normalize():f}"


def _inert(cell: str) -> str:
    """The cell with an apostrophe before whatever could start a formula, and without control characters."""
    cell = "".join(own if own.isprintable() or own == "\n" else " " for own in cell)
    return cell if re.fullmatch(r"-[0-9.]+", cell) else _FORMULA_START.sub(r"\1'", cell)
