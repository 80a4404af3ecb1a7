"""Matrices kept as sums of products, so that `Y.T @ inv(G + a*I) @ Y` builds nothing larger than it must."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from symkernel.errors import InputError, UndefinedError
from symkernel.exact.matrices import elimination
from symkernel.exact.matrices.definiteness import is_definite, is_semidefinite
from symkernel.exact.matrices.fast.resolvent import Resolvent
from symkernel.exact.matrices.matrix import DiagonalMatrix, Matrix, RationalMatrix, beside, column, identity, zeros
from symkernel.exact.numbers.case import NONNEGATIVE, POSITIVE, tracked
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import divide, dot, holds, is_surely, is_zero, power, total

Factor: TypeAlias = Matrix | Resolvent
_MOST_TERMS = 16


class Term(NamedTuple):
    """`scale` times a product of factors, or times the identity if there are none."""

    scale: Scalar
    factors: tuple[Factor, ...]
    semidefinite: bool = False  # of the product, without the scale; set only where it has been shown


class LazyMatrix:
    """A sum of terms. The size of a multiple of the identity is None until something fixes it."""

    def __init__(self, shape: tuple[int, int] | None, terms: Sequence[Term]) -> None:
        self.shape, self.terms = shape, tuple(terms)

    @classmethod
    def of(cls, *factors: Factor, semidefinite: bool = False) -> LazyMatrix:
        return cls((factors[0].height, factors[-1].width), [Term(ONE, factors, semidefinite)])

    @property
    def size(self) -> tuple[int, int]:
        if self.shape is None:
            raise InputError("nothing here fixes the size of I. Add it to a matrix, as in G + a*I.")
        return self.shape

    def square_size(self, operation: str) -> int:
        height, width = self.size
        if height != width:
            raise InputError(f"{operation} needs a square matrix, and this one is {height}×{width}.")
        return height

    @tracked
    def dense(self) -> Matrix:
        """All the entries."""
        shift, others = self._parts()
        blocks = [_multiplied_out(term.factors).scaled(term.scale) for term in others] or [zeros(*self.size)]
        result = sum(blocks[1:], blocks[0])
        return result if len(others) == len(self.terms) else result.shifted(shift)

    def _parts(self) -> tuple[Scalar, list[Term]]:
        """The multiple of the identity, and the other terms."""
        return total([t.scale for t in self.terms if not t.factors]), [t for t in self.terms if t.factors]

    def scaled(self, factor: Scalar) -> LazyMatrix:
        return LazyMatrix(self.shape, [Term(scale * factor, *rest) for scale, *rest in self.terms])  # type: ignore[arg-type]

    def transposed(self) -> LazyMatrix:
        terms = [t._replace(factors=tuple(f.transposed() for f in reversed(t.factors))) for t in self.terms]
        return LazyMatrix(self.shape and self.shape[::-1], terms)

    def __add__(self, other: LazyMatrix) -> LazyMatrix:
        shape = self.shape or other.shape
        if shape and any((side.shape or (shape[0], shape[0])) != shape for side in (self, other)):
            raise InputError(f"matrices of different sizes are added or compared: {self._text()} and {other._text()}.")
        return LazyMatrix(shape, self.terms + other.terms)._bounded()

    def __matmul__(self, other: LazyMatrix) -> LazyMatrix:
        shape = self.shape or other.shape
        if self.shape and other.shape:
            if self.shape[1] != other.shape[0]:
                hint = "Transpose one of them with .T."
                raise InputError(f"a {self._text()} matrix cannot multiply a {other._text()} one. {hint}")
            shape = self.shape[0], other.shape[1]
        terms = [Term(s.scale * t.scale, s.factors + t.factors) for s in self.terms for t in other.terms]
        return LazyMatrix(shape, terms)._bounded()

    def _text(self) -> str:
        return f"{self.shape[0]}×{self.shape[1]}" if self.shape else "I"

    def _bounded(self) -> LazyMatrix:
        if len(self.terms) <= _MOST_TERMS and all(len(term.factors) <= _MOST_TERMS for term in self.terms):
            return self
        return LazyMatrix.of(self.dense) if self.shape else LazyMatrix(None, [Term(self._parts()[0], ())])

    def _pencil(self) -> tuple[Scalar, Scalar, Term]:
        """A scale c, a shift s and a term B without a scale, such that the matrix is `c * (B + s*I)`."""
        shift, others = self._parts()
        if len(others) == 1 and not is_zero(scale := others[0].scale):
            return scale, divide(shift, scale), others[0]
        return ONE, shift, Term(ONE, (LazyMatrix(self.shape, others).dense,))

    def inverse(self) -> LazyMatrix:
        """By Woodbury's identity if the matrix is a multiple of the identity plus one of low rank."""
        if self.shape is None:
            return LazyMatrix(None, [Term(divide(ONE, self._parts()[0]), ())])
        self.square_size("inv")
        scale, shift, term = self._pencil()
        resolvent, outer = _resolvent(term, shift)
        if outer is None:
            resolvent.require_regular()
            return LazyMatrix(self.shape, [Term(divide(ONE, scale), (resolvent,))])
        if is_zero(shift):
            raise UndefinedError("the inverse of a singular matrix")
        resolvent.require_regular()
        weight = divide(ONE, scale * shift)
        return LazyMatrix(self.shape, [Term(weight, ()), Term(-weight, (*outer[0], resolvent, *outer[1]))])

    def determinant(self) -> Scalar:
        """By Sylvester's identity if the matrix is a multiple of the identity plus one of low rank."""
        size = self.square_size("det")
        scale, shift, term = self._pencil()
        resolvent, _ = _resolvent(term, shift)
        return power(scale, size) * power(shift, size - resolvent.height) * resolvent.determinant

    def trace(self) -> Scalar:
        size = self.square_size("trace")
        shift, others = self._parts()
        traces = [total(_multiplied_out(_rotated(term.factors)[0]).diagonal()) * term.scale for term in others]
        return total([shift * size, *traces])

    def compressed(self) -> Matrix:
        """A small matrix with the same rank, symmetry and definiteness, if the rank is plainly low."""
        if len(self.terms) == 1 and self.terms[0].factors and self.size[0] == self.size[1]:
            outer = _rotated(self.terms[0].factors)[1]
            if outer is not None:
                left = _multiplied_out(outer[0])
                # In a product A @ S @ A.T, the columns of A span both sides.
                is_sandwich = (
                    len(outer[0]) == 1
                    and type(last := outer[1][-1]) is type(left) is RationalMatrix
                    and last.shape == left.shape[::-1]
                    and (last.transposed() - left).is_zero()
                )
                frame = left if is_sandwich else beside([left, _multiplied_out(outer[1]).transposed()], left.height)
                return (LazyMatrix.of(frame.transposed()) @ self @ LazyMatrix.of(frame)).dense
        return self.dense

    def is_semidefinite(self) -> bool:
        self.square_size("psd")
        if all((t.semidefinite or not t.factors) and holds(t.scale, NONNEGATIVE) for t in self.terms):
            return True
        return is_semidefinite(self.compressed())

    def is_definite(self) -> bool:
        size, (shift, others) = self.square_size("pd"), self._parts()
        if is_surely(shift, POSITIVE) and all(t.semidefinite and is_surely(t.scale, NONNEGATIVE) for t in others):
            return True
        if len(others) == len(self.terms) and sum(min(f.height for f in t.factors) for t in others) < size:
            return False  # Its rank is too low.
        return is_definite(self.dense)

    def diagonal(self) -> Matrix:
        """The diagonal as a column. A product that narrows in the middle is not multiplied out."""
        size, (shift, others) = self.square_size("diag"), self._parts()
        result = column([shift] * size)
        for term in others:
            if (halves := _rotated(term.factors)[1]) is None:
                entries = _multiplied_out(term.factors).diagonal()
            else:
                entries = list(map(dot, _multiplied_out(halves[0]).rows(), _multiplied_out(halves[1]).columns()))
            result += column(entries).scaled(term.scale)
        return result

    def pseudo_inverse(self) -> LazyMatrix:
        return LazyMatrix.of(elimination.pseudo_inverse(self.dense))


