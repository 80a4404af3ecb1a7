"""What a proof consists of. The lemmas that it may cite are in `lemmas`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from symkernel.language.terms import Term


class Obligation(NamedTuple):
    """The solver has shown that the assumptions and lemmas imply the claim. `script` is just what it was given."""

    title: str
    assumptions: tuple[Term, ...]
    claim: Term
    script: str
    lemmas: frozenset[str]


class Definition(NamedTuple):
    """A name that the proof gives to a sum or a product, and what that is at T = 0 and after one more step."""

    name: Term
    meaning: Term
    start: Term | None = None
    following: Term | None = None


@dataclass(frozen=True)
class Proof:
    """`extra` are hypotheses that the proof needs and the claim did not have. `restated` is the claim in its names."""

    method: Literal["induction", "bilinearity", "unknowns", "links"]
    summary: str
    lemmas: tuple[str, ...]
    extra: tuple[Term, ...] = ()
    definitions: tuple[Definition, ...] = ()
    restated: tuple[Term, ...] = ()
    invariants: tuple[Term, ...] = ()
    obligations: tuple[Obligation, ...] = ()
    squares: tuple[tuple[Term, Term], ...] = ()  # what is plainly not negative, and its expansion
    preliminaries: int = 0  # how many of the obligations come before the induction
    links: tuple[tuple[Term, Proof | None], ...] = ()  # each link of a chain with its proof, or None if it was computed


class StuckError(Exception):
    """No proof was found. `goal` is the step that could not be closed, if the claim got that far.

    With `may_be_undefined`, what stayed open is whether the claim has a meaning on all data.
    """

    def __init__(self, reason: str, goal: Term | None = None, *, may_be_undefined: bool = False) -> None:
        super().__init__(reason)
        self.reason, self.goal, self.may_be_undefined = reason, goal, may_be_undefined


class VacuousError(Exception):
    """Nothing can meet the hypotheses."""


def joined_scripts(scripts: Iterable[str]) -> str:
    """One SMT-LIB file, to each `check-sat` of which a solver must answer unsat."""
    return "(reset)\n\n".join(scripts)
