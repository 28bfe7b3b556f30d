"""R's sums and means, which run from first to last in 80 bits."""

import math
import sys

import numpy as np

from pyhclust._arithmetic import extended
from pyhclust._arithmetic.extended import Extended
from pyhclust._arithmetic.lanes import (
    LANES,
    PAIR_ZERO,
    Number,
    add,
    divide,
    load,
    new_cells,
    store,
    to_float,
    widen,
)
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import helper, kernel

# Sums of doubles above 2**-700 are multiples of 2**-752, so their means are in range for pairs.
_PAIR_LIMIT = 2.0**700
_LARGEST = sys.float_info.max


def column_sums(values: Floats, *, skip_missing: bool = False) -> Floats:
    """R's `colSums`. For `rowSums`, pass the transpose.

    >>> column_sums(np.array([[2.0**60], [1.0], [-(2.0**60)]]))
    array([1.])
    """
    return _summed(values, skip_missing)[0]


def column_means(values: Floats, *, skip_missing: bool = False) -> Floats:
    """R's `colMeans`, which takes one pass. For `rowMeans`, pass the transpose."""
    return _summed(values, skip_missing, averages=True)[0]


def column_squares(values: Floats) -> tuple[Floats, Floats]:
    """R's `colSums(x^2, na.rm = TRUE)`, and how many values of each column are not missing."""
    return _summed(values, True, squares=True)


def total(vector: Floats) -> float:
    """R's `sum`."""
    return total_kernel(for_kernel(vector))


def mean(vector: Floats) -> float:
    """R's `mean`: a first estimate, plus the mean of what is left."""
    return mean_kernel(for_kernel(vector))


def for_kernel(values: Floats) -> Floats:
    """Numba compiles anew for each layout and for read-only arrays, so bring all to one kind."""
    values = np.ascontiguousarray(values, np.float64)
    return values if values.flags.writeable else values.copy()


def _summed(
    values: Floats, skips: bool, *, squares: bool = False, averages: bool = False
) -> tuple[Floats, Floats]:
    """The result for each column, and the number of values in it."""
    values = for_kernel(values)
    for zero in (PAIR_ZERO, extended.ZERO):
        counts, results = np.zeros(values.shape[1]), np.empty(values.shape[1])
        if not _sum_columns(values, skips, squares, averages, zero, new_cells(1), counts, results):
            break
    return results, counts


@kernel
def _sum_columns(
    values: Floats,
    skips: bool,
    squares: bool,
    averages: bool,
    zero: Number,
    cells: Floats,
    counts: Floats,
    results: Floats,
) -> bool:
    """Returns whether a term was out of range for pairs."""
    met_extreme = False
    for start in range(0, len(results), LANES):
        width = LANES if start + LANES < len(results) else len(results) - start
        for row in range(len(values)):
            for lane in range(width):
                column = np.uint64(start + lane)
                term = values[row, column]
                term *= term if squares else 1.0
                size, is_skipped = abs(term), skips & (term != term)
                met_extreme |= (size > _PAIR_LIMIT) | ((size < 1 / _PAIR_LIMIT) & (size > 0.0))
                counts[column] += not is_skipped
                addend = widen(0.0 if is_skipped else term, zero)
                store(cells, 0, lane, add(load(cells, 0, lane, zero), addend))
        for lane in range(width):
            divisor = widen(counts[start + lane] if averages else 1.0, zero)
            results[start + lane] = to_float(divide(load(cells, 0, lane, zero), divisor))
            store(cells, 0, lane, zero)
    return met_extreme


@kernel
def total_kernel(vector: Floats) -> float:
    exact = _sum_about(vector, extended.ZERO)
    nearest = extended.to_float(exact)
    if abs(nearest) == _LARGEST:  # R overflows past this double, even where rounding would not.
        excess = extended.subtract(exact, extended.from_float(nearest))
        return nearest * math.inf if excess[0] * nearest > 0.0 else nearest
    return nearest


@kernel
def mean_kernel(vector: Floats) -> float:
    count = extended.from_float(float(len(vector)))
    estimate = _sum_about(vector, extended.ZERO)
    if math.isfinite(extended.to_float(estimate)):
        estimate = extended.divide(estimate, count)
    else:  # R divides first where the sum would overflow a double.
        estimate = extended.ZERO
        for value in vector:
            estimate = extended.add(estimate, extended.from_float(value / len(vector)))
    if math.isfinite(extended.to_float(estimate)):
        estimate = extended.add(estimate, extended.divide(_sum_about(vector, estimate), count))
    return extended.to_float(estimate)


@helper
def _sum_about(vector: Floats, centre: Extended) -> Extended:
    result = extended.ZERO
    for value in vector:
        result = extended.add(result, extended.subtract(extended.from_float(value), centre))
    return result
