"""How far the work has come. Loops write their count on a board, which any process can read without stopping them.

There is a board only while someone watches. The outermost loop has it, and the loops within write nothing.
"""

from __future__ import annotations

import mmap
import os
import struct
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from math import inf
from typing import TypeVar

from symkernel.deadline import current_deadline

Item = TypeVar("Item")
QUIET_SECONDS, SECONDS_BETWEEN_LINES = 1.0, 0.5
# The unit, the count and the total, and the times of the start, the latest count and the deadline.
_LAYOUT = struct.Struct("24sqqddd")
_SECONDS_TO_ESTIMATE_FROM = 0.5


class Board:
    """A few bytes of a file, mapped into memory. A reader may catch them half written, which spoils only one line."""

    def __init__(self, path: str) -> None:
        self.path, self.unit = path, ""
        self._done, self._total, self._start, self._end = 0, 0, 0.0, inf
        with open(path, "r+b") as file:
            self._memory = mmap.mmap(file.fileno(), _LAYOUT.size)

    def begin(self, unit: str, total: int) -> None:
        self.unit, self._done, self._total = unit, 0, total
        self._start, self._end = time.monotonic(), current_deadline().end
        self.advance(0)

    def advance(self, count: int) -> None:
        self._done += count
        fields = self.unit.encode(), self._done, self._total, self._start, time.monotonic(), self._end
        self._memory[:] = _LAYOUT.pack(*fields)

    def clear(self) -> None:
        self.begin("", 0)

    def text(self, now: float) -> str:
        """The count and the time left, each after a comma. The estimate takes the steps to come to be like the rest."""
        name, done, total, start, latest, end = _LAYOUT.unpack(self._memory[:])
        if not (unit := name.rstrip(b"\0").decode(errors="ignore")):
            return ""
        count = f", {done:,} of {total:,} {unit}" if total else f", {done:,} {unit}"
        is_known = total and done and latest - start >= _SECONDS_TO_ESTIMATE_FROM
        expected = start + (latest - start) * total / done if is_known else inf
        if not now < min(expected, end) < inf:
            return count
        return f"{count}, {'about' if expected < end else 'at most'} {_duration(min(expected, end) - now)} left"


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.0f} h"


def progress_line(label: str, start: float, board: Board | None) -> str:
    now = time.monotonic()
    return f"{label}: {now - start:.0f} s{board.text(now) if board else ''}"


_BOARD: ContextVar[Board | None] = ContextVar("board", default=None)
current_board = _BOARD.get


def free_board() -> Board | None:
    """The board, if someone watches and no loop has it."""
    board = current_board()
    return None if board is None or board.unit else board


@contextmanager
def board_at(path: str | None) -> Iterator[Board | None]:
    """Within the block, loops write on this board. Work must not fail for the lack of one."""
    board = None
    with suppress(OSError, ValueError):
        board = Board(path) if path else None
    token = _BOARD.set(board)
    try:
        yield board
    finally:
        _BOARD.reset(token)


@contextmanager
def new_board() -> Iterator[Board | None]:
    from tempfile import TemporaryDirectory  # Most runs have no watcher.

    with ExitStack() as stack:
        path = None
        with suppress(OSError):
            folder = stack.enter_context(TemporaryDirectory(prefix="symkernel-", ignore_cleanup_errors=True))
            with open(path := os.path.join(folder, "progress"), "wb") as file:
                file.write(bytes(_LAYOUT.size))
        yield stack.enter_context(board_at(path))


@contextmanager
def counting(unit: str, total: int | None) -> Iterator[None]:
    """Within the block, `advance` counts this unit, a plural noun."""
    if (board := free_board()) is None:
        yield
        return
    board.begin(unit, total or 0)
    try:
        yield
    finally:
        board.clear()


def advance(unit: str, count: int = 1) -> None:
    if (board := current_board()) is not None and board.unit == unit:
        board.advance(count)


def counted(items: Collection[Item], unit: str) -> Iterable[Item]:
    """The items, each counted once the loop is done with it. A loop of one round leaves the board to those within."""
    board = free_board()
    return items if board is None or len(items) < 2 else _counted(items, unit, board)


def _counted(items: Collection[Item], unit: str, board: Board) -> Iterator[Item]:
    board.begin(unit, len(items))
    try:
        for item in items:
            yield item
            board.advance(1)
    finally:
        board.clear()
