"""The fast routes for folds. In a batch, each part of the body is evaluated once, for all the steps together."""

from __future__ import annotations

from symkernel import limits
from symkernel.errors import InputError, UndefinedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.indexing import EVERY_PLACE, position
from symkernel.evaluation.operators import SCALARS, Value, as_matrix
from symkernel.evaluation.running import running_fold
from symkernel.exact.numbers.column import Column, NeedsLoopError
from symkernel.exact.numbers.scalars import batch_total, product, spread
from symkernel.language.building import each, folded_loop, is_scalar_product
from symkernel.language.functions import PRODUCT_OF_ALL, TOTAL
from symkernel.language.operators import APPLY, INDEX, NEGATIVE, POWER, SUM
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Applied, Term, Variable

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
    if fold.word is None or loop is None or not loop.clauses[-1][1].is_word("steps"):
        return None
    *earlier, (step, steps) = loop.clauses
    count, outer = evaluator.size("T") or 0, evaluator.variables
    if step is None or count < _BATCH_FROM or not _is_plain(loop.body, step):
        return None
    if earlier:
        if count ** sum(source.is_word("steps") for _, source in loop.clauses) > limits.SEQUENCE_LENGTH:
            return None  # The loop will refuse so many rounds.
        # A double sum is a sum of sums, and each of the inner ones is a batch.
        inner = Applied(fold.word, [each(loop.body, (step, steps))], fold.marks, fold.sort)
        return evaluator.value(Applied(fold.word, [each(inner, *earlier)], fold.marks, fold.sort))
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
    if term.word is APPLY:
        return place_of_step(term, step) is not None
    if term.word is INDEX:
        return _is_entry(term) and [part for part in term.parts if step in part.free] == [step]
    is_arithmetic = term.word in (SUM, NEGATIVE, POWER) or is_scalar_product(term)
    return is_arithmetic and all(_is_plain(part, step) for part in term.parts)


def place_of_step(application: Term, step: Variable) -> int | None:
    """Which argument is `x[step]`, if the application is a number and the step enters it nowhere else."""
    places = [place for place, part in enumerate(application.parts) if step in part.free]
    if len(places) != 1 or places[0] == 0 or application.sort != NUMBER:
        return None
    point = application.parts[places[0]]
    return places[0] - 1 if point.is_word("x[]") and point.parts == (step,) else None


def _is_entry(indexing: Term) -> bool:
    return len(indexing.parts) == 3 and indexing.sort == NUMBER and indexing.parts[0].sort.kind == "matrix"


def line_of_entries(evaluator: Evaluator, indexing: Term) -> Column | None:
    """The row or the column that an entry such as `G[s, t]` is in a batch. Outside one, None."""
    if not any(evaluator.variables.get(own) is EVERY_PLACE for own in indexing.free):
        return None
    matrix, indices = as_matrix(evaluator.value(indexing.parts[0])), list(map(evaluator.value, indexing.parts[1:]))
    if any(index is EVERY_PLACE and side != evaluator.size("T") for index, side in zip(indices, matrix.size)):
        raise NeedsLoopError
    rows, columns = (range(n) if i is EVERY_PLACE else [position(i, n)] for i, n in zip(indices, matrix.size))
    return Column(matrix.selected(rows, columns).dense.entries)
