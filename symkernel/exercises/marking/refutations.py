"""The keys to parts that ask whether something is so, or for data that show that it is not."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from symkernel.errors import InputError
from symkernel.exercises.marking.marks import Mark, verdict_of
from symkernel.language.formulas import Formula
from symkernel.problems import entries
from symkernel.problems.claim import Claim
from symkernel.problems.reading import read_problem


@dataclass(frozen=True)
class TruthKey:
    """Yes or no. A reason may follow, and is not marked."""

    value: bool
    marks: float = 1
    hint = "Answer a question with yes or no."

    @property
    def answer(self) -> str:
        return "yes" if self.value else "no"

    def judge(self, answer: object) -> Mark:
        said = {"yes": True, "true": True, "no": False, "false": False}.get(str(answer).strip().lower())
        if said is None:
            raise InputError("start with yes or no.")
        return Mark("right") if said == self.value else Mark("wrong", "it is not the answer.")


@dataclass(frozen=True)
class CounterexampleKey:
    """Any data that refute the claim. `given` has the keys of a problem file that the answer may leave out."""

    claim: Claim
    example: Mapping[str, Any]
    given: tuple[str, ...] = ()
    marks: float = 1

    @property
    def hint(self) -> str:
        forms = {"ridge": "7", "target": "7 - 5x", "kernel": "7 + x*y", "weights": "[2/9, 7/9]"}
        pairs = (f"{label} = {forms.get(label, '[7, 9]')}" for label in self.example if label not in self.given)
        return f"Type a counterexample as {', '.join(pairs)}."

    @property
    def answer(self) -> str:
        asked = {label: value for label, value in self.example.items() if label not in self.given}
        return ", ".join(f"{label}={entries.formula(value)}" for label, value in asked.items())

    def judge(self, answer: object) -> Mark:
        keys = {label: self.example[label] for label in self.given} | self._keys_in(answer)
        if keys.keys() != self.example.keys():
            asked = ", ".join(f"{label}=…" for label in self.example if label not in self.given)
            raise InputError(f"write {asked}. You may add {' and '.join(self.given)}, and nothing else.")
        return _as_counterexample(self.claim, keys)

    def _keys_in(self, answer: object) -> dict[str, object]:
        """The keys of a problem that the answer gives, or none if it is not made of distinct pairs."""
        if isinstance(answer, Mapping):
            return dict(answer)
        if not isinstance(answer, str):
            return {}
        # Pairs are the arguments of a call, so the one parser reads them.
        _, keys = Formula.of(f"data({answer.replace(';', ',')})").as_call or ("", None)
        return dict(keys or {})


def _as_counterexample(claim: Claim, keys: Mapping[str, Any]) -> Mark:
    """The mark for a problem with these keys, as a counterexample to the claim."""
    problem = read_problem(keys)
    if symbols := problem.data_symbols | problem.ridge_symbols:
        raise InputError(f"a counterexample is made of numbers. Give a value in place of {min(symbols)}.")
    verdict = verdict_of(claim, problem)
    if verdict.status == "refuted":
        return Mark("right")
    return Mark("wrong", "these data are no counterexample." if verdict else f"{verdict.reason}.")


@dataclass(frozen=True)
class KernelKey:
    """Yes for a kernel. Otherwise any points whose Gram matrix is not symmetric and semidefinite."""

    keys: Mapping[str, Any]
    points: tuple[Any, ...] = ()
    marks: float = 1
    hint = "For a kernel type yes. Otherwise type no and your points, as in: no [7, 9]."

    @property
    def answer(self) -> str:
        return f"no {entries.formula(self.points)}" if self.points else "yes"

    def judge(self, answer: object) -> Mark:
        if isinstance(answer, bool):
            answer = "yes" if answer else "no"
        if isinstance(answer, str):
            if re.fullmatch(r"\s*yes\W*", answer, re.IGNORECASE):
                return Mark("wrong", "look for points that refute it.") if self.points else Mark("right")
            answer = re.sub(r"^\s*no\b[\s,:;.]*", "", answer, flags=re.IGNORECASE)
            if not answer.strip():
                return Mark("wrong", "a no needs points that show it, as in: no [0, 1].")
        try:
            return _as_counterexample(Claim("psd(G)"), {**self.keys, "input_dim": 1, "points": answer})
        except InputError as error:
            raise InputError(f"{error} The answer is yes, or no with points, as in: no [0, 1].") from None
