r"""Mathematics as it looks on the page. Two spellings are equal if they differ only in sizes and spacing.

| kind | text | parts |
|---|---|---|
| letter | `x`, `\alpha`, `\ell`, `\partial`, `\nabla` | |
| number | `12`, `0.5` | |
| sign | `+`, `-`, `,`, `/`, `*`, `=`, `\le`, `\cdot`, `\top`, `\sum`, `\dots`, `\mid`; one name for each sign | |
| word | upright letters: `log` for `\log`, `tr` for `\operatorname{tr}`, `opt` for `\mathrm{opt}` or `\text{opt}` | |
| accent | `\hat`, `\bar`, `\tilde`, `\vec`, `\dot`, … | what is under it |
| fenced | its two delimiters, as one of `FENCES` | what is inside |
| fraction | | the numerator and the denominator |
| root | | what is under it, and its degree if it shows one |
| matrix | | the cells, row by row, with `columns` in each. Its delimiters are an atom around it |
| group | | braces that carry scripts which cannot be put on a single atom, as in `{A^{-1}}^T` |
| hole | `1` for the `#1` of a spelling | |
| unknown | what could not be laid out, in words that follow "it has", such as "the command \xi" | |
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from symkernel.tex.tokens import NOWHERE, Place

Kind = Literal[
    "letter", "number", "sign", "word", "accent", "fenced", "fraction", "root", "matrix", "group", "hole", "unknown"
]
ROUND, SQUARE, CURLY, BARS, DOUBLE_BARS, ANGLES = FENCES = ("()", "[]", "{}", "||", "‖‖", "⟨⟩")


@dataclass(frozen=True)
class Atom:
    r"""`font` is that of a letter or a number: "" for the usual one, or a command such as `\mathbf` or `\mathcal`."""

    kind: Kind
    text: str = ""
    font: str = ""
    parts: tuple[Row, ...] = ()
    columns: int = 0
    below: Row = ()
    above: Row = ()
    primes: int = 0
    place: Place = field(default=NOWHERE, compare=False)

    @property
    def has_scripts(self) -> bool:
        return bool(self.below or self.above or self.primes)

    @property
    def bare(self) -> Atom:
        """The same without scripts and primes."""
        return replace(self, below=(), above=(), primes=0) if self.has_scripts else self

    def is_sign(self, *texts: str) -> bool:
        return self.kind == "sign" and self.text in texts


Row = tuple[Atom, ...]


def atoms_in(row: Row) -> Iterator[Atom]:
    """Each atom, and then those in its parts and its scripts."""
    for atom in row:
        yield atom
        for inner in (*atom.parts, atom.below, atom.above):
            yield from atoms_in(inner)


def split(row: Row, sign: str) -> list[Row]:
    """The pieces between the signs of this kind."""
    cuts = [-1, *(place for place, atom in enumerate(row) if atom.is_sign(sign)), len(row)]
    return [row[start + 1 : end] for start, end in pairwise(cuts)]
