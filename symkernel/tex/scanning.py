"""Reads tokens into marks, as TeX would set them."""

from __future__ import annotations

import re

from symkernel.tex import commands as known
from symkernel.tex.annotations import accented, labelled, with_scripts
from symkernel.tex.atoms import ROUND, Atom, Row
from symkernel.tex.boxes import matrix_of, text_of
from symkernel.tex.fences import paired, row_from
from symkernel.tex.marks import SPACING, Mark, sign, unknown
from symkernel.tex.prose import link_of
from symkernel.tex.stream import Stream, words_of
from symkernel.tex.symbols import Symbols, font_within
from symkernel.tex.tokens import Place, Token

DEEPEST = 40
GAP = 10  # Space of this many eighteenths of a quad may part two formulas.
_BRACES = {r"\underbrace": "_", r"\underbracket": "_", r"\overbrace": "^", r"\overbracket": "^"}
_REFERENCES = known.commands("ref eqref cref Cref autoref cite citep citet")
_INFIXES = known.commands("over choose atop")


class TooDeepError(Exception):
    """The mathematics is nested more deeply than any that is meant to be read."""


class Scanner(Symbols):
    def __init__(self, tokens: list[Token], font: str = "", depth: int = 0) -> None:
        super().__init__(tokens, font)
        self.depth = depth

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
        if text.startswith(r"\begin{"):
            return self._environment(text[7:-1], place)
        marks = self.symbol(text, place, whole)
        return self._command(text, place) if marks is None else marks

    def _group(self, place: Place, whole: bool) -> list[Mark]:
        tokens = self.until("{", "}")
        if tokens is None:
            return [unknown("a brace with no partner", place)]
        if whole and not tokens and self.peek() in ("^", "_", "'"):
            return [unknown("a script on nothing", place)]
        marks = self._inner(tokens)
        if any(mark.role in ("open", "close", "bar") for mark in marks):
            # Braces settle how bars pair, unless a delimiter's partner is outside them.
            closed = paired(marks)
            if _loose(closed) == _loose(marks):
                return closed
        return marks

    def _command(self, text: str, place: Place) -> list[Mark]:
        if text in known.FONTS:
            if text == r"\operatorname":
                self.skip("*")
            return self._operand(font_within(self.font, known.FONTS[text]))
        if text in known.TEXT_FONTS:
            return self._text(known.TEXT_FONTS[text], place)
        if text in _REFERENCES:
            self.option()
            self.argument()
            return [unknown("a reference", place)._replace(prose="(see a reference)")]
        if text == r"\mathchoice":
            display, *_ = (self.argument() for _ in range(4))
            return self._inner(display)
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

    def _text(self, font: str, place: Place) -> list[Mark]:
        r"""Mathematics inside `\text` has no steps. After the word `for` it is kept, since it may be a range."""
        tokens = self.argument()
        dollars = [at for at, token in enumerate(tokens) if token.text == "$"]
        if len(dollars) == 2 and not words_of(tokens[dollars[1] + 1 :]).strip(" .,)"):
            before, after = words_of(tokens[: dollars[0]]).strip(), words_of(tokens[dollars[1] + 1 :]).strip()
            switches = [token for token in tokens[: dollars[0]] if token.text == r"\boldmath"]
            inner = self._inner(switches + tokens[dollars[0] + 1 : dollars[1]])
            if link_of(before) == "for":
                row = self._row([sign(r"\forall", place), *inner])
                return [sign("", place, "gap"), Mark(Atom("fenced", ROUND, parts=(row,), place=place))]
            if not before and not after and not any(mark.is_in(known.RELATIONS) for mark in inner):
                return inner
        return text_of(tokens, font, place)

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
