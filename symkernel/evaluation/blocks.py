"""The word `block`. One rule finds the sizes of the blocks, from their sorts and again from their values."""

from __future__ import annotations

from symkernel.errors import InputError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import Value, as_matrix, collapsed
from symkernel.evaluation.sequence_words import total_size
from symkernel.exact.matrices.assembly import from_blocks
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import Matrix
from symkernel.language.building import literal
from symkernel.language.definitions import define
from symkernel.language.operators import LIST, Marks, Parts
from symkernel.language.sizes import Shape, Sizes, narrower
from symkernel.language.sorts import EVERY_SIZE, Size, Sort, matrix_sort
from symkernel.language.terms import Term

_USAGE = "block takes a list of rows of blocks, as in block([[A, B], [C, D]])."
_IDENTITY = EVERY_SIZE, EVERY_SIZE


def _sides(sizes: Sizes, shapes: list[list[Shape | None]]) -> tuple[list[Size], list[Size]]:
    """The height of each row of blocks and the width of each column. A shape is None for a lone 0, which fits any."""
    if not shapes or not shapes[0]:
        raise InputError(_USAGE)
    if len(set(map(len, shapes))) > 1:
        raise InputError("the rows of a block matrix differ in their number of blocks.")
    heights: list[Size] = [EVERY_SIZE] * len(shapes)
    widths: list[Size] = [EVERY_SIZE] * len(shapes[0])
    cells = [(i, j, shape) for i, row in enumerate(shapes) for j, shape in enumerate(row) if shape is not None]
    identities = [(i, j) for i, j, shape in cells if shape == _IDENTITY]

    def place(i: int, j: int, shape: Shape) -> None:
        if not (sizes.fit(heights[i], shape[0]) and sizes.fit(widths[j], shape[1])):
            found = "I, which is square," if (i, j) in identities else sizes.text(shape)
            room = sizes.text((heights[i], widths[j]))
            raise InputError(f"the block in row {i + 1} and column {j + 1} is {found} and its place is {room}.")
        heights[i], widths[j] = narrower(heights[i], shape[0]), narrower(widths[j], shape[1])

    for cell in cells:
        place(*cell)
    for i, j in identities * len(identities):  # One identity may fix the size of the next.
        place(i, j, (widths[j], heights[i]))
    if any(heights[i] == EVERY_SIZE for i, _ in identities):
        raise InputError("nothing fixes the size of I in block. For the identity of size m, write diag(ones(m)).")
    return [1 if h == EVERY_SIZE else h for h in heights], [1 if w == EVERY_SIZE else w for w in widths]


def _written_rows(blocks: Term) -> list[Parts] | None:
    """The terms of the blocks, if they are written out one by one."""
    is_written = blocks.word is LIST and all(row.word is LIST for row in blocks.parts)
    return [row.parts for row in blocks.parts] if is_written else None


def _of_block(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    sort = parts[0].sort
    if (rows := _written_rows(parts[0])) is None:
        if "mixed" not in (sort.kind, sort.item and sort.item.kind) and not (sort.item and sort.item.item):
            raise InputError(_USAGE)
        return matrix_sort(None, None).marked(sort.of_x)
    heights, widths = _sides(sizes, [[None if literal(b) == 0 else sizes.shape(b.sort) for b in row] for row in rows])
    return matrix_sort(total_size(heights), total_size(widths)).marked(sort.of_x)


def _block(evaluator: Evaluator, term: Term) -> Value:
    blocks: list[list[LazyMatrix | None]]
    if (rows := _written_rows(term.parts[0])) is not None:
        blocks = [[None if literal(b) == 0 else as_matrix(evaluator.value(b)) for b in row] for row in rows]
    else:
        values = evaluator.value(term.parts[0])
        if not (isinstance(values, list) and all(isinstance(row, list) for row in values)):
            raise InputError(_USAGE)
        blocks = [list(map(as_matrix, row)) for row in values]
    heights, widths = _sides(Sizes(), [[None if b is None else b.shape or _IDENTITY for b in row] for row in blocks])

    def sized(block: LazyMatrix | None, height: Size, width: Size) -> Matrix:
        assert isinstance(height, int) and isinstance(width, int)
        return LazyMatrix((height, width), block.terms if block else ()).dense

    return collapsed(from_blocks([[sized(b, h, w) for b, w in zip(row, widths)] for row, h in zip(blocks, heights)]))


define(
    "block(rows)",
    "The matrix with these rows of blocks, as in `block([[A, B], [C, D]])`. `I` and `0` take the size that fits",
    _of_block,
    evaluate=_block,
    layout="block",
    gloss="",
)
