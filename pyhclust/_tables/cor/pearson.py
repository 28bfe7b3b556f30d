"""Pearson's correlation over all rows, in R's 80-bit arithmetic.

Each sum runs down the rows in order, so the kernel vectorises across pairs of columns.
"""

import numpy as np

from pyhclust._arithmetic.long_double.cells import PANEL, accumulate, new_cells, read, write
from pyhclust._arithmetic.long_double.forms import (
    Number,
    difference,
    divide,
    multiply,
    to_float,
    widen,
    zero_for,
)
from pyhclust._arithmetic.moments import column_moments, extreme_columns
from pyhclust._runtime.arrays import Floats, Ints, for_kernel
from pyhclust._runtime.jit import kernel
from pyhclust._tables.cor.short import MOST_ROWS, ShortTable
from pyhclust._tables.cor.tiles import (
    Columns,
    Correlations,
    Tile,
    in_tiles,
    normalise,
    standard_deviations,
)

_Y, _PRODUCT, _SLOTS = range(3)
_VECTOR = 8  # A lane left over costs as much as this many do side by side.


def pearson(columns: Columns) -> Correlations:
    """A column with a missing or infinite value has no correlations."""
    values = for_kernel(columns.values)
    moments = column_moments(values)
    sds = standard_deviations(moments, columns)
    # NaN spreads in either form of arithmetic, so such a column never needs the slow one.
    is_extreme = extreme_columns(columns.values) & ~np.isnan(moments.mean)
    # The shortcut has more to compile and to prepare, which a few columns would not repay.
    has_shortcut = len(values) <= MOST_ROWS and len(sds) > PANEL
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
    widths += -widths % _VECTOR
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
            write(cells, _Y, lane, difference(values[row, j], means[j], zero))
        for i in range(height):
            x = difference(values[row, left + i], means[left + i], zero)
            for lane in range(widths[i]):
                write(cells, _PRODUCT, lane, multiply(x, read(cells, _Y, lane, zero)))
            for lane in range(widths[i]):
                accumulate(sums, i, lane, read(cells, _PRODUCT, lane, zero))
    degrees = widen(len(values) - 1.0, zero)
    for i in range(height):
        for lane in range(width):
            results[i, lane] = to_float(divide(read(sums, i, lane, zero), degrees))
