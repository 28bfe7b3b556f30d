"""One threaded pass that computes every distance between the present clusters.

Clusters are gathered into groups of about a hundred points. For two groups, the distances between
their points fill a tile that fits the cache, and the merges of both are replayed on it in R's
order. Within a group, points stand in the reverse of the order in which they were absorbed, so the
live rows and columns of a tile are always its first.
"""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pyhclust._distance.condensed import row_start
from pyhclust._distance.source import Block, Reader, Source, measure_block
from pyhclust._distance.tabulate import new_vector
from pyhclust._linkage.engine.edges import Edges, collect
from pyhclust._linkage.engine.forest import Forest, Ground, next_node
from pyhclust._linkage.methods import Merge
from pyhclust._linkage.rounds.axis import Axis
from pyhclust._linkage.rounds.edges import list_near
from pyhclust._linkage.rounds.slack import keeping_apart
from pyhclust._linkage.updating import Lines, Update, merge_lines
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import aligned, packed, padded, row_stride
from pyhclust._runtime.jit import inline, kernel, tight_kernel
from pyhclust._runtime.lanes import WIDTH
from pyhclust._runtime.routine import pointer
from pyhclust._runtime.threads import in_blocks, thread_count

_GROUP = 128
_LONGEST_GROUP = 1e8  # Nanoseconds.
_NEVER = 2**62


class _Groups(NamedTuple):
    """`start` and `first_cluster` have one cell more than there are groups."""

    start: Ints  # A multiple of 16.
    points: Ints
    first_cluster: Ints
    # Along an `Axis`.
    low: Floats
    high: Floats
    reach: float


class _Members(NamedTuple):
    """The points in their groups. Each is a row or a column of a tile."""

    point: Ints
    size: Floats
    absorbed_at: Ints  # The node, or `_NEVER`.
    absorbed_by: Ints  # A line of the same group, counted from its start.
    merge: Floats  # The height and the two sizes.


class _Sweep(NamedTuple):
    update: Update
    reader: Reader
    columns: Floats
    groups: _Groups
    members: _Members


class _Wanted(NamedTuple):
    """If `out` has room, every distance goes there. Otherwise those below `limit` become edges."""

    out: Floats
    limit: float


def contracted(forest: Forest, source: Source, ground: Ground, nodes: Ints) -> Source:
    """The distances between the forest's roots, stored.

    `source` and `ground` have the distances between `nodes`, from which the forest has grown.
    """
    firsts = _first_points(forest, ground)
    sweeper = _Sweeper(forest, source, ground, nodes, firsts, Axis.none(source.n))
    out, none = new_vector(len(firsts)), Edges.with_room_for(0)
    write = partial(sweeper.sweep, _Wanted(out, -math.inf), edges=none)
    in_blocks(write, sweeper.groups, sweeper.cost, "hclust: distances")
    return Source.stored(out, len(firsts))


def near_roots(
    forest: Forest, source: Source, ground: Ground, nodes: Ints, limit: float, wanted: int
) -> Edges:
    """The same pass, which keeps only the pairs that are nearer than `limit`."""
    axis, firsts = Axis.of(source, keeping_apart(forest, limit)), _first_points(forest, ground)
    order = np.argsort(axis.position[firsts], kind="stable")
    sweeper = _Sweeper(forest, source, ground, nodes, firsts[order], axis)
    find = partial(sweeper.sweep, _Wanted(np.empty(0), limit))
    return collect(find, sweeper.groups, sweeper.cost, wanted).renumbered(order)


def _first_points(forest: Forest, ground: Ground) -> Ints:
    return ground.place[forest.slot[forest.roots()]]


class _Sweeper:
    """It numbers the clusters as `firsts` lists their first points. `cost` is that of a group."""

    def __init__(
        self, forest: Forest, source: Source, ground: Ground, nodes: Ints, firsts: Ints, axis: Axis
    ) -> None:
        # Where distances are costly, smaller groups keep a block of work short.
        most = min(_GROUP, max(WIDTH, int(_LONGEST_GROUP / (source.n * source.cost))))
        (start, points, first_cluster), parts = _arrange(forest, ground, nodes, firsts, most)
        members = _Members(*parts)
        position = axis.position[members.point]
        low, high = (extreme.reduceat(position, start[:-1]) for extreme in (np.minimum, np.maximum))
        groups = _Groups(start, points, first_cluster, low, high, axis.reach)
        arranged = replace(source, points=source.points.take(members.point, axis=0))
        update, columns = forest.formula.for_lines, packed(arranged.points)
        self._sweep = _Sweep(update, arranged.blocks(), columns, groups, members)

        second, self._largest = np.sort(np.append(points, [_GROUP, _GROUP]))[-2:].tolist()
        self._cells = row_stride(self._largest) * row_stride(second)
        job = f"comparing clusters of {self._largest:,} and {second:,} observations"
        memory.require(8 * self._cells * thread_count(), job)
        self.groups, self.cost = len(points), source.n**2 * (source.cost + 1) / len(points) / 2

    def sweep(self, wanted: _Wanted, start: int, stop: int, edges: Edges) -> int:
        tile, sizes = aligned(self._cells, fill=0), aligned(2, padded(self._largest), fill=1)
        return _sweep(self._sweep, wanted, start, stop, tile, sizes, edges)


