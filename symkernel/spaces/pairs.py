"""A kernel's formula at many pairs of points at once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import repeat

from flint import arb, fmpq

from symkernel.counting import counted
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.memory import require_room_for
from symkernel.evaluation.operators import SCALARS, Value, as_scalar, elementwise
from symkernel.evaluation.points import at_point, whole_point
from symkernel.exact.matrices.matrix import Matrix, RationalMatrix, beside, column
from symkernel.exact.numbers import elementary
from symkernel.exact.numbers.case import RELATIONS
from symkernel.exact.numbers.column import Column, NeedsLoopError
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import holds, spread
from symkernel.language.arguments import X, Y, argument, place_of
from symkernel.language.building import conjuncts
from symkernel.language.operators import COMPARE, IF
from symkernel.language.terms import Term, Variable

_PAIRS_AT_ONCE = 50_000
_ROLE = "a kernel's value"


def values_at_pairs(formula: Term, left: Matrix, right: Matrix, *, lower_half: bool = False) -> list[Scalar]:
    """The value at (left[i], right[j]), row after row; only for j <= i if `lower_half`."""
    lengths = list(range(1, left.height + 1)) if lower_half else [right.height] * left.height
    if sum(lengths) <= _PAIRS_AT_ONCE:
        return _values(formula, left, right, lengths)
    # In bands of rows, so that the clock and the memory are looked at on the way.
    values: list[Scalar] = []
    step = max(1, _PAIRS_AT_ONCE // right.height)
    for start in counted(range(0, left.height, step), "bands of rows"):
        band = range(start, min(start + step, left.height))
        values += _values(formula, left.select(band), right, lengths[start : start + step])
        require_room_for(sum(lengths), like=values[-2:])
    return values


def _values(formula: Term, left: Matrix, right: Matrix, lengths: list[int]) -> list[Scalar]:
    """Row i has the values at the first `lengths[i]` points on the right."""
    count = sum(lengths)
    if count > 2:
        try:
            return spread(as_scalar(_PairEvaluator(_Pairs(left, right, lengths)).value(formula), _ROLE), count)
        except NeedsLoopError:
            pass
    seconds = [at_point("y", point) for point in right.rows()]
    return [
        as_scalar(Evaluator(first | second).value(formula), _ROLE)
        for first, length in zip((at_point("x", point) for point in left.rows()), lengths)
        for second in seconds[:length]
    ]


class _Pairs(Mapping[Variable, Value]):
    """The arguments as columns over the pairs, each built only if the formula names it.

    With `kept`, the columns have only the pairs at those places.
    """

    def __init__(self, left: Matrix, right: Matrix, lengths: list[int], kept: list[int] | None = None) -> None:
        self.left, self.right, self.lengths, self.kept = left, right, lengths, kept
        self.count = sum(lengths) if kept is None else len(kept)
        self._built: dict[Variable, Value] = {}

    def __iter__(self) -> Iterator[Variable]:
        return iter(self._built)

    def __len__(self) -> int:
        return 2 + 2 * self.left.width

    def __contains__(self, variable: object) -> bool:
        return isinstance(variable, Variable) and variable.role == "argument"

    def __getitem__(self, variable: Variable) -> Value:
        if variable not in self._built:
            side, width = variable.name[0], self.left.width
            if not place_of(variable):
                self._built[variable] = whole_point([self[argument(f"{side}{place + 1}")] for place in range(width)])
            else:
                values = (self.left if side == "x" else self.right).entries[place_of(variable) - 1 :: width]
                rows = (
                    ([v] * n for v, n in zip(values, self.lengths))
                    if side == "x"
                    else (values[:n] for n in self.lengths)
                )
                self._built[variable] = self.chosen(Column([entry for row in rows for entry in row]))
        return self._built[variable]

    def chosen(self, whole: Column) -> Column:
        return whole if self.kept is None else Column(map(whole.items.__getitem__, self.kept))

    def among(self, places: list[int]) -> _Pairs:
        kept = places if self.kept is None else [self.kept[place] for place in places]
        return _Pairs(self.left, self.right, self.lengths, kept)

    def products(self) -> Column:
        # The members of an ensemble all ask for the products of the same points.
        known: dict[int, Column] = vars(self.left).setdefault("products", {}) if self.left is self.right else {}
        count = sum(self.lengths)
        return (
            known[count] if count in known else known.setdefault(count, self._of(self.left @ self.right.transposed()))
        )

    def _of(self, whole: Matrix) -> Column:
        assert type(whole) is RationalMatrix
        rows = whole.integers.tolist()
        wanted = [entry for row, length in zip(rows, self.lengths) for entry in row[:length]]
        return Column(map(fmpq, wanted) if whole.denominator == 1 else map(fmpq, wanted, repeat(whole.denominator)))

    @cached_property
    def squared_distances(self) -> Column:
        """Each is the product of (u, |u|^2, 1) and (-2 v, 1, |v|^2). The same points v serve many calls."""
        left, right, known = self.left, self.right, vars(self.right)
        if "for_distances" not in known:
            known["for_distances"] = beside(
                [right.scaled(fmpq(-2)), _ones(right), _norms(right)], right.height
            ).transposed()
        return self._of(beside([left, _norms(left), _ones(left)], left.height) @ known["for_distances"])


def _norms(points: Matrix) -> Matrix:
    return column([sum(v * v for v in row) for row in points.rows()])


def _ones(points: Matrix) -> Matrix:
    return column([ONE] * points.height)


class _PairEvaluator(Evaluator):
    """Takes dot(x, y), dist2(x, y) and dist(x, y) from one product of matrices, and each branch on its own pairs."""

    def __init__(self, pairs: _Pairs) -> None:
        super().__init__(pairs)
        self._pairs = pairs
        self._is_rational = type(pairs.left) is type(pairs.right) is RationalMatrix and pairs.left.width > 1

    def computed(self, term: Term) -> Value:
        if term.word is IF and type(self._pairs.left) is type(self._pairs.right) is RationalMatrix:
            return self._branches(term)
        if not (self._is_rational and term.is_word("dot", "dist2", "dist") and set(term.parts) == {X, Y}):
            return super().computed(term)
        if term.is_word("dot"):
            return self._pairs.chosen(self._pairs.products())
        squares = self._pairs.chosen(self._pairs.squared_distances)
        return squares if term.is_word("dist2") else elementwise(elementary.sqrt, "dist", squares)

    def _branches(self, term: Term) -> Value:
        first, condition, second = term.parts
        count, inside = self._pairs.count, self._where(condition)
        values: dict[int, Scalar] = {}
        for branch, places in ((first, inside), (second, sorted(set(range(count)).difference(inside)))):
            if places:
                values.update(zip(places, self._among(places)._numbers(branch)))
        return Column(map(values.__getitem__, range(count)))

    def _where(self, condition: Term) -> list[int]:
        """The places of the pairs that meet the condition. A conjunct is read only where the earlier ones hold."""
        places = list(range(self._pairs.count))
        for own in conjuncts(condition):
            if own.word is not COMPARE or len(own.parts) != 2:
                raise NeedsLoopError
            if places:
                left, right = map(self._among(places)._numbers, own.parts)
                signs = RELATIONS[own.marks[0]]
                if not {*map(type, left), *map(type, right)} <= {fmpq}:
                    raise NeedsLoopError
                places = [place for place, u, v in zip(places, left, right) if holds(u - v, signs)]
        return places

    def _among(self, places: list[int]) -> _PairEvaluator:
        return self if len(places) == self._pairs.count else _PairEvaluator(self._pairs.among(places))

    def _numbers(self, term: Term) -> list[Scalar]:
        """Numbers and balls only. Anything else is left to the loop."""
        if type(value := self.value(term)) not in SCALARS:
            raise NeedsLoopError
        found = spread(value, self._pairs.count)
        if not set(map(type, found)) <= {fmpq, arb}:
            raise NeedsLoopError
        return found
