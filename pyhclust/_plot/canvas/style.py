"""Colours and text."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import hsv_to_rgb, to_rgba_array
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from pyhclust._runtime.arrays import Floats

# Users' text is never read as a formula.
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}
POINTS_PER_INCH = 72
GAP = 3  # Points between a text and what it names.
LINE_HEIGHT = 1.25  # The room that a line of text takes, in font sizes.

# Dark enough to be read as text on white.
_DISTINCT = (
    "#1F77B4 #E66A00 #2CA02C #D62728 #9467BD #8C564B #E0529C #0FA3B1 #9A9A00 "
    "#1B2A80 #00594C #800020 #C99700 #B000D0 #5F7F8F #4B5D16 #F0806C #6A8DFF"
)


def distinct_colours(count: int) -> Floats:
    """Colours that tell `count` groups apart, as RGBA rows."""
    named = to_rgba_array(_DISTINCT.split())
    hues = np.arange(count) * (np.sqrt(5) - 1) / 2 % 1  # Golden steps never repeat a hue.
    further = hsv_to_rgb(np.column_stack(np.broadcast_arrays(hues, 0.8, 0.7)))
    return np.vstack([named, np.insert(further, 3, 1, axis=1)])[:count]


def font_size(cex: float | None = None) -> float:
    return float(mpl.rcParams["font.size"]) * (cex or 1)


def pixels(ax: Axes, points: float) -> float:
    return points * ax.figure.dpi / POINTS_PER_INCH


def longest(texts: Sequence[str], size: float) -> float:
    """The length in points of the longest text, judged by those with the most characters."""
    font = FontProperties(size=size)
    lines = [line for text in sorted(texts, key=len)[-20:] for line in text.splitlines()]
    widths = (text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines)
    return max(widths, default=0)
