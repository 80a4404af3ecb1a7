"""How the values of each sort are proposed and shrunk. A new sort needs one class here, with its line in the table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, product

from flint import fmpq

from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.evaluation.data import are_rational
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import as_list
from symkernel.exact.deciding.signs import NumericCase
from symkernel.language.building import ONE, ZERO, word
from symkernel.language.context import DOMAIN, KERNELS, RIDGE, TARGET, WEIGHTS
from symkernel.language.definitions import filled
from symkernel.language.operators import NEGATIVE, PRODUCT, SUM
from symkernel.language.sorts import FUNCTION, KERNEL, NUMBER, POINT, Sort, list_sort
from symkernel.language.terms import Number, Term, Variable
from symkernel.problems.claim import IMPLICIT
from symkernel.problems.problem import row_numbers
from symkernel.searching.instance import Instance, Value
from symkernel.searching.kernels import kernel_family
from symkernel.searching.matrices import MatrixStrategy, TableStrategy
from symkernel.searching.numbers import Draw, rationals, simpler_numbers
from symkernel.searching.space import SearchSpace
from symkernel.searching.strategy import Path, Row, Strategy, changed, without
from symkernel.spaces.constants import combination
from symkernel.spaces.domain import Domain
from symkernel.spaces.evaluator import ClaimEvaluator
from symkernel.spaces.formulas import function_term, point_term, section_term


class _Kernel(Strategy):
    turn = 0

    def family(self, dimension: int) -> list[Term]:
        return kernel_family(dimension, indefinite=not self.space.claim.dropped.isdisjoint(IMPLICIT))

    def plainest(self, instance: Instance) -> Iterable[Value]:
        return self.family(instance.dimension)[: 7 if instance.sizes.get("T", 0) < 2 else 3]

    def drawn(self, instance: Instance, draw: Draw, *, is_degenerate: bool) -> Value:
        return draw.kernel(self.family(instance.dimension) + [ZERO] * 10 * is_degenerate)

    def leaps(self, value: Term, instance: Instance) -> Iterable[Instance]:
        return (instance.with_value(self.variable, other) for other in self.family(instance.dimension))

    def without_input(self, value: Term, place: int, instance: Instance) -> Iterable[Value]:
        """The kernel itself, or its namesake in the narrower family."""
        wider, narrower = self.family(instance.dimension + 1), self.family(instance.dimension)
        is_kept = value not in wider or value in narrower
        return [value if is_kept else narrower[min(wider.index(value), len(narrower) - 1)]]


class _Kernels(Strategy):
    turn = 0

    def __init__(self, space: SearchSpace, variable: Variable) -> None:
        super().__init__(space, variable)
        self._member = _Kernel(space, variable)

    def plainest(self, instance: Instance) -> Iterable[Value]:
        return islice(product(self._member.plainest(instance), repeat=self.count(instance)), 64)

    def drawn(self, instance: Instance, draw: Draw, *, is_degenerate: bool) -> Value:
        members = range(self.count(instance))
        return tuple(self._member.drawn(instance, draw, is_degenerate=is_degenerate) for _ in members)

    def leaps(self, value: Sequence[Term], instance: Instance) -> Iterable[Instance]:
        family = self._member.family(instance.dimension)
        return (instance.with_value(self.variable, other) for other in changed(value, lambda _: family))

    def without_input(self, value: Sequence[Term], place: int, instance: Instance) -> Iterable[Value]:
        return product(*(self._member.without_input(kernel, place, instance) for kernel in value))


class _Points(Strategy):
    """Points of the domain."""

    turn = 4
    _PLAINEST = rationals("0 1 2 -1 10")

    def __init__(self, space: SearchSpace, variable: Variable) -> None:
        super().__init__(space, variable)
        self._samples: dict[int, list[Row]] = {}

    def plainest(self, instance: Instance) -> Iterable[Value]:
        # An ensemble has many more combinations of kernels, so it gets fewer points.
        firsts, dimension = self._PLAINEST[: 3 if KERNELS in self.space.context else 5], instance.dimension
        points = self._inside([(first, *[fmpq(0)] * (dimension - 1)) for first in firsts], dimension)
        return islice(product(points if len(points) > 1 else self._own(dimension), repeat=self.count(instance)), 25)

    def drawn(self, instance: Instance, draw: Draw, *, is_degenerate: bool) -> Value:
        count, dimension = self.count(instance), instance.dimension
        if dimension == count > 1 and draw.random() < 0.4:
            # The points are orthogonal, so the Gram matrix of the linear kernel is diagonal and of full rank.
            scale = draw.scale()
            points = [tuple(scale * (i == j) for j in range(count)) for i in range(count)]
        else:
            points = list(zip(*[iter(draw.numbers(count * dimension))] * dimension))
        if DOMAIN not in self.space.context and not self.space.problem.is_table:
            return tuple(points)
        inside = self._inside(points, dimension)
        return *inside, *draw.choices(self._own(dimension), k=count - len(inside))

    def leaps(self, value: Sequence[Row], instance: Instance) -> Iterator[Instance]:
        """Changes of unit, which often keep a counterexample where a change to any one number would not."""
        cells, ridge = list(chain(*value)), instance.values.get(RIDGE)
        for unit in islice(filter(None, cells), 6) if are_rational(cells) else ():
            scaled = instance.with_value(self.variable, tuple(tuple(cell / unit for cell in row) for row in value))
            yield scaled
            if isinstance(ridge, fmpq):
                yield scaled.with_value(RIDGE, ridge / unit**2)

    def simpler(self, value: Sequence[Row], instance: Instance) -> Iterable[Value]:
        return changed(value, lambda point: changed(point, simpler_numbers))

    def without_input(self, value: Sequence[Row], place: int, instance: Instance) -> Iterable[Value]:
        return [tuple(without(point, place) for point in value)]

    def slots(self, value: Sequence[Row]) -> list[Path]:
        return [(-1, -1)] if value else []

    def coordinates(self, value: Sequence[Row], instance: Instance) -> Row:
        return tuple(chain(*value))

    def at(self, coordinates: Row, instance: Instance) -> Value:
        return tuple(zip(*[iter(coordinates)] * instance.dimension))

    def _inside(self, points: list[Row], dimension: int) -> list[Row]:
        if self.space.problem.is_table:
            return [point for point in points if point in self._own(dimension)]
        return list(filter(Domain(self.space.context[DOMAIN], dimension).has, points))

    def _own(self, dimension: int) -> list[Row]:
        """Some points that the domain itself offers."""
        if self.space.problem.is_table:
            return list(row_numbers(len(self.space.problem.sources[0])))  # type: ignore[arg-type]
        if dimension not in self._samples:
            samples = Domain(self.space.context[DOMAIN], dimension).samples()
            self._samples[dimension] = list(map(tuple, islice(samples, 40)))
        if not self._samples[dimension]:
            raise InputError(
                "domain: no point with rational coordinates was found in it. Widen it, or give the points."
            )
        return self._samples[dimension]


class _Numbers(Strategy):
    turn = 3
    _PLAINEST = rationals("1 0 -1")

    def plainest(self, instance: Instance) -> Iterable[Value]:
        return islice(product(self._PLAINEST, repeat=self.count(instance)), 9)

    def drawn(self, instance: Instance, draw: Draw, *, is_degenerate: bool) -> Value:
        return draw.numbers(self.count(instance))

    def leaps(self, value: Row, instance: Instance) -> Iterator[Instance]:
        """Changes of unit."""
        for unit in filter(None, value) if are_rational(value) else ():
            yield instance.with_value(self.variable, tuple(item / unit for item in value))

    def simpler(self, value: Row, instance: Instance) -> Iterable[Value]:
        return changed(value, simpler_numbers)

    def slots(self, value: Row) -> list[Path]:
        return [(-1,)] if value else []


class _Weights(Strategy):
    """Numbers that sum to 1. The first makes up for any change to the others."""

    turn = 5

    def plainest(self, instance: Instance) -> Iterable[Value]:
        return [(fmpq(1, self.count(instance)),) * self.count(instance)]

    def drawn(self, instance: Instance, draw: Draw, *, is_degenerate: bool) -> Value:
        weights = draw.numbers(self.count(instance))
        total = sum(weights)
        return tuple(weight / total for weight in weights) if total else self._completed(weights[1:])

    def simpler(self, value: Row, instance: Instance) -> Iterable[Value]:
        return map(self._completed, changed(value[1:], simpler_numbers))

    def without_item(self, value: Row, place: int) -> Value:
        return self._completed(without(value, place)[1:])

    @staticmethod
    def _completed(others: Row) -> Row:
        return fmpq(1) - sum(others), *others


class _Number(Strategy):
    _PLAINEST = rationals("1 1/2 0")

    def plainest(self, instance: Instance) -> Iterable[Value]:
        """All symbols share one value, so that many of them do not crowd out the other combinations."""
        earlier = [instance.values[symbol] for symbol in self.space.context.symbols if symbol in instance.values]
        return earlier[:1] or self._PLAINEST

    def drawn(self, instance: Instance, draw: Draw, *, is_degenerate: bool) -> Value:
        return draw.numbers(1)[0]

    def simpler(self, value: Value, instance: Instance) -> Iterable[Value]:
        return simpler_numbers(value)

    def slots(self, value: Value) -> list[Path]:
        return [()]

    def coordinates(self, value: Value, instance: Instance) -> Row:
        return (value,)

    def at(self, coordinates: Row, instance: Instance) -> Value:
        return coordinates[0]


class _Ridge(_Number):
    """A positive number."""

    turn = 2
    _PLAINEST = rationals("1 2 1/2")

    def plainest(self, instance: Instance) -> Iterable[Value]:
        return self._PLAINEST[: 4 - min(instance.sizes["T"], 3)]

    def drawn(self, instance: Instance, draw: Draw, *, is_degenerate: bool) -> Value:
        return draw.ridge()

    def simpler(self, value: Value, instance: Instance) -> Iterable[Value]:
        return (other for other in simpler_numbers(value) if other > 0)


class _Given(Strategy):
    """A given, as the numbers that its general form has unknowns for. With none, they are all 1."""

    def plainest(self, instance: Instance) -> Iterable[Value]:
        return [()]

    def drawn(self, instance: Instance, draw: Draw, *, is_degenerate: bool) -> Value:
        return tuple(draw.numbers(1)[0] for _ in range(self.count(instance)))

    def simpler(self, value: Row, instance: Instance) -> Iterable[Value]:
        return changed(value, simpler_numbers)

    def slots(self, value: Row) -> list[Path]:
        return [(place,) for place in range(len(value))]

    def coordinates(self, value: Row, instance: Instance) -> Row:
        return *value, *[fmpq(1)] * (self.count(instance) - len(value))


class _Point(_Given):
    def without_input(self, value: Row, place: int, instance: Instance) -> Iterable[Value]:
        return [without(value, place)]


class _Function(_Given):
    def count(self, instance: Instance) -> int:
        """Only the first few coefficients vary."""
        return 6


class _Target(Strategy):
    """A function, as a formula in x."""

    turn, is_dependent = 1, True

    def __init__(self, space: SearchSpace, variable: Variable) -> None:
        super().__init__(space, variable)
        self._known: dict[object, list[list[Function | Term]]] = {}

    def plainest(self, instance: Instance) -> Iterable[Value]:
        return _written(self._bases(instance)[0][:3])

    def drawn(self, instance: Instance, draw: Draw, *, is_degenerate: bool) -> Value:
        basis = draw.choice(self._bases(instance))
        chosen = _written(draw.sample(basis, min(len(basis), draw.randint(1, 4))))
        return combination([(c, [g]) for c, g in zip(draw.numbers(len(chosen)), chosen)])

    def simpler(self, value: Term, instance: Instance) -> Iterable[Value]:
        return *_written(self._bases(instance)[0]), *_pruned(value)

    def without_input(self, value: Term, place: int, instance: Instance) -> Iterable[Value]:
        return _written(self._bases(instance)[0])

    def _bases(self, instance: Instance) -> list[list[Function | Term]]:
        """Functions of which every combination is a valid target: of the metric's space, and of all the members'."""
        symbols = tuple(instance.values[symbol] for symbol in self.space.data_symbols)
        key = instance.values.get(KERNELS), instance.dimension, symbols
        if key not in self._known:
            self._known[key] = [basis for basis in self._found_bases(instance) if basis] or [[ZERO]]
        return self._known[key]

    def _found_bases(self, instance: Instance) -> list[list[Function | Term]]:
        """The bases in polynomials, or else a few sections of the metric."""
        evaluator = ClaimEvaluator(self.space.setting(instance))
        if not self.space.problem.is_table:
            with suppress(UndecidedError, UndefinedError), NumericCase():
                return [as_list(evaluator.value(filled(text))) for text in ("basis(K)", "common(kernel[:])")]
        points = islice(evaluator.setting.kernel.samples(), 4)
        return [[section_term(word("K"), point_term(point)) for point in points]]


def _written(functions: Iterable[Function | Term]) -> list[Term]:
    """Their formulas. Most functions of a basis are never drawn, so none is written out before it is needed."""
    with NumericCase():
        return [own if isinstance(own, Term) else function_term(own) for own in functions]


def _pruned(term: Term) -> Iterator[Term]:
    """The formula with one term, factor or constant less, in every way."""
    if term.word in (SUM, PRODUCT, NEGATIVE):
        yield from term.parts
        yield from map(term.rebuilt, changed(term.parts, _pruned))
    elif isinstance(term, Number):
        yield ONE


# A list is entered without its length.
_BY_SORT: dict[Sort, type[Strategy]] = {
    KERNEL: _Kernel,
    list_sort(KERNEL): _Kernels,
    list_sort(POINT): _Points,
    list_sort(NUMBER): _Numbers,
    NUMBER: _Number,
    FUNCTION: _Function,
    POINT: _Point,
}
# Not every value of its sort will do for these parts.
_BY_PART: dict[Variable, type[Strategy]] = {RIDGE: _Ridge, WEIGHTS: _Weights, TARGET: _Target}


def strategies_for(space: SearchSpace) -> list[Strategy]:
    """One for each open declaration, in the order in which an instance is built."""

    def strategy(variable: Variable) -> Strategy:
        if variable.sort.kind == "matrix":
            return MatrixStrategy(space, variable)
        if variable.sort == KERNEL and space.problem.is_table:
            return TableStrategy(space, variable)
        sort = variable.sort if variable.sort.item is None else list_sort(variable.sort.item)
        return (_BY_PART.get(variable) or _BY_SORT[sort])(space, variable)

    return sorted(map(strategy, space.open), key=lambda own: own.is_dependent)
