"""The built-in theorems and their false variants, read from catalogue.toml."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from symkernel.errors import InputError, suggestion
from symkernel.problems.claim import Claim
from symkernel.problems.consistency import ENSEMBLE_PARTS, RIDGE_PARTS
from symkernel.problems.problem import Problem
from symkernel.problems.theorem import Theorem


class Catalogue(Mapping[str, Theorem]):
    """Theorems by name, as keys or as attributes."""

    def __init__(self) -> None:
        self._theorems: dict[str, Theorem] = {}

    @cached_property
    def _entries(self) -> dict[str, Any]:
        return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

    def __getitem__(self, name: str) -> Theorem:
        if name not in self._theorems:
            self._theorems[name] = Theorem(name, self._entries[name])
        return self._theorems[name]

    def __getattr__(self, name: str) -> Theorem:
        if name.startswith("_") or name not in self._entries:
            raise AttributeError(f"there is no theorem {name!r}.{'' if name[0] == '_' else suggestion(name, self)}")
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __dir__(self) -> list[str]:
        return list(self)

    def __repr__(self) -> str:
        return f"<theorems: {', '.join(self)}>"


theorems = Catalogue()


def as_claim(value: Any) -> Claim:
    """A Claim, the name of a theorem (with constants, as in `clipped_bound(B=2)`), or a statement."""
    claim = value if isinstance(value, Claim) else Claim(value)
    name, constants = claim.statement.as_call or ("", None)
    if isinstance(claim, Theorem) or (name := name.lower()) not in theorems:
        return claim
    if constants is None:
        raise InputError(f"a theorem's constants are set by name, as in clipped_bound(B=2), not as in {claim.text}.")
    if claim.assume or claim.let or claim.given:
        raise InputError(f"{name} has its own hypotheses. Put further ones in the problem's assume.")
    return theorems[name](**constants)


def main_claim(problem: Problem) -> Claim:
    """What is claimed of a problem that comes with no claim."""
    if any(part in problem for part in RIDGE_PARTS):
        return theorems.ridge_identity
    return theorems.ensemble_identity if any(part in problem for part in ENSEMBLE_PARTS) else Claim("psd(K)")
