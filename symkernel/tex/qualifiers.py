"""Decides which chains of a display are asserted, and gives each step the ranges and premises that stand with it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from symkernel.tex.atoms import Atom, Row, atoms_in
from symkernel.tex.clauses import Clause
from symkernel.tex.commands import RELATIONS, STEPS
from symkernel.tex.fences import UNPAIRED
from symkernel.tex.relations import Range, Relation
from symkernel.tex.tails import is_simple, ranges_in, sides_of

MOST_QUALIFIERS = 40
_ELSEWHERE = "a condition elsewhere in its display may apply to it"
_UNREAD = "it has a condition that is not read"
_PREMISE = "it is a condition of another step"


@dataclass(eq=False)
class Step:
    """`order` is the place of its sign among the marks of the display."""

    relation: Relation
    row: int
    order: int

    def doubt(self, caveat: str) -> None:
        self.relation = self.relation._replace(caveat=self.relation.caveat or caveat)

    def suppose(self, premises: list[Step]) -> None:
        if len(premises) > MOST_QUALIFIERS or any(premise.relation.obstacle for premise in premises):
            self.doubt(_UNREAD)
        else:
            supposed = (premise.relation._replace(premises=()) for premise in premises)
            self.relation = self.relation._replace(premises=(*self.relation.premises, *supposed))

    def bind(self, ranges: tuple[Range, ...]) -> None:
        """A letter keeps its first range, unless that has no ends."""
        bound = {each.letter: each for each in self.relation.ranges}
        bound |= {each.letter: each for each in ranges if each.letter not in bound or not bound[each.letter].high}
        self.relation = self.relation._replace(ranges=tuple(bound.values()))

    @cached_property
    def letters(self) -> set[Atom]:
        return _letters(self.relation.left + self.relation.right)


@dataclass(eq=False)
class Chain:
    clause: Clause
    steps: list[Step]
    ranges: tuple[Range, ...] = ()
    is_tail: bool = False

    @cached_property
    def atoms(self) -> Row:
        atoms = tuple(mark.atom for mark in self.clause.marks)
        return atoms[0].parts[0] if self.clause.link == "proviso" and len(atoms) == 1 and atoms[0].parts else atoms

    @property
    def is_stated_by_steps(self) -> bool:
        """Whether its steps say all that it says."""
        signs = sides_of(self.atoms)[1]
        return self.clause.link != "proviso" and bool(signs) and not (RELATIONS - STEPS).intersection(signs)


def _letters(row: Row) -> set[Atom]:
    return {atom.bare for atom in atoms_in(row) if atom.kind == "letter"}


def qualified(chains: list[Chain]) -> list[Step]:
    steps = [step for chain in chains for step in chain.steps]
    _find_tails(chains)
    tails = [chain for chain in chains if chain.is_tail]
    claims = [step for chain in chains if not chain.is_tail for step in chain.steps]
    if len(tails) > MOST_QUALIFIERS:
        _doubt(steps, _UNREAD)
        tails = []
    scopes = {tail: _scope(tail, chains) for tail in tails}
    for tail, scope in scopes.items():
        _apply(tail, scope)
    for tail, scope in scopes.items():
        others = [step for step in claims if step not in scope]
        if tail.ranges:
            for step in others:
                step.bind(tuple(each for each in tail.ranges if each.letter in step.letters))
        elif tail.clause.link == "proviso" or not tail.atoms:
            # What is said beside one row of a derivation may hold from there on.
            _doubt(
                [step for step in others if step.row >= tail.clause.row or tail.clause is chains[-1].clause], _ELSEWHERE
            )
        else:
            _doubt(others, _ELSEWHERE)
    _link(chains, steps)
    return steps


def _doubt(steps: list[Step], caveat: str) -> None:
    for step in steps:
        step.doubt(caveat)


def _find_tails(chains: list[Chain]) -> None:
    """Marks the chains that qualify others. A short one with no connective does so if it speaks of their letters."""
    subscripts = {letter for chain in chains for atom in atoms_in(chain.atoms) for letter in _letters(atom.below)}
    claimed: set[Atom] = set()
    last: Chain | None = None
    for chain in chains:
        link, atoms = chain.clause.link, chain.atoms
        is_beside = last is not None and last.clause.marks[-1:] != [] and last.clause.marks[-1].row == chain.clause.row
        follows_tail = last is not None and last.is_tail and is_beside and link in ("", "and")
        is_quantified = link == "for" or bool(atoms and atoms[0].is_sign(r"\forall"))
        ranges = ranges_in(atoms[1:] if atoms and atoms[0].is_sign(r"\forall") else atoms, is_quantified, subscripts)
        if link in ("for", "if", "proviso"):
            chain.is_tail = True
        elif link in ("", "and", "where"):
            is_value = sides_of(atoms)[1] == ["="] and (link or not is_beside or chain.clause.is_aligned)
            is_short = is_simple(atoms) and bool(claimed & _letters(atoms)) and not is_value
            is_apart = is_beside or link == "where" or not chain.clause.is_aligned
            chain.is_tail = (
                bool(ranges and len(chains) > 1) or (is_short and is_apart) or (follows_tail and is_simple(atoms))
            )
            if not chain.is_tail and last and follows_tail and last.clause.link in ("if", "for") and not last.ranges:
                if claimed or link:
                    # It may be one more condition, or a new claim.
                    _doubt([step for other in chains[:MOST_QUALIFIERS] for step in other.steps], _ELSEWHERE)
        if chain.is_tail:
            chain.ranges = ranges
        else:
            claimed |= _letters(atoms)
        last = chain


def _scope(tail: Chain, chains: list[Chain]) -> list[Step]:
    """The steps of its row since the last tail. Failing those, it has the chain before it, or else all that follow."""
    at = chains.index(tail)
    before: list[Step] = []
    for chain in reversed(chains[:at]):
        if not chain.is_tail:
            before += chain.steps
        if before and (chain.is_tail or chain.clause.link == "implies"):
            break
    after = [step for chain in chains[at + 1 :] if not chain.is_tail for step in chain.steps]
    row = tail.clause.row
    beside = [step for step in before if step.row == row] or [step for step in after if step.row == row]
    earlier = max((step.row for step in before if step.row < row), default=None)
    return beside or [step for step in before if step.row == earlier] or after


def _apply(tail: Chain, scope: list[Step]) -> None:
    _doubt(tail.steps, _PREMISE)
    runs_on = tail.clause.link == "for" and not tail.ranges and not is_simple(tail.atoms)
    for step in tail.steps if tail.ranges or runs_on else ():
        obstacle = "it gives the range of an index" if tail.ranges else "it may run on from a quantifier"
        step.relation = step.relation._replace(obstacle=obstacle)
    for step in scope:
        if tail.ranges:
            step.bind(tail.ranges)
        elif tail.is_stated_by_steps:
            step.suppose(tail.steps)
        else:
            step.doubt(_UNREAD)


def _link(chains: list[Chain], steps: list[Step]) -> None:
    """Applies the connectives between chains that are not tails."""
    links = {chain.clause.link for chain in chains}
    if "unsure" in links:
        _doubt(steps, "its display has an alternative, or says only that something exists")
    if "subject" in links:
        _doubt(steps, "its display has constraints")
    if any(atom.kind == "unknown" and atom.text == UNPAIRED for chain in chains for atom in chain.atoms):
        _doubt(steps, f"its display has {UNPAIRED}")
    earlier: list[Step] = []
    premises: list[Step] = []
    is_whole, is_implied, is_known = True, False, True
    for chain in chains:
        if chain.clause.link == "reason":
            _doubt(chain.steps, "it is given as the reason for another step")
            continue
        if chain.clause.link == "implies":
            _doubt(earlier[len(premises) :], "it stands before an implication")
            premises, is_implied = list(earlier), True
            is_known = is_whole and any(other.steps for other in chains[: chains.index(chain)])
        if chain.is_tail:
            continue
        for step in chain.steps if is_implied else ():
            step.suppose(premises)
            if not is_known:
                step.doubt("it follows from something that is not read")
        earlier += chain.steps
        is_whole = is_whole and (chain.is_stated_by_steps or not chain.atoms)
