"""One claim, decided wherever its terms are defined."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from symkernel.deadline import OutOfTimeError
from symkernel.errors import InputError
from symkernel.language.building import TRUE, each, folded_loop, word
from symkernel.language.context import POINTS
from symkernel.language.formulas import Formula
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.problems.claim import Claim
from symkernel.problems.problem import Problem
from symkernel.proofreading.conditions import conditions_of, throughout
from symkernel.provers.failures import StuckError, VacuousError
from symkernel.provers.general import attempted_proof
from symkernel.provers.granting import granted, memberships
from symkernel.provers.record import Proof
from symkernel.searching.space import SearchSpace
from symkernel.searching.trials import tried
from symkernel.verbs import shares
from symkernel.verbs.proving import prove
from symkernel.verbs.search import search
from symkernel.verbs.verdict import Verdict

# Searches end after a count of instances, so that a slower machine finds the same.
BRIEF_LOOK, LONG_LOOK = 30, 1_000
_LOOK_AT_A_CONDITION = 8
_HAS_POINTS = Formula.of("T >= 1")


class Settled(NamedTuple):
    """`claim` assumes the `conditions`, with their macros expanded. `added` are the texts that it has for them."""

    verdict: Verdict
    claim: Claim
    conditions: tuple[str, ...] = ()
    added: tuple[str, ...] = ()


def restated(claim: Claim, statement: Formula) -> Claim:
    """Another statement under the same hypotheses."""
    return claim.changed(statement=statement, typed=str(statement))


def assuming(claim: Claim, *hypotheses: Formula) -> Claim:
    return claim.changed(assume={**claim.assume, **{str(text): text for text in hypotheses}})


def settled(
    claim: Claim, problem: Problem, seed: int, *, earlier: Sequence[Proof] = (), instances: int = LONG_LOOK
) -> Settled:
    """The verdict of `prove`, under those conditions for the terms to be defined that do not follow already."""
    space = SearchSpace(claim, problem)
    needed = _open_conditions(space, seed)
    # A counterexample needs no conditions, for both sides have a value there.
    if needed and (refutation := counterexample(claim, problem, seed, BRIEF_LOOK)) is not None:
        return Settled(refutation, claim)
    proved = partial(prove, problem=problem, seed=seed, earlier=earlier, instances=instances)
    found, every = _under(needed, space, proved), conditions_of(space.goal.conclusion)
    # A condition that was proved by itself may still be beyond the proof of the whole step.
    if "undefined_unless" in found.verdict.evidence and needed != every:
        return _under(every, space, proved)
    return found


def _under(needed: list[Term], space: SearchSpace, proved: Callable[[Claim], Verdict]) -> Settled:
    guarded, hypotheses, needed = _by_index(space, needed)
    formulas = list(map(Formula.of, hypotheses))
    verdict = proved(assumed := assuming(guarded, *formulas))
    if _has_no_points(verdict):
        verdict = proved(assumed := assuming(assumed, _HAS_POINTS))
    written = tuple(text_of(space.goal.as_written(term)) for term in needed)
    return Settled(verdict, assumed, written, tuple(map(str, formulas)))


def counterexample(claim: Claim, problem: Problem, seed: int, instances: int) -> Verdict | None:
    """The verdict `refuted`, if the search comes to it."""
    found = search(SearchSpace(claim, problem), seed=seed, instances=instances)
    if _has_no_points(found):
        found = search(SearchSpace(assuming(claim, _HAS_POINTS), problem), seed=seed, instances=instances)
    return found if found.status == "refuted" else None


def example(claim: Claim, problem: Problem, seed: int) -> Verdict | None:
    """A verdict whose witness meets the hypotheses and makes the claim true."""
    denial = restated(claim, Formula.around("not claim", claim=claim.statement))
    return counterexample(denial, problem, seed, LONG_LOOK)


def _has_no_points(verdict: Verdict) -> bool:
    """No author means a sample of size 0, so such a witness refutes nothing of theirs."""
    return verdict.status == "refuted" and verdict.witness.get(POINTS.name) == []


def _by_index(space: SearchSpace, needed: list[Term]) -> tuple[Claim, list[Term], list[Term]]:
    """The claim, its further hypotheses, and its conditions, once those on its free indices only select indices.

    `y[t - 1]` has no value at the first step, and a claim about it still speaks of all the others.
    """
    loop = folded_loop(space.goal.conclusion)
    if loop is None:
        return space.claim, needed, needed
    inner = {throughout(own, loop.clauses): own for own in conditions_of(loop.body) if own.free & {*loop.variables}}
    clauses = [*loop.clauses, *((None, inner[own]) for own in needed if own in inner)]
    if clauses == loop.clauses:
        return space.claim, needed, needed
    is_about_something = word("any", each(TRUE, *clauses))
    hypotheses = [*(own for own in needed if own not in inner), is_about_something]
    guarded = restated(space.claim, Formula.of(word("all", each(loop.body, *clauses))))
    return guarded, hypotheses, [inner.get(own, own) for own in needed]


def _open_conditions(space: SearchSpace, seed: int) -> list[Term]:
    needed: list[Term] = []
    for condition in conditions_of(space.goal.conclusion):
        assumed = assuming(space.claim, *map(Formula.of, needed))
        if not _follows(condition, assumed, space, seed):
            needed.append(condition)
    return needed


# The steps of a paper share most of their conditions. Only proofs are remembered, since a failure may be the clock's.
_FOLLOWING: set[object] = set()


def _follows(condition: Term, claim: Claim, whole: SearchSpace, seed: int) -> bool:
    """Nothing rests on the answer: the proof of the step has to show again that its terms are defined."""
    key = condition, tuple(claim.hypotheses), repr(whole.problem.keys() | {"let": None}), whole.goal.hypotheses
    if key in _FOLLOWING:
        return True
    with suppress(StuckError, VacuousError, OutOfTimeError, InputError), shares.CONDITION_OF_A_STEP():
        space = SearchSpace(restated(claim, Formula.of(condition)), whole.problem, [whole.claim])
        # The step's words may bring hypotheses that those of the condition do not.
        space = space.also_assuming([h.term for h in whole.goal.hypotheses if not h.stated and not h.term.free])
        goal = replace(space.goal, claim=whole.claim)
        if tried(space, seed=seed, executor=None, most=_LOOK_AT_A_CONDITION).found is None:
            attempted_proof(goal, partial(granted, goal), lambda _: memberships(goal))
            _FOLLOWING.add(key)
    return key in _FOLLOWING
