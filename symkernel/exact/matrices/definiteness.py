"""Whether a matrix is positive semidefinite, with a vector that shows it when it is not."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from flint import ctx, fmpq, fmpq_mat

from symkernel.deadline import require_time
from symkernel.exact.matrices.elimination import independent_columns, rank
from symkernel.exact.matrices.fast.sequential import eliminate
from symkernel.exact.matrices.matrix import BallMatrix, DiagonalMatrix, Matrix, RationalMatrix, from_rows, zeros
from symkernel.exact.numbers.case import NONNEGATIVE, POSITIVE, ImpreciseError
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.scalars import divide, dot, holds, is_zero

_SMALL = 12
_BASE_BITS, _BITS_FOR_EACH_ROW = 128, 2
_PIVOT_GROWTH = 4


def is_semidefinite(source: Matrix) -> bool:
    """Symmetric, with `v.T @ source @ v >= 0` for every v."""
    if type(source) is DiagonalMatrix:
        return all(holds(value, NONNEGATIVE) for value in source.values.entries)
    try:
        if not source.is_symmetric():
            return False
    except ImpreciseError:
        if is_semidefinite(symmetric_part(source)):
            raise
        return False  # symmetric or not, the form takes a negative value
    if source.height > _SMALL and type(source) is RationalMatrix:
        if (is_positive := _sign_by_short_pivots(source)) is not None:
            return is_positive
        if _is_plainly_definite(source):
            return True
        # A symmetric matrix is congruent to its block on independent columns, padded with zeros.
        kept = independent_columns(source)
        return _has_positive_pivots(source.select(kept, kept))
    if source.height > _SMALL and type(source) is BallMatrix and _has_positive_pivots(source):
        return True
    return negative_direction(source) is None


def is_definite(source: Matrix) -> bool:
    """Symmetric, with `v.T @ source @ v > 0` for every v but 0."""
    if type(source) is DiagonalMatrix:
        return all(holds(value, POSITIVE) for value in source.values.entries)
    try:
        if not source.is_symmetric():
            return False
    except ImpreciseError:
        if is_definite(symmetric_part(source)):
            raise
        return False
    if source.height > _SMALL and type(source) is RationalMatrix:
        if (is_positive := _sign_by_short_pivots(source)) is not None:
            return is_positive
        return _is_plainly_definite(source) or (rank(source) == source.height and _has_positive_pivots(source))
    if source.height > _SMALL and type(source) is BallMatrix and _has_positive_pivots(source):
        return True
    rows = source.rows()
    for pivot, leading in enumerate(rows):
        require_time()
        if not holds(leading[pivot], POSITIVE):
            return False
        for i in range(pivot + 1, source.height):
            ratio = divide(leading[i], leading[pivot])
            rows[i][i:] = [entry - ratio * other for entry, other in zip(rows[i][i:], leading[i:])]
    return True


def _sign_by_short_pivots(source: RationalMatrix) -> bool | None:
    """True if the symmetric matrix is definite, and False if it is not even semidefinite. None leaves that open.

    The matrix is congruent to its first pivots beside their Schur complement, so their signs are among its own.
    In a matrix with structure the minors cancel, and the pivots stay about as short as the entries. In a generic one
    the k-th is k times as long, and primes are much faster. The limit on length only chooses between those routes.
    """
    return _sign_by_halves(fmpq_mat(source.integers), _PIVOT_GROWTH * source.bits)


def _sign_by_halves(symmetric: Any, most_bits: int) -> bool | None:
    rows, half = symmetric.tolist(), symmetric.nrows() // 2
    if not half:
        pivot = rows[0][0]
        return bool(pivot > 0) if pivot < 0 or (pivot > 0 and pivot.height_bits() <= most_bits) else None
    corner = fmpq_mat([row[:half] for row in rows[:half]])
    if not (is_positive := _sign_by_halves(corner, most_bits)):
        return is_positive
    require_time()
    border, rest = (fmpq_mat([row[half:] for row in part]) for part in (rows[:half], rows[half:]))
    # A corner with short pivots may still have a long inverse. One mixture of the columns shows that cheaply.
    mixture = border * fmpq_mat(len(rows) - half, 1, list(range(half, len(rows))))
    if any(entry.height_bits() > most_bits for entry in corner.solve(mixture).entries()):
        return None
    return _sign_by_halves(rest - border.transpose() * corner.solve(border), most_bits)


def _is_plainly_definite(source: RationalMatrix) -> bool:
    """Balls show most definite matrices to be so, far sooner than their long minors would."""
    with suppress(ImpreciseError), ctx.workprec(_BASE_BITS + _BITS_FOR_EACH_ROW * source.height):
        return _has_positive_pivots(BallMatrix(source.as_balls()))
    return False


def symmetric_part(source: Matrix) -> Matrix:
    """The symmetric matrix with the same quadratic form. Its mirrored entries are one object, even as balls."""
    rows = source.rows()
    for i, row in enumerate(rows):
        for j in range(i):
            row[j] = rows[j][i] = (row[j] + rows[j][i]) * fmpq(1, 2)
    return from_rows(rows, source.width)


def _has_positive_pivots(source: Matrix) -> bool:
    found = eliminate(source, zeros(source.height, 1))
    return found is not None and all(holds(pivot, POSITIVE) for pivot in found[0])


def negative_direction(source: Matrix) -> list[Scalar] | None:
    """A v with `v.T @ source @ v < 0`, or None if the symmetric matrix is semidefinite."""
    if type(source) is DiagonalMatrix:
        bad = next((i for i, value in enumerate(source.values.entries) if not holds(value, NONNEGATIVE)), None)
        return None if bad is None else [fmpq(int(i == bad)) for i in range(source.height)]
    rows, left = source.rows(), list(range(source.height))
    eliminated: list[tuple[int, dict[int, Scalar]]] = []
    while left:
        require_time()
        pivot, negative = _next_pivot(rows, left)
        if negative:
            return _lifted({pivot: ONE}, eliminated, source.height)
        left.remove(pivot)
        if is_zero(rows[pivot][pivot]):
            for other in left:
                if not is_zero(cross := rows[pivot][other]):
                    # On (s, 1) the form is 2*s*cross + corner, and this s makes it -1.
                    along = -divide(rows[other][other] + 1, 2 * cross)
                    return _lifted({pivot: along, other: ONE}, eliminated, source.height)
            continue
        ratios = {i: divide(rows[pivot][i], rows[pivot][pivot]) for i in left}
        for place, i in enumerate(left):
            for j in left[place:]:
                rows[i][j] = rows[j][i] = rows[i][j] - ratios[i] * rows[pivot][j]
        eliminated.append((pivot, ratios))
    return None


def _next_pivot(rows: list[list[Scalar]], left: list[int]) -> tuple[int, bool]:
    """The first diagonal entry whose sign is known, and whether it is negative."""
    for index in left[:-1]:
        try:
            return index, not holds(rows[index][index], NONNEGATIVE)
        except ImpreciseError:
            continue
    return left[-1], not holds(rows[left[-1]][left[-1]], NONNEGATIVE)


def _lifted(known: dict[int, Scalar], eliminated: list[tuple[int, dict[int, Scalar]]], size: int) -> list[Scalar]:
    """Extend a vector so that the whole form takes the value that the Schur complement takes on it."""
    for pivot, ratios in reversed(eliminated):
        known[pivot] = -dot([known.get(i, ZERO) for i in ratios], ratios.values())
    return [known.get(i, ZERO) for i in range(size)]
