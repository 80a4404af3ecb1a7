"""What a caller's SymPy symbols come to mean in a given problem."""

from __future__ import annotations

import re
from collections.abc import Iterable

from symkernel.api.symbols import SymbolTable
from symkernel.errors import InputError
from symkernel.language.arguments import X
from symkernel.language.building import ZERO, conjuncts, related
from symkernel.language.context import DOMAIN, RIDGE
from symkernel.language.formulas import Formula, Use
from symkernel.language.terms import Term
from symkernel.language.words import VOCABULARY
from symkernel.problems import names
from symkernel.problems.givens import size_names
from symkernel.problems.problem import DEFAULT_RIDGE, Problem

# The points of a Gram matrix are 1..T.
_TRUE_OF_ROW_NUMBERS = [related(X, relation, ZERO) for relation in (">", ">=", "!=")]
_COMPARED = re.compile(r"(\w+) [<>=!]")


def require_no_word(labels: Iterable[str], problem: Problem) -> None:
    """Refuse a symbol that a claim would read as a word, such as T. The symbol a is the default ridge, though."""
    new = _undeclared(labels, problem) - {"x"}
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


def _undeclared(labels: Iterable[str], problem: Problem) -> set[str]:
    return set(labels) - problem.data_symbols - {*problem.given, *size_names(problem.given), *problem.let}


def named_like_words(labels: Iterable[str], problem: Problem) -> set[str]:
    """Those of a caller's symbols, such as d or gamma, that text would take for words in this problem."""
    new = _undeclared(labels, problem) - problem.ridge_symbols - problem.values.keys()
    return names.giving_way(new) | {label for label in new if label in VOCABULARY and VOCABULARY[label].form == "call"}


def kept_as_symbols(labels: Iterable[str], problem: Problem, hypotheses: Iterable[Formula]) -> list[Formula]:
    """The hypothesis `d == d` for each symbol that needs it. Text reads d as a symbol once a hypothesis compares it."""
    compared = {found[1] for text in hypotheses if (found := _COMPARED.match(str(text)))}
    return [Formula.of(f"{label} == {label}") for label in sorted(named_like_words(labels, problem) - compared)]


def unmet_conditions(problem: Problem, symbols: SymbolTable, met: Iterable[str]) -> list[Term]:
    """What the symbols assume of x and the problem's domain does not say. The coordinates in `met` become arguments."""
    symbols.add_arguments(label for label in met if names.is_coordinate(label, problem))
    return unstated(symbols.domain(), problem)


def unstated(conditions: Iterable[Term], problem: Problem) -> list[Term]:
    """Those of the conditions on x that the problem's domain does not state."""
    stated = _TRUE_OF_ROW_NUMBERS if problem.is_table else conjuncts(problem[DOMAIN]) if DOMAIN in problem else []
    return [condition for condition in conditions if condition not in stated]
