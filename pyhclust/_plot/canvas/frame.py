"""What surrounds a dendrogram: the figure, the height axis and the titles."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from pyhclust._plot.canvas.fitting import MARGIN, shrink_to_fit
from pyhclust._plot.canvas.style import (
    GAP,
    LINE_HEIGHT,
    PLAIN,
    POINTS_PER_INCH,
    font_size,
    label_size,
    lines_in,
    longest,
    pixels,
)
from pyhclust._plot.drawings import Titles
from pyhclust._plot.layout import oriented
from pyhclust._runtime.arrays import Floats

_WIDEST = 50  # Inches: a new figure grows this far to show every label.
_ROW_HEIGHT = 1.6  # In font sizes. Level labels get room for boxes, as a tall page costs little.
_MOST_INTERVALS = 8  # Between the ticks of the height axis.
_TITLE_ROOM = 22  # Points left free above a neighbouring Axes.


def size_for(texts: Sequence[str], cex: float | None, horiz: bool) -> Floats:
    """The inches of a figure with room for the labels."""
    size = label_size(texts, cex)
    pitch = lines_in(texts) * size * (_ROW_HEIGHT if horiz else LINE_HEIGHT)
    across = 1.2 + len(texts) * pitch / POINTS_PER_INCH
    label_length = min(longest(texts, size) / POINTS_PER_INCH, 8)
    up = 2 + label_length + max(3, label_length)
    if 1.2 + len(texts) * LINE_HEIGHT * size / POINTS_PER_INCH > _WIDEST:
        across, up = 10, 6
    across = min(across, _WIDEST)
    return np.array((up + 1, max(across, 5)) if horiz else (max(across, 7), up), float)


def draw_axes(
    ax: Axes, heights: Floats, horiz: bool, from_zero: bool, scale: bool, frame: bool
) -> None:
    """The height axis, which spans the merges and leaves out the room for the labels."""
    leaf_axis, height_axis = (ax.yaxis, ax.xaxis) if horiz else (ax.xaxis, ax.yaxis)
    shown = np.append(heights, 0) if from_zero or np.ptp(heights) == 0 else heights
    low, high = shown.min(), shown.max() if shown.any() else 1
    locator = _HeightLocator(low, high)
    corners = np.array([[0.5, locator.lowest], [len(heights) + 1.5, high]])
    ax.update_datalim(oriented(corners, horiz))
    ax.margins(*oriented(np.array([0.01, MARGIN]), horiz))
    ax.autoscale()
    ax.grid(False)
    ax.spines[:].set_visible(frame)
    leaf_axis.set_ticks([])
    height_axis.set_inverted(horiz)
    if not scale:
        height_axis.set_ticks([])
        return
    height_axis.set_major_locator(locator)
    if not frame:
        line = ax.spines["bottom" if horiz else "left"]
        line.set(visible=True, bounds=(locator.lowest, high), in_layout=False)


def draw_titles(ax: Axes, horiz: bool, titles: Titles) -> None:
    main, sub, xlab, ylab, cex_main, cex_lab = titles
    leaf_axis, height_axis = (ax.yaxis, ax.xaxis) if horiz else (ax.xaxis, ax.yaxis)
    leaf_axis.set_label_text(xlab, **PLAIN)
    height_axis.set_label_text(ylab, **PLAIN)
    under_label = {"xycoords": ax.xaxis.label, "textcoords": "offset points", **PLAIN}
    level = [ax.set_title(main, fontweight="bold", **PLAIN), ax.xaxis.label]
    if sub:
        level.append(ax.annotate(sub, (0.5, 0), (0, -GAP), ha="center", va="top", **under_label))
    for title, cex in (level[0], cex_main), (ax.xaxis.label, cex_lab), (ax.yaxis.label, cex_lab):
        if cex is not None:
            title.set_fontsize(font_size(cex))
    for title in [*level, ax.yaxis.label]:
        room = np.where([title in level, title not in level], ax.bbox.size, np.inf)
        shrink_to_fit([title], float(title.get_fontsize()), room)


def make_room(ax: Axes, has_keys: bool = False) -> None:
    """Where no layout engine does it, shrink the Axes until its titles clear all neighbours."""
    figure = ax.figure
    if figure.get_layout_engine() is not None or ax.get_subplotspec() is None:
        return
    box = ax.bbox.frozen()
    (left, bottom), (right, top) = figure.bbox.get_points()
    for other in (each.bbox for each in figure.axes):
        if has_keys and other.x0 >= box.x1 and other.y0 < box.y1 and box.y0 < other.y1:
            right = box.x1  # A neighbour knows nothing of the keys, and takes the gap for its own.
        if other.x1 <= box.x0 and other.y0 < box.y1 and box.y0 < other.y1:
            left = max(left, other.x1)
        if other.y1 <= box.y0 and other.x0 < box.x1 and box.x0 < other.x1:
            bottom = max(bottom, other.y1 + pixels(ax, _TITLE_ROOM))
    free = Bbox.from_extents(left, bottom, right, top).padded(-pixels(ax, GAP))
    used = ax.get_tightbbox() or box
    excess = (free.get_points() - used.get_points()) * [[1], [-1]]
    inner = box.get_points() + excess.clip(0, np.divide(box.size, 3)) * [[1], [-1]]
    if excess.max() > 0:
        ax.set_position(Bbox(inner).transformed(figure.transSubfigure.inverted()))
        ax.set_in_layout(True)  # A later tight_layout still has the last word.


class _HeightLocator(MaxNLocator):
    """Round ticks, as far down as the tree goes and no further."""

    def __init__(self, low: float, high: float) -> None:
        super().__init__(nbins=_MOST_INTERVALS, steps=[1, 2, 5, 10])
        ticks = np.asarray(super().tick_values(low, high))
        self.lowest = float(ticks[ticks <= low].max(initial=ticks[0]))

    def tick_values(self, vmin: float, vmax: float) -> Any:
        low, high = sorted([vmin, vmax])
        start = max(low, self.lowest)
        space = self.axis.get_tick_space() if isinstance(self.axis, Axis) else _MOST_INTERVALS
        share = (high - start) / (high - low)
        density = 0.7 if isinstance(self.axis, XAxis) else 1.4  # Numbers are wider than tall.
        self.set_params(nbins=int(np.clip(density * share * space, 2, _MOST_INTERVALS)))
        ticks = np.asarray(super().tick_values(start, high))
        return ticks[ticks >= self.lowest - 1e-9 * (high - low)]
