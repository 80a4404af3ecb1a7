"""The givens of a claim: their declarations, their sizes, their values, and what their sorts say of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from symkernel import limits
from symkernel.errors import InputError
from symkernel.evaluation.data import Table, as_term
from symkernel.language.arguments import symbols_in
from symkernel.language.building import number
from symkernel.language.context import INPUT_DIM, KERNELS, POINTS, Context, Declaration, Hypothesis
from symkernel.language.declarations import declared, space_text
from symkernel.language.definitions import filled
from symkernel.language.elaboration import Elaborator, check_sizes
from symkernel.language.formulas import Formula
from symkernel.language.scope import Scope
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import KERNEL, NUMBER, POINT
from symkernel.language.terms import Term, Variable
from symkernel.language.text import text_of
from symkernel.problems import entries
from symkernel.problems.entries import about
from symkernel.problems.problem import Problem
from symkernel.problems.reading import KERNEL_ALONE, kernel_source

# These kinds live on the domain of the problem's kernel.
KINDS_WITH_A_KERNEL = ("point", "points", "function", "kernel")
_PROPERTIES = {
    "symmetric": "A == A.T",
    "psd": "psd(A)",
    "pd": "pd(A)",
    "diagonal": "A == diag(diag(A))",
    "kernel": "psd(A)",
    "point": "in_domain(A)",
    "points": "all(in_domain(u) for u in A)",
}


def size_names(given: Mapping[str, str]) -> set[str]:
    """The new names that these declarations use as sizes."""
    return {name for text in given.values() for name in declared(text).size_names} - {"T", INPUT_DIM.name}


def with_givens(context: Context, given: Mapping[str, str]) -> Context:
    """The context with these givens and their sizes, all open."""
    declarations = {Variable(name, (own := declared(text)).sort): own for name, text in given.items()}
    sizes = sorted(size_names(given))
    for name in sizes:
        if name in given or name in context.named or (name == "n" and KERNELS in context):
            raise InputError(f"given: the size {name} has the name of something else in this problem. Call it {name}0.")
    if POINTS not in context and any("T" in own.size_names for own in declarations.values()):
        raise InputError("given: the size T is the number of points, and there are none. Give points, or another size.")
    # A number that is also a symbol of the data is declared already.
    context = context.with_open([*(Variable(name, NUMBER, "size") for name in sizes), *declarations])
    return replace(context, declarations=declarations)


def with_fixed_givens(context: Context, problem: Problem, sizes: Sizes) -> Context:
    """The context with the value of each given and size that the problem fixes. `sizes` learns what these show."""
    values, named = dict[Variable, Any](), [own for own in context.named.values() if own.role == "size"]
    for variable in (*named, *context.givens):
        if variable.name in problem.values:
            with about(f"values: {variable.name}"):
                text = problem.values[variable.name]
                if variable.role == "size":
                    sizes.known[variable.name] = entries.count(text, 1, limits.GIVEN_SIZE)
                elif space_text(context.declarations[variable]) is None:
                    values[variable] = _value(context.declarations[variable], text, problem, sizes)
    names = ("T", *(own.name for own in named))
    fixed = {name: count for name in names if isinstance(count := sizes.value(name), int)}
    values |= {own: number(fixed[own.name]) for own in named if own.name in fixed}
    return context.with_values(values).with_sizes(**fixed)


def _value(declaration: Declaration, text: Formula, problem: Problem, sizes: Sizes) -> Any:
    if declaration.kind in ("point", "function"):
        term = Elaborator(Scope(KERNEL_ALONE), sizes).term(text)
        sizes.require(declaration.sort, term.sort, "a given")
        return term
    if declaration.kind == "kernel":
        value = kernel_source(text)
        _require_same_domain(value, problem, sizes)
    else:
        rows = [text] if text.items is None else text.items
        has_no_columns = bool(rows) and all(row.items == [] for row in rows) and declaration.kind == "matrix"
        value = ((),) * len(rows) if has_no_columns else entries.rows(rows, "row")
        _fit(declaration, value, sizes)
    terms = [value] if isinstance(value, Term) else [entry for row in value for entry in row if isinstance(entry, Term)]
    if symbols := sorted(name for term in terms for name in symbols_in(term)):
        raise InputError(f"a value has no symbols, and this has {symbols[0]}. For a formula, use let.")
    return value


def _require_same_domain(source: Term | Table, problem: Problem, sizes: Sizes) -> None:
    def rows(own: Term | Table) -> int | None:
        return None if isinstance(own, Term) else len(own)

    if rows(source) != next(map(rows, problem.sources), None):
        raise InputError("it must live where the problem's kernel does: both formulas, or Gram matrices of one size.")
    if isinstance(source, Term):
        check_sizes(source, sizes)


def _fit(declaration: Declaration, table: Table, sizes: Sizes) -> None:
    """Fix the sizes that the value shows, or refuse it."""
    sort, shape = declaration.sort, (len(table), len(table[0]) if table else None)
    if sort.is_points and table:
        sizes.require_point(replace(POINT, kind="matrix", rows=shape[1]))
    for size, count in zip((sort.rows, None if sort.is_points else sort.columns), shape):
        if isinstance(name := sizes.value(size), str) and name != INPUT_DIM.name and (count or name == "T"):
            sizes.known[name] = count
        if not sizes.fit(size, count):
            wanted = str(sizes.value(sort.rows)) if sort.is_points else sizes.text((sort.rows, sort.columns))
            found = f"has {len(table)} points" if sort.is_points else f"is {len(table)}×{shape[1] or 0}"
            raise InputError(f"it is declared as {declaration.text}, which is {wanted} here, and the value {found}.")


def with_spaces(context: Context, problem: Problem, reader: Elaborator) -> Context:
    """The context in which each `function(L)` has its kernel, and any value. That may use the claim's kernels."""
    declarations, values = dict(context.declarations), {}
    for given, declaration in declarations.items():
        if (text := space_text(declaration)) is not None:
            with about(f"given: {given.name}"):
                reader.sizes.require(KERNEL, (space := reader.term(text)).sort, "function")
                if any(own.kind == "function" for variable, own in declarations.items() if variable in space.free):
                    raise InputError("the kernel of its space cannot depend on a given function.")
            declarations[given] = declaration._replace(space=space)
            if given.name in problem.values:
                with about(f"values: {given.name}"):
                    values[given] = value = reader.term(problem.values[given.name])
                    reader.sizes.require(declaration.sort, value.sort, "a given")
                    if strangers := sorted(symbols_in(value) - symbols_in(space)):
                        raise InputError(
                            f"a value has no symbols, and this has {strangers[0]}. For a formula, use let."
                        )
    return replace(context.with_values(values), declarations=declarations)


