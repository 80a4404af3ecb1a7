"""Standard output and standard error, made safe to print to."""

from __future__ import annotations

import codecs
import io
import os
import signal
import sys

_PLAIN_SIGNS = {"≈": "~", "…": "...", "×": "x"}


def _escaped(error: UnicodeError) -> tuple[str, int]:
    """Letters that the terminal lacks, as TOML's escapes, so that a printed witness is still the same problem."""
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    escapes = [_PLAIN_SIGNS.get(c) or (f"\\u{ord(c):04x}" if ord(c) <= 0xFFFF else f"\\U{ord(c):08x}") for c in letters]
    return "".join(escapes), error.end


def prepare_streams() -> None:
    """A stream that the caller closed is discarded, so that the exit status still tells the verdict."""
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    codecs.register_error("toml", _escaped)
    for label in ("stdout", "stderr"):
        stream = getattr(sys, label)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="toml")
        else:
            discard(label)


def discard(label: str) -> None:
    """From now on, what goes to "stdout" or to "stderr" is dropped."""
    setattr(sys, label, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
