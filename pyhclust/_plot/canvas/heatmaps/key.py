"""Draw the colour key of a heat map."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.image import PcolorImage
from matplotlib.ticker import MaxNLocator

from pyhclust._plot.canvas.heatmaps.plan import Plan
from pyhclust._plot.canvas.style import PLAIN
from pyhclust._plot.heatmaps.picture import Key, Picture, Shades
from pyhclust._runtime.arrays import Floats

_STEPS = [1, 2, 5, 10]


def draw_key(ax: Axes, key: Key, picture: Picture, plan: Plan) -> None:
    edges, colours = _intervals(picture.shades, key)
    ax.grid(False)
    axis: Axis
    if key.corner is None:
        font, axis = plan.font, ax.yaxis
        _fill(ax, [0, 1], edges, colours[:, np.newaxis])
        ax.set_frame_on(False)
        ax.xaxis.set_visible(False)
        ax.yaxis.tick_right()
        ax.yaxis.set_label_position("right")
        axis.set_major_locator(MaxNLocator(6, steps=_STEPS))
    else:
        font, axis = 0.8 * plan.font, ax.xaxis
        _fill(ax, edges, [0, _draw_curve(ax, key, picture, font)], colours[np.newaxis])
        ax.set_title(key.title, fontsize=font, fontweight="bold", pad=0.4 * font, y=1, **PLAIN)
        _space_level_ticks(ax, plan.corner[0] / font - (3 if key.curve is None else 6))
    if key.ticks is not None and key.tick_labels is not None:
        inside = np.flatnonzero((key.ticks >= edges[0]) & (key.ticks <= edges[-1]))
        axis.set_ticks(key.ticks[inside], [key.tick_labels[at] for at in inside], **PLAIN)
    axis.set_label_text(key.label, fontsize=font, **PLAIN)
    for each in ax.xaxis, ax.yaxis:
        each.set_tick_params(labelsize=font, length=font / 4, pad=font / 4, width=0.6)
        each.get_offset_text().set_fontsize(font)
        each.labelpad = font / 3


def _fill(ax: Axes, xs: Any, ys: Any, colours: Floats) -> None:
    ax.add_image(PcolorImage(ax, xs, ys, colours, extent=(xs[0], xs[-1], ys[0], ys[-1])))
    ax.set(xlim=(xs[0], xs[-1]), ylim=(ys[0], ys[-1]))


def _space_level_ticks(ax: Axes, width: float) -> None:
    """As many round ticks as can stand side by side in a `width` of so many font sizes."""
    low, high = ax.get_xlim()
    ax.ticklabel_format(scilimits=(-3, 3))
    for count in range(6, 0, -1):
        ax.xaxis.set_major_locator(MaxNLocator(count, steps=_STEPS))
        ticks = ax.get_xticks()
        texts = ax.xaxis.get_major_formatter().format_ticks(list(ticks))
        if width * (ticks[1] - ticks[0]) / (high - low) >= 0.7 * max(map(len, texts)) + 0.4:
            break


def _intervals(shades: Shades, key: Key) -> tuple[Floats, Floats]:
    """The edges of the key's intervals, and their colours. An endless one is cut short."""
    count = len(shades.colours)
    edges = shades.breaks.copy()
    finite = edges[np.isfinite(edges)]
    low, high = (finite[0], finite[-1]) if finite.size else (0, 0)
    reach = (high - low) / max(1, len(finite) - 1) or 1
    edges = edges.clip(low - reach, high + reach)
    if key.limits is not None:
        edges[[0, -1]] = key.limits
    # As in the cells, where there are more breaks than the colours need.
    colours = np.vstack([shades.colours, shades.colours[-1], shades.missing])
    return edges, colours[np.arange(len(edges) - 1).clip(max=count + 1)]


def _draw_curve(ax: Axes, key: Key, picture: Picture, font: float) -> float:
    """The distribution, and the traces' guides. Returns the top of the panel."""
    low, high = picture.shades.breaks[[0, -1]]
    for trace in picture.traces:
        for guide in trace.guides:
            ax.axvline(
                low + guide * (high - low), color=trace.guide_colour, linestyle="--", linewidth=0.7
            )
    if key.curve is None:
        ax.yaxis.set_visible(False)
        return 1
    ax.plot(*key.curve.points.T, color=key.curve.colour, linewidth=0.9)
    ax.yaxis.set_major_locator(MaxNLocator(4, steps=_STEPS, prune="lower"))
    ax.set_ylabel(key.curve.name, fontsize=font, **PLAIN)
    return 1.05 * float(key.curve.points[:, 1].max()) or 1
