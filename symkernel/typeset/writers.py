"""A document as LaTeX or as Markdown, with a note on whatever had to be abridged."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator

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
from symkernel.typeset.escaping import markdown_code, markdown_text, tex_code, tex_text
from symkernel.typeset.forms import is_rounded
from symkernel.typeset.latex import Printer
from symkernel.typeset.lines import INDENT, Line, broken
from symkernel.typeset.notation import EULER, default_of
from symkernel.typeset.portable import portable

# In points: our own page, and the narrowest that a fragment is likely to meet (the article class at 10 pt).
PAGE_WIDTH, FRAGMENT_WIDTH = 480.0, 340.0
_CELL_GAP = 13.0
_GROWING = re.compile(r"\\(left|right)(?![a-zA-Z])")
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


class Writer(ABC):
    def __init__(self, document: Document, width: float) -> None:
        self.document, self.width = document, width
        self.printer = Printer(settled(document), room=width * 0.72 - 2 * INDENT)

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

    page_break = ""

    def body(self, *, with_title: bool, is_inset: bool = False) -> str:
        parts = [self.heading(self.document.title, is_title=True)] if with_title and self.document.title else []
        blocks = self.document.blocks
        # The statement ends at the first heading, and any unusual symbols are explained there.
        end = next(
            (k for k, block in enumerate(blocks) if isinstance(block, Heading) and not block.is_title), len(blocks)
        )
        parts += [text for block in blocks[:end] for text in self._block(block)]
        if changes := self.changed_symbols():
            clauses = [f"{self.formula(tex)} stands for {self.escaped(meaning)}" for tex, meaning in changes]
            parts.append(f"{self.bold('Symbols.')} To keep different things apart, {'; '.join(clauses)}.")
        parts += [text for block in (run_in(blocks[end:]) if is_inset else blocks[end:]) for text in self._block(block)]
        if self.printer.abridged:
            notes = " ".join(note for kind, note in _NOTES.items() if kind in self.printer.abridged)
            parts += self._block(Paragraph([notes, " The values were computed and checked in full."], "Abridged."))
        return self.joined(parts)

    def changed_symbols(self, *, with_names: bool = True) -> list[tuple[str, str]]:
        """The new symbol and the meaning of each word that stepped aside, and of each of the user's names."""
        found = []
        for thing, tex in sorted(self.printer.notation.moved.items()):
            if (default := default_of(thing)) and thing != EULER:
                found.append((tex, default.meaning))
            elif thing.role == "user" and with_names:
                found.append((tex, thing.label))
        return found

    def joined(self, parts: list[str]) -> str:
        return "\n\n".join(parts) + "\n"

    def _block(self, block: Block) -> Iterator[str]:
        if isinstance(block, Heading):
            yield self.heading(block.text, is_title=block.is_title)
        elif isinstance(block, Paragraph):
            text = "".join(map(self._inline, block.parts))
            text = f"{self.bold(block.lead)} {text}" if block.lead else text
            yield self.ragged(text) if any(isinstance(part, Code) for part in block.parts) else text
        elif isinstance(block, Display):
            yield self.display(broken(self.printer, block.chains, self.width))
        elif isinstance(block, Table):
            yield self._table(block)
        elif isinstance(block, PageBreak):
            yield self.page_break
        elif isinstance(block, Quotation):
            yield self.quotation(*block)
        elif isinstance(block, Inset):
            yield type(self)(block.document, self.width).body(with_title=False, is_inset=True).rstrip()

    def _inline(self, part: str | Term) -> str:
        if isinstance(part, Code):
            return self.code(part)
        if isinstance(part, str):
            return self.escaped(part)
        return " ".join(
            self.formula(line.tex) for line in filled(self.printer.at(part, flat=True), self.printer.room / 2)
        )

    def _table(self, table: Table) -> str:
        """A grid, or a list of equations if that is too wide."""
        header, *rows = ([glued(self.printer.at(cell)) for cell in row] for row in (table.header, *table.rows))
        if table.left_out:
            self.printer.abridged.add("tables")
        if sum(max(cell.width for cell in column) + _CELL_GAP for column in zip(header, *rows)) <= self.width:
            gap = [[piece(r"\vdots")] * len(header)] if table.left_out else []
            return self.grid(header, [*rows[:-1], *gap, *rows[-1:]])
        chains = [
            Chain(
                substitute(title, dict.fromkeys(table.header[0].free, row[0])),
                [Step("~" if is_rounded(cell) else "==", cell)],
            )
            for row in table.rows
            for title, cell in zip(table.header[1:], row[1:])
        ]
        return self.display(broken(self.printer, chains, self.width))


