"""Means and variances of columns, as R's `mean`, `var` and `cor` take them."""

import math
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.long_double.cells import (
    PANEL,
    accumulate,
    accumulate_product,
    new_cells,
    read,
    write,
)
from pyhclust._arithmetic.long_double.forms import (
    Number,
    add,
    divide,
    is_out_of_range,
    sqrt,
    subtract,
    to_float,
    widen,
    zero_for,
)
from pyhclust._arithmetic.long_double.running import sum_deviations, sum_products, sum_values
from pyhclust._arithmetic.target import Target, target_r
from pyhclust._runtime.arrays import Bools, Floats, for_kernel
from pyhclust._runtime.jit import helper, inline, tight_kernel
from pyhclust._runtime.threads import in_blocks

# Values between 2**-128 and 2**128, in up to 2**40 rows, keep each step of a correlation in range
# for pairs. A sum is a multiple of the last bit of its smallest term, so what is not zero is:
#
#                        one-pass mean   two-pass mean
#   mean or deviation    above 2**-220   above 2**-284
#   covariance           above 2**-544   above 2**-672, and below 2**259 in both
#   correlation          above 2**-803   taken in doubles
_PAIR_LIMIT = 2.0**128

_CENTRE, _SUM, _COUNT, SLOTS = range(4)
_VALUES, _DEVIATIONS, _SQUARES = range(3)


class Moments(NamedTuple):
    """For each column. `root` is the variance's, taken before that is rounded to a double."""

    mean: Floats
    variance: Floats
    root: Floats


def column_sds(values: Floats, *, skip_missing: bool = False) -> Floats:
    """R's `sd` of each column.

    >>> column_sds(np.array([[1.0], [np.nan], [2.0], [3.0]]), skip_missing=True)
    array([1.])
    """
    return np.sqrt(column_moments(values, skip_missing=skip_missing).variance)


def column_moments(values: Floats, *, skip_missing: bool = False, singly: bool = False) -> Moments:
    """`singly` sums one column at a time, which is faster if they are long and few."""
    (height, width), r = values.shape, target_r()
    step, results = 1 if singly else PANEL, np.empty((3, width))

    def measure(first: int, last: int) -> None:
        for start in range(first * step, last * step, step):
            panel = for_kernel(values[:, start] if singly else values[:, start : start + step])
            if singly and skip_missing:
                panel = panel[~np.isnan(panel)]
            zero = zero_for_series(r, panel.ravel())
            _measure(panel, skip_missing, zero, new_cells(SLOTS, zero), results, start)

    in_blocks(measure, -(-width // step), 5 * step * (height + 1), "variances")
    return Moments(*results)


def zero_for_series(r: Target, series: Floats) -> Number:
    return zero_for(r, is_extreme=extreme_columns(series[:, np.newaxis])[0])


def extreme_columns(values: Floats) -> Bools:
    """Which columns hold a value that pairs cannot take through a correlation."""
    is_extreme = np.empty(values.shape[1], np.bool_)
    _find_extremes(for_kernel(values.T), is_extreme)
    return is_extreme


@tight_kernel
def _find_extremes(series: Floats, is_extreme: Bools) -> None:
    for j in range(len(series)):
        found = False
        for row in range(series.shape[1]):
            found |= is_out_of_range(series[j, row], _PAIR_LIMIT)
        is_extreme[j] = found


@tight_kernel
def _measure(
    panel: Floats, skips: bool, zero: Number, cells: Floats, results: Floats, start: int
) -> None:
    """`panel` is one column, or several side by side. Only those can skip missing values."""
    _find_means(panel, skips, zero, cells)
    _sum(panel, _SQUARES, skips, zero, cells)
    for lane in range(_width(panel)):
        count = to_float(read(cells, _COUNT, lane, zero))
        degrees = widen(count - 1.0 if count > 1.0 else np.nan, zero)
        variance = divide(read(cells, _SUM, lane, zero), degrees)
        results[0, start + lane] = to_float(read(cells, _CENTRE, lane, zero))
        results[1, start + lane] = to_float(variance)
        results[2, start + lane] = to_float(sqrt(variance))


@inline
def two_pass_mean(series: Floats, zero: Number, cells: Floats) -> float:
    """`cells` has `SLOTS`."""
    _find_means(series, False, zero, cells)
    return to_float(read(cells, _CENTRE, 0, zero))


@helper
def _find_means(panel: Floats, skips: bool, zero: Number, cells: Floats) -> None:
    """A first estimate, and if that is finite the mean of what is left, rounded to a double."""
    _count(panel, skips, zero, cells)
    for terms in (_VALUES, _DEVIATIONS):
        _sum(panel, terms, skips, zero, cells)
        for lane in range(_width(panel)):
            step = divide(read(cells, _SUM, lane, zero), read(cells, _COUNT, lane, zero))
            estimate = read(cells, _CENTRE, lane, zero)
            centre = add(estimate, step) if math.isfinite(estimate[0]) else estimate
            write(
                cells, _CENTRE, lane, centre if terms == _VALUES else widen(to_float(centre), zero)
            )


@inline
def _width(panel: Floats) -> int:
    return 1 if panel.ndim == 1 else panel.shape[1]


@inline
def _count(panel: Floats, skips: bool, zero: Number, cells: Floats) -> None:
    for lane in range(_width(panel)):
        count = len(panel)
        if panel.ndim == 2:
            for row in range(len(panel) if skips else 0):
                count -= panel[row, lane] != panel[row, lane]
        write(cells, _COUNT, lane, widen(float(count), zero))
        write(cells, _CENTRE, lane, zero)


@helper
def _sum(panel: Floats, terms: int, skips: bool, zero: Number, cells: Floats) -> None:
    if panel.ndim == 1:
        centre = read(cells, _CENTRE, 0, zero)
        if terms == _SQUARES:
            total = sum_products(panel, centre, panel, centre)
        else:
            total = sum_values(panel, zero) if terms == _VALUES else sum_deviations(panel, centre)
        write(cells, _SUM, 0, total)
        return
    for lane in range(PANEL):
        write(cells, _SUM, lane, zero)
    for row in range(len(panel)):
        for lane in range(panel.shape[1]):
            value = panel[row, lane]
            term = subtract(widen(value, zero), read(cells, _CENTRE, lane, zero))
            if skips & (value != value):
                term = zero
            if terms == _SQUARES:
                accumulate_product(cells, _SUM, lane, term, term)
            else:
                accumulate(cells, _SUM, lane, term)
