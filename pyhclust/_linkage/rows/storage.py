"""A whole row of distances for each cluster, and none for a lone point.

A cluster's row is written once, when it is made, and answers for its pairs with all that is older.
A point answers for the points after it, and is measured again when needed. So each answers for
those of lower `rank`: a cluster's rank is its node, and a point's is minus its place.
"""

from typing import NamedTuple, Self

import numpy as np

from pyhclust._distance.source import Reader, Source, measure_row
from pyhclust._linkage.engine.point_pool import PointPool, compact, follow
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import aligned, row_stride
from pyhclust._runtime.jit import helper, inline
from pyhclust._runtime.routine import Pointer, pointer


class Rows(NamedTuple):
    reader: Reader
    columns: PointPool
    cells: Floats
    # By place among the source's points.
    rank: Floats
    column: Ints
    start: Ints  # Of a cluster's row in `cells`.
    # By cluster, from oldest to newest. Past the clusters, `starts` lists the free rows.
    starts: Ints
    cluster_columns: Ints

    @classmethod
    def of(cls, source: Source, capacity: int) -> Self:
        n, stride, columns = source.n, row_stride(source.n), PointPool.of(source)
        by_place = columns.rank.copy(), np.arange(n), np.empty(n, np.int64)
        by_cluster = np.arange(capacity) * stride, np.empty(capacity, np.int64)
        return cls(source.blocks(), columns, aligned(capacity * stride), *by_place, *by_cluster)


@inline
def own_row(rows: Rows, place: int, start: int, stop: int, spare: Pointer) -> Pointer:
    """A row that has, between two columns, the distances that `place` answers for."""
    if rows.rank[place] > 0:
        return pointer(rows.cells, rows.start[place])
    measure_row(rows.reader, rows.columns.packed, place, start, stop, spare)
    return spare


@inline
def whole_row(rows: Rows, clusters: int, place: int, width: int, spare: Pointer) -> Pointer:
    """The distances from `place` to all others."""
    row, down = own_row(rows, place, 0, width, spare), pointer(rows.cells, rows.column[place])
    for newer in range(_age(rows, clusters, place) + 1, clusters):
        row[rows.cluster_columns[newer]] = down[rows.starts[newer]]
    return row


@inline
def _age(rows: Rows, clusters: int, place: int) -> int:
    """How many clusters are older than the one at `place`, or -1 for a lone point."""
    older = clusters - 1 if rows.rank[place] > 0 else -1
    while older >= 0 and rows.starts[older] != rows.start[place]:
        older -= 1
    return older


@inline
def release(rows: Rows, clusters: int, place: int) -> int:
    """Free the row at `place`, if there is one, and return how many clusters are left."""
    older = _age(rows, clusters, place)
    if older < 0:
        return clusters
    for newer in range(older + 1, clusters):
        rows.starts[newer - 1] = rows.starts[newer]
        rows.cluster_columns[newer - 1] = rows.cluster_columns[newer]
    rows.starts[clusters - 1] = rows.start[place]
    return clusters - 1


@inline
def claim(rows: Rows, clusters: int, place: int) -> Pointer:
    """The row that was freed last, for a new cluster at `place`."""
    rows.start[place], rows.cluster_columns[clusters] = rows.starts[clusters], rows.column[place]
    return pointer(rows.cells, rows.start[place])


@helper
def compact_rows(rows: Rows, clusters: int, width: int) -> int:
    """Drop the columns that are gone, and return how many are left."""
    columns = rows.columns
    for cluster in range(clusters):
        rows.cluster_columns[cluster] = columns.point[rows.cluster_columns[cluster]]
    width = compact(columns, width)
    for column in range(width):
        rows.column[columns.point[column]] = column
    for cluster in range(clusters):
        rows.cluster_columns[cluster] = rows.column[rows.cluster_columns[cluster]]
        follow(columns, pointer(rows.cells, rows.starts[cluster]), width)
    return width
