"""Which answers of a solver a computation took on trust."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from weakref import WeakKeyDictionary

_TRUSTED: ContextVar[set[str] | None] = ContextVar("trusted", default=None)
_OF_CACHES: WeakKeyDictionary[object, set[str]] = WeakKeyDictionary()


@contextmanager
def reliance(cache: object = None) -> Iterator[set[str]]:
    """The names of the solvers that are trusted within the block, and not within an inner one.

    A `cache` keeps results for later blocks, so those are taken to trust whatever the earlier ones did.
    """
    trusted = set[str]() if cache is None else _OF_CACHES.setdefault(cache, set())
    token = _TRUSTED.set(trusted)
    try:
        yield trusted
    finally:
        _TRUSTED.reset(token)


def note_reliance(solver: str) -> None:
    if (trusted := _TRUSTED.get()) is not None:
        trusted.add(solver)
