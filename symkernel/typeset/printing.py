"""The parts that the LaTeX of any term is made of: symbols, scripts, lists, and arguments in brackets."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence

from symkernel.language.operators import BLANK, SLICE
from symkernel.language.terms import Term
from symkernel.typeset import symbols
from symkernel.typeset.boxes import Piece, Pieces, glued, piece, separated
from symkernel.typeset.forms import dots
from symkernel.typeset.notation import Notation, Thing
from symkernel.typeset.typesetting import ATOM, LOGIC, SCRIPTED, SUM, Math, Typesetter

MOST_TERMS = 18


def is_whole_sequence(term: Term) -> bool:
    """Whether it is all the entries of a word, as `x[:]` is."""
    if term.word is None or term.word.form != "item" or term.parts[0].word is not SLICE:
        return False
    return all(end.word is BLANK for end in term.parts[0].parts)


class BasePrinter(Typesetter, ABC):
    """With `flat`, a formula is inside a fraction or a script, where a further fraction is written with a slash.

    `used` collects each thing that is printed, with the indices that it is given.
    """

    def __init__(self, notation: Notation | None = None, room: float = 10_000) -> None:
        super().__init__(room)
        self.notation = notation or Notation()
        self.used: dict[Thing, set[symbols.Factor]] = defaultdict(set)

    @abstractmethod
    def math(self, term: Term, flat: bool) -> Math:
        """The formula, and how tightly it binds."""

    def tex(self, term: Term, *, flat: bool = False) -> str:
        return glued(self.at(term, flat=flat)).tex

    def at(self, term: Term, level: int = LOGIC, *, flat: bool = False) -> Pieces:
        """The formula, in brackets if it binds less tightly than `level`."""
        found = self.math(term, flat)
        return self.fenced(found.pieces) if found.level < level else found.pieces

    def symbol(self, thing: Thing) -> Math:
        """The thing's symbol. A user's may be a power or a product, and then it binds as one."""
        self.used.setdefault(thing, set())
        tex = self.notation.symbol(thing)
        return Math([piece(tex)], symbols.level(tex))

    def word(self, label: str) -> Piece:
        """The symbol of one of our words, for a place where it needs no brackets."""
        return glued(self.symbol(Thing("word", label)).pieces)

    def head(self, thing: Thing) -> Pieces:
        """Its symbol, for the place before a bracket."""
        found = self.symbol(thing)
        return self.fenced(found.pieces) if found.level < SCRIPTED else found.pieces

    def led(self, sign: str, pieces: Pieces) -> Pieces:
        """The pieces after a sign, which starts the new line if there is a break."""
        return [glued([piece(sign), pieces[0]]), *pieces[1:]]

    def subscripted(self, thing: Thing, script: Piece) -> Math:
        """An entry of a sequence or a matrix."""
        found, parts = self.symbol(thing), symbols.factors(self.notation.symbol(thing))
        self.used[thing].add(symbols.Factor("", symbols.spelling(symbols.factors(script.tex.removeprefix("_")))))
        if found.level < SCRIPTED or parts[-1].subscript:
            return Math(self.fenced(found.pieces, script=script), ATOM)
        return Math(self.scripted(found.pieces, script), found.level)

    def raised(self, base: Term, script: Piece, flat: bool) -> Math:
        found = self.math(base, flat)
        if found.level < ATOM:
            return Math(self.fenced(found.pieces, script=script), SCRIPTED)
        return Math(self.scripted(found.pieces, script), SCRIPTED)

    def some(self, terms: Sequence[Term], first: int = 4, last: int = 2, most: int = MOST_TERMS) -> list[Term]:
        """All the terms, or the first and the last few if there are more than `most`."""
        if len(terms) <= most:
            return list(terms)
        self.abridged.add("sums")
        return [*terms[:first], dots(len(terms) - first - last), *terms[-last:]]

    def listed(self, terms: Sequence[Term], flat: bool) -> Pieces:
        return separated([self.whole(self.at(term, flat=flat)) for term in self.some(terms)], ",")

    def run(self, first: Term, last: Term) -> Math:
        """(first, …, last)"""
        ends = [self.at(first, SUM, flat=True), [piece(r"\dots")], self.at(last, SUM, flat=True)]
        return Math(self.fenced(separated(ends, ",")), ATOM)

    def qualified(self, term: Term, conditions: Pieces, flat: bool) -> Math:
        """The formula in square brackets, with the conditions as a subscript."""
        return self.under(self.at(term, flat=flat), conditions)

    def under(self, inner: Pieces, conditions: Pieces) -> Math:
        """The same for a formula that is printed already."""
        if (script := self.script("_", conditions)) is None:
            return Math(self.fenced([*inner, piece(r"\text{ with }"), *conditions], "[", "]"), ATOM)
        return Math(self.fenced(inner, "[", "]", script), ATOM)

    def applied(self, head: Pieces, arguments: Sequence[Term], flat: bool) -> Math:
        """The head before its arguments. A run of kernels and a join have their brackets already."""
        item = arguments[0].sort.item if len(arguments) == 1 and is_whole_sequence(arguments[0]) else None
        if item is not None and item.kind == "kernel":
            return Math([*head, *self.at(arguments[0])], ATOM)
        if len(arguments) == 1 and arguments[0].word is not None and arguments[0].word.layout == "join":
            return Math([*head, *self.at(arguments[0], flat=flat)], ATOM)
        inner = self.listed(arguments, flat) or [piece("")]
        return Math([*head, *self.fenced(inner, head=glued(head).width)], ATOM)

    def operator(self, name: str, arguments: Sequence[Term], flat: bool) -> Math:
        """The name in upright letters, before its arguments."""
        return self.applied([piece(rf"\operatorname{{{name.replace('_', '-')}}}")], arguments, flat)
