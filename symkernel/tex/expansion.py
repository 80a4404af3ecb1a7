"""A stream of tokens with the paper's macros expanded, and its definitions and conditionals acted on."""

from __future__ import annotations

import re
from collections.abc import Callable

from symkernel.tex.arguments import Input, RunawayError
from symkernel.tex.conditionals import KNOWN, Conditionals
from symkernel.tex.definitions import DEFINERS, Definitions, names_defined
from symkernel.tex.lexer import commands, opens_display, spelt
from symkernel.tex.macros import FALSE, NO_VALUE, TRUE, Macro, Meaning, Scopes, Standard, Unfollowed
from symkernel.tex.tokens import Token

_SILENT = commands(
    "relax protect xspace makeatletter makeatother long protected ignorespaces unskip empty @empty @ignoretrue"
)
_PROGRAMMING = commands(
    "csname expandafter noexpand futurelet afterassignment aftergroup catcode string meaning the loop foreach "
    "uppercase lowercase unless detokenize scantokens unexpanded expanded csuse mathpalette"
)
_CHOICE = re.compile(r"\\If(Boolean|NoValue|Value)(TF|T|F)")
_LOOKAHEAD = commands("@ifstar @ifnextchar")
_TWO_ARGUMENTS = commands("frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom overset underset stackrel")
_ONE_ARGUMENT = commands(
    "sqrt hat widehat bar overline underline tilde widetilde vec dot ddot check breve acute grave mathring "
    "mathbf mathrm mathsf mathit mathtt mathcal mathbb mathscr mathfrak bm boldsymbol pmb operatorname text mbox "
    "underbrace overbrace cancel boxed phantom hphantom vphantom smash"
)
_BRACKETS = commands("[ ]")


