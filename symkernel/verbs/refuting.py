"""The verdict `refuted`. It rests on a witness that was written out, read back, and evaluated from nothing."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from symkernel.deadline import OutOfTimeError
from symkernel.errors import InputError, LimitError, UndecidedError
from symkernel.exact.deciding.feasible import Point
from symkernel.exact.deciding.reliance import reliance
from symkernel.exact.numbers.printing import scalar_text
from symkernel.exact.numbers.quotient import ONE
from symkernel.language.context import POINTS
from symkernel.problems import witnesses
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import Outcome, closed_outcome
from symkernel.problems.preparation import prepare
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.plain import PlainEvaluator
from symkernel.verbs import shares
from symkernel.verbs.evidence import evidence_of
from symkernel.verbs.verdict import Verdict, verdict_on

_PLAIN_UP_TO = 4


def refuted(goal: Goal, outcome: Outcome, reason: str) -> Verdict:
    """The verdict for a closed goal whose outcome is false. A small one must be false by the definitions too."""
    if _is_true_by_definitions(goal):
        return verdict_on(
            goal, "undecided", "it seems to fail, but not by the definitions of its words. Please report it"
        )
    evidence = evidence_of(goal, outcome.finding)
    keys = witnesses.witness_keys(goal, witnesses.closed_problem(goal, {}))
    if "points" in evidence and POINTS not in goal.context:
        with_points = {key: value for key, value in keys.items() if key != "input_dim"} | {"points": evidence["points"]}
        keys = with_points if _replayed(with_points)[1].result == "false" else keys
    return verdict_on(goal, "refuted", reason, witness=keys, evidence=evidence)


def _is_true_by_definitions(goal: Goal) -> bool:
    """Whether the plain evaluator contradicts the fast routes. Where it cannot tell, it does not."""
    # The plain evaluator has a route of its own to the covariance, which is a kernel and has no text.
    has_definitions = any(word.definition or word.key == "covariance" for term in goal.terms for word in term.words)
    if not has_definitions or goal.context.sizes.get("T", 0) > _PLAIN_UP_TO:
        return False
    with suppress(OutOfTimeError, LimitError), shares.PLAIN_REPLAY():
        return closed_outcome(goal, setting_of(goal.context), kind=PlainEvaluator).result in ("true", "excluded")
    return False


def _replayed(keys: dict[str, Any]) -> tuple[Goal | None, Outcome]:
    """Read a witness as a user's file would be read, and evaluate it from nothing."""
    try:
        goal = prepare(*witnesses.read_witness(keys))
    except InputError as error:
        return None, Outcome("unknown", str(error))
    assert goal.is_closed
    return goal, closed_outcome(goal, setting_of(goal.context))


def refutation_at(goal: Goal, point: Point) -> Verdict | Outcome:
    """The verdict `refuted`, if the witness at this point is false when checked on its own; else what it came to."""
    try:
        keys = witnesses.witness_keys(goal, witnesses.closed_problem(goal, point))
    except (ValueError, ArithmeticError, UndecidedError) as error:
        return Outcome("unknown", str(error))
    with reliance() as trusted:
        closed, outcome = _replayed(keys)
    if closed is None or outcome.result != "false":
        return outcome
    if (found := refuted(closed, outcome, "")).status != "refuted":
        return Outcome("unknown", found.reason)
    elsewhere = "on this data" if goal.problem.parts else "at the values of the witness"
    reason = f"at {place}" if (place := place_text(goal, point)) else elsewhere
    return verdict_on(goal, "refuted", reason, witness=found.witness, evidence=found.evidence, rests_on=trusted)


def place_text(goal: Goal, point: Point) -> str:
    """The values of the goal's symbols at the point."""
    return ", ".join(f"{name} = {scalar_text(point.get(name, ONE))}" for name in goal.open_symbols)
