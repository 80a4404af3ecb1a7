"""Exercise sheets in any number of distinct variants, with worked solutions and exact marking.

>>> sheets = symkernel.exercises.generate("norms", variants=2)
>>> sheet = sheets.variant(2)
>>> sheet.mark("a", sheet.answers["a"] + " + 0/7")
right
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from symkernel.errors import InputError
from symkernel.exercises import sheets as _sheets
from symkernel.exercises.files import Files, choose_files, save_sheets
from symkernel.exercises.marking import ClassMarks, Mark, mark_class
from symkernel.exercises.moodle import Quiz
from symkernel.exercises.variants import TOPICS
from symkernel.problems import entries
from symkernel.problems.storage import PathLike
from symkernel.typeset.document import Document
from symkernel.typeset.writers import as_markdown, as_tex

__all__ = ["ClassMarks", "Mark", "Sheets", "Variant", "generate", "mark_class", "topics"]

topics = tuple(TOPICS)


class _Pages:
    def __init__(self, sheets: Sequence[_sheets.Sheet]) -> None:
        self._sheets = sheets

    def _document(self, solutions: bool) -> Document:
        return _sheets.paged([sheet.worked if solutions else sheet.blocks for sheet in self._sheets])

    def latex(self, *, solutions: bool = False) -> str:
        return as_tex(self._document(solutions))

    def markdown(self, *, solutions: bool = False) -> str:
        return as_markdown(self._document(solutions))

    def moodle(self) -> str:
        """The questions and their solutions as Moodle XML."""
        return Quiz(self._sheets).xml()

    def save(
        self, path: PathLike | None = None, *, solutions: PathLike | None = None, key: PathLike | None = None
    ) -> Files:
        """Write the sheets, the solutions and the key. Only a file that is named here is replaced."""
        return save_sheets(self._sheets, choose_files(self._sheets[0].topic, path, solutions, key))

    _repr_markdown_ = __str__ = markdown


class Variant(_Pages):
    """One student's sheet. `data` has what it gives, and `answers` a right answer to each part, as text."""

    def __init__(self, sheet: _sheets.Sheet) -> None:
        super().__init__([sheet])
        self.topic, self.number, self.data = sheet.topic, sheet.number, sheet.data
        self.answers = {letter: key.answer for letter, key in sheet.exercise.keys.items()}

    def mark(self, part: str, answer: Any, *, seconds: float | None = _sheets.MARKING_SECONDS) -> Mark:
        """The answer is text, numbers or SymPy. Anything exactly equal is right, and so is any counterexample."""
        from symkernel.api.incoming import Reader  # It loads SymPy, which the command line has no use for.

        try:
            plain = Reader().plain(answer)
        except InputError as error:
            return Mark("unreadable", str(error))
        return self._sheets[0].mark(part, plain, seconds)

    def __repr__(self) -> str:
        return f"<Variant {self.number} of {self.topic}>"


class Sheets(_Pages):
    """Variants of one topic or template, one to a page."""

    def variant(self, number: int) -> Variant:
        """By the number on its page, which starts at 1."""
        with entries.about("variant"):
            return Variant(self._sheets[entries.count(number, 1, len(self)) - 1])

    def __iter__(self) -> Iterator[Variant]:
        return map(Variant, self._sheets)

    def __len__(self) -> int:
        return len(self._sheets)

    def __repr__(self) -> str:
        return f"<Sheets on {self._sheets[0].topic}: variants 1 to {len(self)}>"


def generate(topic: str | PathLike, *, variants: int = 1, seed: int = 0, max_denominator: int | None = None) -> Sheets:
    """The topic is one of `topics`, or the path of a template.

    `max_denominator` bounds every fraction of a topic (by default 12), and those in a template's answers (50).
    """
    return Sheets(_sheets.make_sheets(topic, variants, seed=seed, max_denominator=max_denominator))
