"""The plain evaluator: each word by its definition, on dense matrices, with no batch, lazy or modular route.

It is slow, and shares none of the algorithms for ridge regression, projection or ensembles. Small witnesses are
replayed on it, and the tests compare the fast routes with it.
"""

from __future__ import annotations

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.operators import Value, as_matrix, collapsed
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import DiagonalMatrix, Matrix
from symkernel.language.definitions import filled
from symkernel.language.terms import Applied, Term
from symkernel.spaces.covariance import Covariance
from symkernel.spaces.evaluator import ClaimEvaluator
from symkernel.spaces.ridge import require_one_ridge
from symkernel.spaces.words.points import IS_SEMIDEFINITE


class PlainEvaluator(ClaimEvaluator):
    """Where a definition has no value, the word may still have one, as a limit at ridge 0. That is undecided here."""

    def computed(self, term: Term) -> Value:
        if isinstance(term, Applied) and term.word.definition is not None:
            return self._defined(term)
        if term.is_word("covariance"):
            return Covariance(self.setting.solver, self._covariances)
        if self.setting.has_ridge_column and term == filled("a*I"):  # Only a definition can say this of a column.
            return collapsed(DiagonalMatrix(self.setting.ridge).select())
        value = super().computed(term)
        return collapsed(value.dense) if type(value) is LazyMatrix and value.shape is not None else value

    def by_fast_route(self, term: Term) -> None:
        return None

    def _defined(self, term: Applied) -> Value:
        if term.sort.of_x:
            raise UndecidedError(f"{term.word.name} is defined at numbers, and not at a function's variable")
        if IS_SEMIDEFINITE in term.word.hypotheses and not self.setting.design.is_assumed:
            self.setting.design.require_fit_for_regression()
        if term.is_word("objective"):
            require_one_ridge(self.setting.ridge)
        try:
            value = (self._with_fixed_ridge() if term.is_word("gamma[]", "d[]") else self).by_definition(term)
        except UndefinedError as error:
            if term.word.compute is None:
                raise
            raise UndecidedError(f"the definition of {term.word.name} does not apply: {error}") from None
        return self.function(value) if term.sort.kind == "function" else value

    def _with_fixed_ridge(self) -> PlainEvaluator:
        """The on-line steps keep the ridge of the whole problem, even one that uses T."""
        if not self.setting.context.has_ridge_that_follows_the_size:
            return self
        fixed = PlainEvaluator(self.setting.changed(ridge=self.setting.ridge), self.constants)
        fixed.variables, fixed.coordinates = self.variables, self.coordinates
        return fixed

    def _covariances(self, left: Matrix, right: Matrix) -> Matrix:
        kernel, points = self.setting.kernel, self.setting.points
        try:
            inverse = as_matrix(self.value(filled("inv(G + a*I)"))).dense
        except UndefinedError as error:
            raise UndecidedError(f"the definition of covariance does not apply: {error}") from None
        explained = kernel.between(points, left).transposed() @ inverse @ kernel.between(points, right)
        return kernel.between(left, right) - explained
