"""Columns whose type in R their dtype does not show: integers with gaps, and logicals.

pandas' nullable and boolean dtypes would refuse `fillna(x.mean())` and turn `to_numpy()` into
objects. So the frame's `attrs`, which pandas hands on to its columns and their subsets, name these
columns instead. A mark counts only while the values still fit it.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

INTEGERS, LOGICALS = "r_integer_columns", "r_logical_columns"


def mark(frame: pd.DataFrame, kind: str, names: Iterable[str]) -> None:
    # One string, since pandas makes a deep copy of `attrs` at every step.
    if marked := "".join(f"\0{name}" for name in names):
        frame.attrs[kind] = f"{marked}\0"


def holds_integers(x: Any) -> bool:
    """Whether R would hold all the values of an array, a Series or a frame as integers."""
    if isinstance(x, pd.DataFrame):
        return all(holds_integers(column) for _, column in x.items())
    if pd.api.types.is_integer_dtype(getattr(x, "dtype", float)):
        return True
    if not _is_marked(x, INTEGERS):
        return False
    values = x.dropna().to_numpy(float)
    return bool((values == np.trunc(values)).all())


def holds_logicals(column: "pd.Series[Any]") -> bool:
    """Whether these numbers were read from TRUE and FALSE. `astype(float)` is R's `as.numeric`."""
    if not _is_marked(column, LOGICALS):
        return False
    is_as_read = column.dtype == (np.float64 if _is_marked(column, INTEGERS) else np.int64)
    return is_as_read and bool(column.dropna().isin([0, 1]).all())


def _is_marked(x: Any, kind: str) -> bool:
    return isinstance(x, pd.Series) and f"\0{x.name}\0" in x.attrs.get(kind, "")
