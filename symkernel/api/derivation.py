"""A derivation that can display and save itself."""

from __future__ import annotations

from pathlib import Path

from symkernel.api.verdict import Verdict
from symkernel.problems.storage import PathLike
from symkernel.typeset.document import Document
from symkernel.typeset.saving import save
from symkernel.typeset.writers import as_markdown, as_tex


class Derivation:
    """A verdict with its workings. Every equality in them was checked exactly before it was written."""

    def __init__(self, verdict: Verdict, document: Document) -> None:
        self.verdict, self.document = verdict, document

    def latex(self, *, fragment: bool = False) -> str:
        """A whole document, or a fragment for `\\input` that needs only amsmath and amssymb."""
        return as_tex(self.document, fragment=fragment)

    def markdown(self) -> str:
        return as_markdown(self.document)

    def save(self, path: PathLike, *, fragment: bool = False) -> Path:
        """Write .tex, .md or .pdf. An existing file is replaced only by a complete new one."""
        return save(self.document, path, fragment=fragment)

    # There is no _repr_latex_: VS Code would prefer it, and its KaTeX takes no prose.
    _repr_markdown_ = __str__ = markdown

    def __repr__(self) -> str:
        return f"<Derivation of {self.verdict.claim}: {self.verdict.status}>"
