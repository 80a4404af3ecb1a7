"""`prove` up to a size, where only the sizes of givens are open: `check` at each choice of them."""

from __future__ import annotations

from contextlib import suppress
from itertools import product
from typing import Any

from symkernel.deadline import OutOfTimeError
from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.exact.deciding.reliance import reliance
from symkernel.exact.deciding.signs import NumericCase
from symkernel.language.building import number
from symkernel.language.context import RIDGE, Context
from symkernel.language.substitution import substitute
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import outcomes
from symkernel.problems.preparation import prepare
from symkernel.provers.failures import StuckError
from symkernel.searching.space import SearchSpace
from symkernel.spaces.evaluator import setting_of
from symkernel.verbs import shares
from symkernel.verbs.fallback import check
from symkernel.verbs.verdict import Verdict, verdict_on


def has_only_sizes_open(context: Context) -> bool:
    """Whether `check` could take the problem, once the sizes of its givens were fixed."""
    opened = (own for own in context.values if context.is_open(own) and own != RIDGE)
    return bool(context.open_sizes) and not any(own.role == "part" or own.sort.kind == "kernel" for own in opened)


def at_each_size(space: SearchSpace, size: int) -> Verdict:
    """The verdict for all sizes up to this one. Raises StuckError at the first choice that stays open."""
    names, is_met, trusted = space.goal.context.open_sizes, False, set[str]()
    for counts in product(range(1, size + 1), repeat=len(names)):
        sizes = dict(zip(names, counts))
        place = ", ".join(f"{name} = {count}" for name, count in sizes.items())
        try:
            with shares.PROOF_UP_TO_A_SIZE(), reliance() as on_the_way:
                verdict = _at(space, sizes)
        except OutOfTimeError:
            raise StuckError(f"time ran out at {place}. Allow more with seconds, or lower the size") from None
        except (InputError, UndecidedError) as error:
            raise StuckError(f"at {place}, {str(error).rstrip('.')}") from None
        trusted |= {*on_the_way, *(() if verdict is None else verdict.rests_on)}
        if verdict is None:
            continue
        if verdict.status == "undecided":
            raise StuckError(f"at {place}, {verdict.reason}")
        if not verdict:
            details: dict[str, Any] = {"witness": verdict.witness, "evidence": verdict.evidence, "notes": verdict.notes}
            details["rests_on"] = verdict.rests_on
            return verdict_on(space.goal, verdict.status, f"with {place}, {verdict.reason}", **details)
        is_met = True
    if not is_met:
        reason = f"nothing meets the hypotheses at any size up to {size}"
        return verdict_on(space.goal, "inapplicable", reason, rests_on=trusted)
    reason = f"for every {' and '.join(names)} up to {size}, by checking every admissible value at each size"
    return verdict_on(space.goal, "holds", reason, scope="size", rests_on=trusted)


def _at(space: SearchSpace, sizes: dict[str, int]) -> Verdict | None:
    """The verdict at these sizes, or None if nothing of them meets the hypotheses."""
    if _is_ruled_out(space.goal, sizes):
        return None
    problem = space.problem.with_values({name: number(count) for name, count in sizes.items()})
    goal = prepare(space.claim, problem, others=space.others)
    if (verdict := check(goal)).status != "inapplicable":
        return verdict
    pieces = outcomes(goal, setting_of(goal.context), hypotheses_only=True)
    return None if all(outcome.result == "excluded" for _, _, outcome in pieces) else verdict


def _is_ruled_out(goal: Goal, sizes: dict[str, int]) -> bool:
    """Whether a hypothesis on the sizes alone is false. The claim might not even be readable there."""
    values = {goal.context.named[name]: number(count) for name, count in sizes.items()}
    for _, term, _ in goal.hypotheses:
        if term.free <= values.keys() and all(word.needs is None for word in term.words):
            with suppress(UndefinedError, UndecidedError), NumericCase():
                if not Evaluator({}).truth(substitute(term, values)):
                    return True
    return False
