"""What a page is about: a claim with its verdict, by `check` on data or by `prove` where something is open."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from symkernel.derivations.examples import is_example
from symkernel.derivations.generality import more_general, time_for_a_proof, with_what_is_needed
from symkernel.derivations.spellings import demanded, with_spellings
from symkernel.errors import InputError
from symkernel.language.context import KERNEL
from symkernel.problems.catalogue import theorems
from symkernel.problems.claim import Claim
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import Problem
from symkernel.problems.problem_files import Job
from symkernel.problems.theorem import Theorem
from symkernel.provers.record import Proof
from symkernel.searching.space import SearchSpace
from symkernel.typeset.notation import Notation
from symkernel.verbs import fallback
from symkernel.verbs.proving import prove
from symkernel.verbs.verdict import Verdict, certified_in, verdict_on


class Subject(NamedTuple):
    """The page states the `goal`, and works it on data unless it `is_general`. Then it has the `proof`, if any."""

    goal: Goal
    verdict: Verdict
    notation: Mapping[str, str]
    data: str | None = None  # This describes the table that the problem came from.
    is_general: bool = False
    proof: Proof | None = None
    lemmas: Sequence[Proof] = ()  # These prove the theorems that it builds on.
    in_general: Verdict | None = None  # This is the verdict, if only a theorem's example is worked.


def planned(claim: Claim, job: Job, notation: Mapping[str, str] | None) -> Callable[[Sequence[Proof]], Subject]:
    """The work that decides the claim, given the earlier proofs. Bad input is refused before it."""
    own = dict(notation or {})
    own = demanded({key: value for key, value in job.notation.items() if key not in own}) | own
    Notation(own)
    space = SearchSpace(claim, job.problem, job.claims + job.show)
    own = with_spellings(space.goal, own, job.notation)
    if isinstance(claim, Theorem) and job.problem == Problem() and not claim.dropped:
        example = prepare(claim, claim.example_problem)
        if is_example(example):  # Its hypotheses leave no other data.
            return partial(_on_data, example, own, None)
    if space.varies_data and not space.hunts_points and not _can_be_checked(space):
        return partial(_in_general, space, job.size, own, job.data)
    return partial(_on_data, prepare(claim, space.problem, others=space.others), own, job.data)


def _can_be_checked(space: SearchSpace) -> bool:
    """Whether the kernel is fixed and the claim needs none of the open parts, as `variance` needs no outcomes."""
    if not space.problem.sources:
        return False
    try:
        prepare(space.claim, space.problem, others=space.others)
    except InputError:
        return False
    return True


def _on_data(goal: Goal, notation: Mapping[str, str], data: str | None, _: Sequence[Proof] = ()) -> Subject:
    return Subject(goal, fallback.check(goal), notation, data)


def _in_general(
    space: SearchSpace, size: int | None, notation: Mapping[str, str], data: str | None, earlier: Sequence[Proof]
) -> Subject:
    claim, goal, problem = space.claim, space.goal, space.problem
    lemmas = _foundations(space, earlier) if size is None else []
    earlier = [*earlier, *lemmas]
    with time_for_a_proof():
        verdict = prove(claim, problem, others=space.others, size=size, earlier=earlier)
    if verdict.status == "refuted":
        return Subject(goal, verdict, notation)
    is_bare = isinstance(claim, Theorem) and problem == Problem({KERNEL: claim.kernel} if claim.kernel else {})
    if isinstance(claim, Theorem) and is_bare and not (verdict or claim.dropped) and size is None:
        return _on_its_example(claim, goal, notation, verdict.reason)
    proof = verdict.proof
    if proof is not None:
        goal, proof = more_general(space, proof, earlier) or (goal, proof)
        goal = with_what_is_needed(goal, proof)
    return Subject(goal, verdict, notation, data, is_general=True, proof=proof, lemmas=lemmas)


def _foundations(space: SearchSpace, earlier: Sequence[Proof]) -> list[Proof]:
    """Proofs of the theorems that a theorem builds on, but for those that are proved already."""
    claim, found = space.claim, list[Proof]()
    proved = {str(own.goal.claim.statement) for own in earlier}
    for name in claim.builds_on if isinstance(claim, Theorem) and not claim.dropped else ():
        for form in (own for own in theorems[name].cited_as if str(own) not in proved):
            with suppress(InputError), time_for_a_proof():
                lemma = theorems[name].changed(statement=form)
                found += certified_in([prove(lemma, space.problem, earlier=[*earlier, *found], instances=0)])
    return found


def _on_its_example(theorem: Theorem, goal: Goal, notation: Mapping[str, str], reason: str) -> Subject:
    """For a theorem that has no general proof. An example can refute it, but an example that holds proves nothing."""
    example = _on_data(prepare(theorem, theorem.example_problem), notation, None)
    if example.verdict.status == "refuted":
        return example
    note = f"On the theorem's own example, which is worked instead, the verdict is {example.verdict.status}."
    return example._replace(in_general=verdict_on(goal, "undecided", reason, notes=(note,)))
