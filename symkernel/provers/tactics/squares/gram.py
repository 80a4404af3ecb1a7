"""Writing a vector as a sum of squares: the search for semidefinite Gram matrices that solve a linear system.

Exact elimination is tried first, then a linear program over single elements and pairs. Last, a semidefinite program
shows which combinations of the elements can occur at all, and the search starts again with those.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import combinations, combinations_with_replacement

from flint import fmpq

from symkernel.provers.algebra.work import Allowance
from symkernel.provers.tactics.scalars import simplex
from symkernel.provers.tactics.squares import solvers
from symkernel.provers.tactics.squares.vectors import UNITY, ZERO, Vector, combination, completed_squares, solution

Pair = tuple[int, int]
Place = tuple[int, Pair]  # It is that of an entry in the Gram matrix of a block.
# The place of a block, a positive coefficient, and the combination of the block's first elements that is squared.
Solution = list[tuple[int, fmpq, Vector]]
_MOST_EXACT, _MOST_SEMIDEFINITE, _MOST_REDUCTIONS = 200, 2500, 4
_MOST_SIMPLEX, _FEW_SQUARES = 60, 2
_LINEAR_WORK, _SEMIDEFINITE_WORK = 5, 10  # An entry of a Gram matrix takes as long as rewriting so many terms.
_RATIOS = (-UNITY, UNITY, fmpq(-2), fmpq(-1, 2), fmpq(2), fmpq(1, 2))
_DENOMINATORS = (1, 4, 24, 720, 10**5)


class Method(IntEnum):
    """The strongest that may be used. The later ones take longer, if only to be imported."""

    EXACT = 0
    LINEAR = 1
    SEMIDEFINITE = 2


@dataclass(frozen=True)
class Block:
    """Elements x whose combinations may be squared. For i < j the entry is x_i* x_j + x_j* x_i, and else x_i* x_i."""

    place: int
    elements: dict[int, Vector]  # Each is a combination of the first elements.
    entries: dict[Pair, Vector]

    def product(self, first: Vector, second: Vector) -> Vector:
        """Half of u* v + v* u, for two combinations of the elements."""
        return combination(
            (c * d if i == j else c * d / 2, self.entries[min(i, j), max(i, j)])
            for i, c in first.items()
            for j, d in second.items()
        )

    def expanded(self, own: Vector) -> Vector:
        return combination((c, self.elements[i]) for i, c in own.items())

    def spanned_by(self, basis: Sequence[Vector]) -> Block:
        pairs = combinations_with_replacement(range(len(basis)), 2)
        entries = {(i, j): combination([(fmpq(1 + (i != j)), self.product(basis[i], basis[j]))]) for i, j in pairs}
        return Block(self.place, dict(enumerate(map(self.expanded, basis))), entries)

    def without(self, dropped: set[int]) -> Block:
        elements = {i: own for i, own in self.elements.items() if i not in dropped}
        return Block(self.place, elements, {at: own for at, own in self.entries.items() if dropped.isdisjoint(at)})


def _pruned(blocks: list[Block], target: Vector) -> list[Block] | None:
    """Squares of one sign that meet where nothing is wanted cannot occur. None if a term is out of reach."""
    while True:
        signs: dict[int, int] = {}  # Bit 1 says that a row can be raised, and bit 2 that it can be lowered.
        for block in blocks:
            for (i, j), entry in block.entries.items():
                for row, c in entry.items():
                    signs[row] = signs.get(row, 0) | (3 if i != j else 1 if c > 0 else 2)
        if any(not signs.get(row, 0) & (1 if c > 0 else 2) for row, c in target.items()):
            return None
        dead = {row for row, sign in signs.items() if sign != 3 and row not in target}
        if not dead:
            return blocks
        dropped = [{i for i in own.elements if not dead.isdisjoint(own.entries[i, i])} for own in blocks]
        blocks = [own.without(lost) if lost else own for own, lost in zip(blocks, dropped)]
        blocks = [own for own in blocks if own.elements]


def _places(blocks: Sequence[Block]) -> list[Place]:
    return [(k, at) for k, block in enumerate(blocks) for at in block.entries]


def _squares(blocks: Sequence[Block], values: Iterable[tuple[Place, fmpq]]) -> Solution | None:
    """Those of the Gram matrices whose entries are the sums of these values, if the matrices are semidefinite."""
    matrices: dict[int, dict[Pair, fmpq]] = {}
    for (k, at), c in values:
        matrix = matrices.setdefault(k, {})
        matrix[at] = matrix.get(at, ZERO) + c
    found: Solution = []
    for k, matrix in sorted(matrices.items()):
        if (squares := completed_squares(matrix)) is None:
            return None
        found += [(blocks[k].place, c, blocks[k].expanded(own)) for c, own in squares]
    return found


def _corrected(
    blocks: Sequence[Block], target: Vector, places: Sequence[Place], guess: dict[Place, fmpq]
) -> Solution | None:
    """The guessed entries, corrected at the first places that serve, so that they solve the system."""
    rest = combination([(UNITY, target), *((-c, blocks[k].entries[at]) for (k, at), c in guess.items())])
    if (correction := solution([blocks[k].entries[at] for k, at in places], rest)) is None:
        return None
    return _squares(blocks, [*guess.items(), *((places[n], c) for n, c in correction.items())])


def _exactly(blocks: Sequence[Block], target: Vector) -> Solution | None:
    """The fewest squares that elimination gives, with the diagonals first, or the largest or last blocks first."""
    orders: list[Callable[[Place], int]] = [
        lambda own: own[1][0] != own[1][1],
        lambda own: -len(blocks[own[0]].elements),
        lambda own: -own[0],
    ]
    found = (_corrected(blocks, target, sorted(_places(blocks), key=order), {}) for order in orders)
    return min((own for own in found if own is not None), key=len, default=None)


def _simple_factors(block: Block, ratios: Sequence[fmpq]) -> Iterator[Vector]:
    yield from ({i: UNITY} for i in block.elements)
    for i, j in combinations(block.elements, 2):
        yield from ({i: UNITY, j: ratio} for ratio in ratios if block.entries[i, j])


def _cheapest(columns: Sequence[Vector], costs: Sequence[float], target: Vector) -> Vector | None:
    support = solvers.support(columns, costs, target)
    found = None if support is None else solution([columns[n] for n in support], target)
    return None if support is None or found is None else {support[n]: c for n, c in found.items()}


def _linearly(blocks: Sequence[Block], target: Vector, size: int) -> Solution | None:
    """A small program is solved exactly, which is quicker than importing a solver."""
    ratios = _RATIOS[: None if size <= _MOST_EXACT else 2]
    factors = [(k, own) for k, block in enumerate(blocks) for own in _simple_factors(block, ratios)]
    columns = [blocks[k].product(own, own) for k, own in factors]
    costs = [2 + len(own) + n / len(factors) for n, (_, own) in enumerate(factors)]
    found = simplex.combination(columns, target) if size <= _MOST_SIMPLEX else _cheapest(columns, costs, target)
    if found is None:
        return None
    chosen = [(*factors[n], c) for n, c in found.items()]
    return _squares(blocks, [((k, (i, j)), c * v[i] * v[j]) for k, v, c in chosen for i in v for j in v if i <= j])


def _rounded(blocks: Sequence[Block], target: Vector, matrices: Sequence[solvers.Matrix]) -> Solution | None:
    for denominator in _DENOMINATORS:
        guess = {
            (k, at): fmpq(round(value * denominator), denominator)
            for k, matrix in enumerate(matrices)
            for at, value in matrix.items()
        }
        if (found := _corrected(blocks, target, _places(blocks), guess)) is not None:
            return found
    return None


def _directly(blocks: Sequence[Block], target: Vector, method: Method) -> Solution | None:
    size = len(_places(blocks))
    found = _exactly(blocks, target) if size <= _MOST_EXACT else None
    if (found is not None and len(found) <= _FEW_SQUARES) or (method is Method.EXACT and size > _MOST_SIMPLEX):
        return found
    return min((own for own in (found, _linearly(blocks, target, size)) if own is not None), key=len, default=None)


def _near(blocks: list[Block], target: Vector, matrices: Sequence[solvers.Matrix], depth: int = 0) -> Solution | None:
    """An exact solution within the ranges of Gram matrices that nearly solve the system."""
    ranges = solvers.ranges(matrices)
    if all(len(basis) == len(block.elements) for block, basis in zip(blocks, ranges)):
        return _rounded(blocks, target, matrices)
    narrower = _pruned([block.spanned_by(basis) for block, basis in zip(blocks, ranges) if basis], target)
    if not narrower or depth == _MOST_REDUCTIONS:
        return None
    if (found := _directly(narrower, target, Method.LINEAR)) is not None:
        return found
    inner = solvers.gram_matrices([own.entries for own in narrower], target, is_least=False)
    return None if inner is None else _near(narrower, target, inner, depth + 1)


def sum_of_squares(
    all_blocks: list[Block], target: Vector, method: Method, allowance: Allowance | None = None
) -> Solution | None:
    """Each program is paid for by its size before it is solved."""
    if not (blocks := _pruned(all_blocks, target)):
        return None if target else []
    allowance, size = allowance or Allowance(), len(_places(blocks))
    allowance.spend(_LINEAR_WORK * size)
    found = _directly(blocks, target, method)
    if found is not None or method < Method.SEMIDEFINITE or size > _MOST_SEMIDEFINITE:
        return found
    # The matrices of least trace give the fewest squares, but they may be irrational where others are not.
    for is_least in (True, False):
        allowance.spend(_SEMIDEFINITE_WORK * size)
        if (matrices := solvers.gram_matrices([own.entries for own in blocks], target, is_least=is_least)) is None:
            return None
        if (found := _near(blocks, target, matrices)) is not None:
            return found
    return None
