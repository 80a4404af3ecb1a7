"""From readings to steps. Each is judged alone, in a worker, so that none can hang or stop the rest."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from symkernel.counting import counted
from symkernel.deadline import OutOfTimeError
from symkernel.errors import SymkernelError
from symkernel.language.formulas import Formula
from symkernel.proofreading.readings import Reading
from symkernel.proofreading.steps import Step
from symkernel.proofreading.verdicts import decided, with_repairs, with_values
from symkernel.provers.record import Proof
from symkernel.verbs.verdict import certified_in
from symkernel.workers.pool import bounded

SECONDS_FOR_A_STEP = 5.0
_MOST_WORKERS, _CLAIMS_FOR_A_WORKER = 4, 6
_MOST_LEMMAS = 6


def judged(readings: Sequence[Reading], *, seconds: float | None = None, seed: int = 0) -> list[Step]:
    """A step for each reading. `seconds` bounds each verdict, and again each search for what explains a false one."""
    seconds = SECONDS_FOR_A_STEP if seconds is None else seconds
    claims = sum(reading.kind == "claim" for reading in readings)
    # Each thread only waits for a worker. Starting one costs as much as several easy steps.
    threads = ThreadPoolExecutor(min(_cores(), _MOST_WORKERS, 1 + claims // _CLAIMS_FOR_A_WORKER))

    def done(tasks: list[Callable[[], Step]], unit: str) -> list[Step]:
        return [future.result() for future in counted(list(map(threads.submit, tasks)), unit)]

    try:
        steps = done([partial(_step, reading, seconds, seed) for reading in readings], "steps")
        lemmas = {place: _lemmas(steps[:place], step) for place, step in enumerate(steps) if _may_be_proved(step)}
        again = {place: partial(_retried, steps[place], own, seconds, seed) for place, own in lemmas.items() if own}
        proved = dict(zip(again, done(list(again.values()), "second attempts")))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    return [proved.get(place, step) for place, step in enumerate(steps)]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _step(reading: Reading, seconds: float, seed: int) -> Step:
    if reading.kind == "claim":
        step = _guarded(reading, partial(decided, reading, seed), seconds)
    elif reading.kind != "misfit":
        step = Step(reading, reading.kind, reading.reason, advice=reading.advice)
    elif reading.doubt:
        step = Step(reading, "unread", reading.doubt, advice=reading.advice)
    else:
        step = Step(reading, "refuted", reading.reason, advice=reading.advice)
    if step.status == "refuted" and reading.relation:  # A definition that does not fit has nothing to prove.
        for explained in (with_values, with_repairs) if step.witness else (with_repairs,):
            with suppress(Exception):  # The verdict stands without it.
                step = bounded(partial(explained, step, seed), seconds)
    return step


def _guarded(reading: Reading, work: Callable[[], Step], seconds: float) -> Step:
    try:
        return bounded(work, seconds)
    except OutOfTimeError:
        reason = "time ran out. Allow more with seconds"
    except SymkernelError as error:
        reason = str(error).rstrip(".")
    except Exception as fault:
        reason = f"judging it had an internal fault ({type(fault).__name__}). Please report it"
    return Step(reading, "undecided", reason)


def _may_be_proved(step: Step) -> bool:
    """Whether the search for a proof ended at a goal that it could not close, and not for lack of time."""
    return step.status == "undecided" and step.verdict is not None and "open_step" in step.verdict.evidence


def _lemmas(before: Sequence[Step], step: Step) -> list[Proof]:
    """The latest proofs that are about nothing but this step's letters. The checker replays whatever is used."""
    own = step.reading.problem
    letters = Formula.of(step.claim).names(own.let)
    proofs = certified_in(earlier.verdict for earlier in before if earlier.verdict)
    return [proof for proof in proofs if proof.goal.claim.statement.names(own.let) <= letters][-_MOST_LEMMAS:]


def _retried(step: Step, lemmas: Sequence[Proof], seconds: float, seed: int) -> Step:
    again = _guarded(step.reading, partial(decided, step.reading, seed, lemmas), seconds / 2)
    return again if again.status == "holds" else step
