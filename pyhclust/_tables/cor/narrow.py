"""Pearson's correlation of a few long columns, one pair at a time: too few to fill vectors."""

from collections.abc import Callable

import numpy as np

from pyhclust._arithmetic.long_double.extended import (
    add,
    divide,
    from_float,
    sqrt,
    to_float,
    to_pair,
)
from pyhclust._arithmetic.long_double.running import sum_deviations, sum_products, sum_values
from pyhclust._arithmetic.moments import Moments, extreme_columns
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import kernel
from pyhclust._runtime.threads import in_blocks
from pyhclust._tables.cor.pairwise import correlation_of
from pyhclust._tables.cor.tiles import Columns, Correlations, normalise, standard_deviations

_NANOSECONDS_A_TERM = 2
# Where running pairs side by side becomes the faster way.
_MOST_PAIRS, _MOST_PAIRWISE = 150, 64
_FEWEST_ROWS_A_PAIR = 100


def is_narrow(columns: Columns, is_pairwise: bool) -> bool:
    """Whether this module is the faster way, and can take the values."""
    return (
        columns.pair_count <= (_MOST_PAIRWISE if is_pairwise else _MOST_PAIRS)
        and len(columns.values) >= _FEWEST_ROWS_A_PAIR * columns.pair_count
        and not extreme_columns(columns.values).any()
    )


def narrow_pearson(columns: Columns) -> Correlations:
    series = columns.values.T
    moments = Moments(*np.empty((3, len(series))))

    def measure(start: int, stop: int) -> None:
        for j in range(start, stop):
            moments.mean[j], moments.variance[j], moments.root[j] = _moments(series[j])

    def covariance(i: int, j: int) -> float:
        if i == j:
            return float(moments.variance[i])
        return _covariance(series[i], moments.mean[i], series[j], moments.mean[j])

    in_blocks(measure, len(series), 3 * _NANOSECONDS_A_TERM * series.shape[1], "cor")
    sds = standard_deviations(moments, columns)
    covariances = _for_each_pair(covariance, columns, 1)
    return normalise(covariances, sds[: len(covariances), np.newaxis], sds[columns.y_start :])


def narrow_pairwise(columns: Columns) -> Correlations:
    series, met_constant = columns.values.T, set()

    def correlate(i: int, j: int) -> float:
        value, is_constant = _shared_correlation(series[i], series[j])
        met_constant.add(is_constant)
        return value

    return Correlations(_for_each_pair(correlate, columns, 5).clip(-1.0, 1.0), any(met_constant))


def _for_each_pair(measure: Callable[[int, int], float], columns: Columns, sums: int) -> Floats:
    result, y_start = np.empty(columns.shape), columns.y_start
    places = [(i, j) for i, j in np.ndindex(result.shape) if y_start or j <= i]

    def fill(start: int, stop: int) -> None:
        for i, j in places[start:stop]:
            result[i, j] = measure(i, y_start + j)
            if not y_start:
                result[j, i] = result[i, j]

    in_blocks(fill, len(places), sums * _NANOSECONDS_A_TERM * len(columns.values), "cor")
    return result


@kernel
def _moments(x: Floats) -> tuple[float, float, float]:
    count = from_float(float(len(x)))
    estimate = divide(sum_values(x), count)
    mean = to_float(add(estimate, divide(sum_deviations(x, to_pair(estimate)), count)))
    squares = sum_products(x, (mean, 0.0), x, (mean, 0.0))
    variance = divide(squares, from_float(len(x) - 1.0))
    return mean, to_float(variance), to_float(sqrt(variance))


@kernel
def _covariance(x: Floats, x_mean: float, y: Floats, y_mean: float) -> float:
    products = sum_products(x, (x_mean, 0.0), y, (y_mean, 0.0))
    return to_float(divide(products, from_float(len(x) - 1.0)))


@kernel
def _shared_correlation(all_x: Floats, all_y: Floats) -> tuple[float, bool]:
    x, y, count = np.empty(len(all_x)), np.empty(len(all_y)), 0
    for row in range(len(x)):
        x[count], y[count] = all_x[row], all_y[row]
        count += (all_x[row] == all_x[row]) & (all_y[row] == all_y[row])
    x, y, rows = x[:count], y[:count], from_float(float(count))
    x_mean, y_mean = to_pair(divide(sum_values(x), rows)), to_pair(divide(sum_values(y), rows))
    xx, yy = sum_products(x, x_mean, x, x_mean), sum_products(y, y_mean, y, y_mean)
    return correlation_of(sum_products(x, x_mean, y, y_mean), xx, yy, float(count))
