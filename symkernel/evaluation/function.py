"""Functions on the input space, as combinations of monomials, of kernel sections, or of whatever can be evaluated.

Points are the rows of a matrix.
"""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

from flint import arb, fmpq, fmpz, fmpz_mat

from symkernel import limits
from symkernel.exact.matrices.matrix import Matrix, RationalMatrix, column, from_rows, placed, require_cells
from symkernel.exact.numbers.column import Column
from symkernel.exact.numbers.costs import require_affordable
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.ring import Exponents, Generator, ring_of
from symkernel.exact.numbers.scalars import by_squaring, power, spread

_MOST_SUMMANDS = 12  # Inner products by summands grow with the square of their number.


class Basis(ABC):
    """A finite list of functions. Unless they are total, even a weight of zero does not make them vanish."""

    is_total = True
    is_exact = False  # True only if no ball went into it

    @abstractmethod
    def at(self, points: Matrix) -> Matrix:
        """One row for each point, one column for each function."""

    def as_polynomial(self, weights: Matrix) -> tuple[Monomials, Matrix] | None:
        """This combination in monomials, if it is known to be a polynomial."""
        return None

    def followed_by(self, other: Basis) -> Basis | None:
        """One basis with these functions and then the other's, if they are of one kind."""
        return None


@dataclass(frozen=True)
class Monomials(Basis):
    """In order of degree, and within a degree with x1 first."""

    exponents: tuple[Exponents, ...]
    is_exact = True

    @classmethod
    def of(cls, exponents: Any) -> Monomials:
        return cls(tuple(sorted(set(exponents), key=lambda e: (-sum(e), e), reverse=True)))

    def at(self, points: Matrix) -> Matrix:
        # The members of an ensemble and its target all ask for the same monomials at the same points.
        known: dict[Monomials, Matrix] = vars(points).setdefault("monomials", {})
        if type(points) is not RationalMatrix or points.height == 1:
            return self._at(points)
        return known[self] if self in known else known.setdefault(self, self._at(points))

    def _at(self, points: Matrix) -> Matrix:
        require_cells(points.height, len(self.exponents))
        if type(points) is not RationalMatrix or not self.exponents:
            rows = self._columns([Column(entries) for entries in points.columns()], ONE)
            return from_rows([spread(row, points.height) for row in rows], points.height).transposed()
        degree, scale = sum(self.exponents[-1]), points.denominator
        limits.require(degree * (points.bits - 1), limits.NUMBER_BITS, "the size in bits of a power")
        require_affordable("the features", bits=points.height * len(self.exponents) * degree * points.bits / 2)
        rows = self._columns([Column(row) for row in points.integers.transpose().tolist()], fmpz(1))
        if scale != 1:
            rows = [row * scale ** (degree - sum(exponents)) for row, exponents in zip(rows, self.exponents)]
        entries = [entry for row in rows for entry in spread(row, points.height)]
        return RationalMatrix(fmpz_mat(len(rows), points.height, entries).transpose(), scale**degree)

    def _columns(self, coordinates: list[Column], one: Scalar) -> list[Scalar]:
        """Each monomial at every point, by one product from a monomial already known wherever there is one."""
        known: dict[Exponents, Scalar] = {}
        for exponents in self.exponents:
            value = one
            for place, exponent in enumerate(exponents):
                if not exponent:
                    continue
                lower = known.get((*exponents[:place], exponent - 1, *exponents[place + 1 :]))
                if lower is not None:
                    value = lower * coordinates[place]
                    break
                value = value * by_squaring(coordinates[place], exponent)
            known[exponents] = value
        return list(known.values())

    def as_polynomial(self, weights: Matrix) -> tuple[Monomials, Matrix]:
        return self, weights

    def containing(self, other: Monomials, weights: Matrix) -> Matrix:
        """The weights of a polynomial on some of these monomials, as weights on all of them."""
        if other == self:
            return weights
        places = {exponents: place for place, exponents in enumerate(self.exponents)}
        return placed(weights, [places[exponents] for exponents in other.exponents], len(places))


@dataclass(frozen=True, eq=False)
class Pointwise(Basis):
    """One function, known only by its values."""

    values: Callable[[Matrix], Sequence[Scalar]]
    is_exact: bool = False
    is_total = False

    def at(self, points: Matrix) -> Matrix:
        return column(self.values(points))


