"""Text, and its sizes."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, ScaledTranslation, Transform, blended_transform_factory

from pyhclust._runtime.arrays import Floats

# Users' text is never read as a formula.
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}
POINTS_PER_INCH = 72
GAP = 3  # Points between a text and what it names.
BOLD = 1.2  # So much wider are bold letters.
LINE_HEIGHT = 1.25  # The room that a line of text takes, in font sizes.
SMALLEST_FONT = 1.4  # Points: labels that would be smaller are left out.
MOST_LABELS = 10_000  # A tree with more leaves has no labels,
MOST_NUMBERS = 100  # and more clusters than this are not numbered.


def font_size(cex: float | None = None) -> float:
    return float(mpl.rcParams["font.size"]) * (cex or 1)


def label_size(texts: Sequence[str], cex: float | None) -> float:
    """The font for which a new figure makes room."""
    return font_size(cex or (1 if len(texts) <= 30 else 0.8 if len(texts) <= 100 else 0.65))


def shifted(ax: Axes, transform: Transform, points: Floats) -> Transform:
    """`transform`, and then these points to the right and up."""
    x, y = points / POINTS_PER_INCH
    return transform + ScaledTranslation(x, y, ax.figure.dpi_scale_trans)


def outside(ax: Axes, along: Transform, is_right: bool) -> Transform:
    """Measure by `along` on the right or lower edge of the Axes, and in points outwards from it."""
    points = Affine2D().scale((1 if is_right else -1) / POINTS_PER_INCH) + ax.figure.dpi_scale_trans
    outwards = points + ScaledTranslation(int(is_right), 0, ax.transAxes)  # type: ignore[arg-type]
    return blended_transform_factory(*(along, outwards)[:: -1 if is_right else 1])


def points_of(ax: Axes) -> Floats:
    """The width and height of the Axes, in points."""
    return np.divide(ax.bbox.size, pixels(ax, 1))


def lines_in(texts: Sequence[str]) -> int:
    """The most lines that any of the texts has."""
    return 1 + max((text.count("\n") for text in texts), default=0)


def one_line(text: str) -> str:
    return " ".join(text.splitlines())


def pixels(ax: Axes, points: float) -> float:
    return points * ax.figure.dpi / POINTS_PER_INCH


def room_for(texts: Sequence[str], size: float) -> float:
    """The points that the longest text needs, with what it may gain when glyphs snap to pixels."""
    return 1.08 * longest(texts, size)


def longest(texts: Sequence[str], size: float) -> float:
    """The length in points of the longest text, judged by those with the most characters."""
    font = FontProperties(size=size)
    lines = [line for text in sorted(texts, key=len)[-20:] for line in text.splitlines()]
    widths = (text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines)
    return max(widths, default=0)


def font_within(text: str, size: float, room: float) -> float:
    """`size`, or the smaller one at which a text, even in bold, is at most `room` points long."""
    return min(size, room / max(BOLD * longest([text], 10) / 10, 1))
