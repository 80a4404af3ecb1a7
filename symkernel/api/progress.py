"""Progress in a notebook. A thread shows it, so it stands still during a long call of FLINT in this process."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context
from threading import Event, Thread
from typing import Any
from uuid import uuid4

from symkernel.counting import QUIET_SECONDS, SECONDS_BETWEEN_LINES, Board, current_board, new_board, progress_line


def _notebook() -> Any:
    """IPython's shell, if it runs as a notebook's kernel."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    return shell if hasattr(shell, "kernel") else None


@contextmanager
def progress(label: str) -> Iterator[None]:
    """Silent for the first second, and outside a notebook. It serves as a decorator too."""
    if (shell := _notebook()) is None or current_board() is not None:
        yield
        return
    with new_board() as board:
        finished = Event()
        # The context tells the kernel which cell the line belongs to.
        thread = Thread(target=copy_context().run, args=(_show, shell, label, board, finished), daemon=True)
        try:
            thread.start()
        except RuntimeError:  # A kernel in a browser has no threads.
            finished.set()
        try:
            yield
        finally:
            finished.set()
            if thread.is_alive():
                thread.join()


def _show(shell: Any, label: str, board: Board | None, finished: Event) -> None:
    start, is_shown, name = time.monotonic(), False, {"display_id": uuid4().hex}
    while not finished.wait(SECONDS_BETWEEN_LINES if is_shown else QUIET_SECONDS):
        shell.display_pub.publish({"text/plain": progress_line(label, start, board)}, transient=name, update=is_shown)
        is_shown = True
    if is_shown:
        shell.display_pub.publish({"text/plain": ""}, transient=name, update=True)
