"""The files of a paper. Only those inside its folder are read."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from symkernel import limits
from symkernel.errors import InputError, abridged
from symkernel.problems.storage import read_text
from symkernel.tex.lexer import Line
from symkernel.tex.tokens import Place


class Files:
    """`lines` are those read so far, in that order. A paper without a `folder` can include nothing."""

    def __init__(self, folder: Path | None) -> None:
        self.lines: list[Line] = []
        self._folder = folder
        self.included: list[Path] = []
        self._characters = 0

    def numbered(self, name: str, lines: Iterable[tuple[int, str]]) -> Iterator[Line]:
        for number, text in lines:
            self.lines.append((Place(name, number, len(self.lines) + 1), text))
            yield self.lines[-1]

    def find(self, names: Iterable[str], place: Place) -> Path | None:
        """The first of these that is a file. Whether a file outside the folder exists is never told."""
        if self._folder is None:
            return None
        for name in names:
            path = self._folder / name
            if "\0" in name:
                continue
            if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self._folder)):
                raise InputError(
                    f"{place}: {abridged(name)} is outside the paper's folder, so it is not read. Copy it there."
                )
            if os.path.isfile(path):
                return path
        return None

    def text_of(self, path: Path, place: Place) -> str:
        self.included.append(path)
        limits.require(len(self.included), limits.PAPER_FILES, f"{place}: the number of included files")
        try:
            return self.counted(read_text(path, limits.PAPER_BYTES))
        except InputError as error:
            raise type(error)(f"{place}: {error}") from None

    def counted(self, text: str) -> str:
        self._characters += len(text)
        fix = "Proofread a chapter at a time."
        limits.require(self._characters, limits.PAPER_BYTES, "the text of the paper with its included files", fix)
        return text
