"""The parameters of a macro, as its definition spells them."""

from __future__ import annotations

from symkernel.tex.arguments import Input
from symkernel.tex.lexer import spelt
from symkernel.tex.macros import Parameter
from symkernel.tex.tokens import Token

BRACKETS = ("[", "]")


def parameters_of_def(pattern: list[str]) -> list[Parameter] | None:
    r"""The parameters of a `\def`, such as `(#1,#2)`."""
    pieces: list[list[str]] = [[]]
    rest = iter(pattern)
    for text in rest:
        if text != "#":
            pieces[-1].append(text)
        elif next(rest, "") == str(len(pieces)):
            pieces.append([])
        else:
            return None
    fixed = [Parameter("fixed", tuple(pieces[0]))] if pieces[0] else []
    return fixed + [Parameter("delimited", tuple(piece)) if piece else Parameter() for piece in pieces[1:]]


def parameters_of_xparse(specification: list[Token], command: Token) -> list[Parameter] | None:
    """The parameters of xparse, unless one is of a rare kind."""
    stream = Input()
    stream.put_back(specification)
    parameters = []
    while stream.peek():
        letter = stream.single(command).text
        if letter == "m":
            parameters.append(Parameter())
        elif letter in ("s", "t"):
            parameters.append(Parameter("flag", ("*" if letter == "s" else spelt(stream.argument(command)),)))
        elif letter.lower() in ("o", "d", "r", "g"):
            marks = {"o": BRACKETS, "g": ("{", "}")}.get(letter.lower())
            parameter = Parameter("optional", marks or (stream.single(command).text, stream.single(command).text))
            if letter.isupper():
                parameter = parameter._replace(default=tuple(token.text for token in stream.argument(command)))
            parameters.append(parameter)
        elif letter != "+":
            return None
    return None if any("#" in parameter.default for parameter in parameters) else parameters
