"""`search`: a counterexample to a claim, over whatever the problem leaves open."""

from __future__ import annotations

from concurrent.futures import Executor
from contextlib import suppress

from symkernel.deadline import OutOfTimeError
from symkernel.errors import LimitError, SymkernelError
from symkernel.evaluation.data import value_of
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.numbers.threads import rare_collections
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import prepare
from symkernel.searching.differences import OWN_MARK, symbolic_finding
from symkernel.searching.grids import grid_instance
from symkernel.searching.instance import Instance
from symkernel.searching.shrinking import shrunk
from symkernel.searching.space import SearchSpace
from symkernel.searching.trials import Tally, tried
from symkernel.verbs import shares
from symkernel.verbs.checking import check
from symkernel.verbs.evidence import difference_text
from symkernel.verbs.refuting import refutation_at
from symkernel.verbs.verdict import Verdict, verdict_on

_FIRST_LOOK = 200
_SHRUNK_POINTS = 12


@rare_collections()
def search(
    space: SearchSpace, *, seed: int = 0, executor: Executor | None = None, instances: int | None = None
) -> Verdict:
    """The verdict by the current deadline, or after this many instances. It is never `holds`."""
    tally = Tally()
    if not space.varies_data and space.has_free_objects:
        # A few matrices of numbers cost far less than one of symbols.
        with shares.STAGE_OF_SEARCH():
            tally = tried(space, seed=seed, executor=None, most=min(instances or _FIRST_LOOK, _FIRST_LOOK))
    if tally.found is None:
        if (not space.varies_data or space.hunts_points) and (verdict := _by_check(space)) is not None:
            return verdict
        if space.hunts_points and (verdict := _on_grids(space)) is not None:
            return verdict
        with shares.STAGE_OF_SEARCH():
            tally = tried(space, seed=seed, executor=executor, most=instances)
    if tally.found is None:
        return _fruitless(space.goal, tally)
    return _simplified(space, tally.found, f"at instance {tally.counts.total():,}")


def _on_grids(space: SearchSpace) -> Verdict | None:
    """The verdict `refuted`, if a regular grid shows a formula not to be a kernel. A large grid is left regular."""
    with shares.GRIDS():
        found = grid_instance(space)
    if found is None:
        return None
    return (_simplified if found.sizes["T"] <= _SHRUNK_POINTS else _confirmed)(space, found, "on a regular grid")


def _simplified(space: SearchSpace, instance: Instance, place: str) -> Verdict:
    with shares.STAGE_OF_SEARCH():
        simplest = shrunk(space, instance)
    return _confirmed(space, simplest, place)


def _by_check(space: SearchSpace) -> Verdict | None:
    """The verdict where `check` covers all that is open, or None if instances may still tell more."""
    goal = prepare(space.claim, space.problem, others=space.others)
    if space.has_free_objects:
        try:
            with shares.STAGE_OF_SEARCH():
                verdict = check(goal)
        except (LimitError, OutOfTimeError):
            return None
    else:
        verdict = check(goal)
    if verdict.status == "holds":
        reason = "no counterexample: nothing is left open, and check says that it holds"
        return verdict_on(goal, "undecided", reason, evidence=verdict.evidence, notes=verdict.notes)
    can_vary = goal.open_symbols or space.hunts_points or space.has_free_objects
    return None if verdict.status == "undecided" and can_vary else verdict


def _fruitless(goal: Goal, tally: Tally) -> Verdict:
    """The verdict when no instance was a counterexample."""
    counts, undefined, largest = tally.counts, tally.undefined, tally.largest
    evidence = {"instances": str(counts.total()), "met_hypotheses": str(counts["true"])}
    evidence |= {"largest": str(largest)} if largest else {}
    evidence |= {"undefined": undefined} if undefined else {}
    if undefined and not counts["true"]:
        return verdict_on(goal, "inapplicable", undefined, evidence=evidence)
    reason = f"no counterexample was found: {counts['true']:,} of {counts.total():,} instances met the hypotheses"
    notes = [f"On {counts['undefined']:,} more a term was undefined; for one, {undefined}."] if undefined else []
    notes += [f"On {counts['unknown']:,} more the claim could not be decided."] if counts["unknown"] else []
    sizes = f", with T up to {largest}" if largest else ""
    return verdict_on(goal, "undecided", f"{reason}{sizes}. That is not a proof", evidence=evidence, notes=tuple(notes))


def _confirmed(space: SearchSpace, instance: Instance, place: str) -> Verdict:
    """The verdict `refuted`, if the counterexample is still one when it is written out and checked on its own."""
    with NumericCase():
        point = {name: value_of(datum) for name, datum in instance.unknowns.items()}
    found = refutation_at(prepare(space.claim, space.problem_at(instance), others=space.others), point)
    if not isinstance(found, Verdict):
        reason = f"the search proposed a counterexample that check did not confirm: {found.detail}"
        return verdict_on(space.goal, "undecided", reason)
    evidence = dict(found.evidence)
    with suppress(SymkernelError, OutOfTimeError):  # The verdict stands without it.
        if difference := difference_text(symbolic_finding(space, instance, point)):
            evidence["difference"] = difference.replace(OWN_MARK, "")
    reason = f"the search found a counterexample {place}, and check confirms it"
    return verdict_on(space.goal, "refuted", reason, witness=found.witness, evidence=evidence, rests_on=found.rests_on)
