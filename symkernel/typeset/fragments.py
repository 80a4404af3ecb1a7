"""A document as a part of someone's paper, whose counters number its equations and its theorems."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from symkernel.typeset.document import Block, Document, Heading, Paragraph
from symkernel.typeset.escaping import tex_text
from symkernel.typeset.lines import NUMBER, Line
from symkernel.typeset.style import Style
from symkernel.typeset.tex_writer import TexWriter
from symkernel.typeset.writing import Writer, Written

# A line with a long formula may have to be loose, where a column leaves TeX no other choice.
_SETTINGS = r"\allowdisplaybreaks\sloppy\emergencystretch=0.5\linewidth\relax"
# It stands for the start of each label until the text is known. Users' text cannot have it, since that is escaped.
_PREFIX = "\0"
_STATEMENT = re.compile(r"(Theorem|Claim|Example)\b")
_CITATION = re.compile(r"\b(?:Theorem|Claim) ([0-9]+)\b")


def as_fragment(document: Document, style: Style) -> str:
    """The labels begin with the user's, or else with a digest of the text, so two fragments do not share one."""
    if style.has_theorems:
        body = _TheoremWriter(document, style).body(with_title=False)
    else:
        body = _FragmentWriter(replace(document, title=style.title or ""), style.measure).body(with_title=True)
    prefix = style.label or f"sk:{hashlib.sha256(body.encode()).hexdigest()[:8]}"
    packages = "amsmath, amssymb and amsthm" if style.has_theorems else "amsmath and amssymb"
    return f"% Needs {packages}.\n\\par\\begingroup{_SETTINGS}\n{body.replace(_PREFIX, prefix)}\\par\\endgroup\n"


class _FragmentWriter(TexWriter):
    def __init__(self, document: Document, width: float, serials: Iterator[int] | None = None) -> None:
        super().__init__(document, width)
        self._serials = serials or count(1)
        # Each proof counts its lines from 1, so a number means the latest line that has it.
        self._labels: dict[str, str] = {}

    def inset(self, document: Document) -> Writer:
        return _FragmentWriter(document, self.width, self._serials)

    def escaped(self, text: str) -> str:
        return rf"\eqref{{{self._labels[text]}}}" if text in self._labels else super().escaped(text)

    def reason(self, text: str) -> str:
        return "".join(map(self.escaped, re.split(f"({NUMBER.pattern})", text)))

    def display(self, lines: list[Line]) -> str:
        if not any(NUMBER.fullmatch(line.reason) for line in lines):
            return super().display(lines)
        return self.aligned("align", lines, [self._ending(line.reason) for line in lines])

    def _ending(self, reason: str) -> str:
        if not NUMBER.fullmatch(reason):
            return self.in_margin(reason) or r" \notag"
        self._labels[reason] = f"{_PREFIX}:eq{next(self._serials)}"
        return rf" \label{{{self._labels[reason]}}}"


class _TheoremWriter(_FragmentWriter):
    """A statement that is proved in general is a `theorem`, any other is a `claim`, and a value is an `example`."""

    def __init__(self, document: Document, style: Style) -> None:
        super().__init__(document, style.measure)
        self._style, self._count = style, sum(map(_is_statement, document.blocks))

    def escaped(self, text: str) -> str:
        """A proof cites an earlier theorem by the number that the paper gives it."""
        return _CITATION.sub(self._reference, super().escaped(text))

    def _reference(self, cited: re.Match[str]) -> str:
        return rf"Theorem~\ref{{{_PREFIX}:{cited[1]}}}" if int(cited[1]) < self._count else cited[0]

    def _opening(self, lead: str, number: int) -> tuple[str, str]:
        """The environment of a statement, and the LaTeX that begins it. The paper's own is used if it has one."""
        is_proved = self._style.proved[number - 1 : number] == (True,)
        name = "example" if lead.startswith("Example") else "theorem" if is_proved else "claim"
        definition = rf"\ifcsname {name}\endcsname\else\newtheorem{{{name}}}{{{name.capitalize()}}}\fi"
        title = f"[{{{tex_text(self._style.title)}}}]" if self._style.title else ""
        label = f"{_PREFIX}:{number}" if self._count > 1 else self._style.label
        return name, f"{definition}\n\\begin{{{name}}}{title}" + (f"\\label{{{label}}}\n" if label else "\n")

    def joined(self, written: list[Written]) -> str:
        found, opened, number = list[Written](), "", 0
        for place, (block, text) in enumerate(written):
            if opened and _ends_environment(block):
                found.append(_closed(found.pop(), opened))
                opened = ""
            after = written[place + 1].block if place + 1 < len(written) else None
            if isinstance(block, Heading) and block.is_title and _is_statement(after):
                continue
            if isinstance(block, Paragraph) and _is_statement(block):
                number += 1
                opened, opening = self._opening(block.lead, number)
                text = opening + text.replace(self.bold(block.lead), "", 1).lstrip()
            elif block == Heading("Proof"):
                opened, text = "proof", r"\begin{proof}"
            found.append(Written(block, text))
        if opened:
            found.append(_closed(found.pop(), opened))
        return super().joined(found).replace("\\begin{proof}\n\n", "\\begin{proof}\n")


def _is_statement(block: Block | None) -> bool:
    return isinstance(block, Paragraph) and bool(_STATEMENT.match(block.lead))


def _ends_environment(block: Block) -> bool:
    is_note = isinstance(block, Paragraph) and block.lead in ("Verdict.", "Symbols.", "Abridged.")
    return is_note or isinstance(block, Heading) or _is_statement(block)


def _closed(last: Written, name: str) -> Written:
    return last._replace(text=f"{last.text}\n\\end{{{name}}}")
