"""The names that are in force at one place of a paper, and whether a step defines a new one."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from symkernel.proofreading.claims import claim_of
from symkernel.proofreading.declarations import Part
from symkernel.proofreading.definitions import (
    Definitions,
    is_call,
    is_lone_name,
    mentions,
    subscript_letters,
    with_holes,
)
from symkernel.proofreading.failures import RefusedNameError, UnreadError, notation_line, quoted
from symkernel.proofreading.grammar import Grammar
from symkernel.proofreading.lexicon import Lexicon
from symkernel.proofreading.meanings import Meanings
from symkernel.tex.atoms import Atom, Row, atoms_in
from symkernel.tex.relations import Range, Relation

CONTINUED = "its display opens with the sign, and was taken to continue the one before"


class Names:
    """Those of one part: its declarations, and the paper's definitions so far."""

    def __init__(self, part: Part, lexicon: Lexicon) -> None:
        self.part, self.grammar, self.definitions = part, Grammar(lexicon), Definitions(lexicon)

    def meanings(self) -> Meanings:
        macros = self.definitions.macros
        return Meanings(self.part.elaborator(macros), self.part.taken.union(macros), has_points=self.part.has_points)

    def tried(self, row: Row, bound: Sequence[Atom] = ()) -> Meanings | UnreadError:
        """What came of reading the row, with these letters as indices."""
        try:
            expression = self.grammar.binding(*bound).expression(row)
            with (meanings := self.meanings()).binding(bound):
                meanings.of(expression)
        except UnreadError as error:
            return error
        return meanings

    def free_indices(self, row: Row) -> list[Atom]:
        return [letter for letter in subscript_letters(row) if not self.grammar.knows(letter)]

    def _is_declared(self, row: Row) -> bool:
        """Whether it has a plain meaning already, as it stands or for each value of its subscripts."""
        own = self.free_indices(row)
        outcomes = [self.tried(row, bound) for bound in ([], *[own] * bool(own))]
        return any(isinstance(found, Meanings) and not found.misfits and not found.doubts for found in outcomes)

    def defined(self, relation: Relation) -> tuple[Row, Row] | None:
        """The name that the step defines, and the expression."""
        sides = [(relation.left, relation.right), (relation.right, relation.left)]
        if relation.sign in (":=", "=:"):
            name, body = sides[relation.sign == "=:"]
            is_standard = len(name) == 1 and name[0].kind == "letter" and not self.grammar.lexicon.best(name, 0, ())
            is_primed = is_lone_name(name) and name[0].primes and not self._is_spelt(name)
            is_again = self.definitions.has(with_holes(name, self.free_indices(name))) or self.definitions.has(name)
            return (name, body) if is_standard or is_primed or is_again or not self._is_declared(name) else None
        if relation.sign not in ("=", r"\equiv", r"\doteq") or (relation.caveat not in ("", CONTINUED)):
            return None
        if is_call(relation.left) and self._is_new_name(relation.left[:1]) and self._is_new(relation.left):
            name = relation.left
            advice = notation_line("…", name)
            raise UnreadError(f"{quoted(name)} is not declared. Write := to define it, or give its meaning", advice)
        # An equation such as P^2 = P is about its letter, and leaves that to be defined later.
        named = [(name, body) for name, body in sides if self._is_new_name(name) and not mentions(body, name[0])]
        # At the end of an equation, u_m is more likely an entry of the declared u.
        named = [(name, body) for name, body in named if name is relation.left or not self.grammar.knows(name[0].bare)]
        return named[0] if named else None

    def _is_spelt(self, row: Row) -> bool:
        return any(entry.spelling == row for entry, _ in self.grammar.lexicon.candidates(row, 0))

    def _is_new_name(self, row: Row) -> bool:
        return is_lone_name(row) and self._is_new(row)

    def _is_new(self, row: Row) -> bool:
        outcomes = [self.tried(row), self.tried(row, self.free_indices(row))]
        return all(isinstance(own, UnreadError) and not isinstance(own, RefusedNameError) for own in outcomes)

    def parameters(self, name: Row, body: Row) -> list[Atom]:
        """The undeclared subscripts of the name on which the expression depends, or without which it is unread."""
        in_body = {atom.bare for atom in atoms_in(body)}
        letters = [letter for letter in self.free_indices(name) if letter in in_body]
        if not letters or isinstance(self.tried(body), UnreadError):
            return letters
        with suppress(UnreadError), (meanings := self.meanings()).binding(letters) as variables:
            term = meanings.of(self.grammar.binding(*letters).expression(body)).term
            return [letter for letter, own in zip(letters, variables) if term is None or own in term.free]
        return []

    def is_for_every_index(self, relation: Relation, spelling: Row, letters: Sequence[Atom], body: Row) -> bool:
        """Whether no single index has a definition of its own, and any tail runs through all that the body indexes."""
        if self.definitions.has_case_of(spelling):
            return False
        shown = tuple(own for own in relation.ranges if own.letter in letters and own.high)
        tail = Relation("=", relation.place, body, body, tuple(map(Range, letters)))
        try:
            whole = claim_of(tail, self.grammar, self.meanings()).loops
        except UnreadError:
            return all(own.low == (Atom("number", "1"),) for own in shown)
        ranges = tuple(next((own for own in shown if own.letter == letter), Range(letter)) for letter in letters)
        return claim_of(tail._replace(ranges=ranges), self.grammar, self.meanings()).loops == whole
