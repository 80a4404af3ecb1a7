"""Pieces of a claim with their sorts, as one step is being read."""

from __future__ import annotations

from typing import NamedTuple

from symkernel.errors import InputError
from symkernel.language.elaboration import Elaborator
from symkernel.language.formulas import Formula
from symkernel.language.sizes import Shape
from symkernel.language.sorts import EVERY_SIZE, INPUT_DIM, Size
from symkernel.language.terms import Term
from symkernel.proofreading.failures import UnreadError


class Piece(NamedTuple):
    """Text of the claim language. It has no term if shapes inside it cannot fit. It prints in brackets."""

    text: str
    term: Term | None

    def __str__(self) -> str:
        return f"({self.text})"


class Pieces:
    """`misfits` says where shapes could not fit, and `doubts` why the paper may mean something else."""

    def __init__(self, elaborator: Elaborator) -> None:
        self.elaborator, self.sizes = elaborator, elaborator.sizes
        self.misfits: list[str] = []
        self.doubts: list[str] = []
        self._choices: dict[str, object] = {}

    def chose(self, doubt: str, choice: object) -> None:
        """The doubt arises only in a step that has both sides of this choice."""
        if self._choices.setdefault(doubt, choice) != choice:
            self.doubts.append(doubt)

    def made(self, text: str, *parts: Piece) -> Piece:
        """The piece with this text, which is built from those parts."""
        try:
            formula = Formula.of(text)
            is_whole = all(part.term is not None for part in parts)
            return Piece(str(formula), self.elaborator.term(formula) if is_whole else None)
        except InputError as error:
            raise UnreadError(str(error).rstrip(".")) from None

    def misfit(self, text: str, reason: str, *parts: Piece) -> Piece:
        """An open number of inputs might be just what fits, so that is no misfit."""
        if any(INPUT_DIM in self.shape(part) for part in parts):
            raise UnreadError(f"{reason}, unless the points have a fixed number of inputs", "input_dim = 1")
        self.misfits.append(reason)
        return Piece(str(Formula.of(text)), None)

    def shape(self, piece: Piece) -> Shape:
        """A function or a kernel counts as 1×1, since it multiplies as a number does."""
        if piece.term is None:
            return None, None
        if piece.term.sort.kind in ("function", "kernel"):
            return 1, 1
        try:
            rows, columns = self.sizes.shape(piece.term.sort)
        except InputError:
            raise UnreadError(f"{piece.text} is {piece.term.sort.noun}, which cannot stand in a formula") from None
        return self.sizes.value(rows), self.sizes.value(columns)

    def size_text(self, piece: Piece) -> str:
        if EVERY_SIZE in self.shape(piece):
            return "a square matrix"
        return "a number" if self.is_scalar(piece) else self.sizes.text(self.shape(piece))

    def is_scalar(self, piece: Piece) -> bool:
        return self.shape(piece) == (1, 1)

    def is_number(self, piece: Piece) -> bool:
        return self.is_scalar(piece) and not self.is_function(piece) and not self.is_kernel(piece)

    def is_function(self, piece: Piece) -> bool:
        return piece.term is not None and piece.term.sort.is_function

    def is_kernel(self, piece: Piece) -> bool:
        return piece.term is not None and piece.term.sort.kind == "kernel"

    def is_vector(self, piece: Piece) -> bool:
        """Whether it is a column or a row."""
        return not self.is_scalar(piece) and 1 in self.shape(piece)

    def may_be_square(self, piece: Piece) -> bool:
        return fit(*self.shape(piece))

    def are_alike(self, first: Piece, second: Piece) -> bool:
        """Whether they can have one shape. The identity is square."""
        shapes = self.shape(first), self.shape(second)
        is_square = all(fit(*shape) for shape in shapes) or EVERY_SIZE not in shapes[0] + shapes[1]
        return is_square and all(map(fit, *shapes))


def fit(first: Size, second: Size) -> bool:
    return first == second or not {first, second}.isdisjoint((None, EVERY_SIZE))
