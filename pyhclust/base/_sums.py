"""Sums, means and variances, which R adds up from first to last in its `long double`."""

from typing import Any

import numpy as np
import pandas as pd

from pyhclust._arithmetic import sums
from pyhclust._arithmetic.long_double.running import write_running_sums
from pyhclust._arithmetic.moments import column_moments, zero_for_series
from pyhclust._arithmetic.target import target_r
from pyhclust._inputs.tables import as_strict_table
from pyhclust._runtime.arrays import Floats, for_kernel
from pyhclust.base._forms import along, cells_of, labelled


def sum(x: Any, *, na_rm: bool = False) -> float:
    """The sum of all values.

    >>> sum([2.0**60, 1, -(2.0**60)])
    1.0
    """
    return sums.total(cells_of(x, na_rm))


def cumsum(x: Any) -> Any:
    """The running sum of all values, column by column. A Series keeps its labels.

    >>> cumsum([1, 2, 3.5])
    array([1. , 3. , 6.5])
    """
    cells = for_kernel(cells_of(x, na_rm=False))
    totals = np.empty(len(cells))
    write_running_sums(cells, zero_for_series(target_r(), cells), totals)
    return pd.Series(totals, x.index, name=x.name) if isinstance(x, pd.Series) else totals


def mean(x: Any, *, na_rm: bool = False) -> float:
    """The mean of all values.

    As in R, the last bit depends on the type: integer and boolean dtypes take one pass, and all
    else takes two.

    >>> mean([1, None, 2], na_rm=True)
    1.5
    """
    cells = cells_of(x, na_rm)
    dtypes = x.dtypes if isinstance(x, pd.DataFrame) else [getattr(x, "dtype", None)]
    if all(getattr(dtype, "kind", "f") in "biu" for dtype in dtypes):
        return float(sums.column_means(cells[:, np.newaxis])[0])
    return sums.mean(cells)


def var(x: Any, *, na_rm: bool = False, margin: int | None = None) -> Any:
    """The variance of a vector, over n - 1.

    A table needs `margin`: 1 for each row or 2 for each column, as in R's `apply(x, margin, var)`.

    >>> var([[1, 2, 3], [0, 2, 4]], margin=1)
    array([1., 4.])
    """

    def variances(values: Floats) -> Floats:
        return column_moments(values, skip_missing=na_rm).variance

    return along(margin, variances, x, copies=1)


def sd(x: Any, *, na_rm: bool = False, margin: int | None = None) -> Any:
    """The standard deviation of a vector, over n - 1.

    A table needs `margin`: 1 for each row or 2 for each column, as in R's `apply(x, margin, sd)`.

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
    return labelled(sums.column_sums(table.values.T, skip_missing=na_rm), table.rows)


def colSums(x: Any, na_rm: bool = False) -> Any:
    """The sum of each column.

    >>> colSums([[1, 2], [3, 4]])
    array([4., 6.])
    """
    table = as_strict_table(x, copies=1)
    return labelled(sums.column_sums(table.values, skip_missing=na_rm), table.columns)


def rowMeans(x: Any, na_rm: bool = False) -> Any:
    """The mean of each row.

    >>> rowMeans([[1, 2], [3, 4]])
    array([1.5, 3.5])
    """
    table = as_strict_table(x, copies=1)
    return labelled(sums.column_means(table.values.T, skip_missing=na_rm), table.rows)


def colMeans(x: Any, na_rm: bool = False) -> Any:
    """The mean of each column.

    >>> colMeans([[1, 2], [3, 4]])
    array([2., 3.])
    """
    table = as_strict_table(x, copies=1)
    return labelled(sums.column_means(table.values, skip_missing=na_rm), table.columns)
