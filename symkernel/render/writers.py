"""A document as LaTeX or as Markdown, with every line broken to fit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symkernel.render.boxes import Piece, Pieces, filled, glued, piece, separated
from symkernel.render.document import Block, Chain, Display, Document, Heading, PageBreak, Paragraph, Step, Table
from symkernel.render.escaping import markdown_text, tex_text
from symkernel.render.latex import RELATIONS, SUM, Printer
from symkernel.render.ledger import is_rounded
from symkernel.syntax.tree import Node, substitute

# In points: our own page, and the narrowest that a fragment is likely to meet (the article class at 10 pt).
PAGE_WIDTH, FRAGMENT_WIDTH = 480.0, 340.0
_INDENT, _CELL_GAP = 22.0, 13.0
_PREAMBLE = r"""\documentclass[10pt,a4paper]{article}
\usepackage{amsmath,amssymb}
\usepackage[textwidth=484pt,vmargin=2cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{3pt}
\begin{document}
"""
_SETTINGS = r"\allowdisplaybreaks\sloppy"
_COMPACT = "".join(
    rf"\setlength{{\{side}display{kind}skip}}{{4pt}}" for side in ("above", "below") for kind in ("", "short")
)
_NOTES = {
    "numbers": "In a long number, a count in angle brackets stands for that many digits.",
    "sums": "In a long sum or list, angle brackets count the terms that are left out.",
    "matrices": "A large matrix is cut at the dots, or given by its size.",
    "tables": "A long table shows its first rows and its last.",
}


class Line(NamedTuple):
    """One line of a display, cut at the point of alignment."""

    left: str
    right: str
    reason: str = ""


class Writer(ABC):
    def __init__(self, document: Document, width: float) -> None:
        self.document, self.width = document, width
        self.printer = Printer(document.notation, room=width * 0.72 - 2 * _INDENT)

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

    page_break = ""

    def body(self, *, with_title: bool) -> str:
        parts = [self.heading(self.document.title, is_title=True)] if with_title and self.document.title else []
        parts += [text for block in self.document.blocks for text in self._block(block)]
        if self.printer.abridged:
            notes = " ".join(note for kind, note in _NOTES.items() if kind in self.printer.abridged)
            parts += self._block(Paragraph([notes, " The values were computed and checked in full."], "Abridged."))
        return self.joined(parts)

    def joined(self, parts: list[str]) -> str:
        return "\n\n".join(parts) + "\n"

    def _block(self, block: Block) -> Iterator[str]:
        if isinstance(block, Heading):
            yield self.heading(block.text)
        elif isinstance(block, Paragraph):
            text = "".join(self.escaped(part) if isinstance(part, str) else self._inline(part) for part in block.parts)
            yield f"{self.bold(block.lead)} {text}" if block.lead else text
        elif isinstance(block, Display):
            yield self.display(self._lines(block.chains))
        elif isinstance(block, Table):
            yield self._table(block)
        elif isinstance(block, PageBreak):
            yield self.page_break

    def _inline(self, node: Node) -> str:
        return " ".join(f"${line.tex}$" for line in filled(self.printer.at(node, flat=True), self.printer.room / 2))

    def _step(self, step: Step) -> Pieces:
        return self.printer.led(RELATIONS[step.relation], self.printer.at(step.node, SUM))

    def _lines(self, chains: Sequence[Chain]) -> list[Line]:
        starts = [self.printer.at(chain.start, SUM if chain.steps else 0) for chain in chains]
        steps = [list(map(self._step, chain.steps)) for chain in chains]
        wholes = [glued([*start, *(part for step in own for part in step)]) for start, own in zip(starts, steps)]
        has_reasons = any(step.reason for chain in chains for step in chain.steps)
        if not has_reasons and all(whole.width + 30 < self.width for whole in wholes):
            packed = filled(separated([[whole] for whole in wholes], r",\qquad"), self.width - 5)
            return [Line("", line.tex.removesuffix(r"\qquad")) for line in packed]
        # Short left sides stand left of the alignment. A long one has a line of its own, with its steps indented below.
        is_aligned = all(glued(start).width < self.width * 0.25 and own for start, own in zip(starts, steps))
        room = self.width - _INDENT - (max(glued(start).width for start in starts) if is_aligned else _INDENT)
        lines = []
        for chain, start, own in zip(chains, starts, steps):
            left, indent = (glued(start).tex, "") if is_aligned else ("", r"\quad ")
            groups: list[tuple[Pieces, str]] = [] if is_aligned else [(start, "")]
            for step, pieces in zip(chain.steps, own):
                last, why = groups[-1] if groups else ([], "")
                needed = glued([*last, *pieces]).width + 4.5 * len(why + step.reason)
                if last and not (why and step.reason) and needed < room - 20:
                    groups[-1] = [*last, *pieces], why + step.reason
                else:
                    groups.append((pieces, step.reason))
            for place, (pieces, reason) in enumerate(groups):
                rows = filled(pieces, room)
                for number, row in enumerate(rows):
                    margin = (indent if place else "") + (r"\qquad {}" if number else "")
                    lines.append(Line(left, margin + row.tex, reason if number + 1 == len(rows) else ""))
                    left = ""
        return lines

    def _table(self, table: Table) -> str:
        header, *rows = ([glued(self.printer.at(cell)) for cell in row] for row in (table.header, *table.rows))
        self.printer.abridged |= {"tables"} if table.left_out else set()
        if sum(max(cell.width for cell in column) + _CELL_GAP for column in zip(header, *rows)) <= self.width:
            gap = [[piece(r"\vdots")] * len(header)] if table.left_out else []
            return self.grid(header, [*rows[:-1], *gap, *rows[-1:]])
        index = table.header[0].label
        chains = [
            Chain(substitute(title, {index: row[0]}), [Step("~" if is_rounded(cell) else "==", cell)])
            for row in table.rows
            for title, cell in zip(table.header[1:], row[1:])
        ]
        return self.display(self._lines(chains))


class TexWriter(Writer):
    page_break = r"\clearpage"

    def escaped(self, text: str) -> str:
        return tex_text(text)

    def heading(self, text: str, *, is_title: bool = False) -> str:
        return rf"\{'section' if is_title else 'subsection'}*{{{tex_text(text)}}}"

    def bold(self, text: str) -> str:
        return rf"\textbf{{{tex_text(text)}}}"

    def display(self, lines: list[Line]) -> str:
        rows = [
            f"{left} & {right}" + (rf" \tag*{{\footnotesize {tex_text(why)}}}" if why else "")
            for left, right, why in lines
        ]
        return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"

    def grid(self, header: list[Piece], rows: list[list[Piece]]) -> str:
        def line(cells: list[Piece]) -> str:
            strut = r"\rule[-9pt]{0pt}{25pt}" if any(cell.tall for cell in cells) else r"\rule[-4pt]{0pt}{14pt}"
            return strut + " & ".join(rf"\displaystyle {cell.tex}" for cell in cells) + " \\\\\n"

        start = f"\\[\\begin{{array}}{{{'c' * len(header)}}}\n\\hline\n"
        return f"{start}{line(header)}\\hline\n{''.join(map(line, rows))}\\hline\n\\end{{array}}\\]"

    def joined(self, parts: list[str]) -> str:
        """A blank line before a display would leave a gap on the page."""
        gaps = ["\n" if part.startswith((r"\begin{align", r"\[")) else "\n\n" for part in parts]
        return "".join(gap + part for gap, part in zip(gaps, parts)).lstrip() + "\n"


class MarkdownWriter(Writer):
    page_break = "---"

    def escaped(self, text: str) -> str:
        return markdown_text(text)

    def heading(self, text: str, *, is_title: bool = False) -> str:
        return f"{'##' if is_title else '###'} {markdown_text(text)}"

    def bold(self, text: str) -> str:
        return f"**{markdown_text(text)}**"

    def display(self, lines: list[Line]) -> str:
        rows = [f"{left} & {right}".strip() + (rf" && \text{{{why}}}" if why else "") for left, right, why in lines]
        if len(lines) == 1 and not lines[0].left and not lines[0].reason:
            return f"$$\n{lines[0].right}\n$$"
        return "$$\n\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}\n$$"

    def grid(self, header: list[Piece], rows: list[list[Piece]]) -> str:
        def line(cells: list[Piece]) -> str:
            texts = (cell.tex.replace(r"\|", r"\Vert ").replace("|", r"\vert ").strip() for cell in cells)
            return "| " + " | ".join(f"${text}$" for text in texts) + " |"

        return "\n".join([line(header), "|" + ":-:|" * len(header), *map(line, rows)])


def as_tex(document: Document, *, fragment: bool = False) -> str:
    """A whole document, or a fragment for `\\input` that needs only amsmath and amssymb."""
    if fragment:
        body = TexWriter(document, FRAGMENT_WIDTH).body(with_title=False)
        return f"% Needs amsmath and amssymb.\n\\begingroup{_SETTINGS}\n{body}\\par\\endgroup\n"
    return (
        f"{_PREAMBLE}{_SETTINGS}{_COMPACT}\n{TexWriter(document, PAGE_WIDTH).body(with_title=True)}\\end{{document}}\n"
    )


def as_markdown(document: Document) -> str:
    return MarkdownWriter(document, PAGE_WIDTH).body(with_title=True)
