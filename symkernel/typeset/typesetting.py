"""The layout of mathematics within a width: brackets, fractions, scripts, matrices, and what must be abridged."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symkernel.typeset.boxes import SCRIPT, Piece, Pieces, glued, overlap, piece, script_width

# How tightly printed mathematics binds. A leading minus counts as a sum, and a big operator reaches to the right.
LOGIC, RELATION, SUM, OPEN_RIGHT, PRODUCT, FRACTION, SCRIPTED, ATOM = range(8)
MOST_ROWS = 8
# Less room than this, in points, is that of a column and not of a page.
NARROW_ROOM = 200.0
_FIRST_ROWS = 5
_OVERHANG = 14
_MOST_DIGITS, _END_DIGITS = 40, 6
_BARS = {"|": (r"\lvert", r"\rvert"), r"\|": (r"\lVert", r"\rVert")}


class Math(NamedTuple):
    pieces: Pieces
    level: int


class Typesetter:
    """Its pieces fit in `room`. `abridged` collects what had to be cut, for a note to the reader."""

    def __init__(self, room: float) -> None:
        self.room = room
        self.abridged: set[str] = set()

    def whole(self, pieces: Pieces) -> Pieces:
        """One piece if that fits."""
        joined = glued(pieces)
        return [joined] if joined.width <= self.room else pieces

    def digits(self, figures: str) -> Piece:
        if len(figures) <= min(_MOST_DIGITS, self.room / 5 - 6):
            return piece(figures)
        self.abridged.add("numbers")
        return piece(
            rf"{figures[:_END_DIGITS]}\langle {len(figures) - 2 * _END_DIGITS}\rangle {figures[-_END_DIGITS:]}"
        )

    def fenced(
        self, pieces: Pieces, left: str = "(", right: str = ")", script: Piece | None = None, *, head: float = 0
    ) -> Pieces:
        """Brackets that grow cannot span a line break, so a long formula gets fixed ones.

        `head` is the width of a name that must stay on the line of the opening bracket.
        """
        inner, after = glued(pieces), script or Piece("", 0)
        if inner.width + 18 + after.width + head * (len(pieces) > 1) > self.room:
            size = "Big" if inner.tall else "big"
            opened = [*self._touching(Piece(rf"\{size}l{left}", 7), pieces[0]), *pieces[1:]]
            return [*opened[:-1], *self._touching(opened[-1], Piece(rf"\{size}r{right}{after.tex}", 7 + after.width))]
        if inner.tall:
            return [Piece(rf"\left{left} {inner.tex} \right{right}{after.tex}", inner.width + 21 + after.width, True)]
        opening, closing = _BARS.get(left, (left, right))
        tex = f"{opening}{' ' * opening[-1].isalpha()}{inner.tex}{closing}{after.tex}"
        return [Piece(tex, inner.width + (8 if left in "([" else 10) + after.width)]

    def _touching(self, first: Piece, second: Piece) -> Pieces:
        """A bracket may overhang a little, rather than stand alone at the end of a line."""
        return [glued([first, second])] if first.width + second.width <= self.room + _OVERHANG else [first, second]

    def fraction(self, above: Pieces, below: Pieces) -> Piece | None:
        top, bottom = glued(above), glued(below)
        width = max(top.width, bottom.width) + 4
        return Piece(rf"\frac{{{top.tex}}}{{{bottom.tex}}}", width, True) if width <= self.room else None

    def script(self, mark: str, pieces: Pieces) -> Piece | None:
        """A subscript or superscript, unless it is too long for one."""
        inner = glued(pieces)
        return Piece(f"{mark}{{{inner.tex}}}", script_width(inner)) if inner.width < self.room / 2 else None

    def scripted(self, base: Pieces, script: Piece) -> Pieces:
        """The base must have no script of this kind yet."""
        last = base[-1]
        if last.width + script.width > self.room:
            return self.fenced(base, script=script)
        return [*base[:-1], Piece(last.tex + script.tex, last.width + script.width - overlap(last, script), last.tall)]

    def matrix(self, rows: Sequence[Sequence[Pieces]], height: int, width: int) -> Piece:
        """Whole if it fits. Otherwise its first rows and columns, or only its size. `rows` may be just its corner."""
        shown = [[glued(cell) for cell in row] for row in (rows if height <= MOST_ROWS else rows[:_FIRST_ROWS])]
        if len(shown) == height and width <= MOST_ROWS and (small := self.small_matrix(shown)):
            return small
        for count in range(min(width, MOST_ROWS), 0, -1):
            size = sum(max(row[j].width for row in shown) + 10 for j in range(count)) + 12 + 25 * (count < width)
            if size > self.room:
                continue
            lines = [[cell.tex for cell in row[:count]] for row in shown]
            if count < width:
                lines = [[*line, r"\cdots"] for line in lines]
            if len(shown) < height:
                lines.append([r"\vdots"] * count)
            if count < width or len(shown) < height:
                self.abridged.add("matrices")
            gap = r" \\[3pt] " if any(cell.tall for row in shown for cell in row) else r" \\ "
            return Piece(rf"\begin{{pmatrix}} {gap.join(map(' & '.join, lines))} \end{{pmatrix}}", size, True)
        self.abridged.add("matrices")
        return piece(rf"(\text{{a }} {height} \times {width} \text{{ matrix}})")

    def small_matrix(self, rows: Sequence[Sequence[Piece]]) -> Piece | None:
        """In a column, a matrix that fits only in the type of scripts is set in that, rather than cut."""
        widths = [max(cell.width for cell in column) for column in zip(*rows)]
        size = sum(width * SCRIPT + 3 for width in widths) + 18
        if self.room >= NARROW_ROOM or sum(widths) + 10 * len(widths) + 12 <= self.room or size > self.room + _OVERHANG:
            return None
        gap = r" \\[3pt] " if any(cell.tall for row in rows for cell in row) else r" \\ "
        body = gap.join(" & ".join(cell.tex for cell in row) for row in rows)
        return Piece(rf"\left(\begin{{smallmatrix}} {body} \end{{smallmatrix}}\right)", size, True)
