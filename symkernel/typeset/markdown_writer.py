"""A document's blocks as Markdown."""

from __future__ import annotations

from symkernel.typeset.boxes import Piece
from symkernel.typeset.escaping import markdown_code, markdown_text, tex_text
from symkernel.typeset.lines import Line
from symkernel.typeset.portable import portable
from symkernel.typeset.writing import Writer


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
            for left, right, why, _ in lines
        ]
        if len(lines) == 1 and not lines[0].left and not lines[0].reason:
            return f"$$\n{portable(lines[0].right)}\n$$"
        return "$$\n\\begin{aligned}\n" + " \\cr\n".join(map(portable, rows)) + "\n\\end{aligned}\n$$"

    def grid(self, header: list[Piece], rows: list[list[Piece]]) -> str:
        def line(cells: list[Piece]) -> str:
            return "| " + " | ".join(self.formula(cell.tex) for cell in cells) + " |"

        return "\n".join([line(header), "|" + ":-:|" * len(header), *map(line, rows)])
