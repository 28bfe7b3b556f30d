"""The columns that a user names."""

from collections.abc import Sequence
from typing import NamedTuple

from pyhclust._io.reading import Column, Reading
from pyhclust._io.table.cells import Notation
from pyhclust._runtime.arrays import Bools

_LISTED = 8


class Roles(NamedTuple):
    """What becomes of each cell of a row, by its position. `text` is part of `columns`."""

    names: list[str]
    labels: int | None
    columns: list[int]
    text: list[int]
    is_named: Bools
    is_logical: Bools
    notation: Notation


class Names:
    """Finds columns by name, by position from 1, or by a range or list of those in one text."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def chosen(self, reading: Reading) -> list[int]:
        """The positions that `columns` and `drop` leave, in the order asked for."""
        kept = (
            range(len(self._names)) if reading.columns is None else self.find_all(reading.columns)
        )
        dropped = set(self.find_all(reading.drop))
        return [position for position in kept if position not in dropped]

    def labels(self, reading: Reading, first: int) -> int | None:
        """The position that `row_names` gives. "" is the `first` column, which has no name."""
        if reading.row_names is None or reading.row_names is False:
            return None
        return first if reading.row_names == "" else self.find(reading.row_names)

    def is_named(self, position: int, reading: Reading) -> bool:
        """Whether `columns` or `drop` says what becomes of this column."""
        return position in self.find_all([*(reading.columns or ()), *(reading.drop or ())])

    def reference(self, position: int) -> Column:
        """How a user can name this column."""
        name = self._names[position]
        return name if self._names.count(name) == 1 else position + 1

    def find_all(self, columns: Sequence[Column] | None) -> list[int]:
        return [position for column in columns or () for position in self._expand(column)]

    def find(self, column: Column) -> int:
        if isinstance(column, str) and column in self._names:
            if self._names.count(column) > 1:
                raise ValueError(f"several columns are named {column!r}; give a position instead")
            return self._names.index(column)
        if str(column).isdecimal() and 1 <= int(column) <= len(self._names):
            return int(column) - 1
        raise ValueError(
            f"there is no column {column!r}. The columns, from 1, are {listed(self._names)}"
        )

    def _expand(self, column: Column) -> Sequence[int]:
        if isinstance(column, str) and column not in self._names:
            if "," in column:
                return self.find_all([part.strip() for part in column.split(",")])
            if column.count(":") == 1:
                first, last = map(self.find, column.split(":"))
                return range(first, last + 1) if first <= last else range(first, last - 1, -1)
        return [self.find(column)]


def listed(names: Sequence[object]) -> str:
    if len(names) <= 2 * _LISTED:
        return ", ".join(map(repr, names))
    return f"{listed(names[:_LISTED])}, ..., {names[-1]!r}"
