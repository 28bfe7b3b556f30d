"""The values that are a `Grid`: scalars, vectors, matrices, arrays and data frames."""

import dataclasses
import math
import os
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype, is_scalar

from pyhclust.validation._comparing.grid import Grid


def as_grid(value: Any) -> Grid | None:
    """The value as a `Grid`, or `None` if it is no table, vector or scalar."""
    if dataclasses.is_dataclass(value):  # Some, such as a digest, have an `__array__` that refuses.
        return None
    if isinstance(value, pd.DataFrame):
        rows = None if value.attrs.get("r_class") == "tibble" else value.index
        return Grid(_data_of(value), value.shape, rows, value.columns)
    if isinstance(value, pd.Series):
        return Grid([_array_of(value)], value.shape, value.index)
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return Grid([_array_of(pd.Series(value))], value.shape)
    if isinstance(value, np.ma.MaskedArray):
        return _from_array(np.where(np.ma.getmaskarray(value), None, value.data))  # type: ignore[call-overload]
    if isinstance(value, list | tuple):
        return _from_sequence(value)
    if isinstance(value, range):
        return _from_array(np.arange(value.start, value.stop, value.step))
    if isinstance(value, os.PathLike):
        return _from_sequence([os.fspath(value)])
    if isinstance(value, float):
        return _from_array(np.array([value]))
    if is_scalar(value):
        return _from_sequence([value])
    if type(value).__module__.startswith("polars") and hasattr(value, "dtypes"):
        columns = [_from_polars(column) for column in value]
        return Grid(columns, value.shape, None, pd.Index(value.columns))
    if hasattr(value, "toarray"):  # SciPy's sparse arrays.
        return _from_array(value.toarray())
    if hasattr(value, "__array__") and not isinstance(value, type):
        is_polars = type(value).__module__.startswith("polars")
        return _from_array(_from_polars(value) if is_polars else np.asarray(value))
    return None


def is_flat(items: list[Any] | tuple[Any, ...]) -> bool:
    """Whether a list is a vector or the rows of a matrix, with cells of one kind."""
    rows = items if items and all(isinstance(item, list | tuple) for item in items) else [items]
    kinds = {infer_dtype(row) for row in rows}
    return len({*map(len, rows)}) == 1 and not kinds & {"mixed", "mixed-integer", "unknown-array"}


def same_scalars(a: Any, b: Any) -> bool | None:
    """Whether two plain numbers or texts are the same, or else `None`. It spares making grids."""
    x, y = _item(a), _item(b)
    kinds = {type(x), type(y)}
    if kinds in ({str}, {bool}):
        return bool(x == y)
    if not kinds <= {int, float}:
        return None
    if x == y:
        return x != 0 or math.copysign(1, x) == math.copysign(1, y)
    return bool(x != x and y != y)  # Both are missing.


def _item(value: Any) -> Any:
    """The scalar in a vector of one, which is how R gives scalars. Other values are kept."""
    is_bare = type(value) in (np.ndarray, pd.arrays.NumpyExtensionArray) and value.shape == (1,)
    if (is_bare or isinstance(value, np.generic)) and value.dtype.kind in "biufOU":
        return np.asarray(value).item()
    return value


def _data_of(frame: pd.DataFrame) -> NDArray[Any] | list[Any]:
    """The frame's cells with no copy: one matrix if pandas holds them so, or else the columns."""
    if frame.shape[1] > 1 and len(set(frame.dtypes)) == 1:
        first, last = (_array_of(frame.iloc[:, end]) for end in (0, -1))
        if isinstance(first, np.ndarray) and first.base is not None and first.base is last.base:
            return frame.to_numpy()
    return [_array_of(column) for _, column in frame.items()]


def _array_of(series: "pd.Series[Any]") -> Any:
    return series.values if isinstance(series.dtype, np.dtype) else series.array


def _from_polars(column: Any) -> NDArray[Any]:
    is_whole = column.dtype.is_integer() and column.has_nulls()  # NumPy would round large ones.
    return np.array(column.to_list(), object) if is_whole else np.asarray(column.to_numpy())


def _from_array(array: NDArray[Any]) -> Grid:
    shape = array.shape or (1,)
    return Grid(array.reshape(shape[0], math.prod(shape[1:]), order="F"), shape)


def _from_sequence(items: Any) -> Grid | None:
    """A vector, or the rows of a matrix. NumPy alone would turn `[1, "a"]` into text."""
    if all(map(is_scalar, items)):
        return _from_array(np.fromiter(items, object, len(items)))
    if not all(isinstance(item, list | tuple) or type(item) is np.ndarray for item in items):
        return None
    if all(isinstance(item, np.ndarray) for item in items):
        is_regular = len({(item.shape, item.dtype) for item in items}) == 1
        return _from_array(np.array(items)) if is_regular else None
    if not all(getattr(item, "ndim", 1) == 1 and all(map(is_scalar, item)) for item in items):
        return None
    return _from_array(np.array(items, object)) if len({*map(len, items)}) == 1 else None
