"""The statement that a page proves, which says all that its proof uses and no less than it shows."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from math import inf

from symkernel.deadline import OutOfTimeError, seconds_left
from symkernel.language.context import TARGET, WEIGHTS, Hypothesis
from symkernel.language.definitions import filled
from symkernel.language.text import text_of
from symkernel.problems.goal import Goal
from symkernel.problems.theorem import Theorem
from symkernel.provers.record import Proof
from symkernel.searching.space import SearchSpace
from symkernel.verbs import shares
from symkernel.verbs.proving import prove


def time_for_a_proof() -> AbstractContextManager[None]:
    return shares.PROOF_FOR_A_PAGE() if seconds_left() < inf else shares.PROOF_FOR_AN_UNTIMED_PAGE()


def more_general(space: SearchSpace, proof: Proof, earlier: Sequence[Proof]) -> tuple[Goal, Proof] | None:
    """A theorem for any constants and weights that meet its hypotheses, if it is proved so.

    That reads better than a proof for the least constants and for equal weights.
    """
    claim, problem = space.claim, space.problem
    if not isinstance(claim, Theorem) or claim.dropped or proof.method != "certificate":
        return None
    taken = {*problem.context.named, *problem.let, *problem.given, *claim.settings}
    if names := [name for name in claim.constants if name not in taken]:
        problem = replace(problem, given={**problem.given, **dict.fromkeys(names, "number")})
        claim = claim(**{name: name for name in names})
    if _uses_weights(space.goal) and WEIGHTS not in space.goal.context:
        problem = problem.with_parts({WEIGHTS: None})
    if problem is space.problem:
        return None
    try:
        with time_for_a_proof():
            verdict = prove(claim, problem, others=space.others, earlier=earlier)
    except OutOfTimeError:
        return None
    return (SearchSpace(claim, problem, space.others).goal, verdict.proof) if verdict and verdict.proof else None


def _uses_weights(goal: Goal) -> bool:
    return TARGET in goal.context and any(own.uses("w[]", "fe", "Je", "Jm") for own in goal.terms)


def with_what_is_needed(goal: Goal, proof: Proof) -> Goal:
    """The goal with the hypotheses that the proof added, and with what the problem says of the weights."""
    needed = list(proof.extra)
    if _uses_weights(goal) and goal.context[WEIGHTS] is None:
        is_open = WEIGHTS in goal.context
        needed.append(filled("sum(w[p] for p in members) == 1" if is_open else "all(w[p] == 1/n for p in members)"))
    known = {text_of(own.term) for own in goal.hypotheses}
    return goal.assuming(
        [*goal.hypotheses, *(Hypothesis(text_of(own), own) for own in needed if text_of(own) not in known)]
    )