class TexWriter(Writer):
    page_break = r"\clearpage"

    def formula(self, tex: str) -> str:
        return f"${tex}$"

    def escaped(self, text: str) -> str:
        return tex_text(text)

    def heading(self, text: str, *, is_title: bool = False) -> str:
        return rf"\{'section' if is_title else 'subsection'}*{{{tex_text(text)}}}"

    def bold(self, text: str) -> str:
        return rf"\textbf{{{tex_text(text)}}}"

    def ragged(self, paragraph: str) -> str:
        return rf"{{\raggedright {paragraph}\par}}"

    def code(self, text: str) -> str:
        return rf"\texttt{{{tex_code(text)}}}"

    def quotation(self, tex: str, caption: str) -> str:
        """TeX breaks a formula within a paragraph by itself, but never between brackets that grow."""
        if piece(_GROWING.sub("", tex)).width > self.width:
            tex = _GROWING.sub(lambda match: rf"\big{match[1][0]}", tex)
        formula = rf"{{\centering\lineskiplimit=3pt\lineskip=3pt $\displaystyle {tex}$\par}}\nopagebreak\smallskip"
        return f"\\subsubsection*{{{tex_text(caption)}}}\n{formula if tex else ''}"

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

    def formula(self, tex: str) -> str:
        return f"${portable(tex)}$"

    def escaped(self, text: str) -> str:
        return markdown_text(text)

    def heading(self, text: str, *, is_title: bool = False) -> str:
        return f"{'##' if is_title else '###'} {markdown_text(text)}"

    def bold(self, text: str) -> str:
        return f"**{markdown_text(text)}**"

    def code(self, text: str) -> str:
        return markdown_code(text)

    def quotation(self, tex: str, caption: str) -> str:
        return "\n\n".join([f"#### {markdown_text(caption)}", *([self.display([Line("", tex)])] if tex else [])])

    def display(self, lines: list[Line]) -> str:
        rows = [
            f"{left} & {right}".strip() + (rf" && \text{{{tex_text(why)}}}" if why else "")
            for left, right, why in lines
        ]
        if len(lines) == 1 and not lines[0].left and not lines[0].reason:
            return f"$$\n{portable(lines[0].right)}\n$$"
        return "$$\n\\begin{aligned}\n" + " \\cr\n".join(map(portable, rows)) + "\n\\end{aligned}\n$$"

    def grid(self, header: list[Piece], rows: list[list[Piece]]) -> str:
        def line(cells: list[Piece]) -> str:
            return "| " + " | ".join(self.formula(cell.tex) for cell in cells) + " |"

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


def as_display(document: Document) -> str:
    """The document's chains as one `$$` display with nothing around it. Any notes are lines of the display."""
    writer, chains = MarkdownWriter(document, PAGE_WIDTH), list(document.chains())
    lines = broken(writer.printer, chains, PAGE_WIDTH) if chains else [Line("", r"\text{Nothing is fixed.}")]
    notes = [
        rf"{tex} \text{{ stands for {tex_text(meaning)}.}}" for tex, meaning in writer.changed_symbols(with_names=False)
    ]
    notes += [rf"\text{{{note}}}" for kind, note in _NOTES.items() if kind in writer.printer.abridged]
    return writer.display([*lines, *(Line("", note) for note in notes)])
