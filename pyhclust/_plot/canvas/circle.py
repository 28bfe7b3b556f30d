"""Draw a dendrogram round a circle of radius 1, clockwise from the top.

From the centre out come the tree, the colour bars, the labels and the numbers of the clusters. A
wedge before the first leaf is left open for the height scale and the names of the bars.
"""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from pyhclust._plot.canvas import bars
from pyhclust._plot.canvas.figure import new_figure
from pyhclust._plot.canvas.frame import draw_titles, make_room
from pyhclust._plot.canvas.lines import inked, line_width
from pyhclust._plot.canvas.style import (
    GAP,
    LINE_HEIGHT,
    PLAIN,
    POINTS_PER_INCH,
    SMALLEST_FONT,
    font_size,
    label_size,
    lines_in,
    longest,
    one_line,
    points_of,
    room_for,
)
from pyhclust._plot.canvas.tree import MOST_LABELS, MOST_NUMBERS
from pyhclust._plot.drawings import Dendrogram
from pyhclust._plot.layout import Cut, spread, strokes_of
from pyhclust._runtime.arrays import Floats

_ARC_STEP = np.radians(1.5)
_WEDGE = np.radians([14, 90])  # At least and at most.
_HOLE = 0.06  # The root's share of the tree's radius.
# The most of the radius that the labels, and the bars, may take.
_LABEL_SHARE, _BAR_SHARE = 0.36, 0.24
_RADIUS, _CROWDED_RADIUS, _LARGEST_RADIUS = 200, 280, 860  # In points, for a new figure.


class _Dial(NamedTuple):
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
        counts = 1 + (np.abs(moves[:, 0]) / self.n * self.sweep // _ARC_STEP).astype(np.int64)
        ends = np.cumsum(counts)
        shares = (np.arange(ends[-1]) - (ends - counts).repeat(counts)) / counts.repeat(counts)
        traced = points.repeat(counts, axis=0) + moves.repeat(counts, axis=0) * shares[:, None]
        return np.split(self(traced), ends[lines.shape[1] - 1 : -1 : lines.shape[1]])


class _Writer(Artist):
    """Draws nothing. It shrinks the texts with the Axes, if that ends up smaller than planned."""

    zorder = -np.inf

    def __init__(self, ax: Axes, radius: float) -> None:
        super().__init__()
        self.ax, self.radius = ax, radius
        self._sizes: dict[Text, float] = {}
        self.set_in_layout(False)
        ax.add_artist(self)

    def write(self, place: Any, text: str, size: float, **style: Any) -> None:
        style = {"va": "center", "in_layout": False, **PLAIN, **style}
        self._sizes[self.ax.text(place[0], place[1], text, size=size, **style)] = size

    def draw(self, renderer: Any) -> None:
        scale = min(1, points_of(self.ax).min() / 2 / self.radius)
        for text, size in self._sizes.items():
            text.set_fontsize(max(1, scale * size))


def draw_circle(ax: Axes | None, drawing: Dendrogram) -> Axes:
    paint, cut, n = drawing.paint, drawing.cut, drawing.tree.n
    ax = _frame(ax, drawing)
    writer = _Writer(ax, radius := float(points_of(ax).min() / 2))
    point = 1 / radius

    has_numbers = cut is not None and len(cut.numbers) <= MOST_NUMBERS
    number_size = min(font_size(), radius / 15)
    outer = 1 - point * (1 + has_numbers * (2 * number_size + 3 * GAP))
    pitch = min(bars.PITCH * point, _BAR_SHARE / max(len(paint.bars), 1), 0.05)
    name_size = min(font_size(0.8), radius / 20, 0.7 * pitch * radius)
    names = [one_line(bar.name) for bar in paint.bars]
    name_width = point * (longest([*names, f"{drawing.titles.ylab} 0.0"], name_size) + 2 * GAP)

    # The wedge takes room from the labels, which decide how wide the wedge must be.
    dial = _Dial(n, 2 * np.pi - _WEDGE[0])
    for _ in range(2):
        size = _label_font(drawing, dial, outer * radius)
        foot = outer - point * (room_for(drawing.texts, size) if size else 0)
        rim = foot - pitch * len(names) - point * GAP
        dial = _Dial(n, 2 * np.pi - np.clip(np.arctan(name_width / rim) + 0.05, *_WEDGE))
    name_size *= min(1, 0.9 / name_width)

    heights = drawing.branches.links[..., 1]
    low, high = heights.min(), heights.max() if np.ptp(heights) else heights.max() + 1

    def radii(points: Floats) -> Floats:
        depth = (points[..., 1] - low) / (high - low)
        return np.stack([points[..., 0], rim * (1 - (1 - _HOLE) * depth)], axis=-1)

    for lines, groups in strokes_of(drawing.tree, drawing.branches, paint.groups):
        colours = inked(paint.group_colours)[groups]
        _draw(ax, dial.bent(radii(lines)), colours, linewidths=line_width(n))
    if cut is not None and cut.height is not None and low <= cut.height <= high:
        level = radii(np.array([[[0.5, cut.height], [n + 0.5, cut.height]]]))
        _draw(ax, dial.bent(level), "grey", linestyles="--", linewidths=0.8)
    tips = drawing.branches.tips
    if paint.classes is not None:
        x, y = dial(radii(tips)).T
        ax.scatter(x, y, s=9, c=inked(paint.classes.colours), linewidths=0, zorder=2.5)
    if drawing.has_scale:
        ticks = MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high)
        marks = radii(np.column_stack([ticks, ticks]))[:, 1]
        _draw_scale(writer, dial, dict(zip(marks, ticks, strict=True)), rim, name_size, drawing)
    for at, (name, bar) in enumerate(zip(names, paint.bars, strict=True)):
        near = rim + point * GAP + pitch * at
        _draw_ring(ax, dial, bar.colours[drawing.tree.leaves], near, near + bars.FILLED * pitch)
        writer.write((-point * GAP, near + 0.5 * pitch), name, name_size, ha="right")
    if size:
        _write_labels(writer, dial, drawing, foot, size)
    if cut is not None and has_numbers:
        _draw_numbers(writer, dial, cut, inked(paint.group_colours), outer, number_size)
    return ax


