"""Pearson's correlation over the rows that each pair of columns shares, wholly in 80 bits."""

import numpy as np

from pyhclust._arithmetic.lanes import (
    LANES,
    Number,
    accumulate,
    accumulate_products,
    divide,
    find_extremes,
    load,
    multiply,
    new_cells,
    sqrt,
    store,
    subtract,
    to_float,
    widen,
    zero_for,
)
from pyhclust._arithmetic.moments import PAIR_LIMIT
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import helper, kernel
from pyhclust._stats.cor.tiles import Columns, Correlations, Tile, in_tiles, padded

_X, _Y, _X_MEAN, _Y_MEAN, _XY, _XX, _YY, _PRODUCT, _SLOTS = range(9)


def pairwise_pearson(columns: Columns) -> Correlations:
    is_extreme = find_extremes(columns.values, PAIR_LIMIT).any(axis=0)

    def correlate(tile: Tile) -> Correlations:
        left, right = map(padded, tile.wanted_pairs())
        zero = zero_for(np.append(is_extreme[tile.left], is_extreme[tile.right]))
        results, cells, counts = np.empty(len(left)), new_cells(_SLOTS), np.empty(LANES)
        met_constant = _correlate(columns.values, left, right, zero, cells, counts, results)
        return Correlations(tile.spread(results.clip(-1.0, 1.0)), met_constant)

    return in_tiles(correlate, columns, 7.0)


@kernel
def _correlate(
    values: Floats,
    left: Ints,
    right: Ints,
    zero: Number,
    cells: Floats,
    counts: Floats,
    results: Floats,
) -> bool:
    """Returns whether a column was constant in the rows that it shared with another."""
    met_constant = False
    for start in range(0, len(left), LANES):
        xs, ys = left[start : start + LANES], right[start : start + LANES]
        cells[:] = counts[:] = 0.0
        _find_means(values, xs, ys, zero, cells, counts)
        _sum_products(values, xs, ys, zero, cells)
        for lane in range(len(xs)):
            degrees = widen(counts[lane] - 1.0 if counts[lane] > 1.0 else np.nan, zero)
            x_sd = sqrt(divide(load(cells, _XX, lane, zero), degrees))
            y_sd = sqrt(divide(load(cells, _YY, lane, zero), degrees))
            covariance = divide(load(cells, _XY, lane, zero), degrees)
            results[np.uint64(start + lane)] = to_float(divide(covariance, multiply(x_sd, y_sd)))
            met_constant |= (x_sd[0] == 0.0) | (y_sd[0] == 0.0)
    return met_constant


@helper
def _find_means(
    values: Floats, xs: Ints, ys: Ints, zero: Number, cells: Floats, counts: Floats
) -> None:
    for row in range(len(values)):
        _gather(values, row, xs, ys, zero, cells)
        for lane in range(len(xs)):
            x, y = load(cells, _X, lane, zero), load(cells, _Y, lane, zero)
            is_shared = (x[0] == x[0]) & (y[0] == y[0])
            counts[lane] += is_shared
            accumulate(cells, _X_MEAN, lane, x if is_shared else zero)
            accumulate(cells, _Y_MEAN, lane, y if is_shared else zero)
    for slot in (_X_MEAN, _Y_MEAN):
        for lane in range(len(xs)):
            count = widen(counts[lane], zero)
            store(cells, slot, lane, divide(load(cells, slot, lane, zero), count))


@helper
def _sum_products(values: Floats, xs: Ints, ys: Ints, zero: Number, cells: Floats) -> None:
    for row in range(len(values)):
        _gather(values, row, xs, ys, zero, cells)
        for lane in range(len(xs)):
            x, y = load(cells, _X, lane, zero), load(cells, _Y, lane, zero)
            is_shared = (x[0] == x[0]) & (y[0] == y[0])
            dx = subtract(x, load(cells, _X_MEAN, lane, zero))
            dy = subtract(y, load(cells, _Y_MEAN, lane, zero))
            store(cells, _X, lane, dx if is_shared else zero)
            store(cells, _Y, lane, dy if is_shared else zero)
        accumulate_products(cells, _XY, _X, _Y, _PRODUCT, len(xs), zero)
        accumulate_products(cells, _XX, _X, _X, _PRODUCT, len(xs), zero)
        accumulate_products(cells, _YY, _Y, _Y, _PRODUCT, len(xs), zero)


@helper
def _gather(values: Floats, row: int, xs: Ints, ys: Ints, zero: Number, cells: Floats) -> None:
    for lane in range(len(xs)):
        store(cells, _X, lane, widen(values[row, np.uint64(xs[lane])], zero))
        store(cells, _Y, lane, widen(values[row, np.uint64(ys[lane])], zero))