IDENTITY = LazyMatrix(None, [Term(ONE, ())])
Halves: TypeAlias = tuple[tuple[Factor, ...], tuple[Factor, ...]]


def _rotated(factors: tuple[Factor, ...]) -> tuple[tuple[Factor, ...], Halves | None]:
    """For a square product L @ R that narrows in the middle: R @ L, and the two halves."""
    cut = min(range(len(factors)), key=lambda i: factors[i].height)
    return (factors[cut:] + factors[:cut], (factors[:cut], factors[cut:])) if cut else (factors, None)


def _resolvent(term: Term, shift: Scalar) -> tuple[Resolvent, Halves | None]:
    factors, outer = _rotated(term.factors)
    definite = term.semidefinite and is_surely(shift, POSITIVE)
    return Resolvent(_multiplied_out(factors), shift, definite=definite, symmetric=len(factors) == 1), outer


def _cost(left: Factor, right: Factor) -> float:
    """Roughly what a product takes. Symbols are dear, and a resolvent is a solve for each column it is given."""
    if isinstance(left, Resolvent):
        return float("inf") if isinstance(right, Resolvent) else 1000.0 * left.height**2 * right.width
    if isinstance(right, Resolvent):
        return 1001.0 * right.height**2 * left.height
    inner = min(left.width, 20) + 10 if type(left) is DiagonalMatrix else left.width  # its loop runs in Python
    plain = all(type(side) in (RationalMatrix, DiagonalMatrix) for side in (left, right))
    return left.height * inner * right.width * (1.0 if plain else 50.0)


def _multiplied_out(factors: Sequence[Factor]) -> Matrix:
    """The product, with the cheapest pair of neighbours taken first."""
    chain = list(factors)
    if all(isinstance(factor, Resolvent) for factor in chain):
        chain.append(identity(chain[-1].width))
    while len(chain) > 1:
        i = min(range(len(chain) - 1), key=lambda i: _cost(chain[i], chain[i + 1])) if len(chain) > 2 else 0
        left, right = chain[i : i + 2]
        if isinstance(right, Resolvent):
            assert isinstance(left, Matrix)
            chain[i : i + 2] = [(right.transposed() @ left.transposed()).transposed()]
        else:
            chain[i : i + 2] = [left @ right]
    assert isinstance(chain[0], Matrix)
    return chain[0]
