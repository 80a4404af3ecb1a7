"""A kernel with points: the Gram matrix, in whichever form is cheaper."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.function import Basis, Monomials
from symkernel.exact.matrices.elimination import independent_columns, solve
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import BallMatrix, DiagonalMatrix, Matrix, RationalMatrix, identity
from symkernel.exact.numbers.case import current, tracked
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import is_zero
from symkernel.spaces.expansion import Expansion
from symkernel.spaces.kernel import Kernel, Sections
from symkernel.spaces.running import RunningProduct
from symkernel.spaces.table_kernel import TableKernel

_ALWAYS_DENSE = 6


class Features(NamedTuple):
    """`G == phi @ sigma @ phi.T`, where phi holds the basis at the points."""

    basis: Basis
    phi: Matrix
    sigma: Matrix


class Design:
    """`is_assumed` says that a claim has the hypothesis psd(G) for this very kernel and these points, or dropped it."""

    def __init__(self, kernel: Kernel, points: Matrix, *, is_assumed: bool = True) -> None:
        self.kernel, self.points, self.size, self.is_assumed = kernel, points, points.height, is_assumed

    @tracked
    def gram(self) -> Matrix:
        """Entry by entry from the kernel, with no use of its rank."""
        return self.kernel.gram(self.points)

    def gram_times(self, weights: Matrix) -> Matrix:
        """`G @ weights`, for one column."""
        return self.gram @ weights

    def shared_solution(self, ridge: Scalar, right: Matrix) -> Matrix | None:
        """`inv(G + ridge*I) @ right`, if a factorisation that other designs share can give it."""
        return None

    @tracked
    def features(self) -> Features:
        """Monomials for a polynomial kernel. For any other, its sections at the first points that span them all."""
        expansion = self.kernel.expansion()
        if expansion is None:
            self.require_symmetric()
            kept = independent_columns(self.gram)
            sigma = solve(self.gram.select(kept, kept), identity(len(kept)))
            return Features(Sections(self.kernel, self.points.select(kept)), self.gram.select(columns=kept), sigma)
        self.kernel.require_inside(self.points)
        return Features(expansion.basis, expansion.basis.at(self.points), expansion.sigma)

    @tracked
    def named_features(self) -> Features:
        """What claims see: without a monomial that drops out at these values of the symbols."""
        basis, phi, sigma = self.features
        if type(basis) is not Monomials or type(getattr(sigma, "values", sigma)) is RationalMatrix:
            return self.features
        kept = [
            i
            for i, (row, column) in enumerate(zip(sigma.rows(), sigma.columns()))
            if not all(map(is_zero, row + column))
        ]
        return Features(
            Monomials(tuple(basis.exponents[i] for i in kept)), phi.select(columns=kept), sigma.select(kept, kept)
        )

    @tracked
    def low_rank(self) -> Features | None:
        """The features, if there are fewer of them than points."""
        if self.size <= _ALWAYS_DENSE or isinstance(self.kernel, TableKernel):
            return None
        # A kernel with r monomials has at most r^2 terms, and one with fewer is found without expanding far.
        expansion = self.kernel.expansion(min(self.size**2, 200_000) if self.size < 500 else 1_000_000)
        return self.features if expansion is not None and expansion.sigma.height < self.size else None

    @property
    def has_low_rank(self) -> bool:
        return self.low_rank is not None

    @property
    def expansion(self) -> Expansion:
        """The features, apart from their values at the points."""
        return Expansion(self.features.basis, self.features.sigma)

    @tracked
    def moments(self) -> Matrix:
        """`Phi.T @ Phi`."""
        return self.features.phi.transposed() @ self.features.phi

    @tracked
    def running_moments(self) -> RunningProduct | None:
        """The moments of each prefix, for a true kernel of low rank with rational features."""
        if self.kernel.reason is None or (features := self.low_rank) is None:
            return None
        sigma = features.sigma.values if type(features.sigma) is DiagonalMatrix else features.sigma
        is_rational = type(features.phi) is type(sigma) is RationalMatrix
        return RunningProduct(features.phi, features.phi) if is_rational else None

    def part(self, places: Sequence[int]) -> Part | None:
        """The design of the first points or of all but one, if it can share its moments with others like it."""
        count, missing = len(places), None
        if places != range(count):
            missing = next((place for place, own in enumerate(places) if place != own), count)
            if count != self.size - 1 or list(places) != [*range(missing), *range(missing + 1, self.size)]:
                return None
        running = self.running_moments if count > _ALWAYS_DENSE else None
        return Part(self, running, places, missing) if running and count > self.expansion.sigma.height else None

    def _factors(self) -> tuple[Matrix, ...]:
        features = self.low_rank
        if features is not None:
            return features.phi, features.sigma, features.phi.transposed()
        if self.repeats is not None:
            distinct, choice = self.repeats
            return choice, distinct.gram, choice.transposed()
        return (self.gram,)

    @tracked
    def repeats(self) -> tuple[Design, Matrix] | None:
        """For balls, which could not show G singular: the distinct points, and the 0-1 matrix that repeats them."""
        if type(self.points) is not RationalMatrix or type(self.gram) is not BallMatrix:
            return None
        keys = list(map(str, self.points.rows()))
        places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
        if len(places) == self.size:
            return None
        distinct = Design(self.kernel, self.points.select(list(map(keys.index, places))))
        return distinct, identity(len(places)).select([places[key] for key in keys])

    @tracked
    def is_semidefinite(self) -> bool:
        self.kernel.require_inside(self.points)
        return self.kernel.reason is not None or LazyMatrix.of(*self._factors()).is_semidefinite()

    @tracked
    def is_known_semidefinite(self) -> bool:
        """For lemmas that need it. A value that is only being shown must not pick up conditions by asking."""
        try:
            return self.kernel.reason is not None or (not current().keeps_pieces and self.is_semidefinite)
        except UndecidedError:
            return False

    @tracked
    def lazy_gram(self) -> LazyMatrix:
        return LazyMatrix.of(*self._factors(), semidefinite=self.is_known_semidefinite)

    def require_symmetric(self) -> None:
        if not self.kernel.is_symmetric and not LazyMatrix.of(*self._factors()).compressed().is_symmetric():
            raise UndefinedError("the Gram matrix is not symmetric")

    def require_fit_for_regression(self) -> None:
        """Where no hypothesis speaks of this Gram matrix, a fit is undefined unless the matrix is semidefinite."""
        if not self.is_assumed and not self.is_semidefinite:
            raise UndefinedError("the Gram matrix inside the where is not semidefinite")
        self.require_symmetric()


class Part(Design):
    """The first points of a design of low rank, or all but the `missing` one.

    They are copied only if something needs more than their moments.
    """

    has_low_rank = is_semidefinite = is_assumed = True

    def __init__(self, whole: Design, running: RunningProduct, places: Sequence[int], missing: int | None) -> None:
        self.kernel, self.size, self.places, self.missing = whole.kernel, len(places), places, missing
        self._whole, self._running = whole, running

    def share_of(self, product: RunningProduct) -> Matrix:
        """A product over the rows of the whole design, over these alone."""
        return product.up_to(self.size) if self.missing is None else product.without(self.missing)

    @cached_property
    def points(self) -> Matrix:  # type: ignore[override]
        return self._whole.points.select(self.places)

    @property
    def expansion(self) -> Expansion:
        return self._whole.expansion

    @tracked
    def low_rank(self) -> Features:
        return self.features

    @tracked
    def moments(self) -> Matrix:
        return self.share_of(self._running)
