"""A set of variants, as a document for the students and another with the solutions."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from symkernel.errors import InputError
from symkernel.exercises.exercise import Exercise
from symkernel.exercises.formulas import prose
from symkernel.exercises.marking import Mark, mark
from symkernel.exercises.variants import TOPICS, require_topic, variants
from symkernel.problems import entries
from symkernel.typeset.document import Block, Document, Heading, PageBreak, Paragraph

MOST_VARIANTS, _LARGEST_SEED, _LARGEST_LIMIT = 10_000, 10**18, 1_000
MARKING_SECONDS = 10.0


class Sheet:
    """One variant. `blocks` are what a student gets, and `worked` adds the solution."""

    def __init__(self, topic: str, number: int, exercise: Exercise, origin: str) -> None:
        self.topic, self.number, self.exercise = topic, number, exercise
        title = f"{TOPICS[topic].title} – variant {number}"
        question = [Heading(title), *exercise.question.blocks]
        self.blocks: list[Block] = [*question, Heading("Reminder"), Paragraph(prose(exercise.reminder))]
        # The seed is printed only here: with it, a student could generate the solutions.
        self.worked: list[Block] = [*question, Heading(f"Solution ({origin})"), *exercise.solution.blocks]

    def mark(self, part: object, answer: object, seconds: object) -> Mark:
        letter = str(part).strip("() ").lower()
        if letter not in self.exercise.keys:
            raise InputError(f"there is no part {part!r}. This sheet has {', '.join(self.exercise.keys)}.")
        return mark(self.exercise.keys[letter], answer, entries.duration(seconds))


def make_sheets(topic: object, count: object, *, seed: object, max_denominator: object) -> list[Sheet]:
    label = require_topic(topic)
    with entries.about("variants"):
        wanted = entries.count(count, 1, MOST_VARIANTS)
    with entries.about("seed"):
        start = entries.count(seed, 0, _LARGEST_SEED)
    with entries.about("max_denominator"):
        limit = entries.count(max_denominator, 1, _LARGEST_LIMIT)
    found = list(islice(variants(label, seed=start, max_denominator=limit), wanted))
    if len(found) < wanted:
        fewer = f", or ask for at most {len(found):,}" if found else ""
        raise InputError(
            f"with denominators up to {limit}, {len(found):,} distinct variants of {label} were found, not {wanted:,}. "
            f"Allow a larger denominator{fewer}."
        )
    origin = f"seed {start}, denominators up to {limit}"
    return [Sheet(label, number, exercise, origin) for number, exercise in enumerate(found, start=1)]


def paged(pages: Sequence[Sequence[Block]]) -> Document:
    return Document("", [block for page in pages for block in (PageBreak(), *page)][1:])
