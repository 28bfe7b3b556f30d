"""Correlations of resampled rows in plain doubles, with a bound on how far R's can be.

A resample is the table with a weight for each row. The columns are centred once, and gaps are
zeros. A pair's sums are those of each column, less the rows in which the other has a gap.

Take m rows, of which a pair shares n, and let g = (m + 8) 2**-53. Let T be a column's whole sum
of squares, and V that about its mean over the shared rows. The sums of squares and products are
then off by at most 2 g T, and the plain sums by 2 g sqrt(m T). So V is off by 8 g T sqrt(m / n),
and the correlation by about twice that over V, for the worse of the two columns. R's own sums are
no worse, even in doubles, except that its mean may be off by g M, where M is the column's largest
size. That adds m (g M)**2 to V, which is covered by adding m g M**2 to T.
"""

import math
from typing import NamedTuple

import numpy as np

from pyhclust._runtime.arrays import Bools, Floats, Ints
from pyhclust._runtime.buffers import aligned, padded
from pyhclust._runtime.jit import helper, tight_kernel
from pyhclust._runtime.lanes import (
    WIDTH,
    lane_numbers,
    like,
    load,
    load_strided,
    smallest,
    store,
    where,
)
from pyhclust._runtime.routine import pointer

_SAFETY = 64  # Twice what the argument needs, for its terms of higher order.
_LARGEST_ERROR = 1e-6  # Below this, V is surely positive and those terms are small.
_MODERATE = 1e60  # Within this factor of 1, sums of squares and their products stay in range.
_COUNT, _SUM, _SQUARES = range(3)


class Centred(NamedTuple):
    """`values` has whole lanes. Row `i` has gaps in `gaps[gap_starts[i] : gap_starts[i + 1]]`."""

    values: Floats
    is_kept: Bools
    gaps: Ints
    gap_starts: Ints
    reach: Floats  # Each column's largest size before centring.


class _Sums(NamedTuple):
    weights: Floats
    rows: Ints  # Those with a weight.
    panel: Floats  # Sixteen columns of these rows, times their weights.
    whole: Floats  # The count, sum and squares of each column,
    hidden: Floats  # and at `[:, i, j]`, their part for column `j` that gaps in `i` hide.


def centred(values: Floats, *, drops_incomplete: bool) -> Centred | None:
    """The table as `estimate` takes it, or None if the bound does not hold for it."""
    is_gap = np.isnan(values)
    is_kept = ~(is_gap.any(axis=1) & drops_incomplete)
    reach = np.abs(values).max(axis=0, initial=0, where=~is_gap)
    if not ((reach > 1 / _MODERATE) & (reach < _MODERATE)).all():
        return None
    n, p = values.shape
    cells = np.zeros((n, padded(p)))
    np.subtract(values, np.nanmean(values, axis=0), out=cells[:, :p], where=~is_gap)
    rows, gaps = np.nonzero(is_gap & is_kept[:, np.newaxis])
    gap_starts = np.searchsorted(rows, np.arange(n + 1))
    return Centred(cells, is_kept, gaps.copy(), gap_starts, np.pad(reach, (0, padded(p) - p)))


def estimate(
    table: Centred, samples: Ints, p: int, is_absolute: bool, matrices: Floats, errors: Floats
) -> None:
    """Fill a matrix with 1 less the correlations, and give its error, for each row of `samples`."""
    n, width = table.values.shape
    hidden = aligned(3, width, width) if len(table.gaps) else aligned(3, 0, width)
    sums = _Sums(np.empty(n), np.empty(n, np.int64), aligned(n, WIDTH), aligned(3, width), hidden)
    _estimate_all(table, samples, p, is_absolute, sums, matrices, errors)


@tight_kernel
def _estimate_all(
    table: Centred,
    samples: Ints,
    p: int,
    is_absolute: bool,
    sums: _Sums,
    matrices: Floats,
    errors: Floats,
) -> None:
    for at in range(len(samples)):
        used = _weigh(samples[at], table.is_kept, sums)
        _sum_products(table.values, sums, used, p, matrices[at])
        if len(table.gaps):
            _sum_hidden(table, sums, used)
        error = _finish(table, sums, samples.shape[1], p, is_absolute, matrices[at])
        errors[at] = error if 0.0 < error < _LARGEST_ERROR else math.inf


@helper
def _weigh(sample: Ints, is_kept: Bools, sums: _Sums) -> int:
    weights, used = sums.weights, 0
    for row in range(len(weights)):
        weights[row] = 0.0
    for row in sample:
        weights[np.uint64(row)] += 1.0
    for row in range(len(weights)):
        weights[used], sums.rows[used] = weights[row], row
        used += is_kept[row] & (weights[used] > 0.0)
    return used


