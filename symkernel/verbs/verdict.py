"""The answer to a claim."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from symkernel.language.text import text_of
from symkernel.problems.goal import Goal
from symkernel.provers.record import Proof

Status = Literal["holds", "refuted", "inapplicable", "undecided"]
Scope = Literal["instance", "size", "all"]


@dataclass(frozen=True)
class Verdict:
    """True only when the claim holds, so that `assert check(...)` is a test.

    `witness` holds the keys of a complete problem file that `check` refutes. `evidence` has exact values as text: the
    two sides, their difference, or the points and the vector that show a matrix not to be semidefinite.
    """

    claim: str
    status: Status
    scope: Scope = "instance"
    reason: str = ""
    hypotheses: tuple[str, ...] = ()
    witness: Mapping[str, Any] = field(default_factory=dict)
    evidence: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    proof: Proof | None = field(default=None, compare=False)  # the general proof, where one was used

    def as_dict(self) -> dict[str, Any]:
        """For JSON."""
        return {entry.name: getattr(self, entry.name) for entry in fields(self) if entry.compare}

    def __bool__(self) -> bool:
        return self.status == "holds"


def verdict_on(
    goal: Goal, status: Status, reason: str, *, scope: Scope = "instance", proof: Proof | None = None, **details: Any
) -> Verdict:
    """The one place that makes a verdict. It lists the goal's hypotheses, and any that a general proof added."""
    added = proof.extra if proof is not None and scope != "instance" else ()
    hypotheses = (*(hypothesis.text for hypothesis in goal.hypotheses), *map(text_of, added))
    return Verdict(goal.claim.text, status, scope, reason, hypotheses, proof=proof, **details)
