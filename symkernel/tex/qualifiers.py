"""Decides which chains of a display are asserted, and gives each step the ranges and premises that stand with it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from symkernel.tex.atoms import Atom, Row, atoms_in
from symkernel.tex.clauses import Clause
from symkernel.tex.commands import STEPS, commands
from symkernel.tex.fences import UNPAIRED
from symkernel.tex.relations import Range, Relation
from symkernel.tex.tails import is_simple, may_define, ranges_in, sides_of

MOST_QUALIFIERS = 40
_EXACT = {"=", "<", ">", ":=", "=:"} | commands("ne le ge prec succ preceq succeq")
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
        is_vague = any(
            each.relation.obstacle or each.relation.sign not in _EXACT for each in premises[:MOST_QUALIFIERS]
        )
        if is_vague or len(premises) > MOST_QUALIFIERS:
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
        is_list = any(atom.is_sign(r"\dots") for atom in self.atoms)
        return self.clause.link != "proviso" and bool(signs) and set(signs) <= STEPS and not is_list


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
            # What is said beside one row may hold from there on, and what is said at the end may hold of all.
            later = [step for step in others if step.row >= tail.clause.row]
            _doubt(later if later or tail.clause.is_between_rows else others, _ELSEWHERE)
        else:
            _doubt(others, _ELSEWHERE)
    _link(chains, steps)
    return steps


def _doubt(steps: list[Step], caveat: str) -> None:
    for step in steps:
        step.doubt(caveat)


def _find_tails(chains: list[Chain]) -> None:
    """Marks the chains that qualify others, and reads their ranges."""
    subscripts = {letter for chain in chains for atom in atoms_in(chain.atoms) for letter in _letters(atom.below)}
    claimed: set[Atom] = set()
    is_unsure = False
    for last, chain, after in zip([None, *chains], chains, [*chains[1:], None]):
        link, atoms = chain.clause.link, chain.atoms
        is_quantified = bool(atoms) and atoms[0].is_sign(r"\forall")
        ranges = ranges_in(atoms[is_quantified:], is_quantified or link == "for", subscripts)
        if link in ("", "and", "where"):
            chain.is_tail = bool(ranges and len(chains) > 1) or _is_condition(last, chain, after, claimed)
            if last and last.clause.link in ("if", "for") and _are_beside(last, chain) and not last.ranges:
                # After a condition it may be one more condition, or a new claim.
                is_unsure = is_unsure or (not chain.is_tail and link != "where" and bool(claimed or link))
        else:
            chain.is_tail = link in ("for", "if", "proviso")
        if chain.is_tail:
            chain.ranges = ranges
        else:
            claimed |= _letters(atoms)
    if is_unsure:
        _doubt([step for chain in chains for step in chain.steps], _ELSEWHERE)


def _are_beside(first: Chain, second: Chain) -> bool:
    return bool(first.clause.marks) and first.clause.marks[-1].row == second.clause.row


def _is_condition(last: Chain | None, chain: Chain, after: Chain | None, claimed: set[Atom]) -> bool:
    """A short chain with no `if` or `for` is a condition where it stands by a claim about its letters."""
    link, atoms = chain.clause.link, chain.atoms
    if link == "where":
        return bool(claimed) and not may_define(atoms)
    if not is_simple(atoms):
        return False
    is_beside = last is not None and _are_beside(last, chain)
    if last and last.is_tail and is_beside:
        return True
    if sides_of(atoms)[1] == ["="] and (link or not is_beside or chain.clause.is_aligned):
        return False
    if claimed & _letters(atoms):
        return is_beside
    is_leading = (
        after is not None and not after.clause.link and _are_beside(chain, after) and not is_simple(after.atoms)
    )
    return after is not None and is_leading and bool(_letters(atoms) & _letters(after.atoms))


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
    if "subject" in links or (len(chains) > 1 and _is_objective(chains[0])):
        _doubt(steps, "its display has constraints")
    if any(atom.kind == "unknown" and atom.text == UNPAIRED for chain in chains for atom in chain.atoms):
        _doubt(steps, f"its display has {UNPAIRED}")
    for chain in chains:
        if chain.clause.link == "reason":
            _doubt(chain.steps, "it is given as the reason for another step")
        elif chain.clause.link == "where" and not chain.is_tail and is_simple(chain.atoms):
            # `where x = 0` may define its letter, or fix one that is declared.
            _doubt([step for step in steps if step not in chain.steps], _ELSEWHERE)
    _imply([chain for chain in chains if chain.clause.link != "reason"])


def _is_objective(chain: Chain) -> bool:
    """Whether its first row is only something to be minimised or maximised."""
    row = [mark for mark in chain.clause.marks if mark.row == chain.clause.row]
    is_extremum = any(
        mark.atom.kind == "word" and ("min" in mark.atom.text or "max" in mark.atom.text) for mark in row[:1]
    )
    return is_extremum and not any(mark.is_in(STEPS) for mark in row)


def _imply(chains: list[Chain]) -> None:
    """Gives each conclusion all that stands before its arrow as premises."""
    earlier: list[Step] = []
    premises: list[Step] | None = None
    is_whole, is_known, has_step, concluded = True, True, False, 0
    for chain in chains:
        if chain.clause.link == "implies":
            # In a run of arrows, what follows from the premises before it is asserted.
            _doubt(earlier[concluded:], "it stands before an implication")
            concluded = len(earlier) + len(chain.steps)
            premises, is_known = list(earlier), is_whole and has_step
        elif premises is not None and not chain.is_tail and chain.atoms:
            # It may be a further conclusion, or start an implication of its own.
            _doubt(chain.steps, _ELSEWHERE)
            earlier, premises, is_whole, has_step = [], None, True, False
        has_step = has_step or bool(chain.steps)
        if chain.is_tail:
            continue
        if premises is not None:
            for step in chain.steps:
                step.suppose(premises)
            _doubt([] if is_known else chain.steps, "it follows from something that is not read")
        earlier += chain.steps
        is_whole = is_whole and (chain.is_stated_by_steps or not chain.atoms)
