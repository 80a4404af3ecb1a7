"""Time limits: a deadline that loops and solvers consult, and a worker process for calls that cannot be stopped."""

from __future__ import annotations

import gc
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from typing import Any, TypeVar

from symkernel.errors import LimitError, UndecidedError

Result = TypeVar("Result")
_DEADLINE: ContextVar[float] = ContextVar("deadline", default=inf)
_SOLVER_SECONDS = 10.0
_GRACE_SECONDS = 0.25


class OutOfTimeError(UndecidedError):
    """The time allowed has passed."""


@contextmanager
def deadline(seconds: float | None) -> Iterator[None]:
    """Within the block, `seconds_left` counts down. An inner deadline never outlasts an outer one."""
    token = _DEADLINE.set(min(_DEADLINE.get(), inf if seconds is None else time.monotonic() + seconds))
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def seconds_left() -> float:
    return _DEADLINE.get() - time.monotonic()


def solver_seconds() -> float:
    """What one call of z3 may take. It has a limit even where the whole has none, since it may never return."""
    left = seconds_left()
    return _SOLVER_SECONDS if left == inf else max(left / 2, 0)


def require_time() -> None:
    if seconds_left() <= 0:
        raise OutOfTimeError("time ran out")


def processes() -> Any:
    """Forking is quick, and asks for no `if __name__` guard in the caller's script."""
    import multiprocessing

    return multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn")


def bounded(work: Callable[[], Result], seconds: float | None) -> Result:
    """`work()`, stopped after `seconds` even in the middle of a FLINT call."""
    if seconds is None:
        return work()
    context = processes()
    reader, writer = context.Pipe(duplex=False)
    worker = context.Process(target=_serve, args=(work, seconds, writer))
    worker.start()
    writer.close()
    try:
        if not reader.poll(seconds + _GRACE_SECONDS):
            raise OutOfTimeError("time ran out")
        failed, outcome = reader.recv()
    except EOFError:
        raise LimitError("the computation is too large: its process died, most likely for lack of memory.") from None
    finally:
        worker.kill()
        worker.join()
        reader.close()
    if failed:
        raise outcome
    result: Result = outcome
    return result


def _serve(work: Callable[[], Any], seconds: float, writer: Any) -> None:
    if hasattr(signal, "alarm"):
        # Should the caller be killed, nobody would be left to stop this process.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(int(seconds) + 3)
    try:
        with deadline(seconds):
            writer.send((False, work()))
    except BaseException as error:
        writer.send((True, error))


@contextmanager
def rare_collections() -> Iterator[None]:
    """Long problems make many small objects and no cycles, and Python's collector would walk them again and again."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
