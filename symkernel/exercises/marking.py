"""Marking by exact equivalence. An answer is parsed as data, and judged by `check` like any other claim."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Protocol

from symkernel.deadline import OutOfTimeError
from symkernel.errors import InputError, UndecidedError, UndefinedError, abridged
from symkernel.language.parser import parse
from symkernel.language.tree import Node
from symkernel.language.unparser import unparse
from symkernel.problems import entries
from symkernel.problems.claim import Claim
from symkernel.problems.goal import prepare
from symkernel.problems.problem import Problem
from symkernel.problems.reading import read_problem
from symkernel.verbs import checking
from symkernel.verbs.verdict import Verdict
from symkernel.workers.pool import bounded

# With the problem's own words, such as norm2, a student could hand the question back as its answer.
_ELEMENTARY = frozenset(["abs", "sqrt", "exp", "log", "sin", "cos", "pi"])


@dataclass(frozen=True)
class Mark:
    """True only when the answer is right. The reason never gives the answer away."""

    status: Literal["right", "wrong", "unreadable", "undecided"]
    reason: str = ""

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{self.status}: {self.reason}" if self.reason else self.status


class Key(Protocol):
    @property
    def answer(self) -> str:
        """A right answer, as a student could type it."""

    def judge(self, answer: object) -> Mark: ...


def mark(key: Key, answer: object, seconds: float | None) -> Mark:
    """A bad answer is a mark and not an error, so that one student cannot stop the marking of a class."""
    try:
        return bounded(partial(key.judge, answer), seconds)
    except InputError as error:
        return Mark("unreadable", str(error))
    except UndefinedError as error:
        return Mark("wrong", f"{error}.")
    except UndecidedError as error:
        return Mark("undecided", f"{error}.")
    except OutOfTimeError:
        return Mark("undecided", "time ran out.")


def verdict_of(claim: Claim, problem: Problem) -> Verdict:
    verdict = checking.check(prepare(claim, problem), problem)
    if verdict.status == "undecided":
        raise UndecidedError(verdict.reason)
    return verdict


def _shape(node: Node) -> str:
    if node.kind != "list":
        return "a single value"
    if any(row.kind == "list" for row in node.children):
        widths = "/".join(sorted({str(len(row.children) if row.kind == "list" else 1) for row in node.children}))
        return f"a {len(node.children)}×{widths} matrix"
    return f"a list of {len(node.children)}"


def _as_list(answer: object) -> Node:
    """The brackets may be left out, and a column is a list."""
    items = entries.listed(answer, entries.tree)
    is_column = all(item.kind == "list" and len(item.children) == 1 for item in items)
    return Node("list", [item.children[0] for item in items] if is_column else items)


@dataclass(frozen=True)
class ValueKey:
    """A number, a list, a matrix or a function. A function may also be written in sections of the kernel."""

    answer: str
    problem: Problem

    def judge(self, answer: object) -> Mark:
        if isinstance(answer, str) and "=" in answer:
            raise InputError("write the value alone, without an equals sign.")
        expected = parse(self.answer)
        given = _as_list(answer) if expected.kind == "list" else entries.tree(answer)
        is_function = "x" in expected.free
        if strangers := given.free - _ELEMENTARY - ({"x", "K", "kernel"} if is_function else set()):
            wanted = "a formula in x" if is_function else "numbers only"
            raise InputError(f"{abridged(min(strangers))} has no place in this answer. Write {wanted}.")
        if given.kind in ("compare", "and", "or", "not"):
            raise InputError("this is a statement. Write the value alone.")
        if _shape(given) != _shape(expected):
            return Mark("wrong", f"{_shape(expected)} is asked for, not {_shape(given)}.")
        verdict = verdict_of(Claim(Node("compare", [given, expected], ("==",))), self.problem)
        if verdict.status == "inapplicable":
            raise UndefinedError(verdict.reason)
        return Mark("right") if verdict else Mark("wrong", "it is not equal to the answer.")


@dataclass(frozen=True)
class CounterexampleKey:
    """Any data that refute the claim. `given` has the keys of a problem file that the answer may leave out."""

    claim: Claim
    example: Mapping[str, Any]
    given: tuple[str, ...] = ()

    @property
    def answer(self) -> str:
        asked = {label: value for label, value in self.example.items() if label not in self.given}
        return ", ".join(f"{label}={unparse(entries.tree(value))}" for label, value in asked.items())

    def judge(self, answer: object) -> Mark:
        keys = {label: self.example[label] for label in self.given} | self._keys_in(answer)
        if keys.keys() != self.example.keys():
            asked = ", ".join(f"{label}=…" for label in self.example if label not in self.given)
            raise InputError(f"write {asked}. You may add {' and '.join(self.given)}, and nothing else.")
        return refutes(self.claim, keys)

    def _keys_in(self, answer: object) -> dict[str, object]:
        if isinstance(answer, Mapping):
            return dict(answer)
        if not isinstance(answer, str):
            return {}
        # Pairs are the arguments of a call, so the one parser reads them.
        call = parse(f"data({answer.replace(';', ',')})")
        pairs = call.children if call.is_call("data") else ()
        keys: dict[str, object] = {pair.label: pair.children[0] for pair in pairs if pair.kind == "keyword"}
        return keys if len(keys) == len(pairs) else {}


def refutes(claim: Claim, keys: Mapping[str, Any]) -> Mark:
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
    points: tuple[int, ...] = ()

    @property
    def answer(self) -> str:
        return f"no {list(self.points)}" if self.points else "yes"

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
            return refutes(Claim("psd(G)"), {**self.keys, "input_dim": 1, "points": answer})
        except InputError as error:
            raise InputError(f"{error} The answer is yes, or no with points, as in: no [0, 1].") from None