def needed_by(context: Context, used: Iterable[Variable]) -> set[Variable]:
    """These variables, with all that their declarations speak of."""
    found = set(used)
    for _ in range(2):  # A function's space may use a matrix, which has sizes.
        for declaration in [own for given, own in context.declarations.items() if given in found]:
            found |= {Variable(name, NUMBER, "size") for name in declaration.size_names}
            found |= declaration.space.free if declaration.space else set()
    return found


def require_fixed(context: Context) -> None:
    """Refuse what `check` cannot cover with symbols."""
    kernels = [given.name for given in context.givens if given.sort == KERNEL and context.is_open(given)]
    for name in (*context.open_sizes, *kernels):
        example = f'{name} = "1 + x*y"' if name in kernels else f"{name} = 2"
        raise InputError(
            f"{name} is open. Fix it, as in values = {{ {example} }}; or use search or prove, which vary it."
        )


def hypotheses_of(context: Context) -> list[Hypothesis]:
    """What the sort of each given says. An open function is built to lie in its space."""
    terms = []
    for given in sorted(context.givens, key=lambda own: own.sort.is_function):
        _, kind, _, space = context.declarations[given]
        if kind in _PROPERTIES:
            terms.append(filled(_PROPERTIES[kind], A=given))
        elif space is not None:
            terms += [
                filled("psd(L)", L=space),
                *[filled("member(g, L)", g=given, L=space)] * (not context.is_open(given)),
            ]
        elif kind == "function" and not context.is_open(given):
            terms.append(filled("member(g)", g=given))
    return [Hypothesis(text_of(term), term) for term in terms]


def as_formula(declaration: Declaration, value: Any) -> Formula:
    """A given's value as `values` has it."""
    if isinstance(value, Term):
        return Formula.of(value)
    is_flat = declaration.kind in ("vector", "points") and all(len(row) == 1 for row in value)
    rows = [[Formula.of(as_term(entry)) for entry in row] for row in value]
    return Formula.of([row[0] if is_flat else Formula.of(row) for row in rows])
