"""What every format does with a document's blocks, with a note on whatever had to be abridged."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symkernel.language.substitution import substitute
from symkernel.language.terms import Term
from symkernel.typeset.boxes import Piece, filled, glued, piece
from symkernel.typeset.clashes import settled
from symkernel.typeset.document import (
    Block,
    Chain,
    Code,
    Display,
    Document,
    Heading,
    Inset,
    PageBreak,
    Paragraph,
    Quotation,
    Step,
    Table,
    run_in,
)
from symkernel.typeset.forms import is_rounded
from symkernel.typeset.latex import Printer
from symkernel.typeset.lines import Line, broken, room_within
from symkernel.typeset.notation import EULER, default_of
from symkernel.typeset.punctuation import punctuated
from symkernel.typeset.style import PAGE_WIDTH

_CELL_GAP = 13.0
NOTES = {
    "numbers": "In a long number, a count in angle brackets stands for that many digits.",
    "sums": "In a long sum or list, angle brackets count the terms that are left out.",
    "matrices": "A large matrix is cut at the dots, or given by its size.",
    "tables": "A long table shows its first rows and its last.",
}


class Written(NamedTuple):
    block: Block
    text: str


class Writer(ABC):
    """`width` is in points, for type of 10 pt."""

    page_break = ""

    def __init__(self, document: Document, width: float) -> None:
        self.document, self.width = document, width
        self.printer = Printer(settled(document), room=room_within(width))

    @abstractmethod
    def escaped(self, text: str) -> str: ...

    @abstractmethod
    def heading(self, text: str, *, is_title: bool = False) -> str: ...

    @abstractmethod
    def bold(self, text: str) -> str: ...

    @abstractmethod
    def display(self, lines: list[Line]) -> str: ...

    @abstractmethod
    def grid(self, header: list[Piece], rows: list[list[Piece]]) -> str: ...

    @abstractmethod
    def formula(self, tex: str) -> str:
        """Mathematics within a line of text."""

    @abstractmethod
    def code(self, text: str) -> str: ...

    @abstractmethod
    def quotation(self, tex: str, caption: str) -> str: ...

    def ragged(self, paragraph: str) -> str:
        """The spaces of code cannot stretch, so its lines are not justified."""
        return paragraph

    def running(self, lines: list[Piece]) -> str:
        """A formula in a paragraph, which may break between these parts."""
        return " ".join(self.formula(line.tex) for line in lines)

    def inset(self, document: Document) -> Writer:
        return type(self)(document, self.width)

    def body(self, *, with_title: bool, is_inset: bool = False) -> str:
        blocks = self.document.blocks
        # The statement ends at the first heading, and any unusual symbols are explained there.
        end = next(
            (k for k, block in enumerate(blocks) if isinstance(block, Heading) and not block.is_title), len(blocks)
        )
        title = [Heading(self.document.title, is_title=True)] if with_title and self.document.title else []
        rest = run_in(blocks[end:]) if is_inset else blocks[end:]
        written = self._written([*title, *blocks[:end]])
        if changes := self.changed_symbols():
            clauses = "; ".join(f"{self.formula(tex)} stands for {self.escaped(meaning)}" for tex, meaning in changes)
            note = Paragraph((), "Symbols.")
            written.append(Written(note, f"{self.bold(note.lead)} To keep different things apart, {clauses}."))
        written += self._written(rest)
        if self.printer.abridged:
            notes = " ".join(note for kind, note in NOTES.items() if kind in self.printer.abridged)
            written += self._written(
                [Paragraph([notes, " The values were computed and checked in full."], "Abridged.")]
            )
        return self.joined(written)

    def changed_symbols(self, *, with_names: bool = True) -> list[tuple[str, str]]:
        """The new symbol and the meaning of each word that stepped aside, and of each of the user's names."""
        found = []
        for thing, tex in sorted(self.printer.notation.moved.items()):
            if (default := default_of(thing)) and thing != EULER:
                found.append((tex, default.meaning))
            elif thing.role == "user" and with_names:
                found.append((tex, thing.label))
        return found

    def joined(self, written: list[Written]) -> str:
        return "\n\n".join(text for _, text in written) + "\n"

    def _written(self, blocks: Sequence[Block]) -> list[Written]:
        return [Written(block, text) for block, mark in punctuated(blocks) for text in self._block(block, mark)]

    def _block(self, block: Block, mark: str) -> Iterator[str]:
        if isinstance(block, Heading):
            yield self.heading(block.text, is_title=block.is_title)
        elif isinstance(block, Paragraph):
            text = "".join(map(self._inline, block.parts))
            text = f"{self.bold(block.lead)} {text}" if block.lead else text
            yield self.ragged(text) if any(isinstance(part, Code) for part in block.parts) else text
        elif isinstance(block, Display):
            yield self.display(broken(self.printer, block.chains, self.width, mark))
        elif isinstance(block, Table):
            yield from self._table(block, mark)
        elif isinstance(block, PageBreak):
            yield self.page_break
        elif isinstance(block, Quotation):
            yield self.quotation(*block)
        elif isinstance(block, Inset):
            yield self.inset(block.document).body(with_title=False, is_inset=True).rstrip()

    def _inline(self, part: str | Term) -> str:
        if isinstance(part, Code):
            return self.code(part)
        if isinstance(part, str):
            return self.escaped(part)
        return self.running(filled(self.printer.at(part, flat=True), self.printer.room / 2))

    def _table(self, table: Table, mark: str) -> Iterator[str]:
        """A grid, or in a narrow column several that each repeat the first column. Otherwise a list of equations."""
        cells = [[glued(self.printer.at(cell)) for cell in row] for row in (table.header, *table.rows)]
        if table.left_out:
            self.printer.abridged.add("tables")
            cells.insert(-1, [piece(r"\vdots")] * len(table.header))
        first, *others = (max(cell.width for cell in column) + _CELL_GAP for column in zip(*cells))
        if first + sum(others) <= max(self.width, PAGE_WIDTH) and first + max(others, default=0) <= self.width:
            for group in _grouped(others, self.width - first):
                header, *rows = ([row[0], *(row[1 + k] for k in group)] for row in cells)
                yield self.grid(header, rows)
            return
        chains = [
            Chain(
                substitute(title, dict.fromkeys(table.header[0].free, row[0])),
                [Step("~" if is_rounded(cell) else "==", cell)],
            )
            for row in table.rows
            for title, cell in zip(table.header[1:], row[1:])
        ]
        yield self.display(broken(self.printer, chains, self.width, mark))


def _grouped(widths: Sequence[float], room: float) -> list[list[int]]:
    """The places of the columns, in as few runs as fit."""
    groups: list[list[int]] = [[]]
    for place, width in enumerate(widths):
        if groups[-1] and sum(widths[k] for k in groups[-1]) + width > room:
            groups.append([])
        groups[-1].append(place)
    return groups
