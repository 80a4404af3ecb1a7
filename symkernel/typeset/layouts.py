"""The typographic forms that a word's entry can name as its `layout`, and the form of a word that names none."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial

from symkernel.language import operators
from symkernel.language.building import ONE, literal, number, word
from symkernel.language.terms import Applied, Term
from symkernel.typeset import calculus, matrices
from symkernel.typeset.boxes import SCRIPT, Piece, glued, piece
from symkernel.typeset.forms import MATRIX, keyword
from symkernel.typeset.loops import big_operator, count_of, quantifier
from symkernel.typeset.notation import EULER, SPACE, Thing
from symkernel.typeset.printing import BasePrinter, is_whole_sequence
from symkernel.typeset.symbols import letters
from symkernel.typeset.typesetting import ATOM, OPEN_RIGHT, RELATION, SCRIPTED, SUM, Math

# A layout gives None where it does not suit the arguments. The word's name is then spelt out before them.
Layout = Callable[[BasePrinter, Applied, bool], Math | None]


def laid_out(printer: BasePrinter, term: Applied, flat: bool) -> Math:
    """A word that is not part of the syntax, with its arguments."""
    layout = LAYOUTS.get(term.word.layout or "", _plain)
    return layout(printer, term, flat) or printer.operator(term.word.name, _arguments(term), flat)


def entry(printer: BasePrinter, thing: Thing, indices: Sequence[Term], flat: bool) -> Math:
    """The thing with a subscript, or with square brackets if the indices are too long for one."""
    if script := printer.script("_", printer.listed(indices, True)):
        return printer.subscripted(thing, script)
    return Math([*printer.head(thing), *printer.fenced(printer.listed(indices, flat), "[", "]")], ATOM)


def _arguments(term: Applied) -> Sequence[Term]:
    return [keyword(name, part) if name else part for name, part in zip(term.marks, term.parts)] or term.parts


def _plain(printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    """A symbol alone, with a subscript, or before its arguments."""
    thing, symbol = printer.notation.thing(term), term.word.symbol
    if thing is not None and term.word.form == "name":
        return printer.symbol(thing)
    if is_whole_sequence(term) and isinstance(count := term.word.length, str):
        return printer.run(term.rebuilt([ONE]), term.rebuilt([word(count)]))
    if thing is not None and term.word.form == "item":
        return entry(printer, thing, term.parts, flat)
    if symbol is None:
        return None
    if found := big_operator(printer, term, flat):  # The least or the largest of a loop is set like a sum.
        return found
    applied = printer.applied(printer.head(thing) if thing else [piece(symbol)], _arguments(term), flat)
    # A power after sin(u) could be taken for one of u.
    return applied if letters(symbol) else applied._replace(level=SCRIPTED)


def _column(printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    """A sequence whose bare symbol stands for all its entries."""
    is_whole = is_whole_sequence(term)
    return printer.symbol(Thing("word", term.word.name)) if is_whole else _plain(printer, term, flat)


def _prefix(printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    """An operator that needs no further brackets around a matrix."""
    inner = term.parts[0]
    if inner.word is not MATRIX and not (inner.is_word("block") and inner.parts[0].word is operators.LIST):
        return _plain(printer, term, flat)
    return Math(printer.led(str(term.word.symbol), printer.at(term.parts[0], flat=flat)), OPEN_RIGHT)


def _superscript(printer: BasePrinter, term: Applied, flat: bool) -> Math:
    """The argument, with the symbol above it."""
    sign = str(term.word.symbol)
    return printer.raised(term.parts[0], Piece(f"^{{{sign}}}", 3 + 4 * len(sign)), flat)


def _subscript(printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    """The argument, under the symbol of the word that this one's symbol names."""
    script = printer.script("_", printer.at(term.parts[0], flat=True))
    return script and printer.subscripted(Thing("word", str(term.word.symbol)), script)


def _radical(printer: BasePrinter, term: Applied, flat: bool) -> Math:
    if _is_squared_length(square := term.parts[0]):
        return Math(printer.fenced(printer.at(square.parts[0], flat=flat), r"\|", r"\|"), ATOM)
    is_norm = square.word is not None and square.word.layout == "squared norm"
    if is_norm and isinstance(square, Applied) and (norm := _in_space(1, "", printer, square, flat)):
        return norm
    inner = glued(printer.at(square, flat=flat))
    if inner.width + 12 > printer.room:
        return printer.raised(term.parts[0], Piece("^{1/2}", 14), flat)
    return Math([Piece(rf"\sqrt{{{inner.tex}}}", inner.width + 12, inner.tall)], SCRIPTED)


