r"""TeX's `\if … \else … \fi`. If the condition is not known, both branches are read, in doubt."""

from __future__ import annotations

from symkernel.errors import InputError
from symkernel.tex.arguments import Input
from symkernel.tex.lexer import commands
from symkernel.tex.macros import Macro, Scopes, Standard
from symkernel.tex.tokens import Token

KNOWN = (r"\iftrue", r"\iffalse", r"\ifmmode")
_WITHOUT_FI = commands("iff ifthenelse ifdef ifundef ifdefempty ifdefvoid ifdefstring ifdefmacro ifdefequal ifblank")


class Conditionals:
    """`open` says of each conditional around this point whether its condition is known."""

    def __init__(self, stream: Input, scopes: Scopes) -> None:
        self.open: list[bool] = []
        self._stream, self._scopes = stream, scopes

    @property
    def in_doubt(self) -> bool:
        return not all(self.open)

    def opens(self, text: str) -> bool:
        r"""Whether the token just taken needs a `\fi`. The likes of `\ifthenelse` have braces instead."""
        if not text.startswith(r"\if") or text in _WITHOUT_FI or isinstance(self._scopes.meanings.get(text), Macro):
            return False
        return text in KNOWN or text in self._scopes.meanings or self._stream.peek() != "{"

    def begin(self, token: Token, in_mathematics: bool) -> bool:
        """Go to the branch that is to be read, and say whether the condition is known."""
        value = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": in_mathematics}.get(token.text)
        if token.text == r"\if" and self._stream.accept("0"):
            # Authors hide text with `\if0`, which compares the digit with whatever comes next.
            value = self._stream.accept("0")
        if value is None:
            # The commands that are compared are not run.
            for _ in range({r"\ifx": 2, r"\ifdefined": 1}.get(token.text, 0)):
                if self._stream.peek() not in ("", "{", "}", r"\csname"):
                    self._stream.single(token)
        if value is not False or self._skip(token, (r"\else", r"\fi")) == r"\else":
            self.open.append(value is not None)
        return value is not None

    def branch(self, token: Token) -> None:
        r"""Act on `\else` or `\fi`."""
        if self.open and token.text == r"\fi":
            self.open.pop()
        elif self.open and self.open[-1]:
            self._skip(token, (r"\fi",))
            self.open.pop()

    def _skip(self, start: Token, ends: tuple[str, ...]) -> str:
        depth = 0
        while token := self._stream.take():
            meaning = self._scopes.meanings.get(token.text)
            text = meaning.text if isinstance(meaning, Standard) else token.text
            if depth == 0 and text in ends:
                return text
            if text == r"\newif":
                self._stream.take()
            depth += self.opens(text) - (text == r"\fi")
        raise InputError(f"{start.place}: this conditional is never ended. Add its \\fi.")
