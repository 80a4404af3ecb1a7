"""A value as a table of numbers, so that what is linear in numbers applies to lists, matrices and functions too."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from flint import arb, fmpq

from symkernel.errors import InputError, UndefinedError
from symkernel.evaluation.function import Basis, Function, Monomials
from symkernel.evaluation.operators import SCALARS, Value, collapsed, noun
from symkernel.exact.matrices.lazy import IDENTITY, LazyMatrix
from symkernel.exact.matrices.matrix import Matrix, RationalMatrix, column, from_rows, matrix
from symkernel.exact.numbers.printing import scalar_text
from symkernel.exact.numbers.quotient import ZERO, Quotient, Scalar, lowest_terms
from symkernel.exact.numbers.scalars import total
from symkernel.language.terms import Term, Variable
from symkernel.spaces.calculus.representer import Table, in_this_case
from symkernel.spaces.kernel import Kernel, Remainder, Sections
from symkernel.spaces.setting import Setting

_Path = tuple[Hashable, ...]
_CHANGED_PARTS = ("points", "outcomes", "ridge", "target", "weights", "kernel", "_outer")


class MovingBasisError(Exception):
    """A function is no combination of functions that are free of the variable."""


def may_hold_balls(value: Any) -> bool:
    """For any value, or a setting. What cannot be looked into is taken to hold some."""
    if isinstance(value, list | tuple):
        return any(map(may_hold_balls, value))
    if type(value) is LazyMatrix:
        return may_hold_balls([(term.scale, term.factors) for term in value.terms])
    if isinstance(value, Matrix):
        return type(value) is not RationalMatrix and arb in map(type, value.entries)
    if isinstance(value, Setting):
        return may_hold_balls([vars(value).get(part) for part in _CHANGED_PARTS])
    if isinstance(value, Kernel):
        return value.source is None
    if type(value) is Sections:
        return may_hold_balls([value.kernel, value.points])
    if type(value) is Function:
        return may_hold_balls(value.parts)
    return value is not None and type(value) not in (fmpq, Quotient, bool, Monomials, Remainder)


class Layout:
    """Turns values of one shape into tables, and a table back into such a value."""

    def __init__(self, dimension: int) -> None:
        self._dimension = dimension
        self._shapes: dict[_Path, Hashable] = {}
        self._bases: dict[Hashable, Callable[[], Basis]] = {}

    def table(self, value: Value, names: Sequence[str]) -> Table:
        """`names` are the symbols of the variable."""
        return dict(self._entries(value, (), names))

    def _entries(self, value: Value, path: _Path, names: Sequence[str]) -> Iterator[tuple[Hashable, Scalar]]:
        if type(value) in SCALARS:
            self._note(path, "number")
            yield (path, (0,) * self._dimension), value
        elif type(value) is Function:
            self._note(path, "function")
            yield from (((path, label), weight) for label, weight in self._weights(value, names).items())
        elif type(value) is LazyMatrix:
            self._note(path, value.shape or "identity")
            entries = value.dense.entries if value.shape else [total([term.scale for term in value.terms])]
            yield from (((path, place), entry) for place, entry in enumerate(entries))
        elif isinstance(value, list):
            self._note(path, len(value))
            for place, item in enumerate(value):
                yield from self._entries(item, (*path, place), names)
        else:
            raise InputError(f"a number, a matrix or a function is needed, not {noun(value)}.")

    def _note(self, path: _Path, shape: Hashable) -> None:
        """A number is also a constant function."""
        known = self._shapes.setdefault(path, shape)
        if {known, shape} == {"number", "function"}:
            self._shapes[path] = "function"
        elif known != shape:
            raise UndefinedError("its size changes with the variable")

    def _weights(self, function: Function, names: Sequence[str]) -> Table:
        found: Table = {}
        for basis, weights in function.parts:
            labels = self._labels(basis, names)
            if labels is None:
                if (polynomial := basis.as_polynomial(weights)) is None:
                    raise MovingBasisError
                labels, weights = list(polynomial[0].exponents), polynomial[1]
            for label, weight in zip(labels, weights.entries):
                found[label] = found.get(label, ZERO) + weight
        return found

    def _labels(self, basis: Basis, names: Sequence[str]) -> list[Hashable] | None:
        """One for each function of the basis, if they are sections or a remainder that the variable does not move."""
        if type(basis) is Remainder:
            self._bases[basis] = lambda: basis
            return [basis]
        if type(basis) is not Sections or _moves(basis.kernel.source, names):
            return None
        rows = [list(map(lowest_terms, row)) for row in basis.points.rows()]
        if any(type(entry) is Quotient and entry.ring.symbols & set(names) for row in rows for entry in row):
            return None
        labels: list[Hashable] = [(basis.kernel, *map(scalar_text, row)) for row in rows]
        for label, row in zip(labels, rows):
            self._bases[label] = _section(basis.kernel, row)
        return labels

    def value(self, table: Table, path: _Path = ()) -> Value:
        shape = self._shapes[path]
        if shape == "number":
            return table[path, (0,) * self._dimension]
        if shape == "function":
            return self._function({key[1]: own for key, own in table.items() if key[0] == path})  # type: ignore[index]
        if shape == "identity":
            return IDENTITY.scaled(table[path, 0])
        if isinstance(shape, int):
            return [self.value(table, (*path, place)) for place in range(shape)]
        assert isinstance(shape, tuple)
        height, width = shape
        return collapsed(matrix(height, width, [table[path, place] for place in range(height * width)]))

    def _function(self, weights: dict[Any, Scalar]) -> Function:
        parts = [(self._bases[label](), column([own])) for label, own in weights.items() if label in self._bases]
        terms = {label: own for label, own in weights.items() if label not in self._bases}
        if terms or not parts:
            parts += Function.polynomial(self._dimension, terms).parts
        return Function(self._dimension, parts)


def _section(kernel: Kernel, point: list[Scalar]) -> Callable[[], Basis]:
    return lambda: Sections(kernel, from_rows([list(map(in_this_case, point))], len(point)))


def _moves(source: Any, names: Sequence[str]) -> bool:
    """Whether a kernel with this formula or table may depend on the symbols."""
    if isinstance(source, tuple):
        return any(_moves(entry, names) for entry in source)
    return source is None or (isinstance(source, Term) and not source.free.isdisjoint(map(Variable, names)))
