"""The statement that a page proves, which says all that its proof uses and no less than it shows."""

from __future__ import annotations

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


def for_any_constants(space: SearchSpace, proof: Proof) -> tuple[Goal, Proof] | None:
    """A theorem for any constants that meet its hypotheses, if it is proved so. It reads better than for the least."""
    claim, problem = space.claim, space.problem
    if not isinstance(claim, Theorem) or claim.dropped or proof.method != "certificate":
        return None
    names = [name for name in claim.constants if name not in claim.settings]
    if not names or not {*problem.context.named, *problem.let, *problem.given}.isdisjoint(names):
        return None
    problem = replace(problem, given={**problem.given, **dict.fromkeys(names, "number")})
    general = claim(**{name: name for name in names})
    try:
        with time_for_a_proof():
            verdict = prove(general, problem, others=space.others)
    except OutOfTimeError:
        return None
    return (SearchSpace(general, problem, space.others).goal, verdict.proof) if verdict and verdict.proof else None


def with_what_is_needed(goal: Goal, proof: Proof) -> Goal:
    """The goal with the hypotheses that the proof added, and with what the problem says of the weights."""
    needed = list(proof.extra)
    if (
        TARGET in goal.context
        and goal.context[WEIGHTS] is None
        and any(own.uses("w[]", "fe", "Je", "Jm") for own in goal.terms)
    ):
        is_open = WEIGHTS in goal.context
        needed.append(filled("sum(w[p] for p in members) == 1" if is_open else "all(w[p] == 1/n for p in members)"))
    known = {text_of(own.term) for own in goal.hypotheses}
    return goal.assuming(
        [*goal.hypotheses, *(Hypothesis(text_of(own), own) for own in needed if text_of(own) not in known)]
    )
