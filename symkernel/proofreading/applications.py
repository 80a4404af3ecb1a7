"""Which of the factors of a product are functions, and which are their arguments."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from symkernel.proofreading import operations
from symkernel.proofreading.expressions import SCRIPTS, Expression
from symkernel.proofreading.failures import UnreadError, quoted
from symkernel.proofreading.pieces import Piece, Pieces
from symkernel.proofreading.products import Factor
from symkernel.tex.atoms import ROUND

Read = Callable[[Expression], Piece]


class Applications:
    """`read` gives a factor's meaning, and `read_sized` also gives an identity matrix the size that it shows."""

    def __init__(self, product: Expression, pieces: Pieces, read: Read, read_sized: Read) -> None:
        self.pieces, self.read, self.read_sized = pieces, read, read_sized
        self.pending: list[tuple[str, Expression]] = list(zip(product.label, product.parts))
        self.source = quoted(product.row)

    def factors(self) -> list[Factor]:
        for (_, first), (sign, second) in pairwise(self.pending):
            is_numeral = second.kind in ("number", "fraction") and all(own.kind == "number" for own in second.leaves)
            if first.kind == "number" and not sign and is_numeral:
                raise UnreadError(f"in {self.source}, two numerals stand side by side")
        found = []
        while self.pending:
            found.append((self.pending[0][0], self._next_factor()))
        return found

    def _take(self) -> Expression:
        return self.pending.pop(0)[1]

    def _next_factor(self) -> Piece:
        """It takes a factor off the list, with whatever that is applied to."""
        first, pieces = self._take(), self.pieces
        if first.kind == "operator":
            piece = self._function(first)
            return operations.power(pieces, piece, self.read(first.parts[0]), self.source) if first.parts else piece
        piece, bracket = self.read(first), self._bracket_next()
        if bracket is None or bracket.label != ROUND:
            return piece
        if pieces.is_function(piece) or pieces.is_kernel(piece):
            points = list(map(self.read, bracket.parts))
            is_number = points[0].term is not None and points[0].term.sort.kind == "number"
            if is_number and len(points) == 1 and bracket.parts[0].kind == "sum":
                pieces.doubts.append(f"{quoted(first.row + bracket.row)} was read as a value, but may be a multiple")
            return self._in_scripts(pieces.made(f"{piece}({', '.join(map(str, points))})", *points), self._take())
        if first.core.kind in ("name", "standard") and bracket.parts[0].kind in ("name", "index", "number"):
            pieces.doubts.append(f"{quoted(first.row + bracket.row)} was read as a product, but may be a function")
        return piece

    def _function(self, operator: Expression) -> Piece:
        name, pieces = operator.label, self.pieces
        if not self.pending or self.pending[0][0] != "":
            raise UnreadError(f"in {self.source}, {quoted(operator.row)} has no argument")
        unclear = f"in {self.source}, it is not clear how far {quoted(operator.row)} reaches. Write brackets"
        if bracket := self._bracket_next():
            scripted = self._take()
            value = operations.function_of(pieces, name, list(map(self.read_sized, bracket.parts)), self.source)
            # Brackets that a sum or a product would need anyway may not be those of the function.
            is_needed = bracket.parts[0].kind in ("sum", "product", "fraction")
            is_loose = name in ("trace", "det", "sin", "cos", "tan") or self._bracket_next() is not None
            goes_on = is_loose and bracket.label == ROUND and self._goes_on(0, ("",))
            pieces.doubts += [unclear] * (is_needed and (goes_on or (scripted is not bracket and name != "det")))
            return self._in_scripts(value, scripted)
        first = self.pending[0][1]
        if first.kind == "number" and self._goes_on(1):
            # Nobody means (log 2)π by log 2π. With other factors there is no such custom.
            if self.pending[1][0] or self.pending[1][1].label != "pi" or self._goes_on(2):
                raise UnreadError(unclear)
            argument = pieces.made(f"{self.read(self._take())}*{self.read(self._take())}")
        else:
            argument = self.read_sized(self._take()) if first.label == "I" else self._next_factor()
        is_before_det = name == "log" and any(own.label == "det" for _, own in self.pending[:1])
        goes_on = self._goes_on(0) or (name == "trace" and self._goes_on(0, (".", "*")))
        pieces.doubts += [unclear] * (goes_on or is_before_det)
        return operations.function_of(pieces, name, [argument], self.source)

    def _in_scripts(self, value: Piece, scripted: Expression) -> Piece:
        """The scripts of an argument's bracket act on the function's value."""

        def rebuilt(own: Expression) -> Expression:
            if own.kind not in SCRIPTS:
                return Expression("piece", own.row, label=value)
            return replace(own, parts=(rebuilt(own.parts[0]), *own.parts[1:]))

        return self.read(rebuilt(scripted))

    def _bracket_next(self) -> Expression | None:
        core = self.pending[0][1].core if self.pending and not self.pending[0][0] else None
        return core if core is not None and core.kind == "bracket" else None

    def _goes_on(self, place: int, signs: tuple[str, ...] = ("", "/")) -> bool:
        """Whether the factor at this place might be meant as part of the argument before it."""
        following = self.pending[place : place + 1]
        return any(sign in signs and own.kind not in ("operator", "fold") for sign, own in following)
