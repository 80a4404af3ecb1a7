"""A derivation that can display and save itself."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from symkernel.api.verdict import Verdict
from symkernel.derivations.values import WorkedValue
from symkernel.errors import InputError
from symkernel.problems.storage import PathLike
from symkernel.typeset.document import Document
from symkernel.typeset.saving import save
from symkernel.typeset.style import Style
from symkernel.typeset.writers import as_markdown, as_tex


class Options(TypedDict, total=False):
    fragment: bool
    width: float | None
    font_size: int | None
    amsthm: bool
    title: str | None
    label: str | None


class Derivation:
    """Verdicts with their workings. Every equality in them was checked exactly before it was written."""

    def __init__(self, verdicts: Sequence[Verdict], document: Document, values: Sequence[WorkedValue] = ()) -> None:
        self.verdicts, self.document, self.values = tuple(verdicts), document, tuple(values)

    @property
    def verdict(self) -> Verdict:
        """Of several claims, that of the first that does not hold, or else of the last."""
        if not self.verdicts:
            raise InputError("this derivation only works out values, so it has no verdict. Give derive a claim.")
        return next((own for own in self.verdicts if own.status != "holds"), self.verdicts[-1])

    def latex(self, **options: Unpack[Options]) -> str:
        """A whole document, or with `fragment=True` a part for `\\input` that needs only amsmath and amssymb.

        It fits `width` points, in type of `font_size` 10, 11 or 12. `title` is plain text. With `amsthm=True` or a
        `label`, a fragment uses the `theorem` and `proof` environments.
        """
        return as_tex(self.document, self._style(options))

    def markdown(self, *, width: float | None = None, title: str | None = None) -> str:
        return as_markdown(self.document, Style(width=width, title=title))

    def save(self, path: PathLike, **options: Unpack[Options]) -> Path:
        """Write .tex, .md or .pdf, with the options of `latex`. A file is replaced only by a complete new one."""
        return save(self.document, path, self._style(options))

    def _style(self, options: Options) -> Style:
        return Style(**options, proved=tuple(own.status == "holds" and own.scope == "all" for own in self.verdicts))

    # There is no _repr_latex_: VS Code would prefer it, and its KaTeX takes no prose.
    _repr_markdown_ = __str__ = markdown

    def __repr__(self) -> str:
        if not self.verdicts:
            status = "undecided" if any(own.obstacle for own in self.values) else "worked out"
            return f"<Derivation of {', '.join(own.text for own in self.values)}: {status}>"
        return f"<Derivation of {self.verdict.claim}: {self.verdict.status}>"
