"""Merging with a whole row of distances for each cluster, and none for a lone point.

A cluster's row is written once, when it is made, and answers for its pairs with all that is older.
A point answers for the points after it, and is measured again when needed. Where one cluster takes
in point after point, that needs a single row.
"""

import math
from typing import NamedTuple

import numpy as np

from pyhclust._distance.source import Reader, Source, measure_block
from pyhclust._linkage.columns import (
    Columns,
    compact,
    follow,
    is_worth_compacting,
    stop_measuring,
)
from pyhclust._linkage.forest import Forest, Ground, join
from pyhclust._linkage.formulas import merged_distance
from pyhclust._linkage.history import Replay, may_be_contested, settle
from pyhclust._linkage.tie_rule import GONE, scan
from pyhclust._linkage.tournament import Tournament, enter, winner, withdraw
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import aligned, row_stride
from pyhclust._runtime.jit import helper, inline, tight_kernel
from pyhclust._runtime.lanes import WIDTH, bits, first_lane, load, store
from pyhclust._runtime.routine import Pointer, pointer
from pyhclust._runtime.threads import STOP, in_blocks, watched

_ROWS_AT_ONCE = 4


class _Slots(NamedTuple):
    """By place among the source's points. A cluster's rank is its node."""

    node: Ints
    rank: Floats
    column: Ints
    place_of_slot: Ints


class _Rows(NamedTuple):
    """The clusters from oldest to newest: the column of each, and where its row starts in `cells`.

    Past the clusters, `start` lists the rows that are free.
    """

    cells: Floats
    start: Ints
    column: Ints


def merge_densely(
    forest: Forest, origin: Ground, source: Source, nodes: Ints, capacity: int
) -> bool:
    """Merge the roots `nodes`, whose distances `source` has. True if `capacity` rows ran out."""
    n, stride = source.n, row_stride(source.n)
    reader, columns = source.blocks(), Columns.of(source)
    gap, nearest = np.empty(n), np.empty(n, np.int64)

    def scan_points(start: int, stop: int) -> None:
        _scan_points(reader, columns, start, stop, aligned(_ROWS_AT_ONCE, stride), gap, nearest)

    in_blocks(scan_points, n, n * source.cost / 2, "hclust: nearest neighbours")
    slots = _Slots(nodes.copy(), columns.rank.copy(), np.arange(n), forest.places(nodes))
    rows = _Rows(
        aligned(capacity * stride), np.arange(capacity) * stride, np.empty(capacity, np.int64)
    )
    size = aligned(stride, fill=1)
    size[:n] = forest.size[nodes]
    state = (columns, slots, rows, size, aligned(2, stride), Tournament.for_places(n))
    history = (origin, Replay.for_slots(forest.n))
    return watched(
        lambda: _merge(forest, reader, *state, gap, nearest, *history),
        forest.pulse,
        forest.n - 1,
        n * n * (source.cost + 1),
        "hclust",
    )


@tight_kernel
def _scan_points(
    reader: Reader, columns: Columns, start: int, stop: int, out: Floats, gap: Floats, nearest: Ints
) -> None:
    n, stride = len(gap), out.shape[1]
    for top in range(start, stop, len(out)):
        count, left = min(len(out), stop - top), top - top % WIDTH
        measure_block(reader, top, count, columns.packed, left, n, pointer(out, left), stride)
        for point in range(top, top + count):
            row = pointer(out, (point - top) * stride)
            gap[point], nearest[point] = scan(row, columns.rank, columns.rank[point], point, n)


@tight_kernel
def _merge(
    forest: Forest,
    reader: Reader,
    columns: Columns,
    slots: _Slots,
    rows: _Rows,
    size: Floats,
    scratch: Floats,
    tournament: Tournament,
    gap: Floats,
    nearest: Ints,
    origin: Ground,
    replay: Replay,
) -> bool:
    width = left = len(gap)
    for point in range(width - 1):
        enter(tournament, point, nearest[point], gap[point])
    spare = pointer(scratch, 0), pointer(scratch, scratch.shape[1])
    clusters = wasted = 0
    while left > 1 and clusters < len(rows.start) and not forest.pulse[STOP]:
        d, owner, other = winner(tournament)
        if d == math.inf:
            return False
        if slots.rank[other] > slots.rank[owner]:
            row = _own_row(reader, columns, slots, rows, clusters, owner, width, spare[0])
            _enter_nearest(tournament, columns, slots, owner, row, width)
            continue

        i, j = min(owner, other), max(owner, other)
        x = _whole_row(reader, columns, slots, rows, clusters, i, width, spare[0])
        if _is_contested(forest, columns, slots, i, j, d, x, width):
            j = slots.place_of_slot[settle(forest, origin, replay, slots.node[i], slots.node[j], d)]
            if forest.pulse[STOP]:
                return False
        y = _whole_row(reader, columns, slots, rows, clusters, j, width, spare[1])

        kept, absorbed = slots.column[i], slots.column[j]
        clusters = _release(rows, _release(rows, clusters, absorbed), kept)
        merged = pointer(rows.cells, rows.start[clusters])
        rows.column[clusters], clusters = kept, clusters + 1
        d, a, b = x[absorbed], size[kept], size[absorbed]  # A zero has its own sign.
        for at in range(0, width, WIDTH):
            c = load(size, at)
            store(merged, at, merged_distance(forest.formula, load(x, at), load(y, at), d, a, b, c))

        slots.node[i] = join(forest, slots.node[i], slots.node[j], d)
        slots.rank[i] = columns.rank[kept] = slots.node[i]
        slots.rank[j] = columns.rank[absorbed] = GONE
        size[kept] = a + b
        stop_measuring(columns, reader, kept)
        stop_measuring(columns, reader, absorbed)
        withdraw(tournament, j)
        _enter_nearest(tournament, columns, slots, i, merged, width)

        left -= 1
        wasted += width - left
        if is_worth_compacting(wasted, width, clusters + reader.points.shape[1]):
            width, wasted = _compact(columns, slots, rows, clusters, size, width), 0
    return left > 1


