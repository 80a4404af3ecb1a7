"""A document as a part of someone's paper, whose counters number its equations and its theorems."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, zip_longest

from symkernel.typeset.document import Block, Document, Heading, Paragraph
from symkernel.typeset.escaping import tex_text
from symkernel.typeset.lines import NUMBER, Line
from symkernel.typeset.style import Style
from symkernel.typeset.tex_writer import TexWriter
from symkernel.typeset.writing import Writer, Written

# A line with a long formula may have to be loose, where a column leaves TeX no other choice.
_SETTINGS = r"\allowdisplaybreaks[1]\sloppy\emergencystretch=0.5\linewidth\relax"
# It stands for the start of each label until the text is known. Users' text cannot have it, since that is escaped.
_PREFIX = "\0"
_PROOF = Heading("Proof")
_STATEMENT = re.compile(r"(Theorem|Claim|Example)\b")


def as_fragment(document: Document, style: Style) -> str:
    """The labels begin with the user's, or else with a digest of the text, so two fragments do not share one."""
    if style.has_theorems:
        body = _TheoremWriter(document, style).body(with_title=True)
    else:
        body = _FragmentWriter(replace(document, title=style.title or ""), style.measure).body(with_title=True)
    prefix = style.label or f"sk:{hashlib.sha256(body.encode()).hexdigest()[:8]}"
    packages = "amsmath, amssymb and amsthm" if style.has_theorems else "amsmath and amssymb"
    return f"% Needs {packages}.\n\\par\\begingroup{_SETTINGS}\n{body.replace(_PREFIX, prefix)}\\par\\endgroup\n"


class _FragmentWriter(TexWriter):
    runs_headings_in = True

    def __init__(self, document: Document, width: float, serials: Iterator[int] | None = None) -> None:
        super().__init__(document, width)
        self._serials = serials or count(1)
        # Each proof counts its lines from 1, so a number means the latest line that has it.
        self._labels: dict[str, str] = {}

    def inset(self, document: Document) -> Writer:
        return _FragmentWriter(document, self.width, self._serials)

    def heading(self, text: str, *, is_title: bool = False) -> str:
        """The sections are the paper's own business, and on a slide their titles are not printed."""
        return rf"\medskip\noindent{self.bold(text if is_title else f'{text}.')}\nopagebreak{{}}"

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
        leads = [own.lead.rstrip(".") for own in document.blocks if isinstance(own, Paragraph) and _is_statement(own)]
        self._is_alone = len(leads) == 1
        # One statement takes the title. Several stand under it.
        super().__init__(replace(document, title="" if self._is_alone else style.title or ""), style.measure)
        self._style, self._places = style, {lead: place for place, lead in enumerate(leads, start=1) if " " in lead}
        self._environments = list(_environments(document.blocks, style.proved))

    def escaped(self, text: str) -> str:
        """A proof cites an earlier statement by its lead, which becomes the number that the paper gives it."""
        if place := self._places.get(text):
            return rf"{self._environments[place - 1].capitalize()}~\ref{{{_PREFIX}:{place}}}"
        return super().escaped(text)

    def joined(self, written: list[Written]) -> str:
        found, opened, name, place = list[Written](), "", "", 0
        for (block, text), after in zip_longest(written, (own.block for own in written[1:])):
            if opened and _ends_environment(block):
                found[-1] = _closed(found[-1], opened)
                opened = ""
            is_name = isinstance(block, Heading) and block.is_title and block.text != self.document.title
            if isinstance(block, Heading) and is_name and _is_statement(after):
                name = block.text
                continue
            if isinstance(block, Paragraph) and _is_statement(block):
                place += 1
                opened = self._environments[place - 1]
                text = self._beginning(opened, place, name) + text.replace(self.bold(block.lead), "", 1).lstrip()
                name = ""
            elif block == _PROOF:
                opened, text = "proof", r"\begin{proof}"
            found.append(Written(block, text))
        if opened:
            found[-1] = _closed(found[-1], opened)
        return super().joined(found)

    def _beginning(self, environment: str, place: int, name: str) -> str:
        """The paper's own environment is used if it has one."""
        title = self._style.title if self._is_alone else name
        label = self._style.label if self._is_alone else f"{_PREFIX}:{place}"
        return "".join(
            [
                rf"\ifcsname {environment}\endcsname\else\newtheorem{{{environment}}}{{{environment.title()}}}\fi",
                f"\n\\begin{{{environment}}}",
                f"[{{{tex_text(title)}}}]" if title else "",
                f"\\label{{{label}}}\n" if label else "\n",
            ]
        )


def _environments(blocks: Sequence[Block], proved: Sequence[bool]) -> Iterator[str]:
    """That of each statement. A theorem's proof must come next, since data between them would be part of its claim."""
    outline = [own for own in blocks if _is_statement(own) or isinstance(own, Heading)]
    for block, after in zip_longest(outline, outline[1:]):
        if isinstance(block, Paragraph):
            word, _, number = block.lead.rstrip(".").partition(" ")
            place = int(number) if number.isdigit() else 1
            is_theorem = after == _PROOF and any(proved[place - 1 : place])
            yield "example" if word == "Example" else "theorem" if is_theorem else "claim"


def _is_statement(block: Block | None) -> bool:
    return isinstance(block, Paragraph) and bool(_STATEMENT.match(block.lead))


def _ends_environment(block: Block) -> bool:
    is_note = isinstance(block, Paragraph) and block.lead in ("Verdict.", "Symbols.", "Abridged.")
    return is_note or isinstance(block, Heading) or _is_statement(block)


def _closed(last: Written, environment: str) -> Written:
    return last._replace(text=f"{last.text}\n\\end{{{environment}}}")
