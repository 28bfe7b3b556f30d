"""A minimum spanning tree, by Prim's algorithm."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from pyhclust._distance.source import Reader, Source, measure_row
from pyhclust._linkage.engine.point_pool import (
    PointPool,
    compact,
    follow,
    is_worth_compacting,
    stop_measuring,
)
from pyhclust._linkage.tie_rule import FIRST, GONE, scan
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import aligned, padded
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.lanes import WIDTH, bits, load, store, where
from pyhclust._runtime.routine import pointer
from pyhclust._runtime.threads import DONE, STOP, watched


class SpanningTree(NamedTuple):
    """The points in the order reached, each with the point that it hangs from and how far."""

    point: Ints
    parent: Ints
    length: Floats


def spanning_tree(source: Source) -> SpanningTree:
    n, pulse = source.n, np.zeros(2, np.int64)
    tree = SpanningTree(np.zeros(n, np.int64), np.zeros(n, np.int64), np.zeros(n))
    row, gap, parent = aligned(3, padded(n), fill=math.inf)
    reader, columns = source.unfinished().blocks(), PointPool.of(source)
    work = partial(_grow, reader, columns, row, gap, parent, tree, pulse)
    watched(work, pulse, n - 1, n * n * source.cost, "hclust")
    return tree._replace(length=source.finish(tree.length))


@tight_kernel
def _grow(
    reader: Reader,
    columns: PointPool,
    row: Floats,
    gap: Floats,
    parent: Floats,
    tree: SpanningTree,
    pulse: Ints,
) -> None:
    n = width = len(tree.point)
    column = wasted = 0
    for step in range(1, n):
        if pulse[STOP]:
            return
        pulse[DONE], newest = step, tree.point[step - 1]
        columns.rank[column] = GONE
        stop_measuring(columns, reader, column)
        wasted += width - (n - step)
        if is_worth_compacting(wasted, width, reader.points.shape[1]):
            width, wasted = compact(columns, width), 0
            follow(columns, pointer(gap, 0), width)
            follow(columns, pointer(parent, 0), width)

        measure_row(reader, columns.packed, newest, 0, width, pointer(row, 0))
        for at in range(0, width, WIDTH):
            nearer = load(row, at) < load(gap, at)
            if bits(nearer):
                store(gap, at, where(nearer, load(row, at), load(gap, at)))
                store(parent, at, where(nearer, float(newest), load(parent, at)))
        tree.length[step], column = scan(pointer(gap, 0), columns.rank, GONE, 0, width, FIRST)
        tree.point[step], tree.parent[step] = columns.point[column], int(parent[column])


@inline
def end_of_tie(tree: SpanningTree, steps: Ints, stop: Ints, first: int) -> int:
    """One past the last of the steps that, from `first` on, build one cluster at one height."""
    end = first + 1
    while (
        end < len(steps)
        and steps[end] == stop[steps[end - 1]]
        and tree.length[steps[end]] == tree.length[steps[first]]
    ):
        end += 1
    return end


@inline
def fuse(steps: Ints, start: Ints, stop: Ints, first: int, end: int) -> int:
    run, last = start[steps[first]], stop[steps[end - 1]]
    stop[run], start[last] = last, run
    return run  # type: ignore[no-any-return]
