"""R's sums, means, variances and logarithms, for the steps before and after clustering.

NumPy's and pandas' own differ from them in the last bit, which is enough to break a tie the other
way.
"""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._arithmetic import sums
from pyhclust._arithmetic.elementwise import as_r_computes
from pyhclust._arithmetic.moments import column_moments
from pyhclust._arithmetic.target import target_r
from pyhclust._distance.dist import Dist
from pyhclust._inputs.column_marks import holds_integers
from pyhclust._inputs.labels import Labels
from pyhclust._inputs.tables import as_strict_table, as_table
from pyhclust._runtime.arrays import Floats

_WORTH_A_RUNNING_SUM = 1000


def sum(x: Any, *, na_rm: bool = False) -> float:
    """The sum of all values.

    >>> sum([2.0**60, 1, -(2.0**60)])
    1.0
    """
    return sums.total(_cells(x, na_rm))


def mean(x: Any, *, na_rm: bool = False) -> float:
    """The mean of all values. As in R, integer arrays and Series take one pass, and others two.

    >>> mean([1, None, 2], na_rm=True)
    1.5
    """
    cells = _cells(x, na_rm)
    if holds_integers(x):
        return float(sums.column_means(cells[:, np.newaxis])[0])
    return sums.mean(cells)


def var(x: Any, *, na_rm: bool = False, margin: int | None = None) -> Any:
    """The variance of a vector, over n - 1. With `margin`, R's `apply(x, margin, var)`.

    >>> var([[1, 2, 3], [0, 2, 4]], margin=1)
    array([1., 4.])
    """
    if margin not in (None, 1, 2):
        raise ValueError(f"margin must be 1 for rows or 2 for columns, not {margin!r}")
    table = as_table(x, copies=1) if margin is None else as_strict_table(x, copies=1)
    if margin is None and not table.is_vector:
        raise ValueError("x is a table, so give margin=1 for its rows or margin=2 for its columns")
    values, labels = (table.values.T, table.rows) if margin == 1 else (table.values, table.columns)
    is_one_long_column = values.shape[1] == 1 and len(values) >= _WORTH_A_RUNNING_SUM
    variances = column_moments(values, skip_missing=na_rm, singly=is_one_long_column).variance
    return float(variances[0]) if margin is None else _labelled(variances, labels)


def sd(x: Any, *, na_rm: bool = False, margin: int | None = None) -> Any:
    """The square root of `var`.

    >>> print(sd([0, 2, 4]))
    2.0
    """
    return np.sqrt(var(x, na_rm=na_rm, margin=margin))


def rowSums(x: Any, na_rm: bool = False) -> Any:
    """The sum of each row.

    >>> rowSums([[1, 2], [3, 4]])
    array([3., 7.])
    """
    table = as_strict_table(x, copies=1)
    return _labelled(sums.column_sums(table.values.T, skip_missing=na_rm), table.rows)


def colSums(x: Any, na_rm: bool = False) -> Any:
    """The sum of each column.

    >>> colSums([[1, 2], [3, 4]])
    array([4., 6.])
    """
    table = as_strict_table(x, copies=1)
    return _labelled(sums.column_sums(table.values, skip_missing=na_rm), table.columns)


def rowMeans(x: Any, na_rm: bool = False) -> Any:
    """The mean of each row, in one pass.

    >>> rowMeans([[1, 2], [3, 4]])
    array([1.5, 3.5])
    """
    table = as_strict_table(x, copies=1)
    return _labelled(sums.column_means(table.values.T, skip_missing=na_rm), table.rows)


def colMeans(x: Any, na_rm: bool = False) -> Any:
    """The mean of each column, in one pass.

    >>> colMeans([[1, 2], [3, 4]])
    array([2., 3.])
    """
    table = as_strict_table(x, copies=1)
    return _labelled(sums.column_means(table.values, skip_missing=na_rm), table.columns)


def log(x: Any) -> Any:
    """The natural logarithm of each value.

    >>> log([1, 0])
    array([  0., -inf])
    """
    return _each(np.log, x)


def log2(x: Any) -> Any:
    """The logarithm to base 2.

    >>> log2([1, 8])
    array([0., 3.])
    """
    return _each(np.log2, x)


def log10(x: Any) -> Any:
    """The logarithm to base 10.

    >>> log10([1, 100])
    array([0., 2.])
    """
    return _each(np.log10, x)


def log1p(x: Any) -> Any:
    """The natural logarithm of 1 + x.

    >>> log1p([0, -1])
    array([  0., -inf])
    """
    return _each(np.log1p, x)


def exp(x: Any) -> Any:
    """The exponential of each value.

    >>> exp([0, -np.inf])
    array([1., 0.])
    """
    return _each(np.exp, x)


def power(x: Any, p: float) -> Any:
    """R's `x ^ p`.

    >>> power([16, 81], 0.25)
    array([2., 3.])
    """
    return _each(np.power, x, float(p))


def _cells(x: Any, na_rm: bool) -> Floats:
    cells = as_table(x, copies=2).values.ravel("F")
    return cells[~np.isnan(cells)] if na_rm else cells


def _labelled(values: Floats, labels: Labels) -> Any:
    return values if labels is None else pd.Series(values, labels)


def _each(function: np.ufunc, x: Any, *arguments: float) -> Any:
    """The function of each value, in the form and with the labels of `x`."""
    if isinstance(x, Dist):
        return function(x, *arguments)
    table = as_table(x, copies=2)
    values = as_r_computes(target_r(), function, table.values, *arguments)
    if function is not np.power and (np.isnan(values) & ~np.isnan(table.values)).any():
        warnings.warn(
            f"{function.__name__} is undefined for some values, which give NaN", stacklevel=3
        )
    if table.is_frame:
        return pd.DataFrame(values, table.rows, table.columns, copy=False)
    if isinstance(x, pd.Series):
        return pd.Series(values[:, 0], table.rows, name=x.name, copy=False)
    return values.reshape(np.shape(x))[()]
