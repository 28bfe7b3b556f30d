"""Draw the branches, labels and clusters of a dendrogram."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Transform

from pyhclust._plot.canvas import bars
from pyhclust._plot.canvas.figure import new_figure
from pyhclust._plot.canvas.fitting import Fitter
from pyhclust._plot.canvas.frame import draw_axes, draw_titles, make_room, size_for
from pyhclust._plot.canvas.keys import MOST_LEVELS
from pyhclust._plot.canvas.lines import draw_lines, inked, line_width
from pyhclust._plot.canvas.style import (
    GAP,
    LINE_HEIGHT,
    MOST_LABELS,
    MOST_NUMBERS,
    PLAIN,
    POINTS_PER_INCH,
    SMALLEST_FONT,
    font_size,
    longest,
    pixels,
    points_of,
    shifted,
)
from pyhclust._plot.drawings import Dendrogram
from pyhclust._plot.layout import Cut, oriented, strokes_of
from pyhclust._plot.tracks import Levels, Track, for_text
from pyhclust._runtime.arrays import Floats

_LEGEND_ROWS = 20
_LEGEND_WIDTH = 1.5  # Inches.
_KEYS_HEIGHT = 270  # Points, in a new figure.


def draw_tree(ax: Axes | None, drawing: Dendrogram, horiz: bool, from_zero: bool) -> Axes:
    tree, branches, cut, paint, texts, cex, *_ = drawing
    ax = _frame(ax, drawing, horiz, from_zero)
    group_colours, width = inked(paint.group_colours), drawing.line_width or line_width(tree.n)
    for lines, groups in strokes_of(tree, branches, paint.groups):
        draw_lines(ax, oriented(lines, horiz), group_colours[groups], linewidths=width)
    ax.update_datalim(oriented(branches.links, horiz).reshape(-1, 2))
    level = None if cut is None else cut.height
    if level is not None:
        line = oriented(np.array([[0.5, level], [tree.n + 0.5, level]]), horiz)
        ax.plot(*line.T, color="grey", linestyle="--", linewidth=0.8)
    if paint.classes is not None:
        _draw_classes(ax, oriented(branches.tips, horiz), paint.classes, horiz)
    ax.autoscale_view()

    fitter = Fitter(ax, horiz, branches.tips, cex)
    is_legible = fitter.leaf_width() >= pixels(ax, LINE_HEIGHT * SMALLEST_FONT)
    if texts and tree.n <= MOST_LABELS and (cex is not None or is_legible):
        fitter.labels = _draw_labels(ax, horiz, branches.tips, texts, inked(paint.labels), level)
    if cut is not None and len(cut.numbers) <= MOST_NUMBERS:
        fitter.centres = cut.spans.mean(axis=1)
        fitter.numbers = _draw_numbers(ax, horiz, cut, group_colours)
    fitter.fit()
    return ax


def _frame(ax: Axes | None, drawing: Dendrogram, horiz: bool, from_zero: bool) -> Axes:
    """The Axes with all that lies outside it: scale, titles, colour bars and their keys."""
    tracks = drawing.paint.bars
    if ax is None:
        inches = size_for(drawing.texts, drawing.cex, horiz)
        keys = bars.keys_for(tracks, np.inf, _KEYS_HEIGHT)
        deepest = bars.PITCH * len(tracks)
        names = longest([track.name for track in tracks], font_size(0.9))
        inches += oriented(np.array([names, deepest]), horiz) / POINTS_PER_INCH
        inches[0] += keys.width / POINTS_PER_INCH + _LEGEND_WIDTH * bool(drawing.paint.classes)
        ax = new_figure(inches, "constrained").subplots()
    else:
        width, height = points_of(ax)
        keys = bars.keys_for(tracks, width / 4, 0.7 * height)
        deepest = width / 8 if horiz else height / 4
    draw_axes(ax, drawing.tree.height, horiz, from_zero, drawing.has_scale, drawing.has_frame)
    if drawing.cex_axis is not None:
        ax.tick_params(labelsize=font_size(drawing.cex_axis))
    draw_titles(ax, horiz, drawing.titles)
    if tracks:
        depth = bars.draw_bars(ax, horiz, tracks, drawing.tree.leaves, deepest)
        bars.place_keys(ax, keys, depth if horiz else 0)
        ax.xaxis.labelpad += 0 if horiz else depth
    make_room(ax, has_keys=bool(keys.width or (horiz and tracks)))
    return ax


def _draw_labels(
    ax: Axes, horiz: bool, tips: Floats, texts: Sequence[str], colours: Floats, level: float | None
) -> list[Text]:
    style: dict[str, Any] = {"ha": "left", "va": "center"}
    if not horiz:
        style = {"ha": "center", "va": "top", "rotation": 90}
    style.update(PLAIN, transform=_towards_root(ax, ax.transData, horiz, -GAP), in_layout=False)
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
    style.update(transform=_towards_root(ax, edge, horiz, GAP + 1), weight="bold", in_layout=False)
    return [
        ax.text(x, y, str(number), color=colours[number], **style)
        for (x, y), number in zip(bars.mean(axis=1), cut.numbers, strict=True)
    ]


def _draw_classes(ax: Axes, tips: Floats, classes: Track, horiz: bool) -> None:
    """A dot on each tip, which shows the class even where labels do not fit, and a legend."""
    ax.scatter(tips[:, 0], tips[:, 1], s=9, c=inked(classes.colours), linewidths=0, zorder=2.5)
    if not isinstance(classes.key, Levels) or len(classes.key.names) > MOST_LEVELS:
        return
    names, colours = classes.key.names, inked(classes.key.colours)
    columns = -(-len(names) // _LEGEND_ROWS)
    width, height = points_of(ax)
    tallest = height / (1.8 * len(names) / columns + 1)
    widest = width / 3 / (columns * (longest(names, 10) / 10 + 3))
    legend = ax.legend(
        [Line2D([], [], color=colour, marker="o", linestyle="") for colour in colours],
        [""] * len(names),  # Matplotlib would drop a name that starts with an underscore.
        loc="upper left" if horiz else "upper right",
        ncols=columns,
        fontsize=min(font_size(0.8), tallest, widest),
        frameon=False,
        borderaxespad=0,
        handlelength=1,
        markerscale=0.7,
    )
    inks = inked(for_text(classes.key.colours, classes))
    for text, name, colour in zip(legend.get_texts(), names, inks, strict=True):
        text.set(text=name, color=colour, **PLAIN)


def _towards_root(ax: Axes, transform: Transform, horiz: bool, points: float) -> Transform:
    """`transform`, and then some points towards the root."""
    return shifted(ax, transform, np.array([-points, 0] if horiz else [0, points]))
