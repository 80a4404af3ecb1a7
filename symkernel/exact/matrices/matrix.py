"""Dense matrices. Each subclass holds one kind of entry in the form that FLINT is fastest with."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from typing import Any

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, fmpz, fmpz_mat

from symkernel import limits
from symkernel.deadline import require_time
from symkernel.exact.numbers.costs import longest_entry, product_cost, require_affordable, words
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.scalars import dot, is_zero, polynomial_at

_UNCHECKED_CELLS, _UNCHECKED_PRODUCT_CELLS, _UNCHECKED_BITS = 2_000, 36, 1_000_000
_SAMPLED_UP_TO, _SAMPLE_STRIDE = 20_000, 37


class Matrix:
    """A matrix of any scalars. Build one with `matrix`, which picks the subclass. Indices start at 0."""

    def __init__(self, height: int, width: int, entries: list[Scalar]) -> None:
        self.height, self.width, self._entries = height, width, entries

    @property
    def entries(self) -> list[Scalar]:
        """Row after row."""
        return self._entries

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    def at(self, row: int, column: int = 0) -> Scalar:
        return self.entries[row * self.width + column]

    def rows(self) -> list[list[Scalar]]:
        entries, width = self.entries, self.width
        return [entries[i * width : (i + 1) * width] for i in range(self.height)]

    def columns(self) -> list[list[Scalar]]:
        entries = self.entries
        return [entries[j :: self.width] for j in range(self.width)]

    def select(self, rows: Sequence[int] | None = None, columns: Sequence[int] | None = None) -> Matrix:
        rows = range(self.height) if rows is None else rows
        columns = range(self.width) if columns is None else columns
        entries, width = self.entries, self.width
        return matrix(len(rows), len(columns), [entries[i * width + j] for i in rows for j in columns])

    def transposed(self) -> Matrix:
        return matrix(self.width, self.height, [entry for column in self.columns() for entry in column])

    def scaled(self, factor: Scalar) -> Matrix:
        return matrix(self.height, self.width, [entry * factor for entry in self.entries])

    def shifted(self, shift: Scalar) -> Matrix:
        """`self + shift * I`."""
        entries = list(self.entries)
        entries[:: self.width + 1] = [entry + shift for entry in entries[:: self.width + 1]]
        return matrix(self.height, self.width, entries)

    def __add__(self, other: Matrix) -> Matrix:
        return matrix(self.height, self.width, map(operator.add, self.entries, other.entries))

    def __neg__(self) -> Matrix:
        return self.scaled(-ONE)

    def __sub__(self, other: Matrix) -> Matrix:
        return self + -other

    def __matmul__(self, other: Matrix) -> Matrix:
        require_cells(self.height, other.width)
        if type(other) is DiagonalMatrix:
            return (other @ self.transposed()).transposed()
        if BallMatrix in (type(self), type(other)):
            require_balls(self.height * other.width, products=self.width)
            return BallMatrix(self.as_balls() * other.as_balls())
        if type(other) is PolynomialColumn and type(self) is RationalMatrix:
            return PolynomialColumn(self @ other.coefficients, other.variable, other.scale)
        columns, entries = other.columns(), []
        for row in self.rows():
            require_time()
            entries += [dot(row, column) for column in columns]
        return matrix(self.height, other.width, entries)

    def as_balls(self) -> Any:
        return arb_mat(self.height, self.width, self.entries)

    def is_zero(self) -> bool:
        return all(map(is_zero, self.entries))

    def is_symmetric(self) -> bool:
        entries, size = self.entries, self.height
        pairs = ((entries[i * size + j], entries[j * size + i]) for i in range(size) for j in range(i))
        return self.height == self.width and all(u is v or is_zero(u - v) for u, v in pairs)

    def diagonal(self) -> list[Scalar]:
        return [self.at(i, i) for i in range(min(self.shape))]


class RationalMatrix(Matrix):
    """Integers over one positive denominator, so that no gcd is taken until an entry is asked for."""

    def __init__(self, integers: Any, denominator: Any = 1) -> None:
        self.integers, self.denominator = integers, fmpz(denominator)
        self.height, self.width = integers.nrows(), integers.ncols()

    @cached_property
    def entries(self) -> list[Scalar]:
        if self.denominator == 1:
            return list(map(fmpq, self.integers.entries()))
        return [fmpq(entry, self.denominator) for entry in self.integers.entries()]

    @cached_property
    def bits(self) -> int:
        """The length of the longest of the integers and the denominator."""
        return max(longest_entry(self.integers), int(self.denominator.bit_length()))

    def at(self, row: int, column: int = 0) -> Scalar:
        return fmpq(self.integers[row, column], self.denominator)

    def select(self, rows: Sequence[int] | None = None, columns: Sequence[int] | None = None) -> Matrix:
        rows = range(self.height) if rows is None else rows
        columns = range(self.width) if columns is None else columns
        integers = self.integers
        chosen = fmpz_mat(len(rows), len(columns), [integers[i, j] for i in rows for j in columns])
        return RationalMatrix(chosen, self.denominator)

    def transposed(self) -> Matrix:
        return RationalMatrix(self.integers.transpose(), self.denominator)

    def scaled(self, factor: Scalar) -> Matrix:
        if type(factor) is not fmpq:
            return super().scaled(factor)
        if factor == 1:
            return self
        self._require_room_for(factor.p)
        return RationalMatrix(self.integers * factor.p, self.denominator * factor.q)

    def _require_room_for(self, factor: fmpz) -> None:
        """Every entry is about to be multiplied by this."""
        if (bits := self.height * self.width * factor.bit_length()) > _UNCHECKED_BITS:
            require_affordable("a matrix", bits=bits)

    def shifted(self, shift: Scalar) -> Matrix:
        if type(shift) is not fmpq:
            return super().shifted(shift)
        common = self.denominator.lcm(shift.q)
        self._require_room_for(common // self.denominator)
        integers, step = self.integers * (common // self.denominator), (shift * common).p
        for i in range(self.height):
            integers[i, i] += step
        return RationalMatrix(integers, common)

    def __add__(self, other: Matrix) -> Matrix:
        if type(other) is not RationalMatrix:
            return super().__add__(other)
        if self.denominator == other.denominator:
            return RationalMatrix(self.integers + other.integers, self.denominator)
        shared = self.denominator.gcd(other.denominator)
        mine, theirs = self.denominator // shared, other.denominator // shared
        self._require_room_for(mine * theirs)
        return RationalMatrix(self.integers * theirs + other.integers * mine, mine * other.denominator)

    def __neg__(self) -> Matrix:
        return RationalMatrix(-self.integers, self.denominator)

    def __matmul__(self, other: Matrix) -> Matrix:
        if type(other) is not RationalMatrix:
            return super().__matmul__(other)
        require_cells(self.height, other.width)
        if (cells := self.height * other.width) > _UNCHECKED_PRODUCT_CELLS:
            # A side that is larger than the product cannot make it larger than what is held already.
            bits = sum(side.bits for side in (self, other) if side.height * side.width <= cells)
            require_affordable("a matrix", bits=cells * bits, word_products=cells * self.width * words(bits))
        return RationalMatrix(self.integers * other.integers, self.denominator * other.denominator)

    def as_balls(self) -> Any:
        require_balls(self.height * self.width)
        return arb_mat(self.integers) / arb(self.denominator)

    def is_zero(self) -> bool:
        return bool(self.integers.is_zero())

    def is_symmetric(self) -> bool:
        return bool(self.integers == self.integers.transpose())


class BallMatrix(Matrix):
    """Arb's matrices of balls."""

    def __init__(self, balls: Any) -> None:
        self.balls, self.height, self.width = balls, balls.nrows(), balls.ncols()
        self.transpose_of: Matrix | None = None  # Balls that look alike need not be the same numbers, but these are.

    @cached_property
    def entries(self) -> list[Scalar]:
        return list(self.balls.entries())

    def as_balls(self) -> Any:
        return self.balls

    def transposed(self) -> Matrix:
        if self.transpose_of is not None:
            return self.transpose_of
        result = BallMatrix(self.balls.transpose())
        result.transpose_of = self
        return result

    def scaled(self, factor: Scalar) -> Matrix:
        return self if type(factor) is fmpq and factor == 1 else BallMatrix(self.balls * arb(factor))

    def __add__(self, other: Matrix) -> Matrix:
        return BallMatrix(self.balls + other.as_balls())


