"""A shrinking set of points, kept packed for `measure_block`."""

from typing import NamedTuple, Self

import numpy as np

from pyhclust._distance.source import Reader, Source
from pyhclust._linkage.tie_rule import GONE
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import aligned, packed, padded
from pyhclust._runtime.jit import helper, inline
from pyhclust._runtime.lanes import WIDTH
from pyhclust._runtime.routine import Pointer


class PointPool(NamedTuple):
    packed: Floats
    point: Ints
    rank: Floats  # For `scan`. A column whose rank is `GONE` goes at the next `compact`.
    previous: Ints  # Where each column stood before the last `compact`.

    @classmethod
    def of(cls, source: Source) -> Self:
        """All points in order, and ranked so that later ones are lower."""
        numbers = np.arange(padded(source.n))
        rank = aligned(len(numbers), fill=GONE)
        rank[: source.n] = -numbers[: source.n]
        return cls(packed(source.points), numbers, rank, np.empty_like(numbers))


@inline
def put(columns: PointPool, reader: Reader, column: int, point: int) -> None:
    for coordinate in range(reader.points.shape[1]):
        columns.packed[column // WIDTH, coordinate, column % WIDTH] = reader.points[
            point, coordinate
        ]


@inline
def stop_measuring(columns: PointPool, reader: Reader, column: int) -> None:
    """Point the column at what is in the cache anyway: its distances are no longer wanted."""
    put(columns, reader, column, 0)


@inline
def is_worth_compacting(wasted: int, width: int, arrays: int) -> bool:
    """Whether the empty cells read since the last time have cost as much as moving `arrays`."""
    return wasted > width * (arrays + 4) // 2


@helper
def compact(columns: PointPool, width: int) -> int:
    """Close the gaps in the first `width` columns, and return how many are left."""
    left = 0
    for column in range(width):
        columns.previous[left] = column
        left += columns.rank[column] < GONE
    for column in range(left):
        old = columns.previous[column]
        columns.point[column], columns.rank[column] = columns.point[old], columns.rank[old]
        for coordinate in range(columns.packed.shape[1]):
            moved = columns.packed[old // WIDTH, coordinate, old % WIDTH]
            columns.packed[column // WIDTH, coordinate, column % WIDTH] = moved
    for column in range(left, width):
        columns.rank[column] = GONE
    return left


@inline
def follow(columns: PointPool, cells: Pointer, width: int) -> None:
    """Move `cells` as `compact` moved the columns."""
    for column in range(width):
        cells[column] = cells[columns.previous[column]]
