"""Pearson's correlation of a few long columns, one pair at a time: too few to fill vectors."""

from collections.abc import Callable

import numpy as np

from pyhclust._arithmetic.long_double.forms import Number, divide, to_float, widen, zero_for
from pyhclust._arithmetic.long_double.running import sum_products, sum_values
from pyhclust._arithmetic.moments import column_moments, extreme_columns
from pyhclust._arithmetic.target import target_r
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import kernel, tight_kernel
from pyhclust._runtime.threads import in_blocks
from pyhclust._tables.cor.pairwise import correlation_of, covariance_of
from pyhclust._tables.cor.tiles import Columns, Correlations, normalise, standard_deviations

_NANOSECONDS_A_TERM = 2
# Where running pairs side by side becomes the faster way.
_MOST_PAIRS, _MOST_PAIRWISE = 150, 64
_FEWEST_ROWS_A_PAIR = 100


def is_narrow(columns: Columns, is_pairwise: bool) -> bool:
    """Whether this module is the faster way."""
    return (
        columns.pair_count <= (_MOST_PAIRWISE if is_pairwise else _MOST_PAIRS)
        and len(columns.values) >= _FEWEST_ROWS_A_PAIR * columns.pair_count
    )


def narrow_pearson(columns: Columns) -> Correlations:
    series, zero = columns.values.T, _zero(columns)
    moments = column_moments(columns.values, singly=True)

    def covariance(i: int, j: int) -> float:
        if i == j:
            return float(moments.variance[i])
        return _covariance(series[i], moments.mean[i], series[j], moments.mean[j], zero)

    sds = standard_deviations(moments, columns)
    covariances = _for_each_pair(covariance, columns, 1)
    if columns.for_cov:
        return Correlations(covariances, False)
    return normalise(covariances, sds[: len(covariances), np.newaxis], sds[columns.y_start :])


def narrow_pairwise(columns: Columns) -> Correlations:
    series, zero, met_constant = columns.values.T, _zero(columns), set()

    def correlate(i: int, j: int) -> float:
        value, is_constant = _over_shared_rows(series[i], series[j], columns.for_cov, zero)
        met_constant.add(is_constant)
        return value

    return Correlations(_for_each_pair(correlate, columns, 5), any(met_constant))


def _zero(columns: Columns) -> Number:
    return zero_for(target_r(), is_extreme=extreme_columns(columns.values).any())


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


@tight_kernel
def _covariance(x: Floats, x_mean: float, y: Floats, y_mean: float, zero: Number) -> float:
    products = sum_products(x, widen(x_mean, zero), y, widen(y_mean, zero))
    return to_float(divide(products, widen(len(x) - 1.0, zero)))


@kernel
def _over_shared_rows(
    all_x: Floats, all_y: Floats, for_cov: bool, zero: Number
) -> tuple[float, bool]:
    x, y, count = np.empty(len(all_x)), np.empty(len(all_y)), 0
    for row in range(len(x)):
        x[count], y[count] = all_x[row], all_y[row]
        count += (all_x[row] == all_x[row]) & (all_y[row] == all_y[row])
    x, y, rows = x[:count], y[:count], widen(float(count), zero)
    x_mean, y_mean = divide(sum_values(x, zero), rows), divide(sum_values(y, zero), rows)
    xy = sum_products(x, x_mean, y, y_mean)
    if for_cov:
        return covariance_of(xy, float(count)), False
    xx, yy = sum_products(x, x_mean, x, x_mean), sum_products(y, y_mean, y, y_mean)
    return correlation_of(xy, xx, yy, float(count))
