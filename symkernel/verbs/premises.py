"""A proof for all data, applied to one problem. Everything that it assumes is verified there."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symkernel.deadline import OutOfTimeError
from symkernel.errors import SymkernelError
from symkernel.language.building import TRUE, conjunction, related
from symkernel.language.context import KERNELS, OUTCOMES, POINTS, RIDGE, TARGET
from symkernel.language.definitions import filled, unfolded
from symkernel.language.formulas import Formula
from symkernel.language.terms import Term
from symkernel.problems.claim import Claim
from symkernel.problems.goal import Goal
from symkernel.provers.failures import StuckError, VacuousError
from symkernel.provers.granting import memberships
from symkernel.searching.space import SearchSpace
from symkernel.searching.trials import tried
from symkernel.spaces.setting import Setting
from symkernel.verbs import checking, shares
from symkernel.verbs.extent import is_total
from symkernel.verbs.verdict import Verdict, verdict_on

_INSTANCES = 30
_ONLY_IN_GENERAL = "It is proved for all data that meet its hypotheses, but whether these data do is not decided."


class _Premises:
    """Statements that are verified on a goal's data, wherever its hypotheses are true."""

    def __init__(self, goal: Goal, setting: Setting) -> None:
        self.goal, self.setting, self.rests_on = goal, setting, set[str]()

    def verdict(self, statement: Term) -> Verdict:
        question = replace(self.goal, conclusion=statement, claim=Claim(Formula.of(statement)))
        verdict = checking.check(question, self.setting)
        self.rests_on.update(verdict.rests_on if verdict else ())
        return verdict

    def is_true(self, statement: Term) -> bool:
        with suppress(SymkernelError):
            return bool(self.verdict(statement))
        return False

    def all_of(self, statements: Sequence[Term]) -> Sequence[Term]:
        if not all(map(self.is_true, statements)):
            raise StuckError("what a proof needs is not shown on this data")
        return statements

    def those_true(self, statements: Sequence[Term]) -> list[Term]:
        return list(filter(self.is_true, [*statements, *memberships(self.goal)]))


def _is_false_on_other_data(goal: Goal) -> bool:
    """A brief look for small data that refute the claim, which costs far less than a search for a proof that fails."""
    parts = {part: value for part, value in goal.problem.parts.items() if part not in (POINTS, OUTCOMES)}
    with suppress(SymkernelError, OutOfTimeError), shares.LOOK_BEFORE_A_PROOF_FOR_DATA():
        space = SearchSpace(goal.claim, replace(goal.problem, parts=parts))
        return tried(space, seed=0, executor=None, most=_INSTANCES).found is not None
    return False


def by_proof(goal: Goal, setting: Setting, obstacle: str, *, can_be_computed: bool = False) -> Verdict | None:
    """The verdict, if there is a proof whose premises are true here. `obstacle` says why it was not computed.

    An undecided hypothesis gives `undecided`. If computing can go on, most of the time is kept for that.
    """
    if can_be_computed and POINTS in goal.problem and _is_false_on_other_data(goal):
        return None
    from symkernel.provers.general import attempted_proof  # Most checks never need the prover.

    premises = _Premises(goal, setting)
    try:
        with shares.PROOF_BEFORE_COMPUTING() if can_be_computed else shares.PROOF_FOR_DATA():
            proof = attempted_proof(goal, premises.all_of, premises.those_true)
    except (StuckError, VacuousError):
        return None
    met = premises.verdict(TRUE)
    if met.status == "inapplicable":
        return verdict_on(goal, "inapplicable", met.reason, evidence=met.evidence, rests_on=met.rests_on)
    if met.status == "undecided" and goal.is_closed:
        # Computing would stop at the same hypothesis. With symbols it might still find a counterexample elsewhere.
        return verdict_on(goal, "undecided", met.reason, notes=(_ONLY_IN_GENERAL,))
    if not met or not premises.is_true(conjunction(_definedness(goal))):
        return None
    note = f"{obstacle} A proof for all data was used, {proof.summary}; its hypotheses are met here."
    return verdict_on(goal, "holds", met.reason, notes=(note,), proof=proof, rests_on=premises.rests_on)


def _definedness(goal: Goal) -> list[Term]:
    """That the data have values, which a proof takes for granted. A term equals itself only if it has one.

    The checker asks for `psd` of each kernel that it uses, and a given function's sort says that it is in the space.
    """
    context, texts = goal.context, []
    if POINTS in context and goal.problem.formulas:
        texts.append("all(x[t] == x[t] for t in steps)")
    texts += ["a == a"] * (RIDGE in context) + ["Y == Y"] * (OUTCOMES in context)
    texts += ["all(w[p] == w[p] for p in members)"] * (KERNELS in context and TARGET in context)
    target = context[TARGET]
    if target is not None and unfolded(goal.conclusion).uses("f", "fhat[]", "fe", "Je", "Jm"):
        is_plain = is_total(target) and all(word.needs is None for word in target.words)
        texts += [] if is_plain else ["member(f, added(kernel[:]))"]
    fixed = [own for own in context.givens if not context.is_open(own) and own.sort.kind not in ("kernel", "function")]
    return [*map(filled, texts), *(related(own, "==", own) for own in fixed)]
