"""Exact linear algebra on sparse vectors, and the squares of a rational semidefinite matrix."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from flint import fmpq, fmpq_mat

from symkernel.deadline import require_time

Vector = dict[int, fmpq]
ZERO, UNITY = fmpq(0), fmpq(1)


def add_to(vector: Vector, factor: fmpq, other: Vector) -> None:
    for k, c in other.items():
        if value := vector.get(k, ZERO) + factor * c:
            vector[k] = value
        else:
            vector.pop(k, None)


def combination(terms: Iterable[tuple[fmpq, Vector]]) -> Vector:
    found: Vector = {}
    for factor, vector in terms:
        add_to(found, factor, vector)
    return found


def numbered_rows(vectors: Iterable[Vector]) -> dict[int, int]:
    return {row: k for k, row in enumerate(dict.fromkeys(row for own in vectors for row in own))}


class Span:
    """The span of some vectors, in echelon form. A vector that depends on earlier ones is never used."""

    def __init__(self, vectors: Sequence[Vector]) -> None:
        self._pivots: dict[int, tuple[Vector, Vector]] = {}
        for k, vector in enumerate(vectors):
            require_time()
            rest, used = self.divided(vector)
            if rest:
                scale = 1 / rest[max(rest)]
                origin = combination([(-scale, used), (scale, {k: UNITY})])
                self._pivots[max(rest)] = combination([(scale, rest)]), origin

    def divided(self, vector: Vector) -> tuple[Vector, Vector]:
        """A remainder, which is 0 within the span, and the coefficients of the vectors that make up the difference."""
        rest, used = dict(vector), Vector()
        while (pivot := max(filter(self._pivots.__contains__, rest), default=None)) is not None:
            factor, (own, origin) = rest[pivot], self._pivots[pivot]
            add_to(rest, -factor, own)
            add_to(used, factor, origin)
        return rest, used


def solution(columns: Sequence[Vector], target: Vector) -> Vector | None:
    """Coefficients of the columns that give the target. Earlier columns are preferred."""
    rows = numbered_rows([*columns, target])
    matrix = fmpq_mat(len(rows), len(columns) + 1)
    for k, column in enumerate((*columns, target)):
        for row, c in column.items():
            matrix[rows[row], k] = c
    (echelon, rank), found, k = matrix.rref(), Vector(), 0
    for row in range(rank):
        while not echelon[row, k]:
            k += 1
        if echelon[row, len(columns)]:
            found[k] = echelon[row, len(columns)]
    return None if len(columns) in found else found


def completed_squares(matrix: dict[tuple[int, int], fmpq]) -> list[tuple[fmpq, Vector]] | None:
    """Pairs c > 0 and v whose c v v* add up to the matrix, of which one triangle is given. None if it is indefinite."""
    rows: dict[int, Vector] = {}
    for (i, j), c in matrix.items():
        if c:
            rows.setdefault(i, {})[j] = rows.setdefault(j, {})[i] = c
    found = []
    while rows := {i: row for i, row in rows.items() if row}:
        i = min(rows, key=lambda own: (len(rows[own]), own))
        row = rows.pop(i)
        if (pivot := row.get(i, ZERO)) <= 0:
            return None
        found.append((pivot, combination([(1 / pivot, row)])))
        for j in row.keys() - {i}:
            add_to(rows[j], -row[j] / pivot, row)
    return found
