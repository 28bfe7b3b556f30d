"""Pearson's correlation over all rows, in R's `long double`.

Each sum runs down the rows in order, so the kernel here vectorises across pairs of columns.
"""

from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.long_double.cells import (
    PANEL,
    PRODUCT,
    accumulate,
    accumulate_product,
    new_cells,
    read,
    write,
)
from pyhclust._arithmetic.long_double.forms import (
    Number,
    difference,
    divide,
    multiply,
    to_float,
    widen,
    zero_for,
)
from pyhclust._arithmetic.moments import column_moments
from pyhclust._arithmetic.target import target_r
from pyhclust._runtime.arrays import Floats, Ints, for_kernel
from pyhclust._runtime.jit import tight_kernel
from pyhclust._tables.cor.in_turn import covariances_in_turn, is_best_in_turn, sums_in_x87
from pyhclust._tables.cor.short import MOST_ROWS, ShortTable
from pyhclust._tables.cor.tiles import (
    LEAST_HEIGHT,
    Columns,
    Correlations,
    Tile,
    in_tiles,
    normalise,
    term_cost,
)

_Y, _SLOTS = PRODUCT + 1, PRODUCT + 2
_VECTOR = 8  # A lane left over costs as much as this many do side by side.


class _Meetings(NamedTuple):
    """Column `left + i` is paired with `widths[i]` columns from `right` on, padded with zeros."""

    left: int
    right: int
    widths: Ints


def pearson(columns: Columns) -> Correlations:
    """A column with a missing or infinite value has no correlations."""
    values, r = columns.values, target_r()
    moments = column_moments(values)
    sds = moments.root if columns.y_start else np.sqrt(moments.variance)  # As in R.
    # NaN spreads in every form of arithmetic, so such a column never needs the slow one.
    is_extreme = moments.is_extreme & ~np.isnan(moments.variance)
    # The shortcut has more to compile and to prepare, which a few columns would not repay. To beat
    # an x87 it needs many on both sides, and plain doubles are quicker than any shortcut.
    count = min(columns.shape) if sums_in_x87(r) else len(sds)
    has_shortcut = r.long_bits > 53 and len(values) <= MOST_ROWS and count > PANEL
    short = ShortTable(for_kernel(values), moments, r) if has_shortcut else None
    if is_best_in_turn(columns, is_pairwise=False):
        retrace, least_height = covariances_in_turn, 1
    else:
        retrace, least_height, values = _side_by_side, LEAST_HEIGHT, for_kernel(values)

    def correlate(tile: Tile) -> Correlations:
        has_extremes = tile.holds_any(is_extreme)
        if short is None or has_extremes:
            covariances = retrace(values, moments.mean, tile, zero_for(r, is_extreme=has_extremes))
        else:
            covariances = short.covariances(tile)
        if columns.for_cov:
            return Correlations(covariances, False)
        return normalise(covariances, sds[tile.left, np.newaxis], sds[tile.right])

    return in_tiles(correlate, columns, 1.0 if has_shortcut else term_cost(r), least_height)


def _side_by_side(values: Floats, means: Floats, tile: Tile, zero: Number) -> Floats:
    widths = tile.is_wanted.sum(axis=1)
    widths += -widths % _VECTOR
    results = np.zeros(tile.is_wanted.shape)
    meetings = _Meetings(tile.left.start, tile.right.start, widths)
    cells, sums = new_cells(_SLOTS, zero), new_cells(len(widths), zero)
    _sum_products(values, means, meetings, zero, cells, sums, results)
    return results


@tight_kernel
def _sum_products(
    values: Floats,
    means: Floats,
    meetings: _Meetings,
    zero: Number,
    cells: Floats,
    sums: Floats,
    results: Floats,
) -> None:
    left, right, widths = meetings
    height, width = results.shape
    for row in range(len(values)):
        for lane in range(width):
            j = np.uint64(right + lane)
            write(cells, _Y, lane, difference(values[row, j], means[j], zero))
        for i in range(height):
            x = difference(values[row, left + i], means[left + i], zero)
            for lane in range(widths[i]):
                y = read(cells, _Y, lane, zero)
                if len(zero) == 2:  # In two loops, as in `accumulate_products`.
                    write(cells, PRODUCT, lane, multiply(x, y))
                else:
                    accumulate_product(sums, i, lane, x, y)
            if len(zero) == 2:
                for lane in range(widths[i]):
                    accumulate(sums, i, lane, read(cells, PRODUCT, lane, zero))
    degrees = widen(len(values) - 1.0, zero)
    for i in range(height):
        for lane in range(width):
            results[i, lane] = to_float(divide(read(sums, i, lane, zero), degrees))
