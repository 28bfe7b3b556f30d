"""R's sums and means, which run from first to last in its `long double`."""

import math

import numpy as np

from pyhclust._arithmetic.long_double.cells import PANEL, accumulate, new_cells, read, write
from pyhclust._arithmetic.long_double.forms import (
    Number,
    add,
    divide,
    is_out_of_range,
    subtract,
    to_float,
    to_float_or_infinity,
    widen,
    zero_for,
)
from pyhclust._arithmetic.long_double.running import plus_deviations, sum_values
from pyhclust._arithmetic.moments import two_pass_mean, zero_for_series
from pyhclust._arithmetic.target import target_r
from pyhclust._runtime.arrays import Floats, for_kernel
from pyhclust._runtime.jit import tight_kernel
from pyhclust._runtime.threads import in_blocks

# Sums of doubles above 2**-700 are multiples of 2**-752, so their means are in range for pairs.
_PAIR_LIMIT = 2.0**700
_WORTH_COMPILING_RUNS = 2**17  # In an x87, a shorter sum compiles in a quarter of the time.
_SUMS, _MEANS, _SUMS_OF_SQUARES = range(3)


def column_sums(values: Floats, *, skip_missing: bool = False) -> Floats:
    """R's `colSums`. For `rowSums`, pass the transpose.

    >>> column_sums(np.array([[2.0**60], [1.0], [-(2.0**60)]]))
    array([1.])
    """
    return _summed(values, _SUMS, skip_missing)[0]


def column_means(values: Floats, *, skip_missing: bool = False) -> Floats:
    """R's `colMeans`, which takes one pass. For `rowMeans`, pass the transpose."""
    return _summed(values, _MEANS, skip_missing)[0]


def column_squares(values: Floats) -> tuple[Floats, Floats]:
    """R's `colSums(x^2, na.rm = TRUE)`, and how many values of each column are not missing."""
    return _summed(values, _SUMS_OF_SQUARES, True)


def total(vector: Floats) -> float:
    """R's `sum`."""
    vector = for_kernel(vector)
    summed = _long_total if len(vector) > _WORTH_COMPILING_RUNS else _short_total
    return summed(vector, zero_for_series(target_r(), vector))


def mean(vector: Floats) -> float:
    """R's `mean`."""
    vector = for_kernel(vector)
    return mean_kernel(vector, zero_for_series(target_r(), vector))


def _summed(values: Floats, wanted: int, skips: bool) -> tuple[Floats, Floats]:
    """The result for each column, and the number of values in it."""
    (height, width), r = values.shape, target_r()
    results, counts = np.empty(width), np.empty(width)

    def sum_panels(first: int, stop: int) -> None:
        some = slice(first * PANEL, stop * PANEL)
        part, out = for_kernel(values[:, some]), (counts[some], results[some])
        for is_extreme in (False, True):
            zero = zero_for(r, is_extreme=is_extreme)
            if not _sum_columns(part, wanted, bool(skips), zero, new_cells(1, zero), *out):
                break

    in_blocks(sum_panels, -(-width // PANEL), 3 * min(width, PANEL) * (height + 1), "sums")
    return results, counts


@tight_kernel
def _sum_columns(
    values: Floats,
    wanted: int,
    skips: bool,
    zero: Number,
    cells: Floats,
    counts: Floats,
    results: Floats,
) -> bool:
    """Fill `counts` and `results`. Returns True if a term was out of range for this `zero`."""
    squares, averages = wanted == _SUMS_OF_SQUARES, wanted == _MEANS
    met_extreme = False
    for start in range(0, len(results), PANEL):
        width = PANEL if start + PANEL < len(results) else len(results) - start
        for lane in range(width):
            counts[start + lane] = 0.0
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
    return met_extreme and len(zero) == 2


@tight_kernel
def _short_total(vector: Floats, zero: Number) -> float:
    return to_float_or_infinity(plus_deviations(zero, vector, zero))


@tight_kernel
def _long_total(vector: Floats, zero: Number) -> float:
    return to_float_or_infinity(sum_values(vector, zero))


@tight_kernel
def mean_kernel(vector: Floats, zero: Number) -> float:
    """R's `mean`. If the sum overflows a double, R divides each term before it adds them."""
    if len(zero) == 2 or math.isfinite(to_float(sum_values(vector, zero))):
        return two_pass_mean(vector, zero)
    estimate, count = zero, widen(float(len(vector)), zero)
    for value in vector:
        estimate = add(estimate, widen(value / len(vector), zero))
    if not math.isfinite(to_float(estimate)):
        return to_float(estimate)
    excess = zero
    for value in vector:
        excess = add(excess, divide(subtract(widen(value, zero), estimate), count))
    return to_float(add(estimate, excess))
