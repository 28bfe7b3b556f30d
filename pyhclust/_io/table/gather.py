"""Gather blocks of cells into one frame."""

from typing import Any

import numpy as np
import pandas as pd

from pyhclust._arithmetic.decimal import DECIMAL, EMPTY, WORD
from pyhclust._inputs.column_marks import INTEGERS, mark
from pyhclust._io.table import limits
from pyhclust._io.table.cells import LOGICAL, Cells
from pyhclust._io.table.choice import Roles
from pyhclust._io.table.problems import Problems
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Bools, Floats, Ints

_GROWTH = 2**26  # The bytes of numbers between two looks at the free memory.
_CONVERTED_AT_ONCE = 2**16
_FEW_COLUMNS = 40  # Up to here, pandas joins single columns faster than whole blocks.


class Gathered:
    """What has been read so far. Only the labels and the columns of text are kept as text."""

    def __init__(self, roles: Roles, problems: Problems) -> None:
        self._roles, self._problems = roles, problems
        text = dict.fromkeys(roles.text)
        self.numeric = [*dict.fromkeys(column for column in roles.columns if column not in text)]
        self.as_text = [*text] if roles.labels is None else [roles.labels, *text]
        self._numeric = np.array(self.numeric, np.int64)
        self._numbers = bytearray()  # It grows in place, where a list of blocks would be copied.
        self._has_decimals, self._has_gaps, self._is_filled = np.zeros((3, len(self.numeric)), bool)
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
        if not self._has_decimals.all():
            highest = kinds.max(axis=0)
            self._has_decimals |= highest == DECIMAL
            self._is_filled |= highest != EMPTY
            self._has_gaps |= kinds.min(axis=0) < WORD
        for kept, more in zip(self._texts.values(), cells.columns(self.as_text), strict=True):
            kept += more

    def frame(self, has_integers: bool) -> tuple[pd.DataFrame, list[int]]:
        """The frame, and the cell of a row that each of its columns comes from."""
        roles, columns = self._roles, self._used_columns()
        values = np.frombuffer(self._numbers).reshape(self._count, len(self.numeric))
        if not self._has_decimals.all():  # R reads these columns as integers, which have no -0.
            values += np.where(self._has_decimals, -0.0, 0.0)
        is_whole = ~self._has_decimals & self._is_filled & has_integers
        missing = {"NA", *roles.notation.na_strings}
        texts = {at: [np.nan if c in missing else c for c in self._texts[at]] for at in roles.text}
        frame = _joined(values, self._numeric, is_whole & ~self._has_gaps, texts, columns)
        frame.columns = pd.Index([roles.names[column] for column in columns])
        if roles.labels is not None:
            name = roles.names[roles.labels]
            frame.index = pd.Index(self._texts[roles.labels], name=None if name == "X" else name)
        mark(frame, INTEGERS, (roles.names[at] for at in self._numeric[is_whole & self._has_gaps]))
        return frame, columns

    def _used_columns(self) -> list[int]:
        """All but the empty ones with no name. With no header, only the outer ones go."""
        empty = {*self._numeric[~(self._is_filled | self._roles.is_named[self._numeric])].tolist()}
        used = [column for column in self._roles.columns if column not in empty]
        if used and empty and not self._roles.is_named.any():
            first, last = min(used), max(used)
            return [column for column in self._roles.columns if first <= column <= last]
        return used


def _joined(
    values: Floats, numeric: Ints, is_integer: Bools, texts: dict[int, Any], order: list[int]
) -> pd.DataFrame:
    """Doubles, integers and text in one frame, whose columns are yet to be named."""
    if not texts and numeric.tolist() == order and is_integer.any() == is_integer.all():
        return pd.DataFrame(_as_integers(values) if is_integer.any() else values, copy=False)
    memory.require(2 * values.nbytes, "sorting the columns by type")
    if len(order) <= _FEW_COLUMNS:
        dtypes = (np.int64 if whole else np.float64 for whole in is_integer)
        typed = dict(zip(numeric.tolist(), zip(values.T, dtypes, strict=True), strict=True))
        columns = (texts[at] if at in texts else np.array(*typed[at]) for at in order)
        return pd.DataFrame(dict(enumerate(columns)), range(len(values)), copy=False)
    doubles = pd.DataFrame(values[:, ~is_integer], columns=numeric[~is_integer], copy=False)
    integers = _as_integers(values.compress(is_integer, axis=1))
    parts = [doubles, pd.DataFrame(integers, columns=numeric[is_integer], copy=False)]
    return pd.concat([*parts, pd.DataFrame(texts)], axis=1)[order]


def _as_integers(values: Floats) -> Ints:
    """In the same memory."""
    cells = values.reshape(-1)
    for start in range(0, len(cells), _CONVERTED_AT_ONCE):
        block = cells[start : start + _CONVERTED_AT_ONCE]
        block.view(np.int64)[:] = block.astype(np.int64)
    return cells.view(np.int64).reshape(values.shape)
