"""The keys of a problem file as a Problem, checked against each other."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from flint import fmpq

from symkernel import limits
from symkernel.errors import InputError
from symkernel.evaluation.arguments import (
    argument_names,
    highest_coordinate,
    is_scalar_formula,
    require_dimension,
    swapped,
)
from symkernel.evaluation.data import Datum, Table, symbols_in, value_of
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.numbers.case import NEGATIVE
from symkernel.exact.numbers.scalars import holds
from symkernel.language.tree import Node, number, product_of, sum_of
from symkernel.problems import entries
from symkernel.problems.entries import about
from symkernel.problems.problem import KernelSource, Problem
from symkernel.spaces.domain import Domain
from symkernel.spaces.families import natural_domain, stated_dimensions


def kernel_source(value: object) -> KernelSource:
    """A formula, or a Gram matrix as a list of rows."""
    is_table = isinstance(value, list | tuple) or entries.tree(value).kind == "list"
    return gram(value) if is_table else entries.formula(value, arguments="xy")


def gram(value: object) -> Table:
    table = entries.rows(value, "row")
    if table and len(table) != len(table[0]):
        raise InputError(f"a Gram matrix is square, and this one is {len(table)}×{len(table[0])}.")
    return table


def from_features(features: object, weights: object = None) -> Node:
    """The formula `sum(weight * feature(x) * feature(y))`."""
    functions = entries.listed(features, partial(entries.formula, arguments="x"))
    if any(argument_names(function.free, "y") for function in functions):
        raise InputError("a feature is a formula in x alone, without y.")
    scales = (
        [[] for _ in functions] if weights is None else [[as_tree(w)] for w in entries.listed(weights, entries.datum)]
    )
    if len(scales) != len(functions):
        raise InputError(f"there are {len(functions)} features and {len(scales)} weights. Give one weight for each.")
    return sum_of([_product([*scale, function, swapped(function)]) for scale, function in zip(scales, functions)])


def _product(factors: list[Node]) -> Node:
    return product_of([factor for factor in factors if factor != number(1)])


def as_tree(datum: Datum) -> Node:
    return datum if isinstance(datum, Node) else number(datum)


def _weights(value: object) -> Any:
    return "any" if isinstance(value, str) and value.strip().lower() == "any" else entries.listed(value, entries.datum)


def _given_kind(value: object) -> str:
    if not isinstance(value, str) or value.strip().lower() not in ("function", "point"):
        raise InputError('write "function" or "point".')
    return value.strip().lower()


def _domain(value: object) -> Node:
    conditions = [entries.formula(statement, arguments="x") for statement in entries.statements(value)]
    return conditions[0] if len(conditions) == 1 else Node("and", conditions)


READERS: dict[str, Callable[[Any], Any]] = {
    "kernel": partial(entries.formula, arguments="xy"),
    "features": from_features,
    "gram": gram,
    "kernels": lambda value: entries.listed(value, kernel_source, "kernel"),
    "metric": kernel_source,
    "domain": _domain,
    "input_dim": lambda value: entries.count(value, 1, limits.INPUT_DIM),
    "points": lambda value: entries.rows(value, "point"),
    "outcomes": lambda value: entries.listed(value, entries.datum),
    "ridge": entries.datum,
    "target": entries.tree,
    "weights": _weights,
    "assume": entries.statements,
    "let": lambda value: entries.named(value, entries.tree),
    "given": lambda value: entries.named(value, _given_kind),
    "values": lambda value: entries.named(value, entries.tree),
}


def read_problem(keys: Mapping[str, Any]) -> Problem:
    """Keys whose value is None are taken as absent."""
    fields = {}
    for key, value in keys.items():
        if value is not None:
            with about(key):
                fields[key] = READERS[key](value)
    offered = [key for key in ("kernel", "features", "gram", "kernels") if key in fields]
    if len(offered) > 1:
        raise InputError(f"{offered[0]} and {offered[1]} are both given. Keep one of them.")
    if offered in (["features"], ["gram"]):
        fields["kernel"] = fields.pop(offered[0])
    _add_what_families_bring(keys, fields)
    problem = Problem(**fields)
    _require_one_kind(problem)
    _require_closed_values(problem)
    _require_sound_data(problem.with_values_applied())
    return problem


def _add_what_families_bring(keys: Mapping[str, Any], fields: dict[str, Any]) -> None:
    """A named kernel such as brownian has a domain, and one such as anova a number of inputs."""
    sources = [
        keys.get("kernel"),
        keys.get("metric"),
        *entries.listed(keys.get("kernels") or (), lambda kernel: kernel),
    ]
    formulas = [entries.tree(source) for source in sources if isinstance(source, str | Node)]
    conditions = [condition for formula in formulas for condition in natural_domain(formula)]
    if conditions:
        fields["domain"] = _domain(list(dict.fromkeys([*filter(None, [fields.get("domain")]), *conditions])))
    _add_stated_dimension(formulas, fields)


def _add_stated_dimension(formulas: list[Node], fields: dict[str, Any]) -> None:
    """No input may be left out in silence. A formula may go on past a named kernel's inputs by naming further ones."""
    counts = {max(count, highest_coordinate(node.free)) for node in formulas for count in stated_dimensions(node)}
    if not counts:
        return
    points = fields.get("points")
    own = len(points[0]) if points else fields.get("input_dim")
    if len(counts) > 1 or own not in (None, min(counts)):
        others = f"the problem has {own}" if len(counts) == 1 else f"another for {max(counts)}"
        raise InputError(
            f"a named kernel is made for {min(counts)} input{'s' if min(counts) > 1 else ''}, and {others}. Give it "
            "a length_scale for each input, or the right input_dim; or name its inputs, as in rbf([x1, x2], [y1, y2])."
        )
    kernels = [source for source in (fields.get("kernel"), *fields.get("kernels", ())) if isinstance(source, Node)]
    if min(counts) > 1 or not any(map(is_scalar_formula, kernels)):
        fields.setdefault("input_dim", min(counts))


