"""The verdict on a chain or a conjunction, from those on its links."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from symkernel.deadline import OutOfTimeError
from symkernel.errors import SymkernelError, UndecidedError
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import closed_outcome, outcomes
from symkernel.problems.preparation import prepare
from symkernel.problems.witnesses import closed_problem, read_witness, witness_keys
from symkernel.provers.links import joined_proof, link_goals, link_name, links_of
from symkernel.spaces.evaluator import setting_of
from symkernel.verbs import shares
from symkernel.verbs.refuting import refutation_at
from symkernel.verbs.verdict import Verdict, verdict_on


def by_links(goal: Goal, decide: Callable[[Goal], Verdict]) -> Verdict:
    """A link may be undefined where an earlier one is false, so its failure counts only if those before it hold."""
    links, verdicts = link_goals(goal), list[Verdict]()
    # A loop takes all its links at one step before the next step, so their failures come in another order.
    is_in_order = len(links) == len(links_of(goal.conclusion, through_loops=False))
    for place, link in enumerate(links):
        verdict = _after(verdicts, decide(link))
        is_reached = all(verdicts) and (is_in_order or place == len(links) - 1)
        if verdict.status == "refuted":
            whole = _with_symbols(goal, link) if not goal.is_closed else _closed(goal, verdict) if is_reached else None
            if whole is not None:
                return with_failed_link(goal, whole)
        if verdict.status == "inapplicable" and is_reached:
            return verdict
        verdicts.append(verdict)
    if all(verdicts):
        return _holding(goal, links, verdicts)
    first = next(place for place, verdict in enumerate(verdicts) if not verdict)
    words = {"holds": "holds", "refuted": "is false", "inapplicable": "may be undefined", "undecided": "stays open"}
    notes = [f"L{link_name(links, place)[1:]}, {words[own.status]}." for place, own in enumerate(verdicts)]
    cause = (
        verdicts[first].reason
        if verdicts[first].status == "undecided"
        else "another link may fail or be undefined first"
    )
    reason = f"{link_name(links, first)}, {words[verdicts[first].status]}: {cause}"
    return verdict_on(goal, "undecided", reason, notes=(*notes[:first], *notes[first + 1 :]))


def _after(earlier: list[Verdict], verdict: Verdict) -> Verdict:
    """A link is reached only because those before it hold, so its verdict trusts what theirs do."""
    return replace(verdict, rests_on=tuple(sorted({name for own in (*earlier, verdict) for name in own.rests_on})))


def _closed(goal: Goal, verdict: Verdict) -> Verdict:
    """The refutation of a link, with a witness for the whole claim."""
    return replace(verdict, witness=witness_keys(goal, closed_problem(goal, {})))


def _with_symbols(goal: Goal, link: Goal) -> Verdict | None:
    """The refutation of the whole claim at some value of the symbols where this link fails, if there is one."""
    pieces = outcomes(link, setting_of(link.context))
    points = chain([{}], (point for point, _, outcome in pieces if outcome.result in ("false", "unknown")))
    with suppress(UndecidedError):
        for point in points:
            if isinstance(found := refutation_at(goal, point), Verdict):
                return found
    return None


def _holding(goal: Goal, links: list[Goal], verdicts: list[Verdict]) -> Verdict:
    proofs, trusted = [verdict.proof for verdict in verdicts], verdicts[-1].rests_on
    if not any(proofs):
        return verdict_on(goal, "holds", verdicts[0].reason, notes=("It was computed link by link.",), rests_on=trusted)
    proof = joined_proof(goal, links, proofs)
    note = f"It was decided {proof.summary}. The hypotheses of each proof are met here."
    return verdict_on(goal, "holds", verdicts[0].reason, notes=(note,), proof=proof, rests_on=trusted)


def with_failed_link(goal: Goal, verdict: Verdict) -> Verdict:
    """A refutation with a note of the link that fails, unless its evidence shows a comparison that does."""
    if verdict.status != "refuted" or verdict.evidence.get("answer") is False or len(links_of(goal.conclusion)) < 2:
        return verdict
    with suppress(SymkernelError, OutOfTimeError), shares.NAMING_A_FAILED_LINK():  # The verdict stands without it.
        closed = goal if goal.is_closed else prepare(*read_witness(verdict.witness))
        links, setting = link_goals(closed), setting_of(closed.context)
        for place, link in enumerate(links):
            if closed_outcome(link, setting).result == "false":
                return replace(verdict, notes=(*verdict.notes, f"It fails at {link_name(links, place)}."))
    return verdict
