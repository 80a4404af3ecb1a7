"""A chart on matplotlib's axes. Import it through `output`, which says what to do if matplotlib is missing."""

from __future__ import annotations

from io import BytesIO
from math import ceil, isfinite
from textwrap import fill, wrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import FuncFormatter, MaxNLocator

from symkernel.errors import abridged
from symkernel.plots.chart import Chart, Curve

# Okabe and Ito's colours, which stay apart for colour-blind readers.
_PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#7F7F7F")
_INK = "#222222"
# Curves often coincide, as the sides of an identity do. Each is thinner than the last, and broken, so that all show.
_STACKED = ((3.0, "-"), (2.2, (0, (3, 2))), (1.8, (0, (1, 1.5))), (1.4, (0, (5, 1.5, 1, 1.5))))
_STYLES: dict[str, dict[str, Any]] = {
    "main": {"linewidth": 2.2},
    "thin": {"linewidth": 1.2},
    "bound": {"linewidth": 1.5, "linestyle": "--"},
    "reference": {"linewidth": 1.5, "linestyle": ":"},
    "dots": {"linestyle": "none", "marker": "o", "zorder": 3},
    "rings": {"linestyle": "none", "marker": "o", "markerfacecolor": "none", "alpha": 0.6, "zorder": 3},
}
_AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}  # a column may be called "cost in $ (US$)"
_PANEL_INCHES = (6.4, 4.0)
_MARKED_UP_TO = 15
_CROWDED_FROM = 60


class Plot(Figure):
    """A figure that pyplot does not know of, and that Jupyter shows all the same."""

    def _repr_png_(self) -> bytes:
        return encoded(self, "png")


def encoded(figure: Figure, kind: str, *, dpi: float | None = None) -> bytes:
    """The file's content, with no date in it."""
    undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(kind)
    figure.savefig(buffer := BytesIO(), format=kind, dpi=dpi or "figure", metadata=undated)
    return buffer.getvalue()


def new_panels(count: int) -> list[Axes]:
    columns = 1 if count <= 2 else 2
    rows = ceil(count / columns)
    layout = ConstrainedLayoutEngine(hspace=0.06, wspace=0.05)
    figure = Plot(figsize=(_PANEL_INCHES[0] * columns, _PANEL_INCHES[1] * rows), layout=layout)
    return [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def draw(chart: Chart, ax: Axes) -> None:
    mains = [curve for curve in chart.curves if curve.style == "main"]
    for curve in chart.curves:
        style = _style(chart, curve)
        if len(mains) > 1 and curve.style == "main" and not chart.is_discrete:
            place = next(place for place, other in enumerate(mains) if other is curve)
            style["linewidth"], style["linestyle"] = _STACKED[place % len(_STACKED)]
        ax.plot(curve.xs, curve.ys, label=curve.label, **style)
    handles: list[Any] = [line for line in ax.lines[-len(chart.curves) :] if not str(line.get_label()).startswith("_")]
    for place, band in enumerate(chart.bands):
        shade: dict[str, Any] = {"color": _PALETTE[0], "alpha": 0.22 / (1 + 1.5 * place), "label": band.label}
        if chart.is_discrete:
            handles.append(ax.vlines(band.xs, band.low, band.high, linewidth=8, **shade))
        else:
            handles.append(ax.fill_between(band.xs, band.low, band.high, linewidth=0, **shade))
    _scale(chart, ax)
    _annotate(chart, ax, handles)


def _style(chart: Chart, curve: Curve) -> dict[str, Any]:
    colour = _INK if curve.colour is None else _PALETTE[curve.colour % len(_PALETTE)]
    style = {"color": colour, "markersize": 2.5 if len(curve.xs) >= _CROWDED_FROM else 4.5, **_STYLES[curve.style]}
    if "marker" in style:
        return style
    if chart.is_discrete:
        return style | {"linestyle": "none", "marker": "_", "markersize": 16, "markeredgewidth": style["linewidth"]}
    if chart.whole_x and len(curve.xs) <= _MARKED_UP_TO and curve.style == "main":
        return style | {"marker": "o"}
    # A value between two gaps has no line to show it.
    seen = [False, *map(isfinite, curve.ys), False]
    alone = [k for k in range(len(curve.ys)) if seen[k : k + 3] == [False, True, False]]
    return style | {"marker": "o", "markevery": alone} if alone else style


def _scale(chart: Chart, ax: Axes) -> None:
    if chart.log_x:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    elif chart.whole_x or chart.is_discrete:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    if chart.log_y:
        ax.set_yscale("log", nonpositive="mask")
        ax.set_ylim(bottom=max(ax.get_ylim()[0], chart.floor))
    if not (chart.whole_x or chart.is_discrete):
        # The whole range that was asked for, so that a gap at either end shows as one.
        ax.set_xlim(chart.curves[0].xs[0], chart.curves[0].xs[-1])


def _balanced(text: str, width: int) -> str:
    """In as few lines as the width allows, and those of about one length."""
    count = len(wrap(text, width))
    return next(fill(text, n) for n in range(len(text) // count, width + 1) if len(wrap(text, n)) == count)


def _annotate(chart: Chart, ax: Axes, handles: list[Any]) -> None:
    figure = ax.figure
    characters = max(24, int(11.5 * ax.get_position().width * figure.bbox.width / figure.dpi))
    ax.set_title(_balanced(chart.title, characters + 14), fontsize=10.5, **_AS_TEXT)
    ax.set_xlabel(chart.x_label, **_AS_TEXT)
    ax.set_ylabel(chart.y_label, **_AS_TEXT)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="#E8E8E8", linewidth=0.6)
    ax.set_axisbelow(True)
    labels = [fill(abridged(handle.get_label(), 150), characters + 10) for handle in handles]
    columns = max(1, min(len(labels), 4, (characters + 36) // (max(map(len, labels)) + 7)))
    # Below the axes, it never hides a curve. Its padding clears the ticks and the label, whatever the axes' height.
    place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 4.2}
    legend = ax.legend(handles, labels, ncols=columns, frameon=False, fontsize=9, handlelength=2.6, **place)
    for text in legend.get_texts():
        text.set(**_AS_TEXT)
