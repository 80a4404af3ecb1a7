"""Symbols for one page, such that no two things on it look alike."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from copy import copy
from math import inf

from symkernel.typeset.document import Document
from symkernel.typeset.latex import Printer
from symkernel.typeset.notation import Notation, Thing
from symkernel.typeset.symbols import Factor, factors, letters

_PRECEDENCE = ("user", "word", "local")


def settled(document: Document) -> Notation:
    """The document's notation, with a new symbol for each thing whose own is taken.

    The user's notation comes first, then the user's names, then our words, and last the local names.
    """
    notation, formulas = copy(document.notation), list(document.formulas())
    if any(formula.uses("where") for formula in formulas):
        # In a changed problem, the first outcome need no longer be y1.
        notation.coinciding = frozenset()
    refused: dict[Thing, set[str]] = defaultdict(set)
    while True:
        # Only the printer knows all that it prints, such as the T over a sum. With no margin it leaves out least.
        printer = Printer(notation, room=inf)
        for formula in formulas:
            printer.at(formula)
        page = _Page(notation, printer.used)
        losers = list(page.losers())
        if not losers:
            return notation
        for thing in losers:
            refused[thing].add(notation.symbol(thing))
            spare = next(tex for tex in notation.spares(thing) if tex not in refused[thing] and page.is_free(tex))
            notation.moved = {**notation.moved, thing: spare}
            page.hold(thing, spare)


class _Page:
    """Which things hold each letter. `used` gives the things on the page, with the scripts that they are given."""

    def __init__(self, notation: Notation, used: Mapping[Thing, set[Factor]]) -> None:
        self.notation, self.used = notation, used
        self.holders: dict[Factor, set[Thing]] = defaultdict(set)
        for thing in used:
            self.hold(thing, notation.symbol(thing))
        # A sequence has all its numbered entries, whether or not each is printed.
        for letter, things in list(self.holders.items()):
            if letter.subscript.replace(" ", "").isdigit():
                things.update(filter(self._is_indexed, self.holders.get(letter._replace(subscript=""), ())))

    def hold(self, thing: Thing, tex: str) -> None:
        for letter in letters(tex) or factors(tex):
            self.holders[letter].add(thing)
            for _, below, above in self.used[thing]:
                self.holders[Factor(letter.base, letter.subscript + below, letter.superscript + above)].add(thing)

    def is_free(self, tex: str) -> bool:
        return self.holders.keys().isdisjoint(letters(tex))

    def losers(self) -> Iterator[Thing]:
        """Each thing that looks like one with a better right to the symbol."""
        rivals: dict[Thing, set[Thing]] = defaultdict(set)
        for things in self.holders.values():
            for thing in things:
                rivals[thing] |= {other for other in things if not self.notation.may_share(thing, other)}
        kept: set[Thing] = set()
        for thing in sorted(self.used, key=self._precedence):
            if rivals[thing] & kept or self._reads_as_product(thing):
                yield thing
            else:
                kept.add(thing)

    def _is_indexed(self, thing: Thing) -> bool:
        return any(script.subscript for script in self.used[thing])

    def _reads_as_product(self, thing: Thing) -> bool:
        """Whether it is a word in italics, such as ab, on a page that has both a and b."""
        first, *rest = factors(self.notation.symbol(thing))
        parts = first.base.split()
        is_word = len(parts) > 1 and not rest and not self.notation.is_chosen(thing)
        return is_word and all(Factor(part) in self.holders for part in parts)

    def _precedence(self, thing: Thing) -> tuple[bool, bool, int, int, str]:
        has_moved, is_chosen = thing in self.notation.moved, self.notation.is_chosen(thing)
        return has_moved, not is_chosen, _PRECEDENCE.index(thing.role), len(thing.label), thing.label