def _exponential(printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    """A power of e, if the exponent is short and the letter is free."""
    (exponent,) = term.parts
    is_short = exponent.size < 12 and (literal(exponent) is not None or not flat)
    is_power = is_short and EULER not in printer.notation.moved
    if is_power and (script := printer.script("^", printer.at(exponent, flat=True))):
        return Math(printer.scripted(printer.symbol(EULER).pieces, script), SCRIPTED)
    return _plain(printer, term, flat)


def _between(left: str, right: str, printer: BasePrinter, term: Applied, flat: bool) -> Math:
    return Math(printer.fenced(printer.listed(term.parts, flat), left, right), ATOM)


def _is_squared_length(term: Term) -> bool:
    return term.word is not None and term.word.layout == "angles" and term.parts[0] == term.parts[1]


def _angles(printer: BasePrinter, term: Applied, flat: bool) -> Math:
    """An inner product of columns. That of one column with itself is its squared length."""
    if not _is_squared_length(term):
        return _between(r"\langle", r"\rangle", printer, term, flat)
    return Math(printer.fenced(printer.at(term.parts[0], flat=flat), r"\|", r"\|", Piece("^2", 5)), SCRIPTED)


def _distance(script: Piece | None, printer: BasePrinter, term: Applied, flat: bool) -> Math:
    gap = Applied(operators.SUM, term.parts, "+-", term.parts[0].sort)
    return Math(printer.fenced(printer.at(gap, flat=flat), r"\|", r"\|", script), SCRIPTED)


def _space(printer: BasePrinter, kernels: Sequence[Term] = ()) -> Piece:
    """The space of the one kernel that is given, or else of K."""
    kernel = printer.tex(kernels[0] if kernels else word("K"), flat=True)
    return piece(f"{printer.word(SPACE.label).tex}_{{{kernel}}}")


def _before_the_space(printer: BasePrinter, term: Applied, flat: bool) -> Math:
    return Math([piece(f"{term.word.symbol} {_space(printer).tex}")], OPEN_RIGHT)


def _membership(printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    if (space := _space(printer, term.parts[1:])).width > printer.room / 2:
        return None
    return Math([*printer.at(term.parts[0], SUM, flat=flat), glued([piece(r"\in"), space])], RELATION)


def _in_space(count: int, power: str, printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    """The norm of one function, or the inner product of two, with the space as a subscript."""
    if (space := _space(printer, term.parts[count:])).width > printer.room / 2:
        return None
    left, right = (r"\|", r"\|") if count == 1 else (r"\langle", r"\rangle")
    script = Piece(f"_{{{space.tex}}}{power}", space.width * SCRIPT)
    return Math(printer.fenced(printer.listed(term.parts[:count], flat), left, right, script), SCRIPTED)


def _predicate(printer: BasePrinter, term: Applied, flat: bool) -> Math:
    """The argument, and then the symbol as words."""
    return matrices.followed_by(rf"\text{{ {term.word.symbol}}}", printer, term, flat)


def _semidefinite(printer: BasePrinter, term: Applied, flat: bool) -> Math:
    words = r"\text{ is a kernel}" if term.parts[0].sort.kind == "kernel" else r"\succeq 0"
    return matrices.followed_by(words, printer, term, flat)


def _run(printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    count = count_of(term)
    return None if count is None else printer.run(ONE, count)


def _falling_run(printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    count = count_of(term.parts[0])
    return None if count is None else printer.run(count, ONE)


def _until(printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    """The count joins the symbol's own subscript, or replaces it if that is the number of points."""
    thing, count = printer.notation.thing(term.parts[0]), glued(printer.at(term.parts[1], flat=True))
    assert thing is not None
    found = re.fullmatch(r"([^_]*)_(\w|\{.*\})", own := printer.symbol(thing).pieces[0].tex)
    if found is None or "^" in own:
        return entry(printer, thing, term.parts[1:], flat)
    kept = (
        "" if found[2] in (points := printer.notation.symbol(Thing("word", "T")), f"{{{points}}}") else f"{found[2]},"
    )
    return Math([Piece(f"{found[1]}_{{{kept}{count.tex}}}", piece(own).width + count.width * SCRIPT)], ATOM)


def _indicator(printer: BasePrinter, term: Applied, flat: bool) -> Math:
    return Math(printer.led(r"\mathbf{1}", printer.fenced(printer.at(term.parts[0], flat=True), "[", "]")), ATOM)


def first_of_a_run(printer: BasePrinter, count: Term) -> Math:
    """(1, …, count), without dots where they would stand for nothing."""
    if count == number(0):
        return Math([piece(r"\varnothing")], ATOM)
    if count in (ONE, number(2)):
        return Math(printer.fenced(printer.listed(list(dict.fromkeys([ONE, count])), True)), ATOM)
    return printer.run(ONE, count)


LAYOUTS: dict[str, Layout] = {
    "angles": _angles,
    "argument alone": lambda printer, term, flat: printer.math(term.parts[0], flat),
    "bars": partial(_between, "|", "|"),
    "before the space": _before_the_space,
    "big operator": big_operator,
    "block": matrices.block,
    "braces": partial(_between, r"\{", r"\}"),
    "column": _column,
    "definite": partial(matrices.followed_by, r"\succ 0"),
    "distance": partial(_distance, None),
    "eigenvalues": _plain,
    "exponential": _exponential,
    "falling run": _falling_run,
    "indicator": _indicator,
    "infix": matrices.infix,
    "inner product": partial(_in_space, 2, ""),
    "integer": partial(matrices.followed_by, r"\in \mathbb{Z}"),
    "join": matrices.joined,
    "membership": _membership,
    "norm": partial(_in_space, 1, ""),
    "normal": calculus.normal,
    "ones": matrices.ones,
    "predicate": _predicate,
    "prefix": _prefix,
    "quantifier": quantifier,
    "radical": _radical,
    "run": _run,
    "semidefinite": _semidefinite,
    "squared distance": partial(_distance, Piece("^2", 5)),
    "squared norm": partial(_in_space, 1, "^2"),
    "subscript": _subscript,
    "subsets": _plain,
    "superscript": _superscript,
    "until": _until,
}
