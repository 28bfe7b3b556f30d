"""Colour bars along the leaves of a dendrogram, and their keys."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import to_rgba
from matplotlib.offsetbox import AnchoredOffsetbox
from matplotlib.patches import Rectangle

from pyhclust._plot.canvas.keys import KeyColumn, key_column
from pyhclust._plot.canvas.style import (
    GAP,
    PLAIN,
    font_size,
    one_line,
    outside,
    shifted,
)
from pyhclust._plot.layout import oriented
from pyhclust._plot.tracks import Track
from pyhclust._runtime.arrays import Floats, Ints

PITCH = 17  # Points from one bar to the next, where there is room.
FILLED = 0.85  # The share of that which a bar covers.
KEY_GAP = 10
_MOST_SHAPES = 5000  # With more, a bar is an image even in a PDF.
_SMALLEST_KEY = 4


def draw_bars(ax: Axes, horiz: bool, bars: Sequence[Track], leaves: Ints, most: float) -> float:
    """Draw the bars outside the Axes, and return the points that they take, at `most`."""
    pitch = min(PITCH, most / len(bars))
    whole, of_leaves = outside(ax, ax.transAxes, horiz), outside(ax, ax.transData, horiz)

    # The names stand before the first leaf.
    naming = shifted(ax, whole, oriented(np.array([-GAP, 0]), horiz))
    style: dict[str, Any] = {"ha": "right", "va": "center"}
    if horiz:
        style = {"ha": "center", "va": "top", "rotation": 90}
    size = min(font_size(0.9), 0.75 * pitch)

    depth = GAP + pitch * len(bars)
    extent = oriented(np.array([1, depth]), horiz)
    area = Rectangle((0, 0), *extent, transform=whole, fill=False, linewidth=0)
    ax.add_artist(area).set_clip_on(False)  # It tells a layout engine how far the bars reach.
    for at, bar in enumerate(bars):
        near = GAP + pitch * at
        edges, colours = runs_of(bar.colours[leaves])
        corners = grid_of(edges, near, near + FILLED * pitch)
        cells = draw_cells(ax, oriented(corners, horiz), colours)
        cells.set(transform=of_leaves, clip_path=area)
        x, y = oriented(np.array([0, near + FILLED * pitch / 2]), horiz)
        ax.text(x, y, one_line(bar.name), size=size, transform=naming, **style, **PLAIN)
    return depth


def runs_of(colours: Floats) -> tuple[Floats, Floats]:
    """The edges and colours of runs of like leaves, which stand at 1 to n."""
    is_new = np.append(True, (colours[1:] != colours[:-1]).any(axis=1))
    starts = np.flatnonzero(is_new)
    return np.append(starts, len(colours)) + 0.5, colours[starts]


def grid_of(edges: Floats, near: float, far: float) -> Floats:
    """The corners of one row of cells."""
    return np.stack(np.meshgrid(edges, [near, far]), axis=-1)


def draw_cells(ax: Axes, corners: Floats, colours: Floats, is_smooth: bool = False) -> QuadMesh:
    # Where cells are narrower than a pixel, a transparent one would show its neighbours.
    colours = np.where(colours[:, 3:] == 0, to_rgba(ax.get_facecolor()), colours)
    cells = QuadMesh(corners, antialiased=is_smooth, facecolors=colours, edgecolors="none")
    cells.set(rasterized=len(colours) > _MOST_SHAPES, in_layout=False)
    ax.add_collection(cells, autolim=False)
    return cells


def keys_for(tracks: Sequence[Track], width: float, height: float) -> KeyColumn:
    """The tracks' keys, in the largest font that fits this `width` and `height` in points."""
    size = font_size(0.8)
    while (keys := key_column(tracks, size, height)).width > width and size > _SMALLEST_KEY:
        size *= 0.9
    return keys


def place_keys(ax: Axes, keys: KeyColumn, beyond: float) -> None:
    """Put the keys level with the top of the Axes, and `beyond` points to the right of it."""
    if keys.width:
        corner = shifted(ax, ax.transAxes, np.array([beyond + KEY_GAP, 0]))
        box = AnchoredOffsetbox(
            "upper left",
            pad=0,
            borderpad=0,
            child=keys.box,
            frameon=False,
            bbox_to_anchor=(1, 1),
            bbox_transform=corner,
        )
        ax.add_artist(box).set_clip_on(False)
