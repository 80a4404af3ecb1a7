"""Time limits that loops and solvers consult. `symkernel.workers` stops the calls that never look at a clock."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf

_SOLVER_SECONDS = 10.0


class OutOfTimeError(Exception):
    """The time allowed has passed.

    That says nothing about the mathematics, so it is no `UndecidedError`: code that takes one of those for "no rule
    applies" and remembers it must never see this. Only whoever set the deadline catches it.
    """


@dataclass(eq=False)
class Deadline:
    """`solver_timeouts` counts the questions that a solver gave up on, each of which more time might settle."""

    end: float
    is_head_start: bool = False
    solver_timeouts: int = 0


_NO_DEADLINE = Deadline(inf)
_DEADLINE: ContextVar[Deadline] = ContextVar("deadline", default=_NO_DEADLINE)
current_deadline = _DEADLINE.get


@contextmanager
def deadline(seconds: float | None, *, is_head_start: bool = False) -> Iterator[None]:
    """Within the block, `seconds_left` counts down. An inner deadline never outlasts an outer one.

    Work on a head start will be tried again if it has to be, so it gives up before a step that looks too long.
    """
    end = min(current_deadline().end, inf if seconds is None else time.monotonic() + seconds)
    token = _DEADLINE.set(Deadline(end, is_head_start))
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def seconds_left() -> float:
    return current_deadline().end - time.monotonic()


def require_time(estimate: float = 0.0) -> None:
    """Raise OutOfTimeError if time is up. `estimate` is the seconds that the next step may take without a pause."""
    limit = current_deadline()
    if time.monotonic() + (estimate if limit.is_head_start else 0.0) >= limit.end:
        raise OutOfTimeError


def solver_seconds() -> float:
    """What one call of z3 may take. It has a limit even where the whole has none, since it may never return."""
    left = seconds_left()
    return _SOLVER_SECONDS if left == inf else max(left / 2, 0)


def note_solver_timeout() -> None:
    """Whatever is being computed now owes its outcome to the clock, and must not be reused under another deadline."""
    if current_deadline().is_head_start:
        raise OutOfTimeError
    current_deadline().solver_timeouts += 1
