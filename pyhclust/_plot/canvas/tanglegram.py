"""Draw two trees face to face. Sizes are in points."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pyhclust._plot.canvas.figure import new_figure
from pyhclust._plot.canvas.fitting import shrink_to_fit
from pyhclust._plot.canvas.lines import draw_lines, inked, line_width
from pyhclust._plot.canvas.style import (
    GAP,
    LINE_HEIGHT,
    MOST_LABELS,
    PLAIN,
    POINTS_PER_INCH,
    SMALLEST_FONT,
    font_size,
    label_size,
    lines_in,
    pixels,
    points_of,
    room_for,
    shifted,
)
from pyhclust._plot.drawings import Flank, Tangle
from pyhclust._plot.layout import oriented
from pyhclust._runtime.arrays import Floats

_PANELS = 560  # The width of the trees and the lines, in a figure of our choosing,
_SHORTEST, _CROWDED, _TALLEST = 220, 560, 3500  # and their height.
_EDGE = 14
_LABEL_SHARE = 0.25  # The most of the width that each tree's labels may take.
_THICKEST = 2.2  # The top branches, as a multiple of the lowest.
_MOST_DASHED = 1000  # With more leaves dashes blur, so distinct branches are pale instead.
_PALE = 0.3


def draw_tanglegram(tangle: Tangle, inches: Floats | None) -> Figure:
    left, right = flanks = tangle.left, tangle.right
    (main, sub), n, texts = tangle.titles, left.tree.n, left.texts + right.texts
    headings = (left.title, main, right.title)
    top = _EDGE + 1.5 * font_size() * lines_in(headings) * any(headings)
    bottom = _EDGE + max(1.5 * tangle.has_scale, 1.3 * lines_in([sub]) * bool(sub)) * font_size()

    size, pitch = label_size(left.texts, tangle.cex), LINE_HEIGHT * lines_in(texts)
    length = room_for(texts, 100) / 100  # In font sizes, as is the pitch.
    if inches is None:
        height = max(n * pitch * size, _SHORTEST)
        height = height if height <= _TALLEST else _CROWDED
    else:
        height = max(inches[1] * POINTS_PER_INCH - top - bottom, _EDGE)
    if tangle.cex is None:
        size = min(size, height / n / pitch)
    if inches is not None:
        size = min(size, _LABEL_SHARE * inches[0] * POINTS_PER_INCH / max(length, 1))
    size *= size >= SMALLEST_FONT and n <= MOST_LABELS
    gutter = length * size + 2 * GAP
    if inches is None:
        points = np.array([_PANELS + 2 * (gutter + _EDGE), height + top + bottom])
    else:
        points = inches * POINTS_PER_INCH

    figure = new_figure(points / POINTS_PER_INCH)
    widths = tangle.shares / tangle.shares.sum() * max(points[0] - 2 * (gutter + _EDGE), _EDGE)
    starts = _EDGE + np.cumsum([0, *(widths[:2] + gutter)])
    panels = [
        figure.add_axes(tuple(np.array([start, bottom, width, height]) / np.tile(points, 2)))
        for start, width in zip(starts, widths, strict=True)
    ]
    for ax, heading in zip(panels, headings, strict=True):
        ax.set(ylim=(0.5, n + 0.5), yticks=[])
        ax.spines[:].set_visible(False)
        ax.grid(False)
        _write(ax, heading, 1, gutter, size=font_size(1.2), weight="bold", va="bottom")
    for ax, flank, sign in zip(panels[::2], flanks, (1, -1), strict=True):
        _draw_flank(ax, flank, tangle, sign)
        if size:
            _write_labels(ax, flank, size, sign)
    _draw_connections(panels[1], tangle)
    _write(panels[1], sub, 0, gutter, size=font_size(), va="top")
    return figure


def _write(ax: Axes, title: str, level: int, gutter: float, size: float, **style: Any) -> None:
    """Write a title above a panel (`level` 1) or below it (0), no wider than it and its gutters."""
    if title:
        place = shifted(ax, ax.transAxes, np.array([0, 2 * GAP if level else -2 * GAP]))
        text = ax.text(0.5, level, title, ha="center", transform=place, **style, **PLAIN)
        edge = min(ax.bbox.x0, ax.figure.bbox.x1 - ax.bbox.x1)
        spare = min(pixels(ax, gutter - GAP), 2 * edge)
        shrink_to_fit([text], size, np.array([ax.bbox.width + spare, np.inf]))


def _draw_flank(ax: Axes, flank: Flank, tangle: Tangle, sign: int) -> None:
    """Each edge runs from a node up to its parent's height, and along to the parent."""
    links, n = flank.branches.links, flank.tree.n
    middles = links[:, 1:3].mean(axis=1)
    halves = links[:, :2], links[:, :1:-1]
    edges = np.stack([np.hstack([half, middles[:, np.newaxis]]) for half in halves], axis=1)
    edges, colours = oriented(edges, True), inked(flank.edge_colours)
    low, high = links[..., 1].min(), links[..., 1].max()
    high += (high - low) * 0.02 or 1

    width = tangle.edge_width or line_width(n)
    levels = np.rint(4 * (edges[:, :, 0, 0] - low) / (high - low)) * tangle.thickens
    for level, is_distinct in np.ndindex(5, 2):
        chosen = (levels == level) & (flank.is_distinct == is_distinct)
        style: dict[str, Any] = {"linewidths": width * (1 + (_THICKEST - 1) * level / 4)}
        if is_distinct:
            style |= {"linestyles": [(0, (2, 1.5))]} if n <= _MOST_DASHED else {"alpha": _PALE}
        if chosen.any():
            draw_lines(ax, edges[chosen], colours[chosen], clip_on=False, **style)
    ax.set_xlim(*(high, low)[::sign])
    if tangle.has_scale:
        intervals = int(np.clip(points_of(ax)[0] / 45, 1, 6))
        ax.xaxis.set_major_locator(MaxNLocator(intervals, steps=[1, 2, 5, 10]))
        ax.tick_params(labelsize=font_size(0.9))
        ax.spines["bottom"].set(visible=True, position=("outward", GAP))
    else:
        ax.set_xticks([])


def _write_labels(ax: Axes, flank: Flank, size: float, sign: int) -> None:
    place = shifted(ax, ax.get_yaxis_transform(), np.array([sign * GAP, 0]))
    style = {"ha": "left" if sign > 0 else "right", "va": "center", "size": size, **PLAIN}
    colours = inked(flank.label_colours)
    for (y, _), text, colour in zip(flank.branches.tips, flank.texts, colours, strict=True):
        ax.text(int(sign > 0), y, text, color=colour, transform=place, **style)


def _draw_connections(ax: Axes, tangle: Tangle) -> None:
    starts = tangle.left.branches.tips[:, 0]
    ends = tangle.right.branches.tips[tangle.twins, 0]
    lines = np.stack(np.broadcast_arrays([0, 1], np.column_stack([starts, ends])), axis=-1)
    width = tangle.line_width or float(np.clip(0.2 * points_of(ax)[1] / len(lines), 0.15, 2.2))
    draw_lines(ax, lines, tangle.line_colours, linewidths=width)
    ax.set(xlim=(0, 1), xticks=[])
