"""The ways in which a request can fail. Anything else that escapes is a fault of ours."""

from collections.abc import Iterable


class SymkernelError(Exception):
    """Base of every error that symkernel raises on purpose."""


class InputError(SymkernelError, ValueError):
    """The input makes no sense as it stands. The message names the cause and the fix."""


class LimitError(InputError):
    """The input, or a value that it asks for, is past a documented limit."""


class UndefinedError(SymkernelError, ArithmeticError):
    """A term has no value: a division by zero, an index out of range, the norm of a function outside the space."""


class UndecidedError(SymkernelError):
    """The question has an answer, but symkernel could not find it."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known word, or nothing if none is near."""
    from difflib import get_close_matches

    names = sorted(known)
    near = [name for name in names if name.lower() == word.lower()] or get_close_matches(word, names, n=1)
    return f" Did you mean {near[0]!r}?" if near else ""


def abridged(text: str, width: int = 60) -> str:
    """The text, or its two ends if it is longer than `width`."""
    return text if len(text) <= width else f"{text[: width // 2]} … {text[-(width // 2 - 3) :]}"
