"""Reads what has no mathematics inside it: numbers, letters, signs, delimiters and space."""

from __future__ import annotations

import re

from symkernel.tex import commands as known
from symkernel.tex.atoms import Atom
from symkernel.tex.marks import Mark, sign, unknown
from symkernel.tex.stream import Stream, words_of
from symkernel.tex.tokens import Place, Token

_DIGITS = frozenset("0123456789")


class Symbols(Stream):
    def __init__(self, tokens: list[Token], font: str) -> None:
        super().__init__(tokens)
        self.font = font

    def symbol(self, text: str, place: Place, whole: bool) -> list[Mark] | None:
        """What the token just taken shows, or None if it is no such thing."""
        if text in _DIGITS or (whole and text == "." and self._opens_decimal()):
            digits = text + self._more_digits(text) if whole else text
            return [Mark(Atom("number", digits, "" if self.font == r"\mathrm" else self.font, place=place))]
        if len(text) == 1 and text.isascii() and text.isalpha():
            word = text + self._more_letters() if whole and self.font in known.UPRIGHT else text
            return [
                Mark(Atom("word", word, place=place) if word != text else Atom("letter", text, self.font, place=place))
            ]
        if text in known.LETTERS:
            return [Mark(Atom("letter", text, "" if self.font == r"\mathrm" else self.font, place=place))]
        if text in known.WORDS:
            return [Mark(Atom("word", text[1:], place=place))]
        if text == "." and self.ahead(2) == "..":
            self.at += 2
            return [sign(r"\dots", place)]
        if text in known.SIGNS:
            return [sign(text, place)]
        if text in known.DELIMITERS or text in known.SIZES:
            return self._delimiter(text, place)
        if re.fullmatch(r"#\d", text):
            return [Mark(Atom("hole", text[1], place=place))]
        return self._spacing(text, place)

    def _opens_decimal(self) -> bool:
        after_operand = self.at > 1 and (
            self.tokens[self.at - 2].text.isalnum() or self.tokens[self.at - 2].text in ".)}"
        )
        return self.ahead(1) in _DIGITS and not after_operand

    def _more_digits(self, digits: str) -> str:
        more = ""
        while True:
            if self.peek() in _DIGITS or (re.fullmatch(r"\.\d", self.ahead(2)) and "." not in digits + more):
                more += self.take().text
            elif thousands := re.match(r"(\\,|\{,\})\d{3}(?!\d)", self.ahead(7)):
                if (digits + more).startswith("0"):
                    return more
                self.at += 1 if thousands[1] == r"\," else 3
            else:
                return more

    def _more_letters(self) -> str:
        more = ""
        while True:
            start = self.at
            while self.peek() in (r"\,", r"\!", r"\;", r"\:") and (more or self.ahead(1) == r"\!"):
                self.take()
            if not re.fullmatch("[A-Za-z]", self.peek()):
                self.at = start
                return more
            more += self.take().text

    def _delimiter(self, text: str, place: Place) -> list[Mark]:
        size, facing = known.SIZES.get(text, ("", ""))
        if size:
            text = words_of(self.argument()).strip()
            text = {"<": r"\langle", ">": r"\rangle"}.get(text, text)
        if text == ".":
            return [unknown("a script on nothing", place)] * (self.peek() in ("^", "_"))
        if text not in known.DELIMITERS:
            return [sign(text, place) if text in known.SIGNS else unknown(f"the delimiter {text}", place)]
        shape, side = known.DELIMITERS[text]
        side = side or facing
        if side == "middle":
            return [sign(r"\mid" if shape == "|" else r"\parallel", place)]
        return [sign(shape, place, "open" if side == "open" else "close" if side else "bar")._replace(size=size)]

    def _spacing(self, text: str, place: Place) -> list[Mark] | None:
        if text == "&":
            return [sign("", place, "column")]
        if text == "\\\\":
            if self.ahead(1) == "*":
                self.take()
            self.skip_optional_length()
            return [sign("", place, "break")]
        if text in (r"\intertext", r"\shortintertext"):
            return [sign("", place, "intertext")._replace(prose=words_of(self.argument()))]
        if text in (r"\hspace", r"\mspace", r"\kern", r"\mkern", r"\hskip", r"\mskip"):
            self.skip("*")
            length = words_of(self.argument()) if text.endswith("space") else self.skip_length()
            narrow = re.match(r"\s*(-|0*\.[0-4]\d*\s*e[mx]|[0-5](\.\d*)?\s*(pt|mu)|[01](\.\d*)?\s*mm)", length)
            return [] if narrow else [sign("", place, "gap")]
        if text in known.INVISIBLE_WITH_ARGUMENT:
            self.skip("*")
            self.option()
            self.argument()
            return []
        if text in known.FONT_SWITCHES:
            self.font = font_within(self.font, known.FONT_SWITCHES[text])
            return []
        if text == r"\MoveEqLeft":
            self.option()
            return []
        return [] if text in known.SPACES else None


def font_within(outer: str, inner: str) -> str:
    r"""The inner font wins, but `\boldsymbol` makes another font bold."""
    other = inner if outer == r"\boldsymbol" else outer if inner == r"\boldsymbol" else ""
    if other in (r"\mathrm", r"\mathbf"):
        return r"\mathbf"
    return r"\boldsymbol" + other if other and not other.startswith(r"\boldsymbol") else other or inner