@kernel
def _arrange(
    forest: Forest, ground: Ground, nodes: Ints, firsts: Ints, limit: int
) -> tuple[tuple[Ints, Ints, Ints], tuple[Ints, Floats, Ints, Ints, Floats]]:
    n, newest = len(nodes), next_node(forest) - 1
    root, count = np.arange(n), np.ones(n, np.int64)
    for node in range(newest, ground.first_node - 1, -1):
        kept, absorbed = _places(forest, ground, node)
        root[absorbed] = root[kept]
        count[root[kept]] += 1

    start, points, first_cluster = np.zeros((3, n + 1), np.int64)
    group_of, line_of = np.empty((2, n), np.int64)
    group = clusters = 0
    for point in firsts:
        if points[group] and points[group] + count[point] > limit:
            group += 1
            start[group] = start[group - 1] + padded(points[group - 1])
            first_cluster[group] = clusters
        group_of[point], line_of[point] = group, clusters - first_cluster[group]
        points[group] += count[point]
        clusters += 1
    first_cluster[group + 1], start[group + 1] = clusters, start[group] + points[group]

    total = start[group + 1]
    order, by = np.zeros((2, total), np.int64)
    at, size, merge = np.full(total, _NEVER), np.ones(total), np.empty((total, 3))
    placed = np.empty(group + 1, np.int64)
    for each in range(group + 1):
        placed[each] = first_cluster[each + 1] - first_cluster[each]
    for node in range(newest, ground.first_node - 1, -1):
        kept, absorbed = _places(forest, ground, node)
        own = group_of[absorbed] = group_of[kept]
        line_of[absorbed] = placed[own]
        placed[own] += 1
        line = start[own] + line_of[absorbed]
        at[line], by[line], merge[line, 0] = node, line_of[kept], forest.height[node]
        merge[line, 1] = forest.size[forest.children[node, 0]]
        merge[line, 2] = forest.size[forest.children[node, 1]]
    for point in range(n):
        line = start[group_of[point]] + line_of[point]
        order[line], size[line] = point, forest.size[nodes[point]]
    for each in range(group):  # The padding repeats a point, so that it widens no group.
        order[start[each] + points[each] : start[each + 1]] = order[start[each]]
    groups = start[: group + 2], points[: group + 1], first_cluster[: group + 2]
    return groups, (order, size, at, by, merge)


@inline
def _places(forest: Forest, ground: Ground, node: int) -> tuple[int, int]:
    return ground.place[forest.slot[node]], ground.place[forest.slot[forest.children[node, 1]]]


@tight_kernel
def _sweep(
    sweep: _Sweep, wanted: _Wanted, start: int, stop: int, tile: Floats, sizes: Floats, edges: Edges
) -> int:
    """Returns the number of edges, which may be more than there was room for."""
    (update, reader, columns, groups, members), (out, limit) = sweep, wanted
    found, clusters = 0, groups.first_cluster[len(groups.points)]
    for upper in range(start, stop):
        top, height = groups.start[upper], groups.points[upper]
        for lower in range(upper, len(groups.points)):
            first_row, first_column = groups.first_cluster[upper], groups.first_cluster[lower]
            rows = groups.first_cluster[upper + 1] - first_row
            is_far = groups.low[lower] - groups.high[upper] > groups.reach
            if is_far or (lower == upper and rows == 1):
                continue
            left, width = groups.start[lower], groups.points[lower]
            stride = row_stride(width)
            block = Block(top, top + height, left, left + width)
            measure_block(reader, columns, block, pointer(tile, 0), stride)
            _replay(update, members, block, tile, stride, sizes)

            survivors = groups.first_cluster[lower + 1] - first_column
            for row in range(rows):
                cluster, skipped = first_row + row, row + 1 if lower == upper else 0
                cells = pointer(tile, row * stride + skipped)
                count, other = survivors - skipped, first_column + skipped
                if len(out):
                    kept = pointer(out, row_start(clusters, cluster) + other - cluster - 1)
                    for column in range(count):
                        kept[column] = cells[column]
                else:
                    found = list_near(edges, found, limit, cluster, other, cells, count)
    return found


@inline
def _replay(
    update: Update, members: _Members, block: Block, tile: Floats, stride: int, sizes: Floats
) -> None:
    top, left = block.top, block.left
    rows, columns = block.bottom - top, block.right - left
    row_size, column_size = pointer(sizes, 0), pointer(sizes, sizes.shape[1])
    for row in range(rows):
        row_size[row] = members.size[top + row]
    for column in range(columns):
        column_size[column] = members.size[left + column]
    while True:
        last_row, last_column = top + rows - 1, left + columns - 1
        is_row = members.absorbed_at[last_row] <= members.absorbed_at[last_column]
        line = last_row if is_row else last_column
        if members.absorbed_at[line] == _NEVER:
            return
        kept = members.absorbed_by[line]
        merge = Merge(members.merge[line, 0], members.merge[line, 1], members.merge[line, 2])
        if is_row:
            rows -= 1
            x, y = pointer(tile, kept * stride), pointer(tile, rows * stride)
            merge_lines(update, Lines(x, y, x, column_size, columns, 1), merge)
            row_size[kept] = merge.a + merge.b
        else:
            columns -= 1
            x, y = pointer(tile, kept), pointer(tile, columns)
            merge_lines(update, Lines(x, y, x, row_size, rows, stride), merge)
            column_size[kept] = merge.a + merge.b
