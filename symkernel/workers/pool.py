"""The caller's side: starting workers, handing them work, and stopping them.

A worker is a fresh interpreter. It is never forked, which is unsafe beside threads, and it never imports the caller's
script, which therefore needs no `if __name__` guard. A daemon such as a pool's process may start one too.
"""

from __future__ import annotations

import atexit
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from threading import Timer
from typing import Any, TypeVar

from symkernel.counting import free_board
from symkernel.deadline import OutOfTimeError, deadline
from symkernel.errors import LimitError

Result = TypeVar("Result")
_GRACE_SECONDS = 0.25
_KEPT_AFTER_SECONDS = 6.0  # after longer work, starting afresh costs little and gives the memory back
_FOLDER = Path(__file__).resolve().parent
_START = "import sys; sys.path[:] = sys.argv[1:]; from symkernel.workers.serving import serve; serve()"


def _started(*arguments: str, stdout: int) -> subprocess.Popen[bytes]:
    """In a session of its own, so that Ctrl-C reaches only the caller, who decides what to stop."""
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=subprocess.DEVNULL,
        cwd=_FOLDER.anchor,
        start_new_session=True,
    )


def _import_path() -> list[str]:
    """The caller's, made sure to lead to this very copy of symkernel."""
    home, path = str(_FOLDER.parent.parent), [os.path.abspath(entry) for entry in sys.path if entry]
    return path if home in path else [home, *path]


class _Worker:
    def __init__(self) -> None:
        self._process = _started("-P", "-c", _START, *_import_path(), stdout=subprocess.PIPE)
        self._guard = _started("-I", "-S", str(_FOLDER / "guard.py"), str(self._process.pid), stdout=subprocess.DEVNULL)
        assert self._process.stdin and self._process.stdout and self._guard.stdin
        self._requests, self._replies, self._lifeline = self._process.stdin, self._process.stdout, self._guard.stdin

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def run(self, work: Callable[[], Any], seconds: float) -> tuple[bool, Any]:
        """Whether the work failed, and its result or its error. The clock starts once the worker has its imports."""
        board = free_board()
        request, end = pickle.dumps((work, seconds, board and board.path)), float("inf")
        timer = Timer(seconds + _GRACE_SECONDS, self._process.kill)
        try:
            pickle.dump(request, self._requests)
            self._requests.flush()
            pickle.load(self._replies)
            end = time.monotonic() + seconds
            timer.start()
            reply = pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            if time.monotonic() >= end:
                raise OutOfTimeError from None
            raise LimitError("the work is too large: its process died, most likely for lack of memory.") from None
        finally:
            timer.cancel()
            if board is not None:
                board.clear()  # A worker that was killed has left its count there.
        timer.join()
        outcome: tuple[bool, Any] = pickle.loads(reply)
        return outcome

    def stop(self) -> None:
        """The guard goes first, so that it never holds the number of a process that is gone."""
        for process in (self._guard, self._process):
            process.kill()
            process.wait()
        self.disconnect()

    def disconnect(self) -> None:
        """Close the pipes without flushing them: what is left in a buffer is of no use to anyone."""
        for pipe in (self._requests, self._replies, self._lifeline):
            pipe.raw.close()  # type: ignore[attr-defined]


_idle: list[_Worker] = []
_running: set[_Worker] = set()
_inherited: list[_Worker] = []


def warm_up() -> None:
    """Start a worker now, so that it does its imports while the caller does its own."""
    if not _idle:
        _idle.append(_Worker())


def _available() -> _Worker:
    while True:
        try:
            worker = _idle.pop()
        except IndexError:
            return _Worker()
        if worker.is_alive:
            return worker
        worker.stop()


def bounded(work: Callable[[], Result], seconds: float | None) -> Result:
    """`work()`, or OutOfTimeError after `seconds` even in the middle of a FLINT call. The work must pickle."""
    if seconds is None:
        with deadline(None):
            return work()
    worker, start, is_reusable = _available(), time.monotonic(), False
    _running.add(worker)
    try:
        failed, outcome = worker.run(work, seconds)
        is_reusable = time.monotonic() - start < min(seconds, _KEPT_AFTER_SECONDS)
    finally:
        _running.discard(worker)
        if is_reusable:
            _idle.append(worker)
        else:
            worker.stop()
    if failed:
        raise outcome
    result: Result = outcome
    return result


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _idle.pop().stop()


def _leave_to_parent() -> None:
    """A forked child must neither use its parent's workers nor keep them alive by holding their pipes."""
    for worker in [*_idle, *_running]:
        worker.disconnect()
        _inherited.append(worker)  # or Python would warn of a process that nobody waited for
    _idle.clear()
    _running.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)
