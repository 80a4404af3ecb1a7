"""Matrices kept as sums of products, so that `Y.T @ inv(G + a*I) @ Y` builds nothing larger than it must."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb, fmpq

from symkernel.errors import InputError, UndefinedError
from symkernel.exact.matrices import elimination
from symkernel.exact.matrices.definiteness import is_definite, is_semidefinite, symmetric_part
from symkernel.exact.matrices.fast.resolvent import Resolvent
from symkernel.exact.matrices.matrix import (
    BallMatrix,
    DiagonalMatrix,
    Matrix,
    RationalMatrix,
    beside,
    column,
    zeros,
)
from symkernel.exact.matrices.mirrors import are_mirrored, are_twins
from symkernel.exact.matrices.products import (
    Factor,
    Term,
    is_definite_term,
    is_diagonal,
    is_rational,
    multiplied_out,
    rank_bound,
    resolvent_of,
    rotated,
    surely_passes,
)
from symkernel.exact.numbers.case import NONNEGATIVE, NONZERO, POSITIVE, tracked
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.scalars import divide, dot, holds, is_surely, is_zero, power, product, total

_MOST_TERMS = 16
_FACTORED_FROM = 64  # With fewer rows, it does not pay to look for more structure than one product.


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
        blocks = [multiplied_out(term.factors).scaled(term.scale) for term in others] or [zeros(*self.size)]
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
        shift, others = (self._merged or self)._parts()
        if len(others) == 1 and not is_zero(scale := others[0].scale):
            return scale, divide(shift, scale), others[0]
        return ONE, shift, Term(ONE, (LazyMatrix(self.shape, others).dense,))

    @tracked
    def _merged(self) -> LazyMatrix | None:
        """The same square matrix, with several large products of low rank written as one, if it has such."""
        size, others = self.size[0], [term for term in self.terms if term.factors]
        if len(others) < 2 or size < _FACTORED_FROM or 2 * rank_bound(others) > size:
            return None
        halves = [(term.scale, own) for term in others if (own := rotated(term.factors)[1])]
        left = beside([multiplied_out(own[0]) for _, own in halves], size)
        right = beside([multiplied_out(own[1]).scaled(scale).transposed() for scale, own in halves], size)
        return LazyMatrix(
            self.shape, [*(t for t in self.terms if not t.factors), Term(ONE, (left, right.transposed()))]
        )

    def _over_diagonal(self) -> tuple[DiagonalMatrix, LazyMatrix] | None:
        """For a large matrix D + B, with D diagonal and regular and B of low rank: inv(D), and I + inv(D) @ B."""
        size, others = self.size[0], [term for term in self.terms if not is_diagonal(term)]
        diagonal = LazyMatrix(self.shape, list(filter(is_diagonal, self.terms)))
        if size < _FACTORED_FROM or not any(t.factors for t in diagonal.terms) or 2 * rank_bound(others) > size:
            return None
        entries = diagonal.diagonal().entries
        if not all(is_surely(entry, NONZERO) for entry in entries):
            return None
        inverse = DiagonalMatrix(column([divide(ONE, entry) for entry in entries]))
        terms = [Term(ONE, ()), *(Term(term.scale, (inverse, *term.factors)) for term in others)]
        return inverse, LazyMatrix(self.shape, terms)

    @property
    def is_plainly_diagonal(self) -> bool:
        return all(map(is_diagonal, self.terms))

    def inverse(self) -> LazyMatrix:
        """By Woodbury's identity if the matrix is a multiple of the identity plus one of low rank."""
        if self.shape is None:
            return LazyMatrix(None, [Term(divide(ONE, self._parts()[0]), ())])
        self.square_size("inv")
        if self.is_plainly_diagonal and self._parts()[1]:
            if any(map(is_zero, (entries := self.diagonal()).entries)):
                raise UndefinedError("the inverse of a singular matrix")
            return LazyMatrix.of(elimination.pseudo_inverse(DiagonalMatrix(entries)))
        if found := self._over_diagonal():
            return found[1].inverse() @ LazyMatrix.of(found[0])
        scale, shift, term = self._pencil()
        resolvent, outer = resolvent_of(term, shift)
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
        if self.is_plainly_diagonal and self._parts()[1]:
            return product(self.diagonal().entries)
        if found := self._over_diagonal():
            return divide(found[1].determinant(), product(found[0].diagonal()))
        scale, shift, term = self._pencil()
        resolvent, _ = resolvent_of(term, shift)
        return power(scale, size) * power(shift, size - resolvent.height) * resolvent.determinant

    def trace(self) -> Scalar:
        size = self.square_size("trace")
        shift, others = self._parts()
        traces = [total(multiplied_out(rotated(term.factors)[0]).diagonal()) * term.scale for term in others]
        return total([shift * size, *traces])

    def compressed(self) -> Matrix:
        """A small matrix with the same rank, symmetry and definiteness, if the rank is plainly low."""
        if self.size[0] == self.size[1] and all(t.factors for t in self.terms) and (merged := self._merged):
            return merged.compressed()
        if len(self.terms) == 1 and self.terms[0].factors and self.size[0] == self.size[1]:
            outer = rotated(self.terms[0].factors)[1]
            if outer is not None:
                left = multiplied_out(outer[0])
                # In a product A @ S @ A.T, the columns of A span both sides.
                is_sandwich = (
                    len(outer[0]) == 1
                    and type(last := outer[1][-1]) is type(left) is RationalMatrix
                    and last.shape == left.shape[::-1]
                    and (last.transposed() - left).is_zero()
                )
                frame = left if is_sandwich else beside([left, multiplied_out(outer[1]).transposed()], left.height)
                return (LazyMatrix.of(frame.transposed()) @ self @ LazyMatrix.of(frame)).dense
        return self.dense

    def is_zero(self) -> bool:
        """Only the zero matrix has rank 0, so a compression can tell. Symbols and balls are easier entry by entry."""
        is_plain = all(type(t.scale) is fmpq and t.factors and all(map(is_rational, t.factors)) for t in self.terms)
        if min(self.size) < _FACTORED_FROM or not is_plain:
            return self.dense.is_zero()
        # Most matrices that are not zero show it in their first row.
        return self.selected([0], range(self.size[1])).dense.is_zero() and self.compressed().is_zero()

    def is_semidefinite(self) -> bool:
        self.square_size("psd")
        if all((t.semidefinite or not t.factors) and holds(t.scale, NONNEGATIVE) for t in self.terms):
            return True
        return self._is_semidefinite_by_terms() or is_semidefinite(self._twinned(self.compressed()))

    def is_definite(self) -> bool:
        size, (shift, others) = self.square_size("pd"), self._parts()
        if is_surely(shift, POSITIVE) and all(t.semidefinite and is_surely(t.scale, NONNEGATIVE) for t in others):
            return True
        if len(others) == len(self.terms) and rank_bound(others) < size:
            return False  # Its rank is too low.
        if self._is_semidefinite_by_terms() and any(map(is_definite_term, self.terms)):
            return True
        return is_definite(self._twinned(self.dense))

    def _is_semidefinite_by_terms(self) -> bool:
        """True only if each term is B.T @ S @ B for a semidefinite S. Symbols and balls are far easier term by term."""
        factors = [factor for term in self.terms for factor in term.factors]
        if len(self.terms) == 1 == len(factors) or all(map(is_rational, factors)):
            return False
        if not all(t.semidefinite or are_mirrored(t.factors, t.factors) for t in self.terms):
            return False
        middles = (t.factors[len(t.factors) // 2] for t in self.terms if len(t.factors) % 2 and not t.semidefinite)
        are_scales_right = all(is_surely(term.scale, NONNEGATIVE) for term in self.terms)
        return are_scales_right and all(surely_passes(is_semidefinite, middle) for middle in middles)

    def _twinned(self, form: Matrix) -> Matrix:
        """The entries or a compression of this matrix, as balls that show its symmetry if its terms do."""
        return symmetric_part(form) if type(form) is BallMatrix and self._is_plainly_symmetric() else form

    def _is_plainly_symmetric(self) -> bool:
        """Whether each term is its own transpose, or that of a partner."""
        pending = [t for t in self.terms if not (t.semidefinite or are_mirrored(t.factors, t.factors))]
        while pending:
            term = pending.pop()
            fits = (are_twins(term.scale, t.scale) and are_mirrored(term.factors, t.factors) for t in pending)
            if (partner := next((place for place, does in enumerate(fits) if does), None)) is None:
                return False
            del pending[partner]
        return True

    def is_symmetric(self) -> bool:
        if self.size[0] != self.size[1]:
            return False
        return self._is_plainly_symmetric() or LazyMatrix(self.shape, self._parts()[1]).compressed().is_symmetric()

    def spectral_core(self) -> tuple[Scalar, Scalar, Matrix]:
        """A scale c, a shift s and a B, such that the eigenvalues are c*(e + s) for those e of B, padded with zeros.

        If B has a ball among its entries and this matrix is symmetric, so is B.
        """
        if self.is_plainly_diagonal:
            return ONE, ZERO, DiagonalMatrix(self.diagonal())
        scale, shift, term = self._pencil()
        core = multiplied_out(rotated(term.factors)[0])
        has_balls = type(core) is not RationalMatrix and arb in map(type, core.entries)
        return scale, shift, multiplied_out(term.factors) if has_balls and core.height < self.size[0] else core

    def selected(self, rows: Sequence[int], columns: Sequence[int]) -> LazyMatrix:
        """The submatrix. A large one keeps its factors, unless each selection would repeat a large solve."""
        solves = [f.height for term in self.terms for f in term.factors if isinstance(f, Resolvent)]
        if not (rows and columns):
            return LazyMatrix.of(zeros(len(rows), len(columns)))
        if min(self.size) < _FACTORED_FROM or min(self.size) <= 2 * max(solves, default=0):
            return LazyMatrix.of(self.dense.select(rows, columns))
        terms, is_principal = [], list(rows) == list(columns)
        for term in self.terms:
            factors = list(term.factors)
            if not factors and not (is_principal and len(set(rows)) == len(rows)):
                factors = [DiagonalMatrix(column([ONE] * self.size[0]))]
            if len(factors) == 1 and isinstance(factors[0], Matrix):
                factors = [factors[0].select(rows, columns)]
            elif factors:
                first, last = factors[0], factors[-1]
                if isinstance(first, Resolvent) or isinstance(last, Resolvent):
                    return LazyMatrix.of(self.dense.select(rows, columns))
                factors[0], factors[-1] = first.select(rows), last.select(columns=columns)
            terms.append(Term(term.scale, tuple(factors), term.semidefinite and is_principal))
        lazy = LazyMatrix((len(rows), len(columns)), terms)
        return lazy if min(lazy.size) >= _FACTORED_FROM else LazyMatrix.of(lazy.dense)

    def diagonal(self) -> Matrix:
        """The diagonal as a column. A product that narrows in the middle is not multiplied out."""
        size, (shift, others) = self.square_size("diag"), self._parts()
        result = column([shift] * size)
        for term in others:
            if (halves := rotated(term.factors)[1]) is None:
                entries = multiplied_out(term.factors).diagonal()
            else:
                entries = list(map(dot, multiplied_out(halves[0]).rows(), multiplied_out(halves[1]).columns()))
            result += column(entries).scaled(term.scale)
        return result

    def pseudo_inverse(self) -> LazyMatrix:
        return LazyMatrix.of(elimination.pseudo_inverse(self.dense))


IDENTITY = LazyMatrix(None, [Term(ONE, ())])
