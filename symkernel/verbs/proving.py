"""`prove`: a proof if there is one, a counterexample if there is one, and otherwise the step that stayed open."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symkernel.deadline import OutOfTimeError, deadline, seconds_left
from symkernel.errors import abridged
from symkernel.exact.numbers.threads import rare_collections
from symkernel.language.tree import Node, name, number
from symkernel.language.unparser import unparse
from symkernel.problems.claim import Claim
from symkernel.problems.goal import prepare
from symkernel.problems.problem import Problem
from symkernel.provers.formulas import TRUE, definedness, filled
from symkernel.provers.general import general_proof
from symkernel.provers.record import Proof, StuckError, VacuousError
from symkernel.provers.unknowns import by_unknowns
from symkernel.searching.instance import Field
from symkernel.verbs.checking import where_it_lives
from symkernel.verbs.fallback import check
from symkernel.verbs.search import search
from symkernel.verbs.verdict import Verdict

_FIRST_LOOK, _LONGER_LOOK, _WITHOUT_DEADLINE = 30, 1_500, 10_000


@rare_collections()
def prove(
    claim: Claim, problem: Problem, *, others: Sequence[Claim] = (), size: int | None = None, seed: int = 0
) -> Verdict:
    """Runs until the current deadline at the latest."""
    field = Field(claim, problem, others)
    if not field.varies_data or field.hunts_points:
        verdict = check(prepare(claim, field.problem, others=others), field.problem)
        return (
            search(field, seed=seed, instances=_last_look())
            if verdict.status == "undecided" and field.hunts_points
            else verdict
        )
    letter = "n" if field.kind == "ensemble" else "T"
    if size is not None and field.kind != "kernel":
        bound = filled("count <= size", count=name(letter), size=number(size))
        field = Field(claim, replace(problem, assume=(*problem.assume, bound)), others)
    looked = search(field, seed=seed, instances=_FIRST_LOOK)
    if looked.status == "refuted":
        return looked
    try:
        proof = _proof(field, size)
    except VacuousError:
        return replace(
            looked,
            status="inapplicable",
            reason="nothing meets the hypotheses, unless it has no points at all",
            notes=(),
        )
    except StuckError as stuck:
        return _unproved(search(field, seed=seed, instances=_last_look()), stuck)
    if not _is_met(looked, field):
        looked = search(field, seed=seed, instances=_LONGER_LOOK)
    if looked.status == "refuted":
        return looked  # it rests on nothing but its witness, and fails one of the proof's extra hypotheses
    if not _is_met(looked, field):
        reason = (
            "the claim follows from its hypotheses, but no instance was found that meets them, so it may be vacuous"
        )
        return replace(looked, status="undecided", reason=reason)
    is_fixed = (field.members if field.kind == "ensemble" else field.size) is not None
    extent = "choice of what is left open" if is_fixed else letter if size is None else f"{letter} up to {size}"
    kernels = "kernel and every " if field.varies_kernels else ""
    limits = where_it_lives(field.goal, field.problem) + _where_defined(field.problem)
    return Verdict(
        claim.text,
        "holds",
        "all" if size is None else "size",
        f"for every {kernels}{extent}{limits}, {proof.summary}",
        (*looked.hypotheses, *map(unparse, proof.extra)),
        evidence={"lemmas": list(proof.lemmas)},
        proof=proof,
    )


def _where_defined(problem: Problem) -> str:
    """A proof is about values. It says nothing where one of the problem's own formulas has none."""
    formulas = [*problem.sources, problem.target, problem.ridge, *(node for _, node in problem.formulas)]
    parts = [part for node in formulas if isinstance(node, Node) for part in node.walk()]
    has_real_power = any(part.kind == "power" and part.children[1].kind != "number" for part in parts)
    has_root = any(part.kind == "power" and getattr(part.children[1].label, "q", 1) != 1 for part in parts)
    is_total = all(definedness(node) == TRUE for node in formulas if isinstance(node, Node))
    is_total &= not any(part.is_call("inv") for part in parts)
    return "" if is_total and not has_real_power and not has_root else ", wherever the problem's formulas are defined"


def _last_look() -> int | None:
    return None if seconds_left() < float("inf") else _WITHOUT_DEADLINE


def _is_met(looked: Verdict, field: Field) -> bool:
    """Whether the search has seen an instance, with points if it can have any, that meets the hypotheses."""
    return looked.evidence.get("largest", "0") != "0" or (
        not field.varies_points and looked.evidence.get("met_hypotheses", "0") != "0"
    )


def _proof(field: Field, size: int | None) -> Proof:
    goal, problem = field.goal, field.problem
    try:
        with deadline(seconds_left() * (0.6 if size is None else 0.3)):
            proof = general_proof(goal, problem)
    except (StuckError, OutOfTimeError) as error:
        if size is None:
            raise error if isinstance(error, StuckError) else StuckError("time ran out during the proof") from None
        try:
            with deadline(seconds_left() * 0.9):
                proof = by_unknowns(goal, problem, size)
        except OutOfTimeError:
            raise StuckError("time ran out during the algebra. Allow more with seconds, or lower the size") from None
    needs_kernel = proof.extra or (proof.method == "unknowns" and goal.given)
    if needs_kernel and not field.varies_kernels and goal.kind != "ensemble":
        # For a kernel that the user chose, psd(G) may not be added as a hypothesis: it must be true.
        closed = problem.with_values_applied()
        alone = Problem(kernel=closed.kernel, domain=closed.domain, input_dim=goal.dimension)
        alone = replace(alone, assume=tuple(h.node for h in goal.hypotheses if h.node.free <= alone.data_symbols))
        if not check(prepare(Claim("psd(K)"), alone), alone):
            raise StuckError("the lemmas need a kernel, and this formula is not shown to be one")
    return proof


def _unproved(looked: Verdict, stuck: StuckError) -> Verdict:
    if looked.status != "undecided":
        return looked
    step = {"open_step": abridged(unparse(stuck.goal), 2_000)} if stuck.goal is not None else {}
    if "undefined" in looked.evidence and stuck.may_be_undefined:
        return replace(
            looked,
            status="inapplicable",
            reason=f"on some data, {looked.evidence['undefined']}",
            notes=(f"As for a proof, {stuck.reason}.",),
        )
    notes = (f"{looked.reason[0].upper()}{looked.reason[1:]}.", *looked.notes)
    return replace(
        looked, reason=f"no proof was found: {stuck.reason}", evidence={**looked.evidence, **step}, notes=notes
    )
