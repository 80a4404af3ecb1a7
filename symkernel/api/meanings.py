"""What a caller's SymPy symbols come to mean in a given problem."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from symkernel.api.symbols import SymbolTable
from symkernel.errors import InputError
from symkernel.language.parser import parse
from symkernel.language.tree import Node, name
from symkernel.problems import names
from symkernel.problems.problem import DEFAULT_RIDGE, Problem

# The points of a Gram matrix are 1..T.
_TRUE_OF_ROW_NUMBERS = ("x > 0", "x >= 0", "x != 0")


def require_no_word(labels: Iterable[str], problem: Problem) -> None:
    """Refuse a symbol that a claim would read as a word, such as T. The symbol a is the default ridge, though."""
    new = sorted(set(labels) - problem.data_symbols - problem.given.keys() - {"x"})
    words = names.plain_words(names.kind_of(map(name, new), problem))
    for label in new:
        is_the_ridge = name(label) == DEFAULT_RIDGE and problem.ridge_or_default == DEFAULT_RIDGE
        if label in words and not is_the_ridge:
            raise InputError(
                f"the symbol {label} has the name of something else in this problem. Rename it, or write the "
                f"expression as text if you mean the word {label}."
            )


def unmet_conditions(problem: Problem, symbols: SymbolTable, met: Iterable[str]) -> list[Node]:
    """What the symbols assume of x and the problem's domain does not say. The coordinates in `met` become arguments."""
    symbols.add_arguments(label for label in met if names.is_coordinate(label, problem))
    if any(isinstance(source, tuple) for source in problem.sources):
        stated = set(map(parse, _TRUE_OF_ROW_NUMBERS))
    else:
        stated = set() if problem.domain is None else set(_conjuncts(problem.domain))
    return [condition for condition in symbols.domain() if condition not in stated]


def _conjuncts(condition: Node) -> Iterator[Node]:
    if condition.kind != "and":
        yield condition
        return
    for part in condition.children:
        yield from _conjuncts(part)
