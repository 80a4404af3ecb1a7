"""The spellings that have a meaning at one place of a paper, and which of them a row shows."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from symkernel.proofreading.failures import RefusedNameError, UnreadError, quoted
from symkernel.proofreading.spellings import Found, found_at, weight
from symkernel.tex.atoms import Atom, Row, atoms_in

DEFINED, DECLARED, DECLARED_IN_A_PART = range(3)


class Entry(NamedTuple):
    """`meaning` is text of the claim language, in which `#1` stands for what fills that hole of the spelling.

    Of two entries with as much fixed text, the higher `rank` wins. One with a `refusal` has no meaning.
    With `needs_index` it is read only before an index, as the y_i of a bold y is.
    """

    spelling: Row
    meaning: str
    rank: int = DECLARED
    refusal: RefusedNameError | None = None
    needs_index: bool = False


class Lexicon:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._by_start: dict[str | None, dict[tuple[Row, int, bool], Entry]] = {}
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        """It replaces one of the same rank and spelling."""
        first = entry.spelling[0]
        own = self._by_start.setdefault(None if first.kind == "hole" else first.text, {})
        own[entry.spelling, entry.rank, entry.needs_index] = entry

    def declared(self) -> list[Entry]:
        entries = (entry for own in self._by_start.values() for entry in own.values())
        return [entry for entry in entries if entry.rank > DEFINED and not entry.refusal and not entry.needs_index]

    def candidates(self, row: Row, start: int) -> Iterator[tuple[Entry, Found]]:
        for key in (row[start].text, None):
            for entry in self._by_start.get(key, {}).values():
                if found := found_at(entry.spelling, row, start):
                    yield entry, found

    def best(self, row: Row, start: int, bound: Collection[Atom]) -> tuple[Entry, Found] | None:
        """The entry with most fixed text that stands here. `bound` are the indices of the sums around it."""
        fitting = [pair for pair in self.candidates(row, start) if _takes_subscript(*pair, bound)]
        if not fitting:
            return None
        first, *others = sorted(fitting, key=lambda pair: _precedence(*pair), reverse=True)
        entry, text = first[0], quoted(row[start : first[1].end])
        if others and _precedence(*others[0]) == _precedence(*first) and others[0][0].meaning != entry.meaning:
            raise UnreadError(f"{text} may be {entry.meaning} or {others[0][0].meaning}. Give it a spelling of its own")
        if len(entry.spelling) == 1 and entry.spelling[0] in bound:
            return None  # An index hides a declared letter.
        for atom in atoms_in(entry.spelling):
            if atom.bare in bound:
                raise UnreadError(f"{text} is a name, but here {quoted((atom.bare,))} is also an index")
        if entry.refusal is not None:
            raise entry.refusal.with_traceback(None)
        return first


def _precedence(entry: Entry, found: Found) -> tuple[int, bool, bool, int, bool]:
    fixed = weight(entry.spelling) - (weight(entry.spelling[0].above) if found.degree else 0)
    return fixed, not found.rest.below, not found.degree, entry.rank, not entry.needs_index


def _takes_subscript(entry: Entry, found: Found, bound: Collection[Atom]) -> bool:
    """A subscript with a bound index takes an entry. Any other makes a new name."""
    if not found.rest.below:
        return not entry.needs_index
    return any(atom.bare in bound for atom in atoms_in(found.rest.below))
