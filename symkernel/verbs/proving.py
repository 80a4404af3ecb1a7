"""`prove`: a proof if there is one, a counterexample if there is one, and otherwise the goal that stayed open."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symkernel.deadline import OutOfTimeError, seconds_left
from symkernel.errors import InputError, abridged
from symkernel.exact.numbers.threads import rare_collections
from symkernel.language.context import INPUT_DIM, KERNELS, OUTCOMES, POINTS
from symkernel.language.formulas import Formula
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.problems.claim import Claim
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import Problem
from symkernel.provers.failures import StuckError, VacuousError
from symkernel.provers.granting import granted, is_routine, memberships
from symkernel.provers.links import joined_proof, link_goals, link_name
from symkernel.provers.record import Proof
from symkernel.provers.unknowns import by_unknowns, obstacle_to_unknowns
from symkernel.searching.space import SearchSpace
from symkernel.searching.trials import tried
from symkernel.verbs import shares
from symkernel.verbs.extent import extent
from symkernel.verbs.fallback import check
from symkernel.verbs.search import search
from symkernel.verbs.sizes import at_each_size, has_only_sizes_open
from symkernel.verbs.verdict import Verdict, verdict_on

_FIRST_LOOK, _LONGER_LOOK, _WITHOUT_DEADLINE = 30, 1_500, 10_000
_AMPLE_SECONDS = 10
_LOOKS_FOR_AN_INSTANCE = (6, 150, _LONGER_LOOK)


@rare_collections()
def prove(
    claim: Claim,
    problem: Problem,
    *,
    others: Sequence[Claim] = (),
    size: int | None = None,
    seed: int = 0,
    earlier: Sequence[Proof] = (),
    instances: int | None = None,
) -> Verdict:
    """The verdict for all that the problem leaves open. It comes by the current deadline at the latest.

    The `earlier` proofs, of other claims, may serve as lemmas. If there is no proof, the search for a counterexample
    ends after this many `instances`, or else takes the time that is left.
    """
    space = SearchSpace(claim, problem, others)
    if not space.varies_data or space.hunts_points:
        return _by_check(space, seed, earlier, instances)
    if size is not None and (bounds := _bounds(space.goal, size)):
        space = SearchSpace(claim, replace(problem, assume=(*problem.assume, *bounds)), others)
    goal, looked = space.goal, search(space, seed=seed, instances=_FIRST_LOOK)
    if looked.status == "refuted":
        return looked
    if size is None and seconds_left() > _AMPLE_SECONDS:
        # The search for a proof of a false claim could use all of that time, so a longer look comes before most of it.
        if (proof := _quick_proof(goal, earlier)) is not None:
            return _proved(space, proof, looked, size, seed)
        with shares.LOOK_BEFORE_A_PROOF():
            tally = tried(space, seed=seed, executor=None, most=_LONGER_LOOK)
        if tally.found is not None:
            return search(space, seed=seed, instances=_LONGER_LOOK)
    try:
        if size is not None and has_only_sizes_open(goal.context):
            with suppress(StuckError, VacuousError), shares.GENERAL_PROOF_BEFORE_SIZES():
                return _proved(space, _general(goal, earlier), looked, size, seed)
            return at_each_size(space, size)
        return _proved(space, _proof(goal, size, earlier), looked, size, seed)
    except VacuousError as error:
        if not _is_met(looked, space):
            return _vacuous(space, error.extra, looked, seed)
        stuck = StuckError("what a proof has to assume contradicts the hypotheses")
    except StuckError as error:
        stuck = error
    return _unproved(goal, search(space, seed=seed, instances=instances or _last_look()), stuck, size)


def _vacuous(space: SearchSpace, extra: Sequence[Term], looked: Verdict, seed: int) -> Verdict:
    """The hypotheses may still be met where there are no points, and the claim may be false there."""
    reason = "the hypotheses contradict each other"
    if space.varies(POINTS):
        empty = replace(space.problem, assume=(*space.problem.assume, Formula.of("T == 0")))
        with suppress(InputError):
            if (
                found := search(SearchSpace(space.claim, empty, space.others), seed=seed, instances=_FIRST_LOOK)
            ).witness:
                return replace(found, hypotheses=tuple(hypothesis.text for hypothesis in space.goal.hypotheses))
        reason += ", unless there are no points at all"
    goal = space.goal.also_assuming(extra)
    return verdict_on(goal, "inapplicable", reason, evidence=looked.evidence, rests_on=["the proof search"])


def _by_check(space: SearchSpace, seed: int, earlier: Sequence[Proof], instances: int | None) -> Verdict:
    """`check` covers all that is open. A claim about numbers alone fixes nothing, so a proof gives it the scope all."""
    goal = prepare(space.claim, space.problem, others=space.others)
    verdict = check(goal)
    if verdict.status == "undecided" and space.hunts_points:
        return search(space, seed=seed, instances=instances or _last_look())
    if verdict and not (goal.problem.parts or goal.context.givens or goal.context.sizes.keys() - {INPUT_DIM.name}):
        with suppress(StuckError, VacuousError), shares.GENERAL_PROOF():
            proof = _general(goal, [*earlier, *filter(None, [verdict.proof])])
            return verdict_on(goal, "holds", f"{extent(goal)}, {proof.summary}", scope="all", proof=proof)
    return verdict


def _bounds(goal: Goal, size: int) -> list[Formula]:
    """The hypotheses that bound each open size. An ensemble's number of points matters only beside outcomes."""
    context = goal.context
    of_givens = [Formula.of(f"{name} <= {size}") for name in context.open_sizes]
    if POINTS not in context or has_only_sizes_open(context):
        return of_givens
    has_steps = KERNELS in context and OUTCOMES in context and "T" not in context.sizes
    letters = ["n" if KERNELS in context else "T", *["T"] * has_steps]
    return [*(Formula.around(f"{letter} <= size", size=Formula.of(size)) for letter in letters), *of_givens]


