"""The state of a reading: the loops and guards around a term, and the statements that have been met so far."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal, NamedTuple, TypeVar

from symkernel.checker.binding import substituted
from symkernel.checker.expressions import Expr, identity, number, product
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
Function = TypeVar("Function", bound=Callable[..., Any])
FUNCTIONS, ANY_SIZE = space("#functions"), space("#any")
AT, FIRST, SECOND = (name(label, FUNCTIONS, ONE) for label in ("#x", "#u", "#v"))
TRUE, FALSE = number(1), number(0)
READERS: dict[str, Callable[[Reader, Any], Value]] = {}


def reads(*keys: str) -> Callable[[Function], Function]:
    """Enter the function as the reader of these words."""

    def entered(function: Function) -> Function:
        READERS.update(dict.fromkeys(keys, function))
        return function

    return entered


def letter_of(expr: Expr) -> Letter:
    assert expr.letter is not None
    return expr.letter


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
    """A statement for every value of the indices in `scope`. `condition` says the same in the claim's language."""

    statement: Statement
    scope: tuple[Index, ...]
    role: Role
    purpose: str
    condition: Term | None = None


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
    traits: set[str] = field(default_factory=set)  # These decide which model serves: see `statements`.
    loop_names: dict[Index, str] = field(default_factory=dict)
    _serials: Iterator[int] = field(default_factory=count)

    def value(self, term: Term) -> Value:
        if isinstance(term, Number):
            return number(term.value)
        if term in self.values:
            return self.values[term]  # type: ignore[index]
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

    def binding(self, values: Mapping[Variable, Value]) -> Any:
        return self.having(values={**self.values, **values})

    def guarded(self, truth: Expr) -> Any:
        """What is met inside need be true only where this is."""
        return self.having(guards=(*self.guards, truth))

    def label(self, stem: str) -> str:
        """A label that nothing else has, so that nothing is captured."""
        return f"{stem}#{next(self._serials)}"

    def new_index(self, of: Space) -> Index:
        return index(of, self.label("t"))

    def need(self, text: str, **terms: Term) -> None:
        self.needs.add(filled(text, **terms))

    def state(self, statement: Statement, role: Role, purpose: str, condition: Term | None = None) -> None:
        """Where the guards fail, the statement becomes 0 == 0 or I > 0."""
        truth, guard = indicator(*statement.form), product(self.guards, TRUE)
        is_evident = truth == TRUE or truth in self.guards or (statement.relation == "!=" and statement.expr.is_unit)
        if (role != "claim" and is_evident) or (role == "defined" and self.is_in_definition):
            return
        left, relation, right = guard * statement.left, statement.relation, guard * statement.right
        left = left + (TRUE - guard) * identity(left.rows) if relation in (">", "!=") else left
        self.met.append(Met(Statement(left, relation, right), self.scope, role, purpose, condition))

    def is_closed(self, term: Term) -> bool:
        """Whether the term means here what it would as a claim of its own."""
        is_free = all(own.role in ("symbol", "size") for own in term.free)
        return is_free and (self.setting is self.problem or not any(word.needs for word in term.words))

    def put(self, since: int, old: Expr, new: Expr) -> None:
        """Replace a letter in the statements that were met from this one on."""
        for place, own in enumerate(self.met[since:], since):
            left, right = substituted((own.statement.left, own.statement.right), {letter_of(old): new})
            self.met[place] = own._replace(statement=Statement(left, own.statement.relation, right), condition=None)
