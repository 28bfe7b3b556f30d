"""Cells in rows and columns, with their labels: the one form in which tables are compared."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyhclust._inputs.labels import Labels, name_of
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust.validation._comparing.cells import PlainCells, cells_of, number_type
from pyhclust.validation._comparing.labels import is_labelled
from pyhclust.validation._wording import counted

NOUNS = ("row", "column")

_CELLS_AT_ONCE = 2**19


@dataclass(frozen=True, eq=False)
class Grid:
    """A labelled table. `data` is a matrix, or a list of columns that are NumPy or pandas arrays.

    A vector is one column, and an array has its later dimensions side by side, as in R.
    """

    data: NDArray[Any] | list[Any]
    shape: tuple[int, ...]
    rows: Labels = None
    columns: Labels = None

    @property
    def height(self) -> int:
        return self.shape[0]

    @property
    def width(self) -> int:
        return math.prod(self.shape[1:])

    @property
    def extents(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def size(self) -> str:
        if len(self.shape) == 1:
            return counted(self.height, "value")
        return " x ".join(f"{length:,}" for length in self.shape)

    @cached_property
    def number_types(self) -> NDArray[np.int64]:
        """A code for each column's type if NumPy holds it as numbers, and otherwise 0."""
        if isinstance(self.data, list):
            return np.array([number_type(column.dtype) for column in self.data], np.int64)
        return np.full(self.width, number_type(self.data.dtype))

    @property
    def is_numeric(self) -> bool:
        return bool(self.number_types.all())

    def holds_doubles(self, column: int) -> bool:
        return bool(self.number_types[column] == number_type(np.dtype(np.float64)))

    def column(self, position: int) -> Any:
        return self.data[position] if isinstance(self.data, list) else self.data[:, position]

    def cells(self, start: int, stop: int | None = None) -> PlainCells:
        """One column, or a run of numeric ones of one type."""
        if stop in (None, start + 1):
            return cells_of(self.column(start))
        if isinstance(self.data, list):
            return cells_of(np.array(self.data[start:stop]).T)
        return cells_of(self.data[:, start:stop])

    def numbers(self, columns: Ints, rows: Ints | slice = slice(None)) -> Floats:
        """Columns whose cells are numbers, however they are stored."""
        if not self.number_types[columns].all():
            return np.hstack([cells_of(self.column(at)[rows]).values for at in columns])
        if isinstance(self.data, list):
            return np.array([self.data[at][rows] for at in columns], np.float64).T
        part = (
            self.data[:, columns] if isinstance(rows, slice) else self.data[np.ix_(rows, columns)]
        )
        return part.astype(np.float64, copy=False)

    def part(self, rows: Ints | None, columns: Ints | None) -> "Grid":
        """Some rows and columns, with `None` for all."""
        down, across = _as_slice(rows), _as_slice(columns)
        chosen = np.arange(self.width)[across]
        if isinstance(self.data, list):
            data: Any = [self.data[at][down] for at in chosen]
        else:
            data = self.data[:, across][down]
        return Grid(
            data,
            (self.height if rows is None else len(rows), len(chosen))[: len(self.shape)],
            self.rows[down] if self.rows is not None and self.has_labels(0) else None,
            self.columns[across] if self.columns is not None and self.has_labels(1) else None,
        )

    def transposed(self) -> "Grid":
        if isinstance(self.data, np.ndarray):
            data = self.data.T
        else:
            dtype = None if self.is_numeric else object
            data = np.array([np.asarray(each, dtype) for each in self.data], dtype)
        return Grid(data.reshape(self.extents[::-1]), self.extents[::-1], self.columns, self.rows)

    def labels(self, axis: int) -> Labels:
        return self.columns if axis else self.rows

    def has_labels(self, axis: int) -> bool:
        return is_labelled(self.labels(axis))

    def name(self, axis: int, position: int) -> str:
        """A row or a column, by its label or else by its number from 1."""
        return name_of(self.labels(axis) if self.has_labels(axis) else None, int(position))


def runs(*grids: Grid, widest: int | None = None) -> Iterator[tuple[int, int]]:
    """Runs of columns that grids of one width can each give as `cells`."""
    types = np.array([grid.number_types for grid in grids])
    is_joined = (types[:, 1:] == types[:, :-1]).all(axis=0) & types[:, 1:].all(axis=0)
    edges = [0, *(np.flatnonzero(~is_joined) + 1).tolist(), grids[0].width]
    for start, stop in pairwise(edges):
        yield from pairwise([*range(start, stop, widest or max(1, stop - start)), stop])


def columns_at_once(grid: Grid) -> int:
    """How many columns to copy at a time, so that the copy fits the CPU's cache."""
    return max(1, _CELLS_AT_ONCE // max(1, grid.height))


def _as_slice(positions: Ints | None) -> Ints | slice:
    """The positions as a slice if they are consecutive, since a slice makes no copy."""
    if positions is None:
        return slice(None)
    is_run = len(positions) and (np.diff(positions) == 1).all()
    return slice(positions[0], positions[-1] + 1) if is_run else positions
