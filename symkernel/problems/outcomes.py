"""Where a goal is true, false, excluded or undefined: once if it has no symbols, and otherwise case by case."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Literal, NamedTuple

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.deciding.exploration import explore
from symkernel.exact.deciding.feasible import Point
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.numbers.case import Constraint
from symkernel.language.context import POINTS, Hypothesis
from symkernel.language.terms import Term
from symkernel.problems.goal import Goal
from symkernel.spaces.evaluator import ClaimEvaluator, Finding
from symkernel.spaces.givens import given_values
from symkernel.spaces.setting import Setting

_PATIENT_UP_TO = 12


class Outcome(NamedTuple):
    """For "excluded", `unmet` is the hypothesis that is not met. The detail says what was found, for a reader."""

    result: Literal["true", "false", "excluded", "undefined", "unknown"]
    detail: str = ""
    finding: Finding | None = None
    unmet: Hypothesis | None = None


def evaluator_for(
    term: Term, goal: Goal, setting: Setting, kind: type[ClaimEvaluator] = ClaimEvaluator
) -> ClaimEvaluator:
    """An evaluator that has the goal's givens, if the term needs them."""
    return kind(setting, None if term.free.isdisjoint(goal.context.givens) else given_values(goal.context, setting))


def _outcome(
    goal: Goal, setting: Setting, conclusion: Term | None, settle: Callable[[Any], Any], kind: type[ClaimEvaluator]
) -> Outcome:
    """`settle` runs each statement's evaluation, at whatever precision that takes."""

    def truth(term: Term) -> tuple[bool, Finding | None]:
        evaluator = evaluator_for(term, goal, setting, kind)
        return evaluator.truth(term), evaluator.finding

    hypothesis = None
    try:
        for hypothesis in goal.hypotheses:
            is_met, finding = settle(partial(truth, hypothesis.term))
            if not is_met:
                return Outcome("excluded", hypothesis.text, finding, hypothesis)
        hypothesis = None
        is_true, finding = (True, None) if conclusion is None else settle(partial(truth, conclusion))
    except UndefinedError as error:
        if hypothesis is not None and hypothesis.stated:
            return Outcome("excluded", f"{hypothesis.text}, where {error}", unmet=hypothesis)
        return Outcome("undefined", str(error))
    except UndecidedError as error:
        return Outcome("unknown", f"the hypothesis {hypothesis.text} is open: {error}" if hypothesis else str(error))
    return Outcome("true" if is_true else "false", finding=finding)


def closed_outcome(
    goal: Goal, setting: Setting, *, hypotheses_only: bool = False, kind: type[ClaimEvaluator] = ClaimEvaluator
) -> Outcome:
    """For a goal with no symbols. Each statement gets the precision that it needs."""
    settle = partial(at_rising_precision, patient=len(setting.context[POINTS] or ()) <= _PATIENT_UP_TO)
    return _outcome(goal, setting, None if hypotheses_only else goal.conclusion, settle, kind)


def outcomes(
    goal: Goal, setting: Setting, *, hypotheses_only: bool = False
) -> Iterator[tuple[Point, list[Constraint], Outcome]]:
    """For a goal with symbols: the outcome on each piece of a partition of their values, with a point in the piece."""
    conclusion = None if hypotheses_only else goal.conclusion
    return explore(lambda: _outcome(goal, setting, conclusion, lambda compute: compute(), ClaimEvaluator))
