"""Reads a document from its start to its end, through the files that it includes."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from symkernel.errors import InputError, LimitError, abridged
from symkernel.tex.arguments import RunawayError
from symkernel.tex.displays import Finder
from symkernel.tex.expansion import Expander
from symkernel.tex.inclusion import Files
from symkernel.tex.lexer import PARAGRAPH, Line, spelt, tokens_in
from symkernel.tex.macros import Meaning, Scopes
from symkernel.tex.tokens import Token

_BEGIN, _END = r"\begin{document}", r"\end{document}"
_INPUTS = (r"\input", r"\include", r"\subfile", r"\InputIfFileExists", r"\import", r"\subimport")
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls", r"\LoadClass": ".cls"}
_COMMANDS = {*_INPUTS, *_PACKAGES, _BEGIN, _END, r"\endinput", r"\AtBeginDocument"}
_AFTER_A_NAME = (" ", "}", PARAGRAPH, r"\relax", r"\fi", r"\else")
# These come with TeX, and papers load them by `\input`.
_INSTALLED = ("glyphtounicode", "xy", "xypic", "epsf", "psfig", "amssym", "pdfcolor", "pictex", "insbox", "supp-pdf")


@dataclass
class _File:
    """So many `conditionals` and `groups` were open before it. It stops at the token `last`.

    The files that it names are looked for in `folder` too.
    """

    path: str
    conditionals: int
    groups: int
    is_package: bool = False
    folder: str = ""
    last: str = ""


class Document:
    """`uses` has, for each of the paper's commands, the meanings that it had in displays, by `Place.order`."""

    def __init__(self, folder: Path | None, *, is_markdown: bool = False) -> None:
        self.files, self.scopes = Files(folder), Scopes(all_global=is_markdown)
        self.uses: dict[str, dict[int, Meaning]] = {}
        self._expander = Expander(self.scopes, self._record)
        self._stream, self.notes = self._expander.stream, self._expander.notes
        self.finder = Finder(self._expander)
        self._reading: list[_File] = []
        self._deferred: list[Token] | None = None
        self._has_begun = False

    def read_latex(self, text: str, name: str) -> None:
        self._enter(name, self.files.counted(text))
        self._run()
        self.finder.end_paper()

    def read_mathematics(self, lines: list[Line], opening: str, closing: str) -> None:
        """One piece of a Markdown file. Its end is known, so no fault in it reaches the next."""
        tokens = tokens_in((line for line in lines if line[1].strip()), ())
        first, last = [Token(opening, lines[0][0])], [Token(closing, lines[-1][0])]
        self._push(_File("", 0, 0), iter([token for token in (*first, *tokens, *last) if token.text]))
        try:
            self._run()
        except LimitError:
            raise
        except InputError as error:
            self.notes.append(str(error))
            while self._reading:
                self._leave()
        self.finder.end_piece()

    def _record(self, token: Token, meaning: Meaning) -> None:
        if self._expander.in_display:
            self.uses.setdefault(token.text, {}).setdefault(token.place.order, meaning)

    def _run(self) -> None:
        while self._reading:
            try:
                while token := self._expander.take():
                    if token.text in _COMMANDS:
                        self._act(token)
                    else:
                        self.finder.read(token)
                self._leave()
            except RunawayError as error:
                # Packages play tricks with braces, which say nothing against the paper.
                if not self.finder.quiet:
                    self.finder.recover(error)

    def _enter(self, name: str, text: str, is_package: bool = False, folder: str = "", last: str = "") -> None:
        lines = enumerate(text.split("\n"), 1)
        conditionals, groups = len(self._expander.conditionals.open), len(self.scopes.groups)
        file = _File(os.path.realpath(name), conditionals, groups, is_package, folder, last)
        self._push(file, tokens_in(self.files.numbered(name, lines), self._expander.definitions.verbatim))

    def _push(self, file: _File, tokens: Iterator[Token]) -> None:
        self._reading.append(file)
        self._stream.enter(tokens)
        self.finder.quiet = file.is_package

    def _leave(self) -> None:
        file = self._reading.pop()
        self._stream.leave()
        del self._expander.conditionals.open[file.conditionals :]
        self.finder.quiet = bool(self._reading) and self._reading[-1].is_package
        if file.is_package:
            # A group is left open only if we lost our way in the package, so what it defined is in doubt.
            for group in self.scopes.groups[file.groups :]:
                group.may_be_argument = True
            self.scopes.close_to(file.groups)
            self._expander.in_mathematics = False

    @property
    def _may_not_run(self) -> bool:
        return self._expander.conditionals.in_doubt or self.scopes.in_argument

    def _act(self, token: Token) -> None:
        text, file = token.text, self._reading[-1]
        if text == file.last or (text == r"\endinput" and not self._may_not_run):
            self._stream.drop_rest()
        elif text == _END and not self._may_not_run and not file.is_package:
            while len(self._reading) > 1:
                self._leave()
            self._stream.drop_rest()
        elif text == _BEGIN:
            self._stream.put_back(self._deferred or [])
            self._deferred, self._has_begun = None, True
            self.finder.read(Token(PARAGRAPH, token.place))
        elif text == r"\AtBeginDocument" and self._deferred is not None and not self._may_not_run:
            self._deferred += self._stream.argument(token)
        elif text in _PACKAGES:
            self._load(token)
        elif text in _INPUTS:
            self._input(token)
        else:
            self.finder.read(token)

    def _load(self, command: Token) -> None:
        options = spelt(self._stream.optional(command) or [])
        names = [name.strip() for name in self._expander.written_out(self._stream.argument(command)).split(",")]
        if command.text == r"\documentclass":
            if len(self._reading) > 1 and self._has_begun:
                # An included file that can also stand alone gives only its body.
                self._stream.until((_BEGIN,), command)
                self._reading[-1].last = _END
                return
            self._deferred = self._deferred or []
            if names == ["subfiles"]:
                self._include(command, options, last=_BEGIN)
                return
        if len(names) > 1:
            self._stream.charge(sum(map(len, names)), command)
            again = [text for name in names for text in (r"\RequirePackage", "{", *name, "}")]
            self._stream.put_back([Token(text, command.place) for text in again])
        elif (path := self.files.find([names[0] + _PACKAGES[command.text]], command.place)) and (
            path not in self.files.included
        ):
            self._enter(str(path), self.files.text_of(path, command.place), is_package=True)

    def _input(self, command: Token) -> None:
        folder = self._reading[-1].folder
        if command.text.endswith("import"):
            self._stream.accept("*")
            below = self._expander.written_out(self._stream.argument(command))
            folder = os.path.join(folder if command.text == r"\subimport" else "", below)
        if self._stream.peek() == "{":
            tokens = self._stream.argument(command)
        else:
            self._stream.skip_spaces()
            tokens = []
            while (token := self._stream.take()) and token.text not in _AFTER_A_NAME:
                tokens.append(token)
            self._stream.put_back([token] if token else [])
        name = self._expander.written_out(tokens).strip('"')
        if command.text == r"\subfile":
            folder = folder or os.path.dirname(name)
        self._include(command, name, folder)

    def _include(self, command: Token, name: str, folder: str = "", last: str = "") -> None:
        stems = [name, os.path.join(folder, name)][:: -1 if command.text.endswith("import") else 1]
        path = self.files.find((stem + suffix for stem in stems for suffix in (".tex", "")), command.place)
        is_package = self._reading[-1].is_package
        if path is None:
            missing = f"{command.place}: there is no file {abridged(name)!r} in the paper's folder."
            if command.text == r"\InputIfFileExists" or is_package or name.partition(".")[0] in _INSTALLED:
                return
            if not self._may_not_run:
                raise InputError(f"{missing} Check the name, or copy the file there.")
            self.notes.append(missing)
        elif any(file.path == os.path.realpath(path) for file in self._reading):
            raise InputError(f"{command.place}: {name} includes itself. Remove this {command.text}.")
        else:
            self._enter(str(path), self.files.text_of(path, command.place), is_package, folder, last)
