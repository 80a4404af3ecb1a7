"""What stands in a line of mathematics before its brackets are paired: atoms, and the marks between them."""

from __future__ import annotations

from typing import Literal, NamedTuple

from symkernel.tex.atoms import Atom
from symkernel.tex.commands import LARGE_OPERATORS, OPERATORS
from symkernel.tex.tokens import Place

Role = Literal["atom", "open", "close", "bar", "break", "column", "gap", "intertext"]
SPACING = ("break", "column", "gap", "intertext")


class Mark(NamedTuple):
    r"""A delimiter is a sign with its shape, and a closing one carries the scripts of the pair.

    `prose` has the words of a `\text`. `caveat` and `obstacle` come from what is written over a relation sign.
    `row` and `order` count the rows and the marks of its display.
    """

    atom: Atom
    role: Role = "atom"
    size: str = ""
    prose: str = ""
    caveat: str = ""
    obstacle: str = ""
    row: int = 0
    order: int = 0

    def is_in(self, signs: frozenset[str] | set[str]) -> bool:
        return self.role == "atom" and self.atom.kind == "sign" and self.atom.text in signs

    def is_sign(self, *texts: str) -> bool:
        return self.role == "atom" and self.atom.is_sign(*texts)

    @property
    def ends_operand(self) -> bool:
        return self.role == "atom" and (self.atom.kind != "sign" or self.atom.text in ("!", r"\infty", r"\dots"))

    @property
    def starts_operand(self) -> bool:
        return self.ends_operand or self.is_in(LARGE_OPERATORS)


def unknown(what: str, place: Place) -> Mark:
    return Mark(Atom("unknown", what, place=place))


def sign(text: str, place: Place, role: Role = "atom") -> Mark:
    return Mark(Atom("sign", text, place=place), role)


def joined(first: list[Mark], second: list[Mark]) -> None:
    """Continues `first` over a line break. An operator that is typed on both sides of the break counts once."""
    if first and second and first[-1].is_in(OPERATORS) and second[0].is_sign(first[-1].atom.text):
        first.pop()
    first.extend(second)
