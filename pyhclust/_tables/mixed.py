"""A table whose columns are of several kinds, as numbers: what R's `data.matrix` makes of it."""

import sys
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from pyhclust._inputs.labels import Labels, labels_of, name_of
from pyhclust._inputs.tables import Table, as_strict_table, as_table
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats
from pyhclust._tables.collation import collation_key

_TIMES = {"date", "datetime", "datetime64", "time", "timedelta", "timedelta64", "period"}


class ColumnKind(StrEnum):
    NUMBER = "numeric"
    LOGICAL = "logical"
    FACTOR = "factor"  # Text too.
    ORDERED = "ordered"


class MixedTable(NamedTuple):
    """A factor is held as the numbers of its `levels`, from 1, and a logical as 0 and 1."""

    table: Table
    kinds: list[ColumnKind]
    levels: list[list[Any] | None]


def as_mixed_table(x: Any, *, copies: float) -> MixedTable:
    """Read `x`, with text coded as R's `factor` codes it. `copies` is as for `as_table`."""
    frame = _as_frame(x)
    if frame is None or all(map(_is_plain_number, frame.dtypes.to_numpy())):
        table = as_strict_table(x if frame is None else frame, copies=copies)
        width = table.values.shape[1]
        return MixedTable(table, [ColumnKind.NUMBER] * width, [None] * width)
    memory.require(8 * frame.size * (copies + 1), f"working on the {frame.size:,} values of x")
    rows, columns = labels_of(frame.index), labels_of(frame.columns)
    values, kinds, levels = np.empty(frame.shape, order="F"), [], []
    for position, (_, column) in enumerate(frame.items()):
        values[:, position], kind, own = _read(column, partial(_place, columns, position))
        kinds.append(kind)
        levels.append(own)
    is_frame = isinstance(x, pd.DataFrame) or columns is not None
    return MixedTable(Table(values, rows, columns, is_frame), kinds, levels)


def _is_plain_number(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "iuf"


def _as_frame(x: Any) -> pd.DataFrame | None:
    """`x` as a DataFrame, or `None` if its type can hold only numbers."""
    if isinstance(x, pd.DataFrame):
        return x
    if isinstance(x, pd.Series | pd.Categorical):
        return None if _is_plain_number(x.dtype) else pd.DataFrame(x)
    polars = sys.modules.get("polars")
    if polars is not None and isinstance(x, polars.DataFrame | polars.Series):
        columns = x if isinstance(x, polars.DataFrame) else [x]
        return pd.DataFrame({each.name: _from_polars(each, polars) for each in columns})
    if type(x) is np.ndarray and x.dtype.kind in "bOU" and x.ndim in (1, 2):
        return pd.DataFrame(x)
    if isinstance(x, list | tuple):
        cells = np.array(x, dtype=object)
        if cells.ndim <= 2 and not {str, bool}.isdisjoint(map(type, cells.flat)):
            return pd.DataFrame(cells)
    return None


def _from_polars(column: Any, polars: Any) -> Any:
    if column.dtype == polars.Enum:
        return pd.Categorical(column.to_list(), column.dtype.categories.to_list(), ordered=True)
    return column.to_numpy()


def _read(
    column: "pd.Series[Any]", place: Callable[[], str]
) -> tuple[Floats, ColumnKind, list[Any] | None]:
    """The common dtypes come first, since pandas takes longer than the distances of a few rows."""
    dtype, cells = column.dtype, column.array
    if dtype in (np.float64, np.int64):
        return column.to_numpy(), ColumnKind.NUMBER, None
    if dtype.kind == "b":
        return cells.to_numpy(np.float64, na_value=np.nan), ColumnKind.LOGICAL, None
    if isinstance(cells, pd.Categorical):
        kind = ColumnKind.ORDERED if cells.ordered else ColumnKind.FACTOR
        return np.where(cells.codes < 0, np.nan, cells.codes + 1.0), kind, cells.categories.tolist()
    held = infer_dtype(column, skipna=True)
    if held == "string":
        codes, texts = pd.factorize(np.asarray(cells, object))
        order = sorted(range(len(texts)), key=lambda at: collation_key(texts[at]))
        numbers = np.full(len(texts) + 1, np.nan)  # The code of a gap is -1.
        numbers[order] = np.arange(1, len(texts) + 1)
        return numbers[codes], ColumnKind.FACTOR, texts[order].tolist()
    if held in _TIMES:
        raise ValueError(
            f"{place()} holds dates or times. Drop it, or convert it to numbers, such as days"
        )
    if held.startswith("mixed"):
        _refuse_some_text(column, place())
    kind = ColumnKind.LOGICAL if held == "boolean" else ColumnKind.NUMBER
    return as_table(column, place()).values[:, 0], kind, None


def _place(columns: Labels, position: int) -> str:
    return f"column {name_of(columns, position)} of x"


def _refuse_some_text(column: "pd.Series[Any]", place: str) -> None:
    is_text = np.array([isinstance(cell, str) for cell in column])
    is_other = ~is_text & column.notna().to_numpy()
    if is_text.any() and is_other.any():
        first, second = (
            f"{column.iloc[row]!r} in row {name_of(labels_of(column.index), row)}"
            for row in (int(is_text.argmax()), int(is_other.argmax()))
        )
        raise ValueError(
            f"{place} mixes text, such as {first}, with other values, such as {second}. Convert "
            'it with pd.to_numeric(column, errors="coerce") or column.astype("category")'
        )
