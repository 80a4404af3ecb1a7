"""`prove`: a proof if there is one, a counterexample if there is one, and otherwise the step that stayed open."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symkernel.deadline import OutOfTimeError, seconds_left
from symkernel.errors import abridged
from symkernel.exact.numbers.threads import rare_collections
from symkernel.language.building import literal, whole_literal
from symkernel.language.context import DOMAIN, INPUT_DIM, KERNEL, KERNELS, OUTCOMES, POINTS, RIDGE, TARGET
from symkernel.language.formulas import Formula
from symkernel.language.operators import POWER, PRODUCT
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.problems.claim import Claim
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import Problem
from symkernel.provers.general import general_proof
from symkernel.provers.links import joined_proof, link_goals, link_name
from symkernel.provers.reach import require_within_reach
from symkernel.provers.record import Proof, StuckError, VacuousError
from symkernel.provers.unknowns import by_unknowns
from symkernel.searching.space import SearchSpace
from symkernel.verbs import shares
from symkernel.verbs.checking import where_it_lives
from symkernel.verbs.fallback import check
from symkernel.verbs.search import search
from symkernel.verbs.sizes import at_each_size, has_only_sizes_open
from symkernel.verbs.verdict import Verdict, verdict_on

_FIRST_LOOK, _LONGER_LOOK, _WITHOUT_DEADLINE = 30, 1_500, 10_000
_NO_KERNEL = "the lemmas need a kernel, and this formula is not shown to be one"


@rare_collections()
def prove(
    claim: Claim, problem: Problem, *, others: Sequence[Claim] = (), size: int | None = None, seed: int = 0
) -> Verdict:
    """The verdict for all that the problem leaves open. It comes by the current deadline at the latest."""
    space = SearchSpace(claim, problem, others)
    if not space.varies_data or space.hunts_points:
        verdict = check(prepare(claim, space.problem, others=others))
        is_open = verdict.status == "undecided" and space.hunts_points
        return search(space, seed=seed, instances=_last_look()) if is_open else verdict
    if size is not None and (bounds := _bounds(space.goal, size)):
        space = SearchSpace(claim, replace(problem, assume=(*problem.assume, *bounds)), others)
    goal, looked = space.goal, search(space, seed=seed, instances=_FIRST_LOOK)
    if looked.status == "refuted":
        return looked
    try:
        if size is not None and has_only_sizes_open(goal.context):
            return at_each_size(space, size)
        proof = _proof_of_all_links(goal, size)
    except VacuousError:
        reason = "nothing meets the hypotheses, unless it has no points at all"
        return verdict_on(goal, "inapplicable", reason, evidence=looked.evidence)
    except StuckError as stuck:
        return _unproved(goal, search(space, seed=seed, instances=_last_look()), stuck)
    if not _is_met(looked, space):
        looked = search(space, seed=seed, instances=_LONGER_LOOK)
    if looked.status == "refuted":
        return looked  # It rests on nothing but its witness, which fails one of the proof's extra hypotheses.
    if not _is_met(looked, space):
        reason = (
            "the claim follows from its hypotheses, but no instance was found that meets them, so it may be vacuous"
        )
        return verdict_on(goal, "undecided", reason, evidence=looked.evidence, notes=looked.notes)
    reason = f"for every {_extent(goal, size)}, {proof.summary}"
    evidence = {"lemmas": list(proof.lemmas)}
    return verdict_on(goal, "holds", reason, scope="all" if size is None else "size", proof=proof, evidence=evidence)


def _size_letter(goal: Goal) -> str:
    return "n" if KERNELS in goal.context else "T"


def _bounds(goal: Goal, size: int) -> list[Formula]:
    """The hypotheses that bound each open size. An ensemble's number of points matters only beside outcomes."""
    context = goal.context
    of_givens = [Formula.of(f"{name} <= {size}") for name in context.open_sizes]
    if POINTS not in context or has_only_sizes_open(context):
        return of_givens
    has_steps = KERNELS in context and OUTCOMES in context and "T" not in context.sizes
    letters = [_size_letter(goal), *["T"] * has_steps]
    return [*(Formula.around(f"{letter} <= size", size=Formula.of(size)) for letter in letters), *of_givens]


def _extent(goal: Goal, size: int | None) -> str:
    """The words for what a proof covers."""
    letter = _size_letter(goal)
    sizes = letter if size is None else f"{letter} up to {size}"
    extent = "choice of what is left open" if letter in goal.context.sizes else sizes
    kernels = "" if goal.problem[KERNEL] or goal.problem[KERNELS] else "kernel and every "
    return kernels + extent + where_it_lives(goal) + _where_defined(goal.problem)


