"""The layouts of derivatives, integrals and means."""

from __future__ import annotations

from symkernel.language.calculus import derivative_parts
from symkernel.language.terms import Applied, Binder
from symkernel.typeset.boxes import Piece, Pieces, glued, piece
from symkernel.typeset.loops import distinct
from symkernel.typeset.printing import BasePrinter
from symkernel.typeset.typesetting import ATOM, OPEN_RIGHT, SCRIPTED, SUM, Math


def derivative(printer: BasePrinter, term: Binder, flat: bool) -> Math:
    """A value that has been put for the variable stands as a subscript, since it is put in afterwards."""
    body, variable, place = derivative_parts(term)
    name = glued(printer.at(variable, ATOM, flat=True))
    sign = Piece(rf"\frac{{\partial}}{{\partial {name.tex}}}", name.width + 14, True)
    pieces = [sign, *printer.at(body, SCRIPTED, flat=flat)]
    if place is None:
        return Math(pieces, OPEN_RIGHT)
    return printer.under(pieces, printer.led(f"{name.tex} =", printer.at(place, SUM, flat=True)))


def integral(printer: BasePrinter, term: Binder, flat: bool) -> Math:
    term = distinct(term)
    (_, low), (variable, high) = term.clauses
    assert variable is not None
    start, end = (printer.at(own, flat=True) for own in (low, high))
    below, above = printer.script("_", start), printer.script("^", end)
    if below is None or above is None:
        return printer.operator(term.word.name, [term.body, variable, low, high], flat)
    sign = Piece(rf"\int{below.tex}{above.tex}", 14 + max(below.width, above.width), True)
    differential = piece(rf"\,\mathrm{{d}}{printer.tex(variable)}")
    return Math([sign, *printer.at(term.body, OPEN_RIGHT, flat=flat), differential], OPEN_RIGHT)


def expectation(printer: BasePrinter, term: Binder, flat: bool) -> Math:
    term = distinct(term)
    ((variable, source),) = term.clauses
    assert variable is not None
    law: Pieces = printer.led(rf"{printer.tex(variable)} \sim", printer.at(source, flat=True))
    if (script := printer.script("_", law)) is None:
        return printer.under([piece(r"\mathbb{E}"), *printer.fenced(printer.at(term.body, flat=flat), "[", "]")], law)
    sign = printer.scripted([piece(r"\mathbb{E}")], script)
    return Math([*sign, *printer.fenced(printer.at(term.body, flat=flat), "[", "]")], SCRIPTED)


def normal(printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    script = printer.script("_", printer.at(term.parts[0], flat=True))
    return script and Math([piece(rf"\mathcal{{N}}(0, {printer.word('I').tex}{script.tex})")], ATOM)


BINDER_LAYOUTS = {"derivative": derivative, "expectation": expectation, "integral": integral}
