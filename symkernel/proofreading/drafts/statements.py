r"""What a paper says of its letters between the displays, as in `X \in \mathbb{R}^{N \times D}` and `\lambda > 0`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from symkernel.proofreading.definitions import is_lone_name
from symkernel.proofreading.drafts.constraints import COLUMN, FUNCTION, MATRIX, NUMBER, ONE, Demands, Node, size_in
from symkernel.proofreading.loops import COMPARISONS
from symkernel.proofreading.spellings import rational
from symkernel.proofreading.standard import is_transpose, norm_kind
from symkernel.tex.atoms import Atom, Row, split
from symkernel.tex.layout import row_of
from symkernel.tex.tokens import Display, Place

_ORDERS = {r"\succ": "pd", r"\succeq": "psd"}
_MIRRORED = {"<": ">", r"\le": r"\ge", r"\prec": r"\succ", r"\preceq": r"\succeq"}
_MIRRORED |= {after: before for before, after in _MIRRORED.items()}
_CONES = {0: "symmetric", 1: "psd", 2: "pd"}


class Statement(NamedTuple):
    """`subject` stands in the relation `sign` to `other`. With `is_squared` it is the subject's square that does."""

    subject: Atom
    sign: str
    other: Row
    formula: Display
    is_squared: bool = False

    @property
    def place(self) -> Place:
        return self.formula.place

    @property
    def is_function(self) -> bool:
        return self.sign == r"\in" and norm_kind(self.other) == "H"

    @property
    def bound(self) -> str:
        """A comparison with a numeral, as text of the claim language that follows the name."""
        if self._set == "R" and self.other[0].below and not self.other[0].above:
            signs = [atom.text for atom in self.other[0].below]
            return "> 0" if signs in (["+", "+"], [">", "0"]) else ">= 0" if signs in (["+"], [r"\ge", "0"]) else ""
        value = rational(self.other)
        return (
            f"{COMPARISONS[self.sign]} {value}"
            if self.sign in _MIRRORED.keys() & COMPARISONS and value is not None
            else ""
        )

    @property
    def sort(self) -> str:
        """What a square matrix is said to be."""
        if self.sign in _ORDERS and [atom.text for atom in self.other] == ["0"]:
            return _ORDERS[self.sign]
        if self._set == "S" and all(atom.is_sign("+") for atom in self.other[0].below):
            return _CONES.get(len(self.other[0].below), "")
        is_mirror = len(self.other) == 1 and self.other[0].above[:1] != (Atom("sign", "-"),)
        is_mirror = is_mirror and is_transpose(self.other[0].above) and replace(self.other[0], above=()) == self.subject
        return "symmetric" if self.sign == "=" and is_mirror else ""

    @property
    def _set(self) -> str:
        is_set = self.sign == r"\in" and len(self.other) == 1 and self.other[0].font in (r"\mathbb", r"\mathbf")
        return self.other[0].text if is_set else ""

    def demand(self, demands: Demands, node: Node) -> None:
        """Add what it says of the subject's shape."""
        if self.is_function:
            demands.column(node, FUNCTION)
        elif self._set in ("R", "S"):
            sizes = split(self.other[0].above, r"\times") if self.other[0].above else []
            sizes = [size for size in sizes * (2 if self._set == "S" else 1) if size_in(size) != ONE]
            demands.kind(node, (NUMBER, COLUMN, MATRIX)[min(len(sizes), 2)])
            for axis, size in enumerate(map(size_in, sizes[:2])):
                if size:
                    demands.add("size", node, detail=(axis, size))
        elif self.sort:
            demands.add("square", demands.kind(node, MATRIX))
        elif self.bound:
            demands.hints.append((node, NUMBER))


def statements_in(formula: Display) -> Iterator[Statement]:
    row = row_of(formula.tokens)
    cuts = [at for at, atom in enumerate(row) if atom.is_sign(r"\in", "=", *_MIRRORED)]
    for start, cut, end in zip([-1, *cuts], cuts, [*cuts[1:], len(row)]):
        left, sign, right = split(row[start + 1 : cut], ","), row[cut].text, split(row[cut + 1 : end], ",")
        # In a list of statements, what stands before the first comma ends the one before.
        subjects = left[1:] if start >= 0 and len(left) > 1 else left
        yield from _about(subjects, sign, _without_stop(right[0]), formula)
        if sign in _MIRRORED:
            yield from _about([_without_stop(right[0])], _MIRRORED[sign], left[-1], formula)


def _without_stop(row: Row) -> Row:
    return row[:-1] if row and row[-1].is_sign(".", ";") else row


def _about(subjects: list[Row], sign: str, other: Row, formula: Display) -> Iterator[Statement]:
    for subject in subjects if other else ():
        if is_lone_name(subject):
            yield Statement(subject[0], sign, other, formula)
        elif len(subject) == 1 and rational(subject[0].above) == 2:
            yield Statement(replace(subject[0], above=()), sign, other, formula, is_squared=True)
