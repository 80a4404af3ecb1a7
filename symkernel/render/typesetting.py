"""The layout of mathematics within a width: brackets, fractions, scripts, matrices, and what must be abridged."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symkernel.render.boxes import SCRIPT, Piece, Pieces, glued, piece

_MOST_DIGITS = 40
_MOST_ROWS = 8


class Typesetter:
    """No piece that it makes is wider than `room`. `abridged` collects what had to be cut, for a note to the reader."""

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
        return piece(rf"{figures[:6]}\langle {len(figures) - 12}\rangle {figures[-6:]}")

    def fenced(self, pieces: Pieces, left: str = "(", right: str = ")", script: Piece | None = None) -> Pieces:
        """Brackets that grow cannot span a line break, so a long formula gets fixed ones."""
        inner, after = glued(pieces), script or Piece("", 0)
        if inner.width + 18 + after.width > self.room:
            return [Piece(rf"\bigl{left}", 7), *pieces, Piece(rf"\bigr{right}{after.tex}", 7 + after.width)]
        if inner.tall:
            return [Piece(rf"\left{left} {inner.tex} \right{right}{after.tex}", inner.width + 21 + after.width, True)]
        opening, closing = (
            (r"\lvert", r"\rvert") if left == "|" else (r"\lVert", r"\rVert") if left == r"\|" else (left, right)
        )
        tex = f"{opening}{' ' * opening[-1].isalpha()}{inner.tex}{closing}{after.tex}"
        return [Piece(tex, inner.width + 10 + after.width)]

    def fraction(self, above: Pieces, below: Pieces) -> Piece | None:
        top, bottom = glued(above), glued(below)
        width = max(top.width, bottom.width) + 6
        return Piece(rf"\frac{{{top.tex}}}{{{bottom.tex}}}", width, True) if width <= self.room else None

    def script(self, mark: str, pieces: Pieces) -> Piece | None:
        """A subscript or superscript, unless it is too long for one."""
        inner = glued(pieces)
        return Piece(f"{mark}{{{inner.tex}}}", inner.width * SCRIPT + 1) if inner.width < self.room / 2 else None

    def scripted(self, base: Pieces, script: Piece) -> Pieces:
        last = base[-1]
        if last.width + script.width > self.room:
            return self.fenced(base, script=script)
        is_taken = (
            re.search(rf"(\{script.tex[0]}(\{{.*\}}|\\?\w+)|')(\s*[_^](\{{.*\}}|\\?\w+))?$", last.tex)
            and last.tex[-1] != ")"
        )
        tex = f"{{{last.tex}}}" if is_taken else last.tex
        return [*base[:-1], Piece(tex + script.tex, last.width + script.width, last.tall)]

    def matrix(self, rows: Sequence[Sequence[Pieces]]) -> Piece:
        """Whole if it fits. Otherwise its first rows and columns, or only its size."""
        cells = [[glued(cell) for cell in row] for row in rows]
        height, width = len(cells), len(cells[0])
        shown = cells if height <= _MOST_ROWS else cells[: _MOST_ROWS - 3]
        for count in range(min(width, _MOST_ROWS), 0, -1):
            size = sum(max(row[j].width for row in shown) + 10 for j in range(count)) + 12 + 25 * (count < width)
            if size <= self.room:
                lines = [
                    " & ".join([*(cell.tex for cell in row[:count]), *[r"\cdots"] * (count < width)]) for row in shown
                ]
                lines += [" & ".join([r"\vdots"] * count)] * (len(shown) < height)
                self.abridged |= {"matrices"} if count < width or len(shown) < height else set()
                gap = r" \\[3pt] " if any(cell.tall for row in shown for cell in row) else r" \\ "
                return Piece(rf"\begin{{pmatrix}} {gap.join(lines)} \end{{pmatrix}}", size, True)
        self.abridged.add("matrices")
        return piece(rf"(\text{{a }} {height} \times {width} \text{{ matrix}})")
