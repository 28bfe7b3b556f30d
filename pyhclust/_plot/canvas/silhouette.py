"""Draw a silhouette plot. Bars stand 1 apart, from 1 at the top, with a gap between clusters."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from pyhclust._plot.canvas.figure import new_figure
from pyhclust._plot.canvas.frame import draw_titles, make_room
from pyhclust._plot.canvas.lines import inked
from pyhclust._plot.canvas.style import (
    GAP,
    LINE_HEIGHT,
    PLAIN,
    POINTS_PER_INCH,
    font_size,
    label_size,
    lines_in,
    longest,
    points_of,
    room_for,
    shifted,
)
from pyhclust._plot.drawings import SilhouettePlot
from pyhclust._plot.layout import spread
from pyhclust._runtime.arrays import Floats

_MOST_APART = 80  # More bars than this touch one another.
_MOST_NOTES = 100
_HEADING = "cluster:  n | mean"
_WIDTH, _SHORTEST, _TALLEST, _EDGE = 380, 280, 3500, 20  # In points.
_ABOVE, _BELOW = 4.5, 5.5  # In font sizes.
_SURE_SHARE = 0.8  # Of an Axes' first height, which titles may yet shrink.


def draw_silhouette(ax: Axes | None, drawing: SilhouettePlot) -> Axes:
    widths, sizes, texts = drawing.widths, drawing.sizes, drawing.texts
    n, notes = len(widths), drawing.notes if len(sizes) <= _MOST_NOTES else []
    gap = min(max(0.6, n / 80), n / 4 / len(sizes))
    places = np.arange(1, n + 1) + gap * np.arange(len(sizes)).repeat(sizes)
    size, pitch = label_size(texts, drawing.cex), LINE_HEIGHT * lines_in(texts)
    if ax is None:
        height = max(bool(texts) * places[-1] * pitch * size, len(notes) * 1.4 * font_size(0.9))
        height = float(np.clip(height, _SHORTEST, _TALLEST))
        left = room_for(texts, size) + _EDGE
        right = room_for([_HEADING, *notes], font_size(0.9)) * bool(notes) + _EDGE
        corner, inner = np.array([left, _BELOW * font_size()]), np.array([_WIDTH, height])
        points = corner + inner + [right, _ABOVE * font_size()]
        ax = new_figure(points / POINTS_PER_INCH).add_axes((*corner / points, *inner / points))
        widest = np.inf
    else:
        widest, height = points_of(ax) * [1 / 4, _SURE_SHARE]

    _draw_bars(ax, drawing, places)
    ax.axvline(widths.mean(), color="0.3", linestyle="--", linewidth=0.8)
    ax.set(xlim=(min(0, widths.min() - 0.02), 1), ylim=(places[-1] + 0.5 + gap, 0.5 - gap))
    ax.grid(False)
    ax.spines[["left", "top", "right"]].set_visible(False)
    if drawing.cex is None and texts:
        size = min(size, height / places[-1] / pitch, widest * size / max(longest(texts, size), 1))
    ax.set_yticks(places[: len(texts)], texts, size=size, **PLAIN)
    ax.tick_params("y", length=0)

    size = min(font_size(0.9), widest / 9)
    above = shifted(ax, ax.transAxes, np.array([0, GAP]))
    ax.text(0, 1, drawing.tally, size=size, va="bottom", transform=above)
    if notes:
        _write_notes(ax, drawing, places, size, height)
    draw_titles(ax, False, drawing.titles)
    ax.set_title(
        ax.get_title(), size=ax.title.get_fontsize(), weight="bold", pad=2.2 * size, **PLAIN
    )
    make_room(ax, has_keys=bool(notes))
    return ax


def _draw_bars(ax: Axes, drawing: SilhouettePlot, places: Floats) -> None:
    """Bars that touch and have one colour are one shape."""
    n, colours = len(places), drawing.colours
    is_first = np.ones(n, bool)
    if are_joined := n > _MOST_APART:
        is_first[1:] = (colours[1:] != colours[:-1]).any(axis=1)
        is_first[np.cumsum(drawing.sizes)[:-1]] = True
    edges = places[:, np.newaxis] + np.array([-1, 1]) * (0.5 if are_joined else 0.42)
    tops = np.column_stack([drawing.widths.repeat(2), edges.ravel()])
    shapes = [
        np.vstack([(0, edges[start, 0]), tops[2 * start : 2 * stop], (0, edges[stop - 1, 1])])
        for start, stop in pairwise([*np.flatnonzero(is_first), n])
    ]
    bars = PolyCollection(shapes, facecolors=colours[is_first], edgecolors=[drawing.border])
    ax.add_collection(bars, autolim=False).set_linewidth(0.5 * bool(drawing.border[3]))


def _write_notes(
    ax: Axes, drawing: SilhouettePlot, places: Floats, size: float, height: float
) -> None:
    """Write each cluster's note beside it, moved apart where the clusters are small."""
    notes, sizes = drawing.notes, drawing.sizes
    beside = np.array([3 * GAP, 0])
    place = shifted(ax, ax.transAxes, np.add(beside, [0, GAP]))
    ax.text(1, 1, _HEADING, size=size, va="bottom", color="0.35", transform=place)
    bottom, top = ax.get_ylim()
    size = min(size, height / len(notes) / LINE_HEIGHT)
    gap = LINE_HEIGHT * size / height * (bottom - top)
    place = shifted(ax, ax.get_yaxis_transform(), beside)
    middles = np.add.reduceat(places, np.cumsum(sizes) - sizes) / sizes
    middles = spread(middles, gap, top + gap / 2, bottom - gap / 2)
    for note, y, colour in zip(notes, middles, inked(drawing.note_colours), strict=True):
        ax.text(1, y, note, color=colour, size=size, va="center", transform=place, **PLAIN)
