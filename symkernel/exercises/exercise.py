"""One variant: its question, its worked solution, and the parts that can be marked."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any

from symkernel.exercises.formulas import prose
from symkernel.exercises.marking import Key
from symkernel.language.parser import parse
from symkernel.language.tree import Node
from symkernel.typeset.document import Display, Document, Paragraph, equation


@dataclass
class Exercise:
    """`data` is what the question gives, as plain values. `keys` has the key to each part, by its letter."""

    data: Mapping[str, Any]
    question: Document = field(default_factory=lambda: Document(""))
    solution: Document = field(default_factory=lambda: Document(""))
    keys: dict[str, Key] = field(default_factory=dict)
    reminder: str = ""

    def tell(self, text: str) -> None:
        self.question.say(*prose(text))

    def give(self, definitions: Mapping[str, Node]) -> None:
        self.question.show(*(equation(parse(left), right) for left, right in definitions.items()))

    def ask(self, text: str, key: Key, **parts: Node) -> None:
        letter = ascii_lowercase[len(self.keys)]
        self.keys[letter] = key
        self.question.say(*prose(text, **parts), lead=f"({letter})")

    def formulas(self) -> Iterator[Node]:
        """All the mathematics that is printed."""
        for block in (*self.question.blocks, *self.solution.blocks):
            if isinstance(block, Paragraph):
                yield from (part for part in block.parts if isinstance(part, Node))
            elif isinstance(block, Display):
                for chain in block.chains:
                    yield from (chain.start, *(step.node for step in chain.steps))
