"""A whole paper, proofread: its steps, in the order in which a reader wants them."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symkernel.errors import InputError
from symkernel.problems.storage import PathLike
from symkernel.proofreading.steps import STATUSES, Status, Step

# What needs the author's attention, the worst first.
FAULTS: tuple[Status, ...] = ("refuted", "undecided", "unread")


@dataclass(frozen=True)
class Result:
    """`steps` are in the paper's order. `notes` are about the paper as a whole, and `sources` are the files read."""

    paper: str
    steps: tuple[Step, ...]
    notes: tuple[str, ...] = ()
    sources: tuple[Path, ...] = ()

    def with_status(self, *statuses: Status) -> list[Step]:
        return [step for step in self.steps if step.status in statuses]

    @property
    def counts(self) -> Mapping[Status, int]:
        """How many steps have each status."""
        return {status: len(self.with_status(status)) for status in STATUSES}

    @property
    def summary(self) -> str:
        counts = ", ".join(f"{count} {status}" for status, count in self.counts.items())
        return f"{len(self.steps)} step{'' if len(self.steps) == 1 else 's'}: {counts}"

    @property
    def exit_status(self) -> int:
        """1 if a step is refuted, else 3 if one is undecided or none was read, else 0."""
        counts = self.counts
        return 1 if counts["refuted"] else 3 if counts["undecided"] or counts["unread"] == len(self.steps) else 0

    def __bool__(self) -> bool:
        return self.exit_status == 0

    def as_dict(self) -> dict[str, Any]:
        """For JSON."""
        return {"steps": [step.as_dict() for step in self.steps], "counts": self.counts, "notes": list(self.notes)}


def with_shared_hypotheses(steps: Sequence[Step]) -> Iterator[tuple[tuple[str, ...], list[Step]]]:
    """Each run of steps under the same assumptions, after the hypotheses that all of its proofs have, if several do."""
    runs: dict[int, list[Step]] = defaultdict(list)
    number, assumed = 0, None
    for step in steps:
        if step.status == "holds":  # A definition stays in the run that it meets.
            own = step.reading.problem.assume
            number, assumed = number + (assumed not in (None, own)), own
        runs[number].append(step)
    for run in runs.values():
        first, *others = [step.hypotheses for step in run if step.status == "holds"] or [()]
        yield tuple(text for text in first if others and all(text in own for own in others)), run


def require_apart(report: PathLike, sources: Sequence[Path]) -> None:
    """Refuse a name for the report that is a file of the author's, by any path or link."""
    for source in sources:
        for own in (source, source.with_suffix(".pdf")):
            with suppress(OSError):
                if os.path.samefile(report, own):
                    what = "was read for the paper" if own == source else f"may be the typeset {source.name}"
                    raise InputError(f"{report} {what}, so the report cannot replace it. Choose another name.")
