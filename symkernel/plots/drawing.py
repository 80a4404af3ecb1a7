"""A chart on matplotlib's axes. Import it through `output`, which says what to do if matplotlib is missing."""

from __future__ import annotations

from io import BytesIO
from itertools import pairwise
from math import ceil, isfinite
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import FuncFormatter, MaxNLocator

from symkernel.plots.chart import Chart, Curve, Label, Places
from symkernel.plots.lettering import lettered
from symkernel.typeset.notation import Notation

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
_FAILURE = "#C00000"
# Publishers refuse Type 3 fonts, which are matplotlib's default. These hold only while we draw or save.
_SETTINGS: dict[Any, Any] = {"pdf.fonttype": 42, "ps.fonttype": 42, "text.usetex": False}
_PANEL_INCHES = (6.4, 4.4)
_HANDLE_POINTS = 48  # of a legend's entry, beside its text
_MARKED_UP_TO = 15
_CROWDED_FROM = 60


class Plot(Figure):
    """A figure that pyplot does not know of, and that Jupyter shows all the same."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with rc_context(_SETTINGS):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        return encoded(self, "png")


def encoded(figure: Figure, kind: str, *, dpi: float | None = None) -> bytes:
    """The file's content, with no date in it."""
    undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(kind)
    with rc_context(_SETTINGS):  # The figure may be the caller's own.
        figure.savefig(buffer := BytesIO(), format=kind, dpi=dpi or "figure", metadata=undated)
    return buffer.getvalue()


@rc_context(_SETTINGS)
def new_panels(count: int) -> list[Axes]:
    columns = 1 if count <= 2 else 2
    rows = ceil(count / columns)
    layout = ConstrainedLayoutEngine(hspace=0.06, wspace=0.05)
    figure = Plot(figsize=(_PANEL_INCHES[0] * columns, _PANEL_INCHES[1] * rows), layout=layout)
    return [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


@rc_context(_SETTINGS)
def draw(chart: Chart, notation: Notation, ax: Axes) -> None:
    entries: list[tuple[Any, Label]] = []
    mains = [curve for curve in chart.curves if curve.style == "main"]
    for curve in chart.curves:
        style = _style(chart, curve)
        if len(mains) > 1 and curve.style == "main" and not chart.is_discrete:
            place = next(place for place, other in enumerate(mains) if other is curve)
            style["linewidth"], style["linestyle"] = _STACKED[place % len(_STACKED)]
        entries.append((ax.plot(curve.xs, curve.ys, label=curve.name, **style)[0], curve.label))
    for place, band in enumerate(chart.bands):
        shade: dict[str, Any] = {"color": _PALETTE[0], "alpha": 0.22 / (1 + 1.5 * place), "label": band.name}
        if chart.is_discrete:
            entries.append((ax.vlines(band.xs, band.low, band.high, linewidth=8, **shade), band.label))
        else:
            entries.append((ax.fill_between(band.xs, band.low, band.high, linewidth=0, **shade), band.label))
    _scale(chart, ax)
    entries += [(_mark(places, ax), places.label) for places in chart.places if places.xs]
    _annotate(chart, notation, ax, [entry for entry in entries if entry[1]])


def _mark(places: Places, ax: Axes) -> Any:
    """On the horizontal axis. Nothing is known between two samples, so no interval is shaded."""
    limits = ax.get_ylim()
    shared: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "label": places.name, "clip_on": False}
    if places.name == "fails":
        ax.vlines(places.xs, 0, 1, transform=shared["transform"], color=_FAILURE, alpha=0.12, linewidth=1.5, zorder=1)
        shared |= {"marker": "x", "color": _FAILURE, "s": 20}
    else:
        shared |= {"marker": "^", "color": _INK, "s": 8 if len(places.xs) >= _CROWDED_FROM else 24}
    marks = ax.scatter(places.xs, [0] * len(places.xs), linewidths=1.1, zorder=4, **shared)
    ax.set_ylim(limits, auto=None)
    return marks


def _style(chart: Chart, curve: Curve) -> dict[str, Any]:
    colour = _INK if curve.colour is None else _PALETTE[curve.colour % len(_PALETTE)]
    style = {"color": colour, "markersize": 2.5 if len(curve.xs) >= _CROWDED_FROM else 4.5, **_STYLES[curve.style]}
    if "marker" in style:
        # A crowd of points would hide the curve that runs through it.
        return style | {"zorder": 1.5} if len(curve.xs) >= _CROWDED_FROM else style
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


def _columns(widths: list[float], room: float) -> int:
    """The most that fit, up to four. matplotlib fills them in turn, and the first ones get any extra entry."""

    def needed(count: int) -> float:
        rows, extra = divmod(len(widths), count)
        ends = [column * rows + min(column, extra) for column in range(count + 1)]
        return sum(max(widths[start:end]) for start, end in pairwise(ends))

    return max((count for count in range(1, min(len(widths), 4) + 1) if needed(count) <= room), default=1)


def _annotate(chart: Chart, notation: Notation, ax: Axes, entries: list[tuple[Any, Label]]) -> None:
    box, points = ax.get_position(), 72 / ax.figure.dpi
    width = max(150, 1.1 * box.width * ax.figure.bbox.width * points)
    height = max(120, 0.8 * box.height * ax.figure.bbox.height * points)
    title = lettered(chart.title, notation, 10.5, width, lines=2)
    ax.set_title(title.text, **title.style)
    for write, label, room in ((ax.set_xlabel, chart.x_label, width), (ax.set_ylabel, chart.y_label, height)):
        name = lettered(label, notation, 10, room)
        write(name.text, **name.style)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="#E8E8E8", linewidth=0.6)
    ax.set_axisbelow(True)
    names = [lettered(label, notation, 9, width - _HANDLE_POINTS) for _, label in entries]
    texts = [name.text for name in names]
    # Two long formulas may have one short form.
    texts = [f"{text}  ({place})" if texts.count(text) > 1 else text for place, text in enumerate(texts, start=1)]
    widths = [name.width + _HANDLE_POINTS + 5 * (len(text) - len(name.text)) for name, text in zip(names, texts)]
    columns = _columns(widths, 1.12 * width)
    # Below the axes, it never hides a curve. Its padding clears the ticks and the label, whatever the axes' height.
    padding = 4.2 + 1.4 * ax.get_xlabel().count("\n")
    place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": padding}
    handles = [handle for handle, _ in entries]
    legend = ax.legend(
        handles, [""] * len(handles), ncols=columns, frameon=False, handlelength=2.6, fontsize=9, **place
    )
    for shown, text, name in zip(legend.get_texts(), texts, names):
        shown.set(text=text, **name.style)
    if chart.caption:
        caption = lettered(chart.caption, notation, 8, width)
        below: dict[str, Any] = {"xycoords": legend, "xytext": (0, -2), "textcoords": "offset points", "va": "top"}
        ax.annotate(caption.text, (0.5, 0), ha="center", color="#444444", **below, **caption.style)
