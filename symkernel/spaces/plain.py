"""The plain evaluator: each word by its definition, on dense matrices, with no batch, lazy or modular route.

It is slow, and shares none of the algorithms for ridge regression, projection or ensembles. Small witnesses are
replayed on it, and the tests compare the fast routes with it.
"""

from __future__ import annotations

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.operators import Value, collapsed
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.language.terms import Applied, Term
from symkernel.spaces.evaluator import ClaimEvaluator


class PlainEvaluator(ClaimEvaluator):
    """Where a definition has no value, the word may still have one, as a limit at ridge 0. That is undecided here."""

    def computed(self, term: Term) -> Value:
        if isinstance(term, Applied) and term.word.definition is not None:
            return self._defined(term)
        value = super().computed(term)
        return collapsed(value.dense) if type(value) is LazyMatrix and value.shape is not None else value

    def by_fast_route(self, term: Term) -> None:
        return None

    def _defined(self, term: Applied) -> Value:
        if term.sort.of_x:
            raise UndecidedError(f"{term.word.name} is defined at numbers, and not at a function's variable")
        try:
            value = self.by_definition(term)
        except UndefinedError as error:
            if term.word.compute is None:
                raise
            raise UndecidedError(f"the definition of {term.word.name} does not apply: {error}") from None
        return self.function(value) if term.sort.kind == "function" else value
