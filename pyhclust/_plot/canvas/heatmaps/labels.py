"""Write the labels along a side of a heat map."""

import math
from typing import Any

import numpy as np
from matplotlib.axis import Axis, XAxis
from matplotlib.collections import LineCollection

from pyhclust._plot.canvas.heatmaps.ruler import LEADER, Ruler
from pyhclust._plot.canvas.style import PLAIN, font_within, outside
from pyhclust._plot.heatmaps.picture import Lettering, Side
from pyhclust._plot.layout import oriented


def label_side(axis: Axis, side: Side, ruler: Ruler, font: float) -> None:
    lines = side.order[ruler.labelled]
    texts = [side.labels.texts[line] for line in lines]
    write_along(axis, ruler.places, texts, side.labels, ruler.font, LEADER * ruler.has_leaders)
    if side.labels.colours is not None:
        for tick, colour in zip(axis.get_major_ticks(), side.labels.colours[lines], strict=True):
            tick.label1.set_color(colour)
            tick.label2.set_color(colour)
    if ruler.has_leaders:
        _draw_leaders(axis, ruler)
    axis.set_label_text(side.title, fontsize=font_within(side.title, font, ruler.length), **PLAIN)


def write_along(
    axis: Axis,
    places: Any,
    texts: list[str],
    style: Lettering,
    font: float,
    room: float = 0,
    **more: Any,
) -> None:
    """Write texts below an x axis or right of a y axis, each with its near end at its place."""
    is_below = isinstance(axis, XAxis)
    turn = math.radians(style.angle + 90 * is_below)
    along, across = style.justification
    alignment: dict[str, Any]
    if abs(math.cos(turn)) < 0.01 and np.isnan(style.justification).all():
        alignment = {"ha": "center", "va": "top"} if is_below else {"ha": "left", "va": "center"}
    else:
        along = float(math.cos(turn) < 0) if np.isnan(along) else along
        room += abs(math.sin(turn)) * font / 3  # For the corner of a slanted text.
        alignment = {
            "ha": _nearest(along, "left", "center", "right"),
            "va": _nearest(0.5 if np.isnan(across) else across, "bottom", "center", "top"),
            "rotation_mode": "anchor",
        }
    pad = room + 0.7 * style.offset * font
    axis.set_tick_params(length=0, pad=pad, left=False, bottom=False, top=False, right=False)
    if not is_below:
        axis.set_tick_params(labelleft=False, labelright=True)
    axis.set_ticks(places, texts, fontsize=font, rotation=style.angle, **alignment, **PLAIN, **more)


def _nearest(share: float, *names: str) -> str:
    return names[round(2 * min(max(share, 0), 1))]


def _draw_leaders(axis: Axis, ruler: Ruler) -> None:
    """A line from each labelled row or column to its label."""
    ax, is_below = axis.axes, isinstance(axis, XAxis)
    transform = outside(ax, ax.transData, not is_below)
    along = np.column_stack([ruler.centres[ruler.labelled], ruler.places]).repeat(2, axis=1)
    outwards = np.broadcast_to(LEADER * np.array([0, 0.25, 0.85, 1]), along.shape)
    lines = oriented(np.stack([along, outwards], axis=-1), not is_below)
    ax.add_collection(
        LineCollection(
            list(lines), colors="0.3", linewidths=0.5, transform=transform, clip_on=False
        ),
        autolim=False,
    )
