"""A document as a whole file of LaTeX or Markdown, as a fragment, or as one display."""

from __future__ import annotations

from dataclasses import replace

from symkernel.typeset.document import Document
from symkernel.typeset.escaping import tex_text
from symkernel.typeset.fragments import as_fragment
from symkernel.typeset.lines import Line, broken
from symkernel.typeset.markdown_writer import MarkdownWriter
from symkernel.typeset.style import PAGE_WIDTH, PLAIN, Style
from symkernel.typeset.tex_writer import TexWriter
from symkernel.typeset.writing import NOTES

_PREAMBLE = r"""\documentclass[%dpt,a4paper]{article}
\usepackage{amsmath,amssymb}
\usepackage[%stextwidth=%gpt,vmargin=2cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{3pt}
\begin{document}
\allowdisplaybreaks\sloppy"""
_COMPACT = "".join(
    rf"\setlength{{\{side}display{kind}skip}}{{4pt}}" for side in ("above", "below") for kind in ("", "short")
)
_TEXT_WIDTH, _MARGINS = 484, 114


def as_tex(document: Document, style: Style = PLAIN) -> str:
    """A whole document, or a fragment for `\\input`."""
    if style.fragment:
        return as_fragment(document, style)
    width = style.width or _TEXT_WIDTH
    paper = f"paperwidth={width + _MARGINS:g}pt," if width > _TEXT_WIDTH else ""
    body = TexWriter(_titled(document, style), style.measure).body(with_title=True)
    return f"{_PREAMBLE % (style.font_size or 10, paper, width)}{_COMPACT}\n{body}\\end{{document}}\n"


def as_markdown(document: Document, style: Style = PLAIN) -> str:
    return MarkdownWriter(_titled(document, style), style.measure).body(with_title=True)


def _titled(document: Document, style: Style) -> Document:
    return replace(document, title=style.title or document.title)


def as_display(document: Document) -> str:
    """The document's chains as one `$$` display with nothing around it. Any notes are lines of the display."""
    writer, chains = MarkdownWriter(document, PAGE_WIDTH), list(document.chains())
    lines = broken(writer.printer, chains, PAGE_WIDTH) if chains else [Line("", r"\text{Nothing is fixed.}")]
    notes = [
        rf"{tex} \text{{ stands for {tex_text(meaning)}.}}" for tex, meaning in writer.changed_symbols(with_names=False)
    ]
    notes += [rf"\text{{{note}}}" for kind, note in NOTES.items() if kind in writer.printer.abridged]
    return writer.display([*lines, *(Line("", note) for note in notes)])
