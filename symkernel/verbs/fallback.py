"""`check`, helped by a general proof where computing on the data is too large, too slow, or cannot decide."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from symkernel.deadline import OutOfTimeError, require_time
from symkernel.errors import LimitError
from symkernel.language.building import conjunction, number
from symkernel.language.context import OUTCOMES, POINTS
from symkernel.language.definitions import filled
from symkernel.language.formulas import Formula
from symkernel.language.terms import Term
from symkernel.problems.claim import Claim
from symkernel.problems.goal import Goal
from symkernel.provers.links import link_goals
from symkernel.provers.record import Proof, StuckError, VacuousError
from symkernel.provers.words import may_have_general_proof
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.setting import Setting
from symkernel.verbs import checking, shares
from symkernel.verbs.chains import by_links, with_failed_link
from symkernel.verbs.refuting import refutation_at
from symkernel.verbs.verdict import Verdict, verdict_on


def check(goal: Goal, setting: Setting | None = None, *, proofs: bool = True) -> Verdict:
    """Computing has a head start. If that gives no verdict a proof is tried, and failing that, computing goes on.

    A chain or a conjunction that is not settled as a whole is taken link by link.
    """
    setting = setting or setting_of(goal.context)
    if not proofs:
        return checking.check(goal, setting)
    links = link_goals(goal)
    if len(links) == 1:
        return _decided(goal, setting)
    one_by_one = partial(by_links, goal, partial(_decided, setting=setting))
    has_proofs = any(map(may_have_general_proof, links))
    return _decided(goal, setting, one_by_one, has_proofs=has_proofs)


def _decided(
    goal: Goal, setting: Setting, one_by_one: Callable[[], Verdict] | None = None, *, has_proofs: bool = False
) -> Verdict:
    """`one_by_one` decides the links, if there are several. With `has_proofs`, a proof may serve for some of them."""
    compute, is_provable = partial(checking.check, goal, setting), may_have_general_proof(goal)
    verdict, obstacle = None, "Computing could not decide it."
    if not (is_provable or has_proofs):
        verdict = _computed_or_sampled(goal, compute)
    else:
        try:
            with shares.HEAD_START():
                verdict = compute()
        except OutOfTimeError:
            require_time()
            obstacle = "Computing it would take long."
        except (LimitError, MemoryError):
            obstacle = "It is too large to compute."
    if verdict is None or verdict.status == "undecided":
        if is_provable and (proved := _by_proof(goal, setting, obstacle)) is not None:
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


def _general_proof(goal: Goal) -> Proof | None:
    from symkernel.provers.general import general_proof  # Most checks never need the provers.

    known = [filled("T == count", count=number(len(goal.context[POINTS])))] if goal.context[POINTS] else []
    try:
        with shares.PROOF_FOR_DATA():
            return general_proof(goal, known)
    except (StuckError, VacuousError, OutOfTimeError):
        return None


def _premises(goal: Goal, proof: Proof) -> Term:
    """The proof's own hypotheses, and that the data are defined: a term equals itself only if it has a value."""
    texts = ["all(x[t] == x[t] for t in steps)"] if goal.problem.formulas else []
    if OUTCOMES in goal.context:
        texts += ["a == a", "Y == Y"]
    return conjunction([*proof.extra, *map(filled, texts)])


def _by_proof(goal: Goal, setting: Setting, obstacle: str) -> Verdict | None:
    """The verdict, if there is a proof whose premises are true here wherever the claim's hypotheses are."""
    if (proof := _general_proof(goal)) is None:
        return None
    premises = _premises(goal, proof)
    verified = checking.check(replace(goal, conclusion=premises, claim=Claim(Formula.of(premises))), setting)
    if verified.status == "inapplicable":
        return verdict_on(goal, "inapplicable", verified.reason, evidence=verified.evidence)
    if not verified:
        return None
    note = f"{obstacle} A proof for all data was used, {proof.summary}; its hypotheses are met here."
    return verdict_on(
        goal, "holds", verified.reason, notes=(note,), evidence={"lemmas": list(proof.lemmas)}, proof=proof
    )
