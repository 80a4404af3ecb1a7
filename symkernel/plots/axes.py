"""The line through the input space along which functions are drawn, and the names of its axes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import NamedTuple

from flint import fmpq

from symkernel.errors import InputError, abridged, suggestion
from symkernel.language.arguments import coordinates
from symkernel.language.context import POINTS
from symkernel.language.terms import Term
from symkernel.plots import grids, wording
from symkernel.plots.chart import Curve, Label, Places
from symkernel.plots.sampling import as_floats
from symkernel.problems import entries
from symkernel.problems.tables.record import Table
from symkernel.spaces.setting import Setting
from symkernel.typeset.forms import decimal

SAMPLES = 150
_MOST_HELD = 4


class View(NamedTuple):
    """The options of a plot of functions, as the caller gave them. `table` names the axes, if one was read."""

    over: object = None
    samples: object = None
    along: object = None
    at: object = None
    table: Table | None = None


@dataclass(frozen=True)
class Line:
    """The points that equal `base` but for the coordinate `axis`, which takes each of the `places`."""

    axis: int
    base: Sequence[fmpq]
    places: Sequence[fmpq]
    points: Sequence[Sequence[fmpq]]
    inputs: Sequence[str | Term]
    outcome: str | None
    is_discrete: bool

    def point(self, place: fmpq) -> list[fmpq]:
        return [place if axis == self.axis else entry for axis, entry in enumerate(self.base)]

    @property
    def label(self) -> Label:
        held: list[Label] = [
            (f"{name} = {value:g}",) if isinstance(name, str) else (wording.equal(name, decimal(f"{value:g}")),)
            for axis, (name, value) in enumerate(zip(self.inputs, as_floats(self.base)))
            if axis != self.axis
        ]
        own = self.inputs[self.axis]
        return (own, " (at ", *wording.joined(held, most=_MOST_HELD), ")") if held else (own,)

    @property
    def own_places(self) -> Places:
        """Where the points within the range lie along the line."""
        inside = {place for point in self.points if self.places[0] <= (place := point[self.axis]) <= self.places[-1]}
        return Places("points", ("points",), as_floats(sorted(inside)))

    def marks(self, name: str, label: Label, heights: Sequence[float]) -> list[Curve]:
        """The data within the range. Those off the line are hollow, since no curve need pass near them."""
        on, off = list[tuple[float, float]](), list[tuple[float, float]]()
        for point, height in zip(self.points, heights):
            if self.places[0] <= (place := point[self.axis]) <= self.places[-1]:
                (on if list(point) == self.point(place) else off).append((as_floats([place])[0], height))
        curves = [
            Curve(name, label, [x for x, _ in on], [y for _, y in on], "dots"),
            Curve(
                f"{name} off this line", (f"{name} off this line",), [x for x, _ in off], [y for _, y in off], "rings"
            ),
        ]
        return [curve for curve in curves if curve.xs]


def line_through(setting: Setting, view: View) -> Line:
    """The line that the view asks for. By default it runs along the first input, with each other at its median."""
    dimension, source = setting.dimension, setting.context.sources[0]
    # A Gram matrix has values only at the numbers of its rows.
    rows = list(map(fmpq, range(1, len(source) + 1))) if isinstance(source, tuple) else None
    points = [list(map(grids.place_of, point)) for point in setting.context[POINTS] or ()]
    inputs, outcome = (view.table.inputs, view.table.outcome) if view.table else (_coordinate_names(dimension), None)
    axis = _axis(view.along, inputs)
    if view.at is None:
        base = list(map(median_low, zip(*points))) or [fmpq(0)] * dimension
    else:
        base = _base(view.at, dimension)
    own = [point[axis] for point in points]
    low, high = grids.around(rows or own) if view.over is None else grids.read_interval(view.over)
    samples = SAMPLES if view.samples is None else view.samples
    # With the data's own places among them, a curve passes through its points, and shows even a narrow kernel.
    places = {*grids.linear((low, high), samples), *own[: 4 * SAMPLES]} if rows is None else rows
    inside = sorted(place for place in places if low <= place <= high)
    names: Sequence[str | Term] = inputs if view.table else coordinates(dimension)
    return Line(axis, base, inside, points, names, outcome, rows is not None)


def _coordinate_names(dimension: int) -> tuple[str, ...]:
    return tuple(coordinate.name for coordinate in coordinates(dimension))


def _axis(along: object, inputs: Sequence[str]) -> int:
    """The place, from 0, of the input that has this column's name, coordinate's name or number."""
    if along is None:
        return 0
    for labels in (inputs, _coordinate_names(len(inputs)), [str(k + 1) for k in range(len(inputs))]):
        if str(along) in labels:
            return labels.index(str(along))
    advice = suggestion(str(along), inputs) or f" The inputs are: {abridged(', '.join(inputs))}."
    raise InputError(f"along: there is no input {abridged(str(along))!r}.{advice}")


def _base(at: object, dimension: int) -> list[fmpq]:
    with entries.about("at"):
        base = list(map(grids.place_of, entries.listed(at, entries.datum)))
        if len(base) != dimension:
            raise InputError(f"a point has {dimension} coordinates here, not {len(base)}. Give one for each input.")
    return base
