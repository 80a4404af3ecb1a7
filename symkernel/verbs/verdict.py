"""The answer to a claim."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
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
    two sides, their difference, or the points and the vector that show a matrix not to be semidefinite. `rests_on`
    names what the verdict trusts beyond the checker and the evaluator, such as "z3".
    """

    claim: str
    status: Status
    scope: Scope = "instance"
    reason: str = ""
    hypotheses: tuple[str, ...] = ()
    witness: Mapping[str, Any] = field(default_factory=dict)
    evidence: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    rests_on: tuple[str, ...] = ()
    proof: Proof | None = field(default=None, compare=False)  # the general proof, where one was used

    def as_dict(self) -> dict[str, Any]:
        """For JSON."""
        return {entry.name: getattr(self, entry.name) for entry in fields(self) if entry.compare}

    def __bool__(self) -> bool:
        return self.status == "holds"


def verdict_on(
    goal: Goal,
    status: Status,
    reason: str,
    *,
    scope: Scope = "instance",
    proof: Proof | None = None,
    rests_on: Iterable[str] = (),
    **details: Any,
) -> Verdict:
    """The one place that makes a verdict. It lists the goal's hypotheses, and any that a general proof added."""
    if scope == "all" and not _has_theorem(goal, proof):
        raise AssertionError("only a theorem that the checker made of this very claim has the scope all")
    added = proof.extra if proof is not None and scope != "instance" else ()
    hypotheses = (*(hypothesis.text for hypothesis in goal.hypotheses), *map(text_of, added))
    trusted = tuple(sorted({*rests_on, *(proof.rests_on if proof else ())}))
    return Verdict(goal.claim.text, status, scope, reason, hypotheses, rests_on=trusted, proof=proof, **details)


def _has_theorem(goal: Goal, proof: Proof | None) -> bool:
    """Whether the proof's theorem is the claim, under exactly the hypotheses that the verdict lists."""
    from symkernel.checker.replay import Theorem  # Most verdicts never need the checker.

    if proof is None or not isinstance(proof.theorem, Theorem):
        return False
    return proof.theorem == (goal.conclusion, goal.also_assuming(proof.extra).context, proof.rests_on)


def certified_in(verdicts: Iterable[Verdict]) -> list[Proof]:
    """Those of their proofs that have a certificate. Each can be saved, or serve a later claim as a lemma."""
    return [verdict.proof for verdict in verdicts if verdict.proof is not None and verdict.proof.theorem is not None]
