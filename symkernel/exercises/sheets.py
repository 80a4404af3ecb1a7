"""A set of variants, as a document for the students and another with the solutions."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from symkernel.errors import InputError
from symkernel.exercises.exercise import Exercise
from symkernel.exercises.marking import Mark, how_to_type, mark
from symkernel.exercises.templates import variants as templates
from symkernel.exercises.templates.reading import LARGEST_LIMIT, Template, read_template
from symkernel.exercises.variants import TOPICS, require_topic, variants
from symkernel.language.text import text_of
from symkernel.problems import entries
from symkernel.typeset.document import Block, Display, Document, Heading, Inset, PageBreak, Paragraph

MOST_VARIANTS, _LARGEST_SEED = 10_000, 10**18
MARKING_SECONDS = 10.0
# A topic builds its data to fit the limit. A template can only drop draws, so its limit is wider.
_TOPIC_LIMIT, _TEMPLATE_LIMIT = 12, 50


class Source(NamedTuple):
    """A topic or a template. Files are called after its `name`, unless the user names them."""

    name: str
    title: str
    template: Template | None = None


def source_of(subject: object) -> Source:
    """A topic's name is that topic, and any other text that looks like a path is a template's."""
    is_path = isinstance(subject, str) and subject not in TOPICS and not set(subject).isdisjoint("./\\")
    if isinstance(subject, PathLike) or is_path:
        template = read_template(Path(str(subject)))
        return Source(template.path.stem, template.title, template)
    topic = require_topic(subject)
    return Source(topic, TOPICS[topic].title)


class Sheet:
    """One variant. `blocks` are what a student gets, and `worked` adds the solution."""

    def __init__(self, source: Source, number: int, exercise: Exercise, origin: str) -> None:
        self.topic, self.title, self.number = source.name, source.title, number
        self.exercise, self.origin, self._has_own_notation = exercise, origin, source.template is not None

    @property
    def blocks(self) -> list[Block]:
        reminder = [Heading("Reminder"), *self.exercise.definitions] if self.exercise.definitions else []
        return self._page([*reminder, Heading("Typing your answers"), Paragraph([how_to_type(self.exercise.keys)])])

    @property
    def worked(self) -> list[Block]:
        # The seed is printed only here: with it, a student could generate the solutions.
        return self._page([Heading(f"Solution ({self.origin})"), *self.exercise.solution.blocks])

    def _page(self, rest: list[Block]) -> list[Block]:
        question = self.exercise.question
        body = [*question.blocks, *rest]
        if self._has_own_notation:
            body = [Inset(Document("", body, question.notation))]
        return [Heading(f"{self.title} – variant {self.number}"), *body]

    @property
    def data(self) -> str:
        """What sets this variant apart, as plain text: its displays and listed formulas, and any other values."""
        drawn = ", ".join(f"{name} = {value}" for name, value in self.exercise.drawn.items())
        return "; ".join(filter(None, [*map(_plain_text, self.exercise.question.blocks), drawn]))

    def mark(self, part: object, answer: object, seconds: object) -> Mark:
        letter = str(part).strip("() ").lower()
        if letter not in self.exercise.keys:
            raise InputError(f"there is no part {part!r}. This sheet has {', '.join(self.exercise.keys)}.")
        return mark(self.exercise.keys[letter], answer, entries.duration(seconds))


def make_sheets(
    subject: object, count: object, *, seed: object, max_denominator: object = None, solved: bool = True
) -> list[Sheet]:
    """The subject is a Source, or what names one. Marking needs no solutions."""
    source = subject if isinstance(subject, Source) else source_of(subject)
    with entries.about("variants"):
        wanted = entries.count(count, 1, MOST_VARIANTS)
    with entries.about("seed"):
        start = entries.count(seed, 0, _LARGEST_SEED)
    with entries.about("max_denominator"):
        usual = _TOPIC_LIMIT if source.template is None else source.template.max_denominator or _TEMPLATE_LIMIT
        limit = usual if max_denominator is None else entries.count(max_denominator, 1, LARGEST_LIMIT)
    if source.template is None:
        found = _of_topic(source.name, wanted, start, limit)
    else:
        drawn = templates.variants(source.template, wanted, seed=start, max_denominator=limit)
        found = [variant.solved() if solved else variant.exercise for variant in drawn]
    origin = f"seed {start}, denominators up to {limit}"
    return [Sheet(source, number, exercise, origin) for number, exercise in enumerate(found, start=1)]


def _of_topic(topic: str, wanted: int, seed: int, limit: int) -> list[Exercise]:
    found = list(islice(variants(topic, seed=seed, max_denominator=limit), wanted))
    if len(found) < wanted:
        fewer = f", or ask for at most {len(found):,}" if found else ""
        raise InputError(
            f"with denominators up to {limit}, {len(found):,} distinct variants of {topic} were found, not {wanted:,}. "
            f"Allow a larger denominator{fewer}."
        )
    return found


def _plain_text(block: Block) -> str:
    if isinstance(block, Display):
        sides = ([chain.start, *(step.term for step in chain.steps)] for chain in block.chains)
        return ", ".join(" = ".join(map(text_of, terms)) for terms in sides)
    if isinstance(block, Paragraph) and block.lead and not isinstance(block.parts[0], str):
        return f"{block.lead} {''.join(own if isinstance(own, str) else text_of(own) for own in block.parts)}".rstrip(
            "."
        )
    return ""


def paged(pages: Sequence[Sequence[Block]]) -> Document:
    return Document("", [block for page in pages for block in (PageBreak(), *page)][1:])
