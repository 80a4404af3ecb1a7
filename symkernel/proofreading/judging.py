"""From readings to steps."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.problems.claim import Claim
from symkernel.deadline import deadline
from symkernel.proofreading.readings import Reading
from symkernel.proofreading.steps import Step
from symkernel.verbs.proving import prove


def judged(readings: Sequence[Reading], *, seconds: float | None = None, seed: int = 0) -> list[Step]:
    """A step for each reading."""
    return [_step(reading, seconds, seed) for reading in readings]


def _step(reading: Reading, seconds: float | None, seed: int) -> Step:
    if reading.kind != "claim":
        status = "refuted" if reading.kind == "misfit" else reading.kind
        return Step(reading, status, reading.reason, advice=reading.advice)
    with deadline(seconds or 10):
        found = prove(Claim(reading.text, assume=reading.premises), reading.problem, seed=seed)
    status = "undecided" if found.status == "inapplicable" else found.status
    return Step(reading, status, found.reason, found.hypotheses, witness=found.witness, verdict=found)
