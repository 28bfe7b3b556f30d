"""Draw a heat map with its trees, side bars and colour key."""

from typing import Any, NamedTuple

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import Colormap, ListedColormap
from matplotlib.figure import Figure

from pyhclust._plot.canvas.fitting import shrink_to_fit
from pyhclust._plot.canvas.style import (
    LINE_HEIGHT,
    PLAIN,
    POINTS_PER_INCH,
    font_size,
    longest,
)
from pyhclust._plot.canvas.tree import draw_links
from pyhclust._plot.layout import Side, lay_out
from pyhclust._runtime.arrays import Floats
from pyhclust.colors._meaning import as_colours

# R's default, hcl.colors(12, "YlOrRd", rev = TRUE).
_R_COLOURS = (
    "#FFFFC8 #FFF4B7 #FBE49A #F8D074 #F7BA3C #F5A100 "
    "#F28400 #ED6200 #E13C00 #C32200 #A20706 #7D0025"
)
# Sizes in inches.
_TREE, _BAR, _ABSENT, _KEY = 1.2, 0.2, 0.001, 1.2
_SHORTEST, _CROWDED, _LONGEST = 4.5, 7, 16


class _Ruler(NamedTuple):
    """How one side is labelled."""

    length: float  # Inches along the cells.
    depth: float  # Inches beside them, for the labels and the title.
    font: float
    step: int  # As in R, labels that would overlap are passed over.


def draw_heatmap(
    cells: Floats, rows: Side, columns: Side, top_down: bool, col: Any, main: str, key: str
) -> tuple[Figure, Axes]:
    """R's layout: cell (i, j) is centred on (j, i), with the trees on the left and on top."""
    colormap = _as_colormap(col)
    row_bar, column_bar = _bar(rows, "RowSideColors"), _bar(columns, "ColSideColors")
    across, up = _ruler(columns), _ruler(rows)
    widths = [*_margins(rows), across.length]
    heights = [*_margins(columns), up.length]
    size = sum(widths) + up.depth + _KEY, sum(heights) + across.depth + 0.4 * bool(main)
    figure = plt.figure(figsize=size, layout="constrained")
    grid = figure.add_gridspec(3, 3, width_ratios=widths, height_ratios=heights, wspace=0, hspace=0)

    ax = figure.add_subplot(grid[2, 2])
    extent = (0.5, columns.n + 0.5, 0.5, rows.n + 0.5)
    flat: dict[str, Any] = {"aspect": "auto", "origin": "lower", "interpolation": "none"}
    image = ax.imshow(cells, colormap, extent=extent, **flat)
    for side, bar, horiz in (rows, row_bar, True), (columns, column_bar, False):
        shared = {"sharey" if horiz else "sharex": ax}
        if side.tree is not None:
            beside = figure.add_subplot(grid[2, 0] if horiz else grid[0, 2], **shared)
            draw_links(beside, horiz, lay_out(side.tree, hang=-1).links, mpl.rcParams["text.color"])
            _fill_with_tree(beside, horiz)
        if bar is not None:
            beside = figure.add_subplot(grid[2, 1] if horiz else grid[1, 2], **shared)
            beside.imshow(bar[:, np.newaxis] if horiz else bar[np.newaxis], extent=extent, **flat)
            beside.set_axis_off()

    ax.set(xlim=extent[:2], ylim=extent[:1:-1] if top_down else extent[2:], frame_on=False)
    ax.grid(False)
    ax.yaxis.tick_right()
    ax.yaxis.set_label_position("right")
    _label(ax.xaxis, columns, across, rotation=90)
    _label(ax.yaxis, rows, up, rotation=0)
    figure.colorbar(image, ax=ax, label=key, shrink=2.5 / up.length, aspect=15, pad=0.02)
    if main:
        title = figure.suptitle(main, fontweight="bold", **PLAIN)
        shrink_to_fit([title], float(title.get_fontsize()), 0.95 * np.array(figure.bbox.size))
    figure.sca(ax)
    return figure, ax


def _as_colormap(col: Any) -> Colormap:
    if isinstance(col, Colormap) or (isinstance(col, str) and col in mpl.colormaps):
        return mpl.colormaps.get_cmap(col)
    return ListedColormap(as_colours(_R_COLOURS.split() if col is None else col, "col"))


def _bar(side: Side, name: str) -> Floats | None:
    if side.colours is None:
        return None
    colours = as_colours(side.colours, name)
    if len(colours) != side.n:
        raise ValueError(f"{name} must hold {side.n} colours, not {len(colours)}")
    return colours[side.leaves]


def _margins(side: Side) -> tuple[float, float]:
    return _ABSENT if side.tree is None else _TREE, _ABSENT if side.colours is None else _BAR


def _ruler(side: Side) -> _Ruler:
    font = font_size(side.cex or (1 if side.n <= 25 else 0.8 if side.n <= 70 else 0.6))
    lines = 1 + max((text.count("\n") for text in side.texts), default=0)
    needed = len(side.texts) * lines * LINE_HEIGHT * font / POINTS_PER_INCH
    length = max(needed, _SHORTEST) if needed <= _LONGEST else _CROWDED
    depth = 0.3 + longest(side.texts, font) / POINTS_PER_INCH + 0.3 * bool(side.title)
    return _Ruler(length, depth, font, step=max(1, int(np.ceil(needed / length))))


def _fill_with_tree(ax: Axes, horiz: bool) -> None:
    low, high = ax.dataLim.intervalx if horiz else ax.dataLim.intervaly
    high += 0.04 * (high - low) or 1
    ax.set(**{"xlim": (high, low)} if horiz else {"ylim": (low, high)})
    ax.set_axis_off()


def _label(axis: Axis, side: Side, ruler: _Ruler, rotation: int) -> None:
    places = range(0, len(side.texts), ruler.step)
    texts = [side.texts[leaf] for leaf in side.leaves[places]]
    style = {"fontsize": ruler.font, "rotation": rotation, **PLAIN}
    axis.set_ticks([place + 1 for place in places], texts, **style)
    axis.set_tick_params(length=0)
    axis.set_label_text(side.title, **PLAIN)
