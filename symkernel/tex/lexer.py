"""Lines of LaTeX as tokens, without comments and verbatim text."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache

from pylatexenc.latexwalker import LatexWalker
from pylatexenc.macrospec import LatexContextDb

from symkernel.errors import InputError
from symkernel.tex.tokens import Place, Token

Line = tuple[Place, str]
PARAGRAPH = r"\par"
# The environment of each display has these arguments before its mathematics: `o` is optional, and `m` is not.
ENVIRONMENTS = {
    **dict.fromkeys(("equation", "displaymath", "align", "flalign", "gather", "multline", "eqnarray"), ""),
    **dict.fromkeys(("alignat", "xalignat", "xxalignat"), "m"),
    **dict.fromkeys(("IEEEeqnarray", "empheq"), "om"),
    "dmath": "o",
}
VERBATIM = frozenset(
    {"verbatim", "Verbatim", "BVerbatim", "LVerbatim", "spverbatim", "semiverbatim", "alltt", "lstlisting", "minted"}
    | {"comment", "filecontents", "tcblisting", "pycode", "luacode", "sageblock", "CCSXML"}
)

_PIECE = re.compile(r"(?P<command>\\(?:[A-Za-z@]+|.?))|(?P<comment>%)|(?P<space>\s+)|[^\\%\s]+")
_ENVIRONMENT = re.compile(r"\s*\{([\w*@ .:-]+)\}")
_BRACED = r"\{(?:[^{}]|\{[^{}]*\})*+\}"
_DELIMITED = r"(?P<mark>[^\sA-Za-z{}\\]).*?(?P=mark)"
_OPTIONS = r"(?:\[[^][]*\])?"
_VERBATIM_ARGUMENTS = {
    r"\verb": re.compile(r"\*?(?P<mark>[^\s}\\]).*?(?P=mark)"),
    r"\Verb": re.compile(rf"\*?{_OPTIONS}{_DELIMITED}"),
    r"\lstinline": re.compile(rf"{_OPTIONS}(?:{_BRACED}|{_DELIMITED})"),
    r"\mintinline": re.compile(rf"{_OPTIONS}{_BRACED}(?:{_BRACED}|{_DELIMITED})"),
    r"\url": re.compile(_BRACED),
    r"\href": re.compile(_BRACED),
}
_LONGEST_VERBATIM_ARGUMENT = 2_000


def tokens_in(lines: Iterable[Line], verbatim: Container[str] = VERBATIM) -> Iterator[Token]:
    """A blank line gives `PARAGRAPH`. Lines are read only on demand, as a paper may add to `verbatim` as it goes."""
    unended: Token | None = None
    for place, line in lines:
        if unended is None and not line.strip():
            yield Token(PARAGRAPH, place)
            continue
        at, skips_space = 0, True
        while True:
            if unended is not None:
                end = unended.text.replace("begin", "end", 1)
                if (found := line.find(end, at)) < 0:
                    break
                at, unended = found + len(end), None
            piece = _PIECE.match(line, at)
            if piece is None or piece.lastgroup == "space":
                if not skips_space:
                    yield Token(" ", place)
                if piece is None:
                    break
                at, skips_space = piece.end(), True
            elif piece.lastgroup == "comment":
                break
            elif piece.lastgroup == "command":
                text, at = _command(piece[0]), piece.end()
                skips_space = text[-1].isalpha() or text[-1] == " "
                if text in (r"\begin", r"\end") and (name := _ENVIRONMENT.match(line, at)):
                    opens, at, skips_space = text == r"\begin", name.end(), False
                    text = f"{text}{{{name[1]}}}"
                    # Before a closing brace it is the body of a definition, and opens nothing yet.
                    if opens and name[1].rstrip("*") in verbatim and not line.startswith("}", at):
                        unended = Token(text, place)
                        continue
                elif (pattern := _VERBATIM_ARGUMENTS.get(text)) and (
                    argument := pattern.match(line, at, at + _LONGEST_VERBATIM_ARGUMENT)
                ):
                    at, skips_space = argument.end(), False
                    yield from (Token(part, place) for part in (text, "{", "}"))
                    continue
                yield Token(text, place)
            else:
                at, skips_space = piece.end(), False
                for character in piece[0]:
                    yield Token(character, place)
    if unended is not None:
        raise InputError(f"{unended.place}: {unended.text} is never ended. Add its \\end.")


@lru_cache(maxsize=4096)
def _command(piece: str) -> str:
    """The library sees one command at a time: on a whole file it copies the rest of the text at each environment.

    It has no category codes, so names with `@` do not go through it. They are read as under `\\makeatletter`.
    """
    if "@" in piece:
        return piece
    if not piece[1:].strip():
        return "\\ "
    token = LatexWalker(piece, latex_context=LatexContextDb()).get_token(0, environments=False)
    return f"\\{token.arg}" if token.tok == "macro" else str(token.arg)


def environment_of(text: str) -> str:
    r"""The name in `\begin{name}` or `\end{name}`, without a star. Any other token has none."""
    return text.partition("{")[2][:-1].rstrip("*") if text.startswith((r"\begin{", r"\end{")) else ""


def opens_display(text: str) -> bool:
    return text == r"\[" or (text.startswith(r"\begin{") and environment_of(text) in ENVIRONMENTS)


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def spelt(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens).strip()
