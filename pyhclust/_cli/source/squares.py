"""Tell a ready distance matrix from a table of data."""

import numpy as np
import pandas as pd

from pyhclust._cli.source.options import CommandReading
from pyhclust._distance.convert import as_dist
from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import labels_of, name_of
from pyhclust._runtime.arrays import Floats

# Two programs, or two orders of summing, may leave the halves this far apart.
_ROUNDING = 1e-6
_NEARLY_ZERO = 1e-7  # As the root of a rounding error is.
_NEARLY_MIRRORED = 0.15  # Of the cells' spread. Unrelated halves are more than 1 apart.


@np.errstate(all="ignore")
def holds_distances(frame: pd.DataFrame, reading: CommandReading) -> bool:
    """Whether it is square, with an empty or zero diagonal and halves that agree or are empty."""
    n, is_named_alike = len(frame), [*map(str, frame.index)] == [*map(str, frame.columns)]
    if frame.shape[1] != n or n < (2 if is_named_alike else 3):
        return False
    values = _lower_filled(frame)
    is_hollow = not (abs(values.diagonal()) > _NEARLY_ZERO).any()
    # Counts, or presence and absence, may by chance be zero on one side.
    is_triangle = _is_half(values) and (is_named_alike or np.isnan(values).sum() >= n * (n - 1) / 2)
    mismatch = _first_mismatch(values, labels_of(frame.index))
    if is_hollow and (is_triangle or not mismatch):
        return True
    if not (is_hollow or is_triangle or _is_nearly_mirrored(values)):
        return False
    as_data = f"{reading.advice(distances=False)} to take its rows as data"
    if np.nansum(values.diagonal()) > np.nansum(np.tril(values, -1)) / ((n - 1) / 2):
        raise ValueError(
            "it looks like a matrix of similarities, such as correlations: its diagonal is high, "
            f"where distances have 0. Save distances instead, such as 1 - x, or use {as_data}"
        )
    flaw = f"{mismatch} differs from its mirror image" if is_hollow else "its diagonal is not 0"
    as_such = f"{reading.advice(distances=True)} to take it as distances"
    raise ValueError(f"it looks like a distance matrix, but {flaw}. Use {as_such}, or {as_data}")


def refuse_another_order_of_rows(frame: pd.DataFrame, reading: CommandReading) -> None:
    """R would read such distances by position, and so from the wrong cells."""
    rows, columns = [*map(str, frame.index)], [*map(str, frame.columns)]
    if rows != columns and len(rows) == len(columns) and sorted(rows) == sorted(columns):
        raise ValueError(
            "its rows have the names of its columns, in another order. If it holds distances, "
            f"sort both alike; or use {reading.advice(distances=False)} to take its rows as data"
        )


def as_distances(frame: pd.DataFrame) -> Dist:
    """R's `as.dist`, of the upper triangle if only that is filled in."""
    if len(frame) != frame.shape[1]:
        raise ValueError(f"a distance matrix is square, but this has the shape {frame.shape}")
    labels = labels_of(frame.index)
    if labels is None and frame.columns[0] != "V1":  # V1 is R's name for a column that has none.
        labels = frame.columns
    return as_dist(pd.DataFrame(_lower_filled(frame), labels, copy=False))


def _lower_filled(frame: pd.DataFrame) -> Floats:
    values = frame.to_numpy(float, na_value=np.nan)
    return values.T if _is_half(values.T) else values


def _first_mismatch(values: Floats, rows: pd.Index | None) -> str | None:
    for row in range(len(values)):
        agrees = np.isclose(values[row, :row], values[:row, row], _ROUNDING, 0, equal_nan=True)
        for column in np.flatnonzero(~agrees).tolist():
            return f"row {name_of(rows, row)}, column {name_of(rows, column)}"
    return None


def _is_nearly_mirrored(values: Floats) -> bool:
    corner = np.ma.masked_invalid(values[:500, :500])
    return bool(abs(corner - corner.T).sum() < _NEARLY_MIRRORED * abs(corner.anom()).sum())


def _is_half(values: Floats) -> bool:
    """Whether there is nothing, or nothing but zeros, above the diagonal."""
    return not any(np.nan_to_num(row[start:]).any() for start, row in enumerate(values, 1))