def _last_look() -> int | None:
    return None if seconds_left() < float("inf") else _WITHOUT_DEADLINE


def _is_met(looked: Verdict, space: SearchSpace) -> bool:
    """Whether the search has seen an instance, with points if it can have any, that meets the hypotheses."""
    return looked.evidence.get("largest", "0") != "0" or (
        not space.varies(POINTS) and looked.evidence.get("met_hypotheses", "0") != "0"
    )


def _proved(space: SearchSpace, proof: Proof, looked: Verdict, size: int | None, seed: int) -> Verdict:
    """The verdict `holds`, once an instance meets the hypotheses, with those that the proof added."""
    goal, assumed = space.goal, space.also_assuming(proof.extra)
    if not all(map(is_routine, proof.extra)):
        # What was added must not hide a counterexample to the claim as it stands.
        with shares.LOOK_BESIDE_A_PROOF():
            looked = search(space, seed=seed, instances=_LONGER_LOOK)
    is_met = not proof.extra and _is_met(looked, space)
    for count in _LOOKS_FOR_AN_INSTANCE:
        if not is_met and looked.status != "refuted":
            is_met = _is_met(looked := search(assumed, seed=seed, instances=count), space)
    if looked.status == "refuted":
        # It rests on nothing but its witness.
        return replace(looked, hypotheses=tuple(hypothesis.text for hypothesis in goal.hypotheses))
    if not is_met:
        reason = (
            "the claim follows from its hypotheses, but no instance was found that meets them, so it may be vacuous"
        )
        return verdict_on(goal, "undecided", reason, evidence=looked.evidence, notes=looked.notes)
    reason = f"{extent(goal, size)}, {proof.summary}"
    return verdict_on(goal, "holds", reason, scope="all" if size is None else "size", proof=proof)


def _general(goal: Goal, earlier: Sequence[Proof]) -> Proof:
    """A proof for every size. Raises StuckError if there is none, or if its time runs out."""
    from symkernel.provers.general import attempted_proof  # A refuted claim never needs the search for a proof.

    return attempted_proof(goal, partial(granted, goal), lambda _: memberships(goal), earlier)


