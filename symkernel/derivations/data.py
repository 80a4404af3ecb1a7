"""A problem's data as a reader meets them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import prod
from typing import TypeVar

from flint import fmpq

from symkernel.evaluation.data import Datum, Table, as_term
from symkernel.language.arguments import X, Y
from symkernel.language.building import applied, is_scalar_product, list_of, literal, number, quotient, word
from symkernel.language.context import DOMAIN, KERNEL, KERNELS, METRIC, OUTCOMES, POINTS, TARGET, WEIGHTS
from symkernel.language.declarations import declared, space_text
from symkernel.language.definitions import filled
from symkernel.language.elaboration import Elaborator
from symkernel.language.functions import TOTAL
from symkernel.language.operators import SLICE, SUM
from symkernel.language.scope import Scope
from symkernel.language.terms import ANY_SIZES, Applied, Term, Variable
from symkernel.language.tidying import signed_sum
from symkernel.problems import entries
from symkernel.problems.claim import Claim
from symkernel.problems.problem import DEFAULT_RIDGE, Problem, row_numbers
from symkernel.problems.reading import KERNEL_ALONE, kernel_source
from symkernel.spaces.constants import combination
from symkernel.spaces.setting import KernelSource
from symkernel.typeset.document import Chain, equation
from symkernel.typeset.forms import SET, dots, length, matrix
from symkernel.typeset.glossary import schema
from symkernel.typeset.typesetting import MOST_ROWS

Item = TypeVar("Item")
_MOST_ITEMS, _FIRST_ITEMS, _LONGEST_SUM = 18, 8, 80


def data_chains(problem: Problem, claim: Claim | None = None) -> list[Chain]:
    """The problem's own formulas and numbers. They are definitions, so there is nothing in them to check."""
    kernels = problem[KERNELS] or ()

    def typed(*keys: str) -> Callable[[Datum], Term]:
        return partial(_as_typed, problem, keys)

    chains = [
        _kernel(word("kernel[]", number(p)), source, typed("kernels")) for p, source in enumerate(kernels, start=1)
    ]
    chains += [
        _kernel(word("K"), problem[part], typed("gram", "metric")) for part in (KERNEL, METRIC) if part in problem
    ]
    if kernels and METRIC not in problem:
        total = Applied(TOTAL, [filled("[kernel[p] for p in members]")], sort=KERNEL.sort)  # No claim can say this.
        chains.append(equation(word("K"), total))
        if collected := _collected(kernels):
            chains[-1] = equation(
                applied(word("K"), X, Y), filled("sum(kernel[p](u, v) for p in members)", u=X, v=Y), collected
            )
    if DOMAIN in problem:
        chains.append(Chain(problem[DOMAIN]))
    if TARGET in problem:
        chains.append(equation(filled("f(x)"), problem[TARGET]))
    is_by_rows = problem.is_table and problem[POINTS] == row_numbers(len(kernels[0] if kernels else problem[KERNEL]))
    points = problem[POINTS] or ()
    if kernels and OUTCOMES not in problem and not is_by_rows and 0 < len(set(points)) == len(points) <= _MOST_ITEMS:
        # A projection depends only on the set of the points.
        chains.append(equation(word("X"), Applied(SET, [_point(typed("points"), own) for own in points])))
    elif POINTS in problem and not is_by_rows:
        chains.append(
            series("x[]", problem[POINTS], partial(_point, typed("points")))
            if problem[POINTS]
            else equation(word("T"), number(0))
        )
    chains += [
        series(key, problem[part], typed(part.name))
        for key, part in (("y[]", OUTCOMES), ("w[]", WEIGHTS))
        if problem[part]
    ]
    if kernels and WEIGHTS not in problem and OUTCOMES not in problem:
        chains.append(equation(schema("w[p]"), number(fmpq(1, len(kernels)))))
    if isinstance(problem.ridge, tuple):
        chains.append(equation(word("a"), listed(problem.ridge, typed("ridge"))))
    elif problem.ridge is not None and problem.ridge != DEFAULT_RIDGE:
        chains.append(equation(word("a"), typed("ridge")(problem.ridge)))
    return chains + list(_values(problem, claim))


