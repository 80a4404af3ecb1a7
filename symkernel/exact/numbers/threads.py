"""The two settings that all threads of a process share: Arb's precision, and the garbage collector's threshold."""

from __future__ import annotations

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, RLock

_RARE_THRESHOLD = 200_000


class _Shared:
    """Whoever sets Arb's precision holds `precision_lock`. FLINT never runs in two threads at once anyway."""

    def __init__(self) -> None:
        self.collectors = 0
        self.thresholds = gc.get_threshold()
        self.new_locks()

    def new_locks(self) -> None:
        self.precision_lock, self.collector_lock = RLock(), Lock()


shared = _Shared()
if hasattr(os, "register_at_fork"):
    # A forked child lacks the thread that may have held a lock, so nobody there would release it.
    os.register_at_fork(after_in_child=shared.new_locks)


@contextmanager
def rare_collections() -> Iterator[None]:
    """Long problems make many small objects and no cycles, and Python's collector would walk them again and again.

    The first thread to enter raises the threshold, and the last to leave puts it back.
    """
    with shared.collector_lock:
        if not shared.collectors:
            shared.thresholds = gc.get_threshold()
            gc.set_threshold(_RARE_THRESHOLD, *shared.thresholds[1:])
        shared.collectors += 1
    try:
        yield
    finally:
        with shared.collector_lock:
            shared.collectors -= 1
            if not shared.collectors:
                gc.set_threshold(*shared.thresholds)
