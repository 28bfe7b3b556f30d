"""Tell a ready distance matrix from a table of data."""

import numpy as np
import pandas as pd

from pyhclust._distance.condensed import pair_count
from pyhclust._distance.convert import as_dist
from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import labels_of, name_of
from pyhclust._io.reading import Reading
from pyhclust._runtime.arrays import Floats

# Two programs, or two orders of summing, may leave the halves this far apart.
_ROUNDING = 1e-6
_NEARLY_ZERO = 1e-7  # As the root of a rounding error is.


def holds_distances(frame: pd.DataFrame, reading: Reading) -> bool:
    """Whether it is square, with an empty or zero diagonal and halves that agree or are empty."""
    n = len(frame)
    if frame.shape[1] != n or n < 2:
        return False
    rows = labels_of(frame.index)
    is_named_alike = rows is not None and rows.astype(str).equals(frame.columns.astype(str))
    if n == 2 and not is_named_alike:
        return False
    values = frame.to_numpy(float, na_value=np.nan)
    diagonal = np.flatnonzero(np.abs(values.diagonal()) > _NEARLY_ZERO)
    mismatch = _first_mismatch(values)
    if not diagonal.size and mismatch is None:
        return True
    if not diagonal.size and (_is_half(values) or _is_half(values.T)):
        # Counts, or presence and absence, may by chance be zero on one side.
        if is_named_alike or np.isnan(values).sum() >= pair_count(n):
            return True
        doubt = "its rows and columns are not named alike"
    elif is_named_alike and (mismatch is None or not diagonal.size):
        row, column = (name_of(rows, each) for each in mismatch or (diagonal[0],) * 2)
        fault = "differs from its mirror image" if mismatch else "is not 0"
        doubt = f"row {row}, column {column} {fault}"
    else:
        return False
    raise ValueError(
        f"it looks like a distance matrix, but {doubt}. Use {reading.option('distances', True)} "
        f"to take it as distances, or {reading.option('distances', False)} to take its rows as data"
    )


def as_distances(frame: pd.DataFrame) -> Dist:
    """R's `as.dist`, of the upper triangle if only that is filled in."""
    values = frame.to_numpy(float, na_value=np.nan)
    if len(values) != frame.shape[1]:
        raise ValueError(f"a distance matrix is square, but this has the shape {frame.shape}")
    labels = labels_of(frame.index)
    if labels is None and frame.columns[0] != "V1":  # V1 is R's name for a column that has none.
        labels = frame.columns
    return as_dist(pd.DataFrame(values.T if _is_half(values.T) else values, labels, copy=False))


def _first_mismatch(values: Floats) -> tuple[int, int] | None:
    for row in range(1, len(values)):
        agrees = np.isclose(values[row, :row], values[:row, row], _ROUNDING, 0, equal_nan=True)
        if not agrees.all():
            return row, int(agrees.argmin())
    return None


def _is_half(values: Floats) -> bool:
    """Whether there is nothing, or nothing but zeros, above the diagonal."""
    return not any(np.nan_to_num(row[start:]).any() for start, row in enumerate(values, 1))
