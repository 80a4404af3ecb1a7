"""The variance as a function, and the covariance as a kernel, after all the steps."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass

from symkernel import limits
from symkernel.evaluation.function import Basis, Function, Monomials
from symkernel.exact.matrices.matrix import Matrix, column, identity, matrix
from symkernel.exact.numbers.case import NONNEGATIVE, tracked
from symkernel.exact.numbers.quotient import ZERO, Scalar
from symkernel.exact.numbers.ring import Exponents
from symkernel.exact.numbers.scalars import is_surely
from symkernel.spaces.derived import DerivedKernel
from symkernel.spaces.expansion import Expansion
from symkernel.spaces.fitting import Solver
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
