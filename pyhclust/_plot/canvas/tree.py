"""Draw the branches, labels and clusters of a dendrogram."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation, Transform

from pyhclust._plot.arguments import as_texts
from pyhclust._plot.canvas.fitting import Fitter
from pyhclust._plot.canvas.style import (
    GAP,
    PLAIN,
    POINTS_PER_INCH,
    distinct_colours,
    font_size,
    longest,
    pixels,
)
from pyhclust._plot.layout import Branches, Cut, oriented
from pyhclust._runtime.arrays import Floats

_LEAST_LEAF_WIDTH = 1.8  # Points: with less, labels are left out unless `cex` is given,
_MOST_LABELS = 10_000  # and beyond this many they always are.
_MOST_NUMBERS = 100
_MOST_LEGEND_ENTRIES = 60
_LEGEND_ROWS = 20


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
        _draw_classes(ax, oriented(branches.tips, horiz), classes, class_colours, horiz)
    ax.autoscale_view()

    fitter = Fitter(ax, horiz, branches.tips, cex)
    is_legible = fitter.leaf_width() >= pixels(ax, _LEAST_LEAF_WIDTH)
    if texts and n <= _MOST_LABELS and (cex is not None or is_legible):
        colours = ink.repeat(n, axis=0) if classes is None else class_colours[classes.codes]
        level = None if cut is None else cut.height
        fitter.labels = _draw_labels(ax, horiz, branches.tips, texts, colours, level)
    if cut is not None and k <= _MOST_NUMBERS:
        fitter.centres = cut.spans.mean(axis=1)
        fitter.numbers = _draw_numbers(ax, horiz, cut, cluster_colours)
    fitter.fit()


def draw_links(ax: Axes, horiz: bool, links: Floats, colours: Any) -> None:
    lines = oriented(links, horiz)
    width = _line_width(len(links) + 1)
    ax.add_collection(
        LineCollection(list(lines), colors=colours, linewidths=width, joinstyle="miter"), False
    )
    ax.update_datalim(lines.reshape(-1, 2))


def _draw_cut(ax: Axes, horiz: bool, cut: Cut, colours: Floats, n: int) -> None:
    stems = list(oriented(cut.stems, horiz))
    stem_colours = colours[cut.stem_numbers]
    ax.add_collection(LineCollection(stems, colors=stem_colours, linewidths=_line_width(n)), False)
    if cut.height is not None:
        line = oriented(np.array([[0.5, cut.height], [n + 0.5, cut.height]]), horiz)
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
        for (x, y), text, colour in zip(oriented(tips, horiz), texts, colours, strict=True)
    ]
    if level is not None:
        for position in np.flatnonzero(tips[:, 1] > level):  # The cut line passes behind these.
            labels[position].set_bbox({"color": ax.get_facecolor(), "pad": 0, "linewidth": 0})
    return labels


def _draw_numbers(ax: Axes, horiz: bool, cut: Cut, colours: Floats) -> list[Text]:
    """A bar along the edge of the Axes for each cluster, with its number."""
    edge = ax.get_yaxis_transform() if horiz else ax.get_xaxis_transform()
    ends = cut.spans + np.array([-0.4, 0.4])
    bars = oriented(np.stack([ends, np.full_like(ends, horiz)], axis=-1), horiz)
    lines = LineCollection(list(bars), colors=colours[cut.numbers], linewidths=5, transform=edge)
    ax.add_collection(lines, False)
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
    ax.scatter(tips[:, 0], tips[:, 1], s=9, c=colours[classes.codes], linewidths=0, zorder=2.5)
    if not 0 < len(names) <= _MOST_LEGEND_ENTRIES:
        return
    columns = -(-len(names) // _LEGEND_ROWS)
    width, height = np.divide(ax.bbox.size, pixels(ax, 1))
    tallest = height / (1.8 * len(names) / columns + 1)
    widest = width / 3 / (columns * (longest(names, 10) / 10 + 3))
    legend = ax.legend(
        [Line2D([], [], color=colour, marker="o", linestyle="") for colour in colours[:-1]],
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


def _shifted(ax: Axes, transform: Transform, horiz: bool, points: float) -> Transform:
    """`transform`, and then some points towards the root."""
    inches = points / POINTS_PER_INCH
    x, y = (-inches, 0.0) if horiz else (0.0, inches)
    return transform + ScaledTranslation(x, y, ax.figure.dpi_scale_trans)
