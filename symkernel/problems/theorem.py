"""A claim of the catalogue, with what a reader needs to know about it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from symkernel.errors import InputError, suggestion
from symkernel.language.formulas import Formula, Use
from symkernel.language.terms import Term
from symkernel.problems.claim import Claim
from symkernel.problems.entries import formula
from symkernel.problems.problem import Problem
from symkernel.problems.reading import kernel_formula, read_problem


class Theorem(Claim):
    """It is checked exactly as a user's claim is, except that the problem's macros do not reach into it.

    `constants` are the macros that a user may set. `remarks` are statements or values that a verdict reports on.
    A page that proves it may cite the theorems that it `builds_on`, each in the form that it is `cited_as`.
    """

    name: str
    meaning: str
    source: str
    is_true: bool
    example: Mapping[str, Any]
    constants: tuple[str, ...]
    settings: Mapping[str, Formula]
    kernel: Term | None  # the one kernel that it is about, which a search does not vary
    remarks: tuple[tuple[str, ...], ...]
    builds_on: tuple[str, ...]
    cited_as: tuple[Formula, ...]  # its statement, and any other form of it

    def __init__(self, name: str, entry: Mapping[str, Any]) -> None:
        let = {**entry.get("constants", {}), **entry.get("let", {})}
        super().__init__(entry["statement"], assume=entry.get("assume", ()), let=let, given=entry.get("given"))
        vars(self).update(
            name=name,
            meaning=entry["meaning"],
            source=entry["source"],
            is_true=entry.get("true", True),
            example=entry["example"],
            constants=tuple(entry.get("constants", ())),
            settings={},
            kernel=kernel_formula(entry["kernel"]) if "kernel" in entry else None,
            remarks=tuple(map(tuple, entry.get("remarks", ()))),
            builds_on=tuple(entry.get("builds_on", ())),
            cited_as=tuple(Formula.of(entry[key]) for key in ("statement", "cited_as") if key in entry),
        )

    @property
    def text(self) -> str:
        settings = ", ".join(f"{label}={text}" for label, text in self.settings.items())
        dropped = f" without {', '.join(sorted(self.dropped))}" if self.dropped else ""
        return self.name + (f"({settings})" if settings else "") + dropped

    @property
    def macros(self) -> Mapping[str, Formula]:
        """None: a theorem's names are its own."""
        return {}

    def uses(self, macros: Mapping[str, Formula]) -> set[Use]:
        """Its own words, which nothing can hide, and the user's names in what its constants are set to."""
        own = {Use("word", use.word.key) if use.word else use for use in super().uses({}) if use.name not in self.given}
        return own.union(*(text.uses(macros) for text in self.settings.values()))

    def names(self, macros: Mapping[str, Formula]) -> tuple[set[str], set[str]]:
        """A theorem both claims and assumes something of each constant."""
        names = {name for text in self.settings.values() for name in text.names(macros)}
        return names, set(names)

    @cached_property
    def example_problem(self) -> Problem:
        return read_problem(self.example)

    def __call__(self, **constants: Any) -> Theorem:
        """The theorem with these constants set, where by default each is the least that the data allow."""
        for label in constants:
            if label not in self.constants:
                raise InputError(f"{self.name} has no constant {label}.{suggestion(label, self.constants)}")
        changed: Theorem = self.changed(settings={**self.settings, **{k: formula(v) for k, v in constants.items()}})
        return changed

    def __repr__(self) -> str:
        return f"theorems.{self.text}"
