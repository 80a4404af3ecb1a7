"""Charts as figures, and figures as files. matplotlib is loaded only here, on first use."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from symkernel.errors import InputError
from symkernel.plots.chart import Chart
from symkernel.plots.symbols import Symbols
from symkernel.problems.storage import PathLike, write

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FORMATS = ("png", "pdf", "svg")
_FILE_DPI = 200


def require_matplotlib() -> None:
    try:
        import_module("matplotlib")
    except ImportError:
        raise InputError("plots need matplotlib. In a clone, install it with: pip install '.[plot]'") from None


def format_of(path: PathLike) -> str:
    if (kind := Path(path).suffix.lower()[1:]) not in _FORMATS:
        raise InputError(f"cannot tell the format of {path}. End its name in .png, .pdf or .svg.")
    return kind


def figure_of(charts: Sequence[Chart], symbols: Symbols, ax: Axes | None = None) -> Figure:
    """A new figure with a panel for each chart, or the figure of `ax` with the one chart drawn there."""
    require_matplotlib()
    from matplotlib.axes import Axes

    from symkernel.plots.drawing import draw, new_panels

    if ax is not None and not isinstance(ax, Axes):
        raise InputError("ax: one matplotlib Axes is needed, such as figure.add_subplot().")
    if ax is not None and len(charts) > 1:
        raise InputError(f"ax: one Axes holds one plot, and there are {len(charts)}. Name the one that you want.")
    notations = list(map(symbols.of, charts))
    panels = new_panels(len(charts)) if ax is None else [ax]
    for chart, notation, panel in zip(charts, notations, panels):
        draw(chart, notation, panel)
    return panels[0].figure.figure  # the axes may belong to a subfigure


def save(figure: Figure, path: PathLike) -> Path:
    """Write .png, .pdf or .svg, with no Type 3 font. An existing file is replaced only by a complete new one."""
    from symkernel.plots.drawing import encoded

    return write(path, encoded(figure, format_of(path), dpi=_FILE_DPI))