@helper
def _sum_products(values: Floats, sums: _Sums, used: int, p: int, matrix: Floats) -> None:
    """Put the products of columns in `matrix`, and fill `whole`, where a gap counts as a row."""
    (weights, rows, panel, whole, _), width, stride = sums, values.shape[1], matrix.shape[1]
    zero = like(lane_numbers(), 0.0)
    for left in range(0, p, WIDTH):
        count = total = squares = zero
        for at in range(used):
            x = load(values, rows[at] * width + left)
            weighted = weights[at] * x
            store(panel, at * WIDTH, weighted)
            count, total, squares = count + weights[at], total + weighted, squares + weighted * x
        store(whole, _COUNT * width + left, count)
        store(whole, _SUM * width + left, total)
        store(whole, _SQUARES * width + left, squares)
        for top in range(0, min(left + WIDTH, p), 4):
            a = b = c = d = zero
            for at in range(used):
                y, x = load(panel, at * WIDTH), pointer(values, rows[at] * width + top)
                a, b, c, d = a + x[0] * y, b + x[1] * y, c + x[2] * y, d + x[3] * y
            store(matrix, top * stride + left, a)
            store(matrix, (top + 1) * stride + left, b)
            store(matrix, (top + 2) * stride + left, c)
            store(matrix, (top + 3) * stride + left, d)


@helper
def _sum_hidden(table: Centred, sums: _Sums, used: int) -> None:
    """Fill `sums.hidden`. Its count is of the rows in which both columns have a gap."""
    hidden, width = sums.hidden, table.values.shape[1]
    for at in range(0, hidden.size, WIDTH):
        store(hidden, at, like(lane_numbers(), 0.0))
    for at in range(used):
        row, weight = sums.rows[at], sums.weights[at]
        gaps = table.gaps[table.gap_starts[row] : table.gap_starts[row + 1]]
        for i in gaps:
            for j in gaps:
                hidden[_COUNT, np.uint64(i), np.uint64(j)] += weight
            for left in range(0, width, WIDTH):
                x = load(table.values, row * width + left)
                total, squares = (_SUM * width + i) * width, (_SQUARES * width + i) * width
                store(hidden, total + left, load(hidden, total + left) + weight * x)
                store(hidden, squares + left, load(hidden, squares + left) + weight * x * x)


@helper
def _finish(
    table: Centred, sums: _Sums, m: int, p: int, is_absolute: bool, matrix: Floats
) -> float:
    """Turn the products into distances, and return the bound. It is not positive if none holds."""
    whole, hidden, width = sums.whole, sums.hidden, table.values.shape[1]
    g = (m + 8) * 2.0**-53
    least_share = like(lane_numbers(), 1.0)  # Of V sqrt(n / m) in T, which n / m is not above.
    for i in range(p - 1):
        x_whole = whole[_SQUARES, i] + m * g * table.reach[i] * table.reach[i]
        for left in range((i + 1) // WIDTH * WIDTH, p, WIDTH):
            n, reach = load(whole, _COUNT * width + left), load(table.reach, left)
            x, xx = like(n, whole[_SUM, i]), like(n, whole[_SQUARES, i])
            y, yy = load(whole, _SUM * width + left), load(whole, _SQUARES * width + left)
            y_whole = yy + m * g * reach * reach
            if len(table.gaps):
                n = n - hidden[_COUNT, i, i] - load_strided(hidden, left * (width + 1), width + 1)
                n = n + load(hidden, (_COUNT * width + i) * width + left)
                y = y - load(hidden, (_SUM * width + i) * width + left)
                yy = yy - load(hidden, (_SQUARES * width + i) * width + left)
                x = x - load_strided(hidden, (_SUM * width + left) * width + i, width)
                xx = xx - load_strided(hidden, (_SQUARES * width + left) * width + i, width)
            cell, per_row = i * matrix.shape[1] + left, 1.0 / max(n, 1.0)
            xx, yy = xx - x * x * per_row, yy - y * y * per_row
            r = (load(matrix, cell) - x * y * per_row) / math.sqrt(xx * yy)
            store(matrix, cell, 1.0 - (abs(r) if is_absolute else r))
            share = min(xx * (1.0 / x_whole), yy / y_whole) * n * (1.0 / m)
            is_pair = (lane_numbers() > i - left) & (lane_numbers() < p - left)
            least_share = min(least_share, where(is_pair, share, 1.0))
    return float(_SAFETY * g / smallest(least_share))
