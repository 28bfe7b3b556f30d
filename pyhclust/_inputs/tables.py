"""Anything array-like, as doubles and labels."""

import math
import sys
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyhclust._inputs.labels import Labels, labels_of, name_of
from pyhclust._inputs.matching import refuse_another_order
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats

_REAL_KINDS = "biuf"
_DOUBLE = np.dtype(np.float64)
_UNWRAPPED = pd.DataFrame | np.ndarray | pd.Series | int | float
# Those that become doubles by a cast. An int32 may hold R's NA.
_PLAIN_DTYPES = set(
    map(np.dtype, ["?", "i1", "i2", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"])
)
_NULLABLE_DTYPES = {pd.Int64Dtype(), pd.Float64Dtype(), pd.BooleanDtype()}
_CELLS = {int, float, bool, type(pd.NA)}
_LARGEST = int(sys.float_info.max)
R_INTEGER_NA = -(2**31)  # As rpy2 hands it over, in arrays of int32.


class Table(NamedTuple):
    """Doubles in two dimensions, with their labels and the form in which they came.

    `values` has any layout. It may be the user's memory, so never write to it.
    """

    values: Floats
    rows: Labels = None
    columns: Labels = None
    is_frame: bool = False
    is_vector: bool = False

    def for_user(self) -> Any:
        """A DataFrame for pandas input, and otherwise the array. `values` is not copied."""
        if self.is_frame or self.rows is not None or self.columns is not None:
            return pd.DataFrame(self.values, self.rows, self.columns, copy=False)
        return self.values


def first_cell(table: Table, is_meant: Callable[[Floats], Any]) -> str:
    """How a message names the first cell that `is_meant(table.values)` marks."""
    row, column = divmod(int(np.argmax(is_meant(table.values))), table.values.shape[1])
    return f"row {name_of(table.rows, row)}, column {name_of(table.columns, column)}"


class Pairwise:
    """The base of `Dist`. Some of R's functions read it as a vector, and others as a square."""

    n: int
    labels: Labels

    def _square(self) -> Floats:
        raise NotImplementedError

    def _require_same_order(self, other: "Pairwise", name: str, other_name: str) -> None:
        labels = f"{name}.labels" if self.labels is not None else f"range({name}.n)"
        by_label = f"as_dist(as_matrix({other_name}).loc[{labels}, {labels}])"
        by_position = f"np.asarray({other_name})"
        refuse_another_order(other.labels, self.labels, other_name, by_label, by_position)


def as_table(x: Any, name: str = "x", *, copies: float = 0) -> Table:
    """Read `x`, in which a vector is one column and every kind of missing value becomes NaN.

    It is refused unless the memory holds it as doubles, and the `copies` that the caller makes.
    """
    if type(x) is np.ndarray and x.ndim == 2 and x.dtype is _DOUBLE:  # Small jobs feel the rest.
        _require_memory(x.size, copies, name)
        return Table(x)
    x = _without_wrapping(x, name, copies)
    if isinstance(x, pd.DataFrame):
        return _from_frame(x, name, copies)
    if isinstance(x, pd.Series):
        _require_memory(x.size, copies + (x.dtype != np.float64), name)
        columns = None if x.name is None else pd.Index([x.name])
        rows = labels_of(x.index)
        values = _from_series(x, rows, name)
        return Table(values[:, np.newaxis], rows, columns, is_vector=True)
    return _from_array(x, name, copies)


def as_square_table(x: Any, name: str = "x", *, copies: float = 0) -> Table:
    """`as_table` for the functions in which R takes a `dist` for its square form."""
    if not isinstance(x, Pairwise):
        return as_table(x, name, copies=copies)
    _require_memory(x.n**2, copies + 1, name)
    labels = None if x.labels is None else x.labels.copy()
    return Table(x._square(), labels, labels, is_frame=labels is not None)


def as_strict_table(x: Any, name: str = "x", *, copies: float = 0) -> Table:
    """`as_table` for the functions in which R refuses a `dist`."""
    if isinstance(x, Pairwise):
        raise ValueError(f"{name} is a Dist, which has no rows or columns. Pass as_matrix({name})")
    return as_table(x, name, copies=copies)


def as_vector(x: Any, name: str) -> Floats:
    """Read a number or a vector of numbers. The result may be the user's memory."""
    table = as_table(x, name)
    if min(table.values.shape) > 1:
        raise ValueError(f"{name} must be a vector, but its shape is {table.values.shape}")
    return table.values.ravel()


def _require_memory(cells: int, copies: float, name: str) -> None:
    if copies and not memory.fits(8 * cells * copies):
        memory.refuse(8 * cells * copies, f"working on the {cells:,} values of {name}")


def _without_wrapping(x: Any, name: str, copies: float) -> Any:
    """The tables of other libraries, as pandas' or NumPy's."""
    if isinstance(x, _UNWRAPPED):
        return x
    if _is_a(x, "polars", "DataFrame"):
        _require_memory(math.prod(x.shape), copies + 2, name)
        return pd.DataFrame({column.name: column.to_numpy() for column in x})
    if _is_a(x, "anndata", "AnnData"):
        _require_memory(math.prod(x.shape), copies + 2, name)
        return x.to_df()
    if _is_a(x, "scipy.sparse", "sparray") or _is_a(x, "scipy.sparse", "spmatrix"):
        _require_memory(math.prod(x.shape), copies + 2, name)
        return x.toarray()
    if _is_a(x, "rpy2.rinterface", "ListSexpVector") or "factor" in getattr(x, "rclass", ()):
        raise TypeError(
            f"{name} is a list, data frame or factor of rpy2's. Convert it with rpy2's pandas2ri"
        )
    if isinstance(x, list | tuple) and x and isinstance(x[0], np.ma.MaskedArray):
        return np.ma.array(x)
    return x


def _is_a(x: Any, module: str, name: str) -> bool:
    """`isinstance` with no import: if the module is not loaded, `x` cannot be of its class."""
    return isinstance(x, getattr(sys.modules.get(module), name, ()))


def _from_frame(frame: pd.DataFrame, name: str, copies: float) -> Table:
    rows, columns = labels_of(frame.index), labels_of(frame.columns)
    dtypes = set(frame.dtypes.values)
    _require_memory(math.prod(frame.shape), copies + (dtypes != {_DOUBLE}), name)
    if dtypes <= _PLAIN_DTYPES:
        return Table(frame.to_numpy(np.float64), rows, columns, is_frame=True)
    if dtypes <= _PLAIN_DTYPES | _NULLABLE_DTYPES:
        return Table(frame.to_numpy(np.float64, na_value=np.nan), rows, columns, is_frame=True)
    # pandas makes objects of such columns when it transposes them.
    if dtypes == {np.dtype(object)} and {*map(type, (cells := frame.to_numpy()).flat)} <= _CELLS:
        with suppress(OverflowError):  # The loop below names the cell.
            numbers = np.where(pd.isna(cells), np.nan, cells).astype(np.float64)
            return Table(numbers, rows, columns, is_frame=True)
    values = np.empty(frame.shape, order="F")
    for position, (_, column) in enumerate(frame.items()):
        place = f"column {name_of(columns, position)} of {name}"
        values[:, position] = _from_series(column, rows, place)
    return Table(values, rows, columns, is_frame=True)


def _from_series(series: "pd.Series[Any]", rows: Labels, place: str) -> Floats:
    if isinstance(series.dtype, pd.CategoricalDtype):
        raise ValueError(f"{place} is categorical, not numeric. Drop it, or convert it to numbers")
    if series.dtype == np.int32:
        return _from_numbers(series.to_numpy())
    if series.dtype.kind in _REAL_KINDS:
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    return _from_objects(series.to_numpy(dtype=object), rows, place)


def _from_array(x: Any, name: str, copies: float) -> Table:
    try:
        array = np.asarray(x)
    except ValueError as error:
        raise ValueError(f"the rows of {name} must all have the same length") from error
    if array.ndim == 0 and not isinstance(array.item(), Real | Decimal):
        raise TypeError(f"{name} must hold numbers, but it is of type {type(x).__name__}")
    if array.ndim > 2:
        raise ValueError(f"{name} must have one or two dimensions, not {array.ndim}")
    is_masked, is_list = isinstance(x, np.ma.MaskedArray), isinstance(x, list | tuple)
    _require_memory(array.size, copies + is_list + is_masked + (array.dtype != np.float64), name)
    shape = array.shape if array.ndim == 2 else (array.size, 1)
    may_hold_rpy2s_na = is_list and array.dtype.kind in "if" and (array == R_INTEGER_NA).any()
    if array.dtype.kind in _REAL_KINDS and not may_hold_rpy2s_na:
        values = _from_numbers(array).reshape(shape)
        if is_masked:
            values = np.where(np.ma.getmaskarray(x).reshape(shape), np.nan, values)
    elif array.dtype.kind in "OUSTif":
        values = np.empty(shape)
        # From `x` again: NumPy turns the numbers beside one string into strings too.
        cells = np.where(np.ma.getmaskarray(x), np.nan, x.astype(object)) if is_masked else x
        for position, column in enumerate(np.asarray(cells, dtype=object).reshape(shape).T):
            place = f"column {position + 1} of {name}" if array.ndim == 2 else name
            values[:, position] = _from_objects(column, None, place)
    else:
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    return Table(values, is_vector=array.ndim < 2)


def _from_numbers(array: NDArray[Any]) -> Floats:
    values = array.astype(np.float64, copy=False)
    if array.dtype == np.int32:
        values[array == R_INTEGER_NA] = np.nan
    return values


def _is_integer_na(cell: Any) -> bool:
    is_from_r = isinstance(cell, np.int32) or type(cell).__module__.startswith("rpy2.")
    return is_from_r and int(cell) == R_INTEGER_NA if isinstance(cell, Integral) else False


def _from_objects(cells: Any, rows: Labels, place: str) -> Floats:
    values = np.full(len(cells), np.nan)
    for row, cell in enumerate(cells):
        if isinstance(cell, Real | Decimal | np.bool_):
            if isinstance(cell, int | Fraction) and not -_LARGEST <= cell <= _LARGEST:
                raise ValueError(
                    f"{place} has a number in row {name_of(rows, row)} that is too large for a "
                    "double. Scale the data down or, as R would read it, pass infinity"
                )
            values[row] = np.nan if _is_integer_na(cell) else cell
        elif cell is not None and cell is not pd.NA and cell is not np.ma.masked:
            advice = (
                ". Drop it or, for the result of R's dist, which counts text as missing, "
                "replace the text with NaN"
            )
            raise ValueError(
                f"{place} is not numeric: row {name_of(rows, row)} holds {cell!r}"
                + (advice if place.startswith("column") else "")
            )
    return values
