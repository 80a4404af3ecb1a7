"""One step of a paper, judged."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from symkernel.proofreading.readings import Reading
from symkernel.verbs.verdict import Verdict

Status = Literal["holds", "refuted", "undecided", "definition", "unread"]
STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True)
class Repair:
    """A small change with which a false step is proved.

    `change` says it in words, as in "transpose X". `claim` is the step after it, and `assume` is the hypothesis that
    it adds, if it is of that kind. `conditions` are as in a step.
    """

    change: str
    claim: str
    assume: str = ""
    conditions: tuple[str, ...] = ()
    verdict: Verdict | None = field(default=None, compare=False, repr=False)

    def as_dict(self) -> dict[str, Any]:
        """For JSON."""
        return {"change": self.change, "claim": self.claim, "assume": self.assume, "conditions": list(self.conditions)}


@dataclass(frozen=True)
class Step:
    """A relation sign of the paper, as it was read, and what became of it. Formulas are in the claim language.

    | field | it is |
    |---|---|
    | `reason` | what a proof covers, why the shapes cannot fit, or why the step is undecided or unread |
    | `hypotheses` | what the verdict assumed, but for the next two |
    | `premises` | what the display itself assumes |
    | `conditions` | what was assumed so that both sides are defined |
    | `instance` | values that meet the conditions, if there are any |
    | `witness` | the keys of a problem file that `check` refutes |
    | `values` | the letters of the witness, each with its value as text |
    | `at` | the values there of the indices that the step leaves free |
    | `left`, `right` | the values of the two sides there, where they can be written |
    | `difference` | the left side less the right for every size, if that is shorter than the step |
    | `advice` | a line of the problem file that would help |
    """

    reading: Reading = field(repr=False)
    status: Status
    reason: str = ""
    hypotheses: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    instance: Mapping[str, str] = field(default_factory=dict)
    rests_on: tuple[str, ...] = ()
    witness: Mapping[str, Any] = field(default_factory=dict)
    values: Mapping[str, str] = field(default_factory=dict)
    at: Mapping[str, str] = field(default_factory=dict)
    left: str = ""
    right: str = ""
    difference: str = ""
    repairs: tuple[Repair, ...] = ()
    advice: str = ""
    verdict: Verdict | None = field(default=None, compare=False, repr=False)

    @property
    def file(self) -> str:
        return self.reading.place.file

    @property
    def line(self) -> int:
        """That of the sign."""
        return self.reading.place.line

    @property
    def source(self) -> str:
        """The step in LaTeX, with its macros expanded."""
        return self.reading.source

    @property
    def claim(self) -> str:
        """The step as it was read."""
        return self.reading.text

    @property
    def premises(self) -> tuple[str, ...]:
        return self.reading.premises

    def as_dict(self) -> dict[str, Any]:
        """For JSON. Every step has every key."""
        texts = ("file", "line", "source", "claim", "status", "reason", "left", "right", "difference", "advice")
        lists = ("hypotheses", "premises", "conditions", "rests_on")
        return {
            **{name: getattr(self, name) for name in texts},
            **{name: list(getattr(self, name)) for name in lists},
            **{name: dict(getattr(self, name)) for name in ("instance", "witness", "values", "at")},
            "repairs": [repair.as_dict() for repair in self.repairs],
        }
