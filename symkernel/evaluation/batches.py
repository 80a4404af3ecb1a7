"""The fast routes for folds. In a batch, each part of the body is evaluated once, for all the steps together."""

from __future__ import annotations

from symkernel.errors import InputError, UndefinedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.indexing import EVERY_PLACE
from symkernel.evaluation.operators import SCALARS, Value, as_matrix
from symkernel.evaluation.running import running_fold
from symkernel.exact.numbers.column import NeedsLoopError
from symkernel.exact.numbers.scalars import batch_total, product, spread
from symkernel.language.building import folded_loop, is_scalar_product
from symkernel.language.functions import PRODUCT_OF_ALL, TOTAL
from symkernel.language.operators import NEGATIVE, POWER, SUM
from symkernel.language.terms import Term, Variable

_BATCH_FROM = 8


def folded_at_once(evaluator: Evaluator, fold: Term) -> Value | None:
    """The value of a sum, product, min or max, if its shape allows a faster way than item by item. Otherwise None."""
    if fold.word not in (TOTAL, PRODUCT_OF_ALL):
        return running_fold(evaluator, fold)
    if fold.parts[0].is_word("eig"):
        # The trace and the determinant are exact, where the eigenvalues themselves may have no formula.
        matrix = as_matrix(evaluator.value(fold.parts[0].parts[0]))
        return (matrix.trace() if fold.word is TOTAL else matrix.determinant()) if matrix.is_symmetric() else None
    found = running_fold(evaluator, fold)
    return _as_batch(evaluator, fold) if found is None else found


def _as_batch(evaluator: Evaluator, fold: Term) -> Value | None:
    """The value of the fold, if its body is plain arithmetic on the entries at the step. Otherwise None."""
    loop = folded_loop(fold)
    if loop is None or len(loop.variables) != 1 or not loop.parts[1].is_word("steps"):
        return None
    step, count, outer = loop.variables[0], evaluator.size("T") or 0, evaluator.variables
    if step is None or count < _BATCH_FROM or not _is_plain(loop.body, step):
        return None
    evaluator.variables = {**outer, step: EVERY_PLACE}
    try:
        if type(batch := evaluator.value(loop.body)) not in SCALARS:
            return None
        return batch_total(batch, count) if fold.word is TOTAL else product(spread(batch, count))
    except (UndefinedError, InputError, NeedsLoopError):
        return None  # The loop will name the step at fault.
    finally:
        evaluator.variables = outer


def _is_plain(term: Term, step: Variable) -> bool:
    if step not in term.free:
        return True
    if term.word is not None and term.word.length == "T":
        return term.word.compute is not None and term.parts == (step,)
    is_arithmetic = term.word in (SUM, NEGATIVE, POWER) or is_scalar_product(term)
    return is_arithmetic and all(_is_plain(part, step) for part in term.parts)
