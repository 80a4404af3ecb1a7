"""The keys of a problem file as a Problem."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from flint import fmpq

from symkernel import limits
from symkernel.errors import InputError, abridged
from symkernel.evaluation.data import Datum, Table, as_term
from symkernel.evaluation.unrolling import unrolled
from symkernel.language.arguments import highest_coordinate, sides, swapped
from symkernel.language.building import conjunction, sum_of, word
from symkernel.language.context import KERNEL, PARTS, POINTS, Context
from symkernel.language.declarations import declared
from symkernel.language.elaboration import Elaborator
from symkernel.language.formulas import Formula
from symkernel.language.lets import macros_of
from symkernel.language.operators import POWER
from symkernel.language.scope import Scope
from symkernel.language.sizes import Sizes
from symkernel.language.substitution import substitute
from symkernel.language.terms import ANY_SIZES, Term, Variable
from symkernel.language.tidying import times
from symkernel.problems import entries
from symkernel.problems.consistency import require_consistent
from symkernel.problems.dimension import inputs_needed
from symkernel.problems.entries import about
from symkernel.problems.numerals import numerals_of
from symkernel.problems.problem import Problem, row_numbers
from symkernel.spaces.families import natural_domain, stated_dimensions, with_families
from symkernel.spaces.setting import KernelSource

# The target and the values of givens may use the kernel, and no other part of the problem.
KERNEL_ALONE = Context({KERNEL: None})


def kernel_formula(value: object) -> Term:
    """A formula in x and y, with its named kernels and its loops written out."""
    return _written_out(_with_named_kernels(value))


def _with_named_kernels(value: object) -> Term:
    """The formula as it is written. The parameters of a named kernel, such as its base, have sizes of their own."""
    text = entries.formula(value)
    has_names = any(use.family for use in text.uses())
    term = Elaborator(Scope(genre="kernel", any_symbol=True), ANY_SIZES if has_names else None).term(text)
    for part in term.walk() if POWER in term.words else ():
        if part.word is POWER and part.parts[0] in (Variable("e"), Variable("E")) and sides(part.parts[1]):
            raise InputError("e would be an ordinary symbol here. Write exp(…) for the exponential.")
    return term


def _written_out(term: Term) -> Term:
    term = unrolled(with_families(term))
    Sizes().scalar(term.sort, "a kernel's value must be a number, not {}.")
    return term


def kernel_source(value: object) -> KernelSource:
    """A formula, or a Gram matrix as a list of rows."""
    return gram(value) if _is_table(value) else kernel_formula(value)


def _is_table(value: object) -> bool:
    return isinstance(value, list | tuple) or entries.formula(value).items is not None


def gram(value: object) -> Table:
    table = entries.rows(value, "row")
    if table and len(table) != len(table[0]):
        raise InputError(f"a Gram matrix is square, and this one is {len(table)}×{len(table[0])}.")
    return table


def from_features(features: object, weights: object = None) -> Term:
    """The formula `sum(weight * feature(x) * feature(y))`."""
    functions = entries.listed(features, kernel_formula)
    if any("y" in sides(function) for function in functions):
        raise InputError("a feature is a formula in x alone, without y.")
    scales = (fmpq(1),) * len(functions) if weights is None else entries.listed(weights, entries.datum)
    if len(scales) != len(functions):
        raise InputError(f"there are {len(functions)} features and {len(scales)} weights. Give one weight for each.")
    return sum_of([times(as_term(scale), function, swapped(function)) for scale, function in zip(scales, functions)])


def _domain(value: object) -> Term:
    elaborator = Elaborator(Scope(genre="domain", any_symbol=True))
    return conjunction(unrolled(elaborator.statement(condition)) for condition in entries.statements(value))


def _target(value: object) -> Term:
    elaborator = Elaborator(Scope(KERNEL_ALONE, any_symbol=True))
    term = elaborator.term(entries.formula(value))
    elaborator.sizes.scalar(term.sort, "a function is needed, not {}.")
    return term


def _weights(value: object) -> tuple[Datum, ...] | None:
    return None if isinstance(value, str) and value.strip().lower() == "any" else entries.listed(value, entries.datum)


def _ridge(value: object) -> Datum | tuple[Datum, ...]:
    """A number, a formula that may use T, or a list with an entry for each point."""
    if _is_table(value):
        return entries.listed(value, entries.datum)
    ridge = entries.datum(value)
    return substitute(ridge, {Variable("T"): word("T")}) if isinstance(ridge, Term) else ridge


def _macros(value: object) -> dict[str, Formula]:
    if not isinstance(value, Mapping):
        raise InputError('a table of names is needed, such as { c = "1/2" }.')
    found = {}
    for head, body in value.items():
        with about(abridged(str(head))):
            found[str(head)] = entries.formula(body)
    return macros_of(found)


READERS: dict[str, Callable[[Any], Any]] = {
    "kernel": kernel_formula,
    "features": from_features,
    "gram": gram,
    "kernels": lambda value: entries.listed(value, kernel_source, "kernel"),
    "metric": kernel_source,
    "domain": _domain,
    "input_dim": lambda value: entries.count(value, 1, limits.INPUT_DIM),
    "points": lambda value: entries.rows(value, "point"),
    "outcomes": lambda value: entries.listed(value, entries.datum),
    "ridge": _ridge,
    "target": _target,
    "weights": _weights,
    "assume": entries.statements,
    "let": _macros,
    "given": lambda value: entries.named(value, lambda text: declared(text).text),
    "values": lambda value: entries.named(value, entries.formula),
}


def read_problem(keys: Mapping[str, Any], *, has_decimals: bool = False) -> Problem:
    """Keys whose value is None are taken as absent. With `has_decimals`, some of the rationals were decimals."""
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
    fields["numerals"] = numerals_of(keys, has_decimals=has_decimals)
    problem = Problem({PARTS[key]: fields.pop(key) for key in PARTS if key in fields}, **fields)
    if problem.is_table and POINTS not in problem:
        problem = problem.with_parts(
            {POINTS: row_numbers(max(len(s) for s in problem.sources if isinstance(s, tuple)))}
        )
    require_consistent(problem)
    return problem


def _add_what_families_bring(keys: Mapping[str, Any], fields: dict[str, Any]) -> None:
    """A named kernel such as brownian has a domain, and one such as anova a number of inputs."""
    sources = [keys.get("kernel"), keys.get("metric"), *entries.listed(keys.get("kernels") or (), lambda own: own)]
    texts = [entries.formula(source) for source in sources if source is not None and not _is_table(source)]
    named = [_with_named_kernels(text) for text in texts if any(use.family for use in text.uses())]
    if conditions := [condition for term in named for condition in natural_domain(term)]:
        fields["domain"] = conjunction([*filter(None, [fields.get("domain")]), *conditions])
    # No input may be left out in silence. A formula may go on past a named kernel's inputs by naming further ones.
    counts = {max(count, highest_coordinate([term])) for term in named for count in stated_dimensions(term)}
    if not counts:
        return
    own = len(fields["points"][0]) if fields.get("points") else fields.get("input_dim")
    if len(counts) > 1 or own not in (None, min(counts)):
        others = f"the problem has {own}" if len(counts) == 1 else f"another for {max(counts)}"
        raise InputError(
            f"a named kernel is made for {min(counts)} input{'s' if min(counts) > 1 else ''}, and {others}. Give it "
            "a length_scale for each input, or the right input_dim; or name its inputs, as in rbf([x1, x2], [y1, y2])."
        )
    kernels = [source for source in (fields.get("kernel"), *fields.get("kernels", ())) if isinstance(source, Term)]
    if min(counts) > 1 or inputs_needed(kernels) != 1:
        fields.setdefault("input_dim", min(counts))
