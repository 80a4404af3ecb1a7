"""Spaces, indices, times and letters. Those that are built alike are one object.

Every space is a finite-dimensional real inner-product space, with an ordered orthonormal basis. It may be empty.
"""

from __future__ import annotations

from hashlib import blake2b
from typing import Any, Self
from weakref import WeakValueDictionary

# Such a letter binds its first argument, an index, in its last.
BINDERS = ("sum", "product", "largest", "recurrence")
_NONE: frozenset[Node] = frozenset()
_BUILT: WeakValueDictionary[tuple[str, tuple[Any, ...]], Any] = WeakValueDictionary()


class RejectedError(Exception):
    """The checker cannot read this term, or does not accept this step."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise RejectedError(complaint)


def free_in(value: Any) -> frozenset[Node]:
    """The indices and named letters that it depends on."""
    if isinstance(value, tuple):
        return _NONE.union(*map(free_in, value))
    return getattr(value, "free", _NONE)


def digest(value: Any) -> int:
    """A number that orders things alike in every process. Nothing is ever taken to be equal because of it."""
    if hasattr(value, "key"):
        return int(value.key)
    text = ",".join([str(digest(part)) for part in value]) if isinstance(value, tuple) else f"'{value}"
    return int.from_bytes(blake2b(text.encode(), digest_size=7).digest())


class Node:
    """`kind` names the function in `letters.MAKERS` that builds it again from its `args`."""

    kind: str
    args: tuple[Any, ...]
    key: int
    free: frozenset[Node]

    @classmethod
    def of(cls, kind: str, *args: Any) -> Self:
        if (node := _BUILT.get((kind, args))) is None:
            node = cls()
            node.kind, node.args, node.key, node.free = kind, args, digest((kind, *args)), free_in(args)
            if kind in BINDERS:
                node.free = free_in((args[0].space, *args[1:-1])) | {
                    own for own in args[-1].free if args[0] not in own.free
                }
            node.free |= {node} if kind in ("index", "name") else set()
            node = _BUILT.setdefault((kind, args), node)
        found: Self = node
        return found


class Space(Node):
    """A named space, a direct sum, a tensor product, first steps, or the domain of a `features` or `chosen` letter."""


class Index(Node):
    """A place in the basis of a space. Its label is a variable's name, or else the number of one fixed place."""

    @property
    def space(self) -> Space:
        space: Space = self.args[0]
        return space

    @property
    def is_variable(self) -> bool:
        return isinstance(self.args[1], str)


class Time(Node):
    """The "start" or the "end" of a space, or the moment "before" or "after" one of its places."""

    @property
    def space(self) -> Space:
        space: Space = self.args[0] if self.kind in ("start", "end") else self.args[0].space
        return space


class Letter(Node):
    """An operator from the space `columns` to the space `rows`. One from ONE to ONE is a number, or *atom*."""

    rows: Space
    columns: Space
    T: Letter


ONE, EMPTY = Space.of("space", "1"), Space.of("space", "0")
