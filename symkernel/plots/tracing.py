"""A function's values along a line, with gaps where it is undefined."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import nan

from flint import fmpq

from symkernel.counting import counted
from symkernel.exact.numbers.quotient import Scalar
from symkernel.language.terms import Term
from symkernel.plots.axes import Line
from symkernel.plots.sampling import Values, as_floats, defined
from symkernel.spaces.evaluator import ClaimEvaluator

Trace = tuple[list[float], list[float]]
Functions = Callable[[ClaimEvaluator], Sequence[Callable[[fmpq], Scalar]]]


def along(line: Line, term: Term, evaluator: ClaimEvaluator) -> Callable[[fmpq], Scalar]:
    """A function of the input, as one of the place on the line."""
    function = evaluator.function(evaluator.value(term))
    return lambda place: evaluator.applied(function, [line.point(place)])


def values_at(functions: Functions, places: Sequence[fmpq], evaluator: ClaimEvaluator) -> list[Values]:
    """A row for each function, with its value at each place, or None where it has none."""
    chosen = functions(evaluator)
    columns = [[defined(function, place) for function in chosen] for place in counted(places, "places")]
    return [[values[row] for values in columns] for row in range(len(chosen))]


def traces(places: Sequence[fmpq], rows_at: Callable[[Sequence[fmpq]], list[list[float]]]) -> list[Trace]:
    """One trace for each row, broken at each pole that lies between two places.

    At such a pole the curve changes sign while growing, and midway it is larger still than at one end or the other.
    """
    rows = rows_at(places)
    suspects = [list(filter(partial(_may_be_pole, row), range(2, len(row) - 1))) for row in rows]
    middles = {k: (places[k - 1] + places[k]) / 2 for found in suspects for k in found}
    probes = rows_at(list(middles.values())) if middles else [[] for _ in rows]
    result = []
    for row, found, probe in zip(rows, suspects, probes):
        xs, ys, midway = as_floats(places), list(row), dict(zip(middles, probe))
        for k in reversed(found):
            if not min(row[k - 1], row[k]) <= midway[k] <= max(row[k - 1], row[k]):
                xs.insert(k, (xs[k - 1] + xs[k]) / 2)
                ys.insert(k, nan)
        result.append((xs, ys))
    return result


def _may_be_pole(row: Sequence[float], k: int) -> bool:
    before, left, right, after = row[k - 2 : k + 2]
    return (left < before < 0 < after < right) or (right < after < 0 < before < left)