class DiagonalMatrix(Matrix):
    """A square matrix that stores only its diagonal, as a column."""

    def __init__(self, values: Matrix) -> None:
        self.values, self.height, self.width = values, values.height, values.height

    @cached_property
    def entries(self) -> list[Scalar]:
        require_cells(self.height, self.width)
        entries = [ZERO] * self.height**2
        entries[:: self.height + 1] = self.values.entries
        return entries

    def at(self, row: int, column: int = 0) -> Scalar:
        return self.values.at(row) if row == column else ZERO

    def transposed(self) -> Matrix:
        return self

    def is_symmetric(self) -> bool:
        return True

    def is_zero(self) -> bool:
        return self.values.is_zero()

    def diagonal(self) -> list[Scalar]:
        return list(self.values.entries)

    def select(self, rows: Sequence[int] | None = None, columns: Sequence[int] | None = None) -> Matrix:
        rows = range(self.height) if rows is None else rows
        columns = range(self.width) if columns is None else columns
        require_cells(len(rows), len(columns))
        return matrix(len(rows), len(columns), [self.at(i, j) for i in rows for j in columns])

    def scaled(self, factor: Scalar) -> Matrix:
        return DiagonalMatrix(self.values.scaled(factor))

    def shifted(self, shift: Scalar) -> Matrix:
        return DiagonalMatrix(column([value + shift for value in self.values.entries]))

    def __add__(self, other: Matrix) -> Matrix:
        return DiagonalMatrix(self.values + other.values) if type(other) is DiagonalMatrix else super().__add__(other)

    def __matmul__(self, other: Matrix) -> Matrix:
        values, width = self.values, other.width
        if type(other) is DiagonalMatrix:
            return DiagonalMatrix(self @ other.values)
        if type(other) is PolynomialColumn and type(values) is RationalMatrix:
            return PolynomialColumn(self @ other.coefficients, other.variable, other.scale)
        if type(other) is RationalMatrix and type(values) is RationalMatrix:
            if self.height * width > _UNCHECKED_CELLS:
                require_affordable("a matrix", bits=self.height * width * values.bits)
            factors = [factor for factor in values.integers.entries() for _ in range(width)]
            integers = fmpz_mat(self.height, width, list(map(operator.mul, factors, other.integers.entries())))
            return RationalMatrix(integers, values.denominator * other.denominator)
        return matrix(self.height, width, [v * entry for v, row in zip(values.entries, other.rows()) for entry in row])


