"""Where a goal is true, false, excluded or undefined: once if it has no symbols, and otherwise case by case."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.deciding.exploration import explore
from symkernel.exact.deciding.feasible import Point
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.numbers.case import Constraint
from symkernel.language.tree import Node
from symkernel.problems.evaluation import ClaimEvaluator, Finding
from symkernel.problems.givens import given_values
from symkernel.problems.goal import Goal, Hypothesis
from symkernel.problems.setting import Setting

_PATIENT_UP_TO = 12


class Outcome(NamedTuple):
    """For "excluded", `unmet` is the hypothesis that is not met. The detail says what was found, for a reader."""

    result: Literal["true", "false", "excluded", "undefined", "unknown"]
    detail: str = ""
    finding: Finding | None = None
    unmet: Hypothesis | None = None


def evaluator_for(node: Node, goal: Goal, setting: Setting) -> ClaimEvaluator:
    return ClaimEvaluator(setting, None if node.free.isdisjoint(goal.given) else given_values(goal, setting))


def _truth(node: Node, goal: Goal, setting: Setting) -> tuple[bool, Finding | None]:
    evaluator = evaluator_for(node, goal, setting)
    return evaluator.truth(node), evaluator.finding


def _outcome(
    goal: Goal,
    setting: Setting,
    hypotheses: Sequence[Hypothesis],
    conclusion: Node | None,
    settle: Callable[[Any], Any],
) -> Outcome:
    hypothesis = None
    try:
        for hypothesis in hypotheses:
            is_met, finding = settle(partial(_truth, hypothesis.node, goal, setting))
            if not is_met:
                return Outcome("excluded", hypothesis.text, finding, hypothesis)
        hypothesis = None
        is_true, finding = (True, None) if conclusion is None else settle(partial(_truth, conclusion, goal, setting))
    except UndefinedError as error:
        if hypothesis is not None and hypothesis.stated:
            return Outcome("excluded", f"{hypothesis.text}, where {error}", unmet=hypothesis)
        return Outcome("undefined", str(error))
    except UndecidedError as error:
        return Outcome("unknown", f"the hypothesis {hypothesis.text} is open: {error}" if hypothesis else str(error))
    return Outcome("true" if is_true else "false", finding=finding)


def closed_outcome(goal: Goal, setting: Setting, *, hypotheses_only: bool = False) -> Outcome:
    """For a goal with no symbols. Each statement gets the precision that it needs."""
    settle = partial(at_rising_precision, patient=len(setting.problem.points or ()) <= _PATIENT_UP_TO)
    return _outcome(goal, setting, goal.hypotheses, None if hypotheses_only else goal.conclusion, settle)


def outcomes(
    goal: Goal, setting: Setting, *, hypotheses_only: bool = False
) -> Iterator[tuple[Point, list[Constraint], Outcome]]:
    """For a goal with symbols: the outcome on each piece of a partition of their values, with a point in the piece."""
    conclusion = None if hypotheses_only else goal.conclusion
    return explore(lambda: _outcome(goal, setting, goal.hypotheses, conclusion, lambda compute: compute()))
