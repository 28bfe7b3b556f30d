"""Pearson's correlation in R's 80-bit arithmetic.

Each sum runs down the rows in order, so the kernels vectorise across pairs of columns. Their loops
do little each: the processor then overlaps more of the long chains of dependent steps.
"""

from collections.abc import Iterator

import numpy as np

from pyhclust._arithmetic.lanes import (
    LANES,
    PAIR_ZERO,
    Number,
    accumulate,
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
from pyhclust._arithmetic.moments import PAIR_LIMIT, column_moments
from pyhclust._runtime.arrays import Bools, Floats, Ints
from pyhclust._runtime.jit import helper, inline, kernel
from pyhclust._stats.estimate import MOST_ROWS, estimate
from pyhclust._stats.tiles import Columns, Correlations, Tile, in_tiles, normalise

_VECTOR = 8
_X, _Y, _X_MEAN, _Y_MEAN, _XY, _XX, _YY, _PRODUCT, _SLOTS = range(9)


def pearson(columns: Columns) -> Correlations:
    """Over all rows. A column with a missing or infinite value has no correlations."""
    values = columns.values
    means, variances, roots = column_moments(values)
    sds = roots if columns.y_start else np.sqrt(variances)
    # NaN spreads in either form, so those columns need not take the slow one.
    is_extreme = find_extremes(values, PAIR_LIMIT).any(axis=0) & ~np.isnan(means)
    norms = np.where(is_extreme, np.nan, roots) * np.sqrt(len(values) - 1)
    deviations = {}
    for zero in {PAIR_ZERO, zero_for(is_extreme)}:
        deviations[zero] = np.empty((len(values), len(zero), len(means)))
        _deviate(values, means, zero, deviations[zero])

    def correlate(tile: Tile) -> Correlations:
        if len(values) <= MOST_ROWS:
            covariances, is_open = estimate(deviations[PAIR_ZERO], norms, tile)
        else:
            covariances, is_open = np.zeros(tile.is_wanted.shape), tile.is_wanted
        for zero, is_chosen, left, right in _by_form(tile, is_open, is_extreme):
            results = np.empty(len(left))
            _covariances(deviations[zero], left, right, zero, new_cells(_SLOTS), results)
            covariances[is_chosen] = results[: np.count_nonzero(is_chosen)]
        return normalise(covariances, sds[tile.left, np.newaxis], sds[tile.right])

    return in_tiles(correlate, columns, 1.0)


def pairwise_pearson(columns: Columns) -> Correlations:
    """Over the rows that each pair of columns has in common."""
    is_extreme = find_extremes(columns.values, PAIR_LIMIT).any(axis=0)

    def correlate(tile: Tile) -> Correlations:
        values, met_constant = np.zeros(tile.is_wanted.shape), False
        for zero, is_chosen, left, right in _by_form(tile, tile.is_wanted, is_extreme):
            results, counts = np.zeros((2, len(left)))
            met_constant |= _pairwise(
                columns.values, left, right, zero, new_cells(_SLOTS), counts, results
            )
            values[is_chosen] = results[: np.count_nonzero(is_chosen)]
        return Correlations(values.clip(-1.0, 1.0), met_constant)

    return in_tiles(correlate, columns, 7.0)


def _by_form(
    tile: Tile, is_open: Bools, is_extreme: Bools
) -> Iterator[tuple[Number, Bools, Ints, Ints]]:
    """The pairs that are open or extreme, by the form of arithmetic that they need.

    The last pair is repeated to fill a vector, since a lane left over costs as much as a vector.
    """
    needs_range = is_extreme[tile.left, np.newaxis] | is_extreme[tile.right]
    for is_chosen in (is_open & ~needs_range & tile.is_wanted, needs_range & tile.is_wanted):
        left, right = tile.pairs(is_chosen)
        if len(left):
            padded = np.arange(len(left) + -len(left) % _VECTOR)
            zero = zero_for(is_extreme[[left[0], right[0]]])
            yield zero, is_chosen, left.take(padded, mode="clip"), right.take(padded, mode="clip")


@kernel
def _deviate(values: Floats, means: Floats, zero: Number, deviations: Floats) -> None:
    for row in range(len(values)):
        for column in range(len(means)):
            deviation = subtract(widen(values[row, column], zero), widen(means[column], zero))
            deviations[row, 0, column], deviations[row, 1, column] = deviation[0], deviation[1]
            if len(zero) == 3:
                deviations[row, 2, column] = deviation[2]


@inline
def _deviation(deviations: Floats, row: int, column: int, zero: Number) -> Number:
    at = np.uint64(column)
    if len(zero) == 2:
        return deviations[row, 0, at], deviations[row, 1, at]
    return deviations[row, 0, at], deviations[row, 1, at], int(deviations[row, 2, at])


@kernel
def _covariances(
    deviations: Floats, left: Ints, right: Ints, zero: Number, cells: Floats, results: Floats
) -> None:
    degrees = widen(len(deviations) - 1.0, zero)
    for start in range(0, len(left), LANES):
        xs, ys = left[start : start + LANES], right[start : start + LANES]
        for row in range(len(deviations)):
            for lane in range(len(xs)):
                store(cells, _X, lane, _deviation(deviations, row, xs[lane], zero))
                store(cells, _Y, lane, _deviation(deviations, row, ys[lane], zero))
            _add_products(cells, _XY, _X, _Y, len(xs), zero)
        for lane in range(len(xs)):
            results[start + lane] = to_float(divide(load(cells, _XY, lane, zero), degrees))
            store(cells, _XY, lane, zero)


@kernel
def _pairwise(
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
        cells[:] = 0.0
        _shared_sums(values, xs, ys, zero, cells, counts[start:])
        for lane in range(len(xs)):
            count = counts[start + lane]
            degrees = widen(count - 1.0 if count > 1.0 else np.nan, zero)
            x_sd = sqrt(divide(load(cells, _XX, lane, zero), degrees))
            y_sd = sqrt(divide(load(cells, _YY, lane, zero), degrees))
            covariance = divide(load(cells, _XY, lane, zero), degrees)
            results[np.uint64(start + lane)] = to_float(divide(covariance, multiply(x_sd, y_sd)))
            met_constant |= (x_sd[0] == 0.0) | (y_sd[0] == 0.0)
    return met_constant


@helper
def _shared_sums(
    values: Floats, xs: Ints, ys: Ints, zero: Number, cells: Floats, counts: Floats
) -> None:
    """A row that a pair does not share counts as lying at its means: at first, those are zero."""
    width = len(xs)
    for has_means in (False, True):
        for row in range(len(values)):
            for lane in range(width):
                x, y = values[row, np.uint64(xs[lane])], values[row, np.uint64(ys[lane])]
                store(cells, _X, lane, widen(x, zero))
                store(cells, _Y, lane, widen(y, zero))
            if not has_means:
                for lane in range(width):
                    x, y = load(cells, _X, lane, zero), load(cells, _Y, lane, zero)
                    is_shared = (x[0] == x[0]) & (y[0] == y[0])
                    counts[lane] += is_shared
                    accumulate(cells, _X_MEAN, lane, x if is_shared else zero)
                    accumulate(cells, _Y_MEAN, lane, y if is_shared else zero)
                continue
            for lane in range(width):
                x, y = load(cells, _X, lane, zero), load(cells, _Y, lane, zero)
                is_shared = (x[0] == x[0]) & (y[0] == y[0])
                dx = subtract(x, load(cells, _X_MEAN, lane, zero))
                dy = subtract(y, load(cells, _Y_MEAN, lane, zero))
                store(cells, _X, lane, dx if is_shared else zero)
                store(cells, _Y, lane, dy if is_shared else zero)
            _add_products(cells, _XY, _X, _Y, width, zero)
            _add_products(cells, _XX, _X, _X, width, zero)
            _add_products(cells, _YY, _Y, _Y, width, zero)
        for slot in (_X_MEAN, _Y_MEAN):
            for lane in range(width):
                store(
                    cells,
                    slot,
                    lane,
                    divide(load(cells, slot, lane, zero), widen(counts[lane], zero)),
                )


@inline
def _add_products(cells: Floats, slot: int, a: int, b: int, width: int, zero: Number) -> None:
    for lane in range(width):
        store(
            cells, _PRODUCT, lane, multiply(load(cells, a, lane, zero), load(cells, b, lane, zero))
        )
    for lane in range(width):
        accumulate(cells, slot, lane, load(cells, _PRODUCT, lane, zero))
