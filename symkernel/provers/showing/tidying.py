"""Equal expressions that are easier to read, and whether two differ only in how they are written.

On paper a unit is its value, since a proof divides only by what is not 0.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from typing import Any

from symkernel.checker.binding import fresh_index, substituted, sum_
from symkernel.checker.expressions import Expr, identity, number, of_letter, of_word, product, total, transposed
from symkernel.checker.facts import Fact, Statement
from symkernel.checker.letters import MAKERS, inverse, part, unit
from symkernel.checker.nodes import ONE, Letter
from symkernel.checker.reading.state import FUNCTIONS
from symkernel.checker.rewriting import Rewriter
from symkernel.provers.algebra.shapes import coefficients, denominator, letters_in

# What these letters stand for is seen on paper. Any other is a name.
_OPEN = (
    "transposed",
    "closed",
    "trace",
    "inverse",
    "unit",
    "det",
    "function",
    "indicator",
    "sum",
    "product",
    "largest",
)


def mapped(expr: Expr, rule: Callable[[Expr], Expr], kept: Container[Letter] = ()) -> Expr:
    """The expression with the rule applied to each letter that can be seen, from the inside out."""
    done: dict[Letter, Expr] = {}

    def of(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(of, value))
        if isinstance(value, Expr):
            terms = [
                product([*(power(x, k) for x, k in monomial), product(map(of, word), identity(value.rows))], number(c))
                for (monomial, word), c in value.terms.items()
            ]
            return _cancelled(total(terms, value.rows, value.columns))
        if isinstance(value, Letter) and value not in done:
            own = MAKERS[value.kind](*of(value.args)) if value.kind in _OPEN and value not in kept else of_letter(value)
            done[value] = own if value in kept else rule(own)
        return done[value] if isinstance(value, Letter) else value

    def power(atom: Letter, k: int) -> Expr:
        found: Expr = of(atom)
        return (found if k > 0 else unit(found)) ** k

    found: Expr = of(expr)
    return found


def _cleared(own: Expr) -> Expr:
    """The inverse of I + M/a is a times that of aI + M, and the unit of a product is the product of the units."""
    if (letter := own.letter) is not None and letter.kind == "function":
        # A function of a unit is that function of its value.
        values = (x.letter.args[0] if x.letter and x.letter.kind == "unit" else x for x in letter.args[1])
        found_again: Expr = MAKERS["function"](letter.args[0], tuple(values), *letter.args[2:])
        return found_again
    if letter is None or letter.kind not in ("inverse", "unit"):
        return own if letter is None or letter.kind != "closed" else _distributed(letter)
    inner = letter.args[0]
    if letter.kind == "unit" and len(inner.terms) == 1:
        (((monomial, _), c),) = inner.terms.items()
        return product((unit(of_letter(x)) ** k for x, k in monomial), number(c))
    if own.is_number:
        return own
    if list(found := coefficients(inner)) == [()] and found[()].is_unit:
        return found[()] ** -1 * identity(inner.rows)
    return denominator(inner) * inverse(denominator(inner) * inner)


def _distributed(atom: Letter) -> Expr:
    """An inner product with a sum is the sum of the inner products."""
    for word in (atom.args[0], transposed(atom.args[0])):
        for k, x in enumerate(word):
            if x.kind == "sum" and len(x.args[2].letters) > 1 and ONE in (x.rows, x.columns):
                at = fresh_index(x.args[0].space, atom, stem="#apart")
                body = of_word(word[:k], ONE) * substituted(x.args[2], {x.args[0]: at}) * of_word(word[k + 1 :], ONE)
                return sum_(at, x.args[1], mapped(body, _cleared))
    return of_letter(atom)


def tidied(expr: Expr, kept: Container[Letter] = (), names: Mapping[Letter, Expr] | None = None) -> Expr:
    """It has no fraction inside an inverse, but for those that are `kept`, and these names for these letters."""
    found = mapped(expr, _cleared, kept)
    if names:
        found = mapped(found, lambda own: names.get(own.letter, own) if own.letter else own, kept)
    return found


def _cancelled(expr: Expr) -> Expr:
    """An atom cancels against its own unit."""
    units = {x.args[0].letter: of_letter(x) for x in expr.letters if x.kind == "unit"}
    if units.keys().isdisjoint(expr.letters):
        return expr
    terms = (
        product((units.get(x, of_letter(x)) ** k for x, k in monomial), Expr(expr.rows, expr.columns, [(((), w), c)]))
        for (monomial, w), c in expr.terms.items()
    )
    return total(terms, expr.rows, expr.columns)


def opened(expr: Expr, is_opened: Callable[[Letter], bool] = lambda _: True) -> Expr:
    """The expression with the value of each such unit in place of its positive powers."""

    def power(atom: Letter, k: int) -> Expr:
        own: Expr = atom.args[0] if atom.kind == "unit" and k > 0 and is_opened(atom) else of_letter(atom)
        return own**k

    terms = (
        product((power(x, k) for x, k in monomial), Expr(expr.rows, expr.columns, [(((), word), c)]))
        for (monomial, word), c in expr.terms.items()
    )
    return total(terms, expr.rows, expr.columns)


def _vanishes(expr: Expr) -> bool:
    """Whether it is 0 once its denominators are cleared. The features of a sum of kernels multiply to that sum."""
    for own in (expr, expr.T) if expr else ():
        if own.rows.kind == "direct sum":
            return all(_vanishes(part(own.rows, k).T * own) for k in range(len(own.rows.args[0])))
    while any(x.kind == "unit" for x in expr.letters):
        expr = opened(denominator(expr) * expr)
    roots = [x for x in dict.fromkeys(letters_in(expr)) if x.kind == "features" and x.rows is FUNCTIONS]
    sums = [x for x in roots if x.args[0].letter is None or x.args[0].letter.kind != "name"]
    rules = [Fact(Statement(of_letter(x) * of_letter(x).T, "==", x.args[0])) for x in sums]
    return not expr or (bool(rules) and (rest := Rewriter(rules).rewritten(expr)[0]) != expr and _vanishes(rest))


def are_same(first: Expr, second: Expr) -> bool:
    """Whether they are equal by the arithmetic of fractions, also inside inverses, functions and sums."""
    if first == second or (first.rows, first.columns) != (second.rows, second.columns):
        return first == second
    met: list[Letter] = []

    def representative(own: Expr) -> Expr:
        own = _cleared(own)
        if own.is_number and own.letter is not None and own.letter.kind == "inverse":
            own = unit(own.letter.args[0]) ** -1
        for letter in own.letters:
            if letter.kind in _OPEN[3:] and letter.kind != "unit":
                twin = next((other for other in met if _are_twins(letter, other)), None)
                if twin is None:
                    met.append(letter)
                elif twin is not letter:
                    return mapped(own, lambda x, old=letter, new=twin: of_letter(new) if x.letter is old else x)  # type: ignore[misc]
        return own

    return _vanishes(first - second) or _vanishes(mapped(first - second, representative))


def _are_twins(first: Any, second: Any) -> bool:
    if isinstance(first, Letter) and isinstance(second, Letter):
        if first.kind == second.kind == "det" and _are_twins(first.args[0].T, second.args[0]):
            return True
        return first is second or (first.kind == second.kind and _are_twins(first.args, second.args))
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(_are_twins, first, second))
    if isinstance(first, Expr) and isinstance(second, Expr):
        return (first.rows, first.columns) == (second.rows, second.columns) and _vanishes(first - second)
    return bool(first == second)
