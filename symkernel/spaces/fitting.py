"""Ridge regression on all the data at once. At ridge 0 each result is its limit from above."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from symkernel.errors import UndefinedError
from symkernel.evaluation.function import Function
from symkernel.exact.matrices.elimination import is_plainly_regular, least_norm_solve, rank, solve, solve_any
from symkernel.exact.matrices.fast.resolvent import Resolvent
from symkernel.exact.matrices.lazy import IDENTITY, LazyMatrix
from symkernel.exact.matrices.matrix import (
    BallMatrix,
    Matrix,
    RationalMatrix,
    column,
    from_rows,
    identity,
    inner_product,
)
from symkernel.exact.numbers.case import POSITIVE, tracked
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.scalars import is_surely, is_zero
from symkernel.spaces.design import Design
from symkernel.spaces.expansion import Expansion
from symkernel.spaces.kernel import Sections
from symkernel.spaces.noise import plus_diagonal, precisions


class Fit(NamedTuple):
    """A fitted function, with `values == source(weights)` at the points and `norm2 == dual.T @ primal`."""

    function: Function
    source: Callable[[Matrix], Matrix]
    weights: Matrix
    dual: Matrix
    is_dual: bool

    def values(self) -> Matrix:
        return self.source(self.weights)

    def norm2(self, values: Matrix) -> Scalar:
        return inner_product(self.dual, values if self.is_dual else self.weights)


class Solver:
    """Fits any outcomes on one design with one ridge, which may be a column.

    In feature space a column scales the rows, and leaves 1 as the `shift`. Otherwise the shift is the ridge.
    """

    def __init__(self, design: Design, ridge: Scalar | Matrix) -> None:
        design.require_fit_for_regression()
        self.design, self.ridge, self.has_column = design, ridge, isinstance(ridge, Matrix)
        self.shift = ONE if self.has_column else ridge
        self.is_limit = is_zero(self.shift)

    @tracked
    def _precisions(self) -> Matrix:
        return precisions(self.ridge)

    def _scaled(self, rows: Matrix) -> Matrix:
        return self._precisions @ rows if self.has_column else rows

    @tracked
    def _inverse_with_column(self) -> Resolvent:
        """The least entry serves as a shift, which bounds the inverse for the routes that refine a guess."""
        entries, definite = self.ridge.entries, self.design.is_known_semidefinite
        least = min(entries, default=ZERO) if type(self.ridge) is RationalMatrix else ZERO
        system = plus_diagonal(self.design.gram, [entry - least for entry in entries])
        inverse = Resolvent(system, least, definite=definite, symmetric=bool(least))
        inverse.require_regular()
        return inverse

    @tracked
    def _inverse(self) -> LazyMatrix:
        design = self.design
        gram = (
            design.lazy_gram
            if design.low_rank
            else LazyMatrix.of(design.gram, semidefinite=design.is_known_semidefinite)
        )
        return (gram + IDENTITY.scaled(self.ridge)).inverse()

    def coefficients(self, outcomes: Matrix) -> Matrix:
        """`inv(G + a*I) @ outcomes`."""
        if self.has_column:
            if (features := self.design.low_rank) is None:
                return self._inverse_with_column @ outcomes if self.design.size else outcomes
            return self._scaled(outcomes - features.phi @ (features.sigma @ self._dual(outcomes)))
        if not self.is_limit:
            shared = None if self.design.has_low_rank else self.design.shared_solution(self.ridge, outcomes)
            return shared or (self._inverse @ LazyMatrix.of(outcomes)).dense
        gram = self.design.gram
        weights = least_norm_solve(gram, outcomes)
        if not self._interpolates(weights, outcomes):
            raise UndefinedError("at ridge 0 the coefficients have no limit, since no function fits the data exactly")
        return weights

    def _interpolates(self, weights: Matrix, outcomes: Matrix) -> bool:
        gram = self.design.gram
        return rank(gram) == gram.height or (gram @ weights - outcomes).is_zero()

    def fit(self, outcomes: Matrix) -> Fit:
        design, kernel = self.design, self.design.kernel
        features = design.low_rank
        if features is not None and (kernel.reason is not None or not self.is_limit):
            dual = self._dual(outcomes)
            weights = features.sigma @ dual
            function = Function(kernel.dimension, [(features.basis, weights)])
            return Fit(function, features.phi.__matmul__, weights, dual, False)
        if self.is_limit and type(design.gram) is BallMatrix and type(design.points) is RationalMatrix:
            return self._interpolant(outcomes)
        weights = least_norm_solve(design.gram, outcomes) if self.is_limit else self.coefficients(outcomes)
        sections = Sections(kernel, design.points)
        function = Function(kernel.dimension, [(sections, weights)])
        if self.is_limit and kernel.reason is None and not self._interpolates(weights, outcomes):
            # The residual enters with the weight 1/a. For a true kernel its function is zero; here we must look.
            residual = Function(kernel.dimension, [(sections, outcomes - design.gram @ weights)])
            function = Function.pointwise(_if_bounded, function, residual)
        return Fit(function, design.gram_times, weights, weights, True)

    def _interpolant(self, outcomes: Matrix) -> Fit:
        """Balls solve only a regular system. The fit then passes through the mean outcome at each distinct point."""
        design = self.design
        distinct, choice = design.repeats or (design, identity(design.size))
        counts = choice.transposed() @ choice
        means = solve(counts, choice.transposed() @ outcomes)
        weights = choice @ solve(counts, solve(distinct.gram, means))
        known = dict(zip(map(str, distinct.points.rows()), means.entries))
        function = Function(design.kernel.dimension, [(Sections(design.kernel, design.points), weights)], known)
        return Fit(function, choice.__matmul__, means, weights, True)

    @tracked
    def _moments(self) -> Matrix:
        return self._moment(self.design.features.phi) if self.has_column else self.design.moments

    def _moment(self, outcomes: Matrix) -> Matrix:
        return self.design.features.phi.transposed() @ self._scaled(outcomes)

    def _dual(self, outcomes: Matrix) -> Matrix:
        return self.in_feature_space(self._moment(outcomes))

    @tracked
    def _resolvent(self) -> Resolvent:
        definite = self.design.is_known_semidefinite and is_surely(self.shift, POSITIVE)
        resolvent = Resolvent(self._moments @ self.design.expansion.sigma, self.shift, definite=definite)
        resolvent.require_regular()
        return resolvent

    def in_feature_space(self, moment: Matrix) -> Matrix:
        """The w for which the fit is `Sigma @ w` on the features, from the moment `Phi.T @ Y`."""
        if not self.is_limit:
            return self._resolvent @ moment
        sigma = self.design.expansion.sigma
        if is_plainly_regular(system := self._moments @ sigma):
            return solve(system, moment)
        # The least-norm fit is a combination of sections, so w is in the range of the moments.
        weighted = sigma @ self._moments
        solution = solve_any(weighted @ weighted, sigma @ moment)
        assert solution is not None  # these are normal equations, which always have one
        return self._moments @ solution

    def variance(self, point: Matrix) -> Scalar:
        return self.covariance(point, point).at(0)

    def covariance(self, left: Matrix, right: Matrix) -> Matrix:
        """`K(u, v) - k(u).T @ inv(G + a*I) @ k(v)` for each u of the left points and v of the right."""
        design, kernel = self.design, self.design.kernel
        if self.is_limit:
            columns = [self._limit_at(left, right.select([place])).entries for place in range(right.height)]
            return from_rows(columns, left.height).transposed()
        if kernel.is_symmetric and design.has_low_rank:
            kernel.require_inside(left)
            kernel.require_inside(right)
            basis = design.expansion.basis
            return basis.at(left) @ self._posterior_times(basis.at(right).transposed())
        sections = kernel.between(design.points, right)
        others = sections if left is right else kernel.between(design.points, left)
        return kernel.between(left, right) - others.transposed() @ self.coefficients(sections)

    def _posterior_times(self, right: Matrix) -> Matrix:
        """The matrix of the covariance in the features, times this one, for a ridge that is not 0."""
        return (self.design.expansion.sigma @ (self._resolvent @ right)).scaled(self.shift)

    def _limit_at(self, left: Matrix, point: Matrix) -> Matrix:
        """The column of covariances at ridge 0. If K is symmetric, that is K(·, point) less the fit to k(point)."""
        kernel, points = self.design.kernel, self.design.points
        # At a point of the data k(u) is a column of G, and G @ pinv(G) @ G is G. Balls could not show those zeros.
        seen = points.rows() if type(points) is type(left) is type(point) is RationalMatrix else []
        joined = any if kernel.reason is not None else all
        vanishes = [joined((row in seen, point.entries in seen)) for row in left.rows()]
        if all(vanishes):
            kernel.require_inside(left)
            kernel.require_inside(point)
            return column([ZERO] * left.height)
        sections = kernel.between(points, point)
        if kernel.is_symmetric:
            explained = self.fit(sections).function.at(left)
        else:
            explained = kernel.between(points, left).transposed() @ self.coefficients(sections)
        triples = zip(vanishes, kernel.between(left, point).entries, explained.entries)
        return column([ZERO if is_known else prior - part for is_known, prior, part in triples])

    def posterior_expansion(self) -> Expansion | None:
        """The covariance on the basis of the kernel, if that has one and the covariance is surely defined on it."""
        design, kernel = self.design, self.design.kernel
        if not kernel.is_symmetric or (self.is_limit and kernel.reason is None) or kernel.expansion() is None:
            return None
        basis, sigma = design.expansion.basis, design.expansion.sigma.select()
        if not design.size:
            return Expansion(basis, sigma)
        if not design.has_low_rank:
            sections = design.features.phi @ sigma
            weights = least_norm_solve(design.gram, sections) if self.is_limit else self.coefficients(sections)
            return Expansion(basis, sigma - sections.transposed() @ weights)
        if self.is_limit:
            return Expansion(basis, sigma - sigma @ self.in_feature_space(self._moments @ sigma))
        return Expansion(basis, self._posterior_times(identity(sigma.height)))


def _if_bounded(value: Scalar, residual: Scalar) -> Scalar:
    if not is_zero(residual):
        raise UndefinedError("the fit has no limit at ridge 0 there, since the formula is not a kernel")
    return value


def project(design: Design, function: Function) -> Function:
    """The combination of the sections at the points that is nearest to the function: its least-norm interpolant."""
    return Solver(design, ZERO).fit(function.at(design.points)).function
