"""R's merge loop on a square matrix: the quickest to compile and to run for a small table."""

import math
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.target import Fusion
from pyhclust._distance.source import Block, Reader, Source, measure_block
from pyhclust._linkage.methods import Linkage, Merge
from pyhclust._linkage.tie_rule import FIRST, GONE, TieRule, must_scan, scan
from pyhclust._linkage.updating import Lines, Update, for_lines, merge_lines
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import aligned, packed, padded, row_stride
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.lanes import (
    WIDTH,
    bits,
    first_lane,
    lane_numbers,
    load,
    store,
    where,
)
from pyhclust._runtime.routine import pointer


class Stepping(NamedTuple):
    update: Update
    rule: TieRule


class Steps(NamedTuple):
    """What each step merged. An overflow leaves the remaining `heights` as they were.

    Under `FIRST`, `runners_up` gets the distance of the next nearest pair, unless it is empty.
    """

    slots: Ints
    heights: Floats
    runners_up: Floats


def stepping(linkage: Linkage, fusion: Fusion) -> Stepping:
    return Stepping(for_lines(linkage, fusion), linkage.tie_rule)


def new_state(n: int) -> Floats:
    """Scratch for `merge_square`. Its first row has the sizes of the clusters, all 1 for now."""
    return aligned(5, padded(n), fill=1)


def new_steps(n: int, *, with_runners_up: bool = False) -> Steps:
    slots, heights = np.empty((n - 1, 2), np.int64), np.full(n - 1, math.inf)
    return Steps(slots, heights, np.empty(n - 1 if with_runners_up else 0))


def merge_stepwise(
    source: Source, linkage: Linkage, fusion: Fusion, members: Floats
) -> tuple[Ints, Floats]:
    n = source.n
    matrix, state = aligned(padded(n), row_stride(n)), new_state(n)
    state[0, :n] = members
    steps = new_steps(n)
    _measure(source.blocks(), packed(source.points), matrix)
    merge_square(stepping(linkage, fusion), matrix, state, steps)
    return steps.slots, steps.heights


@tight_kernel
def _measure(reader: Reader, columns: Floats, matrix: Floats) -> None:
    n = len(reader.points)
    measure_block(reader, columns, Block(0, n, 0, n), pointer(matrix, 0), matrix.shape[1])


@tight_kernel
def merge_square(method: Stepping, matrix: Floats, state: Floats, steps: Steps) -> None:
    """Use up a symmetric `matrix`, and the `state`."""
    (update, rule), (slots, heights, runners_up) = method, steps
    n, stride = len(slots) + 1, matrix.shape[1]
    size, rank, nearest, gap, alive = state[0], state[1], state[2], state[3], state[4]
    for slot in range(len(rank)):
        rank[slot], alive[slot] = -slot if slot < n else GONE, slot
    for slot in range(n):
        row = pointer(matrix, slot * stride)
        gap[slot], nearest[slot] = scan(row, rank, rank[slot], slot, n, rule)

    for step in range(n - 1):
        while True:
            d, i = scan(pointer(gap, 0), rank, GONE, 0, n, rule)
            if d == math.inf:
                return
            if rule == FIRST:
                break
            # With nothing to remember, a gap is only a lower bound, and is checked when it wins.
            gap[i], nearest[i] = scan(pointer(matrix, i * stride), rank, rank[i], i, n, rule)
            if gap[i] == d:
                break
        j = int(nearest[i])
        d = matrix[i, j]  # The same number, with the right sign if it is zero.
        slots[step, 0], slots[step, 1], heights[step] = i, j, d
        rank[j] = GONE
        x, y = pointer(matrix, i * stride), pointer(matrix, j * stride)
        if len(runners_up):  # It is the pair of another slot, or another pair of this one.
            gap[i] = scan(x, rank, rank[i], i, n, rule)[0]
            runners_up[step] = min(gap[j], scan(pointer(gap, 0), rank, GONE, 0, n, rule)[0])
        merge_lines(update, Lines(x, y, x, pointer(size, 0), n, 1), Merge(d, size[i], size[j]))
        _mirror(matrix, i, j, alive, n - step)
        size[i] += size[j]
        for at in range(0, j, WIDTH):
            to_later = where(lane_numbers() < i - at, load(matrix, i * stride + at), math.inf)
            due = must_scan(load(nearest, at), load(gap, at), i, j, to_later)
            if rule != FIRST:
                store(gap, at, min(load(gap, at), to_later))
                due = lane_numbers() == i - at
            waiting = bits(due & (load(rank, at) < GONE))
            while waiting:
                k = at + first_lane(waiting)
                gap[k], nearest[k] = scan(pointer(matrix, k * stride), rank, rank[k], k, n, rule)
                waiting &= waiting - 1


@inline
def _mirror(matrix: Floats, kept: int, absorbed: int, alive: Floats, count: int) -> None:
    """Copy row `kept` to its column, where each cell is a cache miss: so only in rows still alive.

    `absorbed` leaves the first `count` of `alive`.
    """
    row, column = pointer(matrix, kept * matrix.shape[1]), pointer(matrix, kept)
    left = np.uint64(0)
    for at in range(count):
        slot = int(alive[at])
        column[slot * matrix.shape[1]] = row[slot]
        alive[left] = alive[at]
        left += np.uint64(slot != absorbed)
