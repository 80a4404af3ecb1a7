"""Looking at expressions: their parts, their order, and whether one is a multiple of another."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from symkernel.checker.expressions import Expr, Monomial, Word, of_letter, of_monomial
from symkernel.checker.nodes import ONE, Letter, Space

_OF_FEATURES, _OF_FUNCTIONS = 3, 9


def plain(letter: Letter) -> Letter:
    return letter.T if letter.kind == "transposed" else letter


def letters_in(expr: Expr) -> Iterator[Letter]:
    """Those that rewriting reaches: its own, and those inside its closed words and traces. None is transposed."""
    for letter in expr.letters:
        if letter.kind in ("closed", "trace"):
            yield from map(plain, letter.args[0])
        yield plain(letter)


@lru_cache(maxsize=1 << 14)
def all_letters(letter: Letter) -> frozenset[Letter]:
    """The letter, and all that occur in its arguments at any depth. None is transposed."""

    def inside(value: object) -> Iterator[Letter]:
        for own in value if isinstance(value, tuple) else value.letters if isinstance(value, Expr) else ():
            yield from all_letters(own) if isinstance(own, Letter) else inside(own)

    return frozenset([plain(letter), *inside(letter.args)])


def occurs(letter: Letter, expr: Expr) -> bool:
    return any(plain(letter) in all_letters(own) for own in expr.letters)


def kronecker_factors(letter: Letter) -> tuple[Expr, Expr]:
    """Those of a `kronecker` letter, or of the transpose of one."""
    first, second = plain(letter).args
    return (first, second) if letter is plain(letter) else (first.T, second.T)


def coefficients(expr: Expr) -> dict[Word, Expr]:
    """The number that multiplies each word."""
    found: dict[Word, Expr] = {}
    for (monomial, word), c in expr.terms.items():
        found[word] = found[word] + of_monomial(monomial, c) if word in found else of_monomial(monomial, c)
    return found


@lru_cache(maxsize=1 << 14)
def weight(letter: Letter) -> int:
    """A kernel's features outweigh what they are defined by, so that F F* is rewritten and not brought in."""
    own = plain(letter)
    if own.kind == "features":
        form = own.args[0]
        is_base = form.letter is not None and form.letter.kind == "name" and level(own.rows) == _OF_FUNCTIONS
        return _OF_FEATURES if is_base else max([sum(map(weight, word)) for _, word in form.terms], default=1)
    if own.kind in ("closed", "trace"):
        return sum(map(weight, own.args[0]))
    return 2 if own.kind == "prefix" and own.args[0].kind == "after" else 1


def word_order(word: Word) -> tuple[int, int, list[tuple[int, int]]]:
    """Rules rewrite a word to lesser ones. Of two that weigh the same, the lesser has its inverses further right."""
    return (
        sum(map(weight, word)),
        len(word),
        [(len(all_letters(x)) * (plain(x).kind == "inverse"), x.key) for x in word],
    )


def monomial_order(monomial: Monomial) -> tuple[int, int, list[tuple[int, int]]]:
    """Units count last, since they can be divided by."""
    others = [(atom, k) for atom, k in monomial if atom.kind != "unit"]
    return sum(weight(atom) * k for atom, k in others), sum(k for _, k in monomial), [(x.key, k) for x, k in monomial]


def level(of: Space) -> int:
    """Woodbury's formula moves an inverse to a space of a lower level: 1, a given size, features, the steps."""
    if of is ONE:
        return 0
    if of.kind == "space":
        return {"#functions": _OF_FUNCTIONS, "T": 5, "#features": 4}.get(of.args[0], 2)
    if of.kind == "direct sum":
        return 1 if set(of.args[0]) == {ONE} else 6
    if of.kind == "tensor":
        return 6
    if of.kind == "feature space":
        return 3
    return level(of.args[0].space if of.kind == "steps" else of.args[0].rows)


def ratio(expr: Expr, other: Expr) -> Expr | None:
    """The unit u with expr == u * other, if there is one."""
    if (expr.rows, expr.columns, len(expr.terms)) != (other.rows, other.columns, len(other.terms)) or not expr:
        return None
    (monomial, word), c = next(iter(expr.terms.items()))
    for (own, own_word), own_c in other.terms.items():
        if own_word == word and (powers := quotient(monomial, own)) is not None:
            factor = of_monomial(powers, c / own_c)
            if factor.is_unit and factor * other == expr:
                return factor
    return None


def quotient(above: Monomial, below: Monomial) -> Monomial | None:
    """It exists if only units have a negative power in it."""
    powers = dict(above)
    for atom, k in below:
        powers[atom] = powers.get(atom, 0) - k
    if any(k < 0 and atom.kind != "unit" for atom, k in powers.items()):
        return None
    return tuple(sorted([pair for pair in powers.items() if pair[1]], key=lambda pair: pair[0].key))


def denominator(expr: Expr, units: set[Letter] | None = None) -> Expr:
    """The least product of these units, by default of all, that clears their negative powers."""
    lowest: dict[Letter, int] = {}
    for monomial, _ in expr.terms:
        for atom, k in monomial:
            if k < lowest.get(atom, 0) and (units is None or atom in units):
                lowest[atom] = k
    found = of_monomial(())
    for atom, k in lowest.items():
        found *= of_letter(atom) ** -k
    return found
