"""A problem as plain data: what a problem file says, with every formula parsed and nothing computed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, Literal

from flint import fmpq

from symkernel.evaluation.arguments import argument_names
from symkernel.evaluation.data import Datum, Table, symbols_in
from symkernel.language.tree import Node, literal, name, substitute
from symkernel.language.unparser import unparse

KernelSource = Node | Table
Kind = Literal["kernel", "points", "ridge", "ensemble"]
DEFAULT_RIDGE = name("a")


@dataclass(frozen=True)
class Problem:
    """A field that is None is left open: `check` needs it, and `search` and `prove` vary it."""

    kernel: KernelSource | None = None
    kernels: tuple[KernelSource, ...] | None = None
    metric: KernelSource | None = None
    domain: Node | None = None
    input_dim: int | None = None
    points: Table | None = None
    outcomes: tuple[Datum, ...] | None = None
    ridge: Datum | None = None
    target: Node | None = None
    weights: tuple[Datum, ...] | Literal["any"] | None = None
    assume: tuple[Node, ...] = ()
    let: Mapping[str, Node] = field(default_factory=dict)
    given: Mapping[str, str] = field(default_factory=dict)
    values: Mapping[str, Node] = field(default_factory=dict)

    @property
    def kind(self) -> Kind:
        if self.kernels is not None:
            return "ensemble"
        if self.outcomes is not None:
            return "ridge"
        return "points" if self.points is not None or isinstance(self.kernel, tuple) else "kernel"

    @property
    def sources(self) -> list[KernelSource]:
        return [source for source in (self.kernel, *(self.kernels or ()), self.metric) if source is not None]

    @property
    def ridge_or_default(self) -> Datum:
        return DEFAULT_RIDGE if self.ridge is None else self.ridge

    @cached_property
    def formulas(self) -> list[tuple[str, Node]]:
        """The entries of Gram matrices, points, outcomes and weights that are not plain numbers, with their keys."""
        cells = [("gram", chain(*source)) for source in self.sources if isinstance(source, tuple)]
        cells += [("points", chain.from_iterable(self.points or ())), ("outcomes", chain(self.outcomes or ()))]
        cells += [("weights", chain(self.weights))] if isinstance(self.weights, tuple) else []
        return [(key, datum) for key, data in cells for datum in data if type(datum) is Node]

    @cached_property
    def data_symbols(self) -> frozenset[str]:
        """The symbols of the kernels, the data and the target, whether or not `values` fixes them."""
        found = set[str]().union(*(symbols_in(node) for _, node in self.formulas))
        for source in self.sources:
            if isinstance(source, Node):
                found |= symbols_in(source) - argument_names(source.free)
        if self.target is not None:
            found |= symbols_in(self.target) - argument_names(self.target.free, "x")
        return frozenset(found)

    @cached_property
    def ridge_symbols(self) -> frozenset[str]:
        ridge = self.ridge_or_default
        return frozenset(
            symbols_in(ridge)
            if isinstance(ridge, Node) and (self.outcomes is not None or ridge != DEFAULT_RIDGE)
            else ()
        )

    def with_values_applied(self) -> Problem:
        """The same problem with each fixed symbol replaced in the kernels and the data."""
        values = {label: node for label, node in self.values.items() if label not in self.given}
        if not values:
            return self

        def datum(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(datum, value))
            return as_datum(substitute(value, values)) if isinstance(value, Node) else value

        def formula(value: Any) -> Any:
            outside = {label: node for label, node in values.items() if not argument_names([label])}
            return substitute(value, outside) if isinstance(value, Node) else datum(value)

        return replace(
            self,
            kernel=formula(self.kernel),
            kernels=self.kernels and tuple(map(formula, self.kernels)),
            metric=formula(self.metric),
            domain=formula(self.domain),
            target=self.target and substitute(self.target, values),
            points=datum(self.points),
            outcomes=datum(self.outcomes),
            ridge=datum(self.ridge_or_default) if self.outcomes is not None else datum(self.ridge),
            weights=datum(self.weights),
        )

    def table(self) -> dict[str, Any]:
        """The problem as the keys of a problem file, with every number as text."""
        points: Any = self.points and [row[0] if len(row) == 1 else row for row in self.points]
        keys = vars(self) | {"points": points, "gram": None}
        if isinstance(self.kernel, tuple):
            keys |= {"kernel": None, "gram": self.kernel}
        order = (
            "kernel gram kernels metric domain input_dim points outcomes ridge target weights assume let given values"
        )
        optional = ("assume", "let", "given", "values")
        return {
            key: _text(keys[key]) for key in order.split() if (keys[key] if key in optional else keys[key] is not None)
        }


def as_datum(node: Node) -> Datum:
    value = literal(node)
    return node if value is None else value


def _text(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_text(item) for item in value]
    if isinstance(value, Mapping):
        return {key: _text(item) for key, item in value.items()}
    return unparse(value) if isinstance(value, Node) else str(value) if isinstance(value, fmpq | int) else value
