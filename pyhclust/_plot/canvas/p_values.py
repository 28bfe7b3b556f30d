"""Write notes around the nodes of a dendrogram."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from pyhclust._plot.canvas.style import font_size, pixels, shifted
from pyhclust._plot.layout import oriented
from pyhclust._runtime.arrays import Floats

_BESIDE = 2  # Points between a note and the stem of its node.


class Notes(NamedTuple):
    texts: list[str]  # One for each node.
    colour: Any


def draw_notes(
    ax: Axes, horiz: bool, nodes: Floats, kinds: list[Notes], lift: float, cex: float | None
) -> None:
    """Write up to four `kinds` of note at each node: two on the root's side, and two on the other.

    One that is alone on its side is centred. They clear the node's bar by half of `lift`, which is
    a share of the Axes' height.
    """
    clearance = lift / 2 * ax.bbox.height / pixels(ax, 1)
    size = font_size(cex)
    if cex is None:
        leaf_width = ax.bbox.size[int(horiz)] / pixels(ax, len(nodes) + 1)
        size *= min(0.8, max(0.5, 0.6 * leaf_width / size))
    for number, (texts, colour) in enumerate(kinds):
        is_alone = number % 2 == 0 and number == len(kinds) - 1
        across, up = 0 if is_alone else (-1, 1)[number % 2], 1 if number < 2 else -1
        x, y = (-up, -across) if horiz else (across, up)
        gaps = (clearance + 1, _BESIDE / 2) if horiz else (_BESIDE, clearance + (up < 0))
        style: dict[str, Any] = {
            "ha": ("right", "center", "left")[x + 1],
            "va": ("top", "center", "baseline")[y + 1],
            "transform": shifted(ax, ax.transData, np.multiply((x, y), gaps)),
        }
        for (x_at, y_at), text in zip(oriented(nodes, horiz), texts, strict=True):
            ax.text(x_at, y_at, text, color=colour, size=size, in_layout=False, **style)
