"""The state of a reading: the loops and guards around a term, and the statements that have been met so far."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from itertools import count
from math import prod
from typing import Any, Literal, NamedTuple, TypeVar

from symkernel.checker.binding import substituted
from symkernel.checker.expressions import Expr, number, product, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import index, indicator, name, space
from symkernel.checker.nodes import ONE, Index, Letter, RejectedError, Space, require
from symkernel.language.context import Context
from symkernel.language.definitions import filled
from symkernel.language.terms import Number, Term, Variable

# A value is an expression, a list of `sequences.Run`, or a recurrence. A truth value is 0 or 1, a point is a column in
# FUNCTIONS, a function is its value at the point AT, and a kernel is its value at FIRST and SECOND.
Value = Any
# A "model" condition is one without which the reading may differ from the value. An "index" must exist.
Role = Literal["claim", "defined", "model", "index"]
Trait = Literal["K", "off the data", "norms", "order", "features", "phi"]
Function = TypeVar("Function", bound=Callable[..., Any])
FUNCTIONS, ANY_SIZE = space("#functions"), space("#any")
AT, FIRST, SECOND = (name(label, FUNCTIONS, ONE) for label in ("#x", "#u", "#v"))
TRUE, FALSE = number(1), number(0)
_MOST_TERMS, _MOST_TERMS_OF_A_TRUTH = 5_000, 64
READERS: dict[str, Callable[[Reader, Any], Value]] = {}


def reads(*keys: str) -> Callable[[Function], Function]:
    """Enter the function as the reader of these words."""

    def entered(function: Function) -> Function:
        READERS.update(dict.fromkeys(keys, function))
        return function

    return entered


def letter_of(expr: Expr) -> Letter:
    if expr.letter is None:
        raise RejectedError("a variable has no entries")
    return expr.letter


def short(value: Expr) -> Expr:
    """Expanding may double a length at each step, and no proof could use the result."""
    require(len(value.terms) <= _MOST_TERMS, "a term is too long when it is multiplied out")
    return value


def every(truths: Sequence[Expr]) -> Expr:
    """Whether all are true. Where their product would be long, it asks whether the false ones number 0."""
    if prod(len(own.terms) for own in truths) <= _MOST_TERMS_OF_A_TRUTH:
        return product(truths, TRUE)
    return indicator("==", total(TRUE - own for own in truths))


class Setting(NamedTuple):
    """The problem in force. If `space` is the first steps of another, the data are still given on all of that."""

    space: Space
    points: Expr
    outcomes: Expr
    ridge: Expr
    features: Expr
    target: Expr
    weights: Expr
    ridge_is_positive: bool
    ridge_formula: Term | None  # It is read again whenever T changes.


class Met(NamedTuple):
    """A statement for every value of the indices in `scope` at which the `guards` are all true.

    `condition` says the same in the claim's language.
    """

    statement: Statement
    scope: tuple[Index, ...]
    guards: tuple[Expr, ...]
    role: Role
    purpose: str
    condition: Term | None = None

    @property
    def is_open(self) -> bool:
        """Whether it is a condition that is not evident."""
        relation, expr = self.statement.form
        truth, is_unit = indicator(relation, expr), relation == "!=" and expr.is_unit
        return self.role != "claim" and not (truth == TRUE or truth in self.guards or is_unit)


@dataclass
class Reader:
    context: Context
    problem: Setting = field(init=False)
    setting: Setting = field(init=False)
    values: Mapping[Variable, Value] = field(default_factory=dict)
    arguments: Mapping[str, Expr] = field(default_factory=lambda: {"x": AT})
    scope: tuple[Index, ...] = ()
    guards: tuple[Expr, ...] = ()
    is_in_definition: bool = False
    is_hypothesis: bool = False
    met: list[Met] = field(default_factory=list)
    fixed_places: list[Index] = field(default_factory=list)
    needs: set[Term] = field(default_factory=set)  # These must be among the hypotheses.
    traits: set[Trait] = field(default_factory=set)  # These decide which model serves.
    loop_names: dict[Index, str] = field(default_factory=dict)
    _serials: Iterator[int] = field(default_factory=count)

    def value(self, term: Term) -> Value:
        if isinstance(term, Number):
            return number(term.value)
        if isinstance(term, Variable) and term in self.values:
            return self.values[term]
        require(term.sort.kind != "mixed", "a list of different things is beyond the checker")
        key = term.word.key if term.word else "#variable"
        if term.word is not None and key not in READERS:
            key = "#scalar" if term.word.scalar else "#defined" if term.word.definition else key
        if key not in READERS:
            raise RejectedError(f"the checker does not know the word {key}")
        return READERS[key](self, term)

    @contextmanager
    def having(self, **changes: Any) -> Iterator[None]:
        before = {key: getattr(self, key) for key in changes}
        vars(self).update(changes)
        try:
            yield
        finally:
            vars(self).update(before)

    def binding(self, values: Mapping[Variable, Value]) -> AbstractContextManager[None]:
        return self.having(values={**self.values, **values})

    def guarded(self, *truths: Expr) -> AbstractContextManager[None]:
        """What is met inside need be true only where these are."""
        return self.having(guards=(*self.guards, *truths))

    def label(self, stem: str) -> str:
        """A label that nothing else has, so that nothing is captured."""
        return f"{stem}#{next(self._serials)}"

    def new_index(self, of: Space) -> Index:
        return index(of, self.label("t"))

    def need(self, text: str, **terms: Term) -> None:
        self.needs.add(filled(text, **terms))

    def state(self, statement: Statement, role: Role, purpose: str, condition: Term | None = None) -> None:
        """The terms of a word's definition are defined wherever the word is."""
        if role != "defined" or not self.is_in_definition:
            self.met.append(Met(statement, self.scope, self.guards, role, purpose, condition))

    def is_closed(self, term: Term) -> bool:
        """Whether the term means here what it would as a claim of its own."""
        is_free = all(own.role in ("symbol", "size") for own in term.free)
        return is_free and (self.setting is self.problem or not any(word.needs for word in term.words))

    def put(self, since: int, old: Expr, new: Expr) -> None:
        """Replace a letter in the statements that were met from this one on."""
        for place, own in enumerate(self.met[since:], since):
            require(not any(old.letter in at.free for at in own.scope), "the places of a list vary")
            parts = own.statement.left, own.statement.right, own.guards
            left, right, guards = substituted(parts, {letter_of(old): new})
            statement = Statement(left, own.statement.relation, right)
            self.met[place] = own._replace(statement=statement, guards=guards, condition=None)
