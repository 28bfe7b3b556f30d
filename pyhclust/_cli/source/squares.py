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


def holds_distances(frame: pd.DataFrame, reading: CommandReading) -> bool:
    """Whether it is square, with an empty or zero diagonal and halves that agree or are empty."""
    n, rows = len(frame), labels_of(frame.index)
    if frame.shape[1] != n or n < 2:
        return False
    is_named_alike = rows is not None and rows.astype(str).equals(frame.columns.astype(str))
    if n == 2 and not is_named_alike:
        return False
    values = _lower_filled(frame)
    diagonal = np.flatnonzero(np.abs(values.diagonal()) > _NEARLY_ZERO)
    mismatch, is_half = _first_mismatch(values), _is_half(values)
    # Counts, or presence and absence, may by chance be zero on one side.
    is_sure_half = is_half and (is_named_alike or np.isnan(values).sum() >= n * (n - 1) / 2)
    if not diagonal.size and (mismatch is None or is_sure_half):
        return True

    as_data = f"{reading.advice(distances=False)} to take its rows as data"
    if diagonal.size:
        if not (is_sure_half or _is_nearly_mirrored(values)):
            return False
        if np.nansum(values.diagonal()) / n > np.nansum(np.tril(values, -1)) / (n * (n - 1) / 2):
            raise ValueError(
                "it looks like a matrix of similarities, such as correlations: its diagonal is "
                "high, where distances have 0. Save distances instead, such as 1 - x, or use "
                + as_data
            )
        name = name_of(rows, diagonal[0])
        doubt = f"row {name}, column {name} is not 0"
    elif is_half:
        doubt = "its rows and columns are not named alike"
    elif is_named_alike or _is_nearly_mirrored(values) or (values > 0).sum() == n * (n - 1):
        row, column = (name_of(rows, each) for each in mismatch or ())
        doubt = f"row {row}, column {column} differs from its mirror image"
    else:
        return False
    raise ValueError(
        f"it looks like a distance matrix, but {doubt}. Use {reading.advice(distances=True)} to "
        f"take it as distances, or {as_data}"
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


def _first_mismatch(values: Floats) -> tuple[int, int] | None:
    for row in range(1, len(values)):
        agrees = np.isclose(values[row, :row], values[:row, row], _ROUNDING, 0, equal_nan=True)
        if not agrees.all():
            return row, int(agrees.argmin())
    return None


def _is_nearly_mirrored(values: Floats) -> bool:
    corner = values[:500, :500]
    with np.errstate(all="ignore"):
        gaps = np.abs(corner - corner.T)
        compared = corner[np.isfinite(gaps)]
        if compared.size <= len(corner):
            return False
        spread = np.abs(compared - compared.mean()).sum()
        return bool(gaps[np.isfinite(gaps)].sum() < _NEARLY_MIRRORED * spread)


def _is_half(values: Floats) -> bool:
    """Whether there is nothing, or nothing but zeros, above the diagonal."""
    return not any(np.nan_to_num(row[start:]).any() for start, row in enumerate(values, 1))