def _collected(kernels: Sequence[KernelSource]) -> Term | None:
    """The sum of the kernels' formulas, with like terms added if they are written alike."""
    formulas = [own for own in kernels if isinstance(own, Term)]
    if len(formulas) < len(kernels) or sum(map(length, formulas)) > _LONGEST_SUM:
        return None
    weights: dict[tuple[Term, ...], fmpq] = {}
    for formula in formulas:
        for sign, part in zip(formula.marks, formula.parts) if formula.word is SUM else [("+", formula)]:
            factors = part.parts if is_scalar_product(part) and "/" not in part.marks else [part]
            weight = prod(
                (own for own in map(literal, factors) if own is not None), start=fmpq(-1 if sign == "-" else 1)
            )
            rest = tuple(own for own in factors if literal(own) is None)
            weights[rest] = weights.get(rest, fmpq(0)) + weight
    return combination([(weight, rest) for rest, weight in weights.items()])


def _values(problem: Problem, claim: Claim | None) -> Iterator[Chain]:
    """An equation for each symbol, size and given that has a value."""
    given = {**(claim.given if claim else {}), **problem.given}
    names = {name: Variable(name, declared(text).sort) for name, text in given.items()}
    macros = {**problem.let, **(claim.macros if claim else {})}
    term_of = partial(_as_typed, problem, ("values",))
    for name, value in problem.values.items():
        declaration, variable = declared(given.get(name, "number")), names.get(name, Variable(name))
        if declaration.kind == "kernel":
            yield _kernel(variable, kernel_source(value), term_of)
        elif declaration.sort.kind in ("matrix", "list"):
            rows = entries.rows([value] if value.items is None else value.items, "row")
            is_points = declaration.kind == "points"
            yield equation(variable, listed(rows, partial(_point, term_of)) if is_points else _table(rows, term_of))
        else:
            scope = Scope(KERNEL_ALONE, any_symbol=True)
            if space_text(declaration) is not None:  # Only a function in another space can use the claim's names.
                scope = Scope(problem.context.with_open([KERNEL]), macros=macros, terms=names, any_symbol=True)
            yield equation(variable, Elaborator(scope, ANY_SIZES, folds_macros=True).term(value))


def listed(items: Sequence[Item], term_of: Callable[[Item], Term]) -> Term:
    """The list. A long one keeps its first items, and says how many follow."""
    if len(items) <= _MOST_ITEMS:
        return list_of(list(map(term_of, items)))
    return list_of([*map(term_of, items[:_FIRST_ITEMS]), dots(len(items) - _FIRST_ITEMS)])


def _as_typed(problem: Problem, keys: Sequence[str], datum: Datum) -> Term:
    """Among decimals, a number stays a fraction only if it is written as a quotient."""
    if isinstance(datum, Term) or datum.q == 1 or not any((key, datum) in problem.numerals.fractions for key in keys):
        return as_term(datum)
    return signed_sum([(datum < 0, quotient(number(abs(datum.p)), number(datum.q)))])


def _point(term_of: Callable[[Datum], Term], row: tuple[Datum, ...]) -> Term:
    return term_of(row[0]) if len(row) == 1 else listed(row, term_of)


def series(key: str, items: Sequence[Item], term_of: Callable[[Item], Term]) -> Chain:
    if len(items) == 1:
        return equation(word(key, number(1)), term_of(items[0]))
    return equation(word(key, Applied(SLICE, [number(1), number(len(items))])), listed(items, term_of))


def _kernel(head: Term, source: KernelSource, term_of: Callable[[Datum], Term]) -> Chain:
    """Its formula, or the table that it is given by."""
    if isinstance(source, Term):
        return equation(applied(head, X, Y), source)
    return equation(head, _table(source, term_of))


def _table(rows: Table, term_of: Callable[[Datum], Term]) -> Term:
    corner = [list(map(term_of, row[:MOST_ROWS])) for row in rows[:MOST_ROWS]]
    return matrix(corner, (len(rows), len(rows[0]))) if rows and rows[0] else list_of([])
