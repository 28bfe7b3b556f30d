"""One threaded pass that computes every distance between the present clusters.

Clusters are gathered into groups of about a hundred points. For two groups, the distances between
their points fill a tile that fits the cache, and the merges of both are replayed on it in R's
order. Within a group, points stand in the reverse of the order in which they were absorbed, so the
live rows and columns of a tile are always its first.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyhclust._distance.condensed import row_start
from pyhclust._distance.source import Block, Reader, Source, measure_block
from pyhclust._distance.tabulate import new_vector
from pyhclust._linkage.engine.edges import Edges, collect
from pyhclust._linkage.engine.forest import Forest, Ground, next_node
from pyhclust._linkage.methods import Merge
from pyhclust._linkage.rounds.edges import list_near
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


class _Members(NamedTuple):
    """The points in their groups. Each is a row or a column of a tile."""

    point: Ints
    size: Floats
    absorbed_at: Ints  # The node, or `_NEVER`.
    absorbed_by: Ints  # A line of the same group, counted from its start.
    merge: Floats  # The height and the two sizes.


class _Sweep(NamedTuple):
    """If `out` has room, every distance goes there. Otherwise those below `limit` become edges."""

    update: Update
    reader: Reader
    columns: Floats
    groups: _Groups
    members: _Members
    limit: float
    out: Floats


def contracted(forest: Forest, source: Source, ground: Ground, nodes: Ints) -> Source:
    """The distances between the forest's roots, stored.

    `source` and `ground` have the distances between `nodes`, from which the forest has grown.
    """
    out = new_vector(forest.n - forest.merges)
    find, groups, cost = _sweeper(forest, source, ground, nodes, -math.inf, out)
    none = Edges.with_room_for(0)
    in_blocks(lambda start, stop: find(start, stop, none), groups, cost, "hclust: distances")
    return Source.stored(out, forest.n - forest.merges)


def near_roots(
    forest: Forest, source: Source, ground: Ground, nodes: Ints, limit: float, wanted: int
) -> Edges:
    """The same pass, which keeps only the pairs that are nearer than `limit`."""
    find, groups, cost = _sweeper(forest, source, ground, nodes, limit, np.empty(0))
    return collect(find, groups, cost, wanted)


def _sweeper(
    forest: Forest, source: Source, ground: Ground, nodes: Ints, limit: float, out: Floats
) -> tuple[Callable[[int, int, Edges], int], int, float]:
    """A function that sweeps a block of groups, the number of groups, and the cost of one."""
    # Where distances are costly, smaller groups keep a block of work short.
    most = min(_GROUP, max(WIDTH, int(_LONGEST_GROUP / (source.n * source.cost))))
    group_parts, member_parts = _arrange(forest, ground, nodes, most)
    groups, members = _Groups(*group_parts), _Members(*member_parts)
    arranged = replace(source, points=source.points.take(members.point, axis=0))
    update, columns = forest.formula.for_lines, packed(arranged.points)
    sweep = _Sweep(update, arranged.blocks(), columns, groups, members, limit, out)
    second, largest = np.sort(np.append(groups.points, [_GROUP, _GROUP]))[-2:].tolist()
    cells = row_stride(largest) * row_stride(second)
    job = f"comparing clusters of {largest:,} and {second:,} observations"
    memory.require(8 * cells * thread_count(), job)

    def find(start: int, stop: int, edges: Edges) -> int:
        tile, sizes = aligned(cells, fill=0), aligned(2, padded(largest), fill=1)
        return _sweep(sweep, start, stop, tile, sizes, edges)

    return find, len(groups.points), len(nodes) ** 2 * (source.cost + 1) / len(groups.points) / 2


@kernel
def _arrange(
    forest: Forest, ground: Ground, nodes: Ints, limit: int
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
    for point in range(n):
        if root[point] == point:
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
    groups = start[: group + 2], points[: group + 1], first_cluster[: group + 2]
    return groups, (order, size, at, by, merge)


@inline
def _places(forest: Forest, ground: Ground, node: int) -> tuple[int, int]:
    return ground.place[forest.slot[node]], ground.place[forest.slot[forest.children[node, 1]]]


@tight_kernel
def _sweep(sweep: _Sweep, start: int, stop: int, tile: Floats, sizes: Floats, edges: Edges) -> int:
    """Returns the number of edges, which may be more than there was room for."""
    update, reader, columns, groups, members, limit, out = sweep
    found, clusters = 0, groups.first_cluster[len(groups.points)]
    for upper in range(start, stop):
        top, height = groups.start[upper], groups.points[upper]
        for lower in range(upper, len(groups.points)):
            first_row, first_column = groups.first_cluster[upper], groups.first_cluster[lower]
            rows = groups.first_cluster[upper + 1] - first_row
            if lower == upper and rows == 1:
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
