"""A term: a number, a variable, a word applied to terms, or a binder. Its names are resolved, and it has a sort.

Terms are never changed, and are equal if they are built alike. Sorts follow from the rest, and are not compared.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Final, Literal, TypeVar

from flint import fmpq

from symkernel import limits
from symkernel.language.sizes import AnySizes
from symkernel.language.sorts import NUMBER, Sort
from symkernel.language.words import Word

Item = TypeVar("Item")
Role = Literal["symbol", "size", "argument", "bound", "part", "macro"]
ANY_SIZES: Final = AnySizes()
_NOTHING: frozenset[Any] = frozenset()


class Term:
    """`free` are the variables that no binder inside it binds, and `words` are all that it uses."""

    __slots__ = ("_hash", "_identity", "depth", "free", "marks", "parts", "size", "sort", "word", "words")

    def __init__(
        self,
        identity: tuple[Any, ...],
        sort: Sort,
        word: Word | None = None,
        parts: tuple[Term, ...] = (),
        marks: tuple[Any, ...] = (),
    ) -> None:
        self.sort: Final = sort
        self.word: Final = word
        self.parts: Final = parts
        self.marks: Final = marks
        self.depth: Final[int] = 1 + max([part.depth for part in parts], default=0)
        self.size: Final[int] = 1 + sum([part.size for part in parts])
        self.free: frozenset[Variable] = _union([part.free for part in parts])
        self.words: Final[frozenset[Word]] = _union([part.words for part in parts], word)
        self._identity, self._hash = identity, 0
        if self.depth > limits.FORMULA_DEPTH or self.size > limits.FORMULA_NODES:
            limits.require(self.depth, limits.FORMULA_DEPTH, "the depth of the formula")
            limits.require(self.size, limits.FORMULA_NODES, "the number of parts of the formula, with let expanded,")

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash(self._identity)
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Term) and self._identity == other._identity)

    def is_word(self, *keys: str) -> bool:
        """Whether it applies one of the words with these keys, such as "exp", "loss" or "x[]"."""
        return self.word is not None and self.word.key in keys

    def uses(self, *keys: str) -> bool:
        """Whether one of the words with these keys occurs anywhere in it."""
        return any(word.key in keys for word in self.words)

    def walk(self) -> Iterator[Term]:
        """The term and all its parts, each before its own parts."""
        pending = [self]
        while pending:
            yield (term := pending.pop())
            pending += reversed(term.parts)

    def rebuilt(self, parts: Sequence[Term]) -> Term:
        """The same word or binder on other parts."""
        return self


def _union(sets: list[frozenset[Item]], extra: Item | None = None) -> frozenset[Item]:
    """It shares one of the sets where it can, so that a long formula does not hold a copy for each of its parts."""
    largest = max(sets, key=len, default=_NOTHING)
    whole = largest.union(*sets, () if extra is None else (extra,))
    return largest if len(whole) == len(largest) else whole


class Number(Term):
    """A rational that is not negative. As in text, a minus is a word of its own."""

    __slots__ = ("value",)
    __match_args__ = ("value",)

    def __init__(self, value: fmpq) -> None:
        super().__init__((value.p, value.q), NUMBER)
        self.value: Final = value

    def __reduce__(self) -> tuple[Any, ...]:
        return Number, (self.value,)

    def __repr__(self) -> str:
        return f"Number({self.value})"


class Variable(Term):
    """Variables of one name differ if their roles do, so a loop's `t` is never the user's symbol `t`.

    | role | it is |
    |---|---|
    | symbol | a real symbol, or a given. The names of our own unknowns have a #, which no user can type |
    | size | the name of a given's size, such as the m of `vector(m)` |
    | argument | x, y, x1, … of a kernel or a function |
    | bound | the variable of a binder. The `serial` keeps apart those of one name |
    | part | a part of a problem, such as its points. Terms reach it only through words |
    | macro | a macro that is left folded, for a reader |
    """

    __slots__ = ("name", "role", "serial")
    __match_args__ = ("name", "role")

    def __init__(self, name: str, sort: Sort = NUMBER, role: Role = "symbol", serial: int = 0) -> None:
        super().__init__((name, role, serial), sort)
        self.name: Final = name
        self.role: Final = role
        self.serial: Final = serial
        self.free = frozenset([self])

    def __reduce__(self) -> tuple[Any, ...]:
        return Variable, (self.name, self.sort, self.role, self.serial)

    def __repr__(self) -> str:
        return f"Variable({self.name!r}, {self.role}{f', {self.serial}' if self.serial else ''})"


class Applied(Term):
    """A word with its arguments.

    `marks` are the operators of a sum or a product (one for each part) or of a comparison (one between each two). For
    a call with keywords they name each part, with "" for one that has no keyword.
    """

    __slots__ = ()
    __match_args__ = ("word", "parts")
    word: Word  # type: ignore[misc]

    def __init__(self, word: Word, parts: Sequence[Term] = (), marks: Sequence[Any] = (), sort: Sort | None = None):
        parts, marks = tuple(parts), tuple(marks)
        super().__init__((word, parts, marks), sort or word.sort_rule(ANY_SIZES, parts, marks), word, parts, marks)

    def rebuilt(self, parts: Sequence[Term]) -> Term:
        return Applied(self.word, parts, self.marks, _kept_sort(self, parts))

    def __reduce__(self) -> tuple[Any, ...]:
        return Applied, (self.word, self.parts, self.marks, self.sort)

    def __repr__(self) -> str:
        return f"Applied({self.word.key!r}, {self.parts}{f', {self.marks}' if self.marks else ''})"


class Binder(Term):
    """A body, and then clauses. A clause's variable, if it has one, is bound in the later clauses and in the body.

    In a comprehension, a clause is the sequence that its variable runs over, or a condition. In `root(polynomial, k)`
    the one clause is k, and its variable is the unknown.
    """

    __slots__ = ("variables",)
    __match_args__ = ("word", "body", "clauses")
    word: Word  # type: ignore[misc]

    def __init__(self, word: Word, body: Term, clauses: Sequence[Clause], sort: Sort | None = None) -> None:
        parts, variables = (body, *(term for _, term in clauses)), tuple(variable for variable, _ in clauses)
        super().__init__((word, parts, variables), sort or word.sort_rule(ANY_SIZES, parts, variables), word, parts)
        self.variables: Final = variables
        self.free = body.free
        for variable, term in reversed(clauses):
            self.free = (self.free - {variable}) | term.free

    @property
    def body(self) -> Term:
        return self.parts[0]

    @property
    def clauses(self) -> list[Clause]:
        return list(zip(self.variables, self.parts[1:]))

    def rebuilt(self, parts: Sequence[Term]) -> Term:
        return Binder(self.word, parts[0], list(zip(self.variables, parts[1:])), _kept_sort(self, parts))

    def __reduce__(self) -> tuple[Any, ...]:
        return Binder, (self.word, self.body, self.clauses, self.sort)

    def __repr__(self) -> str:
        return f"Binder({self.word.key!r}, {self.body}, {self.clauses})"


Clause = tuple[Variable | None, Term]


def _kept_sort(term: Term, parts: Sequence[Term]) -> Sort | None:
    """The term's sort, unless the new parts could change it. It may owe something to sizes that only a problem knew."""
    is_same = len(parts) == len(term.parts) and all(new.sort == old.sort for new, old in zip(parts, term.parts))
    return term.sort if is_same else None