def _where_defined(problem: Problem) -> str:
    """A proof is about values. It says nothing where one of the problem's own formulas has none."""
    formulas = [*problem.sources, problem[TARGET], problem[RIDGE], *(term for _, term in problem.formulas)]
    is_total = all(_is_total(part) for term in formulas if isinstance(term, Term) for part in term.walk())
    return "" if is_total else ", wherever the problem's formulas are defined"


def _is_total(term: Term) -> bool:
    """Whether the term has a value wherever its parts do."""
    if term.word is POWER:
        return (exponent := whole_literal(term.parts[1])) is not None and exponent >= 0
    if term.word is PRODUCT:
        return all(sign != "/" or literal(part) for sign, part in zip(term.marks, term.parts))
    if term.word is not None and term.word.scalar is not None:
        return term.word.scalar.is_total
    return not term.is_word("inv")


def _last_look() -> int | None:
    return None if seconds_left() < float("inf") else _WITHOUT_DEADLINE


def _is_met(looked: Verdict, space: SearchSpace) -> bool:
    """Whether the search has seen an instance, with points if it can have any, that meets the hypotheses."""
    return looked.evidence.get("largest", "0") != "0" or (
        not space.varies(POINTS) and looked.evidence.get("met_hypotheses", "0") != "0"
    )


def _proof_of_all_links(goal: Goal, size: int | None) -> Proof:
    """A proof of the whole claim, or else one of each link. Raises StuckError, naming the first link that has none."""
    require_within_reach(goal.context)
    if len(links := link_goals(goal)) == 1:
        return _proof(goal, size)
    try:
        with shares.PROOF_BEFORE_LINKS():
            return _proof(goal, size)
    except (StuckError, OutOfTimeError):
        proofs = []
    for place, link in enumerate(links):
        try:
            proofs.append(_proof(link, size))
        except StuckError as stuck:
            reason = f"in {link_name(links, place)}, {stuck.reason}"
            raise StuckError(reason, stuck.goal, may_be_undefined=stuck.may_be_undefined) from None
    return joined_proof(links, proofs)


def _proof(goal: Goal, size: int | None) -> Proof:
    """A proof for every size, or else up to this one. Raises StuckError if there is neither."""
    try:
        with shares.GENERAL_PROOF() if size is None else shares.GENERAL_PROOF_BEFORE_SIZES():
            proof = general_proof(goal)
    except VacuousError:
        # The lemmas themselves contradict a formula that is no kernel.
        if goal.context[KERNEL] is None or _is_kernel(goal):
            raise
        raise StuckError(_NO_KERNEL) from None
    except (StuckError, OutOfTimeError) as error:
        if size is None:
            raise error if isinstance(error, StuckError) else StuckError("time ran out during the proof") from None
        try:
            with shares.PROOF_UP_TO_A_SIZE():
                proof = by_unknowns(goal, size)
        except OutOfTimeError:
            raise StuckError("time ran out during the algebra. Allow more with seconds, or lower the size") from None
    # For a kernel that the user chose, psd(G) may not be added as a hypothesis: it must be true.
    needs_kernel = proof.extra or (proof.method == "unknowns" and goal.context.givens)
    if needs_kernel and goal.context[KERNEL] is not None and not _is_kernel(goal):
        raise StuckError(_NO_KERNEL)
    return proof


def _is_kernel(goal: Goal) -> bool:
    """Whether the problem's own kernel is shown to be one, wherever the hypotheses on its symbols are true."""
    context = goal.context.with_values_applied()
    parts = {KERNEL: context[KERNEL], DOMAIN: context[DOMAIN], INPUT_DIM: goal.dimension}
    alone = Problem({part: value for part, value in parts.items() if value is not None})
    assumed = [
        Formula.of(term)
        for _, term, _ in goal.hypotheses
        if {own.name for own in term.free} <= alone.data_symbols and all(own.needs is None for own in term.words)
    ]
    return bool(check(prepare(Claim("psd(K)"), replace(alone, assume=tuple(assumed)))))


def _unproved(goal: Goal, looked: Verdict, stuck: StuckError) -> Verdict:
    """The verdict of the search, with the step that the proof could not close."""
    if looked.status != "undecided":
        return looked
    if "undefined" in looked.evidence and stuck.may_be_undefined:
        reason, note = f"on some data, {looked.evidence['undefined']}", f"As for a proof, {stuck.reason}."
        return verdict_on(goal, "inapplicable", reason, evidence=looked.evidence, notes=(note,))
    step = {"open_step": abridged(text_of(stuck.goal), 2_000)} if stuck.goal is not None else {}
    notes = (f"{looked.reason[0].upper()}{looked.reason[1:]}.", *looked.notes)
    reason = f"no proof was found: {stuck.reason}"
    return verdict_on(goal, "undecided", reason, evidence={**looked.evidence, **step}, notes=notes)
