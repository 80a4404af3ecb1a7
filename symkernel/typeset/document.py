"""A document as plain data, which can be written as LaTeX or as Markdown. Its mathematics is held as terms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from symkernel.language.terms import Term
from symkernel.typeset.notation import Notation


class Step(NamedTuple):
    """The relation is one of the claim language's, or "~" before certified digits, or "psd" or "pd" for matrices."""

    relation: str
    term: Term
    reason: str = ""


class Chain(NamedTuple):
    """A formula, and then steps that each relate a new formula to the one before."""

    start: Term
    steps: Sequence[Step] = ()


class Heading(NamedTuple):
    text: str
    is_title: bool = False


class Code(str):
    """Text within a paragraph that is set as it would be typed."""


class Paragraph(NamedTuple):
    """Text, which is always escaped, and short formulas. `lead` is set in bold."""

    parts: Sequence[str | Term]
    lead: str = ""


class Display(NamedTuple):
    """Short chains share a line."""

    chains: Sequence[Chain]


class Table(NamedTuple):
    """The first column numbers the rows, and its title is a variable of the others.

    A table that is too wide is written as a list of equations.
    """

    header: Sequence[Term]
    rows: Sequence[Sequence[Term]]
    left_out: int = 0  # rows missing before the last


class PageBreak(NamedTuple):
    pass


class Quotation(NamedTuple):
    """A display under a caption. Its LaTeX is not escaped, so it must be of our own making."""

    tex: str
    caption: str


class Inset(NamedTuple):
    """A document within another, with a notation of its own. Its headings are run in."""

    document: Document


Block = Heading | Paragraph | Display | Table | PageBreak | Quotation | Inset


@dataclass
class Document:
    title: str
    blocks: list[Block] = field(default_factory=list)
    notation: Notation = field(default_factory=Notation)

    def say(self, *parts: str | Term, lead: str = "") -> None:
        self.blocks.append(Paragraph(parts, lead))

    def show(self, *chains: Chain | Term) -> None:
        if chains:
            self.blocks.append(Display([Chain(chain) if isinstance(chain, Term) else chain for chain in chains]))

    def chains(self) -> Iterator[Chain]:
        return (chain for block in self.blocks if isinstance(block, Display) for chain in block.chains)

    def formulas(self) -> Iterator[Term]:
        """Every term that is printed."""
        for block in self.blocks:
            if isinstance(block, Paragraph):
                yield from (part for part in block.parts if isinstance(part, Term))
            elif isinstance(block, Table):
                yield from (cell for row in (block.header, *block.rows) for cell in row)
        for chain in self.chains():
            yield from (chain.start, *(step.term for step in chain.steps))


def mapped_blocks(blocks: Iterable[Block], change: Callable[[Term], Term]) -> list[Block]:
    """The blocks with each formula changed, but for the cells of a table."""

    def chain(start: Term, steps: Sequence[Step]) -> Chain:
        return Chain(change(start), [step._replace(term=change(step.term)) for step in steps])

    def mapped(block: Block) -> Block:
        if isinstance(block, Paragraph):
            return block._replace(parts=[own if isinstance(own, str) else change(own) for own in block.parts])
        if isinstance(block, Table):
            return block._replace(header=list(map(change, block.header)))
        return Display([chain(*each) for each in block.chains]) if isinstance(block, Display) else block

    return list(map(mapped, blocks))


def run_in(blocks: Iterable[Block]) -> list[Block]:
    """The blocks with each heading as the lead of the paragraph after it."""
    found: list[Block] = []
    for block in blocks:
        last = found[-1] if found else None
        if isinstance(block, Paragraph) and not block.lead and isinstance(last, Paragraph) and not last.parts:
            found[-1] = block._replace(lead=last.lead)
        else:
            found.append(Paragraph((), f"{block.text}.") if isinstance(block, Heading) else block)
    return found


def equation(left: Term, *rights: Term) -> Chain:
    return Chain(left, [Step("==", right) for right in rights])


def in_words(items: Sequence[Sequence[str | Term]]) -> list[str | Term]:
    """The parts of "A, B and C"."""
    parts: list[str | Term] = []
    for place, own in enumerate(items):
        if place:
            parts.append(" and " if place + 1 == len(items) else ", ")
        parts += own
    return parts
