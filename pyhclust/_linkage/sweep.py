"""One threaded pass that computes every distance between the present clusters.

Clusters are gathered into groups of a few dozen points. For two groups, the distances between
their points fill a tile that fits the cache, and the merges of both are replayed on it in R's
order. Within a group, points stand in the reverse of the order in which they were absorbed, so the
live rows and columns of a tile are always its first.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyhclust._distance.condensed import row_start
from pyhclust._distance.source import Reader, Source, measure_block, packed
from pyhclust._linkage.forest import Forest, Ground, next_node
from pyhclust._linkage.formulas import merged_distance
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import inline, kernel, tight_kernel
from pyhclust._runtime.lanes import (
    WIDTH,
    bits,
    first_lane,
    lane_numbers,
    load,
    load_strided,
    padded,
    store,
    store_strided,
)
from pyhclust._runtime.routine import pointer
from pyhclust._runtime.threads import in_blocks

_GROUP = 64
_NEVER = 2**62


class Edges(NamedTuple):
    """Pairs of clusters, numbered in the order of their slots."""

    ends: np.ndarray[tuple[int, ...], np.dtype[np.int32]]
    distance: Floats


class _Groups(NamedTuple):
    """`start` and `first_cluster` have one cell more than there are groups."""

    start: Ints  # A multiple of 16.
    points: Ints
    first_cluster: Ints


class _Lines(NamedTuple):
    """The points in their groups. Each is a row or a column of a tile."""

    point: Ints
    size: Floats
    absorbed_at: Ints  # The node, or `_NEVER`.
    absorbed_by: Ints  # A line of the same group, counted from its start.
    merge: Floats  # The height and the two sizes.


def sweep(
    forest: Forest, source: Source, ground: Ground, nodes: Ints, below: float, out: Floats
) -> Edges:
    """List the pairs nearer than `below`, and write all distances to `out` unless it is empty.

    `source` and `ground` have the distances between `nodes`, from which the forest has grown.
    """
    groups, lines = (part for part in _arrange(forest, ground, nodes, _GROUP))
    groups, lines = _Groups(*groups), _Lines(*lines)
    arranged = replace(source, points=source.points[lines.point])
    reader, columns = arranged.blocks(), packed(arranged.points)
    second, largest = (padded(int(size)) for size in np.sort(np.append(groups.points, _GROUP))[-2:])
    cells = (largest + 8) * (second + 8)
    memory.require(8 * cells, f"comparing clusters of {largest:,} and {second:,} observations")
    found: dict[int, Edges] = {}

    def work(start: int, stop: int) -> None:
        scratch = np.zeros(cells), np.ones(largest), np.ones(largest)
        room = 256 * int(groups.start[stop] - groups.start[start])
        while start not in found:
            edges = Edges(np.empty((room, 2), np.int32), np.empty(room))
            given = (forest.formula, reader, columns, groups, lines, start, stop, below)
            room = _sweep(*given, *scratch, edges, out)
            if room <= len(edges.distance):
                found[start] = Edges(edges.ends[:room], edges.distance[:room])

    in_blocks(work, len(groups.points), _GROUP * source.n * source.cost, "hclust: distances")
    parts = [found[start] for start in sorted(found)]
    return Edges(*(np.concatenate(part) for part in zip(*parts, strict=True)))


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
                start[group] = start[group - 1] + -(-points[group - 1] // WIDTH) * WIDTH
                first_cluster[group] = clusters
            group_of[point], line_of[point] = group, clusters - first_cluster[group]
            points[group] += count[point]
            clusters += 1
    first_cluster[group + 1], start[group + 1] = clusters, start[group] + points[group]

    total = start[group + 1]
    order, by = np.zeros((2, total), np.int64)
    at, size, merge = np.full(total, _NEVER), np.ones(total), np.empty((total, 3))
    for each in range(group + 1):
        count[each] = first_cluster[each + 1] - first_cluster[each]
    for node in range(newest, ground.first_node - 1, -1):
        kept, absorbed = _places(forest, ground, node)
        own = group_of[absorbed] = group_of[kept]
        line_of[absorbed] = count[own]
        count[own] += 1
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
def _sweep(
    formula: int,
    reader: Reader,
    columns: Floats,
    groups: _Groups,
    lines: _Lines,
    start: int,
    stop: int,
    below: float,
    tile: Floats,
    row_size: Floats,
    column_size: Floats,
    edges: Edges,
    out: Floats,
) -> int:
    """Returns the number of edges, which may be more than there was room for."""
    found, clusters = 0, groups.first_cluster[len(groups.points)]
    for upper in range(start, stop):
        top, height = groups.start[upper], groups.points[upper]
        for lower in range(upper, len(groups.points)):
            first_row, first_column = groups.first_cluster[upper], groups.first_cluster[lower]
            rows = groups.first_cluster[upper + 1] - first_row
            if lower == upper and rows == 1:
                continue
            left, width = groups.start[lower], groups.points[lower]
            # The odd extra cache line keeps a column from crowding one set of the cache.
            stride = -(-width // WIDTH) * WIDTH + 8
            measure_block(
                reader, top, height, columns, left, left + width, pointer(tile, 0), stride
            )
            _replay(formula, lines, top, height, left, width, tile, stride, row_size, column_size)

            survivors = groups.first_cluster[lower + 1] - first_column
            for row in range(rows):
                cluster, skipped = first_row + row, row + 1 if lower == upper else 0
                cells = pointer(tile, row * stride + skipped)
                count, other = survivors - skipped, first_column + skipped
                if len(out):
                    kept = pointer(out, row_start(clusters, cluster) + other - cluster - 1)
                    for column in range(count):
                        kept[column] = cells[column]
                for at in range(0, count, WIDTH):
                    near = bits((load(cells, at) < below) & (lane_numbers() < count - at))
                    while near:
                        column = at + first_lane(near)
                        if found < len(edges.distance):
                            edges.ends[found, 0], edges.ends[found, 1] = cluster, other + column
                            edges.distance[found] = cells[column]
                        found, near = found + 1, near & (near - 1)
    return found


@inline
def _replay(
    formula: int,
    lines: _Lines,
    top: int,
    rows: int,
    left: int,
    columns: int,
    tile: Floats,
    stride: int,
    row_size: Floats,
    column_size: Floats,
) -> None:
    for row in range(rows):
        row_size[row] = lines.size[top + row]
    for column in range(columns):
        column_size[column] = lines.size[left + column]
    while True:
        last_row, last_column = top + rows - 1, left + columns - 1
        is_row = lines.absorbed_at[last_row] <= lines.absorbed_at[last_column]
        line = last_row if is_row else last_column
        if lines.absorbed_at[line] == _NEVER:
            return
        kept = lines.absorbed_by[line]
        d, a, b = lines.merge[line, 0], lines.merge[line, 1], lines.merge[line, 2]
        if is_row:
            rows -= 1
            for at in range(0, columns, WIDTH):
                x, y = load(tile, kept * stride + at), load(tile, rows * stride + at)
                merged = merged_distance(formula, x, y, d, a, b, load(column_size, at))
                store(tile, kept * stride + at, merged)
            row_size[kept] = a + b
        else:
            columns -= 1
            for at in range(0, rows, WIDTH):
                x = load_strided(tile, at * stride + kept, stride)
                y = load_strided(tile, at * stride + columns, stride)
                merged = merged_distance(formula, x, y, d, a, b, load(row_size, at))
                store_strided(tile, at * stride + kept, stride, merged)
            column_size[kept] = a + b
