"""Draw many lines quickly."""

from itertools import pairwise
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba

from pyhclust._runtime.arrays import Floats

_FEW = 2000  # Up to this many, each line is a path that users can restyle.
_LINES_A_PATH = 50


def draw_lines(ax: Axes, lines: Floats, colours: Floats, **style: Any) -> None:
    """Lines of equally many points, with one RGBA colour or a row for each."""
    colours = np.broadcast_to(inked(colours), (len(lines), 4))
    paths = list(lines) if len(lines) <= _FEW else []
    if len(lines) > _FEW:
        # A path costs Matplotlib more than a line does, and a gap is a NaN.
        order = np.lexsort(colours.T)
        colours, points = colours[order], np.insert(lines[order], 0, np.nan, axis=1)
        is_first = np.append(True, (colours[1:] != colours[:-1]).any(axis=1))
        is_first[::_LINES_A_PATH] = True
        bounds = np.append(np.flatnonzero(is_first), len(lines))
        paths = [points[start:stop].reshape(-1, 2)[1:] for start, stop in pairwise(bounds)]
        colours = colours[is_first]
    style.setdefault("joinstyle", "miter")
    ax.add_collection(LineCollection(paths, colors=colours, **style), autolim=False)


def draw_links(ax: Axes, links: Floats, width: float) -> None:
    """A bare tree in the colour of text. Links at height 0 lie on the edge, so none is clipped."""
    draw_lines(ax, links, np.zeros(4), linewidths=width, clip_on=False)
    ax.update_datalim(links.reshape(-1, 2))


def inked(colours: Floats) -> Floats:
    """The `colours`, with that of text in place of those that are transparent."""
    return np.where(colours[..., 3:] == 0, to_rgba(mpl.rcParams["text.color"]), colours)


def line_width(n: int) -> float:
    """The width in points of the branches of a tree of `n` leaves."""
    return 1 if n <= 500 else 0.5
