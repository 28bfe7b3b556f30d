"""A whole row of distances for each cluster, and none for a lone point.

A cluster's row is written once, when it is made, and answers for its pairs with all that is older.
A point answers for the points after it, and is measured again when needed. So each answers for
those of lower `rank`: a cluster's rank is its node, and a point's is minus its place.

If rows run out, a small cluster gives up its own, and its distances are computed again too.
"""

from typing import NamedTuple, Self

import numpy as np

from pyhclust._distance.source import Reader, Source, measure_row
from pyhclust._linkage.engine.forest import Forest, Ground, distance_between
from pyhclust._linkage.engine.point_pool import PointPool, compact, follow
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import aligned, row_stride
from pyhclust._runtime.jit import helper, inline
from pyhclust._runtime.routine import Pointer, pointer

_NO_ROW = 0  # The first row of `cells` is never given out, so it can be read in vain.
_MOST_POINTS_WITHOUT_A_ROW = 6


class Rows(NamedTuple):
    """A row is known by where it starts in `cells`."""

    forest: Forest
    ground: Ground
    reader: Reader
    columns: PointPool
    size: Floats  # By column.
    cells: Floats
    free: Ints  # The number of free rows, and then a stack of them.
    # By place among the source's points.
    node: Ints
    points: Ints
    rank: Floats
    column: Ints
    row: Ints
    # By cluster, from oldest to newest.
    cluster_rows: Ints
    cluster_columns: Ints

    @classmethod
    def of(cls, forest: Forest, ground: Ground, source: Source, capacity: int) -> Self:
        n, stride, columns = source.n, row_stride(source.n), PointPool.of(source)
        nodes, size = forest.roots(), aligned(stride, fill=1)
        size[:n] = forest.size[nodes]
        cells = aligned((capacity + 1) * stride)
        free = np.append(capacity, np.arange(capacity, 0, -1) * stride)
        by_place = (
            nodes,
            np.ones(n, np.int64),
            columns.rank.copy(),
            np.arange(n),
            np.full(n, _NO_ROW),
        )
        by_cluster = np.empty((2, n // 2), np.int64)
        return cls(
            forest, ground, source.blocks(), columns, size, cells, free, *by_place, *by_cluster
        )


@inline
def own_row(rows: Rows, place: int, start: int, stop: int, spare: Pointer) -> Pointer:
    """A row that has, between two columns, the distances that `place` answers for."""
    if rows.row[place] != _NO_ROW:
        return pointer(rows.cells, rows.row[place])
    if rows.rank[place] > 0:
        _compute_own(rows, place, start, stop, spare)
    else:
        measure_row(rows.reader, rows.columns.packed, place, start, stop, spare)
    return spare


@inline
def whole_row(rows: Rows, clusters: int, place: int, width: int, spare: Pointer) -> Pointer:
    """The distances from `place` to all others."""
    row, down = own_row(rows, place, 0, width, spare), pointer(rows.cells, rows.column[place])
    first = _age(rows, clusters, place) + 1
    for newer in range(first, clusters):
        row[rows.cluster_columns[newer]] = down[rows.cluster_rows[newer]]
    if clusters + rows.free[0] >= len(rows.free):  # Some have no row.
        _compute_newer(rows, place, first, clusters, row)
    return row


@helper
def _compute_own(rows: Rows, place: int, start: int, stop: int, row: Pointer) -> None:
    for column in range(start, stop):
        if rows.columns.rank[column] < rows.rank[place]:
            row[column] = _computed_again(rows, place, column)


@helper
def _compute_newer(rows: Rows, place: int, first: int, clusters: int, row: Pointer) -> None:
    for newer in range(first, clusters):
        if rows.cluster_rows[newer] == _NO_ROW:
            column = rows.cluster_columns[newer]
            row[column] = _computed_again(rows, place, column)


@inline
def _computed_again(rows: Rows, place: int, column: int) -> float:
    u, v = rows.node[place], rows.node[rows.columns.point[column]]
    return distance_between(rows.forest, rows.ground, u, v)[0]


@inline
def _age(rows: Rows, clusters: int, place: int) -> int:
    """How many clusters are older than the one at `place`, or -1 for a lone point."""
    older = clusters - 1 if rows.rank[place] > 0 else -1
    while older >= 0 and rows.cluster_columns[older] != rows.column[place]:
        older -= 1
    return older


@inline
def release(rows: Rows, clusters: int, place: int) -> int:
    """Forget the cluster at `place`, if there is one, and return how many are left."""
    older = _age(rows, clusters, place)
    if older < 0:
        return clusters
    _free(rows, place)
    for newer in range(older + 1, clusters):
        rows.cluster_rows[newer - 1] = rows.cluster_rows[newer]
        rows.cluster_columns[newer - 1] = rows.cluster_columns[newer]
    return clusters - 1


@inline
def claim(rows: Rows, clusters: int, place: int) -> Pointer:
    """The row that was freed last, for a new cluster at `place`."""
    rows.row[place] = rows.cluster_rows[clusters] = rows.free[rows.free[0]]
    rows.cluster_columns[clusters] = rows.column[place]
    rows.free[0] -= 1
    return pointer(rows.cells, rows.row[place])


@helper
def free_a_small_row(rows: Rows, clusters: int) -> bool:
    """Take the row of the smallest cluster that has one, unless none is small."""
    chosen, fewest = -1, _MOST_POINTS_WITHOUT_A_ROW + 1
    for cluster in range(clusters):
        points = rows.points[rows.columns.point[rows.cluster_columns[cluster]]]
        if points < fewest and rows.cluster_rows[cluster] != _NO_ROW:
            chosen, fewest = cluster, points
    if chosen >= 0:
        _free(rows, rows.columns.point[rows.cluster_columns[chosen]])
        rows.cluster_rows[chosen] = _NO_ROW
    return chosen >= 0


@inline
def _free(rows: Rows, place: int) -> None:
    if rows.row[place] != _NO_ROW:
        rows.free[0] += 1
        rows.free[rows.free[0]], rows.row[place] = rows.row[place], _NO_ROW


@helper
def compact_rows(rows: Rows, clusters: int, width: int) -> int:
    """Drop the columns that are gone, and return how many are left."""
    columns = rows.columns
    for cluster in range(clusters):
        rows.cluster_columns[cluster] = columns.point[rows.cluster_columns[cluster]]
    width = compact(columns, width)
    follow(columns, pointer(rows.size, 0), width)
    for column in range(width):
        rows.column[columns.point[column]] = column
    for cluster in range(clusters):
        rows.cluster_columns[cluster] = rows.column[rows.cluster_columns[cluster]]
        if rows.cluster_rows[cluster] != _NO_ROW:
            follow(columns, pointer(rows.cells, rows.cluster_rows[cluster]), width)
    return width