def _frame(ax: Axes | None, drawing: Dendrogram) -> Axes:
    """A square Axes with its titles and keys."""
    paint = drawing.paint
    tracks = paint.bars if paint.classes is None else [paint.classes, *paint.bars]
    if ax is None:
        side = 2 * _wanted_radius(drawing)
        keys = bars.keys_for(tracks, side, 0.9 * side)
        points = np.array([side + keys.width + 3 * bars.KEY_GAP, side + 70])
        ax = new_figure(points / POINTS_PER_INCH).add_axes(
            (bars.KEY_GAP / points[0], 40 / points[1], *(side / points))
        )
    else:
        width, height = points_of(ax)
        keys = bars.keys_for(tracks, width / 4, 0.9 * min(height, 3 * width / 4))
    ax.set(
        xlim=(-1, 1), ylim=(-1, 1), xticks=[], yticks=[], aspect="equal", frame_on=drawing.has_frame
    )
    draw_titles(ax, False, drawing.titles._replace(ylab=""))
    bars.place_keys(ax, keys, 0)
    ax.apply_aspect()
    make_room(ax, has_keys=keys.width > 0)
    ax.apply_aspect()
    return ax


def _wanted_radius(drawing: Dendrogram) -> float:
    texts, size = drawing.texts, label_size(drawing.texts, drawing.cex)
    rings = bars.PITCH * len(drawing.paint.bars)
    foot = len(texts) * lines_in(texts) * LINE_HEIGHT * size / (0.9 * 2 * np.pi)
    length = min(room_for(texts, size), _LARGEST_RADIUS / 3)
    wanted = max(foot, length / _LABEL_SHARE - length, 160 + rings) + length + 30
    if wanted > _LARGEST_RADIUS or (not texts and drawing.tree.n > 100):
        return _CROWDED_RADIUS + rings
    return max(wanted, _RADIUS)


