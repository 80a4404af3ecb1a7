"""Finds the displays among a paper's expanded tokens, and keeps track of its groups on the way."""

from __future__ import annotations

from dataclasses import dataclass, field

from symkernel.errors import InputError
from symkernel.tex.arguments import RunawayError
from symkernel.tex.expansion import Expander, unknown
from symkernel.tex.lexer import ENVIRONMENTS, PARAGRAPH, commands, environment_of, opens_display, spelt
from symkernel.tex.tokens import Display, Token

_TEXT = commands("text textrm textit textbf textsf texttt textup textnormal mbox hbox intertext shortintertext tag")
_HEADINGS = commands("chapter section subsection subsubsection paragraph")
_SIGNS = ("=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\ne", r"\neq", r"\preceq", r"\succeq", r"\approx")
_SYNONYMS = {
    r"\bgroup": "{",
    r"\egroup": "}",
    **{rf"\{name}": rf"\begin{{{name}}}" for name in ENVIRONMENTS},
    **{rf"\end{name}": rf"\end{{{name}}}" for name in ENVIRONMENTS},
}
# Braces after these are run once, where they stand.
_PLAIN = _HEADINGS | commands(
    r"par \ ] ) noindent item maketitle label ref eqref cite emph textbf textit footnote smallskip medskip bigskip "
    "newpage clearpage appendix centering small footnotesize normalsize allowdisplaybreaks"
)


@dataclass
class _Open:
    """`depth` is that of its group. `words` are those of the groups of text in it, each with its state of `$`."""

    opening: Token
    closing: str
    environment: str
    depth: int
    tokens: list[Token] = field(default_factory=list)
    words: list[tuple[int, bool]] = field(default_factory=list)
    fault: str = ""


