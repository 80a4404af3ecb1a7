"""One relation sign of a display, with what stands on its two sides."""

from __future__ import annotations

from typing import NamedTuple

from symkernel.tex.atoms import Atom, Row
from symkernel.tex.tokens import Place


class Range(NamedTuple):
    r"""A tail such as `i = 1, \dots, n`. In `\forall i` the ends are empty."""

    letter: Atom
    low: Row = ()
    high: Row = ()


class Relation(NamedTuple):
    r"""`sign` has one name for each meaning: `=`, `\ne`, `<`, `\le`, `\preceq`, `:=`, `=:`, `\approx` and so on.

    A side is empty if there is none. `ranges` are the tails that stand with it. `premises` are the relations of its
    display on which it depends, as a conclusion does on what stands before `\Rightarrow`, or a claim on what follows
    `\text{if}`. `caveat` says in words why the paper may not assert it as it stands: it is such a premise, a
    constraint, or has a condition in prose. `obstacle` says why it is no claim at all, as the sign in a range is not.
    """

    sign: str
    place: Place
    left: Row
    right: Row
    ranges: tuple[Range, ...] = ()
    premises: tuple[Relation, ...] = ()
    caveat: str = ""
    obstacle: str = ""
