"""Measure one side of a heat map, in points, and decide where its lines and labels go."""

import math
from typing import NamedTuple

import numpy as np

from pyhclust._plot.canvas.style import LINE_HEIGHT, lines_in, room_for
from pyhclust._plot.heatmaps.picture import Side
from pyhclust._plot.layout import spread
from pyhclust._runtime.arrays import Floats, Ints

LEADER = 12  # The length of the line to a label that has been moved.

_GAP = 4
_SHORTEST, _USUAL, _LARGEST_CELL = 140, 324, 54
_ROOMY = 576  # Labels shrink before the cells grow past this,
_LONGEST, _LONGEST_IF_ASKED = 1152, 3600  # and they grow no further, for any or for sized labels.
_CROWDED = 504
_SMALL_FONT = 0.6  # Of the picture's.
_LEAST_FONT = 3.5
_TIGHT_LINE, _FURTHER_LINE = 1.17, 1.45  # In font sizes.
_SAMPLE_SPACING = 1.7  # Labels that are only a sample stand apart, so that they look like one.


class Ruler(NamedTuple):
    """Cells are 1 wide, and the first is centred on 1. Gaps move the later ones along."""

    length: float
    centres: Floats
    font: float
    labelled: Ints  # The lines whose labels are drawn, counted along the axis,
    places: Floats  # and where those stand.

    @property
    def limits(self) -> tuple[float, float]:
        return 0.5, self.centres[-1] + 0.5

    @property
    def cell(self) -> float:
        return float(self.length / self.centres[-1])

    @property
    def blocks(self) -> list[slice]:
        """The runs of lines between gaps."""
        starts = [0, *np.flatnonzero(np.diff(self.centres) > 1 + 1e-9) + 1]
        return list(map(slice, starts, [*starts[1:], len(self.centres)]))

    @property
    def has_leaders(self) -> bool:
        return not np.array_equal(self.places, self.centres[self.labelled])


class Gauge:
    """What the labels of a side need. `outwards` is the angle that points away from the cells.

    They reach `depth` from the cells, which is at most `deepest`, and `overhang` along them.
    """

    def __init__(self, side: Side, outwards: float, font: float, deepest: float) -> None:
        self.side, self.n = side, len(side.order)
        texts = side.labels.texts
        self._named = np.flatnonzero([bool(texts[line]) for line in side.order] if texts else [])
        self._gaps = np.array([at for at in side.gaps if 0 < at < self.n], np.int64)
        # These are in font sizes.
        width = room_for(texts, 10) / 10
        height = (lines_in(texts) - 1) * _FURTHER_LINE + _TIGHT_LINE
        turn = math.radians(side.labels.angle - outwards)
        along, across = max(abs(math.sin(turn)), 1e-9), max(abs(math.cos(turn)), 1e-9)
        self._pitch = min(height / across, (width + 0.5) / along) if width else 0
        depth = width * across + height * along + side.labels.offset if width else 0

        share = _ROOMY / max(1, self._loose_pitch * len(self._named) * font)
        font *= side.labels.scale or min(max(share, _SMALL_FONT), 1)
        self.font = float(np.fmin(font, deepest / max(depth, 1)))
        self.has_slant = along > 0.01
        self.depth = depth * self.font
        self.overhang = width * along * self.font if across > 0.01 else 0

    @property
    def _loose_pitch(self) -> float:
        return self._pitch * LINE_HEIGHT / _TIGHT_LINE

    def length_for(self, cell: float) -> float:
        return self.n * cell + _GAP * len(self._gaps)

    def natural_length(self, least_cell: float) -> float:
        """The length of the cells in a figure that may have any size."""
        usual = min(max(self.n * _LARGEST_CELL, _SHORTEST), _USUAL)
        needed = self.length_for(self._loose_pitch * self.font)
        if needed > (_LONGEST if self.side.labels.scale is None else _LONGEST_IF_ASKED):
            needed = _CROWDED
        return max(
            usual,
            needed,
            min(self.n, _CROWDED),
            min(self.length_for(least_cell), _LONGEST_IF_ASKED),
        )

    def ruler(self, length: float, zoom: float) -> Ruler:
        """All labels if they fit and can be read, and otherwise as many as fit at their size."""
        gap = min(_GAP, length / 3 / max(1, len(self._gaps)))
        cell = (length - gap * len(self._gaps)) / self.n
        opened = np.bincount(self._gaps, minlength=self.n).cumsum()
        centres = np.arange(1.0, self.n + 1) + opened * gap / cell
        font, named = self.font * zoom, self._named
        closest = cell * np.diff(centres[named]).min(initial=self.n)
        fitting = closest / self._pitch if self._pitch else font
        pitch = self._loose_pitch * font / cell
        if fitting < font and len(named) * pitch <= self.n:  # The user has picked out a few lines.
            places = spread(centres[named], pitch, 0.5 + pitch / 2, centres[-1] + 0.5 - pitch / 2)
            return Ruler(length, centres, font, named, places)
        if fitting >= min(font, _LEAST_FONT):
            return Ruler(length, centres, min(font, fitting), named, centres[named])
        kept, free = [], 0.5 + pitch / 2
        for line in named:
            if centres[line] >= free:
                kept.append(line)
                free = centres[line] + _SAMPLE_SPACING * pitch
        named = np.array(kept, np.int64)
        return Ruler(length, centres, font, named, centres[named])
