"""From a statement about all the steps to the same statement about the steps up to a time."""

from __future__ import annotations

from typing import Any

from symkernel.checker.expressions import Expr, dimension, identity, number, of_letter, product, total
from symkernel.checker.letters import MAKERS, end, prefix, steps
from symkernel.checker.nodes import Letter, Space, Time
from symkernel.provers.algebra.shapes import all_letters
from symkernel.provers.tactics.sums.inside import FOLDS, deep_letters

_OF_ARGUMENTS = ("closed", "trace", "let", "inverse", "det", "function", "unit", "indicator")


def constants_of(expr: Expr, of: Space) -> set[Letter]:
    """What the steps themselves use of all the data, such as a ridge that follows T, is the same at every time."""
    found = set()
    for fold in deep_letters(expr):
        if fold.kind in FOLDS and fold.args[0].space is of:
            inner = {own for letter in fold.args[-1].letters for own in all_letters(letter)}
            found |= {own for own in inner if own.kind in ("unit", "function") and fold.args[0] not in own.free}
    return found


def _shortened(letter: Letter, time: Time) -> Expr:
    if letter.kind == "transposed":
        return _shortened(letter.T, time).T
    if letter.kind not in FOLDS or letter.args[1] is not end(time.space):
        return of_letter(letter)
    value: Expr = MAKERS[letter.kind](letter.args[0], time, *letter.args[2:])
    return value


def until(expr: Expr, time: Time, constants: set[Letter]) -> Expr:
    """At the end this is the expression itself."""
    whole, first = time.space, prefix(time)

    def space(own: Space) -> Space:
        return steps(time) if own is whole else own

    def restricted(value: Expr) -> Expr:
        value = first.T * value if value.rows is whole else value
        return value * first if value.columns is whole else value

    def moved(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(moved, value))
        if isinstance(value, Letter):
            return of(value)
        if not isinstance(value, Expr):
            return value
        terms = [
            product([*(of(x) ** k for x, k in monomial), *map(of, word)], number(c) * identity(space(value.rows)))
            for (monomial, word), c in value.terms.items()
        ]
        return total(terms, space(value.rows), space(value.columns))

    def of(letter: Letter) -> Expr:
        if letter.kind == "transposed":
            return of(letter.T).T
        if letter.kind == "dimension":
            return dimension(space(letter.args[0]))
        if letter.kind in FOLDS and whole not in (letter.rows, letter.columns):
            return _shortened(letter, time)
        if letter.kind == "closed" and sum(x.rows is whole for x in letter.args[0]) == 1:
            shortened = [_shortened(x, time) for x in letter.args[0]]
            if time.args[0] in (value := product(shortened[1:], shortened[0])).free:
                return value  # This is how the sum of a column's first entries is read.
        if letter.kind in _OF_ARGUMENTS and letter not in constants:
            return MAKERS[letter.kind](*moved(letter.args))  # type: ignore[no-any-return]
        return restricted(of_letter(letter))

    return moved(expr)  # type: ignore[no-any-return]
