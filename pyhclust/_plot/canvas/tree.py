"""Draw a dendrogram."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation, Transform

from pyhclust._plot.arguments import as_texts
from pyhclust._plot.canvas.fitting import GAP, MARGIN, Fitter
from pyhclust._plot.canvas.style import (
    LINE_HEIGHT,
    PLAIN,
    POINTS_PER_INCH,
    distinct_colours,
    font_size,
    longest,
)
from pyhclust._plot.layout import Branches, Cut
from pyhclust._runtime.arrays import Floats

_WIDEST = 50  # Inches: a new figure grows this far to show every label.
_LEAST_LEAF_WIDTH = 1.8  # Points: with less, labels are left out unless `cex` is given,
_MOST_LABELS = 10_000  # and beyond this many they always are.
_MOST_NUMBERS = 100
_MOST_LEGEND_ENTRIES = 60
_LEGEND_ROWS = 20


def new_axes(texts: Sequence[str], cex: float | None, horiz: bool, has_legend: bool) -> Axes:
    """An Axes in a new figure with room for the labels."""
    size = font_size(cex or (1 if len(texts) <= 30 else 0.8 if len(texts) <= 100 else 0.65))
    across = 1.2 + len(texts) * LINE_HEIGHT * size / POINTS_PER_INCH
    up = 5 + min(longest(texts, size) / POINTS_PER_INCH, 7)
    if across > _WIDEST:
        across, up = 10, 6
    width, height = (up + 1, max(across, 5)) if horiz else (max(across, 7), up)
    return plt.figure(figsize=(width + 1.5 * has_legend, height), layout="constrained").subplots()


def draw_axes(
    ax: Axes, heights: Floats, horiz: bool, from_zero: bool, scale: bool, frame: bool
) -> None:
    """The height axis, which spans the merges and leaves out the room for the labels."""
    leaf_axis, height_axis = (ax.yaxis, ax.xaxis) if horiz else (ax.xaxis, ax.yaxis)
    shown = np.append(heights, 0) if from_zero or np.ptp(heights) == 0 else heights
    low, high = shown.min(), shown.max() if shown.any() else 1
    locator = _HeightLocator(low, high)
    ax.update_datalim(
        _oriented(np.array([[0.5, locator.lowest], [len(heights) + 1.5, high]]), horiz)
    )
    ax.margins(*_oriented(np.array([0.01, MARGIN]), horiz))
    ax.grid(False)
    ax.spines[:].set_visible(frame)
    leaf_axis.set_ticks([])
    height_axis.set_inverted(horiz)
    if not scale:
        height_axis.set_ticks([])
        return
    height_axis.set_major_locator(locator)
    if not frame:
        spine = ax.spines["bottom" if horiz else "left"]
        spine.set_visible(True)
        spine.set_bounds(locator.lowest, high + MARGIN * (high - low))


def draw_titles(
    ax: Axes, horiz: bool, main: str | None, sub: str | None, xlab: str | None, ylab: str | None
) -> None:
    leaf_axis, height_axis = (ax.yaxis, ax.xaxis) if horiz else (ax.xaxis, ax.yaxis)
    ax.set_title(main or "", fontweight="bold", **PLAIN)
    leaf_axis.set_label_text(xlab or "", **PLAIN)
    height_axis.set_label_text(ylab or "", **PLAIN)
    if sub:
        under_label = {"xycoords": ax.xaxis.label, "textcoords": "offset points", **PLAIN}
        ax.annotate(sub, (0.5, 0), (0, -GAP), ha="center", va="top", **under_label)


def draw_tree(
    ax: Axes,
    horiz: bool,
    branches: Branches,
    cut: Cut | None,
    texts: Sequence[str],
    classes: pd.Categorical | None,
    cex: float | None,
) -> None:
    """The branches, the cut and the labels."""
    n = len(branches.tips)
    k = 0 if cut is None else len(cut.numbers)
    # Classes take the colours after the clusters', so that no colour means two things.
    palette = distinct_colours(k + (0 if classes is None else len(classes.categories)))
    ink = to_rgba_array(mpl.rcParams["text.color"])
    cluster_colours, class_colours = np.vstack([ink, palette[:k]]), np.vstack([palette[k:], ink])

    link_colours = ink if cut is None else cluster_colours[cut.link_numbers]
    draw_links(ax, horiz, branches.links, link_colours)
    if cut is not None:
        _draw_cut(ax, horiz, cut, cluster_colours, n)
    if classes is not None:
        _draw_classes(ax, _oriented(branches.tips, horiz), classes, class_colours, horiz)
    ax.autoscale()

    fitter = Fitter(ax, horiz, branches.tips)
    fitter.cex = cex
    leaf_width = fitter.leaf_width() * POINTS_PER_INCH / ax.figure.dpi
    if texts and n <= _MOST_LABELS and (cex is not None or leaf_width >= _LEAST_LEAF_WIDTH):
        colours = ink.repeat(n, axis=0) if classes is None else class_colours[classes.codes]
        level = None if cut is None else cut.height
        fitter.labels = _draw_labels(ax, horiz, branches.tips, texts, colours, level)
    if cut is not None and k <= _MOST_NUMBERS:
        fitter.centres = cut.spans.mean(axis=1)
        fitter.numbers = _draw_numbers(ax, horiz, cut, cluster_colours)
    fitter.fit()


def draw_links(ax: Axes, horiz: bool, links: Floats, colours: Any) -> None:
    lines = _oriented(links, horiz)
    width = _line_width(len(links) + 1)
    ax.add_collection(
        LineCollection(list(lines), colors=colours, linewidths=width, joinstyle="miter"), False
    )
    ax.update_datalim(lines.reshape(-1, 2))


class _HeightLocator(MaxNLocator):
    """Round ticks, as far down as the tree goes and no further."""

    def __init__(self, low: float, high: float) -> None:
        super().__init__(nbins="auto", steps=[1, 2, 5, 10])
        ticks = np.asarray(super().tick_values(low, high))
        self.lowest = float(ticks[ticks <= low].max(initial=ticks[0]))

    def tick_values(self, vmin: float, vmax: float) -> Any:
        low, high = sorted([vmin, vmax])
        ticks = np.asarray(super().tick_values(max(low, self.lowest), high))
        return ticks[ticks >= self.lowest - 1e-9 * (high - low)]


def _draw_cut(ax: Axes, horiz: bool, cut: Cut, colours: Floats, n: int) -> None:
    stems = list(_oriented(cut.stems, horiz))
    stem_colours = colours[cut.stem_numbers]
    ax.add_collection(LineCollection(stems, colors=stem_colours, linewidths=_line_width(n)), False)
    if cut.height is not None:
        line = _oriented(np.array([[0.5, cut.height], [n + 0.5, cut.height]]), horiz)
        ax.plot(*line.T, color="grey", linestyle="--", linewidth=0.8)


def _draw_labels(
    ax: Axes, horiz: bool, tips: Floats, texts: Sequence[str], colours: Floats, level: float | None
) -> list[Text]:
    style: dict[str, Any] = {"ha": "left", "va": "center"}
    if not horiz:
        style = {"ha": "center", "va": "top", "rotation": 90}
    style.update(PLAIN, transform=_shifted(ax, ax.transData, horiz, -GAP), in_layout=False)
    labels = [
        ax.text(x, y, text, color=colour, **style)
        for (x, y), text, colour in zip(_oriented(tips, horiz), texts, colours, strict=True)
    ]
    if level is not None:
        for position in np.flatnonzero(tips[:, 1] > level):  # The cut line passes behind these.
            labels[position].set_bbox({"color": ax.get_facecolor(), "pad": 0, "linewidth": 0})
    return labels


def _draw_numbers(ax: Axes, horiz: bool, cut: Cut, colours: Floats) -> list[Text]:
    """A bar along the edge of the Axes for each cluster, with its number."""
    edge = ax.get_yaxis_transform() if horiz else ax.get_xaxis_transform()
    ends = cut.spans + np.array([-0.4, 0.4])
    bars = _oriented(np.stack([ends, np.full_like(ends, horiz)], axis=-1), horiz)
    bar_style = {"colors": colours[cut.numbers], "linewidths": 5, "capstyle": "butt"}
    ax.add_collection(LineCollection(list(bars), transform=edge, **bar_style), False)
    style: dict[str, Any] = {"ha": "center", "va": "bottom"}
    if horiz:
        style = {"ha": "right", "va": "center"}
    style.update(transform=_shifted(ax, edge, horiz, GAP + 1), weight="bold", in_layout=False)
    return [
        ax.text(x, y, str(number), color=colours[number], **style)
        for (x, y), number in zip(bars.mean(axis=1), cut.numbers, strict=True)
    ]


def _draw_classes(
    ax: Axes, tips: Floats, classes: pd.Categorical, colours: Floats, horiz: bool
) -> None:
    """A dot on each tip, which shows the class even where labels do not fit, and a legend."""
    names = as_texts(classes.categories)
    ax.scatter(*tips.T, s=9, c=colours[classes.codes], linewidths=0, zorder=2.5)
    if not 0 < len(names) <= _MOST_LEGEND_ENTRIES:
        return
    columns = -(-len(names) // _LEGEND_ROWS)
    width, height = ax.bbox.size * POINTS_PER_INCH / ax.figure.dpi
    tallest = height / (1.8 * len(names) / columns + 1)
    widest = width / 3 / (columns * (longest(names, 10) / 10 + 3))
    legend = ax.legend(
        [plt.Line2D([], [], color=colour, marker="o", linestyle="") for colour in colours[:-1]],
        [""] * len(names),  # Matplotlib would drop a name that starts with an underscore.
        loc="upper left" if horiz else "upper right",
        ncols=columns,
        fontsize=min(font_size(0.8), tallest, widest),
        frameon=False,
        borderaxespad=0,
        handlelength=1,
        markerscale=0.7,
    )
    for text, name, colour in zip(legend.get_texts(), names, colours, strict=False):
        text.set(text=name, color=colour, **PLAIN)


def _line_width(n: int) -> float:
    return 1 if n <= 500 else 0.5


def _oriented(points: Floats, horiz: bool) -> Floats:
    """(position, height) as (x, y)."""
    return points[..., ::-1] if horiz else points


def _shifted(ax: Axes, transform: Transform, horiz: bool, points: float) -> Transform:
    """`transform`, and then some points towards the root."""
    inches = points / POINTS_PER_INCH
    x, y = (-inches, 0.0) if horiz else (0.0, inches)
    return transform + ScaledTranslation(x, y, ax.figure.dpi_scale_trans)
