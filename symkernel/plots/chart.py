"""What a plot shows, as plain data. A gap in a curve is a NaN."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Literal, NamedTuple

from symkernel.errors import InputError

Style = Literal["main", "thin", "bound", "reference", "dots", "rings"]
_LOGARITHMIC_FROM = 20


class Curve(NamedTuple):
    """`colour` is a place in the palette, or None for ink. Curves that belong together share one."""

    label: str
    xs: Sequence[float]
    ys: Sequence[float]
    style: Style = "main"
    colour: int | None = None


class Band(NamedTuple):
    label: str
    xs: Sequence[float]
    low: Sequence[float]
    high: Sequence[float]


@dataclass(frozen=True)
class Chart:
    """With `whole_x`, the horizontal axis counts. With `is_discrete`, nothing lies between its values either."""

    title: str
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    bands: Sequence[Band] = ()
    log_x: bool = False
    log_y: bool = False
    floor: float = 0  # a logarithmic axis goes no lower
    whole_x: bool = False
    is_discrete: bool = False

    def __post_init__(self) -> None:
        if self.log_y and not any(y > 0 for curve in self.curves for y in curve.ys):
            raise InputError("a logarithmic scale needs a positive value, and there is none. Use the linear scale.")


def spans_magnitudes(values: Iterable[float]) -> bool:
    """Whether a linear axis would flatten the smaller values, and a logarithmic one can show them all."""
    finite = list(filter(isfinite, values))
    return bool(finite) and min(finite) > 0 and max(finite) > _LOGARITHMIC_FROM * min(finite)
