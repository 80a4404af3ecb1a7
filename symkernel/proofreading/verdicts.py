"""The work on one step, which a worker does: its status, and then what explains a false one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symkernel.deadline import OutOfTimeError
from symkernel.errors import SymkernelError
from symkernel.exact.numbers.threads import rare_collections
from symkernel.language.formulas import Formula
from symkernel.problems.claim import Claim
from symkernel.problems.problem import Problem
from symkernel.proofreading.differences import difference_of
from symkernel.proofreading.readings import Reading
from symkernel.proofreading.relevance import relevant
from symkernel.proofreading.repairs import repairs_of
from symkernel.proofreading.settling import BRIEF_LOOK, LONG_LOOK, Settled, example, settled
from symkernel.proofreading.steps import Step
from symkernel.proofreading.values import letters_of, value_at
from symkernel.provers.record import Proof
from symkernel.verbs import shares


def _posed(reading: Reading) -> tuple[Claim, Problem, tuple[Formula, ...]]:
    """The claim, what it needs of the problem, and the problem's other hypotheses."""
    claim = Claim(reading.text, assume=reading.premises)
    return claim, *relevant(reading.problem, [claim.statement, *claim.hypotheses])


@rare_collections()
def decided(reading: Reading, seed: int, earlier: Sequence[Proof] = ()) -> Step:
    """The step with its status. It is given `earlier` proofs as lemmas only after a search has found nothing."""
    claim, problem, apart = _posed(reading)
    found = settled(claim, problem, seed, earlier=earlier, instances=BRIEF_LOOK if earlier else LONG_LOOK)
    verdict, listed = found.verdict, {*found.added, *map(str, claim.hypotheses)}
    hypotheses = tuple(text for text in verdict.hypotheses if text not in listed)
    step = partial(Step, reason=verdict.reason, hypotheses=hypotheses, rests_on=verdict.rests_on, verdict=verdict)
    if verdict.status == "holds":
        instance = _instance(found, problem, seed) if found.conditions else {}
        return step(reading, "holds", conditions=found.conditions, instance=instance)
    if verdict.status != "refuted":
        return step(reading, "undecided", conditions=found.conditions)
    if reading.doubt:
        return Step(reading, "unread", reading.doubt, advice=reading.advice)
    if apart and not _can_be_met(apart, reading.problem, seed):
        reason = f"it fails on an instance, but nothing was found that also meets {' and '.join(map(str, apart))}"
        return Step(reading, "undecided", reason)
    at = verdict.evidence.get("at", {}) if reading.loops else {}
    return step(reading, "refuted", witness=verdict.witness, values=letters_of(verdict.witness), at=at)


def _instance(found: Settled, problem: Problem, seed: int) -> dict[str, str]:
    """`prove` says `holds` only once it has seen one. This finds a simple one to show."""
    with suppress(SymkernelError, OutOfTimeError), shares.INSTANCE_OF_A_STEP():
        if (shown := example(found.claim, problem, seed)) is not None:
            return letters_of(shown.witness)
    return {}


def _can_be_met(hypotheses: Sequence[Formula], problem: Problem, seed: int) -> bool:
    claim = Claim(" and ".join(f"({text})" for text in hypotheses))
    return example(claim, relevant(problem, hypotheses)[0], seed) is not None


@rare_collections()
def with_values(step: Step, seed: int) -> Step:
    """The false step with its sides' values at the witness, and their difference."""
    sides, value = step.reading.sides, partial(value_at, step.witness, at=step.at)
    # A multiple of I has a size only beside the other side.
    left, right = (value(side) or value(f"({side}) + 0*({other})") for side, other in (sides, sides[::-1]))
    step = replace(step, left=left, right=right, values=_with_spelt_words(step))
    with suppress(SymkernelError, OutOfTimeError), shares.DIFFERENCE_OF_A_STEP():
        return replace(step, difference=difference_of(step.reading, _posed(step.reading)[1], seed))
    return step


def _with_spelt_words(step: Step) -> dict[str, str]:
    """An author who writes the Gram matrix as K wants its value, and not only the kernel and points that give it."""
    reading, values = step.reading, dict(step.values)
    used = " ".join([reading.text, *map(str, step.witness.get("let", {}).values())])
    for key in (key for key in reading.spellings if "#" not in key):
        is_used = re.search(rf"(?<![\w.]){re.escape(str(Formula.of(key)))}(?![\w(\[])", used)
        is_word = is_used and key not in values and key not in reading.problem.let
        if is_word and (value := value_at(step.witness, key, {})):
            values[key] = value
    return values


@rare_collections()
def with_repairs(step: Step, seed: int) -> Step:
    claim, problem, _ = _posed(step.reading)
    return replace(step, repairs=repairs_of(claim, problem, step.witness, seed))
