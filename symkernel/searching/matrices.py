"""How given matrices, vectors and Gram tables are proposed and shrunk. Each is built to be of its sort."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from flint import fmpq

from symkernel.evaluation.data import Table, are_rational
from symkernel.exact.matrices.elimination import pseudo_inverse, rank, solve
from symkernel.exact.matrices.matrix import Matrix, identity, matrix
from symkernel.language.sorts import INPUT_DIM
from symkernel.searching.instance import Instance, Value
from symkernel.searching.numbers import Draw, simpler_numbers
from symkernel.searching.strategy import Path, Row, Strategy, changed, without

_SYMMETRIC = ("symmetric", "psd", "pd")


def drawn_semidefinite(draw: Draw, size: int, *, is_definite: bool) -> Matrix:
    """A Gram matrix of drawn rows. One that need not be definite has any rank."""
    width = size if is_definite else draw.choice([size, size, draw.randint(0, size), min(size, 1)])
    factor = matrix(size, width, draw.numbers(size * width))
    gram = (factor @ factor.transposed()).scaled(draw.scale())
    return gram.shifted(draw.scale()) if is_definite and rank(gram) < size else gram


def _drawn_special(draw: Draw, height: int, width: int) -> Matrix:
    """A matrix of rank one, a projection, or one with orthonormal rows or columns. Drawn entries seldom give these."""
    style, size = draw.random(), max(height, width)
    if style < 0.5:
        left = matrix(height, 1, draw.numbers(height))
        is_projection = height == width and style < 0.25
        return left @ (pseudo_inverse(left) if is_projection else matrix(1, width, draw.numbers(width)))
    square = matrix(size, size, draw.numbers(size * size))
    skew = square - square.transposed()
    rotation = solve(identity(size) + skew, identity(size) - skew)  # This is Cayley's transform.
    return rotation.select(draw.sample(range(size), height), range(width))


class MatrixStrategy(Strategy):
    """A tuple of rows. Its coordinates are the entries that its sort leaves free."""

    @property
    def kind(self) -> str:
        return self.space.context.declarations[self.variable].kind

    def shape(self, instance: Instance) -> tuple[int, int]:
        columns = self.variable.sort.columns
        return self.count(instance), columns if isinstance(columns, int) else instance.sizes[str(columns)]

    def plainest(self, instance: Instance) -> Iterable[Value]:
        """The identity as far as it fits, twice that, and zero."""
        places = self._places(instance)
        for scale in (1, 2) if self.kind == "pd" else (1, 2, 0):
            yield self.at(tuple(fmpq(scale * (i == j)) for i, j in places), instance)

    def drawn(self, instance: Instance, draw: Draw, *, is_degenerate: bool) -> Value:
        (height, width), kind = self.shape(instance), self.kind
        if height and kind in ("psd", "pd"):
            found = drawn_semidefinite(draw, height, is_definite=kind == "pd")
        elif min(height, width) > 1 and kind == "matrix" and draw.random() < 0.15:
            found = _drawn_special(draw, height, width)
        else:
            return self.at(draw.numbers(len(self._places(instance))), instance)
        return tuple(map(tuple, found.rows()))

    def leaps(self, value: Table, instance: Instance) -> Iterator[Instance]:
        """The plainest matrices, the diagonal alone, the entries' signs or whole parts, and changes of unit."""
        others, own = list(self.plainest(instance)), self.coordinates(value, instance)
        if are_rational(own):
            rows = [tuple(entry * (i == j) for entry, (i, j) in zip(own, self._places(instance)))]
            rows += [tuple(fmpq((entry > 0) - (entry < 0)) for entry in own), tuple(fmpq(e.floor()) for e in own)]
            rows += [tuple(entry / unit for entry in own) for unit in islice(filter(None, own), 6)]
            others += [self.at(row, instance) for row in rows]
        return (instance.with_value(self.variable, other) for other in others)

    def simpler(self, value: Table, instance: Instance) -> Iterable[Value]:
        return (self.at(other, instance) for other in changed(self.coordinates(value, instance), simpler_numbers))

    def without_index(self, value: Table, size: str, place: int) -> Value:
        sort = self.variable.sort
        rows = without(value, place) if sort.rows == size else value
        return tuple(without(row, place) for row in rows) if sort.columns == size else rows

    def without_input(self, value: Table, place: int, instance: Instance) -> Iterable[Value]:
        return [self.without_index(value, INPUT_DIM, place)]

    def slots(self, value: Table) -> list[Path]:
        """The last entry: it is on the diagonal of a square matrix, which therefore stays symmetric."""
        return [(-1, -1)] if any(value) else []

    def coordinates(self, value: Value, instance: Instance) -> Row:
        return tuple(value[i][j] for i, j in self._places(instance))

    def at(self, coordinates: Row, instance: Instance) -> Value:
        height, width = self.shape(instance)
        rows, is_symmetric = [[fmpq(0)] * width for _ in range(height)], self.kind in _SYMMETRIC
        for (i, j), entry in zip(self._places(instance), coordinates):
            rows[i][j] = entry
            if is_symmetric:
                rows[j][i] = entry
        return tuple(map(tuple, rows))

    def _places(self, instance: Instance) -> list[tuple[int, int]]:
        (height, width), kind = self.shape(instance), self.kind
        if kind == "diagonal":
            return [(i, i) for i in range(height)]
        return [(i, j) for i in range(height) for j in range(i if kind in _SYMMETRIC else 0, width)]


class TableStrategy(MatrixStrategy):
    """A given kernel where the problem's own is a Gram matrix: another one of that size."""

    turn = 0

    @property
    def kind(self) -> str:
        return "psd"

    def shape(self, instance: Instance) -> tuple[int, int]:
        size = len(self.space.problem.sources[0])  # type: ignore[arg-type]
        return size, size

    def slots(self, value: Table) -> list[Path]:
        return []
