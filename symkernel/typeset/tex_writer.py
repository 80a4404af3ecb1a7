"""A document's blocks as LaTeX."""

from __future__ import annotations

import re

from symkernel.typeset.boxes import Piece, piece
from symkernel.typeset.breaks import starts_with_sign
from symkernel.typeset.document import (
    Display,
    Heading,
    Paragraph,
    Table,
)
from symkernel.typeset.escaping import tex_code, tex_text
from symkernel.typeset.lines import Line, width_of_reason
from symkernel.typeset.writing import Writer, Written

_GROWING = re.compile(r"\\(left|right)(?![a-zA-Z])")
_SIZES = {"small": 0.92, "footnotesize": 0.85, "scriptsize": 0.78}


class TexWriter(Writer):
    page_break = r"\clearpage"
    runs_headings_in = False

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

    def running(self, lines: list[Piece]) -> str:
        """One formula, so that signs keep their spaces. TeX breaks after a sign unasked, but not within brackets."""
        first, *rest = (line.tex for line in lines)
        return self.formula(
            " ".join([first, *(own if starts_with_sign(own) else rf"\allowbreak {own}" for own in rest)])
        )

    def display(self, lines: list[Line]) -> str:
        return self.aligned("align*", lines, [self.in_margin(line.reason) for line in lines])

    def aligned(self, environment: str, lines: list[Line], endings: list[str]) -> str:
        rows = [f"{line.left} & {self._within(line)}{ending}" for line, ending in zip(lines, endings)]
        return f"\\begin{{{environment}}}\n" + " \\\\\n".join(rows) + f"\n\\end{{{environment}}}"

    def _within(self, line: Line) -> str:
        """The last resort, for what cannot be broken, is smaller type."""
        if line.width <= self.width:
            return line.right
        size = next((name for name, scale in _SIZES.items() if line.width * scale <= self.width), "tiny")
        return rf"\text{{\{size}$\displaystyle {line.right}$}}"

    def in_margin(self, reason: str) -> str:
        """amsmath moves a reason down if it does not fit beside its line. One that is longer than a line is wrapped."""
        text = self.reason(reason)
        if width_of_reason(reason) > self.width:
            text = rf"\parbox[t]{{0.9\linewidth}}{{\raggedleft {text}}}"
        return rf" \tag*{{\footnotesize {text}}}" if reason else ""

    def reason(self, text: str) -> str:
        return tex_text(text)

    def grid(self, header: list[Piece], rows: list[list[Piece]]) -> str:
        def line(cells: list[Piece]) -> str:
            strut = r"\rule[-9pt]{0pt}{25pt}" if any(cell.tall for cell in cells) else r"\rule[-4pt]{0pt}{14pt}"
            return strut + " & ".join(rf"\displaystyle {cell.tex}" for cell in cells) + " \\\\\n"

        start = f"\\[\\begin{{array}}{{{'c' * len(header)}}}\n\\hline\n"
        return f"{start}{line(header)}\\hline\n{''.join(map(line, rows))}\\hline\n\\end{{array}}\\]"

    def joined(self, written: list[Written]) -> str:
        """A display is part of its paragraph. A blank line would leave a gap before it, or indent what follows."""
        parts, is_open = [], False
        for block, text in written:
            is_display = isinstance(block, Display | Table)
            goes_on = is_open and isinstance(block, Paragraph) and not block.lead
            parts += ["\n" if is_display or goes_on else "\n\n", text]
            is_open = is_display or (self.runs_headings_in and isinstance(block, Heading) and not block.is_title)
        return "".join(parts).lstrip() + "\n"
