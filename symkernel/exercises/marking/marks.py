"""A mark, and what every key does. An answer is read as a formula, never executed, and judged by `check`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal, Protocol

from symkernel.deadline import OutOfTimeError
from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.exercises.marking.wording import is_blank
from symkernel.problems.claim import Claim
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import Problem
from symkernel.verbs import checking
from symkernel.verbs.verdict import Verdict
from symkernel.workers.pool import bounded


@dataclass(frozen=True)
class Mark:
    """True only when the answer is right. The reason never gives the answer away."""

    status: Literal["right", "wrong", "unreadable", "undecided"]
    reason: str = ""
    is_rounded: bool = False

    @property
    def is_set_aside(self) -> bool:
        """Whether the lecturer must decide."""
        return self.status in ("unreadable", "undecided")

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{self.status}: {self.reason}" if self.reason else self.status


class Key(Protocol):
    @property
    def answer(self) -> str:
        """A right answer, as a student could type it."""

    @property
    def marks(self) -> float:
        """What a right answer earns."""

    @property
    def hint(self) -> str:
        """A sentence on how to type an answer of this kind."""

    def judge(self, answer: object) -> Mark: ...


def mark(key: Key, answer: object, seconds: float | None) -> Mark:
    """A bad answer is a mark and not an error, so that one student cannot stop the marking of a class."""
    if answer is None or (isinstance(answer, str) and is_blank(answer)):
        return Mark("wrong", "it is blank.")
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


def how_to_type(keys: Iterable[Key] | Mapping[str, Key]) -> str:
    """Plain text for a sheet with these keys. Its examples are fixed, so they say nothing of the answers."""
    hints = dict.fromkeys(key.hint for key in (keys.values() if isinstance(keys, Mapping) else keys))
    return " ".join(["Give exact answers, such as 7/13 or sqrt(11), and do not round.", *filter(None, hints)])
