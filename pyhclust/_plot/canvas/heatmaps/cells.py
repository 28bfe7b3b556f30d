"""Paint a grid of colours, with its gaps and borders."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.image import AxesImage, PcolorImage
from matplotlib.transforms import Bbox, TransformedBbox

from pyhclust._plot.canvas.heatmaps.ruler import Ruler
from pyhclust._runtime.arrays import Floats, Ints

LEAST_RULED_CELL = 3  # Points. Lines would hide a smaller cell.
_SHARP = 600  # Pixels a side: some viewers blur an image that they enlarge.


def paint_grid(
    ax: Axes, codes: Ints, colours: Floats, columns: Ruler, rows: Ruler, border: Any
) -> None:
    """Give each cell the row of `colours` that its code names."""
    packed = np.rint(255 * colours).astype(np.uint8).view(np.uint32).ravel()
    ax.add_image(CellImage(ax, packed[codes], columns, rows))
    if border is not None and border[3] and min(columns.cell, rows.cell) >= LEAST_RULED_CELL:
        lines = []
        for across, up in product(columns.blocks, rows.blocks):
            xs, ys = _edges(columns, across), _edges(rows, up)
            lines += [[(x, ys[0]), (x, ys[-1])] for x in xs]
            lines += [[(xs[0], y), (xs[-1], y)] for y in ys]
        grid = LineCollection(lines, colors=[border], linewidths=0.6, capstyle="projecting")
        ax.add_collection(grid, autolim=False)
        whole = Bbox.unit().expanded(1 + 2 / columns.length, 1 + 2 / rows.length)
        grid.set_clip_box(TransformedBbox(whole, ax.transAxes))  # The outer lines too.


class CellImage(PcolorImage):
    """On a screen or in a PNG, each pixel looks up its cell. A PDF or SVG holds every cell."""

    def __init__(self, ax: Axes, packed: Any, columns: Ruler, rows: Ruler) -> None:
        self._packed, self._rulers = packed, (columns, rows)
        edges = []
        for axis, ruler in (1, columns), (0, rows):
            edges.append(np.concatenate([_edges(ruler, block) for block in ruler.blocks]))
            packed = np.insert(packed, [block.start for block in ruler.blocks[1:]], 0, axis=axis)
        super().__init__(
            ax, edges[0], edges[1], _unpacked(packed), extent=(*columns.limits, *rows.limits)
        )

    def draw(self, renderer: Any) -> None:
        if not renderer.option_scale_image():
            super().draw(renderer)
            return
        columns, rows = self._rulers
        wide, high = (-(-_SHARP // len(ruler.centres)) for ruler in self._rulers)
        for across, up in product(columns.blocks, rows.blocks):
            extent = (*_edges(columns, across)[[0, -1]], *_edges(rows, up)[[0, -1]])
            block = AxesImage(self.axes, interpolation="none", origin="lower", extent=extent)
            block.update_from(self)
            block.set_figure(self.figure)
            block.set_data(_unpacked(self._packed[up, across].repeat(high, 0).repeat(wide, 1)))
            block.draw(renderer)


def _edges(ruler: Ruler, block: slice) -> Floats:
    centres = ruler.centres[block]
    return np.append(centres - 0.5, centres[-1] + 0.5)


def _unpacked(packed: Any) -> Any:
    return np.ascontiguousarray(packed).view(np.uint8).reshape(*packed.shape, 4)
