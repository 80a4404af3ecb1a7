"""`check`, helped by a general proof where computing on the data cannot decide."""

from __future__ import annotations

import time
from dataclasses import replace

from symkernel.claims import checking
from symkernel.claims.claim import Claim
from symkernel.claims.evaluation import setting_of
from symkernel.claims.goal import Goal
from symkernel.claims.problem import Problem
from symkernel.claims.setting import Setting
from symkernel.claims.verdict import Verdict
from symkernel.exact.budget import OutOfTimeError, deadline, seconds_left
from symkernel.syntax.parser import parse
from symkernel.syntax.tree import Node

_HEAD_START = 1.5
_IRRATIONAL = frozenset(["exp", "log", "sin", "cos", "tanh", "sqrt", "dist"])


def _is_hard(goal: Goal, problem: Problem) -> bool:
    """Whether a solver may be needed. With one symbol and rational numbers, computing always ends in a verdict."""
    trees = [goal.conclusion, *(source for source in problem.sources if isinstance(source, Node))]
    is_irrational = any(
        not tree.free.isdisjoint(_IRRATIONAL - {"sqrt"} if tree is goal.conclusion else _IRRATIONAL) for tree in trees
    )
    return not goal.is_closed(problem) and (is_irrational or len(checking.open_symbols(goal, problem)) > 1)


def check(goal: Goal, problem: Problem, setting: Setting | None = None) -> Verdict:
    """Computing comes first. On a hard problem it has a head start, and goes on afterwards if there is no proof."""
    setting, start = setting or setting_of(problem, goal.dimension), time.monotonic()
    head_start = min(_HEAD_START, seconds_left() / 3) if _is_hard(goal, problem) else None
    try:
        with deadline(head_start):
            verdict = checking.check(goal, problem, setting)
    except OutOfTimeError:
        verdict = checking.verdict_on(goal, "undecided", "time ran out")
    if verdict.status != "undecided":
        return verdict
    was_cut_short = head_start is not None and time.monotonic() - start > head_start / 3
    proved = _by_proof(goal, problem, setting)
    return proved if proved is not None else checking.check(goal, problem, setting) if was_cut_short else verdict


def _by_proof(goal: Goal, problem: Problem, setting: Setting) -> Verdict | None:
    from symkernel.proof.formulas import conjunction
    from symkernel.proof.general import general_proof
    from symkernel.proof.record import StuckError, VacuousError

    size = len(problem.points) if problem.points is not None else 0
    known = [parse(f"T == {size}")] * bool(size)
    try:
        proof = general_proof(goal, problem, known)
    except (StuckError, VacuousError):
        return None
    # The data must be defined, and meet the proof's own hypotheses wherever they meet the claim's.
    parts = ["all(x[t] == x[t] for t in steps)"] * bool(problem.formulas) + ["a == a", "Y == Y"] * (
        goal.kind == "ridge"
    )
    premises = conjunction([*proof.extra, *map(parse, parts)])
    verified = checking.check(replace(goal, conclusion=premises, claim=Claim(premises)), problem, setting)
    if verified.status == "inapplicable":
        return replace(verified, claim=goal.claim.text)
    if not verified:
        return None
    note = (
        f"Computing could not decide it. A proof for all data was used, {proof.summary}; its hypotheses are met here."
    )
    return checking.verdict_on(
        goal, "holds", verified.reason, notes=(note,), evidence={"lemmas": list(proof.lemmas)}, proof=proof
    )
