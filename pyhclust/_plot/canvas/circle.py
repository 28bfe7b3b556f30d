"""Draw a dendrogram round a circle."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from pyhclust._plot.canvas import bars
from pyhclust._plot.canvas.dial import ARC_STEP, HOLE, Dial, Rings, rings_for, wanted_radius
from pyhclust._plot.canvas.figure import new_figure
from pyhclust._plot.canvas.frame import draw_titles, make_room
from pyhclust._plot.canvas.lines import inked, line_width
from pyhclust._plot.canvas.style import (
    GAP,
    LINE_HEIGHT,
    PLAIN,
    POINTS_PER_INCH,
    font_size,
    longest,
    one_line,
    points_of,
)
from pyhclust._plot.drawings import Dendrogram
from pyhclust._plot.layout import Cut, spread, strokes_of
from pyhclust._runtime.arrays import Floats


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
    ax = _frame(ax, drawing)
    writer = _Writer(ax, float(points_of(ax).min() / 2))
    rings, gap = rings_for(drawing, writer.radius), GAP / writer.radius
    _draw_branches(writer, rings, drawing)
    for at, bar in enumerate(drawing.paint.bars):
        near = rings.rim + gap + rings.pitch * at
        far = near + bars.FILLED * rings.pitch
        _draw_ring(ax, rings.dial, bar.colours[drawing.tree.leaves], near, far)
        writer.write(
            (-gap, near + rings.pitch / 2), one_line(bar.name), rings.name_font, ha="right"
        )
    if rings.label_font:
        _write_labels(writer, rings, drawing)
    if drawing.cut is not None and rings.number_font:
        _draw_numbers(writer, rings, drawing.cut, inked(drawing.paint.group_colours))
    return ax


def _draw_branches(writer: _Writer, rings: Rings, drawing: Dendrogram) -> None:
    """Draw the branches, the cut, the classes' dots and the height scale."""
    tree, branches, cut, paint, *_ = drawing
    ax, dial, heights = writer.ax, rings.dial, branches.links[..., 1]
    low, high = heights.min(), heights.max() + (np.ptp(heights) == 0)

    def radii(points: Floats) -> Floats:
        depth = (points[..., 1] - low) / (high - low)
        return np.stack([points[..., 0], rings.rim * (1 - (1 - HOLE) * depth)], axis=-1)

    for lines, groups in strokes_of(tree, branches, paint.groups):
        colours = inked(paint.group_colours)[groups]
        _draw(
            ax,
            dial.bent(radii(lines)),
            colours,
            linewidths=drawing.line_width or line_width(tree.n),
        )
    if cut is not None and cut.height is not None and low <= cut.height <= high:
        level = radii(np.array([[[0.5, cut.height], [tree.n + 0.5, cut.height]]]))
        _draw(ax, dial.bent(level), "grey", linestyles="--", linewidths=0.8)
    if paint.classes is not None:
        x, y = dial(radii(branches.tips)).T
        ax.scatter(x, y, s=9, c=inked(paint.classes.colours), linewidths=0, zorder=2.5)
    if drawing.has_scale:
        ticks = MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high)
        marks = radii(np.column_stack([ticks, ticks]))[:, 1]
        _draw_scale(writer, rings, dict(zip(marks, ticks, strict=True)), drawing.titles.ylab)


def _frame(ax: Axes | None, drawing: Dendrogram) -> Axes:
    """A square Axes with its titles and keys."""
    paint = drawing.paint
    tracks = paint.bars if paint.classes is None else [paint.classes, *paint.bars]
    if ax is None:
        side = 2 * wanted_radius(drawing)
        keys = bars.keys_for(tracks, side, 0.9 * side)
        above = 18 + font_size(drawing.titles.cex_main or 1.2)
        below = 30 + font_size(drawing.titles.cex_lab)
        points = np.array([side + keys.width + 3 * bars.KEY_GAP, side + above + below])
        ax = new_figure(points / POINTS_PER_INCH).add_axes(
            (bars.KEY_GAP / points[0], below / points[1], *(side / points))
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


def _draw(ax: Axes, paths: list[Floats], colours: Any, **style: Any) -> None:
    lines = LineCollection(paths, colors=colours, joinstyle="miter", snap=False, **style)
    ax.add_collection(lines, autolim=False)


def _draw_scale(writer: _Writer, rings: Rings, ticks: dict[float, float], title: str) -> None:
    """Draw the height scale. `ticks` maps radii to heights; those with no room are left out."""
    point, dial, rim, size = 1 / writer.radius, rings.dial, rings.rim, rings.name_font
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
    _draw(writer.ax, [*lines, np.array([[0, HOLE * rim], [0, rim]])], "0.55", linewidths=0.6)


def _draw_ring(ax: Axes, dial: Dial, colours: Floats, near: float, far: float) -> None:
    edges, colours = bars.runs_of(colours)
    fine = np.union1d(edges, np.linspace(0.5, dial.n + 0.5, int(dial.sweep / ARC_STEP)))
    runs = np.searchsorted(edges, fine[:-1], side="right") - 1
    cells = bars.draw_cells(ax, dial(bars.grid_of(fine, near, far)), colours[runs], is_smooth=True)
    cells.set(edgecolor="face", linewidth=0.3, snap=False)  # Or seams show between the cells.


def _write_labels(writer: _Writer, rings: Rings, drawing: Dendrogram) -> None:
    """Write each label along its radius, and never upside down."""
    dial, positions = rings.dial, drawing.branches.tips[:, 0]
    places = dial(np.column_stack([positions, np.full(dial.n, rings.foot)]))
    angles, colours = np.degrees(dial.angles(positions)), inked(drawing.paint.labels)
    for place, text, angle, colour in zip(places, drawing.texts, angles, colours, strict=True):
        turned = (
            {"rotation": angle, "ha": "left"}
            if angle >= -90
            else {"rotation": angle + 180, "ha": "right"}
        )
        writer.write(place, text, rings.label_font, color=colour, rotation_mode="anchor", **turned)


def _draw_numbers(writer: _Writer, rings: Rings, cut: Cut, colours: Floats) -> None:
    """An arc for each cluster, with its number."""
    point, dial, outer, size = 1 / writer.radius, rings.dial, rings.outer, rings.number_font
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
