"""Marking a class: each row of a table of answers against its variant's keys."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from functools import partial
from pathlib import Path

from symkernel import limits
from symkernel.counting import counted
from symkernel.deadline import OutOfTimeError
from symkernel.errors import InputError, SymkernelError, abridged
from symkernel.exercises.marking.answer_tables import AnswerTable, Row, read_answers, shifted
from symkernel.exercises.marking.key_files import KeyFile
from symkernel.exercises.marking.marks import Key, Mark, mark
from symkernel.exercises.marking.refutations import CounterexampleKey, KernelKey
from symkernel.exercises.marking.results import ClassMarks, StudentMarks
from symkernel.exercises.marking.values import ValueKey
from symkernel.exercises.marking.wording import is_blank
from symkernel.problems import entries
from symkernel.problems.storage import PathLike, read_text
from symkernel.workers.pool import bounded

_VARIANT = re.compile(r"'?(?:v|variant|version|no\.?|#)? ?([0-9]{1,9}(?:,0{1,2}|\.\d*)?(?:E\+0\d)?)", re.IGNORECASE)
_MOST_VARIANTS_COMPARED, _LONGEST_CUT = 300, 8


def mark_class(key: PathLike, answers: PathLike, *, rounded: object = 0, seconds: float | None = 5) -> ClassMarks:
    """The marks for a table with the columns student, variant, a, b, …, by the key file of their sheets.

    An answer that is right but rounded earns the share `rounded` of its marks. Each answer gets `seconds`.
    """
    with entries.about("rounded"):
        if (share := entries.rational(rounded)) is None or not 0 <= share <= 1:
            raise InputError("a share from 0 to 1 is needed, such as 0.5.")
    keys, text = KeyFile(key), read_text(answers, limits.CLASS_BYTES)
    with entries.about(str(answers)):
        table = read_answers(text, keys.letters)
        if not table.has_variants and len(keys.numbers) > 1:
            raise InputError("it has no column 'variant'. Add one with the number on each student's sheet.")
    marker = _Marker(keys, table, Decimal(int(share.p)) / int(share.q), entries.duration(seconds))
    rows = list(map(marker.marked, counted(table.rows, "rows")))
    return ClassMarks(rows, keys.letters, table.extras, [Path(key).absolute(), Path(answers).absolute()])


class _Marker:
    def __init__(self, keys: KeyFile, table: AnswerTable, share: Decimal, seconds: float | None) -> None:
        self._keys, self._table, self._share, self._seconds = keys, table, share, seconds
        self._numbers = set(keys.numbers)
        self._students = Counter(_folded(row.student) for row in table.rows)
        self._known: dict[tuple[int, str, str], Mark] = {}

    def marked(self, row: Row) -> StudentMarks:
        notes, number = self._notes_on_student(row), self._number(row)
        if number is None:
            fault = f"the key has no variant {abridged(row.variant, 20)!r}." if row.variant else "no variant is given."
            unmarked = dict.fromkeys(self._keys.letters, Mark("unreadable", row.fault or fault))
            notes.append(f"Check line {row.line.number} of the answers.")
            return StudentMarks(row.student, row.variant, row.answers, unmarked, {}, None, notes, row.extras)
        keys = self._keys.variant(number).keys
        marks = {letter: self._mark(number, letter, row) for letter in keys}
        if fault := row.fault or self._cut_list(row, keys, marks):
            marks = dict.fromkeys(keys, Mark("unreadable", fault))
            notes.append(f"Check line {row.line.number} of the answers.")
        elif other := self._other_variant(row, number, marks):
            notes.append(other)
        worth = {letter: Decimal(str(key.marks)) for letter, key in keys.items()}
        earned = {
            letter: worth[letter] if own else round(worth[letter] * self._share * own.is_rounded, 4)
            for letter, own in marks.items()
            if not own.is_set_aside
        }
        out_of = sum(worth.values(), Decimal(0))
        return StudentMarks(row.student, str(number), row.answers, marks, earned, out_of, notes, row.extras)

    def _notes_on_student(self, row: Row) -> list[str]:
        if not row.student:
            return [f"No student is named on line {row.line.number}."]
        count = self._students[_folded(row.student)]
        return [f"This student has {count} rows."] if count > 1 else []

    def _number(self, row: Row) -> int | None:
        if not row.variant and len(self._numbers) == 1:
            return min(self._numbers)
        found = _VARIANT.fullmatch(unicodedata.normalize("NFKC", row.variant))
        value = Decimal(found[1].replace(",", ".")) if found else None
        return int(value) if value is not None and value in self._numbers else None

    def _mark(self, number: int, letter: str, row: Row) -> Mark:
        if letter not in row.answers:
            return Mark("unreadable", "the table has no column for it.")
        if (asked := (number, letter, row.answers[letter])) not in self._known:
            self._known[asked] = mark(self._keys.variant(number).keys[letter], row.answers[letter], self._seconds)
        return self._known[asked]

    def _cut_list(self, row: Row, keys: Mapping[str, Key], marks: Mapping[str, Mark]) -> str:
        """The fault of a row in which an answer without brackets or quotes may have run into the next cells."""
        separator, cells = self._table.separator, row.line.cells
        unquoted = re.sub(rf"\s*{re.escape(separator)}\s*", separator, row.line.text)
        for letter, key in keys.items():
            text = row.answers.get(letter, "")
            if marks[letter] or is_blank(text) or text not in cells or separator not in ",;":
                continue
            start = cells.index(text)
            longer = [separator.join(cells[start:end]) for end in range(start + 2, len(cells) + 1)[:_LONGEST_CUT]]
            longer = [own for own in longer if own in unquoted and not own.endswith(separator)]
            if longer and '"' not in unquoted and marks[letter].reason.endswith("not a single value."):
                return shifted(separator)
            if any(mark(key, own, self._seconds) for own in longer if _may_hold_separator(key, own)):
                return shifted(separator)
        return ""

    def _other_variant(self, row: Row, number: int, marks: Mapping[str, Mark]) -> str:
        """A note if the wrong values fit another sheet. One number may do so by chance, so it takes more."""
        keys = self._keys.variant(number).keys
        values = {own: row.answers[own] for own in marks if isinstance(keys[own], ValueKey) and own in row.answers}
        values = {own: text for own, text in values.items() if not marks[own].is_set_aside and not is_blank(text)}
        wrong = [own for own in values if not marks[own] and not marks[own].is_rounded]
        # Whoever has most values right has the right sheet.
        if len(wrong) < 2 or 2 * len(wrong) < len(values):
            return ""
        others = [self._keys.variant(own) for own in self._keys.numbers[:_MOST_VARIANTS_COMPARED] if own != number]
        answers = {own: values[own] for own in wrong}
        try:
            found = bounded(partial(_fitting, answers, {own.number: own.keys for own in others}), self._seconds)
        except (OutOfTimeError, SymkernelError):
            return ""
        parts = " ".join(f"({own})" for own in found[1])
        return f"{parts} would be right for variant {found[0]}: check the variant's number." if found[1] else ""


def _may_hold_separator(key: Key, text: str) -> bool:
    if isinstance(key, ValueKey):
        return bool(key.shape or re.fullmatch(r"-?\d+,\d+", text))
    return isinstance(key, KernelKey | CounterexampleKey)


def _fitting(answers: Mapping[str, str], variants: Mapping[int, Mapping[str, Key]]) -> tuple[int, list[str]]:
    """A variant for which at least two of the answers, and all but one, are right; and their letters."""
    for number, keys in variants.items():
        right: list[str] = []
        for tried, (letter, text) in enumerate(answers.items(), start=1):
            if isinstance(key := keys.get(letter), ValueKey) and key.accepts(text):
                right.append(letter)
            if tried - len(right) > min(1, len(answers) - 2):
                break
        else:
            return number, right
    return 0, []


def _folded(student: str) -> str:
    return " ".join(student.casefold().split())
