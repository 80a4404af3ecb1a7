"""The search for a certificate. It is trusted for nothing: `checker.replay` decides whether it has found a proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from symkernel.checker.expressions import Expr
from symkernel.checker.facts import Context as Scope
from symkernel.checker.facts import Fact, Statement
from symkernel.checker.letters import unit
from symkernel.checker.nodes import Index, RejectedError
from symkernel.checker.reading.statements import Reading, Stated, read
from symkernel.checker.solver import question
from symkernel.language.context import Context
from symkernel.language.terms import Term
from symkernel.provers.algebra.knowledge import AstrayError, Effort, Knowledge
from symkernel.provers.algebra.shapes import all_letters, occurs, plain
from symkernel.provers.derived import Derived, in_order
from symkernel.provers.encoding import entries_of, facts_of
from symkernel.provers.showing.text import shown
from symkernel.provers.tactics.induction.words import words_of
from symkernel.provers.tactics.order import prove
from symkernel.provers.tactics.scalars.tactics import is_contradictory

_METHODS = {
    "induction": "induction over the steps",
    "spectrum": "the spectral theorem",
    "cases": "cases",
    "tangent": "the concavity of the logarithm",
    "schwarz": "the Cauchy–Schwarz inequality",
}


@dataclass(frozen=True)
class Found:
    """`facts` has one for each goal of the reading, and `entries` is their certificate."""

    reading: Reading
    facts: tuple[Derived, ...]
    entries: list[Any]
    summary: str

    @property
    def questions(self) -> tuple[str, ...]:
        """What z3 is asked, in SMT-LIB."""
        return tuple(question(own, own.arguments[3]) for own in in_order(self.facts) if own.rule == "arithmetic")


class NoProofError(Exception):
    """`conditions` are claims that would close the open goals of definedness, if there are such for all of them."""

    def __init__(
        self,
        reason: str,
        open_goal: str | None = None,
        *,
        may_be_undefined: bool = False,
        conditions: tuple[Term, ...] = (),
    ) -> None:
        super().__init__(reason)
        self.reason, self.open_goal, self.may_be_undefined, self.conditions = (
            reason,
            open_goal,
            may_be_undefined,
            conditions,
        )


class ContradictionError(Exception):
    """The hypotheses contradict each other."""


class _Attempt:
    """The goals of one claim, with inverses either moved into the space of features or left where they are."""

    def __init__(self, hypotheses: Sequence[Derived], goals: Sequence[Stated], *, is_primal: bool) -> None:
        self.root, self._forks = Knowledge(prove, is_primal=is_primal), dict[Scope, Knowledge]()
        self.root.notes["hints"] = _hints(goals)
        # An equation is simplified as it is learnt, and that may need the signs.
        for fact in sorted(hypotheses, key=lambda own: own.relation == "=="):
            self.learn(fact)
            if fact.relation == ">" and not fact.context and fact.expr.is_number and (own := fact.expr.letter):
                self.root.normal(unit(fact.expr) if own.kind == "name" else fact.expr)  # A positive symbol is a unit.

    def learn(self, fact: Derived) -> None:
        for knowledge in (self.root, *self._forks.values()):
            with suppress(AstrayError, RejectedError):
                knowledge.learn(fact)

    def proof(self, goal: Stated, effort: Effort) -> Derived | None:
        if goal.context and goal.context not in self._forks:
            self._forks[goal.context] = self.root.at(*(own for own in goal.context if isinstance(own, Index)))
        return self._forks.get(goal.context, self.root).prove(goal, effort)


def _hints(goals: Sequence[Stated]) -> dict[Expr, list[Expr]]:
    """What the claim itself says that the inverse of a matrix is."""
    hints: dict[Expr, list[Expr]] = {}
    for goal in goals:
        for side, other in ((goal.left, goal.right), (goal.right, goal.left)) if goal.relation == "==" else ():
            if (own := side.letter) is not None and plain(own).kind == "inverse" and not occurs(own, other):
                matrix, hint = plain(own).args[0], other if own is plain(own) else other.T
                hints.setdefault(matrix, []).append(hint)
                hints.setdefault(matrix.T, []).append(hint.T)
    return hints


class _Mode(NamedTuple):
    is_primal: bool
    knows_values: bool


def _modes(reading: Reading) -> list[_Mode]:
    """Points are added and left out most easily among the features. A proof that needs no fixed value reads best."""
    letters = [letter for fact in (*reading.goals, *reading.hypotheses) for letter in fact.expr.letters]
    kinds = {own.kind for letter in letters for own in all_letters(letter)}
    first = not kinds.isdisjoint(("prefix", "part", "chosen", "reversal"))
    modes = [_Mode(first, False)] * any(map(_is_value, reading.hypotheses))
    return [*modes, _Mode(first, True), *[_Mode(not first, True)] * (not kinds.isdisjoint(("inverse", "det")))]


def _is_value(hypothesis: Stated) -> bool:
    """Whether it gives the value that the problem fixes for the ridge or the kernel."""
    is_of_ridge = hypothesis.relation == "==" and hypothesis.left.is_unit and hypothesis.right.rational is not None
    return is_of_ridge or hypothesis.purpose == "the kernel's formula"


def _reused(earlier: Sequence[Found], hypotheses: Sequence[Derived]) -> Iterator[Derived]:
    """What earlier claims have proved from hypotheses that this one has too."""
    own = {(fact.form, fact.context): fact for fact in hypotheses}
    for found in earlier:
        again: dict[Derived, Derived | None] = {}

        def moved(value: Any, again: dict[Derived, Derived | None] = again) -> Any:
            return (
                tuple(map(moved, value))
                if isinstance(value, tuple)
                else again[value]
                if isinstance(value, Derived)
                else value
            )

        for fact in in_order(found.facts):
            if fact.rule == "hypothesis":
                again[fact] = own.get((fact.form, fact.context))
            elif all(again[premise] for premise in fact.premises):
                again[fact] = Derived(fact, fact.rule, moved(fact.arguments), fact.place, fact.reason)
            else:
                again[fact] = None
        for fact, goal in zip(found.facts, found.reading.goals):
            if (lemma := again[fact]) is not None and goal.role == "claim":
                lemma.reason, lemma.cites = f"the earlier claim {goal.purpose}", goal.purpose
                yield lemma


def _proofs(conclusion: Term, reading: Reading, earlier: Sequence[Found]) -> tuple[Derived, ...]:
    goals, proved = reading.goals, dict[Stated, Derived]()
    hypotheses = [Derived(own, "hypothesis", (), k, own.purpose) for k, own in enumerate(reading.hypotheses)]
    lemmas = list(_reused(earlier, hypotheses))
    for goal in goals:
        if lemma := next((own for own in lemmas if own.form == goal.form and own.context <= goal.context), None):
            proved[goal] = lemma
    attempts: dict[_Mode, _Attempt] = {}
    modes = _modes(reading)

    def settle(goal: Stated, effort: Effort) -> None:
        for mode in modes if goal not in proved else ():
            if mode not in attempts:
                known = [own for own in hypotheses if mode.knows_values or not _is_value(reading.hypotheses[own.place])]
                attempts[mode] = _Attempt([*known, *lemmas, *proved.values()], goals, is_primal=mode.is_primal)
                attempts[mode].root.notes["words"] = words_of(reading.reader)
                if len(attempts) == 1 and is_contradictory(attempts[mode].root):
                    raise ContradictionError
            if fact := attempts[mode].proof(goal, effort):
                proved[goal] = fact
                for attempt in attempts.values():
                    attempt.learn(fact)
                return

    conditions = [goal for goal in goals if goal.role != "claim"]
    for effort in (Effort.SIDE, Effort.FULL):
        for goal in conditions:
            settle(goal, effort)
    if left := [goal for goal in conditions if goal not in proved]:
        asked = tuple(goal.condition for goal in left if goal.condition is not None)
        raise NoProofError(
            f"it is not shown {left[0].purpose}",
            shown(left[0], reading.reader, conclusion),
            may_be_undefined=True,
            conditions=asked,
        )
    for goal in goals:
        for attempt in attempts.values():
            attempt.root.open_goals.clear()
        settle(goal, Effort.FULL)
        if goal not in proved:
            reached = [own for attempt in attempts.values() for own in attempt.root.open_goals]
            raise NoProofError(
                f"{goal.purpose} stayed open", shown(_simplest(reached or [goal]), reading.reader, conclusion)
            )
    return tuple(proved[goal] for goal in goals)


def _simplest(statements: Sequence[Statement]) -> Statement:
    return min(statements, key=lambda own: sum(1 + len(monomial) + len(word) for monomial, word in own.expr.terms))


def _summary(facts: Sequence[Derived]) -> str:
    rules = {fact.rule for fact in in_order(facts)}
    methods = [text for rule, text in _METHODS.items() if rule in rules][:2]
    return f"by {' and '.join(methods) or 'algebra'} from the definitions"


def find_proof(conclusion: Term, context: Context, earlier: Sequence[Found] = ()) -> Found:
    """Raises NoProofError, or RejectedError if the checker cannot read the claim. It may reuse `earlier` proofs."""
    reading = read(conclusion, context)
    facts = _proofs(conclusion, reading, earlier)
    return Found(reading, facts, entries_of(facts), _summary(facts))


def recalled(conclusion: Term, context: Context, entries: list[Any], summary: str) -> Found:
    """The proof that these entries are, with no search."""
    reading = read(conclusion, context)
    known: Sequence[Fact] = facts_of(entries, reading.hypotheses)
    facts = [
        next(own for own in known if own.form == goal.form and own.context <= goal.context) for goal in reading.goals
    ]
    return Found(reading, tuple(facts), entries, summary)  # type: ignore[arg-type]