def _quick_proof(goal: Goal, earlier: Sequence[Proof]) -> Proof | None:
    with suppress(StuckError, VacuousError), shares.QUICK_PROOF():
        return _general(goal, earlier)
    return None


def _proof(goal: Goal, size: int | None, earlier: Sequence[Proof]) -> Proof:
    """A proof of the whole claim, or else of each link. Raises StuckError, naming the first link that has none."""
    links = link_goals(goal)
    if len(links) == 1:
        return _proof_of_one(goal, size, earlier)
    with shares.GENERAL_PROOF():
        with suppress(StuckError), shares.PROOF_BEFORE_LINKS() if size is None else shares.GENERAL_PROOF_BEFORE_SIZES():
            return _general(goal, earlier)
        if size is None:
            # Only one certificate gives the scope all, so the links serve as its lemmas.
            return _general(goal, [*earlier, *_each(links, None, earlier)])
    return joined_proof(goal, links, _each(links, size, earlier))


def _each(links: Sequence[Goal], size: int | None, earlier: Sequence[Proof]) -> list[Proof]:
    proofs: list[Proof] = []
    for place, link in enumerate(links):
        try:
            proofs.append(_proof_of_one(link, size, [*earlier, *proofs]))
        except StuckError as stuck:
            name, is_itself_open = link_name(links, place), stuck.open_goal and not stuck.may_be_undefined
            stuck.reason = f"{name}, stayed open" if is_itself_open else f"in {name}, {stuck.reason}"
            raise
    return proofs


def _proof_of_one(goal: Goal, size: int | None, earlier: Sequence[Proof]) -> Proof:
    """A proof for every size, or else up to this one. Raises StuckError if there is neither.

    Unknowns are quick at small sizes, and a search that fails is not. So with a size, the search is first only brief.
    """
    if size is None:
        with shares.GENERAL_PROOF():
            return _general(goal, earlier)
    with suppress(StuckError), shares.GENERAL_PROOF_BEFORE_SIZES():
        return _general(goal, earlier)
    try:
        with shares.PROOF_UP_TO_A_SIZE():
            return by_unknowns(goal, size)
    except OutOfTimeError:
        stuck = StuckError("time ran out during the algebra. Allow more with seconds, or lower the size")
    except StuckError as error:
        stuck = error
    with suppress(StuckError), shares.GENERAL_PROOF():
        return _general(goal, earlier)
    raise stuck


def _unproved(goal: Goal, looked: Verdict, stuck: StuckError, size: int | None) -> Verdict:
    """The verdict of the search, with the goal that the proof could not close."""
    if looked.status != "undecided":
        return looked
    advice = []
    if stuck.conditions:
        advice.append(f"Its terms are defined if you assume {' and '.join(map(text_of, stuck.conditions))}.")
    if "undefined" in looked.evidence and stuck.may_be_undefined:
        reason, notes = f"on some data, {looked.evidence['undefined']}", (f"As for a proof, {stuck.reason}.", *advice)
        return verdict_on(goal, "inapplicable", reason, evidence=looked.evidence, notes=notes)
    step = {"open_step": abridged(stuck.open_goal, 2_000)} if stuck.open_goal else {}
    step |= {"undefined_unless": " and ".join(map(text_of, stuck.conditions))} if stuck.conditions else {}
    advice += [_advice_on_size(goal)] if size is None else []
    notes = (f"{looked.reason[0].upper()}{looked.reason[1:]}.", *looked.notes, *advice)
    reason = f"no proof was found: {stuck.reason}"
    return verdict_on(goal, "undecided", reason, evidence={**looked.evidence, **step}, notes=notes)


def _advice_on_size(goal: Goal) -> str:
    obstacle = None if has_only_sizes_open(goal.context) else obstacle_to_unknowns(goal)
    if obstacle is None:
        return "With size, exact algebra can settle it up to that size. Start with size = 2, as the cost grows steeply."
    return f"Giving size would not settle it: {obstacle}."
