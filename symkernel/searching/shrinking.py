"""A counterexample made as simple as single changes can make it, in the order of `simplicity`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from flint import fmpq

from symkernel.deadline import OutOfTimeError, require_time
from symkernel.errors import InputError
from symkernel.evaluation.data import Datum
from symkernel.exact.numbers.roots import simplest_between
from symkernel.language.tree import Node, number
from symkernel.searching.instance import Field, Instance, length, simplicity
from symkernel.searching.proposals import Proposer

Item = TypeVar("Item")
_PLAIN = [
    fmpq(text) for text in ("0", "1", "-1", "2", "-2", "1/2", "3", "4", "5", "1/3", "1/4", "10", "-10", "1/10", "100")
]


def shrunk(field: Field, instance: Instance) -> Instance:
    """If time runs out, the simplest so far."""
    proposer = Proposer(field)
    try:
        while True:
            bar = simplicity(instance)
            simpler = (other for other in _neighbours(proposer, instance) if simplicity(other) < bar)
            if (found := next((other for other in simpler if _fails(field, other)), None)) is None:
                return instance
            instance = found
    except OutOfTimeError:
        return instance


def _fails(field: Field, instance: Instance) -> bool:
    require_time()
    try:
        return field.test(instance).result == "false"
    except InputError:
        return False  # the claim does not fit this number of inputs


def _without(items: Sequence[Item] | None, place: int) -> Any:
    return items and (*items[:place], *items[place + 1 :])


def _changed(items: Sequence[Any] | None, options: Callable[[Any], Iterator[Any]]) -> Iterator[tuple[Any, ...]]:
    """The sequence with one item replaced."""
    for place, item in enumerate(items or ()):
        for other in options(item):
            yield (*items[:place], other, *items[place + 1 :])  # type: ignore[index]


def _simpler(datum: Datum) -> Iterator[Datum]:
    near = []
    if isinstance(datum, fmpq) and datum:
        near = [
            simplest_between(*sorted((datum * (1 - slack), datum * (1 + slack)))) for slack in (fmpq(1, 2), fmpq(1, 20))
        ]
        near += [-datum, datum / 10, datum * 10, datum / 2, datum * 2, datum - 1]
    return (value for value in _PLAIN + near if length(value) < length(datum))


def _neighbours(proposer: Proposer, instance: Instance) -> Iterator[Instance]:
    field, (dimension, kernels, points, outcomes, ridge, target, weights, numbers) = proposer.field, instance
    if points and len(points) > 1 and field.size is None:
        for place in range(len(points)):
            yield instance._replace(points=_without(points, place), outcomes=_without(outcomes, place))
    if kernels and len(kernels) > 2 and field.members is None:
        for place in range(len(kernels)):
            rest = _without(weights, place)
            yield instance._replace(kernels=_without(kernels, place), weights=rest and (1 - sum(rest[1:]), *rest[1:]))
    if dimension > field.goal.least_dimension and field.goal.dimension is None:
        yield from _in_fewer_dimensions(proposer, instance)
    yield from (instance._replace(kernels=k) for k in _changed(kernels, lambda _: iter(proposer.kernels(dimension))))
    yield from _rescaled(instance)
    if target is not None:
        yield from (instance._replace(target=other) for other in (*proposer.bases(instance)[0], *_pruned(target)))
    if ridge is not None:
        yield from (instance._replace(ridge=value) for value in _simpler(ridge) if value > 0)  # type: ignore[operator]
    yield from (instance._replace(outcomes=other) for other in _changed(outcomes, _simpler))
    yield from (instance._replace(points=other) for other in _changed(points, lambda point: _changed(point, _simpler)))
    for rest in _changed(weights and weights[1:], _simpler):
        yield instance._replace(weights=(fmpq(1) - sum(rest), *rest))
    for values in _changed(list(numbers.values()), _simpler):
        yield instance._replace(numbers=dict(zip(numbers, values)))


def _in_fewer_dimensions(proposer: Proposer, instance: Instance) -> Iterator[Instance]:
    """Without one coordinate, and each kernel replaced by its namesake there."""
    wider, narrower = proposer.kernels(instance.dimension), proposer.kernels(instance.dimension - 1)
    kernels = instance.kernels and tuple(
        kernel if kernel not in wider or kernel in narrower else narrower[min(wider.index(kernel), len(narrower) - 1)]
        for kernel in instance.kernels
    )
    for place in range(instance.dimension):
        points = instance.points and tuple(_without(point, place) for point in instance.points)
        smaller = instance._replace(dimension=instance.dimension - 1, kernels=kernels, points=points)
        for target in proposer.bases(smaller)[0] if instance.target is not None else [None]:
            yield smaller._replace(target=target)


def _rescaled(instance: Instance) -> Iterator[Instance]:
    """Changes of unit, which often keep a counterexample where a change to any one number would not."""
    outcomes: Any = instance.outcomes or ()
    cells: list[Any] = [cell for point in instance.points or () for cell in point]
    if Node in map(type, [*outcomes, *cells, instance.ridge]):
        return
    for unit in filter(None, outcomes):
        yield instance._replace(outcomes=tuple(value / unit for value in outcomes))
    for unit in list(filter(None, cells))[:6]:
        scaled = instance._replace(points=tuple(zip(*[iter([cell / unit for cell in cells])] * instance.dimension)))
        yield scaled
        if instance.ridge is not None:
            yield scaled._replace(ridge=instance.ridge / unit**2)


def _pruned(node: Node) -> Iterator[Node]:
    """The formula with one term, factor or constant less."""
    if node.kind in ("sum", "product", "negative"):
        yield from node.children
        for children in _changed(node.children, _pruned):
            yield node.rebuilt(children)
    elif node.kind == "number":
        yield number(1)
