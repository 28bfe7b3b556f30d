"""Gather blocks of cells into one frame."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyhclust._arithmetic.decimal import DECIMAL, EMPTY, INTEGER, NA, WORD
from pyhclust._io.table import limits
from pyhclust._io.table.cells import LOGICAL, Cells
from pyhclust._io.table.choice import Roles
from pyhclust._io.table.problems import Problems
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats, Ints

_GROWTH = 2**26  # The bytes of numbers between two looks at the free memory.
_CONVERTED_AT_ONCE = 2**16
_FEW_COLUMNS = 40  # Up to here, pandas joins single columns faster than whole blocks.
_NULLABLE = {
    "Int64": (pd.arrays.IntegerArray, "int64"),
    "boolean": (pd.arrays.BooleanArray, "bool"),
}


class Gathered:
    """What has been read so far. Only the labels and the columns of text are kept as text."""

    def __init__(self, roles: Roles, problems: Problems) -> None:
        self._roles, self._problems = roles, problems
        text = dict.fromkeys(roles.text)
        self.numeric = [*dict.fromkeys(column for column in roles.columns if column not in text)]
        self.as_text = [*text] if roles.labels is None else [roles.labels, *text]
        self._numeric = np.array(self.numeric, np.int64)
        self._numbers = bytearray()  # It grows in place, where a list of blocks would be copied.
        self._highest_kinds = np.full(len(self.numeric), EMPTY)
        self._has_gaps = np.zeros(len(self.numeric), bool)
        self._texts: dict[int, list[str]] = {column: [] for column in self.as_text}
        self._count = 0

    def add(self, cells: Cells, lines: list[int]) -> None:
        kinds = cells.kinds.take(self._numeric, axis=1)
        is_wrong = (kinds >= WORD) & ((kinds == LOGICAL) != self._roles.is_logical[self._numeric])
        is_wrong |= kinds == WORD
        if is_wrong.any():
            row, column = np.argwhere(is_wrong)[0]
            raise self._problems.not_a_number(lines[row], cells.row(row), self.numeric[column])

        self._count += len(lines)
        if self._count * len(self._roles.names) > limits.CELLS:
            raise limits.exceeded(limits.CELLS, "cells")
        if len(self._numbers) % _GROWTH + 8 * kinds.size >= _GROWTH:
            memory.require(2 * _GROWTH + len(self._numbers) / 8, f"reading past line {lines[0]:,}")
        self._numbers.extend(cells.values.take(self._numeric, axis=1).ravel().view(np.uint8).data)
        if (self._highest_kinds != DECIMAL).any():
            self._highest_kinds = np.maximum(self._highest_kinds, kinds.max(axis=0))
            self._has_gaps |= kinds.min(axis=0) < WORD
        for kept, more in zip(self._texts.values(), cells.columns(self.as_text), strict=True):
            kept += more

    def frame(self, has_integers: bool) -> tuple[pd.DataFrame, list[int]]:
        """The frame, and the cell of a row that each of its columns comes from."""
        roles, columns = self._roles, self._used_columns()
        values = np.frombuffer(self._numbers).reshape(self._count, len(self.numeric))
        has_decimals = self._highest_kinds == DECIMAL
        if not has_decimals.all():  # R reads these columns as integers, which have no -0.
            values += np.where(has_decimals, -0.0, 0.0)
        missing = {"NA", *roles.notation.na_strings}
        texts = {at: [np.nan if c in missing else c for c in self._texts[at]] for at in roles.text}
        frame = _joined(values, self._numeric, self._dtypes(has_integers), texts, columns)
        frame.columns = pd.Index([roles.names[column] for column in columns])
        if roles.labels is not None:
            name = roles.names[roles.labels]
            frame.index = pd.Index(self._texts[roles.labels], name=None if name == "X" else name)
        return frame, columns

    def _dtypes(self, has_integers: bool) -> NDArray[np.str_]:
        """For each of `numeric`, the dtype that keeps R's type through `merge` and `concat`."""
        kinds, has_gaps = self._highest_kinds, self._has_gaps
        is_logical = (kinds == LOGICAL) | (kinds <= NA)  # To R, a bare NA is a logical.
        is_integer = (kinds == INTEGER) & has_integers
        cases = [is_logical & has_gaps, is_logical, is_integer & has_gaps, is_integer]
        return np.select(cases, ["boolean", "bool", "Int64", "int64"], "float64")

    def _used_columns(self) -> list[int]:
        """The chosen columns, less empty ones with no name. With no header, inner ones stay."""
        is_filled = self._highest_kinds != EMPTY
        empty = {*self._numeric[~(is_filled | self._roles.is_named[self._numeric])].tolist()}
        used = [column for column in self._roles.columns if column not in empty]
        if used and empty and not self._roles.is_named.any():
            first, last = min(used), max(used)
            return [column for column in self._roles.columns if first <= column <= last]
        return used


def _joined(
    values: Floats, numeric: Ints, dtypes: NDArray[np.str_], texts: dict[int, Any], order: list[int]
) -> pd.DataFrame:
    """Numbers, logicals and text in one frame, whose columns are yet to be named."""
    distinct = np.unique(dtypes).tolist()
    if not texts and numeric.tolist() == order and len(distinct) == 1:
        return _block(values, distinct[0])
    memory.require(2 * values.nbytes, "sorting the columns by type")
    if len(order) <= _FEW_COLUMNS:
        typed = dict(zip(numeric.tolist(), zip(values.T, dtypes, strict=True), strict=True))
        columns = (texts[at] if at in texts else _column(*typed[at]) for at in order)
        return pd.DataFrame(dict(enumerate(columns)), range(len(values)), copy=False)
    blocks = [_block(values.compress(dtypes == dtype, axis=1), dtype) for dtype in distinct]
    frame = pd.concat([*blocks, pd.DataFrame(texts)], axis=1)
    frame.columns = pd.Index([*numeric[np.argsort(dtypes, kind="stable")], *texts])
    return frame[order]


def _block(values: Floats, dtype: str) -> pd.DataFrame:
    """Columns of one dtype. The caller gives up `values`."""
    if dtype in _NULLABLE:
        return pd.DataFrame(dict(enumerate(_column(each, dtype) for each in values.T)), copy=False)
    typed = _as_integers(values) if dtype == "int64" else values.astype(dtype, copy=False)
    return pd.DataFrame(typed, copy=False)


def _column(values: Floats, dtype: str) -> Any:
    if dtype not in _NULLABLE:
        return values.astype(dtype)
    nullable, plain = _NULLABLE[dtype]
    is_missing = np.isnan(values)
    return nullable(np.where(is_missing, 0, values).astype(plain), is_missing)


def _as_integers(values: Floats) -> Ints:
    """The doubles as integers, converted in their own memory."""
    cells = values.reshape(-1)
    for start in range(0, len(cells), _CONVERTED_AT_ONCE):
        block = cells[start : start + _CONVERTED_AT_ONCE]
        block.view(np.int64)[:] = block.astype(np.int64)
    return cells.view(np.int64).reshape(values.shape)