def _require_one_kind(problem: Problem) -> None:
    ridge = [key for key in ("kernel", "outcomes", "ridge") if getattr(problem, key) is not None]
    ensemble = [key for key in ("kernels", "target", "weights", "metric") if getattr(problem, key) is not None]
    if ridge and ensemble:
        raise InputError(
            f"{ensemble[0]} belongs to an ensemble, and {ridge[0]} does not. An ensemble has kernels, points and a "
            "target; ridge regression has a kernel, points and outcomes."
        )
    if problem.kernels == ():
        raise InputError("kernels: the list is empty. Give at least one kernel.")
    sizes = {len(source) if isinstance(source, tuple) else None for source in problem.sources}
    if len(sizes) > 1:
        raise InputError("kernels: Gram matrices can be combined only with others of the same size, not with formulas.")
    if sizes - {None} and problem.domain is not None:
        raise InputError("domain: a Gram matrix lives on its points 1..T. Remove the domain.")


def _require_closed_values(problem: Problem) -> None:
    for label, node in problem.values.items():
        if label not in problem.given and (symbols_in(node) or node.kind == "list"):
            raise InputError(f"values: {label} must be a number, without symbols. For a formula, use let.")
        if label not in problem.given:
            with about(f"values: {label}"):
                _is_negative(entries.formula(node))


def _is_negative(datum: Datum) -> bool:
    """Also refuses a constant that is undefined. Nothing is known of a formula with symbols."""
    if isinstance(datum, Node) and symbols_in(datum):
        return False
    return at_rising_precision(lambda: holds(value_of(datum, "the entry"), NEGATIVE))


def _require_sound_data(problem: Problem) -> None:
    for key, node in problem.formulas:
        if not symbols_in(node):
            with about(key):
                at_rising_precision(partial(value_of, node, "the entry"))
    with about("ridge"):
        if problem.ridge is not None and _is_negative(problem.ridge):
            raise InputError("it is negative. Give a positive number, 0, or a symbol such as a.")
    table = next((source for source in problem.sources if isinstance(source, tuple)), None)
    size = len(problem.points) if problem.points is not None else None if table is None else len(table)
    if problem.outcomes is not None and size not in (None, len(problem.outcomes)):
        raise InputError(f"outcomes: there are {len(problem.outcomes)} for {size} points. Give one for each point.")
    if isinstance(problem.weights, tuple):
        _require_sound_weights(problem.weights, problem.kernels)
    if table is None:
        _require_sound_points(problem)
    elif any(
        len(p) != 1 or not (type(p[0]) is fmpq and p[0].q == 1 and 1 <= p[0] <= len(table))
        for p in problem.points or ()
    ):
        raise InputError(f"points: those of this Gram matrix are the whole numbers 1..{len(table)}. Or leave them out.")


def _require_sound_weights(weights: tuple[Datum, ...], kernels: tuple[KernelSource, ...] | None) -> None:
    if kernels is not None and len(weights) != len(kernels):
        raise InputError(f"weights: there are {len(weights)} for {len(kernels)} kernels. Give one for each kernel.")
    numbers = [weight for weight in weights if isinstance(weight, fmpq)]
    if len(numbers) == len(weights) and (total := sum(numbers)) != 1:
        raise InputError(f"weights: they sum to {total}, not 1. Write thirds and the like as fractions: '1/3'.")


def _require_sound_points(problem: Problem) -> None:
    domain = problem.domain
    if domain is not None and (strangers := symbols_in(domain) - argument_names(domain.free, "x")):
        raise InputError(f"domain: it is a condition on x alone, and {min(strangers)} has no value.")
    dimension = len(problem.points[0]) if problem.points else problem.input_dim
    if dimension is None:
        return
    limits.require(dimension, limits.INPUT_DIM, "the number of inputs")
    if problem.input_dim not in (None, dimension):
        raise InputError(f"input_dim is {problem.input_dim}, but the points have {dimension} coordinates.")
    for source in problem.sources:
        assert isinstance(source, Node)
        require_dimension(source, dimension, "the kernel")
    if problem.target is not None and (both := argument_names(problem.target.free, "x") & problem.data_symbols):
        raise InputError(f"target: {min(both)} is both its variable and a symbol of the data. Rename the symbol.")
    if problem.target is not None and highest_coordinate(argument_names(problem.target.free, "x")) > dimension > 1:
        raise InputError(f"target: it uses a coordinate beyond the {dimension} that the points have.")
    if domain is not None:
        require_dimension(domain, dimension, "the domain")
        region = Domain(domain, dimension)
        for place, point in enumerate(problem.points or (), start=1):
            with about("domain"):
                if Node not in map(type, point) and not region.has(point):
                    raise InputError(f"point {place} is outside it. Remove the point, or widen the domain.")
