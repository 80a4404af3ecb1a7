"""A running clock and count on the terminal. It has a process of its own, since FLINT does not yield to threads."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from symkernel.cli import clock
from symkernel.counting import new_board
from symkernel.errors import abridged


@contextmanager
def progress(label: str) -> Iterator[None]:
    """Silent for the first second, and wherever standard error is not a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    shown = abridged(" ".join("".join(c if c.isprintable() else " " for c in label).split()), 40)
    command = [sys.executable, "-I", "-S", clock.__file__, shown]
    with (
        new_board() as board,
        subprocess.Popen(
            [*command, board.path if board else ""], stdin=subprocess.PIPE, start_new_session=True
        ) as counting,
    ):
        try:
            yield
        finally:
            counting.kill()
            counting.wait()
            print(clock.CLEAR_LINE, end="", file=sys.stderr, flush=True)
