"""What a command can mean, how long it means it, and what one use of a macro gives."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from symkernel import limits
from symkernel.tex.arguments import Input, RunawayError
from symkernel.tex.tokens import Token

TRUE, FALSE, NO_VALUE = r"\BooleanTrue", r"\BooleanFalse", r"\NoValue"
Body = tuple[str | int, ...]


class Parameter(NamedTuple):
    """`marks` are the delimiter, the two brackets, the flag, or the text that has to follow the macro's name."""

    kind: Literal["plain", "delimited", "optional", "flag", "fixed"] = "plain"
    marks: tuple[str, ...] = ()
    default: tuple[str, ...] = (NO_VALUE,)


class Macro(NamedTuple):
    """A number in the body stands for the argument with that index."""

    parameters: tuple[Parameter, ...]
    body: Body

    def applied(self, use: Token, stream: Input) -> list[Token]:
        """The body, with arguments that are taken from the stream."""
        found = (_argument(parameter, use, stream) for parameter in self.parameters)
        arguments = [argument for argument in found if argument is not None]
        stream.charge(sum(len(arguments[part]) + 1 if isinstance(part, int) else 1 for part in self.body), use)
        tokens: list[Token] = []
        for part in self.body:
            tokens += arguments[part] if isinstance(part, int) else [Token(part, use.place)]
        return tokens


class Standard(NamedTuple):
    r"""What this token means before the paper redefines it, as `\let` keeps it."""

    text: str


class Unfollowed(NamedTuple):
    """A meaning that only running TeX would tell. `why` follows the word "whose"."""

    why: str


Meaning = Macro | Standard | Unfollowed


def macro_of(parameters: list[Parameter], texts: list[str]) -> Macro:
    """In `texts`, `#1` is an argument and `##` is the `#` of an inner definition."""
    digits = list("123456789")[: sum(parameter.kind != "fixed" for parameter in parameters)]
    body: list[str | int] = []
    rest = iter(texts)
    for text in rest:
        after = next(rest, "#") if text == "#" else None
        if after is None or after == "#":
            body.append(text)
        else:
            body += [digits.index(after)] if after in digits else [text, after]
    return Macro(tuple(parameters), tuple(body))


def _argument(parameter: Parameter, use: Token, stream: Input) -> list[Token] | None:
    kind, marks, default = parameter
    if kind == "plain":
        return stream.argument(use)
    if kind == "delimited":
        return stream.until(marks, use)
    if kind == "flag":
        return [Token(TRUE if stream.accept(marks[0]) else FALSE, use.place)]
    if kind == "optional":
        if marks[0] == "{":
            given = stream.argument(use) if stream.peek() == "{" else None
        else:
            given = stream.optional(use, *marks)
        # Brackets that xparse matches in pairs can be nested in the argument.
        while given and marks[0] in "(<" and _count(given, marks[0]) > _count(given, marks[1]):
            stream.charge(len(given), use)
            given += [Token(marks[1], use.place), *stream.until(marks[1:], use)]
        return [Token(text, use.place) for text in default] if given is None else given
    if not all(stream.accept(mark) for mark in marks if mark != " "):
        raise RunawayError(use, f"{use.text} is not followed by {''.join(marks)!r}, as it is in its definition")
    return None


def _count(tokens: list[Token], text: str) -> int:
    return sum(token.text == text for token in tokens)


@dataclass
class Group:
    """A group that `may_be_argument` of an unknown command may be run never, or later, or without its braces."""

    opening: Token
    may_be_argument: bool = False
    outer_meanings: dict[str, Meaning | None] = field(default_factory=dict)


class Scopes:
    """The paper's meanings of commands. Unless `all_global`, each ends with the group in which it was given."""

    def __init__(self, all_global: bool = False) -> None:
        self.meanings: dict[str, Meaning] = {}
        self.groups: list[Group] = []
        self.all_global = all_global

    @property
    def in_argument(self) -> bool:
        return any(group.may_be_argument for group in self.groups)

    def define(self, name: str, meaning: Meaning | None, *, globally: bool = False) -> None:
        if globally or self.all_global:
            for group in self.groups:
                group.outer_meanings.pop(name, None)
        elif self.groups:
            self.groups[-1].outer_meanings.setdefault(name, self.meanings.get(name))
        self._set(name, meaning)

    def open(self, opening: Token, may_be_argument: bool = False) -> None:
        self.groups.append(Group(opening, may_be_argument))
        if len(self.groups) > limits.PAPER_DEPTH:
            what = f"{opening.place}: the nesting of braces and environments"
            limits.require(len(self.groups), limits.PAPER_DEPTH, what, "Check for a recursive macro.")

    def depth_of(self, opening: str, floor: int = 0) -> int | None:
        """How many groups are around the innermost one that this token opened, if there are at least `floor`."""
        depths = range(len(self.groups) - 1, floor - 1, -1)
        return next((depth for depth in depths if self.groups[depth].opening.text == opening), None)

    def close_to(self, depth: int) -> None:
        while len(self.groups) > depth:
            group = self.groups.pop()
            for name, outer in group.outer_meanings.items():
                changed = self.meanings.get(name) != outer
                self._set(name, outer)
                if changed and group.may_be_argument:
                    self.define(name, Unfollowed(f"definition is inside another command at {group.opening.place}"))

    def _set(self, name: str, meaning: Meaning | None) -> None:
        if meaning is None:
            self.meanings.pop(name, None)
        else:
            self.meanings[name] = meaning
