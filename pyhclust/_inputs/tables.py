"""Anything array-like, as doubles and labels."""

import sys
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyhclust._inputs.labels import Labels, labels_of, name_of
from pyhclust._runtime.arrays import Floats

_REAL_KINDS = "biuf"


class Table(NamedTuple):
    """`values` has two dimensions and any layout. It may be the user's memory: never write it."""

    values: Floats
    rows: Labels = None
    columns: Labels = None
    is_frame: bool = False
    is_vector: bool = False


def as_table(x: Any, name: str = "x") -> Table:
    """Read `x`, in which a vector is one column and every kind of missing value becomes NaN."""
    if isinstance(x, pd.DataFrame):
        return _from_frame(x, name)
    if isinstance(x, pd.Series):
        columns = None if x.name is None else pd.Index([x.name])
        rows = labels_of(x.index)
        values = _from_series(x, rows, name)
        return Table(values[:, np.newaxis], rows, columns, is_vector=True)
    polars = sys.modules.get("polars")
    if polars is not None and isinstance(x, polars.DataFrame):
        return _from_frame(pd.DataFrame({column.name: column.to_numpy() for column in x}), name)
    return _from_array(x, name)


def as_vector(x: Any, name: str) -> Floats:
    """Read a number or a vector of numbers. The result may be the user's memory."""
    table = as_table(x, name)
    if min(table.values.shape) > 1:
        raise ValueError(f"{name} must be a vector, but its shape is {table.values.shape}")
    return table.values.ravel()


def _from_frame(frame: pd.DataFrame, name: str) -> Table:
    rows, columns = labels_of(frame.index), labels_of(frame.columns)
    values = frame.to_numpy()
    if values.dtype.kind not in _REAL_KINDS or _has_categories(frame):
        values = np.empty(frame.shape, order="F")
        for position, (_, column) in enumerate(frame.items()):
            place = f"column {name_of(columns, position)} of {name}"
            values[:, position] = _from_series(column, rows, place)
    return Table(values.astype(np.float64, copy=False), rows, columns, is_frame=True)


def _has_categories(frame: pd.DataFrame) -> bool:
    return any(isinstance(dtype, pd.CategoricalDtype) for dtype in frame.dtypes.to_numpy())


def _from_series(series: "pd.Series[Any]", rows: Labels, place: str) -> Floats:
    if isinstance(series.dtype, pd.CategoricalDtype):
        raise ValueError(f"{place} is categorical, not numeric. Drop it, or convert it to numbers")
    if series.dtype.kind in _REAL_KINDS:
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    return _from_objects(series.to_numpy(dtype=object), rows, place)


def _from_array(x: Any, name: str) -> Table:
    if isinstance(x, np.ma.MaskedArray):
        x = np.where(np.ma.getmaskarray(x), np.nan, x.data)
    try:
        array = np.asarray(x)
    except ValueError as error:
        raise ValueError(f"the rows of {name} must all have the same length") from error
    if array.ndim == 0 and not isinstance(array.item(), Real | Decimal):
        raise TypeError(f"{name} must hold numbers, but it is of type {type(x).__name__}")
    if array.ndim > 2:
        raise ValueError(f"{name} must have one or two dimensions, not {array.ndim}")
    shape = array.shape if array.ndim == 2 else (array.size, 1)
    if array.dtype.kind in _REAL_KINDS:
        values = array.astype(np.float64, copy=False).reshape(shape)
    elif array.dtype.kind in "OUST":
        values = np.empty(shape)
        # From `x` again: NumPy turns the numbers beside one string into strings too.
        for position, column in enumerate(np.asarray(x, dtype=object).reshape(shape).T):
            place = f"column {position + 1} of {name}" if array.ndim == 2 else name
            values[:, position] = _from_objects(column, None, place)
    else:
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    return Table(values, is_vector=array.ndim < 2)


def _from_objects(cells: Any, rows: Labels, place: str) -> Floats:
    values = np.full(len(cells), np.nan)
    for row, cell in enumerate(cells):
        if isinstance(cell, Real | Decimal | np.bool_):
            values[row] = cell
        elif cell is not None and cell is not pd.NA:
            advice = (
                ". Drop it or, for the result of R's dist, which counts text as missing, "
                "replace the text with NaN"
            )
            raise ValueError(
                f"{place} is not numeric: row {name_of(rows, row)} holds {cell!r}"
                + (advice if place.startswith("column") else "")
            )
    return values
