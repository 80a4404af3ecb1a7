"""One variant: its question, its worked solution, and the parts that can be marked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any

from symkernel.exercises.formulas import prose, written
from symkernel.exercises.marking import Key
from symkernel.language.terms import Term
from symkernel.typeset.document import Document, equation


@dataclass
class Exercise:
    """`data` is what the question gives, as plain values. `keys` has the key to each part, by its letter."""

    data: Mapping[str, Any]
    question: Document = field(default_factory=lambda: Document(""))
    solution: Document = field(default_factory=lambda: Document(""))
    keys: dict[str, Key] = field(default_factory=dict)
    reminder: str = ""

    def tell(self, text: str) -> None:
        """Add a paragraph to the question."""
        self.question.say(*prose(text))

    def give(self, definitions: Mapping[str, Term]) -> None:
        """Add a line of equations to the question."""
        self.question.show(*(equation(written(left), right) for left, right in definitions.items()))

    def ask(self, text: str, key: Key, **terms: Term) -> None:
        """Add a part under the next letter."""
        letter = ascii_lowercase[len(self.keys)]
        self.keys[letter] = key
        self.question.say(*prose(text, **terms), lead=f"({letter})")

    def formulas(self) -> list[Term]:
        """All the mathematics that is printed."""
        return [*self.question.formulas(), *self.solution.formulas()]
