"""A paper in LaTeX, Markdown or a notebook, as its displays with the author's macros expanded."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from symkernel import limits
from symkernel.errors import InputError, abridged
from symkernel.problems.storage import PathLike, read_text
from symkernel.tex.documents import Document
from symkernel.tex.expansion import Expander
from symkernel.tex.lexer import tokens_in
from symkernel.tex.macros import Scopes
from symkernel.tex.markdown import pieces_in
from symkernel.tex.notebooks import markdown_cells
from symkernel.tex.tokens import NOWHERE, Display, Place, Token

_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
_GROUPING = (r"\begingroup", r"\endgroup")


class Paper:
    """`files` are all that were read. The `inline` formulas have no steps, but may tell what a letter is.

    Each of the `notes` starts with `file:line:`, and says what was passed over.
    """

    def __init__(self, document: Document, name: str) -> None:
        self.files: Sequence[Path] = tuple(dict.fromkeys([Path(name), *document.files.included]))
        self.displays: Sequence[Display] = tuple(document.finder.displays)
        self.inline: Sequence[Display] = tuple(document.finder.inline)
        self.notes: Sequence[str] = tuple(dict.fromkeys(document.notes))
        self.lines, self._uses, self._meanings = document.files.lines, document.uses, document.scopes.meanings

    def expanded(self, spelling: str, start: Place | None = None) -> tuple[Token, ...]:
        """A piece of mathematics, in which `#1` is one token.

        A macro that the paper redefines means what it does in the first display from `start` on that uses it.
        """
        scopes = Scopes()
        scopes.meanings.update(self._meanings)
        for name, uses in self._uses.items():
            later = (meaning for order, meaning in uses.items() if start is None or order >= start.order)
            scopes.meanings[name] = next(later, None) or self._meanings.get(name) or uses[max(uses)]
        tokens: list[Token] = []
        for token in tokens_in([(NOWHERE, " ".join(spelling.split()) + "%")], ()) if spelling.strip() else ():
            if tokens and tokens[-1].text == "#" and re.fullmatch("[1-9]", token.text):
                tokens[-1] = Token(f"#{token.text}")
            else:
                tokens.append(token)
        expander = Expander(scopes)
        expander.in_mathematics = expander.in_display = True
        expander.stream.put_back(tokens)
        try:
            return tuple(token for token in iter(expander.take, None) if token.text not in _GROUPING)
        except InputError as error:
            cause = str(error).removeprefix(f"{NOWHERE}: ")
            raise InputError(f"in the spelling '{abridged(spelling)}', {cause}") from None

    def first_line_with(self, text: str) -> Place | None:
        """Where this piece of the source first starts. A line break counts as a space, and so do several spaces."""
        lines = [(place, " ".join(line.split())) for place, line in self.lines if line.strip()]
        at = " ".join(line for _, line in lines).find(" ".join(text.split()))
        for place, line in lines if at >= 0 else ():
            if at <= len(line):
                return place
            at -= len(line) + 1
        return None


def read_paper(path: PathLike) -> Paper:
    """The paper in this file, with those in its folder that it includes."""
    name = os.fspath(path)
    # A notebook is mostly pictures, so only its cells count towards the size of a paper.
    text = read_text(path, None if name.lower().endswith(".ipynb") else limits.PAPER_BYTES)
    return _paper(text, name, Path(name).parent)


def paper_of(text: str, name: str = "paper.tex") -> Paper:
    """The paper with this text, which can include no file. The ending of `name` tells its format."""
    return _paper(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")), name, None)


def _paper(text: str, name: str, folder: Path | None) -> Paper:
    suffix = Path(name).suffix.lower()
    document = Document(folder, is_markdown=suffix in (*_MARKDOWN, ".ipynb"))
    if not document.scopes.all_global:
        document.read_latex(text, name)
        return Paper(document, name)
    for cell in markdown_cells(text, name) if suffix == ".ipynb" else [list(enumerate(text.split("\n"), 1))]:
        document.files.counted("\n".join(line for _, line in cell))
        for piece in pieces_in(list(document.files.numbered(name, cell)), document.notes):
            document.read_mathematics(*piece)
    return Paper(document, name)