class PolynomialColumn(Matrix):
    """The column `scale * coefficients @ (1, v, v^2, …)`. A rational matrix acts on its coefficients alone."""

    def __init__(self, coefficients: Matrix, variable: Scalar, scale: Scalar) -> None:
        self.coefficients, self.variable, self.scale = coefficients, variable, scale
        self.height, self.width = coefficients.height, 1

    @cached_property
    def entries(self) -> list[Scalar]:
        return [polynomial_at(row, self.variable) * self.scale for row in self.coefficients.rows()]

    def scaled(self, factor: Scalar) -> Matrix:
        return PolynomialColumn(self.coefficients, self.variable, self.scale * factor)


def require_cells(height: int, width: int) -> None:
    if height * width > limits.MATRIX_CELLS:
        fix = "Use fewer points, or a polynomial kernel of low rank."
        limits.require(height * width, limits.MATRIX_CELLS, f"the number of cells of a {height}×{width} matrix", fix)


def require_balls(cells: int, *, products: int = 1) -> None:
    """For so many balls at the working precision, each a sum of so many products. Arb keeps a few copies."""
    work = cells * products * product_cost(ctx.prec)
    require_affordable("a matrix of enclosures", bits=4 * cells * ctx.prec, word_products=work)


def matrix(height: int, width: int, entries: Iterable[Scalar]) -> Matrix:
    """The matrix with these entries, row after row."""
    values = list(entries)
    kinds = set(map(type, values))
    if kinds <= {fmpq}:
        if len(values) > _UNCHECKED_CELLS:
            _require_common_denominator(values)
        return rational_matrix(fmpq_mat(height, width, values))
    if kinds <= {fmpq, arb}:
        balls = BallMatrix(arb_mat(height, width, values))
        balls.entries = values  # keeps exact entries exact, and twins recognisable
        return balls
    return Matrix(height, width, values)


