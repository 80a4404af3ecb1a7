"""The lines of a proof as they are written down, each in the innermost case that it depends on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import NamedTuple

from symkernel.checker.expressions import Expr, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import indicator
from symkernel.checker.logic import opposite
from symkernel.checker.nodes import Letter, Node, digest
from symkernel.derivations.proofs import chains
from symkernel.derivations.proofs.formulas import Formulas, MisprintError
from symkernel.derivations.proofs.lines import Ground, Item, Line, Sentence
from symkernel.provers.derived import Derived
from symkernel.provers.showing import forms
from symkernel.provers.showing.phrases import seen_letters
from symkernel.typeset.document import Chain

Cases = frozenset[Node]


class _Block(NamedTuple):
    cases: Cases
    items: list[Item]
    label: str


class _Name(NamedTuple):
    """A line that gives an atom this value, in terms of a named number such as d[t]."""

    value: Expr
    line: Line
    cases: Cases


class Draft:
    """`shown` are the facts whose statements the reader has met. A case that is proved `stands_for` a context."""

    def __init__(self, formulas: Formulas) -> None:
        self.formulas, self.items, self.shown = formulas, list[Item](), set[Derived]()
        self.stands_for: dict[Node, Cases] = {}
        self._lines: dict[tuple[object, ...], Line] = {}
        self.stated: dict[Derived, Line] = {}
        self._blocks: list[_Block] = []
        self._names: dict[Letter, _Name] = {}

    def is_cited(self, fact: Derived) -> bool:
        return fact in self.shown or fact.rule in ("hypothesis", "suppose")

    def cases(self, fact: Derived) -> Cases:
        """Those that a reader must suppose for the fact."""

        def needed(context: Cases) -> Iterator[Node]:
            for own in context:
                yield from needed(self.stands_for[own]) if own in self.stands_for else [own] * (own.kind == "case")

        return frozenset(needed(fact.context))

    def within(self, fact: Derived) -> AbstractContextManager[None]:
        """In the cases of the fact, their indicators are written as 0 or 1."""
        values = {}
        for relation, of, is_true in sorted((own.args for own in self.cases(fact)), key=digest):
            values[indicator(relation, of).letter] = number(int(is_true))
            if of.is_number:
                values[indicator(*opposite(Statement(of, relation)).form).letter] = number(int(not is_true))
        return self.formulas.having({atom: own for atom, own in values.items() if atom}, is_afresh=True)

    @contextmanager
    def block(self, cases: Iterable[Node], label: str = "") -> Iterator[list[Item]]:
        """The items that depend on these cases. Any other goes before the block."""
        self._blocks.append(_Block(frozenset(cases), [], label))
        outer, self.stands_for = self.stands_for, {k: v for k, v in self.stands_for.items() if k not in cases}
        yield self._blocks[-1].items
        self.stands_for = outer
        self._blocks.pop()

    def label_of(self, fact: Derived) -> str:
        """That of the innermost case that it is in."""
        return next((own.label for own in reversed(self._blocks) if own.label and own.cases & self.cases(fact)), "")

    def _place_of(self, fact: Derived) -> list[Item]:
        cases = self.cases(fact)
        if cases.difference(*(own.cases for own in self._blocks)):
            raise MisprintError("a line would be printed outside its case")
        return next((own.items for own in reversed(self._blocks) if own.cases & cases), self.items)

    def _key(self, fact: Derived, *, is_turned: bool = False) -> tuple[object, ...]:
        return fact.relation, -fact.expr if is_turned else fact.expr, self.cases(fact)

    def known(self, fact: Derived) -> Line | None:
        """The line that says it already, if there is one."""
        line = self._lines.get(self._key(fact)) or self._lines.get(self._key(fact, is_turned=fact.relation == "=="))
        self.shown.update([fact] if line else [])
        return line

    def line(self, fact: Derived, chain: Chain, grounds: list[Ground]) -> Line:
        cases = self.cases(fact)
        twins = (own for key, own in self._lines.items() if key[-1] == cases and _ends(own.chain) == _ends(chain))
        if (line := self.known(fact) or next(twins, None)) is None:
            self.enter(fact, line := Line(chain, [grounds]))
        self.shown.add(fact)
        return line

    def enter(self, fact: Derived, line: Line, *argument: Item) -> None:
        """A line that states the fact, and after it any argument, which ends its paragraph."""
        self._place_of(fact).extend([line, *argument, *[Sentence([])] * bool(argument)])
        self._lines.setdefault(self._key(fact), line)
        self.stated[fact] = line
        self.shown.add(fact)

    def borrow(self, fact: Derived, line: Line) -> None:
        """A line of an earlier proof, which states the fact."""
        self._lines.setdefault(self._key(fact), line)
        if (found := chains.solved(fact)) is not None:
            self._names.setdefault(found[0], _Name(found[1], line, frozenset()))

    def display(self, fact: Derived, grounds: list[Ground], *, is_bare: bool = False) -> list[Ground]:
        """The fact as a line. A number that an earlier line has named goes by that name, where that is shorter."""
        write = partial(chains.stated, self.formulas, fact)
        write = write if is_bare else partial(chains.worked, self.formulas, fact, self.is_cited)
        chain, cases = write(), self.cases(fact)
        inside = {x for own in (fact, *fact.premises) for letter in own.expr.letters for x in seen_letters(letter)}
        if names := {atom: own for atom, own in self._names.items() if atom in inside and own.cases <= cases}:
            cited: list[Ground] = [own.line for own in names.values()]
            with self.formulas.having({atom: own.value for atom, own in names.items()}):
                if fact.relation == "==" and self.formulas.is_trivial(fact) and not self.formulas.is_claimed(fact):
                    return cited
                named = write()
            if named != chain and chains.length(named) <= chains.length(chain) and named.start != named.steps[0].term:
                chain, grounds = named, [*grounds, *cited]
        if fact.relation == "==" and len(chain.steps) == 1 and chain.start == chain.steps[0].term:
            return grounds
        line = self.line(fact, chain, grounds)
        if (found := chains.solved(fact)) is not None:
            self._names.setdefault(found[0], _Name(found[1], line, cases))
        return [line]

    def forget(self, items: list[Item]) -> None:
        """No later step may cite these lines."""
        self._lines = {key: own for key, own in self._lines.items() if own not in items}
        self._names = {atom: own for atom, own in self._names.items() if own.line not in items}


def _ends(chain: Chain) -> tuple[object, ...]:
    """What it says, whether it takes its functions for vectors or not."""
    return forms.seen(chain.start), chain.steps[-1].relation, forms.seen(chain.steps[-1].term)
