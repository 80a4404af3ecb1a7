"""Tokens that are taken one at a time, or an argument at a time."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

from symkernel.tex.commands import FONT_SWITCHES, FONTS, INVISIBLE, SPACES, TEXT_FONTS, spelt_plainly
from symkernel.tex.tokens import Token

_LENGTH = re.compile(r"\s*[-+]?\s*[\d.]*\s*(pt|em|ex|mm|cm|in|mu|bp|pc|\\[a-z]*(skip|jot|width|sep))")
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_SILENT = {"{", "}", *FONTS, *FONT_SWITCHES, *TEXT_FONTS, *INVISIBLE}


def plain(tokens: Iterable[Token]) -> list[Token]:
    """The tokens with one name for each thing. A run of raised characters, as in `A⁻¹`, becomes one script."""
    found: list[Token] = []
    for script, group in groupby(tokens, _script_of):
        run = list(group)
        if script:
            inner = [Token(unicodedata.normalize("NFKC", token.text), token.place) for token in run]
            run = [Token(script, run[0].place), Token("{", run[0].place), *inner, Token("}", run[0].place)]
        found += [Token(text, token.place) for token in run for text in spelt_plainly(token.text)]
    return found


def _script_of(token: Token) -> str:
    return _SCRIPTS.get(unicodedata.decomposition(token.text).partition(" ")[0], "") if len(token.text) == 1 else ""


def words_of(tokens: Iterable[Token]) -> str:
    """The text that the tokens show, without its fonts."""
    return "".join(" " if token.text in SPACES else token.text for token in tokens if token.text not in _SILENT)


class Stream:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.at = tokens, 0

    def peek(self) -> str:
        """The next token that is not white space, which is skipped. It is "" at the end."""
        while self.at < len(self.tokens) and self.tokens[self.at].text in (" ", ""):
            self.at += 1
        return self.tokens[self.at].text if self.at < len(self.tokens) else ""

    def take(self) -> Token:
        if not self.peek():
            return Token("")
        self.at += 1
        return self.tokens[self.at - 1]

    def skip(self, text: str) -> bool:
        return self.peek() == text and bool(self.take())

    def until(self, opening: str, closing: str) -> list[Token] | None:
        """What stands before the `closing` that matches an `opening` just taken. Without one, all is taken."""
        start, depth = self.at, 1
        while self.at < len(self.tokens):
            text = self.tokens[self.at].text
            depth += (text == opening) - (text == closing)
            self.at += 1
            if not depth:
                return self.tokens[start : self.at - 1]
        return None

    def argument(self) -> list[Token]:
        return (self.until("{", "}") or []) if self.skip("{") else [self.take()]

    def option(self) -> list[Token]:
        return (self.until("[", "]") or []) if self.skip("[") else []

    def ahead(self, count: int) -> str:
        return "".join(token.text for token in self.tokens[self.at : self.at + count])

    def skip_length(self) -> str:
        r"""Takes a length such as the `-2pt` after `\kern`."""
        match, taken = _LENGTH.match(self.ahead(16)), ""
        while match and len(taken) < match.end():
            taken += self.tokens[self.at].text
            self.at += 1
        return taken

    def skip_optional_length(self) -> None:
        """A bracket after a line break is mathematics unless it holds a length."""
        if self.peek() == "[" and re.match(rf"\[{_LENGTH.pattern}\s*\]", self.ahead(18)):
            self.option()
