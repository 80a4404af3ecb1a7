"""The keys to parts that ask whether something is so, or for data that show that it is not."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from symkernel.errors import InputError
from symkernel.exercises.marking.marks import Mark, verdict_of
from symkernel.exercises.marking.notation import Notation, as_formula
from symkernel.exercises.marking.spelling import AmbiguousError, plain
from symkernel.exercises.marking.wording import points_in, without_remark, yes_or_no
from symkernel.problems import entries
from symkernel.problems.claim import Claim
from symkernel.problems.reading import read_problem

# Decimal commas, or a mixed number.
_LOOSE_NUMBERS = re.compile(r"\b0,\d(?![^(\[]*[])])|\d,\d[^=]*(?:;|, ) ?-?\d|(?:;|, ) ?-?\d+,\d|\d \d+/")
_USUAL_LETTERS = {"x": "points", "y": "outcomes", "a": "ridge", "f": "target", "w": "weights", "k": "kernel"}
_USUAL_LETTERS |= {"point": "points", "outcome": "outcomes"}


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
        said, _ = yes_or_no(plain(str(answer)))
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
        if isinstance(answer, Mapping):
            return self._judge_keys(answer)
        text, remark = without_remark(plain(answer) if isinstance(answer, str) else "")
        mark = self._judge_keys(self._keys_in(text))
        return _unless_in_doubt(mark, text, remark)

    def _judge_keys(self, offered: Mapping[str, object]) -> Mark:
        keys = {label: self.example[label] for label in self.given} | dict(offered)
        if keys.keys() != self.example.keys():
            asked = ", ".join(f"{label}=…" for label in self.example if label not in self.given)
            more = f" You may add {' and '.join(self.given)}, and nothing else." if self.given else ""
            raise InputError(f"write {asked}.{more}")
        return _as_counterexample(self.claim, keys)

    def _keys_in(self, text: str) -> dict[str, object]:
        """The keys of a problem that the answer gives, or none if it is not made of distinct pairs."""
        start, *pieces = re.split(r"\b([A-Za-z_]+)(?:\(x(?:, ?y)?\))?\s*[=:](?![^(]*\))", text)
        labels = [_USUAL_LETTERS.get(label.lower(), label.lower()) for label in pieces[::2]]
        if start.strip().lower() not in ("", "take", "let") or len(set(labels)) < len(labels):
            return {}
        values = [re.sub(r"(?:[,;\s]|\band)+$", "", value).strip() for value in pieces[1::2]]
        return {label: _datum(label, value) for label, value in zip(labels, values)}


def _datum(label: str, text: str) -> object:
    """The value of a problem's key, from a student's notation."""
    is_list = label in ("points", "outcomes", "weights")
    names = {"target": ["x"], "kernel": ["x", "y"], "kernels": ["x", "y"]}.get(label, [])
    try:
        value = Notation(text, names, lists=is_list).entries
    except AmbiguousError:
        raise
    except InputError:
        return text  # The exact language has more words, such as min and rbf.
    return as_formula([value] if is_list and isinstance(value, str) else value)


def _unless_in_doubt(mark: Mark, text: str, remark: str) -> Mark:
    """Data that refute nothing are wrong only if they are surely the data that were meant."""
    if not mark and (re.search(r"\d", remark) or _LOOSE_NUMBERS.search(text)):
        raise AmbiguousError("it is not clear which numbers are meant. Write lists as [7, 9/2], with no remark.")
    return mark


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
        if not isinstance(answer, str | bool):
            return self._judge_points(answer)
        said, rest = yes_or_no(plain(str(answer)))
        if said:
            return Mark("wrong", "look for points that refute it.") if self.points else Mark("right")
        # The words for a no are the same whether or not it is a kernel, or they would give the answer away.
        unsupported = Mark("wrong", "a no needs points that show it, as in: no [0, 1].")
        if said is not None and not rest.strip(" .![]"):
            return unsupported
        try:
            text, remark = points_in(rest)
            value = Notation(text, (), lists=True).entries
            mark = self._judge_points(as_formula([value] if isinstance(value, str) else value))
            return _unless_in_doubt(mark, text, remark)
        except InputError as error:
            if said is not None and not self.points:
                return unsupported
            raise InputError(f"{error} The answer is yes, or no with points, as in: no [0, 1].") from None

    def _judge_points(self, points: object) -> Mark:
        inputs = len(self.points[0]) if self.points and isinstance(self.points[0], list | tuple) else 1
        return _as_counterexample(Claim("psd(G)"), {"input_dim": inputs, **self.keys, "points": points})
