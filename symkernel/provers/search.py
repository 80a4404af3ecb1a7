"""The search for a certificate. It is trusted for nothing: `checker.replay` decides whether it has found a proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from symkernel.checker.facts import Statement
from symkernel.checker.nodes import BINDERS
from symkernel.checker.reading.statements import Reading, Stated, read
from symkernel.checker.solver import question
from symkernel.language.context import Context
from symkernel.language.terms import Term
from symkernel.provers.algebra.knowledge import Effort
from symkernel.provers.algebra.shapes import all_letters
from symkernel.provers.attempts import Attempts
from symkernel.provers.derived import Derived, in_order
from symkernel.provers.encoding import entries_of, facts_of
from symkernel.provers.failures import StuckError
from symkernel.provers.showing.text import shown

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


class ContradictionError(Exception):
    """The hypotheses contradict each other."""


def _grafted(found: Found, hypotheses: Sequence[Derived]) -> dict[Derived, Derived]:
    """Each fact of an earlier proof that rests only on hypotheses which this claim has too, derived from those."""
    own, again = {(fact.form, fact.context): fact for fact in hypotheses}, dict[Derived, Derived]()

    def moved(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(moved, value))
        return again[value] if isinstance(value, Derived) else value

    for fact in in_order(found.facts):
        if fact.rule != "hypothesis" and all(premise in again for premise in fact.premises):
            again[fact] = Derived(fact, fact.rule, moved(fact.arguments), fact.place, fact.reason)
        elif fact.rule == "hypothesis" and (fact.form, fact.context) in own:
            again[fact] = own[fact.form, fact.context]
    return again


def _lemmas(earlier: Sequence[Found], hypotheses: Sequence[Derived]) -> Iterator[Derived]:
    for found in earlier:
        again = _grafted(found, hypotheses)
        for fact, goal in zip(found.facts, found.reading.goals):
            if (lemma := again.get(fact)) is not None and goal.role == "claim" and lemma.rule != "hypothesis":
                lemma.reason, lemma.cites = f"the earlier claim {goal.purpose}", goal.purpose
                yield lemma


def _proofs(conclusion: Term, reading: Reading, earlier: Sequence[Found]) -> tuple[Derived, ...]:
    """The conditions come first, the easy ones before the others, which they may serve."""
    hypotheses = [Derived(own, "hypothesis", (), k, own.purpose) for k, own in enumerate(reading.hypotheses)]
    lemmas = list(_lemmas(earlier, hypotheses))
    attempts, proved = Attempts(reading, [*hypotheses, *lemmas]), dict[Stated, Derived]()
    if attempts.are_contradictory():
        raise ContradictionError

    def is_proved(goal: Stated, effort: Effort) -> bool:
        cited = (own for own in lemmas if own.form == goal.form and own.context <= goal.context)
        if goal not in proved and (fact := next(cited, None) or attempts.proof(goal, effort)):
            proved[goal] = fact
        return goal in proved

    left = [goal for goal in reading.goals if goal.role != "claim"]
    for effort in (Effort.SIDE, Effort.FULL):
        left = [goal for goal in left if not is_proved(goal, effort)]
    if left:
        asked = tuple(goal.condition for goal in left if goal.condition is not None)
        text = shown(left[0], reading.reader, conclusion)
        raise StuckError(f"it is not shown {left[0].purpose}", text, may_be_undefined=True, conditions=asked)
    for goal in reading.goals:
        if not is_proved(goal, Effort.FULL):
            simplest = min(attempts.open_goals, key=_complexity)
            raise StuckError(f"{goal.purpose} stayed open", shown(simplest, reading.reader, conclusion))
    return tuple(proved[goal] for goal in reading.goals)


def _complexity(statement: Statement) -> tuple[int, int]:
    """One step is simpler than a sum over the steps, and otherwise the shorter is the simpler."""
    folds = [own for letter in statement.expr.letters for own in all_letters(letter) if own.kind in BINDERS]
    return len(folds), sum(1 + len(monomial) + len(word) for monomial, word in statement.expr.terms)


def _summary(facts: Sequence[Derived]) -> str:
    rules = {fact.rule for fact in in_order(facts)}
    methods = [text for rule, text in _METHODS.items() if rule in rules][:2]
    return f"by {' and '.join(methods) or 'algebra'} from the definitions"


def find_proof(conclusion: Term, context: Context, earlier: Sequence[Found] = ()) -> Found:
    """Raises StuckError, or RejectedError if the checker cannot read the claim. It may reuse `earlier` proofs."""
    reading = read(conclusion, context)
    facts = _proofs(conclusion, reading, earlier)
    return Found(reading, facts, entries_of(facts), _summary(facts))


def recalled(conclusion: Term, context: Context, entries: list[Any], summary: str) -> Found:
    """The proof that these entries are, with no search."""
    reading = read(conclusion, context)
    known = facts_of(entries, reading.hypotheses)
    facts = [
        next(own for own in known if own.form == goal.form and own.context <= goal.context) for goal in reading.goals
    ]
    return Found(reading, tuple(facts), entries, summary)
