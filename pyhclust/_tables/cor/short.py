"""The covariances of a short table, most of them without retracing R's roundings.

R rounds each product and partial sum to its `long double`, but the covariance to a double. So it
is enough to know an interval that holds R's value and rounds to a single double. For 100 rows of
noise and 64 bits, that settles nine pairs in ten at a fraction of the cost. The rest are retraced.

Let N be the product of the two columns' norms, which bounds the sum of the products' sizes, and
M the sum of the partial sums' sizes. A rounding to 64 bits moves a number by at most 2**-64 of its
size. So R's products, sums and division by n - 1 move the exact sum S by at most
2**-64 * (N + M + |S|), where R's own values stand in M and |S|.

Here the products are added to an anchor of 4 N, so two partial sums always differ by an exact
double, and a second double collects what they lose, at most 2**-49 N in each row. With up to 2**9
rows, that gives S to 2**-80 N, and N, M and |S| to 2**-28 N. Widening the bound by a thousandth
covers both, and the roundings in the bound itself.

With 113 bits the deviations are taken exactly, and all of R's roundings come to less than
2**-100 N. Our own error then decides, and 2**-76 in place of 2**-64 covers it.
"""

from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.instructions import fma
from pyhclust._arithmetic.long_double import pairs
from pyhclust._arithmetic.long_double.cells import (
    PANEL,
    PRODUCT,
    accumulate_products,
    new_cells,
    read,
    write,
)
from pyhclust._arithmetic.long_double.forms import Number, add, divide, to_float, widen, zero_for
from pyhclust._arithmetic.moments import Moments
from pyhclust._arithmetic.target import Target
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import padded
from pyhclust._runtime.jit import inline, kernel
from pyhclust._tables.cor.tiles import Tile

MOST_ROWS = 2**9

_RADIUS = {64: 1.001 * 2.0**-64, 113: 2.0**-76}
_ROWS_AT_ONCE = 4
# Where `_bound` keeps its numbers for each pair: in one array, so that the loop vectorises.
_ANCHOR, _HIGH, _LOW, _SIZES, _END = range(0, 5 * PANEL, PANEL)
_X, _Y, _SUM, _SLOTS = range(PRODUCT + 1, PRODUCT + 5)


class _CentredColumns(NamedTuple):
    """The left or right columns of a tile. `deviations` is by row, half of a pair, and column."""

    deviations: Floats
    norms: Floats


class ShortTable:
    """A table, prepared for this shortcut. A tile's values must be in range for `pairs`."""

    def __init__(self, values: Floats, moments: Moments, r: Target) -> None:
        self._zero, self._radius = zero_for(r, is_extreme=False), _RADIUS[r.long_bits]
        rows, count = values.shape
        self._degrees = rows - 1.0
        with np.errstate(over="ignore"):
            self._norms = moments.root * np.sqrt(self._degrees)
        self._deviations = np.zeros((rows + -rows % _ROWS_AT_ONCE, 2, count))
        _deviate(values, moments.mean, self._zero, self._deviations)

    def covariances(self, tile: Tile) -> Floats:
        x, y = self._deviations[:, :, tile.left].copy(), self._deviations[:, :, tile.right].copy()
        x_norms, y_norms = self._norms[tile.left], self._norms[tile.right]
        lower, upper = np.empty((2, *tile.is_wanted.shape))
        sides = _CentredColumns(x, x_norms), _CentredColumns(y, y_norms)
        _bound(sides, self._degrees, self._radius, np.empty(_END), lower, upper)

        in_doubt = np.flatnonzero((lower < upper) & tile.is_wanted)
        left, right = np.divmod(np.resize(in_doubt, padded(len(in_doubt))), len(y_norms))
        retraced = np.empty(len(left))
        cells = new_cells(_SLOTS, self._zero)
        _retrace(sides, left, right, self._degrees, self._zero, cells, retraced)
        np.put(lower, in_doubt, retraced)
        return np.asarray(lower)


@kernel
def _deviate(values: Floats, means: Floats, zero: Number, deviations: Floats) -> None:
    for row in range(len(values)):
        for j in range(len(means)):
            if len(zero) == 2:
                high, low = pairs.difference(values[row, j], means[j])
            else:
                high, low = pairs.exact_difference(values[row, j], means[j])
            deviations[row, 0, j], deviations[row, 1, j] = high, low


@kernel
def _bound(
    sides: tuple[_CentredColumns, _CentredColumns],
    degrees: float,
    unit: float,
    sums: Floats,
    lower: Floats,
    upper: Floats,
) -> None:
    (x, x_norms), (y, y_norms) = sides
    width = len(y_norms)
    for i in range(len(x_norms)):
        for j in range(width):
            norm = x_norms[i] * y_norms[j]
            sums[_ANCHOR + j] = sums[_HIGH + j] = 4.0 * norm
            sums[_LOW + j], sums[_SIZES + j] = 0.0, norm
        for top in range(0, len(x), _ROWS_AT_ONCE):
            xs = (
                (x[top, 0, i], x[top, 1, i]),
                (x[top + 1, 0, i], x[top + 1, 1, i]),
                (x[top + 2, 0, i], x[top + 2, 1, i]),
                (x[top + 3, 0, i], x[top + 3, 1, i]),
            )
            for j in range(width):
                high, low, sizes = sums[_HIGH + j], sums[_LOW + j], sums[_SIZES + j]
                for k in range(_ROWS_AT_ONCE):
                    (x_high, x_low), y_high, y_low = xs[k], y[top + k, 0, j], y[top + k, 1, j]
                    before, high = high, fma(x_high, y_high, high)
                    lost = fma(x_high, y_high, before - high)
                    low += fma(x_low, y_high, fma(x_high, y_low, lost))
                    sizes += abs(high - sums[_ANCHOR + j])
                sums[_HIGH + j], sums[_LOW + j], sums[_SIZES + j] = high, low, sizes
        for j in range(width):
            high = sums[_HIGH + j] - sums[_ANCHOR + j]
            radius = unit * (sums[_SIZES + j] + abs(high))
            quotient = high / degrees
            remainder = fma(-quotient, degrees, high) + sums[_LOW + j]
            lower[i, j] = quotient + (remainder - radius) / degrees
            upper[i, j] = quotient + (remainder + radius) / degrees


@kernel
def _retrace(
    sides: tuple[_CentredColumns, _CentredColumns],
    left: Ints,
    right: Ints,
    degrees: float,
    zero: Number,
    cells: Floats,
    results: Floats,
) -> None:
    x, y = sides[0].deviations, sides[1].deviations
    for start in range(0, len(left), PANEL):
        xs, ys = left[start : start + PANEL], right[start : start + PANEL]
        for row in range(len(x)):
            for lane in range(len(xs)):
                i, j = np.uint64(xs[lane]), np.uint64(ys[lane])
                write(cells, _X, lane, _joined(x[row, 0, i], x[row, 1, i], zero))
                write(cells, _Y, lane, _joined(y[row, 0, j], y[row, 1, j], zero))
            accumulate_products(cells, _SUM, _X, _Y, len(xs), zero)
        for lane in range(len(xs)):
            covariance = divide(read(cells, _SUM, lane, zero), widen(degrees, zero))
            results[np.uint64(start + lane)] = to_float(covariance)
            write(cells, _SUM, lane, zero)


@inline
def _joined(high: float, low: float, zero: Number) -> Number:
    return (high, low) if len(zero) == 2 else add(widen(high, zero), widen(low, zero))
