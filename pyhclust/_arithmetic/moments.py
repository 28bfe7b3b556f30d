"""Means and variances of columns, as R's `mean`, `var` and `cor` take them."""

import math
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.long_double.forms import (
    Number,
    add,
    divide,
    is_out_of_range,
    sqrt,
    to_float,
    widen,
    zero_for,
)
from pyhclust._arithmetic.long_double.running import plus_deviations, plus_products
from pyhclust._arithmetic.target import Target, target_r
from pyhclust._runtime.arrays import Bools, Floats, for_kernel
from pyhclust._runtime.jit import helper, tight_kernel
from pyhclust._runtime.threads import in_blocks

# Values between 2**-128 and 2**128, in up to 2**40 rows, keep each step of a correlation in range
# for pairs. A sum is a multiple of the last bit of its smallest term, so what is not zero is:
#
#                        one-pass mean   two-pass mean
#   mean or deviation    above 2**-220   above 2**-284
#   covariance           above 2**-544   above 2**-672, and below 2**259 in both
#   correlation          above 2**-803   taken in doubles
_PAIR_LIMIT = 2.0**128
_NANOSECONDS_A_VALUE = 8


class Moments(NamedTuple):
    """For each column. `root` is the variance's, taken before that is rounded to a double."""

    mean: Floats
    variance: Floats
    root: Floats
    is_extreme: Bools  # As from `extreme_columns`.


def column_sds(values: Floats, *, skip_missing: bool = False) -> Floats:
    """R's `sd` of each column.

    >>> column_sds(np.array([[1.0], [np.nan], [2.0], [3.0]]), skip_missing=True)
    array([1.])
    """
    return np.sqrt(column_moments(values, skip_missing=skip_missing).variance)


def column_moments(values: Floats, *, skip_missing: bool = False) -> Moments:
    (height, width), r = values.shape, target_r()
    moments = Moments(np.empty(width), np.empty(width), np.empty(width), np.empty(width, np.bool_))

    def measure(start: int, stop: int) -> None:
        series, is_extreme = for_kernel(values[:, start:stop].T), moments.is_extreme[start:stop]
        _find_extremes(series, is_extreme)
        kept = np.empty(height if skip_missing else 0)
        for kind in set(is_extreme.tolist()):
            _measure(series, kind, zero_for(r, is_extreme=kind), kept, moments, start)

    in_blocks(measure, width, _NANOSECONDS_A_VALUE * (height + 1), "variances")
    return moments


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
    series: Floats, is_extreme: bool, zero: Number, kept: Floats, moments: Moments, start: int
) -> None:
    """Measure the series that are extreme, or the others. If `kept` has room, skip their gaps."""
    for j in range(len(series)):
        if moments.is_extreme[start + j] != is_extreme:
            continue
        x, count = series[j], 0
        if len(kept):
            for row in range(len(x)):
                kept[count] = x[row]
                count += x[row] == x[row]
            x = kept[:count]
        mean = two_pass_mean(x, zero)
        centred = x, widen(mean, zero)
        degrees = widen(len(x) - 1.0 if len(x) > 1 else math.nan, zero)
        variance = divide(plus_products(zero, centred, centred), degrees)
        moments.mean[start + j], moments.variance[start + j] = mean, to_float(variance)
        moments.root[start + j] = to_float(sqrt(variance))


@helper
def two_pass_mean(x: Floats, zero: Number) -> float:
    """A first estimate and, if that is finite, the mean of the deviations from it as well."""
    mean = zero
    for _ in range(2):
        if math.isfinite(mean[0]):
            mean = add(mean, divide(plus_deviations(zero, x, mean), widen(float(len(x)), zero)))
    return to_float(mean)
