"""Merging from whole rows. Where one cluster takes in point after point, that needs just one."""

import math
from typing import NamedTuple, Self

import numpy as np

from pyhclust._distance.source import Block, Source, measure_block
from pyhclust._linkage.engine.forest import Forest, Ground, join
from pyhclust._linkage.engine.history import History, may_be_contested, settle
from pyhclust._linkage.engine.point_pool import is_worth_compacting, stop_measuring
from pyhclust._linkage.engine.tournament import Tournament, enter, winner, withdraw
from pyhclust._linkage.methods import Merge
from pyhclust._linkage.rows.storage import (
    Rows,
    claim,
    compact_rows,
    free_a_small_row,
    own_row,
    release,
    whole_row,
)
from pyhclust._linkage.tie_rule import GONE, TieRule, scan
from pyhclust._linkage.updating import Lines, merge_lines
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import aligned, padded, row_stride
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.lanes import WIDTH, bits, first_lane, load
from pyhclust._runtime.routine import Pointer, pointer
from pyhclust._runtime.threads import STOP, in_blocks, watched

_ROWS_AT_ONCE = 4
_SHORTEST_STRETCH, _MOST_STRETCHES = 128, 128


class _Stretches(NamedTuple):
    """For each place, a lower bound on each stretch of its row.

    When many rows keep losing the same neighbour, each then scans a stretch and not the row.
    """

    length: int
    bounds: Floats
    width: Ints  # That of the row when its bounds were taken, or 0.
    rank: Floats  # All zero, for `scan`.

    @classmethod
    def for_places(cls, n: int) -> Self:
        length = max(_SHORTEST_STRETCH, padded(n // _MOST_STRETCHES + 1))
        count = padded(n // length + 1)
        return cls(length, np.empty((n, count)), np.zeros(n, np.int64), np.zeros(count))


class _Choice(NamedTuple):
    """What chooses the next merge. `gap` and `nearest` are those of the points, at the start."""

    tournament: Tournament
    stretches: _Stretches
    gap: Floats
    nearest: Ints


def merge_by_rows(
    forest: Forest, history: History, source: Source, ground: Ground, capacity: int
) -> bool:
    """Merge the roots, whose distances `source` and `ground` have. True if rows ran out."""
    n, stride, rows = source.n, row_stride(source.n), Rows.of(forest, ground, source, capacity)
    gap, nearest, rule = np.empty(n), np.empty(n, np.int64), forest.formula.tie_rule

    def scan_points(start: int, stop: int) -> None:
        _scan_points(rows, start, stop, aligned(_ROWS_AT_ONCE, stride), gap, nearest, rule)

    in_blocks(scan_points, n, n * source.cost / 2, "hclust: nearest neighbours")
    choice = _Choice(Tournament.for_places(n, rule), _Stretches.for_places(n), gap, nearest)
    return watched(
        lambda: _merge(history, rows, choice, aligned(2, stride)),
        forest.pulse,
        forest.n - 1,
        n * n * (source.cost + 1),
        "hclust",
    )


@tight_kernel
def _scan_points(
    rows: Rows, start: int, stop: int, out: Floats, gap: Floats, nearest: Ints, rule: TieRule
) -> None:
    n, stride, columns = len(gap), out.shape[1], rows.columns
    for top in range(start, stop, len(out)):
        count, left = min(len(out), stop - top), top - top % WIDTH
        block = Block(top, top + count, left, n)
        measure_block(rows.reader, columns.packed, block, pointer(out, left), stride)
        for point in range(top, top + count):
            row, rank = pointer(out, (point - top) * stride), columns.rank[point]
            gap[point], nearest[point] = scan(row, columns.rank, rank, point, n, rule)


@tight_kernel
def _merge(history: History, rows: Rows, choice: _Choice, scratch: Floats) -> bool:
    forest, node, size = rows.forest, rows.node, rows.size
    tournament, stretches, gap, nearest = choice
    columns, width, left, rule = rows.columns, len(gap), len(gap), tournament.rule
    for point in range(width - 1):
        enter(tournament, point, nearest[point], gap[point])
    spare = pointer(scratch, 0), pointer(scratch, scratch.shape[1])
    clusters = wasted = 0
    may_drop_rows = not forest.formula.is_reducible  # Otherwise more rounds are quicker.
    while left > 1 and not forest.pulse[STOP]:
        if not (rows.free[0] or (may_drop_rows and free_a_small_row(rows, clusters))):
            return True
        d, owner, other = winner(tournament)
        if d == math.inf:
            return False
        if rows.rank[other] > rows.rank[owner]:
            d, column = _scan_again(rows, stretches, owner, width, spare[0], rule)
            enter(tournament, owner, columns.point[column], d)
            continue

        i, j = min(owner, other), max(owner, other)
        x = whole_row(rows, clusters, i, width, spare[0])
        if _is_contested(rows, i, j, x, width):
            j = rows.ground.place[settle(forest, history, node[i], node[j], d)]
            if forest.pulse[STOP]:
                return False
        y = whole_row(rows, clusters, j, width, spare[1])

        kept, absorbed = rows.column[i], rows.column[j]
        clusters = release(rows, release(rows, clusters, j), i)
        merged, clusters = claim(rows, clusters, i), clusters + 1
        d, a, b = x[absorbed], size[kept], size[absorbed]  # A zero has its own sign.
        lines = Lines(x, y, merged, pointer(size, 0), width, 1)
        merge_lines(forest.formula.for_lines, lines, Merge(d, a, b))

        node[i] = join(forest, node[i], node[j], d)
        rows.rank[i] = columns.rank[kept] = node[i]
        rows.rank[j] = columns.rank[absorbed] = GONE
        size[kept], stretches.width[i] = a + b, 0
        rows.points[i] += rows.points[j]
        stop_measuring(columns, rows.reader, kept)
        stop_measuring(columns, rows.reader, absorbed)
        withdraw(tournament, j)
        d, column = scan(merged, columns.rank, rows.rank[i], 0, width, rule)
        enter(tournament, i, columns.point[column], d)

        left -= 1
        wasted += width - left
        if is_worth_compacting(wasted, width, clusters + rows.reader.points.shape[1]):
            width, wasted = compact_rows(rows, clusters, width), 0
    return False


@inline
def _scan_again(
    rows: Rows, stretches: _Stretches, owner: int, width: int, spare: Pointer, rule: TieRule
) -> tuple[float, int]:
    """`scan` of what `owner` answers for. Cells never change but only go, so old bounds hold."""
    rank, length, count = rows.rank[owner], stretches.length, len(stretches.rank)
    first = 0 if rank > 0 else rows.column[owner]
    bounds = pointer(stretches.bounds, owner * count)
    if stretches.width[owner] != width:
        stretches.width[owner], row = width, own_row(rows, owner, first, width, spare)
        for stretch in range(count):
            start, stop = max(first, stretch * length), min(width, (stretch + 1) * length)
            is_empty = start >= stop
            bounds[stretch] = (
                math.inf if is_empty else scan(row, rows.columns.rank, rank, start, stop, rule)[0]
            )
    while True:
        bound, stretch = scan(bounds, stretches.rank, GONE, 0, count, rule)
        if bound == math.inf:
            return bound, 0
        start, stop = max(first, stretch * length), min(width, (stretch + 1) * length)
        row = own_row(rows, owner, start, stop, spare)
        bounds[stretch], column = scan(row, rows.columns.rank, rank, start, stop, rule)
        if bounds[stretch] == bound:
            return bound, column


@inline
def _is_contested(rows: Rows, i: int, j: int, row: Pointer, width: int) -> bool:
    node = rows.node
    if not may_be_contested(rows.forest, node[i], node[j]):
        return False
    d = row[rows.column[j]]
    for at in range(rows.column[j] - rows.column[j] % WIDTH, width, WIDTH):
        equals = bits((load(row, at) == d) & (load(rows.columns.rank, at) < GONE))
        while equals:
            other = rows.columns.point[at + first_lane(equals)]
            if other > j and node[other] < node[j]:
                return True
            equals &= equals - 1
    return False
