"""Where the parts of a circular dendrogram go, in a circle of radius 1.

From the centre out come the tree, the colour bars, the labels and the numbers of the clusters. The
leaves run clockwise from the top, and leave a wedge for the height scale and the names of the bars.
"""

from typing import Any, NamedTuple

import numpy as np

from pyhclust._plot.canvas.bars import PITCH
from pyhclust._plot.canvas.style import (
    GAP,
    LINE_HEIGHT,
    MOST_LABELS,
    MOST_NUMBERS,
    SMALLEST_FONT,
    font_size,
    label_size,
    lines_in,
    longest,
    one_line,
    room_for,
)
from pyhclust._plot.drawings import Dendrogram
from pyhclust._runtime.arrays import Floats

ARC_STEP = np.radians(1.5)
HOLE = 0.06  # The root's share of the tree's radius.
_WEDGE = np.radians([14, 90])  # At least and at most.
# The most of the radius that the labels, all bars and one bar may take.
_LABEL_SHARE, _BAR_SHARE, _WIDEST_BAR = 0.36, 0.24, 0.05
# Points, for a new figure: the radius of the tree, and of the whole.
_SMALLEST_TREE, _SMALLEST, _CROWDED, _LARGEST = 160, 200, 280, 860


class Dial(NamedTuple):
    """Turns (position, radius) into (x, y)."""

    n: int
    sweep: float

    def angles(self, positions: Any) -> Floats:
        return np.asarray(np.pi / 2 - (positions - 0.5) / self.n * self.sweep)

    def __call__(self, points: Floats) -> Floats:
        angles = self.angles(points[..., 0])
        return np.asarray(points[..., 1:] * np.stack([np.cos(angles), np.sin(angles)], axis=-1))

    def bent(self, lines: Floats) -> list[Floats]:
        """Each line with its stretches along the leaves as arcs."""
        if len(lines) == 0:
            return []
        points = lines.reshape(-1, 2)
        moves = np.diff(lines, axis=1, append=lines[:, -1:]).reshape(-1, 2)
        counts = 1 + (np.abs(moves[:, 0]) / self.n * self.sweep // ARC_STEP).astype(np.int64)
        ends = np.cumsum(counts)
        shares = (np.arange(ends[-1]) - (ends - counts).repeat(counts)) / counts.repeat(counts)
        traced = points.repeat(counts, axis=0) + moves.repeat(counts, axis=0) * shares[:, None]
        return np.split(self(traced), ends[lines.shape[1] - 1 : -1 : lines.shape[1]])


class Rings(NamedTuple):
    """Radii, and font sizes in points. A font of 0 leaves its texts out."""

    dial: Dial
    rim: float  # Where the leaves end.
    pitch: float  # From one bar to the next.
    foot: float  # Where the labels begin,
    outer: float  # and end.
    name_font: float
    label_font: float
    number_font: float


def wanted_radius(drawing: Dendrogram) -> float:
    """The radius of a new figure in points, with room for every label unless they are too many."""
    texts, size = drawing.texts, label_size(drawing.texts, drawing.cex)
    bars = PITCH * len(drawing.paint.bars)
    foot = len(texts) * lines_in(texts) * LINE_HEIGHT * size / (0.9 * 2 * np.pi)
    length = min(room_for(texts, size), _LARGEST / 3)
    numbers = 3 * font_size()
    wanted = max(foot, length / _LABEL_SHARE - length, _SMALLEST_TREE + bars) + length + numbers
    if wanted > _LARGEST or (not texts and drawing.tree.n > 100):
        return _CROWDED + bars
    return max(wanted, _SMALLEST)


def rings_for(drawing: Dendrogram, radius: float) -> Rings:
    """Share out a circle whose `radius` is this many points."""
    cut, n, point = drawing.cut, drawing.tree.n, 1 / radius
    has_numbers = cut is not None and len(cut.numbers) <= MOST_NUMBERS
    number_font = has_numbers * min(font_size(), radius / 15)
    outer = 1 - point * (1 + has_numbers * (2 * number_font + 3 * GAP))
    names = [one_line(bar.name) for bar in drawing.paint.bars]
    pitch = min(PITCH * point, _BAR_SHARE / max(len(names), 1), _WIDEST_BAR)
    name_font = min(font_size(0.8), 0.7 * pitch * radius)
    name_width = point * (longest([*names, f"{drawing.titles.ylab} 0.0"], name_font) + 2 * GAP)

    # The wedge takes room from the labels, which decide how wide the wedge must be.
    dial = Dial(n, 2 * np.pi - _WEDGE[0])
    for _ in range(2):
        label_font = _label_font(drawing, dial, outer * radius)
        foot = outer - point * (room_for(drawing.texts, label_font) if label_font else 0)
        rim = foot - pitch * len(names) - point * GAP
        dial = Dial(n, 2 * np.pi - np.clip(np.arctan(name_width / rim) + 0.05, *_WEDGE))
    name_font *= min(1, 0.9 / name_width)  # Or it would leave the Axes.
    return Rings(dial, rim, pitch, foot, outer, name_font, label_font, number_font)


def _label_font(drawing: Dendrogram, dial: Dial, outer: float) -> float:
    """The size at which labels that end `outer` points from the centre fit, or 0 for none."""
    if not drawing.texts or dial.n > MOST_LABELS:
        return 0
    length = room_for(drawing.texts, 100) / 100
    size = min(font_size(drawing.cex), _LABEL_SHARE * outer / max(length, 1))
    if drawing.cex is not None:
        return size
    share = dial.sweep / dial.n / (LINE_HEIGHT * lines_in(drawing.texts))
    size = min(size, share * outer / (1 + share * length))
    return size if size >= SMALLEST_FONT else 0
