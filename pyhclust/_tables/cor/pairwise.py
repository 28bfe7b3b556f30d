"""Pearson's correlation over the rows that each pair of columns shares, in R's `long double`."""

import numpy as np

from pyhclust._arithmetic.long_double.cells import (
    PANEL,
    PRODUCT,
    accumulate,
    accumulate_products,
    new_cells,
    read,
    write,
)
from pyhclust._arithmetic.long_double.forms import (
    Number,
    divide,
    multiply,
    sqrt,
    subtract,
    to_float,
    widen,
    zero_for,
)
from pyhclust._arithmetic.moments import extreme_columns
from pyhclust._arithmetic.target import target_r
from pyhclust._runtime.arrays import Floats, Ints, for_kernel
from pyhclust._runtime.buffers import padded
from pyhclust._runtime.jit import helper, inline, kernel
from pyhclust._tables.cor.tiles import Columns, Correlations, Tile, in_tiles, term_cost

_X, _Y, _X_MEAN, _Y_MEAN, _XY, _XX, _YY, _SLOTS = range(PRODUCT + 1, PRODUCT + 9)


def pairwise_pearson(columns: Columns) -> Correlations:
    values, is_extreme = for_kernel(columns.values), extreme_columns(columns.values)
    r = target_r()

    def correlate(tile: Tile) -> Correlations:
        zero = zero_for(r, is_extreme=tile.holds_any(is_extreme))
        results, met_constant = _of_pairs(values, tile.wanted_pairs(), columns.for_cov, zero)
        return Correlations(tile.spread(results), met_constant)

    return in_tiles(correlate, columns, 7.0 * term_cost(r))


def pairwise_in_resamples(values: Floats, samples: Ints) -> Floats:
    """For each row of `samples`, the correlations above the diagonal in those rows of `values`.

    Small tables go through the kernel side by side, as the columns of one.
    """
    (count, size), width = samples.shape, values.shape[1]
    starts = np.arange(count)[:, np.newaxis] * width
    left, right = ((starts + side).ravel() for side in np.triu_indices(width, 1))
    zero = zero_for(target_r(), is_extreme=extreme_columns(values).any())
    side_by_side = for_kernel(values[samples.T].reshape(size, -1))
    return _of_pairs(side_by_side, (left, right), False, zero).values.reshape(count, -1)


def _of_pairs(
    values: Floats, pairs: tuple[Ints, Ints], for_cov: bool, zero: Number
) -> Correlations:
    left, right = (np.resize(side, padded(len(side))) for side in pairs)
    results, cells, counts = np.empty(len(left)), new_cells(_SLOTS, zero), np.empty(PANEL)
    met_constant = _correlate(values, (left, right), for_cov, zero, cells, counts, results)
    return Correlations(results[: len(pairs[0])], met_constant)


@kernel
def _correlate(
    values: Floats,
    pairs: tuple[Ints, Ints],
    for_cov: bool,
    zero: Number,
    cells: Floats,
    counts: Floats,
    results: Floats,
) -> bool:
    """Returns whether a column was constant in the rows that it shared with another."""
    (left, right), met_constant = pairs, False
    for start in range(0, len(left), PANEL):
        xs, ys = left[start : start + PANEL], right[start : start + PANEL]
        cells[:] = counts[:] = 0.0
        _find_means(values, xs, ys, zero, cells, counts)
        _sum_products(values, xs, ys, for_cov, zero, cells)
        for lane in range(len(xs)):
            xy = read(cells, _XY, lane, zero)
            if for_cov:
                value, is_constant = covariance_of(xy, counts[lane]), False
            else:
                xx, yy = read(cells, _XX, lane, zero), read(cells, _YY, lane, zero)
                value, is_constant = correlation_of(xy, xx, yy, counts[lane])
            results[np.uint64(start + lane)] = value
            met_constant |= is_constant
    return met_constant


@inline
def _degrees(count: float, model: Number) -> Number:
    return widen(count - 1.0 if count > 1.0 else np.nan, model)


@inline
def covariance_of(xy: Number, count: float) -> float:
    return to_float(divide(xy, _degrees(count, xy)))


@inline
def correlation_of(xy: Number, xx: Number, yy: Number, count: float) -> tuple[float, bool]:
    """The correlation from the sums over `count` rows, and whether a column is constant."""
    degrees = _degrees(count, xy)
    x_sd, y_sd = sqrt(divide(xx, degrees)), sqrt(divide(yy, degrees))
    value = to_float(divide(divide(xy, degrees), multiply(x_sd, y_sd)))
    value = np.sign(value) if abs(value) > 1.0 else value
    # In plain doubles, a variance can underflow to zero where the covariance does not.
    is_constant = (x_sd[0] == 0.0) | (y_sd[0] == 0.0)
    return np.nan if is_constant else value, is_constant


@helper
def _find_means(
    values: Floats, xs: Ints, ys: Ints, zero: Number, cells: Floats, counts: Floats
) -> None:
    for row in range(len(values)):
        _gather(values, row, xs, ys, zero, cells)
        for lane in range(len(xs)):
            x, y, is_shared = _gathered(cells, lane, zero)
            counts[lane] += is_shared
            accumulate(cells, _X_MEAN, lane, x if is_shared else zero)
            accumulate(cells, _Y_MEAN, lane, y if is_shared else zero)
    for slot in (_X_MEAN, _Y_MEAN):
        for lane in range(len(xs)):
            count = widen(counts[lane], zero)
            write(cells, slot, lane, divide(read(cells, slot, lane, zero), count))


@helper
def _sum_products(
    values: Floats, xs: Ints, ys: Ints, for_cov: bool, zero: Number, cells: Floats
) -> None:
    for row in range(len(values)):
        _gather(values, row, xs, ys, zero, cells)
        for lane in range(len(xs)):
            x, y, is_shared = _gathered(cells, lane, zero)
            dx = subtract(x, read(cells, _X_MEAN, lane, zero))
            dy = subtract(y, read(cells, _Y_MEAN, lane, zero))
            write(cells, _X, lane, dx if is_shared else zero)
            write(cells, _Y, lane, dy if is_shared else zero)
        accumulate_products(cells, _XY, _X, _Y, len(xs), zero)
        if not for_cov:
            accumulate_products(cells, _XX, _X, _X, len(xs), zero)
            accumulate_products(cells, _YY, _Y, _Y, len(xs), zero)


@inline
def _gathered(cells: Floats, lane: int, zero: Number) -> tuple[Number, Number, bool]:
    """One pair's values in the row at hand, and whether both are present."""
    x, y = read(cells, _X, lane, zero), read(cells, _Y, lane, zero)
    return x, y, (x[0] == x[0]) & (y[0] == y[0])


@helper
def _gather(values: Floats, row: int, xs: Ints, ys: Ints, zero: Number, cells: Floats) -> None:
    for lane in range(len(xs)):
        write(cells, _X, lane, widen(values[row, np.uint64(xs[lane])], zero))
        write(cells, _Y, lane, widen(values[row, np.uint64(ys[lane])], zero))
