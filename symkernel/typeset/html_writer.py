"""A document's blocks as HTML, with the mathematics between the delimiters that MathJax looks for."""

from __future__ import annotations

import html
import re

from symkernel.typeset.boxes import Piece
from symkernel.typeset.document import Paragraph
from symkernel.typeset.escaping import printable, tex_text
from symkernel.typeset.lines import Line
from symkernel.typeset.portable import portable
from symkernel.typeset.writing import Writer, Written


def html_text(text: str) -> str:
    """MathJax finds no delimiter across an element, nor does Moodle find a field, so each such sign gets its own."""
    plain = html.escape(printable(re.sub(r"\s+", " ", text)), quote=False)
    return re.sub(r"[\\${`@]", lambda match: f"<span>&#{ord(match[0])};</span>", plain)


def _math(tex: str) -> str:
    """Moodle takes `{1:` or `{#` for the start of a field. A space after the brace changes nothing in TeX."""
    return html.escape(re.sub(r"\{(?=[0-9]*:|#)", "{ ", portable(tex)), quote=False)


def html_table(rows: list[list[str]], style: str = "") -> str:
    """The cells are HTML."""
    cell = '<td style="padding: 2px 8px; text-align: center">{}</td>'
    body = "".join(f"<tr>{''.join(map(cell.format, row))}</tr>" for row in rows)
    return f'<table style="margin: 0.5em auto 1em; {style}"><tbody>{body}</tbody></table>'


class HtmlWriter(Writer):
    page_break = "<hr>"

    def formula(self, tex: str) -> str:
        return rf"\({_math(tex)}\)"

    def escaped(self, text: str) -> str:
        return html_text(text)

    def heading(self, text: str, *, is_title: bool = False) -> str:
        return f"<h4>{html_text(text)}</h4>" if is_title else f"<h5>{html_text(text)}</h5>"

    def bold(self, text: str) -> str:
        return f"<strong>{html_text(text)}</strong>"

    def code(self, text: str) -> str:
        return f"<code>{html_text(text)}</code>"

    def quotation(self, tex: str, caption: str) -> str:
        return self.heading(caption) + (self.display([Line("", tex)]) if tex else "")

    def display(self, lines: list[Line]) -> str:
        rows = [
            f"{left} & {right}" + (rf" && \text{{{tex_text(why)}}}" if why else "") for left, right, why, _ in lines
        ]
        body = _math(r" \\ ".join(rows))
        return rf'<div style="overflow-x: auto">\[\begin{{aligned}} {body} \end{{aligned}}\]</div>'

    def grid(self, header: list[Piece], rows: list[list[Piece]]) -> str:
        return html_table([[self.formula(cell.tex) for cell in row] for row in (header, *rows)])

    def joined(self, written: list[Written]) -> str:
        return "\n".join(f"<p>{text}</p>" if isinstance(block, Paragraph) else text for block, text in written)
