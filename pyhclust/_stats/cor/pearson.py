"""Pearson's correlation over all rows, in R's 80-bit arithmetic.

Each sum runs down the rows in order, so the kernel vectorises across pairs of columns.
"""

import numpy as np

from pyhclust._arithmetic.lanes import (
    LANES,
    Number,
    accumulate,
    divide,
    find_extremes,
    load,
    multiply,
    new_cells,
    store,
    subtract,
    to_float,
    widen,
    zero_for,
)
from pyhclust._arithmetic.moments import PAIR_LIMIT, column_moments
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import kernel
from pyhclust._stats.cor.short import MOST_ROWS, ShortTable
from pyhclust._stats.cor.tiles import VECTOR, Columns, Correlations, Tile, in_tiles, normalise

_Y, _PRODUCT, _SLOTS = range(3)


def pearson(columns: Columns) -> Correlations:
    """A column with a missing or infinite value has no correlations."""
    values, moments = columns.values, column_moments(columns.values)
    sds = moments.root if columns.y_start else np.sqrt(moments.variance)
    # NaN spreads in either form of arithmetic, so such a column never needs the slow one.
    is_extreme = find_extremes(values, PAIR_LIMIT).any(axis=0) & ~np.isnan(moments.mean)
    # The shortcut has more to compile and to prepare, which a few columns would not repay.
    has_shortcut = len(values) <= MOST_ROWS and len(sds) > LANES
    short = ShortTable(values, moments) if has_shortcut else None

    def correlate(tile: Tile) -> Correlations:
        extremes = np.append(is_extreme[tile.left], is_extreme[tile.right])
        if short is None or extremes.any():
            covariances = _covariances(values, moments.mean, tile, zero_for(extremes))
        else:
            covariances = short.covariances(tile)
        return normalise(covariances, sds[tile.left, np.newaxis], sds[tile.right])

    return in_tiles(correlate, columns, 1.0)


def _covariances(values: Floats, means: Floats, tile: Tile, zero: Number) -> Floats:
    widths = tile.is_wanted.sum(axis=1)
    widths += -widths % VECTOR
    results, cells, sums = np.zeros(tile.is_wanted.shape), new_cells(_SLOTS), new_cells(len(widths))
    _sum_products(
        values, means, tile.left.start, tile.right.start, widths, zero, cells, sums, results
    )
    return results


@kernel
def _sum_products(
    values: Floats,
    means: Floats,
    left: int,
    right: int,
    widths: Ints,
    zero: Number,
    cells: Floats,
    sums: Floats,
    results: Floats,
) -> None:
    """Column `left + i` meets `widths[i]` columns from `right` on; any past the tile are zero."""
    height, width = results.shape
    for row in range(len(values)):
        for lane in range(width):
            j = np.uint64(right + lane)
            store(cells, _Y, lane, subtract(widen(values[row, j], zero), widen(means[j], zero)))
        for i in range(height):
            x = subtract(widen(values[row, left + i], zero), widen(means[left + i], zero))
            for lane in range(widths[i]):
                store(cells, _PRODUCT, lane, multiply(x, load(cells, _Y, lane, zero)))
            for lane in range(widths[i]):
                accumulate(sums, i, lane, load(cells, _PRODUCT, lane, zero))
    degrees = widen(len(values) - 1.0, zero)
    for i in range(height):
        for lane in range(width):
            results[i, lane] = to_float(divide(load(sums, i, lane, zero), degrees))
