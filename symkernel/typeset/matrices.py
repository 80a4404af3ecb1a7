"""The layouts of the words for matrices and lists."""

from __future__ import annotations

from symkernel.language.operators import LIST
from symkernel.language.terms import Applied
from symkernel.typeset.boxes import glued, piece
from symkernel.typeset.printing import BasePrinter
from symkernel.typeset.typesetting import ATOM, MOST_ROWS, PRODUCT, RELATION, SCRIPTED, SUM, Math

_BLOCK_GAP, _BRACKETS = 10, 12


def block(printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    """The blocks in one pair of brackets, if they are written out and all fit."""
    (rows,) = term.parts
    if not all(own.word is LIST and 0 < len(own.parts) <= MOST_ROWS for own in (rows, *rows.parts)):
        return None
    if len({len(row.parts) for row in rows.parts}) > 1:
        return None
    cells = [[printer.at(cell, flat=flat) for cell in row.parts] for row in rows.parts]
    if sum(max(glued(cell).width for cell in column) + _BLOCK_GAP for column in zip(*cells)) + _BRACKETS > printer.room:
        small = printer.small_matrix([list(map(glued, row)) for row in cells])
        return small and Math([small], ATOM)
    return Math([printer.matrix(cells, len(cells), len(cells[0]))], ATOM)


def infix(printer: BasePrinter, term: Applied, flat: bool) -> Math:
    """The symbol between two operands. No custom ranks it against a product, so beside one it gets brackets."""
    left, right = (printer.at(part, SCRIPTED, flat=flat) for part in term.parts)
    return Math([*left, *printer.led(str(term.word.symbol), right)], SUM)


def joined(printer: BasePrinter, term: Applied, flat: bool) -> Math:
    left, right = (printer.at(part, PRODUCT, flat=flat) for part in term.parts)
    return Math(printer.fenced([*left, *printer.led(r"\frown", right)]), ATOM)


def ones(printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    script = printer.script("_", printer.at(term.parts[0], flat=True))
    return script and Math(printer.scripted([piece(r"\mathbf{1}")], script), ATOM)


def followed_by(ending: str, printer: BasePrinter, term: Applied, flat: bool) -> Math:
    """The argument, and then a relation with its right side."""
    return Math([*printer.at(term.parts[0], SUM, flat=flat), piece(ending)], RELATION)
