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
# Beside logicals: those of them that were read as doubles, and the names of the other columns.
_DOUBLES, _OTHERS = "r_logical_columns_as_doubles", "r_other_columns"


def mark(frame: pd.DataFrame, kind: str, names: Iterable[str]) -> None:
    # One string, since pandas makes a deep copy of `attrs` at every step.
    if marked := "".join(f"\0{name}" for name in names):
        frame.attrs[kind] = f"{marked}\0"


def mark_logicals(frame: pd.DataFrame, positions: list[int]) -> None:
    if positions:
        names = frame.columns[positions]
        mark(frame, LOGICALS, names)
        mark(frame, _DOUBLES, names[frame.dtypes.to_numpy()[positions] == np.dtype(np.float64)])
        mark(frame, _OTHERS, frame.columns.delete(positions))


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
    """Whether these numbers were read from TRUE and FALSE, and not converted since."""
    return _is_marked(column, LOGICALS) and _looks_logical(column, _is_marked(column, _DOUBLES))


def with_logicals(frame: pd.DataFrame) -> pd.DataFrame:
    """A copy whose dtypes show which columns hold logicals."""
    shown = frame.copy()
    for position, (_, column) in enumerate(frame.items()):
        if holds_logicals(column):
            shown.isetitem(position, column.astype("boolean").array)
    return shown


def perhaps_renamed_logicals(frame: pd.DataFrame) -> list[int]:
    """If a column of logicals is gone, the positions of those with new names that could be it."""
    if all(name in frame.columns for name in frame.attrs.get(LOGICALS, "").split("\0")[1:-1]):
        return []
    return [
        position
        for position, (_, column) in enumerate(frame.items())
        if not (_is_marked(column, LOGICALS) or _is_marked(column, _OTHERS))
        and _looks_logical(column, _DOUBLES in frame.attrs)
    ]


def _looks_logical(column: "pd.Series[Any]", was_double: bool) -> bool:
    """pandas turns integers into doubles by itself when they get a gap."""
    is_as_read = column.dtype == np.int64 or (
        column.dtype == np.float64 and (was_double or column.hasnans)
    )
    return is_as_read and bool(column.dropna().isin([0, 1]).all())


def _is_marked(x: Any, kind: str) -> bool:
    return isinstance(x, pd.Series) and f"\0{x.name}\0" in x.attrs.get(kind, "")
