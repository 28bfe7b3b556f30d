"""R's means only feed comparisons here, so a plain sum with a bound on its error mostly will do.

That needs no compiling, and is as fast for every platform. R's `long double` settles close calls.
"""

import sys
from collections.abc import Callable
from typing import TypeVar

from pyhclust._arithmetic.moments import column_moments
from pyhclust._runtime.arrays import Floats

_Size = TypeVar("_Size", float, Floats)


def exact_means(values: Floats) -> Floats:
    """R's `mean` of each column."""
    return column_moments(values).mean


def exact_mean(values: Floats) -> float:
    return float(exact_means(values.reshape(-1, 1))[0])


def error_of_mean(terms: int, largest: _Size) -> _Size:
    """How far two ways to average `terms` values, none above `largest` in size, may differ.

    With u = 2**-53, a sum in any order errs by less than (terms - 1) * u * terms * largest, and so
    a mean by terms * u * largest. R's second pass adds terms up to twice as large, and replaces the
    error of its first. That makes (3 * terms + 3) * u * largest for both, or less. For a mean of
    means, `terms` is the sum of the two counts. The last term covers underflow.
    """
    return 8 * (terms + 2) * 2.0**-53 * largest + sys.float_info.min


def judged(
    judge: Callable[[float], object], estimate: float, error: float, exact: Callable[[], float]
) -> float:
    """`estimate` if it is sure to get the same verdict as `exact()`, and otherwise that.

    `judge` is monotonic: if two numbers get one verdict, so do all between them.
    """
    return estimate if judge(estimate - error) == judge(estimate + error) else exact()