class Finder:
    """It is given each expanded token in turn. While `quiet`, as in a package, nothing opens a display."""

    def __init__(self, expander: Expander) -> None:
        self.displays: list[Display] = []
        self.inline: list[Display] = []
        self.quiet = False
        self._expander, self._stream, self._scopes = expander, expander.stream, expander.scopes
        self._notes = expander.notes
        self._formula: list[Token] = []
        self._open: _Open | None = None
        self._after_command = False

    def read(self, token: Token) -> None:
        text = token.text
        if self._formula:
            self._formula.append(token)
        if text[0] not in "\\{}$":
            if self._open:
                self._open.tokens.append(token)
            elif text not in " *":
                self._after_command = text == "]"
            return
        if text in _SYNONYMS:
            token = Token(_SYNONYMS[text], token.place)
        if self._open:
            self._inside(token, self._open)
        else:
            self._outside(token)

    def spoil(self, fault: str) -> bool:
        """Whether a display is open, which is then not to be read."""
        if self._open:
            self._open.fault = self._open.fault or fault
        return self._open is not None

    def end_piece(self) -> None:
        """Nothing stays open past a piece of mathematics in Markdown."""
        if self._open:
            self.spoil(f"{self._open.opening.text} is never closed")
            self._close(self._open)
        self._scopes.close_to(0)
        self._expander.in_mathematics, self._formula = False, []

    def end_paper(self) -> None:
        if self._open:
            opening, closing = self._open.opening, self._open.closing
            raise InputError(f"{opening.place}: the display that opens here is never closed. Add its {closing}.")
        for group in self._scopes.groups:
            if group.opening.text == "{":
                raise InputError(f"{group.opening.place}: a brace that opens here is never closed. Add its }}.")

    def _outside(self, token: Token) -> None:
        text, expander = token.text, self._expander
        after_command, self._after_command = self._after_command, False
        if text == "$" and not expander.in_mathematics and self._second_dollar():
            self._begin(Token("$$", token.place))
        elif text in ("$", r"\(", r"\)", PARAGRAPH):
            expander.in_mathematics = not expander.in_mathematics if text == "$" else text == r"\("
            if self._formula and text != PARAGRAPH and not self.quiet:
                self.inline.append(Display("equation", tuple(self._formula[1:-1]), self._formula[0].place))
            self._formula = [token] if expander.in_mathematics else []
        elif opens_display(text):
            self._begin(token)
        elif text == "{":
            self._scopes.open(token, after_command)
        elif text == r"\begingroup" or text.startswith(r"\begin{"):
            self._scopes.open(token)
        elif opening := _opening_of(text):
            if (depth := self._scopes.depth_of(opening)) is not None:
                self._after_command = self._scopes.groups[depth].may_be_argument
                self._note_braces(depth + 1)
                self._scopes.close_to(depth)
            elif not self.quiet and (text == "}" or opens_display(opening)):
                self._notes.append(f"{token.place}: this {text} closes nothing.")
        else:
            self._after_command = text not in _PLAIN

    def _note_braces(self, depth: int) -> None:
        for group in self._scopes.groups[depth:]:
            if group.opening.text == "{" and not self.quiet:
                self._notes.append(f"{group.opening.place}: a brace that opens here is never closed.")

    def _second_dollar(self) -> bool:
        token = self._stream.take()
        if token and token.text != "$":
            self._stream.put_back([token])
        return token is not None and token.text == "$"

    def _begin(self, opening: Token) -> None:
        if self.quiet:
            return
        name = environment_of(opening.text) or "equation"
        closing = {"$$": "$$", r"\[": r"\]"}.get(opening.text) or opening.text.replace("begin", "end", 1)
        self._open = display = _Open(opening, closing, name, len(self._scopes.groups))
        self._scopes.open(opening)
        self._formula = []
        self._expander.in_mathematics = self._expander.in_display = True
        self._stream.stops = (closing, PARAGRAPH, r"\end{document}")
        for kind in ENVIRONMENTS[name]:
            argument = self._stream.optional(opening) if kind == "o" else self._stream.argument(opening)
            if name == "empheq" and kind == "m":
                display.environment = spelt(argument or []).partition("=")[0].rstrip("*")
        if name in ("displaymath", "xalignat", "xxalignat"):
            display.environment = "equation" if name == "displaymath" else "alignat"

    def _inside(self, token: Token, display: _Open) -> None:
        if display.environment == "gather" and environment_of(token.text) == "align" and _is_row(token, display):
            token = Token(token.text.partition("{")[0] + "{aligned}", token.place)
        text, scopes, expander = token.text, self._scopes, self._expander
        if text == "$" and display.closing == "$$" and not display.words and self._second_dollar():
            text = "$$"
        opening = _opening_of(text)
        depth = scopes.depth_of(opening, display.depth + 1) if opening else None
        ended = "equation" if text == r"\]" else environment_of(opening)
        if text == display.closing or (ended == display.environment and display.closing != "$$"):
            self._close(display)
        elif text == PARAGRAPH and display.closing != "$$":
            display.tokens.append(Token(" ", token.place))
        elif opens_display(text) or text in (PARAGRAPH, *_HEADINGS) or (depth is None and environment_of(opening)):
            self.spoil(f"{display.opening.text} is not closed before the {text} of line {token.place.line}")
            self._close(display)
            self._outside(token)
        else:
            if opening and depth is None:
                self.spoil(f"a {text} on line {token.place.line} closes nothing")
            elif depth is not None:
                self._check_closed(depth + 1)
                scopes.close_to(depth)
                while display.words and display.words[-1][0] >= depth:
                    expander.in_mathematics = display.words.pop()[1]
            elif text in ("{", r"\begingroup") or text.startswith(r"\begin{"):
                if text == "{" and display.tokens and display.tokens[-1].text in _TEXT:
                    display.words.append((len(scopes.groups), expander.in_mathematics))
                    expander.in_mathematics = False
                scopes.open(token)
            elif text in ("$", r"\(", r"\)") and display.words:
                expander.in_mathematics = not expander.in_mathematics
            elif text.startswith(r"\if") and text != r"\iff" and expander.conditionals.in_doubt:
                self.spoil(f"what it shows depends on {text}")
            if text not in (r"\begingroup", r"\endgroup"):
                display.tokens.append(token)

    def _check_closed(self, depth: int) -> None:
        for group in self._scopes.groups[depth:]:
            name = "a brace" if group.opening.text == "{" else group.opening.text
            self.spoil(f"{name} on line {group.opening.place.line} is never closed")

    def _close(self, display: _Open) -> None:
        self._check_closed(display.depth + 1)
        self._scopes.close_to(display.depth)
        self._open, self._stream.stops = None, ()
        self._expander.in_mathematics = self._expander.in_display = False
        tokens = display.tokens
        if display.fault:
            self._notes.append(f"{display.opening.place}: this display is not read, as {display.fault}.")
            tokens = _spoiled(display)
        if spelt(tokens):
            self.displays.append(Display(display.environment, tuple(tokens), display.opening.place))

    def recover(self, error: RunawayError) -> None:
        """Go on after an argument without an end, if the end of a display shows where."""
        if not self.spoil(error.fault):
            raise error


def _is_row(token: Token, display: _Open) -> bool:
    """Whether this `align` is a row of the `gather` around it, as amsmath allows, and not the next display."""
    before = next((earlier.text for earlier in reversed(display.tokens) if earlier.text != " "), r"\\")
    return token.text.startswith(r"\end") or before in (r"\\", "]")


def _opening_of(text: str) -> str:
    if text.startswith(r"\end{"):
        return text.replace("end", "begin", 1)
    return {"}": "{", r"\endgroup": r"\begingroup"}.get(text, "")


def _spoiled(display: _Open) -> list[Token]:
    """Its signs outside braces, with an unknown command on each side, so that its steps are reported as unread."""
    place = display.opening.place
    signs, depth = [], 0
    for token in display.tokens:
        depth = max(0, depth + (token.text == "{") - (token.text == "}"))
        if depth == 0 and token.text in _SIGNS:
            signs.append(token)
    side = unknown(Token(r"\unreadable", place), display.fault)
    return [side, *(token for sign in signs or [Token("=", place)] for token in (sign, side))]
