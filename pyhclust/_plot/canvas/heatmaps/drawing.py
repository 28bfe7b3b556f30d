"""Draw a heat map with its trees, tracks, labels and keys."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from pyhclust._plot.canvas.figure import new_figure
from pyhclust._plot.canvas.heatmaps.arranger import Arranger, PartAxes, Strip
from pyhclust._plot.canvas.heatmaps.cells import LEAST_RULED_CELL, paint_grid
from pyhclust._plot.canvas.heatmaps.colour_key import draw_key
from pyhclust._plot.canvas.heatmaps.labels import label_side, write_along
from pyhclust._plot.canvas.heatmaps.plan import Band, Plan, bands, make_plan
from pyhclust._plot.canvas.heatmaps.ruler import Ruler
from pyhclust._plot.canvas.lines import draw_links
from pyhclust._plot.canvas.style import PLAIN, POINTS_PER_INCH, SMALLEST_FONT, points_of
from pyhclust._plot.heatmaps.arguments import Sheet
from pyhclust._plot.heatmaps.picture import CellTexts, Lettering, Picture, Trace
from pyhclust._plot.layout import lay_out, oriented
from pyhclust._tree.tree import Hclust

_LEAST_STEP = 0.25  # Points. With shorter steps, a trace is a smear that hides the cells.


def draw_heatmap(picture: Picture, sheet: Sheet) -> tuple[Figure, Axes]:
    """Returns the figure and the Axes of the cells, where cell (i, j) is centred on (j, i)."""
    host = sheet.ax
    if host is None:
        plan = make_plan(picture, POINTS_PER_INCH * sheet.inches)
        figure: Any = new_figure(plan.size / POINTS_PER_INCH, is_shown=sheet.is_shown)
    else:
        figure = host.figure
        host.set_axis_off()
        if (engine := figure.get_layout_engine()) is not None:
            engine.execute(figure.figure)
        plan = make_plan(picture, points_of(host))

    def new_axes(**options: Any) -> Axes:
        # `tight_layout` warns of an Axes that has no cell of a grid.
        cell = (host and host.get_subplotspec()) or 111
        part: Axes = figure.add_subplot(cell, axes_class=PartAxes, **options)
        return part

    ax = new_axes(frame_on=False)
    _draw_cells(ax, picture, plan)
    strips = []
    for side, ruler, is_left in zip(
        (picture.columns, picture.rows), plan.rulers, (False, True), strict=True
    ):
        shared = {"frame_on": False, "sharey" if is_left else "sharex": ax}
        *tracks, tree = bands(side, plan.font, plan.zoom)
        if side.tree is not None and side.tree_depth:
            strips.append(Strip(new_axes(**shared), is_left, tree))
            _draw_tree(strips[-1], side.tree, ruler)
        if tracks:
            strips.append(Strip(new_axes(**shared), is_left, Band(tracks[0].near, tracks[-1].far)))
            _draw_tracks(strips[-1], picture, tracks, ruler, plan.font)
    key = None
    if picture.key is not None:
        draw_key(key := new_axes(), picture.key, picture, plan)
    if plan.legends is not None:
        plan.legends.box.set_figure(figure)
        figure.add_artist(plan.legends.box)

    columns, rows = plan.rulers
    ax.set(xlim=columns.limits, ylim=rows.limits[:: -1 if picture.is_top_down else 1])
    ax.yaxis.set_label_position("right")
    label_side(ax.xaxis, picture.columns, columns, plan.font)
    label_side(ax.yaxis, picture.rows, rows, plan.font)
    ax.set_title(picture.main, fontsize=plan.title_font, fontweight="bold", y=1, **PLAIN)
    Arranger(host, ax, strips, key, plan)
    figure.sca(ax)
    return figure.figure, ax


def _draw_cells(ax: Axes, picture: Picture, plan: Plan) -> None:
    columns, rows = plan.rulers
    ax.grid(False)
    colours = np.vstack([picture.shades.colours, picture.shades.missing])
    paint_grid(ax, picture.codes, colours, columns, rows, picture.border)
    for boxes, colour in picture.covers:
        corners = boxes[:, [[0, 2], [1, 2], [1, 3], [0, 3]]]
        ax.add_collection(
            PolyCollection(list(corners), color=colour, linewidths=0.75), autolim=False
        )
    for trace in picture.traces:
        along, across = (columns, rows) if trace.is_of_rows else (rows, columns)
        if across.cell >= LEAST_RULED_CELL and along.cell >= _LEAST_STEP:
            _draw_trace(ax, trace, picture.is_top_down)
    if picture.notes is not None and plan.note_font >= SMALLEST_FONT:
        _write_notes(ax, picture.notes, plan)


def _draw_trace(ax: Axes, trace: Trace, is_top_down: bool) -> None:
    """A greater value lies further right, or further up."""
    shares = trace.shares if trace.is_of_rows else trace.shares.T
    count, length = shares.shape
    sign = -1 if trace.is_of_rows and is_top_down else 1
    centres = np.arange(1, count + 1)[:, np.newaxis]
    along = np.arange(length + 1).repeat(2)[1:-1] + 0.5
    across = (centres + sign * (shares - 0.5)).repeat(2, axis=1)
    steps = np.stack(np.broadcast_arrays(along, across), axis=-1)
    guides = (centres + sign * (trace.guides - 0.5)).reshape(-1, 1)
    rules = np.stack(np.broadcast_arrays(along[[0, -1]], guides), axis=-1)
    for lines, colour, style in (rules, trace.guide_colour, "--"), (steps, trace.colour, "-"):
        paths = list(oriented(lines, not trace.is_of_rows))
        ax.add_collection(
            LineCollection(paths, colors=[colour], linestyles=style, linewidths=0.7), autolim=False
        )


def _write_notes(ax: Axes, notes: CellTexts, plan: Plan) -> None:
    columns, rows = plan.rulers
    style = {"ha": "center", "va": "center", "clip_on": True, "in_layout": False, **PLAIN}
    for row, column in np.argwhere(notes.texts != ""):
        x, y = columns.centres[column], rows.centres[row]
        text, colour = notes.texts[row, column], notes.colours[row, column]
        ax.text(x, y, text, color=colour, fontsize=plan.note_font, **style)


def _draw_tree(strip: Strip, tree: Hclust, ruler: Ruler) -> None:
    ax, is_left, _ = strip
    links = lay_out(tree, hang=-1).links
    links[..., 0] = np.interp(links[..., 0], np.arange(1, tree.n + 1), ruler.centres)
    draw_links(ax, oriented(links, is_left), min(max(ruler.cell / 6, 0.35), 0.9))
    low, high = links[..., 1].min(), links[..., 1].max()
    high += 0.03 * (high - low) or 1
    ax.set(**{"xlim": (high, low)} if is_left else {"ylim": (low, high)})
    ax.set_axis_off()


def _draw_tracks(
    strip: Strip, picture: Picture, tracks: list[Band], ruler: Ruler, font: float
) -> None:
    ax, is_left, band = strip
    side = picture.rows if is_left else picture.columns
    nears = np.array([track.near - band.near for track in tracks])
    centres = 1 + nears / (tracks[0].far - tracks[0].near)
    outwards = Ruler(band.far - band.near, centres, font, np.arange(len(tracks)), centres)
    colours = np.vstack([track.colours[side.order] for track in side.tracks])
    codes = np.arange(len(colours)).reshape(len(tracks), -1)
    ax.grid(False)
    if is_left:
        paint_grid(ax, codes.T, colours, outwards, ruler, picture.border)
        ax.set_xlim(outwards.limits[::-1])
    else:
        paint_grid(ax, codes, colours, ruler, outwards, picture.border)
        ax.set_ylim(outwards.limits)
    along, across = (ax.yaxis, ax.xaxis) if is_left else (ax.xaxis, ax.yaxis)
    along.set_visible(False)
    across.set_visible(side.names_tracks)
    # Below, the names run beside the columns' labels, so that they cannot cross them.
    angle = (picture.columns.labels.angle % 360 or 270) if is_left else 0
    size = font * abs(np.sin(np.radians(angle))) if is_left else font
    names = [track.name for track in side.tracks]
    write_along(across, centres, names, Lettering(names, angle=angle), size, fontweight="bold")
