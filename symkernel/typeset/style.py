"""How a document is to be set: as a page or a fragment, how wide, and under what title."""

from __future__ import annotations

import re
from dataclasses import dataclass
from numbers import Real

from symkernel import limits
from symkernel.errors import InputError, abridged

# In points: our own page, and the text of the article class at 10 pt.
PAGE_WIDTH, FRAGMENT_WIDTH = 480.0, 340.0
FONT_SIZES = (10, 11, 12)
# A label is read by TeX and written to its auxiliary file, so it has only signs that mean nothing there.
_LABEL = re.compile(r"[A-Za-z0-9:._/+-]+")


@dataclass(frozen=True)
class Style:
    """`proved` says for each statement whether it holds in general, since only then may it be set as a theorem."""

    fragment: bool = False
    width: float | None = None
    font_size: int | None = None
    amsthm: bool = False
    title: str | None = None
    label: str | None = None
    proved: tuple[bool, ...] = ()

    def __post_init__(self) -> None:
        if self.width is not None:
            least, most = limits.NARROWEST_PAGE, limits.WIDEST_PAGE
            if not isinstance(self.width, Real) or not least <= float(self.width) <= most:
                raise InputError(
                    f"the width must be a number of points from {least} to {most:,}, such as 225 for a column. "
                    r"In your paper, \the\linewidth prints it."
                )
            object.__setattr__(self, "width", float(self.width))
        if self.font_size not in (None, *FONT_SIZES):
            raise InputError("the font size must be 10, 11 or 12, as in the options of your document class.")
        for name, text in (("title", self.title), ("label", self.label)):
            if text is not None and not (isinstance(text, str) and text.strip()):
                raise InputError(f"the {name} must be a text that is not empty.")
            limits.require(len(text or ""), limits.TITLE_LENGTH, f"the {name}", "Shorten it.")
        if self.label is not None and not _LABEL.fullmatch(self.label):
            raise InputError(
                f"the label {abridged(self.label, 40)!r} may have only the letters A to Z, digits and : . _ / + -, "
                "as in thm:ridge."
            )
        if self.has_theorems and not self.fragment:
            raise InputError("amsthm and a label are for a fragment. Add --fragment, or in Python fragment=True.")

    @property
    def has_theorems(self) -> bool:
        """A label needs a numbered statement to refer to."""
        return self.amsthm or self.label is not None

    @property
    def measure(self) -> float:
        """The width that holds as much at 10 pt, the size for which we estimate the widths of formulas."""
        # Papers are mostly set in 10 pt and slides in 11 pt, so a fragment for a given width allows for both.
        size = self.font_size or (11 if self.fragment and self.width else 10)
        return (self.width or (FRAGMENT_WIDTH if self.fragment else PAGE_WIDTH)) * 10 / size


PLAIN = Style()
