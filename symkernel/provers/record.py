"""What a verdict keeps of a proof. This imports neither the checker nor the search, which most checks never need."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from symkernel.language.terms import Term
from symkernel.problems.goal import Goal

if TYPE_CHECKING:
    from symkernel.checker.replay import Theorem
    from symkernel.provers.search import Found


@dataclass(frozen=True, eq=False)
class Proof:
    """`extra` are hypotheses that the proof needs and its `goal` does not have.

    With the method "certificate", the checker has replayed the `entries`, which are JSON, and made the `theorem`.
    `questions` are the SMT-LIB scripts of the steps that z3 checked.
    """

    method: Literal["certificate", "unknowns", "links"]
    goal: Goal
    summary: str
    extra: tuple[Term, ...] = ()
    rests_on: tuple[str, ...] = ()
    theorem: Theorem | None = None
    entries: str = "[]"
    questions: tuple[str, ...] = ()
    links: tuple[tuple[Term, Proof | None], ...] = ()  # each link of a chain with its proof, or None if it was computed

    @cached_property
    def found(self) -> Found:
        """The facts of a certificate, for a reader or a later proof."""
        from symkernel.provers.search import recalled

        assert self.theorem is not None
        return recalled(self.theorem.conclusion, self.theorem.context, json.loads(self.entries), self.summary)

    def __getstate__(self) -> dict[str, Any]:
        """Facts belong to the process that built them. Another one rebuilds them from the entries."""
        return {key: value for key, value in vars(self).items() if key != "found"}


def joined_scripts(scripts: Iterable[str]) -> str:
    """One SMT-LIB file, to each `check-sat` of which a solver must answer unsat."""
    return "(reset)\n\n".join(scripts)
