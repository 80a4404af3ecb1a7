"""Ridge regression on all the data at once. At ridge 0 each result is its limit from above."""

from __future__ import annotations

from typing import NamedTuple

from symkernel.errors import UndefinedError
from symkernel.evaluation.function import Function
from symkernel.exact.matrices.elimination import least_norm_solve, rank, solve, solve_any
from symkernel.exact.matrices.fast.resolvent import Resolvent
from symkernel.exact.matrices.lazy import IDENTITY, LazyMatrix
from symkernel.exact.matrices.matrix import BallMatrix, Matrix, RationalMatrix, identity, inner_product
from symkernel.exact.numbers.case import POSITIVE, tracked
from symkernel.exact.numbers.quotient import ZERO, Scalar
from symkernel.exact.numbers.scalars import is_surely, is_zero
from symkernel.spaces.design import Design, Features
from symkernel.spaces.kernel import Sections


class Fit(NamedTuple):
    """A fitted function, with `values == source @ weights` at the points and `norm2 == dual.T @ primal`."""

    function: Function
    source: Matrix
    weights: Matrix
    dual: Matrix
    is_dual: bool

    def values(self) -> Matrix:
        return self.source @ self.weights

    def norm2(self, values: Matrix) -> Scalar:
        return inner_product(self.dual, values if self.is_dual else self.weights)


class Solver:
    """Fits any outcomes on one design with one ridge."""

    def __init__(self, design: Design, ridge: Scalar) -> None:
        design.require_symmetric()
        self.design, self.ridge, self.is_limit = design, ridge, is_zero(ridge)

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
        if not self.is_limit:
            return (self._inverse @ LazyMatrix.of(outcomes)).dense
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
            dual = self._in_feature_space(features, features.phi.transposed() @ outcomes)
            weights = features.sigma @ dual
            return Fit(Function(kernel.dimension, [(features.basis, weights)]), features.phi, weights, dual, False)
        if self.is_limit and type(design.gram) is BallMatrix and type(design.points) is RationalMatrix:
            return self._interpolant(outcomes)
        weights = least_norm_solve(design.gram, outcomes) if self.is_limit else self.coefficients(outcomes)
        sections = Sections(kernel, design.points)
        function = Function(kernel.dimension, [(sections, weights)])
        if self.is_limit and kernel.reason is None and not self._interpolates(weights, outcomes):
            # The residual enters with the weight 1/a. For a true kernel its function is zero; here we must look.
            residual = Function(kernel.dimension, [(sections, outcomes - design.gram @ weights)])
            function = Function.pointwise(_if_bounded, function, residual)
        return Fit(function, design.gram, weights, weights, True)

    def _interpolant(self, outcomes: Matrix) -> Fit:
        """Balls solve only a regular system. The fit then passes through the mean outcome at each distinct point."""
        design = self.design
        distinct, choice = design.repeats or (design, identity(design.size))
        counts = choice.transposed() @ choice
        means = solve(counts, choice.transposed() @ outcomes)
        weights = choice @ solve(counts, solve(distinct.gram, means))
        known = dict(zip(map(str, distinct.points.rows()), means.entries))
        function = Function(design.kernel.dimension, [(Sections(design.kernel, design.points), weights)], known)
        return Fit(function, choice, means, weights, True)

    @tracked
    def _moments(self) -> Matrix:
        phi = self.design.features.phi
        return phi.transposed() @ phi

    @tracked
    def _resolvent(self) -> Resolvent:
        definite = self.design.is_known_semidefinite and is_surely(self.ridge, POSITIVE)
        resolvent = Resolvent(self._moments @ self.design.features.sigma, self.ridge, definite=definite)
        resolvent.require_regular()
        return resolvent

    def _in_feature_space(self, features: Features, moment: Matrix) -> Matrix:
        """The w for which the fit is `Sigma @ w` on the features."""
        if not self.is_limit:
            return self._resolvent @ moment
        # The least-norm fit is a combination of sections, so w is in the range of the moments.
        weighted = features.sigma @ self._moments
        solution = solve_any(weighted @ weighted, features.sigma @ moment)
        assert solution is not None  # these are normal equations, which always have one
        return self._moments @ solution

    def variance(self, point: Matrix) -> Scalar:
        """`K(u, u) - k(u).T @ inv(G + a*I) @ k(u)`. If K is symmetric, that is K(u, u) less the fit to k(u), at u."""
        kernel, points = self.design.kernel, self.design.points
        if self.is_limit and type(points) is type(point) is RationalMatrix and point.entries in points.rows():
            return ZERO  # k(u) is a column of G, and G @ pinv(G) @ G is G
        sections = kernel.between(points, point)
        if kernel.is_symmetric:
            explained = self.fit(sections).function.at(point).at(0)
        else:
            explained = inner_product(sections, self.coefficients(sections))
        return kernel.between(point, point).at(0) - explained


def _if_bounded(value: Scalar, residual: Scalar) -> Scalar:
    if not is_zero(residual):
        raise UndefinedError("the fit has no limit at ridge 0 there, since the formula is not a kernel")
    return value


def project(design: Design, function: Function) -> Function:
    """The combination of the sections at the points that is nearest to the function: its least-norm interpolant."""
    return Solver(design, ZERO).fit(function.at(design.points)).function
