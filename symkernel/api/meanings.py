"""What a caller's SymPy symbols come to mean in a given problem."""

from __future__ import annotations

from collections.abc import Iterable

from symkernel.api.symbols import SymbolTable
from symkernel.errors import InputError
from symkernel.language.arguments import X
from symkernel.language.building import ZERO, conjuncts, related
from symkernel.language.context import DOMAIN, RIDGE
from symkernel.language.formulas import Use
from symkernel.language.terms import Term
from symkernel.problems import names
from symkernel.problems.problem import DEFAULT_RIDGE, Problem

# The points of a Gram matrix are 1..T.
_TRUE_OF_ROW_NUMBERS = [related(X, relation, ZERO) for relation in (">", ">=", "!=")]


def require_no_word(labels: Iterable[str], problem: Problem) -> None:
    """Refuse a symbol that a claim would read as a word, such as T. The symbol a is the default ridge, though."""
    new = set(labels) - problem.data_symbols - {"x", *problem.given, *problem.let}
    context = names.with_needed_parts(
        problem, [Use("name", label) for label in new - names.giving_way(new)], problem.given
    )
    if context[RIDGE] == DEFAULT_RIDGE:
        new.discard(DEFAULT_RIDGE.name)
    for label in sorted(new):
        if names.is_plain_word(label, context):
            raise InputError(
                f"the symbol {label} has the name of something else in this problem. Rename it, or write the "
                f"expression as text if you mean the word {label}."
            )


def unmet_conditions(problem: Problem, symbols: SymbolTable, met: Iterable[str]) -> list[Term]:
    """What the symbols assume of x and the problem's domain does not say. The coordinates in `met` become arguments."""
    symbols.add_arguments(label for label in met if names.is_coordinate(label, problem))
    stated = _TRUE_OF_ROW_NUMBERS if problem.is_table else conjuncts(problem[DOMAIN]) if DOMAIN in problem else []
    return [condition for condition in symbols.domain() if condition not in stated]