class Function:
    """A sum of parts, each a basis with a column of weights. At most one part is in monomials.

    A rational polynomial may be held as `summands`: others, each with a factor. Its part is built only on demand.
    """

    summands: Mapping[Function, fmpq] | None = None

    def __init__(
        self, dimension: int, parts: Sequence[tuple[Basis, Matrix]], known: Mapping[str, Scalar] | None = None
    ) -> None:
        """`known` holds exact values, by the text of a rational point, where the weights would give only balls."""
        self.dimension, self.parts, self._known = dimension, tuple(parts), known

    @classmethod
    def _of_summands(cls, dimension: int, summands: Mapping[Function, fmpq]) -> Function:
        function = cls.__new__(cls)
        function.dimension, function.summands, function._known = dimension, summands, None
        return function

    @cached_property
    def parts(self) -> tuple[tuple[Basis, Matrix], ...]:
        assert self.summands is not None
        return reduce(operator.add, (own.scaled(factor) for own, factor in self.summands.items())).parts

    def as_summands(self) -> Mapping[Function, fmpq] | None:
        """The function as a combination of rational polynomials, if it is one."""
        if self.summands is not None:
            return self.summands
        kinds = [(type(basis), type(weights)) for basis, weights in self.parts]
        return {self: ONE} if kinds == [(Monomials, RationalMatrix)] else None

    def kept_apart(self) -> Function:
        """The same function, which stays a summand in its combinations. Adding would multiply long denominators."""
        summands = self.as_summands()
        return self if summands is None else Function._of_summands(self.dimension, summands)

    @classmethod
    def polynomial(cls, dimension: int, terms: Mapping[Exponents, Scalar]) -> Function:
        limits.require(len(terms), limits.FEATURES, "the number of terms of a function")
        basis = Monomials.of(key for key, value in terms.items() if type(value) is not fmpq or value)
        return cls(dimension, [(basis, column([terms[exponents] for exponents in basis.exponents]))])

    @classmethod
    def constant(cls, dimension: int, value: Scalar) -> Function:
        return cls.polynomial(dimension, {(0,) * dimension: value})

    @classmethod
    def coordinate(cls, dimension: int, place: int) -> Function:
        return cls.polynomial(dimension, {tuple(int(i == place) for i in range(dimension)): ONE})

    @classmethod
    def pointwise(
        cls, operation: Callable[..., Scalar], *operands: Function | Scalar, is_exact: bool = True
    ) -> Function:
        """`operation` of the operands' values. At least one operand is a function.

        `is_exact` is False if the operation itself may hold balls.
        """

        def values(points: Matrix) -> list[Scalar]:
            columns = [f.at(points).entries if type(f) is Function else [f] * points.height for f in operands]
            return list(map(operation, *columns))

        dimension = next(operand.dimension for operand in operands if type(operand) is Function)
        is_exact &= all(own.is_exact if type(own) is Function else type(own) is not arb for own in operands)
        return cls(dimension, [(Pointwise(values, is_exact), column([ONE]))])

    @property
    def is_exact(self) -> bool:
        """True only if no ball went into it, so that it can be evaluated at a symbol."""
        return all(basis.is_exact and arb not in map(type, weights.entries) for basis, weights in self.parts)

    def at(self, points: Matrix) -> Matrix:
        """The column of values."""
        first, *rest = (basis.at(points) @ weights for basis, weights in self.parts)
        values = sum(rest, first)
        if self._known is None or type(points) is not RationalMatrix:
            return values
        return column([self._known.get(str(row), value) for row, value in zip(points.rows(), values.entries)])

    def scaled(self, factor: Scalar) -> Function:
        if self.summands is not None and type(factor) is fmpq:
            return Function._of_summands(self.dimension, {own: c * factor for own, c in self.summands.items()})
        return Function(self.dimension, [(basis, weights.scaled(factor)) for basis, weights in self.parts])

    def __add__(self, other: Function) -> Function:
        if (self.summands or other.summands) and (mine := self.as_summands()) and (theirs := other.as_summands()):
            summands = {own: mine.get(own, ZERO) + theirs.get(own, ZERO) for own in (*mine, *theirs)}
            if len(summands) <= _MOST_SUMMANDS:
                return Function._of_summands(self.dimension, summands)
        parts = list(self.parts)
        for basis, weights in other.parts:
            for place, (known, held) in enumerate(parts):
                if known == basis:
                    parts[place] = known, held + weights
                    break
                if type(known) is Monomials and type(basis) is Monomials:
                    both = Monomials.of(known.exponents + basis.exponents)
                    parts[place] = both, both.containing(known, held) + both.containing(basis, weights)
                    break
            else:
                parts.append((basis, weights))
        return Function(self.dimension, parts)

    def in_monomials(self) -> tuple[Monomials, Matrix] | None:
        """The function as one polynomial, if it is known to be one."""
        result = None
        for basis, weights in self.parts:
            part = basis.as_polynomial(weights)
            if part is None and basis.is_total and weights.is_zero():
                continue
            if part is None:
                return None
            result = Function(self.dimension, [part]) if result is None else result + Function(self.dimension, [part])
        return (result or Function.constant(self.dimension, ZERO)).parts[0]  # type: ignore[return-value]

    def __mul__(self, other: Function) -> Function:
        left, right = self.in_monomials(), other.in_monomials()
        if left is None or right is None:
            return Function.pointwise(operator.mul, self, other)
        limits.require(left[1].height * right[1].height, limits.POLYNOMIAL_TERMS // 5, "a product of two functions")
        if type(left[1]) is type(right[1]) is RationalMatrix:
            ring = ring_of(tuple(Generator("symbol", f"#{place:04}") for place in range(self.dimension)))
            one, other_one = (
                ring.from_terms(zip(basis.exponents, weights.entries)) for basis, weights in (left, right)
            )
            return Function.polynomial(self.dimension, dict(ring.terms(one * other_one)))
        terms: dict[Exponents, Scalar] = {}
        for first, u in zip(left[0].exponents, left[1].entries):
            for second, v in zip(right[0].exponents, right[1].entries):
                key = tuple(map(operator.add, first, second))
                terms[key] = terms.get(key, ZERO) + u * v
        return Function.polynomial(self.dimension, terms)

    def __pow__(self, exponent: int) -> Function:
        if self.in_monomials() is None:
            return Function.pointwise(lambda value: power(value, exponent), self)
        limits.require(exponent, limits.FEATURES, "the exponent of a function")
        result: Function = by_squaring(self, exponent) if exponent else Function.constant(self.dimension, ONE)
        return result


def monomials_of(basis: Monomials, coordinates: Sequence[Function]) -> list[Function]:
    """Each monomial with these functions for its variables."""
    one = Function.constant(coordinates[0].dimension, ONE)
    return [reduce(operator.mul, (g**k for g, k in zip(coordinates, exponents)), one) for exponents in basis.exponents]