def _label_font(drawing: Dendrogram, dial: _Dial, outer: float) -> float:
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


def _draw(ax: Axes, paths: list[Floats], colours: Any, **style: Any) -> None:
    lines = LineCollection(paths, colors=colours, joinstyle="miter", snap=False, **style)
    ax.add_collection(lines, autolim=False)


def _draw_scale(
    writer: _Writer,
    dial: _Dial,
    ticks: dict[float, float],
    rim: float,
    size: float,
    drawing: Dendrogram,
) -> None:
    """`ticks` has a height for each radius. Those with no room in the wedge are left out."""
    point, title = 1 / writer.radius, drawing.titles.ylab
    slope = np.tan(min(2 * np.pi - dial.sweep, 1.5))
    marks: list[float] = []
    for radius, height in ticks.items():
        text = f"{title} {height:.6g}".strip() if not marks else f"{height:.6g}"
        top = marks[-1] - point * LINE_HEIGHT * size if marks else rim * (1 + 1e-9)
        needed = point * (longest([text], size) + 2 * GAP) / slope
        if 0 < radius <= top and (needed <= radius or not marks):
            marks.append(radius)
            writer.write((-2 * GAP * point, radius), text, size, ha="right", va="top")
    lines = [np.array([[-GAP * point, radius], [0, radius]]) for radius in marks]
    _draw(writer.ax, [*lines, np.array([[0, _HOLE * rim], [0, rim]])], "0.55", linewidths=0.6)


def _draw_ring(ax: Axes, dial: _Dial, colours: Floats, near: float, far: float) -> None:
    edges, colours = bars.runs_of(colours)
    fine = np.union1d(edges, np.linspace(0.5, dial.n + 0.5, int(dial.sweep / _ARC_STEP)))
    runs = np.searchsorted(edges, fine[:-1], side="right") - 1
    cells = bars.draw_cells(ax, dial(bars.grid_of(fine, near, far)), colours[runs], is_smooth=True)
    cells.set(edgecolor="face", linewidth=0.3, snap=False)  # Or seams show between the cells.


def _write_labels(
    writer: _Writer, dial: _Dial, drawing: Dendrogram, foot: float, size: float
) -> None:
    """Along their radii, and never upside down."""
    positions = drawing.branches.tips[:, 0]
    places = dial(np.column_stack([positions, np.full(dial.n, foot)]))
    angles, colours = np.degrees(dial.angles(positions)), inked(drawing.paint.labels)
    for place, text, angle, colour in zip(places, drawing.texts, angles, colours, strict=True):
        turned = (
            {"rotation": angle, "ha": "left"}
            if angle >= -90
            else {"rotation": angle + 180, "ha": "right"}
        )
        writer.write(place, text, size, color=colour, rotation_mode="anchor", **turned)


def _draw_numbers(
    writer: _Writer, dial: _Dial, cut: Cut, colours: Floats, outer: float, size: float
) -> None:
    point = 1 / writer.radius
    ends = cut.spans + np.array([-0.4, 0.4])
    arcs = np.stack([ends, np.full_like(ends, outer + 2 * GAP * point)], axis=-1)
    _draw(writer.ax, dial.bent(arcs), colours[cut.numbers], linewidths=min(3, size / 3))
    radius = outer + point * (3 * GAP + size)
    leaves_a_point = dial.n / dial.sweep / radius * point
    size = min(size, dial.n / leaves_a_point / 2.2 / len(cut.numbers))
    gap = 2.1 * size * leaves_a_point
    positions = spread(ends.mean(axis=1), gap, 0.5, dial.n + 0.5)
    for position, number in zip(positions, cut.numbers, strict=True):
        place = dial(np.array([position, radius]))
        writer.write(place, str(number), size, color=colours[number], ha="center", weight="bold")
