"""Draw the colour key of a heat map."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.image import PcolorImage
from matplotlib.ticker import Formatter, MaxNLocator

from pyhclust._plot.canvas.heatmaps.plan import BAR, Plan
from pyhclust._plot.canvas.style import PLAIN, font_within, longest
from pyhclust._plot.heatmaps.picture import ColourKey, Picture, Shades
from pyhclust._runtime.arrays import Floats

_MOST_INTERVALS = 8


def draw_key(ax: Axes, key: ColourKey, picture: Picture, plan: Plan) -> None:
    edges, colours = _intervals(picture.shades, key)
    low, high = edges[[0, -1]]
    ax.grid(False)
    axis: Axis
    if key.corner is None:
        font, axis, length = plan.font, ax.yaxis, plan.zoom * BAR[1]
        _fill(ax, [0, 1], edges, colours[:, np.newaxis])
        ax.set_frame_on(False)
        ax.xaxis.set_visible(False)
        ax.yaxis.tick_right()
        ax.yaxis.set_label_position("right")
        ticks, texts = _round_ticks(low, high, _MOST_INTERVALS)
    else:
        font, axis = 0.8 * plan.font, ax.xaxis
        length = plan.corner[0] - _draw_curve(ax, key, picture, font) - 3 * font
        _fill(ax, edges, ax.get_ylim(), colours[np.newaxis])
        size = font_within(key.title, font, length + 2 * font)
        ax.set_title(key.title, fontsize=size, fontweight="bold", pad=0.4 * font, y=1, **PLAIN)
        ticks, texts = _level_ticks(low, high, font, length)
    if key.ticks is not None and key.tick_labels is not None:
        inside = np.flatnonzero((key.ticks >= low) & (key.ticks <= high))
        ticks, texts = key.ticks[inside], [key.tick_labels[at] for at in inside]
    ax.tick_params(labelsize=font, length=font / 4, pad=font / 4, width=0.6)
    axis.set_ticks(ticks, texts, **PLAIN)
    axis.set_label_text(
        key.label, fontsize=font_within(key.label, font, length + 2 * font), **PLAIN
    )
    ax.xaxis.labelpad = ax.yaxis.labelpad = font / 3


def _fill(ax: Axes, xs: Any, ys: Any, colours: Floats) -> None:
    ax.add_image(PcolorImage(ax, xs, ys, colours, extent=(xs[0], xs[-1], ys[0], ys[-1])))
    ax.set(xlim=(xs[0], xs[-1]), ylim=(ys[0], ys[-1]))


def _round_ticks(low: float, high: float, count: int) -> tuple[Floats, list[str]]:
    """Round ticks for at most `count` intervals, and their texts, which have no common offset."""
    ticks = np.asarray(MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(low, high))
    step = ticks[1] - ticks[0]
    ticks[abs(ticks) < step / 1e6] = 0
    ticks = ticks[(ticks >= low - step / 1e6) & (ticks <= high + step / 1e6)]
    texts = [f"{tick:.13g}" for tick in ticks]
    if step >= 1e5:
        texts = [np.format_float_scientific(tick, 6, trim="-") if tick else "0" for tick in ticks]
    return ticks.clip(low, high), list(map(Formatter.fix_minus, texts))


def _level_ticks(low: float, high: float, font: float, length: float) -> tuple[Floats, list[str]]:
    """As many round ticks as can stand side by side in `length` points, and 0 among them."""
    ticks, texts = _round_ticks(low, high, _MOST_INTERVALS)
    spacing = length * (ticks[1] - ticks[0]) / (high - low)
    stride = math.ceil((longest(texts, font) + font / 2) / spacing)
    kept = slice(abs(ticks).argmin() % stride, None, stride)
    return ticks[kept], texts[kept]


def _intervals(shades: Shades, key: ColourKey) -> tuple[Floats, Floats]:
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


def _draw_curve(ax: Axes, key: ColourKey, picture: Picture, font: float) -> float:
    """The distribution, and the traces' guides. Returns the points that its scale takes."""
    low, high = picture.shades.breaks[[0, -1]]
    for trace in picture.traces:
        for guide in trace.guides:
            ax.axvline(
                low + guide * (high - low), color=trace.guide_colour, linestyle="--", linewidth=0.7
            )
    if key.curve is None:
        ax.yaxis.set_visible(False)
        return 0
    top = 1.05 * float(key.curve.points[:, 1].max()) or 1
    ax.plot(*key.curve.points.T, color=key.curve.colour, linewidth=0.9)
    ax.set_ylim(0, top)
    ticks, texts = _round_ticks(0, top, 4)
    ax.set_yticks(ticks[1:], texts[1:])  # A 0 would touch the first of the values.
    ax.set_ylabel(key.curve.name, fontsize=font_within(key.curve.name, font, 8 * font), **PLAIN)
    return longest(texts, font) + 2 * font
