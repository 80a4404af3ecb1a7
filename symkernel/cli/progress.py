"""A running clock on the terminal. It has a process of its own, since FLINT does not yield to threads."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from symkernel.errors import abridged
from symkernel.exact.budget import processes

_CLEAR = "\r\x1b[K"


@contextmanager
def progress(label: str) -> Iterator[None]:
    """Silent for the first second, and wherever standard error is not a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    clock = processes().Process(target=_count, args=(abridged(" ".join(label.split()), 40), os.getpid()), daemon=True)
    clock.start()
    try:
        yield
    finally:
        clock.kill()
        clock.join()
        print(_CLEAR, end="", file=sys.stderr, flush=True)


def _count(label: str, parent: int) -> None:
    start = time.monotonic()
    time.sleep(1)
    while os.getppid() == parent:
        print(f"{_CLEAR}{label}: {time.monotonic() - start:.0f} s (Ctrl-C stops)", end="", file=sys.stderr, flush=True)
        time.sleep(0.5)
