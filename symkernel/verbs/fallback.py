"""`check`, helped by a general proof where computing on the data is too large, too slow, or cannot decide."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from symkernel.deadline import OutOfTimeError, deadline, require_time, seconds_left
from symkernel.errors import LimitError
from symkernel.language.parser import parse
from symkernel.language.tree import Node
from symkernel.problems.claim import Claim
from symkernel.problems.evaluation import setting_of
from symkernel.problems.goal import Goal
from symkernel.problems.problem import Problem
from symkernel.problems.setting import Setting
from symkernel.provers.formulas import conjunction
from symkernel.provers.record import Proof, StuckError, VacuousError
from symkernel.provers.words import may_have_general_proof
from symkernel.verbs import checking
from symkernel.verbs.verdict import Verdict

_HEAD_START_SECONDS, _PROOF_SECONDS = 1.0, 10.0


def check(goal: Goal, problem: Problem, setting: Setting | None = None, *, proofs: bool = True) -> Verdict:
    """Computing has a head start. If that gives no verdict a proof is tried, and failing that, computing goes on."""
    setting = setting or setting_of(problem, goal.dimension)
    compute = partial(checking.check, goal, problem, setting)
    if not proofs:
        return compute()
    if not may_have_general_proof(goal, checking.open_symbols(goal, problem)):
        return _computed_or_sampled(goal, problem, compute)
    by_proof = partial(_by_proof, goal, problem, setting)
    try:
        with deadline(min(_HEAD_START_SECONDS, seconds_left() / 3), is_head_start=True):
            verdict = compute()
    except OutOfTimeError:
        require_time()
        obstacle = "Computing it would take long."
    except (LimitError, MemoryError):
        obstacle = "It is too large to compute."
    else:
        proved = by_proof("Computing could not decide it.") if verdict.status == "undecided" else None
        return verdict if proved is None else proved
    found = by_proof(obstacle)
    if found is None:
        found = _refuted_at_one(goal, problem)
    return compute() if found is None else found


def _computed_or_sampled(goal: Goal, problem: Problem, compute: Callable[[], Verdict]) -> Verdict:
    try:
        return compute()
    except LimitError:
        if (found := _refuted_at_one(goal, problem)) is None:
            raise
        return found


def _refuted_at_one(goal: Goal, problem: Problem) -> Verdict | None:
    """A claim that is too large to compute for every value of its symbols may still be false where they are all 1."""
    found = None if goal.is_closed(problem) else checking.refutation_at(goal, problem, {})
    return found if isinstance(found, Verdict) else None


def _general_proof(goal: Goal, problem: Problem) -> Proof | None:
    from symkernel.provers.general import general_proof  # most checks never need the provers

    known = [parse(f"T == {len(problem.points)}")] if problem.points else []
    try:
        with deadline(min(_PROOF_SECONDS, seconds_left() * 0.7)):
            return general_proof(goal, problem, known)
    except (StuckError, VacuousError, OutOfTimeError):
        return None


def _premises(goal: Goal, problem: Problem, proof: Proof) -> Node:
    """The proof's own hypotheses, and that the data are defined: a term equals itself only if it has a value."""
    texts = ["all(x[t] == x[t] for t in steps)"] if problem.formulas else []
    if goal.kind == "ridge":
        texts += ["a == a", "Y == Y"]
    return conjunction([*proof.extra, *map(parse, texts)])


def _by_proof(goal: Goal, problem: Problem, setting: Setting, obstacle: str) -> Verdict | None:
    """The verdict, if there is a proof whose premises are true here wherever the claim's hypotheses are."""
    if (proof := _general_proof(goal, problem)) is None:
        return None
    premises = _premises(goal, problem, proof)
    verified = checking.check(replace(goal, conclusion=premises, claim=Claim(premises)), problem, setting)
    if verified.status == "inapplicable":
        return replace(verified, claim=goal.claim.text)
    if not verified:
        return None
    note = f"{obstacle} A proof for all data was used, {proof.summary}; its hypotheses are met here."
    return checking.verdict_on(
        goal, "holds", verified.reason, notes=(note,), evidence={"lemmas": list(proof.lemmas)}, proof=proof
    )
