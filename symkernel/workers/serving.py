"""The worker's side: pickled work comes in on standard input, and its outcome goes out on standard output."""

from __future__ import annotations

import os
import pickle
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from typing import IO

from symkernel.counting import board_at
from symkernel.deadline import deadline
from symkernel.errors import SymkernelError


def serve() -> None:
    """Answer requests until the caller hangs up."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # FLINT prints its last words there
    import_module("symkernel.verbs.proving")  # nearly all work needs what this imports
    with suppress(EOFError):
        while True:
            _send(_outcome(pickle.load(sys.stdin.buffer), replies), replies)


def _send(message: bytes, replies: IO[bytes]) -> None:
    pickle.dump(message, replies)
    replies.flush()


def _outcome(request: bytes, replies: IO[bytes]) -> bytes:
    """Whether the work failed, and its result or its error, pickled. An empty message says that work has begun."""
    try:
        try:
            work, seconds, board = pickle.loads(request)
        finally:
            _send(b"", replies)
        with deadline(seconds), board_at(board):
            return pickle.dumps((False, work()))
    except Exception as error:
        if not isinstance(error, SymkernelError):
            error.add_note(f"In the worker process:\n{traceback.format_exc()}")
        return pickle.dumps((True, error))
