"""Means and variances of columns, as R's `var`, `sd` and `cor` take them."""

from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.long_double.cells import PANEL, accumulate, new_cells, read, write
from pyhclust._arithmetic.long_double.forms import (
    Number,
    add,
    divide,
    is_out_of_range,
    multiply,
    sqrt,
    subtract,
    to_float,
    widen,
    zero_for,
)
from pyhclust._runtime.arrays import Bools, Floats, for_kernel
from pyhclust._runtime.jit import helper, kernel, tight_kernel
from pyhclust._runtime.threads import in_blocks

# Values between 2**-128 and 2**128, in up to 2**40 rows, keep each step of a correlation in range
# for pairs. A sum is a multiple of the last bit of its smallest term, so what is not zero is:
#
#                        one-pass mean   two-pass mean
#   mean or deviation    above 2**-220   above 2**-284
#   covariance           above 2**-544   above 2**-672, and below 2**259 in both
#   correlation          above 2**-803   taken in doubles
_PAIR_LIMIT = 2.0**128

_CENTRE, _SUM = range(2)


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


def column_moments(values: Floats, *, skip_missing: bool = False) -> Moments:
    height, width = values.shape
    counts = np.full(width, float(height))
    if skip_missing:
        counts -= np.isnan(values).sum(axis=0)
    results = np.empty((3, width))

    def measure(first: int, last: int) -> None:
        for start in range(first * PANEL, last * PANEL, PANEL):
            panel = for_kernel(values[:, start : start + PANEL])
            zero = zero_for(extreme_columns(panel.reshape(-1, 1)))
            _measure(panel, skip_missing, counts[start:], zero, new_cells(2), results, start)

    in_blocks(measure, -(-width // PANEL), 4 * PANEL * (height + 1), "variances")
    results[1:, counts < 2] = np.nan
    return Moments(*results)


def extreme_columns(values: Floats) -> Bools:
    """Which columns hold a value that bare pairs cannot take through a correlation."""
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


@kernel
def _measure(
    panel: Floats,
    skips: bool,
    counts: Floats,
    zero: Number,
    cells: Floats,
    results: Floats,
    start: int,
) -> None:
    for is_last_pass in (False, True):
        _sum_deviations(panel, skips, False, zero, cells)
        for lane in range(panel.shape[1]):
            step = divide(read(cells, _SUM, lane, zero), widen(counts[lane], zero))
            centre = add(read(cells, _CENTRE, lane, zero), step)
            results[0, start + lane] = mean = to_float(centre)
            write(cells, _CENTRE, lane, widen(mean, zero) if is_last_pass else centre)
    _sum_deviations(panel, skips, True, zero, cells)
    for lane in range(panel.shape[1]):
        variance = divide(read(cells, _SUM, lane, zero), widen(counts[lane] - 1.0, zero))
        results[1, start + lane] = to_float(variance)
        results[2, start + lane] = to_float(sqrt(variance))


@helper
def _sum_deviations(panel: Floats, skips: bool, squares: bool, zero: Number, cells: Floats) -> None:
    for lane in range(PANEL):
        write(cells, _SUM, lane, zero)
    for row in range(len(panel)):
        for lane in range(panel.shape[1]):
            value = panel[row, lane]
            term = subtract(widen(value, zero), read(cells, _CENTRE, lane, zero))
            if squares:
                term = multiply(term, term)
            if skips & (value != value):
                term = zero
            accumulate(cells, _SUM, lane, term)
