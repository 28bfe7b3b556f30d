"""Columns that R holds as integers, but that are doubles here because a value is missing.

pandas' nullable integers would refuse `fillna(x.mean())` and turn `to_numpy()` into objects. So the
frame's `attrs`, which pandas hands on to its columns and their subsets, name these columns instead.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

_KEY = "r_integer_columns"


def mark_integers(frame: pd.DataFrame, names: Iterable[str]) -> None:
    # One string, since pandas makes a deep copy of `attrs` at every step.
    if marked := "".join(f"\0{name}" for name in names):
        frame.attrs[_KEY] = f"{marked}\0"


def holds_integers(x: Any) -> bool:
    """Whether R would hold all the values of an array, a Series or a frame as integers."""
    if isinstance(x, pd.DataFrame):
        return all(holds_integers(column) for _, column in x.items())
    if pd.api.types.is_integer_dtype(getattr(x, "dtype", float)):
        return True
    if not (isinstance(x, pd.Series) and f"\0{x.name}\0" in x.attrs.get(_KEY, "")):
        return False
    values = x.dropna().to_numpy(float)
    return bool((values == np.trunc(values)).all())
