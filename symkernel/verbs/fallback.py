"""`check`, helped by a general proof where computing on the data is too large, too slow, or cannot decide."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from symkernel.deadline import OutOfTimeError, require_time
from symkernel.errors import LimitError
from symkernel.language.context import POINTS
from symkernel.problems.goal import Goal
from symkernel.provers.links import link_goals
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.setting import Setting
from symkernel.verbs import checking, shares
from symkernel.verbs.chains import by_links, with_failed_link
from symkernel.verbs.refuting import refutation_at
from symkernel.verbs.verdict import Verdict

_SLOW = "Computing it would take long."


def check(goal: Goal, setting: Setting | None = None, *, proofs: bool = True) -> Verdict:
    """Computing has a head start. If that gives no verdict a proof is tried, and failing that, computing goes on.

    A chain or a conjunction that is not settled as a whole is taken link by link.
    """
    setting = setting or setting_of(goal.context)
    if not proofs:
        return checking.check(goal, setting)
    is_chain = len(link_goals(goal)) > 1
    return _decided(goal, setting, partial(by_links, goal, partial(_decided, setting=setting)) if is_chain else None)


def _decided(goal: Goal, setting: Setting, one_by_one: Callable[[], Verdict] | None = None) -> Verdict:
    """`one_by_one` decides the links, if there are several."""
    compute = partial(checking.check, goal, setting)
    # A proof ignores the values of data and givens. Without either, the claim is about one kernel's formula.
    is_provable = POINTS in goal.context or bool(goal.context.declarations)
    verdict, obstacle = None, "Computing could not decide it."
    if not is_provable:
        verdict = _computed_or_sampled(goal, compute)
    else:
        try:
            with shares.HEAD_START():
                verdict = compute()
        except OutOfTimeError:
            require_time()
            obstacle = _SLOW
        except (LimitError, MemoryError):
            obstacle = "It is too large to compute."
    if verdict is None or verdict.status == "undecided":
        from symkernel.verbs.premises import by_proof  # Most checks never need the prover.

        if is_provable and (proved := by_proof(goal, setting, obstacle, can_be_computed=obstacle is _SLOW)) is not None:
            return proved
        verdict = _refuted_at_one(goal) if verdict is None else verdict
    if one_by_one is None:
        return compute() if verdict is None else verdict
    if verdict is not None and verdict.status != "undecided":
        return with_failed_link(goal, verdict)
    linked = one_by_one()
    # Only the whole claim can show which of two links that fail in a loop does so first.
    if verdict is None and linked.status == "undecided" and (whole := compute()).status != "undecided":
        return with_failed_link(goal, whole)
    return linked


def _computed_or_sampled(goal: Goal, compute: Callable[[], Verdict]) -> Verdict:
    try:
        return compute()
    except LimitError:
        if (found := _refuted_at_one(goal)) is None:
            raise
        return found


def _refuted_at_one(goal: Goal) -> Verdict | None:
    """A claim that is too large to compute for every value of its symbols may still be false where they are all 1."""
    found = None if goal.is_closed else refutation_at(goal, {})
    return found if isinstance(found, Verdict) else None
