"""The variance as a function, and the covariance as a kernel, after all the steps."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flint import arb

from symkernel import limits
from symkernel.evaluation.function import Basis, Function, Monomials
from symkernel.exact.matrices.matrix import Matrix, RationalMatrix, column, identity, matrix
from symkernel.exact.numbers.case import NONNEGATIVE, POSITIVE, tracked
from symkernel.exact.numbers.quotient import ZERO, Scalar
from symkernel.exact.numbers.ring import Exponents
from symkernel.exact.numbers.scalars import is_surely
from symkernel.spaces.derived import DerivedKernel
from symkernel.spaces.expansion import Expansion
from symkernel.spaces.fitting import Solver
from symkernel.spaces.noise import plus_diagonal
from symkernel.spaces.rules.shapes import Reason


class Covariance(DerivedKernel):
    """`between` may give another route to its values than the solver's."""

    def __init__(self, solver: Solver, between: Callable[[Matrix, Matrix], Matrix] | None = None) -> None:
        super().__init__(solver.design.kernel)
        self._solver, self._between = solver, between or solver.covariance

    def between(self, left: Matrix, right: Matrix) -> Matrix:
        return self._between(left, right)

    def gram(self, points: Matrix) -> Matrix:
        """Balls show a symmetry only if the two entries are one object."""
        values, places = self.between(points, points), range(points.height)
        if not self.is_symmetric:
            return values
        entries = values.rows()
        return matrix(*values.shape, (entries[max(i, j)][min(i, j)] for i in places for j in places))

    def expansion(self, most_terms: float = limits.POLYNOMIAL_TERMS) -> Expansion | None:
        return None if self.base.expansion(most_terms) is None else self._expansion

    @tracked
    def _expansion(self) -> Expansion | None:
        return self._solver.posterior_expansion()

    @property
    def is_symmetric(self) -> bool:
        return self.base.is_symmetric

    @property
    def reason(self) -> Reason | None:
        if self.base.reason is None or not is_surely(self._solver.shift, NONNEGATIVE):
            return None
        return Reason("each Gram matrix of the covariance is a Schur complement of a semidefinite matrix")


@dataclass(frozen=True)
class Variance(Basis):
    """The one function `covariance(x, x)`."""

    solver: Solver
    is_total = False

    def at(self, points: Matrix) -> Matrix:
        return column([self.solver.variance(points.select([place])) for place in range(points.height)])

    def as_polynomial(self, weights: Matrix) -> tuple[Monomials, Matrix] | None:
        found = self.solver.posterior_expansion()
        if found is None or type(found.basis) is not Monomials:
            return None
        terms: dict[Exponents, Scalar] = {}
        for first, row in zip(found.basis.exponents, found.sigma.rows()):
            for second, entry in zip(found.basis.exponents, row):
                key = tuple(map(operator.add, first, second))
                terms[key] = terms.get(key, ZERO) + entry
        return Function.polynomial(self.solver.design.kernel.dimension, terms).scaled(weights.at(0)).in_monomials()


def variance_of(solver: Solver) -> Function:
    return Function(solver.design.kernel.dimension, [(Variance(solver), identity(1))])


class Posterior:
    """Balls for the fit and the variance at many points. Those of the variance are as coarse as floats.

    At ridge 0, `floor` must be a positive number that no eigenvalue of G is below.
    """

    def __init__(self, solver: Solver, outcomes: Matrix, floor: arb | None = None) -> None:
        from symkernel.exact.matrices.fast.refinement import Refiner  # It imports NumPy.

        self._design, points = solver.design, solver.design.points
        self._steps = (
            {str(row): step for step, row in enumerate(points.rows())} if type(points) is RationalMatrix else {}
        )
        gram, least = solver.design.gram, solver.ridge
        if solver.has_column:
            least = min(solver.ridge.entries)
            gram = plus_diagonal(gram, [entry - least for entry in solver.ridge.entries])
        elif floor is not None:
            gram, least = gram.shifted(-floor), floor
        self._refiner = Refiner(gram, least)
        self._weights = (self._refiner.solve(outcomes) or solver.coefficients(outcomes)).as_balls()

    @staticmethod
    def applies_to(solver: Solver) -> bool:
        """Whether the ridge bounds the inverse, and the kernel is symmetric away from the data too."""
        if solver.has_column and type(solver.ridge) is not RationalMatrix:
            return False
        ridges = solver.ridge.entries if solver.has_column else [solver.ridge]
        is_positive = all(is_surely(ridge, POSITIVE) for ridge in ridges)
        return is_positive and solver.design.kernel.is_symmetric and solver.design.is_known_semidefinite

    def prior_at(self, point: Matrix) -> tuple[Scalar, Matrix]:
        """`K(u, u)` and `k(u)`. At a point of the data, the Gram matrix has them already."""
        kernel, gram = self._design.kernel, self._design.gram
        if (step := self._steps.get(str(point.entries))) is not None:
            return gram.at(step, step), gram.select([step])
        return kernel.between(point, point).at(0), kernel.between(point, self._design.points)

    def given_data(self, priors: Sequence[tuple[Scalar, Matrix]]) -> list[tuple[arb, arb]]:
        """The fit and the variance for each of these results of `prior_at`."""
        rows = [sections.as_balls() for _, sections in priors]
        explained = self._refiner.quadratic_forms(rows)
        return [((row * self._weights)[0, 0], own - part) for (own, _), row, part in zip(priors, rows, explained)]
