"""Solving, rank, determinants and the pseudo-inverse. With symbols, each pivot is a question put to the case."""

from __future__ import annotations

from typing import Any, NamedTuple

from flint import fmpq, fmpz, nmod_mat

from symkernel.counting import counted
from symkernel.deadline import require_time
from symkernel.errors import UndefinedError
from symkernel.exact.matrices.matrix import (
    BallMatrix,
    DiagonalMatrix,
    Matrix,
    RationalMatrix,
    beside,
    column,
    from_rows,
    identity,
    rational_matrix,
    require_balls,
)
from symkernel.exact.numbers.case import ImpreciseError
from symkernel.exact.numbers.costs import require_affordable, require_characteristic, require_solvable
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.scalars import divide, is_zero, product, total

_UNCHECKED_SIZE, _RANK_ASSUMED_FULL = 3, 30
_PRIME = 2**61 - 1
_SINGULAR = "the inverse of a singular matrix"


class Echelon(NamedTuple):
    """The non-zero rows of the reduced echelon form, and the columns of their leading ones."""

    rows: Matrix
    pivots: list[int]


def _pivot_row(rows: list[list[Scalar]], start: int, place: int) -> int | None:
    """A row whose entry is not zero. A rational entry asks nothing of the case, so it is preferred."""
    candidates = sorted(range(start, len(rows)), key=lambda i: type(rows[i][place]) is not fmpq)
    doubt = None
    for index in candidates:
        try:
            if not is_zero(rows[index][place]):
                return index
        except ImpreciseError as error:
            doubt = error
    if doubt:
        raise doubt
    return None


def _forward(source: Matrix) -> tuple[list[list[Scalar]], list[int], list[Scalar]]:
    """Gaussian elimination: rows with leading ones, their columns, and the signed pivots."""
    rows, places, pivots = source.rows(), list[int](), []
    for place in counted(range(source.width), "columns"):
        require_time()
        top = len(places)
        if (index := _pivot_row(rows, top, place)) is None:
            continue
        rows[top], rows[index] = rows[index], rows[top]
        pivot = rows[top][place]
        rows[top] = [ZERO] * place + [ONE] + [divide(entry, pivot) for entry in rows[top][place + 1 :]]
        for row in rows[top + 1 :]:
            _clear(row, rows[top], place)
        places.append(place)
        pivots.append(pivot if index == top else -pivot)
    return rows[: len(places)], places, pivots


def _clear(row: list[Scalar], leading: list[Scalar], place: int) -> None:
    multiple, row[place] = row[place], ZERO
    if type(multiple) is not fmpq or multiple:
        row[place + 1 :] = [entry - multiple * other for entry, other in zip(row[place + 1 :], leading[place + 1 :])]


def _require_reducible(source: RationalMatrix) -> None:
    """Reducing solves a system on the pivots for each other column. The rank modulo a prime says how large that is."""
    most = min(source.shape)
    if most <= _UNCHECKED_SIZE:
        return
    require_affordable("a matrix", bits=0, word_products=most * source.height * source.width)
    likely = most if most <= _RANK_ASSUMED_FULL else nmod_mat(source.integers, _PRIME).rank()
    require_solvable(likely, source.bits, max(source.shape) - likely + 1)


def echelon(source: Matrix) -> Echelon:
    if type(source) is RationalMatrix:
        _require_reducible(source)
        reduced, denominator, count = source.integers.rref()
        places = [next(j for j in range(i, source.width) if reduced[i, j]) for i in range(count)]
        form = RationalMatrix(reduced).select(range(count))
        return Echelon(form.scaled(fmpq(1, denominator)), places)
    rows, places, _ = _forward(source)
    for index in reversed(range(len(rows))):
        for row in rows[:index]:
            _clear(row, rows[index], places[index])
    return Echelon(from_rows(rows, source.width), places)


def independent_columns(source: Matrix) -> list[int]:
    """The first columns that span all the others."""
    if type(source) is DiagonalMatrix:
        return [i for i, value in enumerate(source.values.entries) if not is_zero(value)]
    return echelon(source).pivots if type(source) is RationalMatrix else _forward(source)[1]


def rank(source: Matrix) -> int:
    if type(source) is BallMatrix and source.height == source.width and abs(determinant(source)) > 0:
        return source.height
    if type(source) is not RationalMatrix:
        return len(independent_columns(source))
    _require_reducible(source)
    return int(source.integers.rank())


def determinant(source: Matrix) -> Scalar:
    if type(source) is RationalMatrix:
        require_solvable(source.height, source.bits, 2)  # which is how FLINT finds most of it
        return fmpq(source.integers.det(), source.denominator**source.height)
    if type(source) is BallMatrix:
        require_balls(source.height**2, products=source.height)
        return source.balls.det()
    if type(source) is DiagonalMatrix:
        return product(source.values.entries)
    # Free of division, so that the result is valid at every value of the symbols.
    return characteristic(source)[-1]


def characteristic(source: Matrix) -> list[Scalar]:
    """The c with `det(source + λI) == sum(c[j] * λ^(n - j))`, by Faddeev and LeVerrier if FLINT cannot."""
    size = source.height
    if type(source) is RationalMatrix:
        require_characteristic(size, source.bits)
        coefficients = (-source.integers).charpoly().coeffs()[::-1]
        return [fmpq(c, source.denominator**j) for j, c in enumerate(coefficients)]
    found, power = [ONE], source
    for j in range(1, size + 1):
        require_time()
        found.append(total(power.diagonal()) * fmpq(1, j))
        if j < size:
            power = source @ (-power).shifted(found[-1])
    return found


