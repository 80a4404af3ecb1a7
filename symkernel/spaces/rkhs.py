"""The reproducing kernel Hilbert space of a kernel. Callers make sure first that it is one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import islice, product
from weakref import WeakKeyDictionary

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.function import Basis, Function, Monomials
from symkernel.exact.deciding.exploration import DependsError
from symkernel.exact.matrices.elimination import (
    echelon,
    independent_columns,
    null_space,
    pseudo_inverse,
    rank,
    solve_any,
)
from symkernel.exact.matrices.matrix import (
    DiagonalMatrix,
    Matrix,
    RationalMatrix,
    beside,
    column,
    from_rows,
    identity,
    inner_product,
    placed,
)
from symkernel.exact.numbers.case import ImpreciseError, Record, Result, current, tracked
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.scalars import dot, total
from symkernel.language.terms import Term
from symkernel.spaces.calculus.representer import Representer
from symkernel.spaces.expansion import Expansion
from symkernel.spaces.kernel import FormulaKernel, Kernel, Remainder, Sections
from symkernel.spaces.norms.model import OUTSIDE, Model
from symkernel.spaces.norms.models import MODELS
from symkernel.spaces.rules.shapes import proportion
from symkernel.spaces.table_kernel import Indicators


class _Summand:
    """What is known of a member with rational coefficients: `dual` is `pinv(Sigma) @ coefficients`."""

    def __init__(self, coefficients: Matrix, dual: Matrix) -> None:
        self._row, self._dual = coefficients.transposed(), dual
        self._products: WeakKeyDictionary[_Summand, Scalar] = WeakKeyDictionary()

    def inner(self, other: _Summand) -> Scalar:
        if other not in self._products:
            # Sigma is symmetric, and so is its pseudo-inverse.
            self._products[other] = other._products[self] = (self._row @ other._dual).at(0)
        return self._products[other]


class Space:
    """For a kernel with an expansion, a function with coefficients c is a member when c is in the range of Sigma, and
    its squared norm is `c.T @ pinv(Sigma) @ c`. For any other kernel, combinations of its sections are known, and
    whatever a model in `norms/` can place.
    """

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self._models: list[list[Record]] = [[] for _ in MODELS]

    @property
    def _has_interior(self) -> bool:
        """Without one, different polynomials may be the same function on the domain, and coefficients say nothing."""
        return not isinstance(self.kernel, FormulaKernel) or self.kernel.domain.centre is not None

    @tracked
    def _finite(self) -> Expansion | None:
        return self.kernel.expansion() if self._has_interior else None

    @property
    def is_finite(self) -> bool:
        return self._finite is not None

    def require_finite(self, wanted: str) -> Expansion:
        if self._finite is None:
            raise UndecidedError(
                f"{wanted} is known only for a polynomial kernel on a domain with an interior, or a Gram matrix"
            )
        self._require_symmetric()
        return self._finite

    def _require_symmetric(self) -> None:
        """Without psd(K), a symmetric formula still gives an inner product, of either sign. No other formula does."""
        if self.kernel.is_symmetric:
            return
        if self._finite is None:
            raise UndecidedError("the formula is not shown to be symmetric, so it may have no inner product")
        if not self._finite.sigma.is_symmetric():
            raise UndefinedError("the formula is not symmetric, so it has no space")

    @tracked
    def _inverse(self) -> Matrix:
        return pseudo_inverse(self.require_finite("the norm").sigma)

    @tracked
    def dimension(self) -> int:
        return rank(self.require_finite("the dimension").sigma)

    @tracked
    def basis(self) -> list[Function]:
        """In reduced echelon form, so a space that monomials span gets them."""
        basis, sigma = self.require_finite("a basis")
        if type(sigma) is DiagonalMatrix:
            columns = [placed(column([ONE]), [place], sigma.height) for place in independent_columns(sigma)]
        else:
            columns = [column(row) for row in echelon(sigma).rows.rows()]
        return [Function(self.kernel.dimension, [(basis, weights)]) for weights in columns]

    def _coefficients(self, function: Function) -> Matrix | None:
        """On the expansion's basis, or None if the function is outside that basis's span."""
        basis = self.require_finite("membership").basis
        if type(basis) is Indicators:
            return function.at(basis.points)
        assert type(basis) is Monomials
        found = function.in_monomials()
        if found is None:
            raise UndecidedError("the function is not written as a polynomial, so it cannot be placed in the space")
        own, weights = found
        if own == basis:
            return weights
        known = set(basis.exponents)
        inside = [place for place, exponents in enumerate(own.exponents) if exponents in known]
        outside = [place for place, exponents in enumerate(own.exponents) if exponents not in known]
        if not weights.select(outside).is_zero():
            return None
        return basis.containing(Monomials(tuple(own.exponents[place] for place in inside)), weights.select(inside))

    def _member_coefficients(self, function: Function) -> Matrix | None:
        sigma, coefficients = self.require_finite("membership").sigma, self._coefficients(function)
        if coefficients is None or self.dimension == sigma.height:
            return coefficients
        return coefficients if (sigma @ (self._inverse @ coefficients) - coefficients).is_zero() else None

    @tracked
    def _summands(self) -> WeakKeyDictionary[Function, _Summand | None] | None:
        """Only for a rational Sigma, where nothing that is remembered can depend on the case."""
        basis, sigma = self.require_finite("membership")
        is_rational = type(sigma.values if type(sigma) is DiagonalMatrix else sigma) is RationalMatrix
        return WeakKeyDictionary() if is_rational and type(basis) is Monomials else None

    def _by_summands(self, function: Function) -> Mapping[_Summand, Scalar] | None:
        """The function as a combination of members. If a summand is outside the space, the sum may still be inside."""
        if (summands := function.as_summands()) is None or (known := self._summands) is None:
            return None
        found = {}
        for own, factor in summands.items():
            if own not in known:
                coefficients = self._member_coefficients(own)
                known[own] = None if coefficients is None else _Summand(coefficients, self._inverse @ coefficients)
            if (summand := known[own]) is None:
                return None
            found[summand] = factor
        return found

    def _sections(self, function: Function, *, remainders: bool = True) -> list[tuple[Sections, Matrix]]:
        self._require_symmetric()
        parts = []
        for basis, weights in function.parts:
            if isinstance(basis, Sections) and basis.kernel is self.kernel:
                parts.append((basis, weights))
            elif isinstance(basis, Representer) and remainders:
                basis.require_member(self.inner)
            elif isinstance(basis, Sections) and (ratio := self._ratio(basis.kernel)) is not None:
                parts.append((Sections(self.kernel, basis.points), weights.scaled(ratio)))
            elif isinstance(basis, Sections) and not (basis.is_total and weights.is_zero()):
                raise UndecidedError(
                    "no method here places another kernel's sections in this space of infinite dimension, "
                    "unless that kernel is a multiple of this one"
                )
            elif not (remainders and isinstance(basis, Remainder) and basis.kernel is self.kernel) and not (
                basis.is_total and weights.is_zero()
            ):
                raise UndecidedError(
                    "no method here places this formula in the kernel's space. Membership and norms can always be "
                    "computed for its sections: functions written with K(x, u), fit or project(g)"
                )
        return parts

    def _ratio(self, other: Kernel) -> Scalar | None:
        """The factor by which another kernel is a multiple of this one."""
        if not (isinstance(other.source, Term) and isinstance(self.kernel.source, Term)):
            return None
        return proportion(other.source, self.kernel.source)

    def _asked(self, by_sections: Callable[[], Result], question: Callable[[Model], Result]) -> Result:
        """The answer by sections, or else that of the first model that has one."""
        try:
            return by_sections()
        except ImpreciseError:
            raise
        except UndecidedError as error:
            if not isinstance(self.kernel, FormulaKernel) or self.kernel.reason is None:
                raise
            doubt = error
        for recognise, records in zip(MODELS, self._models):
            try:
                if (model := current().remembered(records, partial(recognise, self.kernel))) is not None:
                    return question(model)
            except UndecidedError as error:
                # The first doubt that exact arithmetic or a split into cases may lift is the one to report.
                doubt = max(doubt, error, key=lambda own: isinstance(own, ImpreciseError | DependsError))
        raise doubt

    def contains(self, function: Function) -> bool:
        if self._finite is None:
            return self._asked(
                lambda: self._sections(function) is not None, lambda model: model.contains(self._split(function)[1])
            )
        return self._member_coefficients(function) is not None

    def inner(self, left: Function, right: Function) -> Scalar:
        if self._finite is None:
            return self._asked(lambda: self._by_sections(left, right), partial(self._by_model, left, right))
        if (left.summands or right.summands) and (us := self._by_summands(left)) and (vs := self._by_summands(right)):
            return dot(us.values(), (dot(vs.values(), map(u.inner, vs)) for u in us))
        first = self._member_coefficients(left)
        second = first if right is left else self._member_coefficients(right)
        if first is None or second is None:
            raise UndefinedError(OUTSIDE)
        return inner_product(first, self._inverse @ second)

    def _split(self, function: Function) -> tuple[list[tuple[Sections, Matrix]], Function]:
        """The kernel's own sections, which are members whatever their weights, and the rest of the function."""
        own = [(b, weights) for b, weights in function.parts if isinstance(b, Sections) and b.kernel is self.kernel]
        rest = [part for part in function.parts if not any(part[0] is basis for basis, _ in own)]
        return own, _sum_of(function.dimension, rest) if own else function

    def _by_model(self, left: Function, right: Function, model: Model) -> Scalar:
        """The model is spared the sections, of which a fit has many. The reproducing property serves for those."""
        firsts, one = self._split(left)
        seconds, other = (firsts, one) if right is left else self._split(right)
        terms = [model.inner(one, other)]
        terms += [inner_product(u, first.against(second) @ v) for first, u in firsts for second, v in seconds]
        for spans, rest in ((firsts, other), (seconds, one)):
            terms += [inner_product(weights, rest.at(span.points)) for span, weights in spans]
        return total(terms)

    def _by_sections(self, left: Function, right: Function) -> Scalar:
        firsts, seconds = self._sections(left), self._sections(right)
        terms = [inner_product(u, first.against(second) @ v) for first, u in firsts for second, v in seconds]
        for (one, u), (other, v) in product(left.parts, right.parts):
            if isinstance(one, Remainder) and one == other:
                terms.append(inner_product(u, v))
            for rest, span in ((one, other), (other, one)):
                if isinstance(rest, Remainder) and isinstance(span, Sections):
                    rest.at(span.points)  # raises unless they are known to be orthogonal
        for (one, u), (other, v) in product(left.parts, right.parts):
            if isinstance(one, Representer) and isinstance(other, Representer):
                terms.append(u.at(0) * v.at(0) * one.against(other, self.inner))
            elif {type(one), type(other)} == {Representer, Remainder}:
                raise UndecidedError("a derivative or an integral of a given function is not known in this space")
        for function, spans in ((left, seconds), (right, firsts)):
            for (one, u), (span, v) in product(function.parts, spans):
                if isinstance(one, Representer):
                    terms.append(u.at(0) * inner_product(one.at(span.points), v))
        return total(terms)

    def norm2(self, function: Function) -> Scalar:
        return self.inner(function, function)

    def in_sections(self, function: Function, points: Matrix) -> Matrix:
        """Weights c with `function == sum(c[j] * K(·, points[j]))`, using the earliest points that will do."""
        weights = solve_any(self.kernel.gram(points), function.at(points))
        if weights is None or not self.is_zero(
            Function(function.dimension, [(Sections(self.kernel, points), -weights)]) + function
        ):
            raise UndefinedError("the function is not a combination of the sections at these points")
        return weights

    def is_zero(self, function: Function) -> bool:
        """Whether the function vanishes on the whole domain."""
        expansion = self._finite
        if expansion is not None and type(expansion.basis) is Indicators:
            return function.at(expansion.basis.points).is_zero()
        if self._has_interior and (polynomial := function.in_monomials()) is not None:
            return polynomial[1].is_zero()
        if all(basis.is_total and weights.is_zero() for basis, weights in function.parts):
            return True
        if any(isinstance(basis, Remainder) for basis, _ in function.parts):
            return column([self.norm2(function)]).is_zero()
        for point in islice(self.kernel.samples(), 12):
            if not function.at(column(point).transposed()).is_zero():
                return False
        if self.kernel.reason and all(getattr(basis, "kernel", None) is self.kernel for basis, _ in function.parts):
            return column([self.norm2(function)]).is_zero()
        if current().precision is not None:
            raise ImpreciseError("balls cannot show a function to vanish")
        domain = self.kernel.domain if isinstance(self.kernel, FormulaKernel) else None
        if domain and domain.everywhere(lambda point: function.at(from_rows([point], len(point))).is_zero()):
            return True
        raise UndecidedError("two functions agree at every point tried, which does not prove them equal")

    def share(self, function: Function, part: Space) -> Function:
        """The function's component in `part`, in the least-norm split over kernels whose sum is this space's kernel."""
        if self._finite is None:
            by_sections = partial(self._share_by_sections, function, part)
            return self._asked(by_sections, lambda model: model.share(function, part.kernel))
        coefficients = self._member_coefficients(function)
        if coefficients is None:
            raise UndefinedError(OUTSIDE)
        basis, sigma = part.require_finite("the split")
        return Function(
            function.dimension, [(basis, sigma @ (self._restriction(part) @ (self._inverse @ coefficients)))]
        )

    def _share_by_sections(self, function: Function, part: Space) -> Function:
        spans = self._sections(function, remainders=False)
        return _sum_of(function.dimension, [(Sections(part.kernel, own.points), weights) for own, weights in spans])

    def _restriction(self, part: Space) -> Matrix:
        """The matrix that takes weights on this space's basis to weights on the part's."""
        mine, theirs = self.require_finite("the split").basis, part.require_finite("the split").basis
        if type(mine) is not Monomials or type(theirs) is not Monomials:
            return identity(self._inverse.height)
        both = Monomials.of(mine.exponents + theirs.exponents).exponents
        return identity(len(both)).select(
            [both.index(e) for e in theirs.exponents], [both.index(e) for e in mine.exponents]
        )

    def common_basis(self, others: Sequence[Space]) -> list[Function]:
        """A basis of the functions that this space shares with all the others."""
        functions = self.basis
        for other in others:
            functions = _intersection(functions, other.basis)
        return functions


def _sum_of(dimension: int, parts: Sequence[tuple[Basis, Matrix]]) -> Function:
    return Function(dimension, parts) if parts else Function.constant(dimension, ZERO)


def _intersection(first: list[Function], second: list[Function]) -> list[Function]:
    if not first or not second:
        return []
    (basis, _), (other, _) = first[0].parts[0], second[0].parts[0]
    columns = [function.parts[0][1] for function in first + second]
    if type(basis) is Monomials and type(other) is Monomials:
        basis, own = Monomials.of(basis.exponents + other.exponents), [basis] * len(first) + [other] * len(second)
        columns = [basis.containing(monomials, weights) for monomials, weights in zip(own, columns)]
    height = columns[0].height
    shared = beside(columns[: len(first)], height) @ null_space(beside(columns, height)).select(range(len(first)))
    return [Function(first[0].dimension, [(basis, column(row))]) for row in echelon(shared.transposed()).rows.rows()]
