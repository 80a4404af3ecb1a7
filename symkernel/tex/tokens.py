"""A paper after its macros are expanded: displays of tokens, each of which knows its line."""

from __future__ import annotations

from typing import NamedTuple


class Place(NamedTuple):
    """`line` counts from 1 in that file. `order` counts all lines as they are read, through included files."""

    file: str
    line: int
    order: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


NOWHERE = Place("", 0, 0)


class Token(NamedTuple):
    r"""One character, a command with its backslash, or `\begin{name}` or `\end{name}`. Any white space is " ".

    What a macro expands to has the place where the macro is used. Its arguments keep their own places.
    """

    text: str
    place: Place = NOWHERE


class Display(NamedTuple):
    r"""The tokens inside one display. `environment` has no star, and is "equation" for `\[` and `$$`."""

    environment: str
    tokens: tuple[Token, ...]
    place: Place