def solve(square: Matrix, right: Matrix) -> Matrix:
    """The X with `square @ X == right`. A singular matrix is an undefined term."""
    if type(square) is RationalMatrix and type(right) is RationalMatrix:
        require_solvable(square.height, square.bits + right.bits // max(square.height, 1), right.width)
        try:
            solution = rational_matrix(square.integers.solve(right.integers))
        except ZeroDivisionError:
            raise UndefinedError(_SINGULAR) from None
        return solution.scaled(fmpq(square.denominator, right.denominator))
    if type(square) is BallMatrix:
        require_balls(square.height * max(square.height, right.width), products=3 * square.height)
        try:
            return BallMatrix(square.balls.solve(right.as_balls(), algorithm="precond"))
        except ZeroDivisionError:
            raise ImpreciseError("a matrix of balls may be singular") from None
    if type(square) is RationalMatrix:
        return solve(square, identity(square.height)) @ right
    form, places = echelon(beside([square, right], square.height))
    if places != list(range(square.height)):
        raise UndefinedError(_SINGULAR)
    return form.select(columns=range(square.width, form.width))


def is_plainly_regular(square: Matrix) -> bool:
    """True only if it is rational and regular. A determinant that is not 0 modulo a prime is not 0."""
    if type(square) is not RationalMatrix:
        return False
    require_affordable("a matrix", bits=0, word_products=square.height**3)
    return bool(nmod_mat(square.integers, _PRIME).rank() == square.height)


def _likely_pivots(integers: Any) -> list[int]:
    reduced, count = nmod_mat(integers, _PRIME).rref()
    return [next(j for j in range(i, integers.ncols()) if int(reduced[i, j])) for i in range(count)]


def _on_likely_pivots(source: RationalMatrix, right: Matrix) -> Matrix | None:
    """A solution from the rows and columns that are independent modulo a prime, if it satisfies the other rows too.

    The echelon form would solve a system for each dependent column. Here only those before the last pivot need one,
    to show that they depend on earlier columns over the rationals too.
    """
    require_affordable("a matrix", bits=0, word_products=2 * min(source.shape) * source.height * source.width)
    rows, places = _likely_pivots(source.integers.transpose()), _likely_pivots(source.integers)
    if len(places) == source.height == source.width:
        return solve(source, right)
    skipped = sorted(set(range(max(places, default=0))).difference(places))
    wanted = beside([source.select(columns=skipped), right], source.height)
    found = identity(source.width).select(columns=places) @ solve(source.select(rows, places), wanted.select(rows))
    are_earliest = all(found.select(range(j, source.width), [k]).is_zero() for k, j in enumerate(skipped))
    is_solved = are_earliest and (source @ found - wanted).is_zero()
    return found.select(columns=range(len(skipped), found.width)) if is_solved else None


def solve_any(source: Matrix, right: Matrix) -> Matrix | None:
    """Some X with `source @ X == right`, or None if there is none. Unknowns that are free are 0."""
    if type(source) is RationalMatrix and type(right) is RationalMatrix:
        guess = _on_likely_pivots(source, right) if min(source.shape) > _RANK_ASSUMED_FULL else None
        if guess is not None:
            return guess
    if source.height == source.width and type(source) in (RationalMatrix, BallMatrix):
        try:
            if type(source) is BallMatrix or type(right) is RationalMatrix:
                return solve(source, right)
        except UndefinedError:
            pass
    form, places = echelon(beside([source, right], source.height))
    if places and places[-1] >= source.width:
        return None
    found = dict(zip(places, form.rows()))
    free = [ZERO] * form.width
    return from_rows([found.get(j, free)[source.width :] for j in range(source.width)], right.width)


def least_norm_solve(source: Matrix, right: Matrix) -> Matrix:
    """`pinv(source) @ right`, through the factorisation of the source into independent columns and echelon rows."""
    if type(source) is DiagonalMatrix:
        return pseudo_inverse(source) @ right
    if source.height == source.width and type(source) in (RationalMatrix, BallMatrix):
        try:
            return solve(source, right)
        except UndefinedError:
            pass
    form, places = echelon(source)
    if len(places) == source.height == source.width:
        return solve(source, right)
    across, back = source.select(columns=places).transposed(), form.transposed()
    return back @ solve(form @ back, solve(across @ across.transposed(), across @ right))


def pseudo_inverse(source: Matrix) -> Matrix:
    if type(source) is DiagonalMatrix:
        return DiagonalMatrix(column([ZERO if is_zero(v) else divide(ONE, v) for v in source.values.entries]))
    return least_norm_solve(source, identity(source.height))


def null_space(source: Matrix) -> Matrix:
    """Independent columns that span the solutions of `source @ v == 0`."""
    form, places = echelon(source)
    free = [j for j in range(source.width) if j not in places]
    leading = dict(zip(places, form.rows()))
    rows = [[-leading[i][j] if i in leading else fmpq(int(i == j)) for j in free] for i in range(source.width)]
    return from_rows(rows, len(free))


def whole_multiple(vector: list[fmpq]) -> list[fmpq]:
    """The shortest integer vector along a non-zero rational one."""
    unit = fmpq(fmpz(0))
    for entry in vector:
        unit = unit.gcd(entry)
    return [entry / unit for entry in vector]
