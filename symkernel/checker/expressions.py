"""An expression: a rational combination of terms, each a monomial in atoms times a word of letters.

A word is cut wherever it passes through the space ONE, and each closed piece is an atom. So expanding is all that
it takes to compare two expressions.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import pairwise

from flint import fmpq

from symkernel.checker.nodes import EMPTY, ONE, Letter, Node, Space, digest, require
from symkernel.deadline import require_time

Word = tuple[Letter, ...]
Monomial = tuple[tuple[Letter, int], ...]
Key = tuple[Monomial, Word]
# For these letters, x* x is the identity.
ISOMETRIES = ("basis", "prefix", "part", "chosen", "reversal", "eigenvectors")
_REMEMBERED = 1 << 16
# Squaring doubles a size, so without these a short certificate could ask for any amount of memory.
_MOST_PRODUCTS, _HIGHEST_POWER, _LONGEST_WORD, _MOST_BITS = 1_000_000, 200, 1_000, 100_000


class Expr:
    """An operator from `columns` to `rows`. With `*`, a number scales anything, and other spaces must match."""

    def __init__(self, rows: Space, columns: Space, terms: Iterable[tuple[Key, fmpq]] = ()) -> None:
        self.rows, self.columns = rows, columns
        collected: dict[Key, fmpq] = {}
        for key, coefficient in () if rows is EMPTY or columns is EMPTY else terms:
            collected[key] = collected[key] + coefficient if key in collected else coefficient
        self.terms = collected if all(collected.values()) else {key: own for key, own in collected.items() if own}
        self.is_number = rows is ONE and columns is ONE

    def __add__(self, other: Expr) -> Expr:
        require(self.rows is other.rows and self.columns is other.columns, "operators of different shapes are added")
        return Expr(self.rows, self.columns, [*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> Expr:
        return Expr(self.rows, self.columns, [(key, -coefficient) for key, coefficient in self.terms.items()])

    def __sub__(self, other: Expr) -> Expr:
        return self + -other

    def __mul__(self, other: Expr) -> Expr:
        require(self.is_number or other.is_number or self.columns is other.rows, "the shapes of a product do not fit")
        if self is _UNITY or other is _UNITY:
            return other if self is _UNITY else self
        require(len(self.terms) * len(other.terms) <= _MOST_PRODUCTS, "a product is too long")
        require_time()
        terms = []
        for (atoms, word), coefficient in self.terms.items():
            for (other_atoms, other_word), other_coefficient in other.terms.items():
                if joined := _joined(word, other_word) if word and other_word else ((), word or other_word):
                    monomial = times(atoms, other_atoms) if atoms and other_atoms else atoms or other_atoms
                    own = coefficient * other_coefficient
                    require(own.height_bits() <= _MOST_BITS, "a coefficient is too long")
                    terms.append(((times(monomial, joined[0]) if joined[0] else monomial, joined[1]), own))
        return Expr((other if self.is_number else self).rows, (self if other.is_number else other).columns, terms)

    def __pow__(self, exponent: int) -> Expr:
        require(self.rows is self.columns and abs(exponent) <= _HIGHEST_POWER, "this power is not of a square, or high")
        if exponent < 0:
            require(self.is_unit, "only a product of units has negative powers")
            (((monomial, _), coefficient),) = self.terms.items()
            return Expr(ONE, ONE, [((tuple((atom, -k) for atom, k in monomial), ()), 1 / coefficient)]) ** -exponent
        return product([self] * (exponent - 1), self) if exponent else identity(self.rows)

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, Expr) and self.rows is other.rows and self.columns is other.columns
        return is_alike and isinstance(other, Expr) and self.terms == other.terms

    def __hash__(self) -> int:
        return self.key

    def __bool__(self) -> bool:
        return bool(self.terms)

    @cached_property
    def T(self) -> Expr:
        terms = [((monomial, transposed(word)), own) for (monomial, word), own in self.terms.items()]
        return Expr(self.columns, self.rows, terms)

    @cached_property
    def key(self) -> int:
        terms = [([(x.key, k) for x, k in own], _keys(word), str(c)) for (own, word), c in self.terms.items()]
        return digest(str((self.rows.key, self.columns.key, sorted(terms))))

    @cached_property
    def letters(self) -> tuple[Letter, ...]:
        """Its atoms and the letters of its words, each once."""
        return tuple({x: None for own, word in self.terms for x in (*(atom for atom, _ in own), *word)})

    @cached_property
    def free(self) -> frozenset[Node]:
        return self.rows.free.union(self.columns.free, *[own.free for own in self.letters])

    @property
    def is_unit(self) -> bool:
        """Whether it is a rational that is not 0, times powers of `unit` letters."""
        return self.is_number and len(self.terms) == 1 and all(x.kind == "unit" for x in self.letters)

    @property
    def rational(self) -> fmpq | None:
        return self.terms.get(((), ()), fmpq(0)) if self.is_number and not self.letters else None

    @cached_property
    def letter(self) -> Letter | None:
        """The one letter that it is, if it is one."""
        return self.letters[0] if len(self.letters) == 1 and self == of_letter(self.letters[0]) else None


def number(value: fmpq | int) -> Expr:
    return of_monomial((), value)


@lru_cache(_REMEMBERED)
def identity(space: Space) -> Expr:
    return Expr(space, space, [(((), ()), fmpq(1))])


_UNITY = identity(ONE)


def of_monomial(monomial: Monomial, coefficient: fmpq | int = 1) -> Expr:
    return Expr(ONE, ONE, [((monomial, ()), fmpq(coefficient))]) if monomial or coefficient != 1 else _UNITY


@lru_cache(_REMEMBERED)
def of_letter(letter: Letter) -> Expr:
    is_atom = letter.rows is ONE and letter.columns is ONE
    return Expr(letter.rows, letter.columns, [((((letter, 1),), ()) if is_atom else ((), (letter,)), fmpq(1))])


@lru_cache(_REMEMBERED)
def of_word(word: Word, space: Space) -> Expr:
    """The word, which is a piece of one in an expression. An empty one is the identity of this space."""
    return Expr(word[0].rows, word[-1].columns, [(_cut(word), fmpq(1))]) if word else identity(space)


def product(factors: Iterable[Expr], start: Expr) -> Expr:
    for factor in factors:
        start = start * factor
    return start


def total(parts: Iterable[Expr], rows: Space = ONE, columns: Space = ONE) -> Expr:
    parts = list(parts)
    require(all(own.rows is rows and own.columns is columns for own in parts), "the shapes of a sum do not fit")
    return Expr(rows, columns, [term for part in parts for term in part.terms.items()])


def new_letter(kind: str, args: tuple[object, ...], rows: Space, columns: Space, is_symmetric: bool = False) -> Letter:
    """The letter, with its transpose. Its kind and its arguments must fix the rest."""
    letter = Letter.of(kind, *args)
    if not hasattr(letter, "T"):
        twin = letter if is_symmetric or rows is columns is ONE else Letter.of("transposed", letter)
        letter.rows, letter.columns, twin.rows, twin.columns, twin.T = rows, columns, columns, rows, letter
        letter.T = twin
    return letter


def transposed(word: Word) -> Word:
    return tuple([letter.T for letter in reversed(word)])


def _keys(word: Word) -> list[int]:
    return [letter.key for letter in word]


@lru_cache(_REMEMBERED)
def times(first: Monomial, second: Monomial) -> Monomial:
    powers = dict(first)
    for atom, exponent in second:
        powers[atom] = powers.get(atom, 0) + exponent
        require(abs(powers[atom]) <= _HIGHEST_POWER, "a power is too high")
    return tuple(sorted([pair for pair in powers.items() if pair[1]], key=lambda pair: pair[0].key))


def _cancels(left: Letter, right: Letter) -> bool:
    return (right.kind in ISOMETRIES and left is right.T) or (left.kind == "coordinates" and left.args[0] is right)


@lru_cache(_REMEMBERED)
def _joined(left: Word, right: Word) -> Key | None:
    """The product of two words, or None for 0: different parts of a direct sum are orthogonal."""
    require(len(left) + len(right) <= _LONGEST_WORD, "a word is too long")
    while left and right and (_cancels(left[-1], right[0]) or _cancels(right[0].T, left[-1].T)):
        left, right = left[:-1], right[1:]
    return None if left and right and left[-1].T.kind == right[0].kind == "part" else _cut(left + right)


def _cut(word: Word) -> Key:
    cuts = [0] * (bool(word) and word[0].rows is ONE) + [k for k, x in enumerate(word, 1) if x.columns is ONE]
    monomial: Monomial = ()
    for start, end in pairwise(cuts):
        piece = min(word[start:end], transposed(word[start:end]), key=_keys)
        monomial = times(monomial, ((new_letter("closed", (piece,), ONE, ONE), 1),))
    return monomial, word[: cuts[0]] + word[cuts[-1] :] if cuts else word


def trace(operator: Expr) -> Expr:
    require(operator.rows is operator.columns, "only a square operator has a trace")
    terms = operator.terms.items()
    return total(of_monomial(monomial, own) * _trace(word, operator.rows) for (monomial, word), own in terms)


def _trace(word: Word, space: Space) -> Expr:
    if not word:
        return dimension(space)
    turn = next((k for k, letter in enumerate(word) if letter.rows is ONE), 1)
    turned = of_word(word[turn:], space) * of_word(word[:turn], space)
    if [len(own) for _, own in turned.terms] != [len(word)]:
        return trace(turned)
    least = min((own[k:] + own[:k] for own in (word, transposed(word)) for k in range(len(word))), key=_keys)
    return of_letter(new_letter("trace", (least,), ONE, ONE))


def dimension(space: Space) -> Expr:
    """The number of a place is the dimension of the steps up to it."""
    if space in (ONE, EMPTY):
        return number(int(space is ONE))
    if space.kind == "direct sum":
        return total(map(dimension, space.args[0]))
    if space.kind == "tensor":
        return dimension(space.args[0]) * dimension(space.args[1])
    if space.kind != "steps":
        return of_letter(new_letter("dimension", (space,), ONE, ONE))
    index = space.args[0].args[0]
    place: Expr = of_letter(new_letter("place", (index,), ONE, ONE)) if index.is_variable else index.args[1]
    return place - number(int(space.args[0].kind == "before"))
