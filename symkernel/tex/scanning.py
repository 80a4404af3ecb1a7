"""Reads tokens into marks, as TeX would set them."""

from __future__ import annotations

import re

from symkernel.tex import commands as known
from symkernel.tex.annotations import accented, labelled, with_scripts
from symkernel.tex.atoms import Atom, Row
from symkernel.tex.fences import paired, row_from
from symkernel.tex.marks import SPACING, Mark, sign, unknown
from symkernel.tex.boxes import matrix_of, text_of
from symkernel.tex.stream import Stream, words_of
from symkernel.tex.tokens import Place, Token

DEEPEST = 40
GAP = 10  # Space of this many eighteenths of a quad may part two formulas.
_BRACES = {r"\underbrace": "_", r"\underbracket": "_", r"\overbrace": "^", r"\overbracket": "^"}
_INFIXES = known.commands("over choose atop")
_DIGITS = frozenset("0123456789")


class TooDeepError(Exception):
    """The mathematics is nested more deeply than any that is meant to be read."""


class Scanner(Stream):
    def __init__(self, tokens: list[Token], font: str = "", depth: int = 0) -> None:
        super().__init__(tokens)
        self.font, self.depth = font, depth

    def marks(self) -> list[Mark]:
        found: list[Mark] = []
        last: list[Mark] = []  # A script goes on these.
        width = 0
        while text := self.peek():
            place = self.tokens[self.at].place
            if text in known.SPACES:
                width += known.SPACES[self.take().text]
            elif text in known.INVISIBLE:
                self.take()
            elif text in ("^", "_", "'"):
                last = self._scripted(last, place)
            elif text in _INFIXES:
                self.take()
                parts = (row_from(paired(found + last)), self._row(self._inner(self.tokens[self.at :])))
                fraction = Mark(Atom("fraction", parts=parts, place=place))
                return [fraction if text == r"\over" else unknown(f"the command {text}", place)]
            else:
                found += last + [sign("", place, "gap")] * (width >= GAP)
                last, width = self._unit(whole=True), 0
                if found and found[-1].role == "open" and text.startswith(r"\begin"):
                    last = self._enclosed(found, last)
        return found + last

    def _inner(self, tokens: list[Token]) -> list[Mark]:
        if self.depth >= DEEPEST:
            raise TooDeepError
        return Scanner(tokens, self.font, self.depth + 1).marks()

    def _row(self, marks: list[Mark]) -> Row:
        return row_from(paired(marks))

    def _operand(self, font: str | None = None) -> list[Mark]:
        """The argument of a command or a script: a group, one character, or a command with its own arguments."""
        while self.peek() in known.INVISIBLE:
            self.take()
        if self.depth >= DEEPEST:
            raise TooDeepError
        outer, self.font = self.font, self.font if font is None else font
        self.depth += 1
        marks = self._unit(whole=False)
        self.font, self.depth = outer, self.depth - 1
        return marks

    def _scripted(self, base: list[Mark], place: Place) -> list[Mark]:
        scripts: dict[str, Row] = {}
        primes, doubled = 0, False
        while self.peek() in ("^", "_", "'"):
            kind = self.take().text
            row = (Atom("sign", r"\prime"),) if kind == "'" else self._row(self._operand())
            doubled = doubled or bool(scripts.get("_" if kind == "_" else "^"))
            while kind != "_" and row and row[0].is_sign(r"\prime") and not row[0].has_scripts:
                primes, row = primes + 1, row[1:]
            scripts[kind] = row
        below, above = scripts.get("_", ()), scripts.get("^", ())
        if doubled:
            return [unknown("a double script", place)]
        if not (below or above or primes):
            return base
        if not base or base[-1].role in SPACING:
            return [*base, unknown("a script on nothing", place)]
        if len(base) > 1 and base[-1].role == "atom":
            row = self._row(base)
            base = [Mark(row[0] if len(row) == 1 else Atom("group", parts=(row,), place=base[0].atom.place))]
        scripted = with_scripts(base[-1].atom, below, above, primes)
        if base[-1].role != "atom" and scripted.kind == "group":
            return [unknown("a double script", place)]
        return [*base[:-1], base[-1]._replace(atom=scripted, prose="")]

    def _unit(self, whole: bool) -> list[Mark]:
        """With `whole`, a number or an upright word is taken to its end."""
        text, place = self.take()
        if text == "{":
            return self._group(place, whole)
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
        if text.startswith(r"\begin{"):
            return self._environment(text[7:-1], place)
        spacing = self._spacing(text, place)
        return self._command(text, place) if spacing is None else spacing

    def _group(self, place: Place, whole: bool) -> list[Mark]:
        tokens = self.until("{", "}")
        if tokens is None:
            return [unknown("a brace with no partner", place)]
        if whole and not tokens and self.peek() in ("^", "_", "'"):
            return [sign("", place, "gap")]
        marks = self._inner(tokens)
        if any(mark.role in ("open", "close", "bar") for mark in marks):
            # Braces settle how bars pair, unless a delimiter's partner is outside them.
            closed = paired(marks)
            if _loose(closed) == _loose(marks):
                return closed
        return marks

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
            return [sign("", place, "column")] * (self.peek() in ("^", "_"))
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
            self.font = _font_within(self.font, known.FONT_SWITCHES[text])
            return []
        if text == r"\MoveEqLeft":
            self.option()
            return []
        return [] if text in known.SPACES else None

    def _command(self, text: str, place: Place) -> list[Mark]:
        if text in known.FONTS:
            if text == r"\operatorname":
                self.skip("*")
            return self._operand(_font_within(self.font, known.FONTS[text]))
        if text in known.TEXT_FONTS:
            tokens = self.argument()
            shown = [token for token in tokens if token.text not in (" ", r"\boldmath")]
            if [at for at, token in enumerate(shown) if token.text == "$"] == [0, len(shown) - 1]:
                inner = self._inner([token for token in tokens if token.text != "$"])
                if not any(mark.is_in(known.RELATIONS) for mark in inner):
                    return inner
            return text_of(tokens, known.TEXT_FONTS[text], place)
        if text in known.ACCENTS:
            return [Mark(accented(text, self._row(self._operand()), place))]
        if text == r"\frac":
            return [Mark(Atom("fraction", parts=(self._row(self._operand()), self._row(self._operand())), place=place))]
        if text == r"\sqrt":
            degree = self._row(self._inner(self.option()))
            return [Mark(Atom("root", parts=(self._row(self._operand()), *[degree] * bool(degree)), place=place))]
        if text in known.TRANSPARENT or text in (r"\textcolor", r"\mathcolor"):
            if text == r"\smash" or text.endswith("color"):
                self.option()
            if text.endswith("color"):
                self.argument()
            return self._operand()
        if text in _BRACES:
            marks = self._operand()
            while self.peek() in known.INVISIBLE:
                self.take()
            if self.skip(_BRACES[text]):
                self._operand()
            return marks
        if text in (r"\overset", r"\stackrel", r"\underset"):
            label = self.argument()
            script = self._row(self._inner(label))
            return [labelled(paired(self._operand()), words_of(label), script, text == r"\underset", place)]
        if text == r"\not":
            negated = known.NEGATIONS.get(self.take().text)
            return [sign(negated, place) if negated else unknown("a sign that is struck out", place)]
        if text == r"\substack":
            return [matrix_of(self._inner(self.argument()), "", place)]
        if text in (r"\xrightarrow", r"\xleftarrow"):
            self.option()
            self.argument()
            return [sign(r"\to" if "right" in text else r"\leftarrow", place)]
        # The arguments of an unknown command go with it, so that no sign in them is taken for a step.
        while text.startswith("\\") and self.peek() == "{":
            self.argument()
        what = f"the command {text}" if text.startswith("\\") else f"the character {text}"
        return [unknown(what if text else "a missing argument", place)]

    def _environment(self, name: str, place: Place) -> list[Mark]:
        body = Stream(self.until(rf"\begin{{{name}}}", rf"\end{{{name}}}") or [Token("}", place)])
        kind = name.removesuffix("*").replace("small", "")
        if kind not in known.MATRICES and kind not in known.ALIGNMENTS:
            return [unknown("a distinction of cases" if "cases" in kind else f"the environment {name}", place)]
        if re.match(r"\s*\[[tbclr]\]", body.ahead(4)) and (name.endswith("*") or "matrix" not in kind):
            body.option()
        if kind in ("array", "subarray", "alignedat"):
            body.argument()
        marks = self._inner(body.tokens[body.at :])
        if kind in known.ALIGNMENTS:
            return marks
        if kind == "array" and any(mark.is_in(known.STEPS) for mark in paired(marks)):
            return marks
        return [matrix_of(marks, known.MATRICES[kind], place)]

    def _enclosed(self, before: list[Mark], inside: list[Mark]) -> list[Mark]:
        """An environment after a brace that is never closed is a distinction of cases."""
        if before[-1].atom.text == "{" and self.peek() == r"\right" and re.match(r"\\right\s*\.", self.ahead(3)):
            return [unknown("a distinction of cases", before.pop().atom.place)]
        return inside


def _loose(marks: list[Mark]) -> int:
    return sum(mark.atom.kind == "unknown" or mark.is_sign(r"\mid", r"\parallel") for mark in marks)


def _font_within(outer: str, inner: str) -> str:
    r"""The inner font wins, but `\boldsymbol` makes another font bold."""
    other = inner if outer == r"\boldsymbol" else outer if inner == r"\boldsymbol" else ""
    if other in (r"\mathrm", r"\mathbf"):
        return r"\mathbf"
    return r"\boldsymbol" + other if other and not other.startswith(r"\boldsymbol") else other or inner
