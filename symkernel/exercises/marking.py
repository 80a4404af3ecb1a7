"""Marking by exact equivalence. An answer is read as a formula, never executed, and judged by `check`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Protocol

from symkernel.deadline import OutOfTimeError
from symkernel.errors import InputError, SymkernelError, UndecidedError, UndefinedError, abridged
from symkernel.language.arguments import X
from symkernel.language.building import related
from symkernel.language.elaboration import Elaborator
from symkernel.language.formulas import Formula
from symkernel.language.operators import APPLY
from symkernel.language.scope import Scope
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import INPUT_DIM, Sort
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.problems import entries
from symkernel.problems.claim import Claim
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import Problem
from symkernel.problems.reading import read_problem
from symkernel.verbs import checking
from symkernel.verbs.verdict import Verdict
from symkernel.workers.pool import bounded

# With the problem's own words, such as norm2, a student could hand the question back as its answer.
_ELEMENTARY = frozenset(["abs", "sqrt", "exp", "log", "sin", "cos", "pi"])
_IN_FUNCTIONS = _ELEMENTARY | {"x", "K", "kernel"}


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
    """The verdict of `check`. Raises UndecidedError if it is undecided."""
    verdict = checking.check(prepare(claim, problem))
    if verdict.status == "undecided":
        raise UndecidedError(verdict.reason)
    return verdict


def _shape(sort: Sort) -> str:
    """What a mark calls the shape of a value of this sort. A column is a list."""
    if sort.is_ragged:
        return "rows of different lengths"
    if sort.kind not in ("list", "matrix"):
        return "a single value"
    rows, columns = Sizes({INPUT_DIM: 1}).shape(sort)
    if columns is None:
        return "a list of different things" if rows else "an empty list"
    return f"a list of {rows}" if columns == 1 else f"a {rows}×{columns} matrix"


@dataclass(frozen=True)
class ValueKey:
    """A number, a list, a matrix or a function. A function may also be written in sections of the kernel."""

    value: Term
    problem: Problem

    @property
    def answer(self) -> str:
        return text_of(self.value)

    def judge(self, answer: object) -> Mark:
        given = self._read(answer)
        if given.sort.kind in ("truth", "condition"):
            raise InputError("this is a statement. Write the value alone.")
        if (found := _shape(given.sort)) != (wanted := _shape(self.value.sort)):
            return Mark("wrong", f"{wanted} is asked for, not {found}.")
        try:
            is_equal = self._are_equal(given, self.value)
        except SymkernelError:
            # That message may quote the right answer. A fault of the student's own shows again without it.
            self._are_equal(given, given)
            raise UndecidedError("it could not be compared with the answer") from None
        return Mark("right") if is_equal else Mark("wrong", "it is not equal to the answer.")

    def _are_equal(self, left: Term, right: Term) -> bool:
        verdict = verdict_of(Claim(related(left, "==", right)), self.problem)
        if verdict.status == "inapplicable":
            raise UndefinedError(verdict.reason)
        return bool(verdict)

    def _read(self, answer: object) -> Term:
        """The answer's term. The outer brackets of a list may be left out."""
        if isinstance(answer, str) and "=" in answer:
            raise InputError("write the value alone, without an equals sign.")
        is_list, is_function = self.value.sort.kind == "list", X in self.value.free
        formula = entries.formula(entries.listed(answer, entries.formula) if is_list else answer)
        names = {use.name.removesuffix("[]") for use in formula.uses() if use.form != "keyword"}
        if strangers := names - (_IN_FUNCTIONS if is_function else _ELEMENTARY):
            wanted = "a formula in x" if is_function else "numbers only"
            raise InputError(f"{abridged(min(strangers))} has no place in this answer. Write {wanted}.")
        term = Elaborator(Scope(self.problem.context) if is_function else Scope(genre="datum")).term(formula)
        # A claim would take x(x + 1) for a composition, where a student means a product.
        if any(part.word is APPLY and part.parts[0].sort.kind != "kernel" for part in term.walk()):
            raise InputError("a bracket follows a formula. For a product, write * before the bracket.")
        # Text such as [1, 3]/2 has been read as a list of one item, and that item is the answer.
        is_wrapped = is_list and len(term.parts) == 1 and term.parts[0].sort.kind == "matrix"
        return term.parts[0] if is_wrapped else term


@dataclass(frozen=True)
class CounterexampleKey:
    """Any data that refute the claim. `given` has the keys of a problem file that the answer may leave out."""

    claim: Claim
    example: Mapping[str, Any]
    given: tuple[str, ...] = ()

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
            return _as_counterexample(Claim("psd(G)"), {**self.keys, "input_dim": 1, "points": answer})
        except InputError as error:
            raise InputError(f"{error} The answer is yes, or no with points, as in: no [0, 1].") from None
