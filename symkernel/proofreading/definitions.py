"""The names that a paper defines, as macros of the claim language."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symkernel.language.formulas import Formula
from symkernel.language.lets import macros_of
from symkernel.proofreading.failures import RefusedNameError, quoted
from symkernel.proofreading.lexicon import DEFINED, Entry, Lexicon
from symkernel.proofreading.spellings import found_at, rational
from symkernel.proofreading.standard import is_label, name_in
from symkernel.tex.atoms import ROUND, Atom, Row, atoms_in, split
from symkernel.tex.tokens import Place


class Definitions:
    """They are entered in the lexicon, below its declarations. `entries` has the one that made each macro."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.macros: dict[str, Formula] = {}
        self.entries: dict[str, Entry] = {}
        self.doubts: dict[str, str] = {}

    def add(self, spelling: Row, name: str, parameters: Sequence[str], body: str, doubt: str) -> str:
        """The head of the new macro."""
        head = f"{name}[{', '.join(parameters)}]" if parameters else name
        holes = ", ".join(f"#{count + 1}" for count in range(len(parameters)))
        self.macros |= macros_of({head: Formula.of(body)})
        self.entries[name] = Entry(spelling, f"{name}[{holes}]" if parameters else name, DEFINED)
        self.doubts |= {name: doubt} if doubt else {}
        self.lexicon.add(self.entries[name])
        return head

    def refuse(self, spelling: Row, name: Row, place: Place) -> None:
        """A name whose definition could not be read stays unknown, and a later equation about it is no definition."""
        reason = f"{quoted(name)} is defined at {place}, by a step that was not read or has a fault"
        self.lexicon.add(Entry(spelling, "", DEFINED, RefusedNameError(reason)))

    def has(self, spelling: Row) -> bool:
        return any(entry.spelling == spelling for entry in self.entries.values())

    def has_case_of(self, spelling: Row) -> bool:
        """Whether a name such as d_1 is defined, where the spelling is d with a hole."""
        others = (entry.spelling for entry in self.entries.values() if entry.spelling != spelling)
        found = (found_at(spelling, other, 0) for other in others)
        return any(own and all(rational(row) is not None for row in own.holes.values()) for own in found)

    def used_by(self, texts: Sequence[str]) -> list[str]:
        """The macros that these texts use, directly or not, in the order of the paper."""
        found, pending = set[str](), list(map(Formula.of, texts))
        while pending:
            new = {use.name for use in pending.pop().uses()}.intersection(self.macros) - found
            found |= new
            pending += [self.macros[name] for name in new]
        return [name for name in self.macros if name in found]


def is_lone_name(row: Row) -> bool:
    """Whether it is one letter, with any accent, subscript, prime or label."""
    if len(row) != 1 or (row[0].above and not is_label(row[0].above)):
        return False
    atom = row[0]
    return atom.kind in ("letter", "word") or (atom.kind == "accent" and is_lone_name(atom.parts[0]))


def is_call(row: Row) -> bool:
    """Whether it is a name with names as its arguments, such as `J(w, b)`, and no standard function."""
    if len(row) != 2 or (row[1].kind, row[1].text) != ("fenced", ROUND) or row[1].has_scripts or name_in(row, 0):
        return False
    return row[0].text not in (r"\nabla", r"\partial") and all(map(is_lone_name, split(row[1].parts[0], ",")))


def mentions(row: Row, name: Atom) -> bool:
    """Whether the name, or a power of it, is one of the row's own factors or terms."""
    return any(atom == name or (not is_label(atom.above) and replace(atom, above=()) == name) for atom in row)


def subscript_letters(row: Row) -> list[Atom]:
    """The plain letters in its subscripts, each once."""
    inside = (own for atom in atoms_in(row) for own in atom.below)
    return list(dict.fromkeys(own.bare for own in inside if own.kind == "letter" and not own.font))


def with_holes(row: Row, letters: Sequence[Atom]) -> Row:
    """The row with a hole in place of each of these letters."""

    def changed(atom: Atom) -> Atom:
        own = Atom("hole", str(letters.index(atom.bare) + 1)) if atom.bare in letters else atom
        below, above = with_holes(atom.below, letters), with_holes(atom.above, letters)
        parts = tuple(with_holes(part, letters) for part in atom.parts)
        return replace(own, parts=parts, below=below, above=above, primes=atom.primes)

    return tuple(map(changed, row))
