"""Single linkage under the tie rule `LAST`.

At one height, clusters take their turns from the highest slot down. By then no two in higher slots
touch, so each takes in just those that it touches, from the highest down.
"""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pyhclust._distance.source import Reader, Source, measure_row
from pyhclust._linkage.engine.forest import Forest, join
from pyhclust._linkage.single.spanning import SpanningTree, end_of_tie, fuse
from pyhclust._linkage.tie_rule import GONE, LAST, scan
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import aligned, packed, padded
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.lanes import WIDTH, lane_numbers, like, load, smallest, store, where
from pyhclust._runtime.routine import pointer
from pyhclust._runtime.threads import DONE, STOP, watched


class _Turns(NamedTuple):
    """The clusters. Each is known by the position of its first point in Prim's order."""

    stop: Ints
    start: Ints  # By the position where it stops.
    slot: Ints
    waiting: Floats  # For `scan`: minus the slot of a tied run whose turn is to come.
    rank: Floats  # All zero, likewise.


class _Line(NamedTuple):
    """The points in Prim's order. The arrays are by position."""

    reader: Reader
    columns: Floats
    row: Floats
    least: Floats  # From the run whose turn it is.
    to_largest: Floats  # From the largest of the runs that tie, which is never measured itself.
    slot: Floats  # Of its cluster, once its run has had its turn, and until then -1.


def merge_from_highest(forest: Forest, source: Source, tree: SpanningTree, steps: Ints) -> None:
    """`steps` are the positions at which runs join, by rising height and then position."""
    n, pulse = source.n, np.zeros(2, np.int64)
    in_order = replace(source, points=source.points.take(tree.point, axis=0))
    line = _Line(in_order.blocks(), packed(in_order.points), *aligned(4, padded(n), fill=-1))
    waiting, rank = aligned(padded(n), fill=math.inf), aligned(padded(n), fill=0)
    runs = _Turns(np.arange(1, n + 2), np.arange(-1, n), tree.point.copy(), waiting, rank)
    slots, heights = np.empty((n - 1, 2), np.int64), tree.length[steps]
    work = partial(_pair_up, tree, steps, runs, line, slots, pulse)
    watched(work, pulse, n - 1, n * n * source.cost, "agnes")
    order = np.lexsort((-slots[:, 1], -slots[:, 0], heights))
    _log(forest, slots[order], heights, np.arange(n))


@tight_kernel
def _log(forest: Forest, slots: Ints, heights: Floats, node: Ints) -> None:
    for step in range(len(slots)):
        kept, absorbed = slots[step, 0], slots[step, 1]
        node[kept] = join(forest, node[kept], node[absorbed], heights[step])


@tight_kernel
def _pair_up(
    tree: SpanningTree, steps: Ints, runs: _Turns, line: _Line, slots: Ints, pulse: Ints
) -> None:
    first = 0
    while first < len(steps) and not pulse[STOP]:
        end = end_of_tie(tree, steps, runs.stop, first)
        left, right = runs.start[steps[first]], runs.stop[steps[end - 1]]
        if end == first + 1:
            u, v = runs.slot[left], runs.slot[steps[first]]
            slots[first, 0], slots[first, 1] = min(u, v), max(u, v)
        else:
            _pair_up_tied(runs, line, left, right, tree.length[steps[first]], slots, pulse)
        runs.slot[fuse(steps, runs.start, runs.stop, first, end)] = slots[end - 1, 0]
        first = pulse[DONE] = end


@inline
def _pair_up_tied(
    runs: _Turns, line: _Line, left: int, right: int, d: float, slots: Ints, pulse: Ints
) -> None:
    count, largest, run = 0, left, left
    while run < right:
        runs.waiting[run], count = -runs.slot[run], count + 1
        largest = run if runs.stop[run] - run > runs.stop[largest] - largest else largest
        run = runs.stop[run]
    lanes = range(left - left % WIDTH, right, WIDTH)
    for at in lanes:
        store(line.slot, at, like(lane_numbers(), -1.0))
        store(line.to_largest, at, like(lane_numbers(), math.inf))

    for _ in range(count):
        run = scan(pointer(runs.waiting, 0), runs.rank, GONE, left, right, LAST)[1]
        own, runs.waiting[run] = runs.slot[run], math.inf
        least = line.to_largest if run == largest else line.least
        if run != largest:
            _measure_run(line, run, runs.stop[run], left, right, pulse)
            for position in range(largest, runs.stop[largest]):
                if least[position] <= d:
                    line.to_largest[run] = d
                    break
        if pulse[STOP]:
            return
        absorbed = math.nan  # Each pass renames what was absorbed, and finds the next.
        while True:
            lowest = like(lane_numbers(), 0.0)
            for at in lanes:
                slot = where(load(line.slot, at) == absorbed, float(own), load(line.slot, at))
                store(line.slot, at, slot)
                lowest = min(lowest, where(load(least, at) <= d, own - slot, 0.0))
            absorbed = own - smallest(lowest)
            if absorbed == own:
                break
            slots[pulse[DONE], 0], slots[pulse[DONE], 1] = own, int(absorbed)
            pulse[DONE] += 1
        for position in range(run, runs.stop[run]):
            line.slot[position] = own


@inline
def _measure_run(line: _Line, start: int, stop: int, left: int, right: int, pulse: Ints) -> None:
    for point in range(start, stop):
        if pulse[STOP]:
            return
        measure_row(line.reader, line.columns, point, left, right, pointer(line.row, 0))
        for at in range(left - left % WIDTH, right, WIDTH):
            cells = load(line.row, at)
            store(line.least, at, cells if point == start else min(load(line.least, at), cells))
