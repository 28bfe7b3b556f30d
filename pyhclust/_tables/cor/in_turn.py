"""Pearson's correlation, one pair of columns after another.

That is the faster way in an x87, and anywhere for a few long columns, which cannot fill vectors.
"""

import math

import numpy as np

from pyhclust._arithmetic.long_double.forms import Number, divide, to_float, widen, zero_for
from pyhclust._arithmetic.long_double.running import (
    plus_deviations,
    plus_products,
    plus_two_products,
)
from pyhclust._arithmetic.long_double.x87 import HAS_X87
from pyhclust._arithmetic.moments import extreme_columns
from pyhclust._arithmetic.target import Target, target_r
from pyhclust._runtime.arrays import Bools, Floats, for_kernel
from pyhclust._runtime.jit import kernel, tight_kernel
from pyhclust._runtime.threads import in_blocks
from pyhclust._tables.cor.pairwise import correlation_of, covariance_of
from pyhclust._tables.cor.tiles import Columns, Correlations, Tile

_NANOSECONDS_A_ROW = 10
# Where running pairs side by side becomes the faster way.
_MOST_PAIRS, _MOST_PAIRWISE = 150, 64
_FEWEST_ROWS_A_PAIR = 100
_ROWS_WORTH_A_CALL = 2000  # Over shared rows, each pair takes a call from Python.


def sums_in_x87(r: Target) -> bool:
    return HAS_X87 and r.long_bits == 64


def is_best_in_turn(columns: Columns, *, is_pairwise: bool) -> bool:
    """Whether one pair after another is faster than many side by side."""
    if sums_in_x87(target_r()) and (not is_pairwise or len(columns.values) >= _ROWS_WORTH_A_CALL):
        return True
    return (
        columns.pair_count <= (_MOST_PAIRWISE if is_pairwise else _MOST_PAIRS)
        and len(columns.values) >= _FEWEST_ROWS_A_PAIR * columns.pair_count
    )


def covariances_in_turn(values: Floats, means: Floats, tile: Tile, zero: Number) -> Floats:
    results = np.full(tile.is_wanted.shape, np.nan)
    corner = tile.left.start, tile.right.start
    _fill_in_turn(for_kernel(values.T), means, corner, tile.is_wanted, zero, results)
    return results


@tight_kernel
def _fill_in_turn(
    series: Floats,
    means: Floats,
    corner: tuple[int, int],
    is_wanted: Bools,
    zero: Number,
    results: Floats,
) -> None:
    """Take the wanted pairs two by two. Pass over a missing mean: an x87 can be slow on NaN."""
    (left, right), (height, width) = corner, results.shape
    degrees = widen(series.shape[1] - 1.0, zero)
    for i in range(height):
        x, waiting = (series[left + i], widen(means[left + i], zero)), -1
        y = x
        for j in range(width):
            if not is_wanted[i, j] or math.isnan(means[left + i]) or math.isnan(means[right + j]):
                continue
            z = series[right + j], widen(means[right + j], zero)
            if waiting < 0:
                y, waiting = z, j
                continue
            xy, xz = plus_two_products(zero, zero, x, y, z)
            results[i, waiting], waiting = to_float(divide(xy, degrees)), -1
            results[i, j] = to_float(divide(xz, degrees))
        if waiting >= 0:
            results[i, waiting] = to_float(divide(plus_products(zero, x, y), degrees))


def pairwise_in_turn(columns: Columns) -> Correlations:
    series, y_start, result = columns.values.T, columns.y_start, np.empty(columns.shape)
    r, is_extreme, met_constant = target_r(), extreme_columns(columns.values), set()

    def fill(start: int, stop: int) -> None:
        for i, j in (divmod(cell, result.shape[1]) for cell in range(start, stop)):
            if not y_start and j > i:
                continue
            x, y = series[i], series[y_start + j]
            zero = zero_for(r, is_extreme=is_extreme[i] or is_extreme[y_start + j])
            result[i, j], is_constant = _over_shared_rows(x, y, columns.for_cov, zero)
            met_constant.add(is_constant)
            if not y_start:
                result[j, i] = result[i, j]

    in_blocks(fill, result.size, _NANOSECONDS_A_ROW * len(columns.values), "cor")
    return Correlations(result, any(met_constant))


@kernel
def _over_shared_rows(
    all_x: Floats, all_y: Floats, for_cov: bool, zero: Number
) -> tuple[float, bool]:
    xs, ys, count = np.empty(len(all_x)), np.empty(len(all_y)), 0
    for row in range(len(xs)):
        xs[count], ys[count] = all_x[row], all_y[row]
        count += (all_x[row] == all_x[row]) & (all_y[row] == all_y[row])
    xs, ys, rows = xs[:count], ys[:count], widen(float(count), zero)
    x = xs, divide(plus_deviations(zero, xs, zero), rows)
    y = ys, divide(plus_deviations(zero, ys, zero), rows)
    if for_cov:
        return covariance_of(plus_products(zero, x, y), float(count)), False
    xy, xx = plus_two_products(zero, zero, x, y, x)
    return correlation_of(xy, xx, plus_products(zero, y, y), float(count))
