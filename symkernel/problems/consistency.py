"""The parts of a problem, checked against each other."""

from __future__ import annotations

from functools import partial

from flint import fmpq

from symkernel import limits
from symkernel.errors import InputError
from symkernel.evaluation.data import Datum, are_rational, value_of
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.numbers.case import NEGATIVE, NULL
from symkernel.exact.numbers.scalars import holds
from symkernel.language.arguments import arguments_in, highest_coordinate, symbols_in
from symkernel.language.context import (
    DOMAIN,
    INPUT_DIM,
    KERNEL,
    KERNELS,
    METRIC,
    OUTCOMES,
    POINTS,
    RIDGE,
    TARGET,
    WEIGHTS,
    Context,
)
from symkernel.language.substitution import substitute
from symkernel.language.terms import Term, Variable
from symkernel.problems import entries
from symkernel.problems.dimension import inputs_needed
from symkernel.problems.entries import about
from symkernel.problems.problem import Problem
from symkernel.spaces.domain import Domain
from symkernel.spaces.setting import formulas_in

RIDGE_PARTS, ENSEMBLE_PARTS = (OUTCOMES, RIDGE), (KERNELS, TARGET, WEIGHTS, METRIC)


def require_consistent(problem: Problem) -> None:
    """Raises InputError, which names the key at fault."""
    _require_one_model(problem)
    _require_closed_values(problem)
    for part, term in problem.formulas:
        if not (closed := substitute(term, _fixed(problem, term))).free:
            with about("gram" if part == KERNEL else part.name):
                at_rising_precision(partial(value_of, closed))
    _require_matching_lengths(problem)
    with about("the kernel"):
        context = problem.context.with_values_applied()
    with about("ridge"):
        if context.has_ridge_for_each_point:
            for place, entry in enumerate(context[RIDGE], start=1):
                if _is_constant_with(entry, NEGATIVE | NULL):
                    raise InputError(f"entry {place} is not positive. A ridge for each point has positive entries.")
        elif RIDGE in context and _is_constant_with(context[RIDGE], NEGATIVE):
            raise InputError("it is negative. Give a positive number, 0, or a symbol such as a.")
    weights = context[WEIGHTS] or ()
    if context[WEIGHTS] is not None and are_rational(weights) and (total := sum(weights)) != 1:
        raise InputError(f"weights: they sum to {total}, not 1. Write thirds and the like as fractions: '1/3'.")
    if problem.is_table:
        _require_row_numbers(context)
    else:
        _require_sound_points(problem, context)


def _fixed(problem: Problem, term: Term) -> dict[Variable, Term]:
    return {symbol: value for symbol in term.free if (value := problem.value_of(symbol.name)) is not None}


def _require_one_model(problem: Problem) -> None:
    if KERNEL in problem and (ensemble := [part.name for part in ENSEMBLE_PARTS if part in problem]):
        raise InputError(
            f"{ensemble[0]} belongs to an ensemble, and kernel does not. An ensemble has kernels, points and a "
            "target; ridge regression has a kernel, points and outcomes."
        )
    if METRIC in problem and (ridge := [part.name for part in RIDGE_PARTS if part in problem]):
        raise InputError(f"metric and {ridge[0]} do not go together: ridge regression uses the sum of the kernels.")
    if problem[KERNELS] == ():
        raise InputError("kernels: the list is empty. Give at least one kernel.")
    if len({len(source) if isinstance(source, tuple) else None for source in problem.sources}) > 1:
        raise InputError("kernels: Gram matrices can be combined only with others of the same size, not with formulas.")
    if problem.is_table and DOMAIN in problem:
        raise InputError("domain: a Gram matrix lives on its points 1..T. Remove the domain.")


def _require_closed_values(problem: Problem) -> None:
    for name, text in problem.values.items():
        if problem.given.get(name, "number") == "number":
            if text.items is not None and name not in problem.given:
                raise InputError(f'values: {name} must be a number, unless it is a given such as "vector(m)".')
            if text.names() - {"pi"} or text.items is not None:
                raise InputError(f"values: {name} must be a number, without symbols. For a formula, use let.")
            with about(f"values: {name}"):
                _is_constant_with(entries.datum(text), NEGATIVE)


def _is_constant_with(datum: Datum, signs: int) -> bool:
    """Whether it is a constant with one of these signs. Refuses a constant that is undefined."""
    if isinstance(datum, Term) and (datum.free or datum.uses("T")):
        return False
    return at_rising_precision(lambda: holds(value_of(datum), signs))


def _require_matching_lengths(problem: Problem) -> None:
    pairs = (OUTCOMES, POINTS, "point"), (RIDGE, POINTS, "point"), (RIDGE, OUTCOMES, "outcome")
    for part, other, one in (*pairs, (WEIGHTS, KERNELS, "kernel")):
        if (
            isinstance(problem[part], tuple)
            and problem[other] is not None
            and len(problem[part]) != len(problem[other])
        ):
            counts = f"{len(problem[part])} for {len(problem[other])} {other.name}"
            raise InputError(f"{part.name}: there are {counts}. Give one for each {one}.")


def _require_row_numbers(context: Context) -> None:
    size = len(context.sources[0])
    if any(len(p) != 1 or not (type(p[0]) is fmpq and p[0].q == 1 and 1 <= p[0] <= size) for p in context[POINTS]):
        raise InputError(f"points: those of this Gram matrix are the whole numbers 1..{size}. Or leave them out.")


def _require_sound_points(problem: Problem, context: Context) -> None:
    domain, points = context[DOMAIN], context[POINTS]
    if domain is not None and (strangers := symbols_in(domain) - problem.values.keys()):
        raise InputError(f"domain: it is a condition on x alone, and {min(strangers)} has no value.")
    dimension = len(points[0]) if points else context[INPUT_DIM]
    if dimension is None:
        return
    limits.require(dimension, limits.INPUT_DIM, "the number of inputs")
    if context[INPUT_DIM] not in (None, dimension):
        raise InputError(f"input_dim is {context[INPUT_DIM]}, but the points have {dimension} coordinates.")
    for term in formulas_in(context):
        _require_dimension(term, dimension, "the domain" if term is domain else "the kernel")
    if (target := context[TARGET]) is not None:
        if both := {variable.name for variable in arguments_in(target)} & problem.data_symbols:
            raise InputError(f"target: {min(both)} is both its variable and a symbol of the data. Rename the symbol.")
        if highest_coordinate([target]) > dimension > 1:
            raise InputError(f"target: it uses a coordinate beyond the {dimension} that the points have.")
    region = Domain(domain, dimension)
    for place, point in enumerate(points if points and domain is not None else (), start=1):
        with about("domain"):
            if are_rational(point) and not region.has(point):
                raise InputError(f"point {place} is outside it. Remove the point, or widen the domain.")


def _require_dimension(term: Term, dimension: int, role: str) -> None:
    if (highest := highest_coordinate([term])) > dimension:
        raise InputError(f"{role} uses coordinate {highest}, but the points have {dimension}.")
    with about(role):
        needed = inputs_needed([term])
    if needed == 1 < dimension:
        raise InputError(
            f"{role} treats x as one number, but the points have {dimension} coordinates. "
            "Write dot(x, y), dist2(x, y) or x1, x2, …, or choose one column with inputs."
        )
    if needed not in (None, dimension):
        raise InputError(f"{role} is written for {needed} inputs, but the points have {dimension}.")
