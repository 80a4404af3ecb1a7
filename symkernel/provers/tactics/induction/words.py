"""The letters of the problem's own words, which a proof may bring in though the claim does not use them."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from symkernel.checker.binding import substituted
from symkernel.checker.expressions import Expr
from symkernel.checker.nodes import Index, RejectedError
from symkernel.checker.reading.state import Reader, Value
from symkernel.language.definitions import filled


def words_of(reader: Reader) -> Callable[[str, Index | None], Expr | None]:
    """The function from a word, and a step if it has an entry at each, to its value."""

    @cache
    def read(word: str) -> Value:
        if not reader.problem.ridge_is_positive:
            return None
        with reader.having(met=[], fixed_places=[], needs=set(), traits=set(), loop_names={}):
            try:
                return reader.value(filled(word))
            except RejectedError:
                return None

    def value(word: str, at: Index | None) -> Expr | None:
        found: Value = read(word)
        if isinstance(found, list):
            ((bound, _),) = found[0].loops
            found = substituted(found[0].value, {bound: at}) if at is not None and at.space is bound.space else None
        return found if isinstance(found, Expr) else None

    return value
