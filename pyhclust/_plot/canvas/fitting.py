"""Keep a dendrogram's text inside its Axes, and apart, at whatever size the Axes ends up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.text import Text

from pyhclust._plot.canvas.style import GAP, font_size, pixels
from pyhclust._plot.layout import spread
from pyhclust._runtime.arrays import Floats

MARGIN = 0.04  # At both ends of the height axis, as in R.
_LABEL_SHARE = 0.55  # Labels shrink rather than take more of the height axis than this.
_MOST_RESERVED = 0.8
_BOX_WIDTH = 0.66  # R's box round one leaf, in leaves,
_BOX_LINE = 1.2  # and the points of that which its lines take.


class Fitter(Artist):
    """Draws nothing. It runs before the other artists, when the size of the Axes is final.

    As in R, the labels lie inside the Axes, whose data limits are widened to hold them.
    """

    zorder = -np.inf

    def __init__(self, ax: Axes, horiz: bool, tips: Floats, cex: float | None) -> None:
        super().__init__()
        self.ax, self.horiz, self.tips, self.cex = ax, horiz, tips, cex
        self.labels: list[Text] = []
        self.has_boxes = False
        self.numbers: list[Text] = []
        self.centres: Floats = np.empty(0)
        # Which of x and y runs along the leaves, and which along the heights.
        self._across, self._up = (1, 0) if horiz else (0, 1)
        self._extent = ax.dataLim.get_points().copy()
        self._fitted_to: object = None
        self.set_in_layout(False)
        ax.add_artist(self)

    def draw(self, renderer: Any) -> None:
        if self._state() != self._fitted_to:
            self.fit(renderer)

    def fit(self, renderer: Any = None) -> None:
        self._reserve_for_legend(renderer)
        sizes = self._fit_labels(renderer)
        band = self._fit_numbers(renderer)
        self._reserve_below(sizes + band + pixels(self.ax, GAP), band)
        self._fit_axis_line()
        self._fitted_to = self._state()

    def leaf_width(self) -> float:
        """The pixels from one leaf to the next."""
        first, last = self._view(self._across)
        return float(self.ax.bbox.size[self._across] / (last - first))

    def _state(self) -> object:
        return (*self.ax.bbox.size, *self.ax.viewLim.extents)

    def _view(self, dimension: int) -> Floats:
        return np.sort(self.ax.viewLim.get_points()[:, dimension])

    def _fit_labels(self, renderer: Any) -> Floats:
        """Size the labels, and give the length of each in pixels."""
        first, last = self._view(self._across)
        for label, position in zip(self.labels, self.tips[:, 0], strict=False):
            label.set_visible(first <= position <= last)
        room = np.full(2, np.inf)
        if self.cex is None:
            pitch = self.leaf_width()
            in_a_box = max(_BOX_WIDTH * pitch - pixels(self.ax, _BOX_LINE), pitch / 2)
            room[self._across] = in_a_box if self.has_boxes else pitch
            room[self._up] = _LABEL_SHARE * self.ax.bbox.size[self._up]
        return shrink_to_fit(self.labels, font_size(self.cex), room, renderer)[:, self._up]

    def _fit_numbers(self, renderer: Any) -> float:
        """Size and spread the cluster numbers, and give the depth of their band in pixels."""
        if not self.numbers:
            return 0
        room = np.full(2, np.inf)
        room[self._across] = 0.7 * self.ax.bbox.size[self._across] / len(self.numbers)
        size = shrink_to_fit(self.numbers, font_size(), room, renderer).max(axis=0)
        gap = 1.3 * size[self._across] / self.leaf_width()
        places = spread(self.centres, gap, 0.5 + gap / 2, len(self.tips) + 0.5 - gap / 2)
        first, last = self._view(self._across)
        for number, place in zip(self.numbers, places, strict=True):
            number.set(visible=first <= place <= last, **{"xy"[self._across]: place})
        return float(size[self._up] + pixels(self.ax, GAP))

    def _reserve_for_legend(self, renderer: Any) -> None:
        """Free a column: after the last leaf or, in a horizontal tree, beyond the root."""
        legend = self.ax.get_legend()
        if legend is not None:
            width = legend.get_window_extent(renderer).width + pixels(self.ax, GAP)
            share = min(width / self.ax.bbox.width, 1 / 2)
            low, high = self._extent[:, 0]
            if self.horiz:
                low = self.ax.dataLim.x0
            self.ax.dataLim.intervalx = low, low + (high - low) / (1 - share)
        self.ax.autoscale_view()

    def _reserve_below(self, lengths: Floats, band: float) -> None:
        """Lower the limit until there are `lengths` pixels under the tips and `band` under all."""
        axis = self.ax.xaxis if self.horiz else self.ax.yaxis
        scale = axis.get_transform()
        bottom, top = scale.transform(self._view(self._up))
        top -= (top - bottom) * MARGIN / (1 + 2 * MARGIN)
        levels = np.append(self.tips[: len(lengths), 1], self._extent[0, self._up])
        if axis.get_scale() == "log":
            levels = levels.clip(min=axis.get_minpos())
        shares = np.append(lengths, band) * (1 + 2 * MARGIN) / self.ax.bbox.size[self._up]
        shares = shares.clip(max=_MOST_RESERVED)
        limits = self.ax.dataLim.get_points().copy()
        lowest = (scale.transform(levels) - shares * top) / (1 - shares)
        limits[0, self._up] = scale.inverted().transform(lowest).min()
        self.ax.dataLim.set_points(limits)
        self.ax.autoscale_view()

    def _fit_axis_line(self) -> None:
        """Unless it is part of a frame, the line starts at the first tick, above the labels."""
        line = self.ax.spines["bottom" if self.horiz else "left"]
        ticks = self.ax.get_xticks() if self.horiz else self.ax.get_yticks()
        bottom, top = self._view(self._up)
        if line.get_bounds() is not None:
            line.set_bounds(max(bottom, ticks.min(initial=top)), top)


def shrink_to_fit(texts: Sequence[Text], size: float, room: Floats, renderer: Any = None) -> Floats:
    """Give the texts one font size, at most `size`, at which each is no larger than `room`.

    Returns the width and height of each, in pixels like `room`.
    """
    if len(texts) > 1:  # Measuring is slow, and the longest text mostly decides for all.
        longest = max(texts, key=lambda text: len(text.get_text()))
        shrink_to_fit([longest], size, room, renderer)
        size = float(longest.get_fontsize())
    while True:  # Glyphs snap to pixels, so their size is not quite in proportion to the font's.
        for text in texts:
            text.set_fontsize(size)
        extents = np.array([text.get_window_extent(renderer).size for text in texts]).reshape(-1, 2)
        excess = (extents / room).max(initial=0)
        if excess <= 1 or size <= 1:
            return extents
        size = max(1, 0.97 * size / excess)
