"""Draw boxes on a dendrogram."""

from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from pyhclust._plot.canvas.fitting import Fitter
from pyhclust._runtime.arrays import Ints
from pyhclust._tree.tree import Hclust
from pyhclust.colors._meaning import as_colours

_INSETS = np.array([0.66, 0.33])  # R's. The first leaf of a slice stands at its start plus 1.


def draw_boxes(ax: Axes | None, tree: Hclust, bounds: Ints, top: Any, border: Any) -> None:
    """Draw a box round each slice of the leaves, whose start and stop are a row of `bounds`.

    It rises from the foot of the Axes to `top`, which is one height or one for each box.
    """
    sides = bounds + _INSETS
    colours = as_colours(border, "border")
    tops = np.broadcast_to(top, len(sides))
    fitter = _dendrogram_of(tree, ax)
    fitter.has_boxes = True
    fitter.fit()
    ax = fitter.ax
    boxes = [
        Rectangle((0, 0), 0, 0, fill=False, edgecolor=colour, clip_on=False, in_layout=False)
        for _, colour in zip(sides, cycle(colours), strict=False)
    ]

    def stretch(ax: Axes) -> None:
        foot = min(ax.get_xlim() if fitter.horiz else ax.get_ylim())
        for box, (left, right), top in zip(boxes, sides, tops, strict=True):
            if fitter.horiz:
                box.set_bounds(foot, left, top - foot, right - left)
            else:
                box.set_bounds(left, foot, right - left, top - foot)

    for box in boxes:
        ax.add_artist(box)
    stretch(ax)
    # The foot moves whenever the labels are fitted anew.
    ax.callbacks.connect("xlim_changed" if fitter.horiz else "ylim_changed", stretch)


def _dendrogram_of(tree: Hclust, ax: Axes | None) -> Fitter:
    """The last dendrogram with this tree's leaves, in `ax` or else in the current figure."""
    candidates = [ax] if ax is not None else plt.gcf().axes if plt.get_fignums() else []
    for fitter in reversed([artist for each in candidates for artist in each.artists]):
        if isinstance(fitter, Fitter) and np.array_equal(fitter.tips[:, 0].argsort(), tree.leaves):
            return fitter
    place = "the current figure" if ax is None else "ax"
    raise ValueError(
        f"{place} does not show this tree: call plot(tree) first, or pass its Axes. "
        "A circular tree takes no boxes"
    )