def _require_common_denominator(values: list[fmpq]) -> None:
    """Over one denominator every entry is as long as that is."""
    if len(values) <= _SAMPLED_UP_TO and all(value.q == 1 for value in values[::_SAMPLE_STRIDE]):
        return  # So few fractions among so few entries cannot fill the memory.
    common = fmpz(1)
    for start in range(0, len(values), 1000):
        common = reduce(fmpz.lcm, map(fmpq.denom, values[start : start + 1000]), common)
        bits = len(values) * common.bit_length()
        require_affordable("the matrix", bits=bits, word_products=10 * words(bits))


def rational_matrix(rationals: Any) -> RationalMatrix:
    return RationalMatrix(*rationals.numer_denom())


def column(entries: Sequence[Scalar]) -> Matrix:
    return matrix(len(entries), 1, entries)


def from_rows(rows: Sequence[Sequence[Scalar]], width: int) -> Matrix:
    return matrix(len(rows), width, [entry for row in rows for entry in row])


def zeros(height: int, width: int) -> Matrix:
    require_cells(height, width)
    return RationalMatrix(fmpz_mat(height, width))


def identity(size: int) -> Matrix:
    return zeros(size, size).shifted(ONE)


def beside(blocks: Sequence[Matrix], height: int) -> Matrix:
    """Matrices of one height, side by side."""
    if len(blocks) == 1:
        return blocks[0]
    rational = [block for block in blocks if type(block) is RationalMatrix]
    if blocks and len(rational) == len(blocks):
        common = reduce(fmpz.lcm, (block.denominator for block in rational))
        columns = [(block.integers * (common // block.denominator)).transpose().entries() for block in rational]
        width = sum(block.width for block in blocks)
        return RationalMatrix(fmpz_mat(width, height, [v for part in columns for v in part]).transpose(), common)
    return from_rows([column for block in blocks for column in block.columns()], height).transposed()


def inner_product(left: Matrix, right: Matrix) -> Scalar:
    """`left.T @ right` for two columns."""
    return (left.transposed() @ right).at(0)


def principal_product(square: Any, places: Sequence[int], vector: Any) -> Any:
    """`square[places, places] @ vector` for FLINT's matrices of one type and one column. No submatrix is copied."""
    padded = type(square)(square.nrows(), 1)
    for place, entry in zip(places, vector.entries()):
        padded[place, 0] += entry
    product = (square * padded).entries()
    return type(square)(len(places), 1, [product[place] for place in places])


def placed(source: Matrix, places: Sequence[int], height: int) -> Matrix:
    """A taller column with the entries of this one in these places, and zeros elsewhere."""
    if type(source) is RationalMatrix:
        integers = fmpz_mat(height, 1)
        for place, entry in zip(places, source.integers.entries()):
            integers[place, 0] = entry
        return RationalMatrix(integers, source.denominator)
    found = dict(zip(places, source.entries))
    return column([found.get(place, ZERO) for place in range(height)])