class Expander:
    """Its reader sets `in_mathematics`, and opens and closes the groups. `on_use` is told of each meaning it uses."""

    def __init__(self, scopes: Scopes, on_use: Callable[[Token, Meaning], None] = lambda *_: None) -> None:
        self.scopes, self.stream = scopes, Input()
        self.conditionals = Conditionals(self.stream, scopes)
        self.definitions = Definitions(self.stream, scopes, self.conditionals)
        self.in_mathematics = False
        self.in_display = False
        self.notes: list[str] = []
        self._on_use = on_use

    def take(self) -> Token | None:
        """The next token that does not expand, or nothing at the end of the file."""
        while token := self.stream.take():
            if token.text[0] != "\\":
                return token
            meaning = self.scopes.meanings.get(token.text)
            if meaning is None:
                result = self._standard(token)
            else:
                self._on_use(token, meaning)
                result = self._own(token, meaning)
            if result:
                return result
        return None

    def _own(self, token: Token, meaning: Meaning) -> Token | None:
        if isinstance(meaning, Standard):
            return self._standard(Token(meaning.text, token.place))
        if isinstance(meaning, Macro):
            obstacle = next((part for part in meaning.body if isinstance(part, str) and self._obstructs(part)), None)
            if obstacle is None:
                self.stream.put_back(meaning.applied(token, self.stream))
                return None
            self._pass_over(token, meaning)
            meaning = Unfollowed(f"definition uses {obstacle}")
        elif self.conditionals.opens(token.text):
            return self._conditional(token)
        # A style may change the look of a display in any way, and it is still a display.
        return token if token.text in _BRACKETS else unknown(token, f"whose {meaning.why}")

    def _obstructs(self, text: str) -> bool:
        """Whether only running TeX would tell what a body with this token does."""
        if text in _PROGRAMMING:
            return True
        meaning = self.scopes.meanings.get(text)
        if text.startswith(r"\if") and text != r"\iff" and not isinstance(meaning, Macro):
            return (meaning.text if isinstance(meaning, Standard) else text) not in KNOWN
        return "@" in text and len(text) > 2 and meaning is None and text not in _LOOKAHEAD and text not in _SILENT

    def _pass_over(self, use: Token, macro: Macro) -> None:
        """Forget what the macro might define. Its arguments stay, unless it may be defining them."""
        self.stream.charge(len(macro.body), use)
        if use.text not in _BRACKETS and any(opens_display(str(part)) for part in macro.body):
            self.notes.append(f"{use.place}: the definition of {use.text} cannot be followed, so its display is lost.")
        if not any(part in DEFINERS for part in macro.body):
            return
        try:
            texts = [token.text for token in macro.applied(use, self.stream)]
        except RunawayError:
            texts = [str(part) for part in macro.body]
        for name in names_defined(texts):
            self.definitions.give_up(name, use)

    def _standard(self, token: Token) -> Token | None:
        text, stream = token.text, self.stream
        if text in DEFINERS:
            self.definitions.read(token)
        elif text in (r"\else", r"\fi"):
            self.conditionals.branch(token)
        elif self.conditionals.opens(text):
            return self._conditional(token)
        elif text in (r"\begin", r"\end") and stream.peek() == "{":
            self._replace(token, [Token(f"{text}{{{self.written_out(stream.argument(token))}}}", token.place)])
        elif text == r"\ensuremath":
            dollar = [] if self.in_mathematics else [Token("$", token.place)]
            self._replace(token, [*dollar, *(stream.argument(token) or [Token(" ", token.place)]), *dollar])
        elif text == r"\mathchoice":
            styles = [stream.argument(token) for _ in range(4)]
            self._replace(token, _braced(styles[0], token))
        elif text in _LOOKAHEAD:
            sought = "*" if text == r"\@ifstar" else spelt(stream.argument(token))
            yes, no = stream.argument(token), stream.argument(token)
            found = stream.accept("*") if text == r"\@ifstar" else stream.peek() == sought.replace(r"\bgroup", "{")
            self._replace(token, yes if found else no)
        elif choice := _CHOICE.fullmatch(text):
            return self._choose(token, *choice.groups())
        elif text == r"\expandafter":
            return self._pass_over_expandafter(token)
        elif text in (r"\string", r"\noexpand", r"\meaning", r"\show") and stream.peek().startswith("\\"):
            stream.single(token)
            return token
        elif text not in _SILENT:
            if self.in_display and (text in _ONE_ARGUMENT or text in _TWO_ARGUMENTS):
                self._brace_arguments(token)
            return token
        return None

    def _replace(self, token: Token, tokens: list[Token]) -> None:
        self.stream.charge(len(tokens), token)
        self.stream.put_back(tokens)

    def _conditional(self, token: Token) -> Token | None:
        return None if self.conditionals.begin(token, self.in_mathematics) else token

    def _choose(self, token: Token, test: str, branches: str) -> Token | None:
        """Act on one of xparse's tests of an argument."""
        value = spelt(self.stream.argument(token))
        bodies = {branch: self.stream.argument(token) for branch in branches}
        if test == "Boolean" and value not in (TRUE, FALSE):
            return token
        passes = value == TRUE if test == "Boolean" else (value == NO_VALUE) == (test == "NoValue")
        self._replace(token, bodies.get("T" if passes else "F", []))
        return None

    def _pass_over_expandafter(self, token: Token) -> Token:
        """A definition after it is taken apart from what it seems to say, so its name is given up."""
        if self.stream.peek() in DEFINERS and self.stream.peek() != r"\global":
            definer = self.stream.single(token)
            while self.stream.accept(r"\expandafter") or self.stream.accept("*"):
                pass
            if self.stream.accept(r"\csname"):
                name = "\\" + self.written_out(self.stream.until((r"\endcsname",), token))
            else:
                name = spelt(self.stream.argument(token))
            self.definitions.give_up(name, token)
            # The rest is read as the definition of a name that no paper can spell.
            self._replace(token, [definer, Token("\\ unnamed", token.place)])
        return token

    def _brace_arguments(self, command: Token) -> None:
        r"""In `\frac\a\b` each macro is a whole argument, which its expansion would no longer show."""
        tokens: list[Token] = []
        if command.text == r"\sqrt" and (degree := self.stream.optional(command)) is not None:
            tokens += [Token("[", command.place), *degree, Token("]", command.place)]
        for left in range(2 if command.text in _TWO_ARGUMENTS else 1, 0, -1):
            ahead = self.stream.peek()
            meaning = self.scopes.meanings.get(ahead)
            is_whole = isinstance(meaning, Macro) and all(each.kind == "optional" for each in meaning.parameters)
            if is_whole or (left == 2 and ahead == "{"):
                tokens += _braced(self.stream.argument(command), command)
            elif left == 2 and ahead != "[":
                tokens.append(self.stream.single(command))
        self._replace(command, tokens)

    def written_out(self, tokens: list[Token]) -> str:
        """The name of a file or an environment, in which macros without parameters may stand."""
        done, rest = [], tokens[::-1]
        while rest:
            token = rest.pop()
            meaning = self.scopes.meanings.get(token.text)
            if isinstance(meaning, Macro) and not meaning.parameters:
                rest += meaning.applied(token, self.stream)[::-1]
            else:
                done.append(token)
        return spelt(done)


def unknown(token: Token, remark: str) -> Token:
    """A command that no table has, whose name says what is wrong."""
    return Token(f"{token.text.replace('{', ' ').replace('}', '')} ({remark})", token.place)


def _braced(tokens: list[Token], owner: Token) -> list[Token]:
    return [Token("{", owner.place), *tokens, Token("}", owner.place)]
