"""R's sums and means, which run from first to last in 80 bits."""

import math
import sys

import numpy as np

from pyhclust._arithmetic.long_double import extended
from pyhclust._arithmetic.long_double.cells import PANEL, accumulate, new_cells, read, write
from pyhclust._arithmetic.long_double.forms import (
    PAIR_ZERO,
    Number,
    divide,
    is_out_of_range,
    to_float,
    widen,
)
from pyhclust._arithmetic.long_double.running import sum_values
from pyhclust._runtime.arrays import Floats, for_kernel
from pyhclust._runtime.jit import kernel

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
    for start in range(0, len(results), PANEL):
        width = PANEL if start + PANEL < len(results) else len(results) - start
        for row in range(len(values)):
            for lane in range(width):
                column = np.uint64(start + lane)
                term = values[row, column]
                term *= term if squares else 1.0
                is_skipped = skips & (term != term)
                met_extreme |= is_out_of_range(term, _PAIR_LIMIT)
                counts[column] += not is_skipped
                accumulate(cells, 0, lane, widen(0.0 if is_skipped else term, zero))
        for lane in range(width):
            divisor = widen(counts[start + lane] if averages else 1.0, zero)
            results[start + lane] = to_float(divide(read(cells, 0, lane, zero), divisor))
            write(cells, 0, lane, zero)
    return met_extreme


@kernel
def total_kernel(vector: Floats) -> float:
    exact = sum_values(vector)
    nearest = extended.to_float(exact)
    if abs(nearest) == _LARGEST:  # R overflows past this double, even where rounding would not.
        excess = extended.subtract(exact, extended.from_float(nearest))
        return nearest * math.inf if excess[0] * nearest > 0.0 else nearest
    return nearest


@kernel
def mean_kernel(vector: Floats) -> float:
    count = extended.from_float(float(len(vector)))
    estimate = sum_values(vector)
    if math.isfinite(extended.to_float(estimate)):
        estimate = extended.divide(estimate, count)
    else:  # R divides first where the sum would overflow a double.
        estimate = extended.ZERO
        for value in vector:
            estimate = extended.add(estimate, extended.from_float(value / len(vector)))
    if math.isfinite(extended.to_float(estimate)):
        excess = extended.ZERO
        for value in vector:
            excess = extended.add(excess, extended.subtract(extended.from_float(value), estimate))
        estimate = extended.add(estimate, extended.divide(excess, count))
    return extended.to_float(estimate)
