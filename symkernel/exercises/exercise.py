"""One variant: its question, its worked solution, and the parts that can be marked."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any, NamedTuple

from symkernel.exercises.formulas import prose, written
from symkernel.exercises.marking import Key
from symkernel.language.formulas import Formula
from symkernel.language.terms import Term
from symkernel.typeset.document import Block, Document, Paragraph, equation


class Part(NamedTuple):
    question: list[Block]
    key: Key
    solution: list[Block]


@dataclass
class Exercise:
    """`data` is what the question gives, as plain values. `keys` has the key to each part, by its letter.

    `drawn` has the values that a template puts into its sentences.
    """

    data: Mapping[str, Any]
    question: Document = field(default_factory=lambda: Document(""))
    solution: Document = field(default_factory=lambda: Document(""))
    keys: dict[str, Key] = field(default_factory=dict)
    definitions: list[Block] = field(default_factory=list)
    drawn: Mapping[str, Formula] = field(default_factory=dict)

    def tell(self, text: str) -> None:
        """Add a paragraph to the question."""
        self.question.say(*prose(text))

    def give(self, definitions: Mapping[str, Term]) -> None:
        """Add a line of equations to the question."""
        self.question.show(*(equation(written(left), right) for left, right in definitions.items()))

    def ask(self, text: str, key: Key, **terms: Term) -> None:
        """Add a part under the next letter."""
        self.add_part(prose(text, **terms), key)

    def add_part(self, parts: Sequence[str | Term], key: Key) -> None:
        letter = ascii_lowercase[len(self.keys)]
        self.keys[letter] = key
        self.question.say(*parts, lead=f"({letter})")

    def remind(self, text: str) -> None:
        """Add a paragraph to the definitions that make the sheet self-contained."""
        self.definitions.append(Paragraph(prose(text)))

    @property
    def opening(self) -> list[Block]:
        """What the question says before its first part."""
        return _by_letter(self.question.blocks)[""]

    @property
    def parts(self) -> dict[str, Part]:
        """By their letters. A part's solution may rest on those before it, and two parts may share one."""
        asked, worked = _by_letter(self.question.blocks), _by_letter(self.solution.blocks)
        return {letter: Part(asked[letter], key, worked.get(letter, [])) for letter, key in self.keys.items()}

    def formulas(self) -> list[Term]:
        """All the mathematics that is printed."""
        return [*self.question.formulas(), *self.solution.formulas()]


def _by_letter(blocks: Sequence[Block]) -> dict[str, list[Block]]:
    """The blocks from each lead such as (a) up to the next one. Those before the first have no letter."""
    found: dict[str, list[Block]] = {"": []}
    current = found[""]
    for block in blocks:
        if isinstance(block, Paragraph) and (letters := re.findall(r"\(([a-z])\)", block.lead)):
            found |= dict.fromkeys(letters, current := [])
        current.append(block)
    return found
