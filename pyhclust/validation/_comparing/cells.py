"""The cells of some columns, in a form that does not depend on how they were stored."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyhclust._runtime.arrays import Bools
from pyhclust.validation._comparing.spelling import as_texts
from pyhclust.validation._wording import shortened

CellKind = Literal["numbers", "logicals", "text", "a factor", "dates", "durations", "objects"]

_LARGEST_EXACT = 2**53
_INFERRED_NUMBERS = {"integer", "floating", "mixed-integer-float", "integer-na", "empty"}


class PlainCells(NamedTuple):
    """`values` has two dimensions.

    Numbers and logicals are doubles, with NaN for a missing one. Text, and a factor's labels, are
    objects, with `None`. Dates are in UTC.
    """

    kind: CellKind
    values: NDArray[Any]
    levels: tuple[str | None, ...] = ()
    is_ordered: bool = False

    @property
    def missing(self) -> Bools:
        return np.asarray(pd.isna(self.values))

    def shown(self, row: int, column: int = 0) -> str:
        value = self.values[row, column]
        if pd.isna(value) is True:
            return "missing"
        if self.kind == "numbers":
            return shown_number(value)
        if self.kind == "logicals":
            return str(bool(value))
        if self.kind == "dates":
            return str(pd.Timestamp(value)).removesuffix(" 00:00:00")
        return shortened(str(value) if self.kind == "durations" else repr(value))


def shown_number(number: float) -> str:
    return "missing" if np.isnan(number) else str(float(number)).removesuffix(".0")


def number_type(dtype: Any) -> int:
    """A code for each of NumPy's types of number up to doubles, and 0 for any other type."""
    is_plain = isinstance(dtype, np.dtype) and dtype.kind in "fiu" and dtype.itemsize <= 8
    return dtype.num if is_plain else 0


def cells_of(values: Any) -> PlainCells:
    """`values` is a column, as a NumPy or pandas array, or a matrix of plain numbers."""
    if isinstance(values, pd.Categorical):
        levels = as_texts(values.categories)
        texts = np.array([*levels, None], object)[values.codes]
        return PlainCells("a factor", texts[:, np.newaxis], tuple(levels), bool(values.ordered))
    kind, array = _plain(values)
    return PlainCells(kind, array if array.ndim == 2 else array[:, np.newaxis])


def _plain(values: Any) -> tuple[CellKind, NDArray[Any]]:
    if isinstance(values.dtype, pd.DatetimeTZDtype):
        values = values.tz_convert(None)
    if not isinstance(values.dtype, np.dtype) and values.dtype.kind not in "mM":
        return _from_objects(values.to_numpy(object, na_value=None))
    array = np.asarray(values)
    if array.dtype.kind in "mM":
        return "dates" if array.dtype.kind == "M" else "durations", array
    if array.dtype.kind == "b":
        return "logicals", array.astype(np.float64)
    if number_type(array.dtype) and (array.dtype.kind == "f" or _fit_doubles(array)):
        return "numbers", array.astype(np.float64, copy=False)
    if array.dtype.kind in "OUT":
        return _from_objects(array.astype(object, copy=False))
    return "objects", array.astype(object)


def _from_objects(objects: NDArray[Any]) -> tuple[CellKind, NDArray[Any]]:
    missing = pd.isna(objects)
    present = objects[~missing]
    inferred = pd.api.types.infer_dtype(present)
    if inferred == "boolean" or (inferred in _INFERRED_NUMBERS and _survive_as_doubles(present)):
        numbers = np.full(objects.shape, np.nan)
        numbers[~missing] = present
        return "logicals" if inferred == "boolean" else "numbers", numbers
    objects = np.where(missing, None, objects)  # type: ignore[call-overload]
    if inferred in ("date", "datetime", "datetime64"):
        return _plain(pd.to_datetime(objects, utc=True).array)
    if inferred in ("timedelta", "timedelta64"):
        return _plain(pd.to_timedelta(objects).array)
    return "text" if inferred == "string" else "objects", objects


def _fit_doubles(integers: NDArray[Any]) -> bool:
    return max(-int(integers.min(initial=0)), int(integers.max(initial=0))) <= _LARGEST_EXACT


def _survive_as_doubles(numbers: NDArray[Any]) -> bool:
    try:
        large = numbers[np.abs(numbers.astype(np.float64)) >= _LARGEST_EXACT]
    except OverflowError:
        return False
    return all(isinstance(number, float) or int(number) == float(number) for number in large)
