"""What a plot shows, as plain data. A gap in a curve is a NaN."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Literal, NamedTuple

from symkernel.errors import InputError
from symkernel.language.terms import Term
from symkernel.problems.goal import Goal

# Text, which is never read as mathematics, and formulas.
Label = tuple[str | Term, ...]
Style = Literal["main", "thin", "bound", "reference", "dots", "rings"]
_LOGARITHMIC_FROM = 20


class Curve(NamedTuple):
    """`colour` is a place in the palette, or None for ink. Curves that belong together share one.

    A program finds the curve by its plain `name`, in any notation. The legend shows its `label`, if it has one.
    """

    name: str
    label: Label
    xs: Sequence[float]
    ys: Sequence[float]
    style: Style = "main"
    colour: int | None = None


class Band(NamedTuple):
    name: str
    label: Label
    xs: Sequence[float]
    low: Sequence[float]
    high: Sequence[float]


class Places(NamedTuple):
    """Places that are marked on the horizontal axis."""

    name: Literal["points", "fails"]
    label: Label
    xs: Sequence[float]


@dataclass(frozen=True)
class Chart:
    """With `whole_x`, the horizontal axis counts. With `is_discrete`, nothing lies between its values either.

    `goal` tells whose the names in the labels are. `finding` says in plain text where a claim fails.
    """

    goal: Goal
    title: Label
    x_label: Label
    y_label: Label
    curves: Sequence[Curve]
    bands: Sequence[Band] = ()
    places: Sequence[Places] = ()
    caption: Label = ()
    finding: str = ""
    log_x: bool = False
    log_y: bool = False
    floor: float = 0  # a logarithmic axis goes no lower
    whole_x: bool = False
    is_discrete: bool = False

    def __post_init__(self) -> None:
        if self.log_y and not any(y > 0 for curve in self.curves for y in curve.ys):
            raise InputError("a logarithmic scale needs a positive value, and there is none. Use the linear scale.")

    @property
    def labels(self) -> list[Label]:
        drawn: list[Curve | Band | Places] = [*self.curves, *self.bands, *self.places]
        return [self.title, self.x_label, self.y_label, self.caption, *(own.label for own in drawn)]


def spans_magnitudes(values: Iterable[float]) -> bool:
    """Whether a linear axis would flatten the smaller values, and a logarithmic one can show them all."""
    finite = list(filter(isfinite, values))
    return bool(finite) and min(finite) > 0 and max(finite) > _LOGARITHMIC_FROM * min(finite)
