"""Instances to try: the simplest in order, then seeded random ones. Each is built valid, as far as its parts go."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, product
from random import Random
from typing import Any

from flint import fmpq

from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.evaluation.data import Table
from symkernel.exact.deciding.signs import NumericCase
from symkernel.language.parser import parse
from symkernel.language.tree import Node, call, name
from symkernel.problems.evaluation import ClaimEvaluator
from symkernel.searching.instance import Field, Instance, simplicity
from symkernel.spaces.domain import Domain
from symkernel.spaces.trees import combination, function_tree, point_tree


def _numbers(text: str) -> list[fmpq]:
    return list(map(fmpq, text.split()))


# Short palettes give zeros, repeats and ties; the others give values below 1 and extreme scales.
_PALETTES = [
    *map(_numbers, ["0 1", "1 -1", "0 1 -1", "1 2", "1", "0 1 -1 2 -2 3", "1 2 3 4 5", "1/2 -1/2 1/3 1/4 1 0 2/3 -1"]),
    _numbers("1/10 -1/10 1/5 1/100 1/2"),
    _numbers("1 -1 10 -10 100 1/10"),
    [fmpq(k) for k in range(-9, 10)],
    [fmpq(p, q) for p in range(-6, 7) for q in (1, 2, 3, 5)],
]
_SCALES = _numbers("1 " * 14 + "2 1/2 10 1/10 1000 1/1000 1000000 1/1000000")
_RIDGES = _numbers("1 1 1 1 2 1/2 3 1/3 5 10 1/10 100 1/100 1000000 1/1000000")
_SIZES = [1] * 6 + [2] * 12 + [3] * 10 + [4] * 4 + [5, 6]
_LARGE_SIZES = [7, 8, 9, 10, 12, 12, 14, 16, 24]
_FORMS = ["1", "P", "1 + P", "1/2", "2", "1 + 2*P", "P/2", "P^2", "P + P^2", "1 + P^2", "(1 + P)^2", "2 + P"]
_FORMS += ["1 + P + P^2", "1 + P + P^3", "(1 + P)^3", "1 + P/10", "10 + P", "1 + 10*P + P^2", "1/100", "100"]
_ON_THE_LINE = [
    "(1 + x)*(1 + y)",
    "(x - 1)*(y - 1) + x^2*y^2",
    "1 + (x + x^2)*(y + y^2)",
    "(1 + x*y)^5",
    "(1 + x*y)^12",
]
_IN_THE_PLANE = ["x1*y1", "x2*y2", "(x1 + x2)*(y1 + y2)", "1 + x1*y1 + 2*x2*y2"]
_INDEFINITE = ["-1", "-P", "1 - P", "P - 1", "-1/2", "1 - 2*P", "(P - 1)^2"]
_SIMPLE_COUNT = 1500
ZERO_KERNEL = parse("0")


@cache
def kernel_family(dimension: int, *, indefinite: bool = False) -> list[Node]:
    """Simplest first. With `indefinite`, formulas that are no kernels come too."""
    forms = [*_FORMS[:2], *_INDEFINITE, *_FORMS[2:]] if indefinite else _FORMS
    if dimension == 1:
        texts = [form.replace("P^2", "x^2*y^2").replace("P^3", "x^3*y^3").replace("P", "x*y") for form in forms]
        return list(map(parse, texts + _ON_THE_LINE))
    forms = forms if dimension <= 3 else [form for form in forms if "^" not in form]
    return [parse(text) for text in [form.replace("P", "dot(x, y)") for form in forms] + _IN_THE_PLANE]


class Proposer:
    def __init__(self, field: Field) -> None:
        self.field = field
        self._allows_indefinite = bool(field.claim.dropped & {"psd(G)", "psd(K)"})
        self._bases: dict[Any, list[list[Node]]] = {}
        self._domain_points: dict[int, list[tuple[fmpq, ...]]] = {}

    def kernels(self, dimension: int) -> list[Node]:
        return kernel_family(dimension, indefinite=self._allows_indefinite)

    def simple(self) -> list[Instance]:
        """Every combination of the plainest parts, in order of simplicity."""
        field, dimension = self.field, self.field.goal.least_dimension
        found = []
        for size in (1, 2) if field.size is None and field.varies_points else (field.size or 0,):
            count = (field.members or 2) if field.kind == "ensemble" else 1
            family = self.kernels(dimension)[: 7 if size < 2 else 3]
            values = _numbers("0 1 2 -1 10")[: 3 if field.kind == "ensemble" else 5]
            points = self._inside([(v,) + (values[0],) * (dimension - 1) for v in values], dimension)
            parts: list[Any] = [
                islice(product(family, repeat=count), 64) if field.varies_kernels else [None],
                islice(product(points, repeat=size), 25) if field.varies_points else [None],
                islice(product(_numbers("1 0 -1"), repeat=size), 9) if field.varies_outcomes else [None],
                _numbers("1 2 1/2")[: 4 - min(size, 3)] if field.varies_ridge else [None],
            ]
            weights = [_normalised([fmpq(1)] * count)] if field.varies_weights else [None]
            numbers = [
                dict.fromkeys(field.symbols, value) for value in _numbers("1 1/2 0")[: 3 if field.symbols else 1]
            ]
            parts += [[None], weights, numbers]
            for chosen in islice(product(*parts), _SIMPLE_COUNT):
                instance = Instance(dimension, *chosen)
                targets = self.bases(instance)[0][:3] if field.varies_target else [None]
                found += [instance._replace(target=target) for target in targets]
        return sorted(found, key=simplicity)[:_SIMPLE_COUNT]

    def random(self, draw: Random, *, large: bool = False, degenerate: bool = False) -> Instance:
        """A `degenerate` instance may have no points, one member or the zero kernel: dull counterexamples."""
        field = self.field
        size = field.size
        if size is None:
            size = 0 if degenerate and draw.random() < 0.5 else draw.choice(_LARGE_SIZES if large else _SIZES)
        usual = [1, 1, 1, 2, 2, 3, *[max(1, size)] * (4 if large else 1)]
        dimension = field.goal.dimension or field.goal.least_dimension - 1 + draw.choice(usual)
        count = field.members or (
            draw.choice([2 - degenerate, 2, 2, 3, 4 + 8 * large]) if field.kind == "ensemble" else 1
        )
        instance = Instance(
            dimension,
            tuple(draw.choices(self.kernels(dimension) + [ZERO_KERNEL] * 10 * degenerate, k=count))
            if field.varies_kernels
            else None,
            self._points(draw, size, dimension) if field.varies_points else None,
            tuple(_values(draw, size)) if field.varies_outcomes else None,
            draw.choice(_RIDGES) if field.varies_ridge else None,
            None,
            _normalised(_values(draw, count)) if field.varies_weights else None,
            {label: _values(draw, 1)[0] for label in self.unknowns(dimension)},
        )
        if not field.varies_target:
            return instance
        basis = draw.choice(self.bases(instance))
        chosen = draw.sample(basis, min(len(basis), draw.randint(1, 4)))
        return instance._replace(target=combination([(c, [g]) for c, g in zip(_values(draw, len(chosen)), chosen)]))

    def unknowns(self, dimension: int) -> list[str]:
        """The symbols, and the coordinates and first few coefficients of the givens."""
        goal, labels = self.field.goal, list(self.field.symbols)
        for label in goal.given.keys() - goal.fixed.keys():
            count = 6 if goal.given[label] == "function" else dimension
            labels += [label] if count == 1 else [f"{label}[{place}]" for place in range(1, count + 1)]
        return sorted(labels)

    def _points(self, draw: Random, size: int, dimension: int) -> Table:
        if dimension == size > 1 and draw.random() < 0.4:
            # Orthogonal points: the Gram matrix of the linear kernel is diagonal and of full rank.
            scale = draw.choice(_SCALES)
            points = [tuple(scale * (i == j) for j in range(size)) for i in range(size)]
        else:
            points = list(zip(*[iter(_values(draw, size * dimension))] * dimension))
        if self.field.problem.domain is None:
            return tuple(points)
        pool = self._inside([], dimension)
        inside = self._inside(points, dimension, at_least=0)
        return tuple(inside + draw.choices(pool, k=size - len(inside)))

    def _inside(self, points: list[tuple[fmpq, ...]], dimension: int, at_least: int = 2) -> list[tuple[fmpq, ...]]:
        """Those of the points that are in the domain, or some of the domain's own if they are too few."""
        domain = Domain(self.field.problem.domain, dimension)
        if len(inside := list(filter(domain.has, points))) >= at_least:
            return inside
        if dimension not in self._domain_points:
            self._domain_points[dimension] = list(map(tuple, islice(domain.samples(), 40)))
        if not self._domain_points[dimension]:
            raise InputError(
                "domain: no point with rational coordinates was found in it. Widen it, or give the points."
            )
        return self._domain_points[dimension]

    def bases(self, instance: Instance) -> list[list[Node]]:
        """Functions of which every combination is a valid target: of the metric's space, and of all the members'."""
        key = instance.kernels, instance.dimension, tuple(str(instance.numbers.get(s)) for s in self.field.data_symbols)
        if key not in self._bases:
            evaluator = ClaimEvaluator(self.field.setting(instance))
            try:
                with NumericCase():
                    found = [
                        list(map(function_tree, evaluator.value(parse(text))))
                        for text in ("basis(K)", "common(kernel[:])")
                    ]
            except (UndecidedError, UndefinedError):
                found = [
                    [call("K", name("x"), point_tree(point)) for point in islice(evaluator.setting.kernel.samples(), 4)]
                ]
            self._bases[key] = [basis for basis in found if basis] or [[parse("0")]]
        return self._bases[key]


def _values(draw: Random, count: int) -> list[fmpq]:
    values, scale, style = draw.choices(draw.choice(_PALETTES), k=count), draw.choice(_SCALES), draw.random()
    if style < 0.06:
        ratio = draw.choice(_numbers("2 10 -1 -2 1/2 -10"))
        values = [ratio**power for power in range(count)]
    elif style < 0.12:
        values.sort()
    return values if scale == 1 else [value * scale for value in values]


def _normalised(weights: Sequence[fmpq]) -> tuple[fmpq, ...]:
    total = sum(weights, fmpq(0))
    return tuple(weight / total for weight in weights) if total else (weights[0] + 1, *weights[1:])


def batch(proposer: Proposer, seed: int, number: int, count: int) -> Iterator[Instance]:
    """The instances of one numbered batch, which depend on nothing else."""
    draw = Random(f"{seed}/{number}")
    for place in range(count):
        yield proposer.random(
            draw,
            large=place % (3 if proposer.field.hunts_points else 50) == 2,
            degenerate=number > 0 and place % 25 == 0,
        )
