"""R's `cov2cor`."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._inputs.labels import name_of
from pyhclust._inputs.matching import refuse_another_order
from pyhclust._inputs.tables import as_strict_table


def cov2cor(V: Any) -> Any:
    """The correlations that go with a matrix of covariances. A DataFrame gives a DataFrame.

    As in R, the last bits are not those of `cor`, and need not be symmetric. A variance that is
    missing or not positive gives NaN and a warning.

    >>> cov2cor([[4, -3], [-3, 9]])
    array([[ 1. , -0.5],
           [-0.5,  1. ]])
    """
    table = as_strict_table(V, "V", copies=1)
    rows, columns = table.values.shape
    if rows != columns or table.is_vector:
        raise ValueError(f"V must be a square matrix, but its shape is {np.shape(V)}")
    if table.rows is not None:
        by_position = "V.set_axis(V.index, axis=1)"
        refuse_another_order(table.columns, table.rows, "V.columns", "V[V.index]", by_position)
    variances = table.values.diagonal()
    is_positive = variances > 0
    if not is_positive.all():
        at = int(is_positive.argmin())
        warnings.warn(
            f"the variance of column {name_of(table.columns, at)} is {variances[at]:g}, "
            "so its correlations are NaN",
            RuntimeWarning,
            stacklevel=2,
        )
    with np.errstate(all="ignore"):
        factors = np.sqrt(1 / np.where(is_positive, variances, np.nan))
        values = factors[:, np.newaxis] * table.values
        values *= factors
    np.fill_diagonal(values, 1.0)
    return pd.DataFrame(values, table.rows, table.columns, copy=False) if table.is_frame else values
