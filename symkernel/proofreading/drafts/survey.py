"""A paper's names, with all that its formulas demand of them."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import Any

from symkernel import limits
from symkernel.proofreading.claims import SIGNS
from symkernel.proofreading.definitions import is_lone_name, subscript_letters
from symkernel.proofreading.drafts.constraints import MATRIX, NUMBER, Demands, Node, Walk, size_in
from symkernel.proofreading.drafts.letters import NAME, Letters, OpenGrammar
from symkernel.proofreading.drafts.statements import Statement, statements_in
from symkernel.proofreading.failures import UnreadError
from symkernel.proofreading.spellings import is_sum
from symkernel.tex.atoms import Atom, Row
from symkernel.tex.chains import relations_of
from symkernel.tex.papers import Paper
from symkernel.tex.relations import Relation
from symkernel.tex.tokens import Place

_INEQUALITIES = ("<", ">", r"\le", r"\ge")
_ORDERS = (r"\prec", r"\succ", r"\preceq", r"\succeq")


class Survey:
    """`names` has each name of the displays, with the exponents that it has there, and `places` has its first step.

    `defined` are those that the paper defines before it uses them, and `equated` those that it may define in a way that
    the reader cannot use. `uses` are the spellings of the kernel.
    """

    def __init__(self, paper: Paper) -> None:
        relations = [relation for display in paper.displays for relation in relations_of(display)]
        limits.require(len(relations), limits.PAPER_STEPS, "the number of steps in the paper", "Split it.")
        relations = [own for own in relations if own.sign in SIGNS and not own.obstacle]
        stated = [own for piece in paper.inline for own in statements_in(piece)]
        sides = [side for relation in relations for side in (relation.left, relation.right)]
        self.letters = Letters(sides, [own.subject for own in stated if own.is_function])
        self.letters.indices |= {own.letter for relation in relations for own in relation.ranges if own.high}
        self.demands: list[Demands] = []
        self.names: dict[Row, set[Any]] = defaultdict(set)
        self.places: dict[Row, Place] = {}
        self.defined: dict[Row, Place] = {}
        self.equated: dict[Row, Place] = {}
        self.statements: dict[Row, list[Statement]] = defaultdict(list)
        self.uses: set[str] = set()
        for statement in stated:
            self._read_statement(statement)
        for relation in relations:
            self._read_step(relation)

    def _parameters(self, row: Row) -> set[Atom]:
        r"""The indices of a lone name, such as the left side of `\delta_i := f_i - f`."""
        is_lone = is_lone_name(row) and not is_sum(row[0].below)
        return self.letters.indices.intersection(subscript_letters(row) if is_lone else ())

    def _name(self, row: Row) -> Row | None:
        """The name that the whole row is."""
        match = self.letters.best(row, 0, self._parameters(row)) if row else None
        if match is None or match[0].meaning != NAME or match[1].end < len(row) or match[1].rest.has_scripts:
            return None
        return match[0].spelling

    def _read_statement(self, statement: Statement) -> None:
        subject = statement.subject
        if (name := self._name((subject,))) is None:
            return
        if statement.sign == r"\in" and subject.below == (Atom("number", "1"),):
            # What is said of x_1, …, x_n is said of each x_i.
            family = (replace(subject, below=(Atom("hole", "1"),)),)
            statement.demand(each := Demands(statement.place), family)
            self.demands.append(each)
        self.statements[name].append(statement)
        statement.demand(demands := Demands(statement.place), name)
        self.demands.append(demands)
        if statement.sign == "=" and not statement.sort:
            self.equated.setdefault(name, statement.place)

    def _read_step(self, relation: Relation) -> None:
        demands, sides = Demands(relation.place), (Demands(relation.place), Demands(relation.place))
        walk, nodes = Walk(demands, self.letters), list[Node]()
        free = {*self._parameters(relation.left), *(own.letter for own in relation.ranges if own.high)}
        for letter, _, high in relation.ranges:
            if size := size_in(high):
                demands.add("tie", detail=(walk.length(letter), size))
        # A side that has a slip, or cannot be read, takes nothing from what the other one says.
        for own, side in zip(sides, (relation.left, relation.right)):
            walk.demands = own
            with suppress(UnreadError, RecursionError):
                nodes.append(walk.node(OpenGrammar(self.letters, frozenset(free)).expression(side)))
        if nodes and relation.sign in _INEQUALITIES:
            demands.kind(walk.alike(nodes), NUMBER)
        elif nodes and relation.sign in _ORDERS:
            demands.add("square", walk.alike(nodes))
            demands.hints.append((nodes[0], MATRIX))
        elif nodes:
            walk.alike(nodes)
        self._note_definition(relation)
        self.demands += [*sides, demands]
        self.uses |= walk.uses
        for name, exponents in (pair for side in sides for pair in side.names.items()):
            self.names[name] |= exponents
            self.places.setdefault(name, relation.place)

    def _note_definition(self, relation: Relation) -> None:
        left, right = self._name(relation.left), self._name(relation.right)
        either = [left, right] if not relation.caveat else []
        sides = {":=": [left], "=:": [right], "=": either, r"\equiv": either, r"\doteq": either}.get(relation.sign, [])
        names = [name for name in sides if name is not None]
        if new := next((name for name in names if name not in self.places), None):
            self.defined.setdefault(new, relation.place)
        elif names and names[0] not in self.defined:
            self.equated.setdefault(names[0], relation.place)
