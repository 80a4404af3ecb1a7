"""The attempts on the goals of one claim: each way of working, first briefly and then at length."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from symkernel.checker.expressions import Expr, number
from symkernel.checker.facts import Context, Fact, Statement
from symkernel.checker.letters import unit
from symkernel.checker.nodes import ONE, Index, RejectedError
from symkernel.checker.reading.problem import OF_FORMULA
from symkernel.checker.reading.statements import Reading, Stated
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.knowledge import AstrayError, Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import all_letters, level, occurs, plain
from symkernel.provers.algebra.work import ExhaustedError
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.induction.tactics import ordered_spaces
from symkernel.provers.tactics.induction.words import words_of
from symkernel.provers.tactics.order import prove
from symkernel.provers.tactics.scalars.tactics import is_contradictory

# The work for one goal in one mode. Nearly every proof takes less than the first, if it is sought in the right mode.
_ALLOWANCES = (12_000, 160_000)
# An induction takes more, and its right mode is the primal one. To cut it short would only be to do its work twice.
_FOR_INDUCTION = 6
_OF_MATRICES = {"name", "let", "closed", "trace", "inverse", "det", "unit", "function", "dimension"}


class _Mode(NamedTuple):
    is_primal: bool
    knows_values: bool
    knows_lemmas: bool = False
    replaces_names: bool = False


class _Attempt:
    """What is known in one mode, in the context of each goal."""

    def __init__(self, reading: Reading, mode: _Mode) -> None:
        self.root, self._forks = Knowledge(prove, is_primal=mode.is_primal), dict[Context, Knowledge]()
        self.root.notes |= {"hints": _hints(reading.goals), "words": words_of(reading.reader)}
        self.facts_learnt, self._replaces_names = 0, mode.replaces_names

    def learn(self, facts: Sequence[Derived]) -> None:
        """Take in those that are new. An equation is simplified as it is learnt, and that may need the signs."""
        for fact in sorted(facts[self.facts_learnt :], key=lambda own: own.relation == "=="):
            for knowledge in (self.root, *self._forks.values()):
                with suppress(AstrayError, RejectedError):
                    if self._replaces_names and (sides := _name_and_value(fact)):
                        sign = number(1 if sides[0] is fact.left else -1)
                        define(knowledge, restated(Statement(sides[0], "==", sides[1]), times(sign, fact)))
                        continue
                    knowledge.learn(fact)
                    if _is_positive_symbol(fact):
                        knowledge.normal(unit(fact.expr))  # It can then be divided by.
        self.facts_learnt = len(facts)

    def proof(self, goal: Stated, effort: Effort) -> Derived | None:
        if goal.context and goal.context not in self._forks:
            self._forks[goal.context] = self.root.at(*(own for own in goal.context if isinstance(own, Index)))
        return self._forks.get(goal.context, self.root).prove(goal, effort)


class Attempts:
    """It starts from these facts, and adds each goal that it proves. `open_goals` are those of the last failure."""

    def __init__(self, reading: Reading, facts: Sequence[Derived]) -> None:
        self._reading, self._facts, self._modes = reading, list(facts), _modes(reading)
        # A lemma that does not bear on a claim can lead its search astray, so each mode is first tried with none.
        if any(fact.cites for fact in facts):
            self._modes = [own._replace(knows_lemmas=flag) for own in self._modes for flag in (False, True)]
        self._attempts: dict[_Mode, _Attempt] = {}
        self.open_goals: list[Statement] = []

    def _ready(self, mode: _Mode, allowance: int) -> _Attempt:
        attempt = self._attempts.get(mode) or self._attempts.setdefault(mode, _Attempt(self._reading, mode))
        attempt.root.allowance.left = allowance
        attempt.root.open_goals.clear()
        values = [k for k, own in enumerate(self._reading.hypotheses) if _is_value(own) and not mode.knows_values]
        facts = [fact for k, fact in enumerate(self._facts) if k not in values]
        attempt.root.notes["lemmas"] = [fact for fact in facts if fact.cites]
        attempt.learn([fact for fact in facts if mode.knows_lemmas or not fact.cites])
        return attempt

    def are_contradictory(self) -> bool:
        """Whether the hypotheses plainly contradict each other."""
        try:
            return is_contradictory(self._ready(self._modes[0], _ALLOWANCES[0]).root)
        except (ExhaustedError, AstrayError, RejectedError):
            del self._attempts[self._modes[0]]
            return False

    def proof(self, goal: Stated, effort: Effort) -> Derived | None:
        modes, self.open_goals = list(self._modes), [goal]
        share = _FOR_INDUCTION if ordered_spaces(goal.expr) else 1
        for allowance in _ALLOWANCES:
            for mode in list(modes):
                work = min(allowance * share, _ALLOWANCES[-1]) if mode.is_primal else allowance
                try:
                    if fact := self._ready(mode, work).proof(goal, effort):
                        self._facts.append(fact)
                        return fact
                    modes.remove(mode)
                    self.open_goals += self._attempts[mode].root.open_goals
                except (ExhaustedError, AstrayError, RejectedError):
                    self.open_goals += self._attempts.pop(mode).root.open_goals
        return None


def _is_positive_symbol(fact: Derived) -> bool:
    letter = fact.expr.letter
    return (
        fact.relation == ">"
        and not fact.context
        and fact.expr.is_number
        and letter is not None
        and letter.kind == "name"
    )


def _name_and_value(fact: Fact) -> tuple[Expr, Expr] | None:
    """The two sides, if it says that a named matrix is a product of others, as an eigendecomposition does."""
    if fact.relation != "==" or fact.context or fact.expr.is_number:
        return None
    for side, other in ((fact.left, fact.right), (fact.right, fact.left)):
        own, is_product = side.letter, any(len(word) > 1 for _, word in other.terms)
        if own is not None and own.kind == "name" and is_product and not occurs(own, other):
            return side, other
    return None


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


def _modes(reading: Reading) -> list[_Mode]:
    """Points are added and left out most easily among the features. A proof that needs no fixed value reads best."""
    letters = [letter for fact in (*reading.goals, *reading.hypotheses) for letter in fact.expr.letters]
    letters = [own for letter in letters for own in all_letters(letter)]
    kinds = {own.kind for own in letters}
    first = not kinds.isdisjoint(("prefix", "part", "chosen", "reversal"))
    modes = [_Mode(first, False)] * any(map(_is_value, reading.hypotheses))
    modes += [_Mode(first, True, replaces_names=True)] * any(map(_name_and_value, reading.hypotheses))
    modes += [_Mode(first, True)]
    # Among matrices of given sizes alone, an inverse has nowhere to move, and a second search would repeat the first.
    levels = {level(of) for own in letters for of in (own.rows, own.columns) if of is not ONE}
    may_move = len(levels) > 1 or not kinds <= _OF_MATRICES or bool(_hints(reading.goals))
    return [*modes, *[_Mode(not first, True)] * (may_move and not kinds.isdisjoint(("inverse", "det")))]


def _is_value(hypothesis: Stated) -> bool:
    """Whether it gives the value that the problem fixes for the ridge or the kernel."""
    is_of_ridge = hypothesis.relation == "==" and hypothesis.left.is_unit and hypothesis.right.rational is not None
    return is_of_ridge or hypothesis.purpose == OF_FORMULA
