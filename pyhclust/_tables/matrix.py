"""R's `matrix`."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyhclust._inputs.arguments import as_count
from pyhclust._inputs.labels import as_labels
from pyhclust._inputs.tables import as_table
from pyhclust._runtime import memory


def matrix(
    data: Any = np.nan,
    nrow: float | None = None,
    ncol: float | None = None,
    byrow: bool = False,
    dimnames: Any = None,
) -> Any:
    """Fill a matrix column by column, or row by row, repeating `data` as often as it takes.

    Either size follows from the other, and with neither there is one column. As in R, there is a
    warning unless `data` fits a whole number of times. Numbers become doubles, and text stays
    text. `dimnames`, a pair of row and column labels (or `None`), makes the result a DataFrame.

    >>> matrix([1, 2, 3, 4, 5, 6], 2)
    array([[1., 3., 5.],
           [2., 4., 6.]])
    """
    cells = _flattened(data)
    rows = None if nrow is None else as_count(nrow, "nrow", 0)
    columns = None if ncol is None else as_count(ncol, "ncol", 0)
    if rows is None:
        columns = 1 if columns is None else columns
        rows = _other_size(len(cells), columns)
    elif columns is None:
        columns = _other_size(len(cells), rows)

    size = rows * columns
    memory.require(size * cells.itemsize, f"a matrix of {rows:,} by {columns:,}")
    if len(cells) > 1 and (size == 0 or size % len(cells)):
        message = f"{len(cells)} values do not fit a whole number of times in {rows} by {columns}"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    filled = np.tile(cells, -(-size // len(cells)))[:size] if len(cells) else np.full(size, np.nan)
    values = filled.reshape((rows, columns), order="C" if byrow else "F")
    if dimnames is None:
        return values
    if len(dimnames) != 2:
        raise ValueError("dimnames must be a pair: the row labels and the column labels")
    return pd.DataFrame(values, as_labels(dimnames[0], rows), as_labels(dimnames[1], columns))


def _flattened(data: Any) -> NDArray[Any]:
    """The cells of `data` column by column, as R stores a table."""
    try:
        return as_table(data, "data", copies=1).values.ravel("F")
    except (ValueError, TypeError):
        cells = np.array(data, dtype=object).ravel("F")
        if pd.api.types.infer_dtype(cells) != "string":
            raise
        return cells


def _other_size(count: int, size: int) -> int:
    if size == 0 and count:
        raise ValueError(f"{count} values cannot fit in a matrix with no rows or no columns")
    return -(-count // max(size, 1))