@inline
def _enter_nearest(
    tournament: Tournament, columns: Columns, slots: _Slots, owner: int, row: Pointer, width: int
) -> None:
    start = 0 if slots.rank[owner] > 0 else slots.column[owner]
    gap, column = scan(row, columns.rank, slots.rank[owner], start, width)
    enter(tournament, owner, columns.point[max(column, 0)], gap)


@inline
def _find(rows: _Rows, clusters: int, column: int) -> int:
    """The place of a column's cluster among the rows, or -1 for a lone point."""
    found = clusters - 1
    while found >= 0 and rows.column[found] != column:
        found -= 1
    return found


@inline
def _own_row(
    reader: Reader,
    columns: Columns,
    slots: _Slots,
    rows: _Rows,
    clusters: int,
    place: int,
    width: int,
    spare: Pointer,
) -> Pointer:
    """The distances that `place` answers for."""
    column = slots.column[place]
    if slots.rank[place] > 0:
        return pointer(rows.cells, rows.start[_find(rows, clusters, column)])
    left = column - column % WIDTH
    measure_block(reader, place, 1, columns.packed, left, width, pointer(spare, left), 0)
    return spare


@inline
def _whole_row(
    reader: Reader,
    columns: Columns,
    slots: _Slots,
    rows: _Rows,
    clusters: int,
    place: int,
    width: int,
    spare: Pointer,
) -> Pointer:
    """The distances from `place` to all others."""
    column, row, found = slots.column[place], spare, -1
    if slots.rank[place] > 0:
        found = _find(rows, clusters, column)
        row = pointer(rows.cells, rows.start[found])
    else:
        measure_block(reader, place, 1, columns.packed, 0, width, spare, 0)
    down = pointer(rows.cells, column)
    for newer in range(found + 1, clusters):
        row[rows.column[newer]] = down[rows.start[newer]]
    return row


@inline
def _is_contested(
    forest: Forest,
    columns: Columns,
    slots: _Slots,
    i: int,
    j: int,
    d: float,
    row: Pointer,
    width: int,
) -> bool:
    if not may_be_contested(forest, slots.node[i], slots.node[j]):
        return False
    for at in range(slots.column[j] - slots.column[j] % WIDTH, width, WIDTH):
        equals = bits((load(row, at) == d) & (load(columns.rank, at) < GONE))
        while equals:
            other = columns.point[at + first_lane(equals)]
            if other > j and slots.node[other] < slots.node[j]:
                return True
            equals &= equals - 1
    return False


@inline
def _release(rows: _Rows, clusters: int, column: int) -> int:
    """Free the row of a column's cluster, if it is one, and return how many clusters are left."""
    found = _find(rows, clusters, column)
    if found < 0:
        return clusters
    freed = rows.start[found]
    for newer in range(found + 1, clusters):
        rows.start[newer - 1], rows.column[newer - 1] = rows.start[newer], rows.column[newer]
    rows.start[clusters - 1] = freed
    return clusters - 1


@helper
def _compact(
    columns: Columns, slots: _Slots, rows: _Rows, clusters: int, size: Floats, width: int
) -> int:
    for cluster in range(clusters):
        rows.column[cluster] = columns.point[rows.column[cluster]]
    width = compact(columns, width)
    for column in range(width):
        slots.column[columns.point[column]] = column
    follow(columns, pointer(size, 0), width)
    for cluster in range(clusters):
        rows.column[cluster] = slots.column[rows.column[cluster]]
        follow(columns, pointer(rows.cells, rows.start[cluster]), width)
    return width
