"""1,234 in a file with tabs, or 1.234 in one with semicolons, may have no decimals at all."""

import re
from collections.abc import Sequence

import numpy as np

from pyhclust._arithmetic.decimal import DECIMAL
from pyhclust._io.reading import Reading
from pyhclust._io.table.cells import Cells

# As likely a list of two numbers, so it says nothing about other columns.
_PAIR = re.compile(r"[1-9]\d*,[1-9]\d{0,2}")


class MarkInDoubt:
    """A decimal mark that is not the separator's usual one. Some cell must bear it out."""

    def __init__(self, mark: str, columns: Sequence[int]) -> None:
        self._mark, self._open = mark, np.array(columns, np.int64)
        self._grouped = re.compile(rf"[-+]?[1-9]\d{{0,2}}[{mark}]\d{{3}}")
        self._doubts: dict[int, str] = {}  # Empty for a column that is settled.

    def look_at(self, cells: Cells, lines: list[int]) -> None:
        columns = self._open[(cells.kinds[:, self._open] == DECIMAL).any(axis=0)].tolist()
        columns = [column for column in columns if self._doubts.get(column) != ""]
        for column, texts in zip(columns, cells.columns(columns), strict=True):
            marked = (cell for cell in zip(texts, lines, strict=True) if self._mark in cell[0])
            for text, line in marked:
                if self._grouped.fullmatch(text):
                    self._doubts.setdefault(column, f"{text!r} on line {line}")
                elif _PAIR.fullmatch(text):
                    self._doubts[column] = ""
                else:
                    self._open, self._doubts = self._open[:0], {}
                    return

    def require_settled(self, reading: Reading) -> None:
        for doubt in filter(None, self._doubts.values()):
            raise ValueError(
                f"{doubt} may have a decimal mark or a thousands separator. Settle it with "
                f"{reading.advice(dec=self._mark)} or {reading.advice(thousands=self._mark)}"
            )
