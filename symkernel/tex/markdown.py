"""The mathematics in Markdown: its displays, its inline formulas and its definitions of macros."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from symkernel.tex.lexer import ENVIRONMENTS, Line

_DISPLAY = rf"(?:{'|'.join(ENVIRONMENTS)})\*?"
_DEFINER = r"\\(?:(?:re)?newcommand|providecommand|g?def|let|Declare[A-Za-z]+|newenvironment)(?![A-Za-z])"
_MARK = re.compile(
    rf"(?P<definition>^[ ]*(?:- )?(?={_DEFINER}))|(?P<code>`+)|(?P<hidden><!--|<(?:pre|code|script|style)\b)"
    rf"|(?P<display>\$\$|\\\[|\\begin\{{(?:{_DISPLAY}|aligned|gathered|split)\}})|(?P<inline>\$|\\\()|\\.",
    re.MULTILINE,
)
_BLANK_LINE = re.compile(r"\n[ \t>]*(?=\n|\Z)")
_INLINE = re.compile(rf"(?:\s*(?={_DEFINER})(?:\\.|[^\\$])*+|(?!\s)(?:\\.|[^\\$`])++(?<!\s))\$(?!\d)", re.DOTALL)
_WHOLE = re.compile(rf"\s*\\begin\{{({_DISPLAY})\}}(?:(?!\\end\{{\1\}}).)*+\\end\{{\1\}}[\s.,;]*", re.DOTALL)
_ENDED = re.compile(r"\\end\{[A-Za-z*]+\}[\s>]*\Z")
_INNER = re.compile(r"\\(begin|end)\{(align|eqnarray|gather|alignat|equation|multline)\*?\}")
_PREFIX = re.compile(r"(?:[ \t>]|[-*+] |\d+[.)] )*")
_PROSE = re.compile(
    r"\{(prf:\w+|admonition|note|tip|hint|important|warning|caution|attention|seealso|dropdown|toggle|margin|sidebar"
    r"|exercise|solution)\}"
)
_DEEPEST_DIRECTIVE = 3
_LONGEST_PREFIX = 200
_INNER_NAMES = {"align": "aligned", "eqnarray": "aligned", "alignat": "alignedat"}


class Piece(NamedTuple):
    """Lines of LaTeX, and the tokens that are to stand around them."""

    lines: list[Line]
    opening: str = ""
    closing: str = ""


def pieces_in(lines: Sequence[Line], notes: list[str]) -> Iterator[Piece]:
    """The pieces in their order. What looks like a display and is passed over gets a note."""
    return _Text(lines, notes).pieces() if lines else iter(())


def _with_blocks(lines: list[str]) -> tuple[str, list[Token]]:
    """A directive of MyST that holds prose, such as a theorem, is fenced as code is. Its fences are blanked out."""
    parser = MarkdownIt("commonmark").disable("inline")
    blocks = parser.parse("\n".join(lines))
    for _ in range(_DEEPEST_DIRECTIVE):
        if not (fences := [(own.markup, own.map) for own in blocks if own.map and _PROSE.match(own.info.strip())]):
            break
        for markup, (first, last) in fences:
            for index in (first, last - 1):
                lines[index] = lines[index].partition(markup)[0].ljust(len(lines[index]))
        blocks = parser.parse("\n".join(lines))
    return "\n".join(lines), blocks


class _Text:
    """The library finds the blocks of code. It knows no mathematics, for which the text is searched here."""

    def __init__(self, lines: Sequence[Line], notes: list[str]) -> None:
        self._lines, self._notes = lines, notes
        self._text, blocks = _with_blocks([text.replace("\r", " ") for _, text in lines])
        self._starts = [0, *accumulate(len(text) + 1 for _, text in lines)]
        self._breaks = [*(match.start() for match in _BLANK_LINE.finditer(self._text)), len(self._text)]
        self._absent: set[str] = set()
        code = [(block, block.map) for block in blocks if block.type in ("fence", "code_block") and block.map]
        self._code = {index: (block, span[0], span[1]) for block, span in code for index in range(*span)}
        self._fences = [self._starts[span[0]] for block, span in code if block.type == "fence"] + [len(self._text)]

    def pieces(self) -> Iterator[Piece]:
        at = 0
        while mark := _MARK.search(self._text, at):
            piece, index = None, self._index(mark.start())
            if index in self._code:
                piece, at = self._block(index)
            elif mark.lastgroup == "display":
                piece, at = self._displayed(mark)
            elif mark.lastgroup in ("inline", "definition"):
                piece, at = self._undisplayed(mark)
            else:
                at = self._past(mark)
            if piece and piece.lines:
                yield piece

    def _index(self, position: int) -> int:
        return bisect_right(self._starts, position) - 1

    def _paragraph_end(self, position: int) -> int:
        return min(ends[bisect_left(ends, position)] for ends in (self._breaks, self._fences))

    def _find(self, closing: str, start: int) -> int:
        """Where it next stands, or -1. A failure is kept, so that no search to the end is made twice."""
        found = -1 if closing in self._absent else self._text.find(closing, start)
        if found < 0:
            self._absent.add(closing)
        return found

    def _block(self, index: int) -> tuple[Piece | None, int]:
        block, first, last = self._code[index]
        if block.type == "code_block" and "$$" in block.content:
            self._notes.append(f"{self._lines[first][0]}: this indented block is code, so its $$ is not read.")
        if block.info.split()[:1] not in (["math"], ["{math}"]):
            return None, self._starts[last]
        inside = zip(self._lines[first + 1 : last], block.content.removesuffix("\n").split("\n"))
        lines = [(place, text) for (place, _), text in inside if not re.match(r"\s*:\w+:", text)]
        return _display(lines), self._starts[last]

    def _past(self, mark: re.Match[str]) -> int:
        """The end of the code span, the comment or the escaped character."""
        if mark.lastgroup == "code":
            closing = re.compile(f"(?<!`){mark[0]}(?!`)").search(
                self._text, mark.end(), self._paragraph_end(mark.end())
            )
            return (closing or mark).end()
        if mark.lastgroup == "hidden":
            return max(mark.end(), self._find("-->" if mark[0] == "<!--" else f"</{mark[0][1:]}", mark.end()))
        return mark.end()

    def _undisplayed(self, mark: re.Match[str]) -> tuple[Piece | None, int]:
        """Inline mathematics, or a definition on lines of its own as Pandoc allows."""
        start, limit = mark.end(), self._paragraph_end(mark.end())
        if mark.lastgroup == "inline":
            closed = _INLINE.match(self._text, start, limit) if mark[0] == "$" else None
            end = closed.end() - 1 if closed else self._find(r"\)", start) if mark[0] != "$" else -1
            if not 0 <= end < limit:
                return None, start
            return Piece(self._between(start, end), r"\(", r"\)"), end + len(mark[0])
        depth, end = 0, len(self._text)
        for sign in re.compile(r"\\.|[{}\n]").finditer(self._text, start):
            depth += (sign[0] == "{") - (sign[0] == "}")
            if sign[0] == "\n" and (depth <= 0 or sign.start() >= limit):
                end = sign.start()
                break
        return Piece(self._between(start, end)), end

    def _displayed(self, mark: re.Match[str]) -> tuple[Piece | None, int]:
        text, opening, start = self._text, mark[0], mark.end()
        closing = {"$$": "$$", r"\[": r"\]"}.get(opening) or opening.replace("begin", "end", 1)
        found, limit = self._find(closing, start), self._paragraph_end(start)
        end = found + len(closing)
        is_environment = opening.startswith(r"\begin")
        if found > limit and not is_environment:
            # Past a blank line it may as well open the next display, unless it ends a paragraph or an environment.
            ends = not text[end : self._paragraph_end(end)].strip() or _ENDED.search(text, limit, found)
            if opening != "$$" or not ends or found > self._fences[bisect_left(self._fences, start)]:
                found = -1
        if found >= 0:
            return _display(self._between(mark.start(), end) if is_environment else self._between(start, found)), end
        if opening == r"\[" or text[self._starts[self._index(start)] : mark.start()].strip(" \t>"):
            return None, start
        return Piece(self._between(start, limit), r"\["), limit

    def _between(self, start: int, end: int) -> list[Line]:
        """The lines after the first lose as many marks of quotation as it has. Any further `>` is a sign."""
        first = self._index(start)
        head = self._starts[first]
        quotes = _PREFIX.match(self._text, head, min(start, head + _LONGEST_PREFIX))
        prefix = re.compile(rf"(?:[ \t]*>){{0,{quotes[0].count('>') if quotes else 0}}}")
        texts = self._text[start:end].split("\n")
        return [
            (self._lines[first + count][0], prefix.sub("", text, count=1) if count else text)
            for count, text in enumerate(texts)
        ]


def _display(lines: list[Line]) -> Piece:
    """MathJax lets a display environment stand inside `$$`, which LaTeX does not."""
    if _WHOLE.fullmatch("\n".join(text for _, text in lines)):
        return Piece(lines)

    def inner(match: re.Match[str]) -> str:
        return rf"\{match[1]}{{{_INNER_NAMES.get(match[2], 'gathered')}}}"

    return Piece([(place, _INNER.sub(inner, text)) for place, text in lines], r"\[", r"\]")
