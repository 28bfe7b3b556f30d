"""Fill a matrix of correlations tile by tile, on several threads."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.long_double.cells import PANEL
from pyhclust._arithmetic.target import Target
from pyhclust._runtime.arrays import Bools, Floats, Ints
from pyhclust._runtime.threads import in_blocks

LEAST_HEIGHT, _MOST_HEIGHT = 4, 512
# In nanoseconds. Between these, a table is cut into enough tiles to keep the threads busy.
_QUICKEST_TILE, _SLOWEST_TILE, _ENOUGH_TILES = 5e5, 2e7, 32


class Columns(NamedTuple):
    """The columns of x, then those of y from `y_start` on. That is 0 if x stands for both.

    Each column is contiguous. For `cov`, every route stops short of dividing by the spreads.
    """

    values: Floats
    y_start: int
    for_cov: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of the matrix of correlations."""
        count = self.values.shape[1]
        return self.y_start or count, count - self.y_start

    @property
    def pair_count(self) -> int:
        height, width = self.shape
        return height * width if self.y_start else height * (height + 1) // 2


class Tile(NamedTuple):
    """Two runs of columns, and which of their pairs are wanted."""

    left: slice
    right: slice
    is_wanted: Bools

    def holds_any(self, is_marked: Bools) -> bool:
        """Whether one of its columns is marked."""
        return bool(is_marked[self.left].any() or is_marked[self.right].any())

    def wanted_pairs(self) -> tuple[Ints, Ints]:
        """The left and the right column of each wanted pair."""
        left, right = np.divmod(np.flatnonzero(self.is_wanted), self.is_wanted.shape[1])
        return left + self.left.start, right + self.right.start

    def spread(self, results: Floats) -> Floats:
        """The tile, from a result for each of the `wanted_pairs`."""
        values = np.zeros(self.is_wanted.shape)
        np.place(values, self.is_wanted, results)
        return values


class Correlations(NamedTuple):
    values: Floats
    met_constant: bool


def term_cost(r: Target) -> float:
    """Rough nanoseconds for adding one product to a sum."""
    return 25.0 if r.long_bits > 64 else 1.0


def in_tiles(
    correlate: Callable[[Tile], Correlations],
    columns: Columns,
    cost: float,
    least_height: int = LEAST_HEIGHT,
) -> Correlations:
    """Join the tiles that `correlate` fills, which takes about `cost` ns for each pair and row."""
    (rows, count), y_start = columns.values.shape, columns.y_start
    (height, width), is_symmetric = columns.shape, y_start == 0
    line_cost = cost * rows * min(width, PANEL)
    tile_cost = min(
        max(cost * rows * height * width / _ENOUGH_TILES, _QUICKEST_TILE), _SLOWEST_TILE
    )
    step = int(min(_MOST_HEIGHT, max(least_height, tile_cost / line_cost)))
    corners = [
        (top, first)
        for first in range(y_start, count, PANEL)
        for top in range(first if is_symmetric else 0, height, step)
    ]
    result, met_constant = np.empty((height, width)), []

    def fill(start: int, stop: int) -> None:
        for top, first in corners[start:stop]:
            left, right = (
                slice(top, min(top + step, height)),
                slice(first, min(first + PANEL, count)),
            )
            place = left, slice(first - y_start, right.stop - y_start)
            diagonal = top - first if is_symmetric else PANEL
            is_wanted = np.tri(left.stop - top, right.stop - first, diagonal, bool)
            tile = correlate(Tile(left, right, is_wanted))
            met_constant.append(tile.met_constant)
            where = bool(is_wanted.all()) or is_wanted  # Copying is faster with no mask.
            np.copyto(result[place], tile.values, where=where)
            if is_symmetric:
                np.copyto(result.T[place], tile.values, where=where)

    in_blocks(fill, len(corners), line_cost * min(step, height), "cor")
    return Correlations(result, any(met_constant))


def normalise(covariances: Floats, x_sd: Floats, y_sd: Floats) -> Correlations:
    """Correlations from covariances: R's last step, which it takes in doubles."""
    is_constant = (x_sd == 0.0) | (y_sd == 0.0)
    with np.errstate(all="ignore"):
        values = (covariances / (x_sd * y_sd)).clip(-1.0, 1.0)
    values[is_constant] = np.nan
    return Correlations(values, bool(is_constant.any()))
