"""The answer to a claim."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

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
    proof: Any = field(default=None, compare=False)  # the general proof, where one was used

    def as_dict(self) -> dict[str, Any]:
        """For JSON."""
        return {entry.name: getattr(self, entry.name) for entry in fields(self) if entry.compare}

    def __bool__(self) -> bool:
        return self.status == "holds"
