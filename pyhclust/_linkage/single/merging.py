"""Single linkage, from a minimum spanning tree.

In the order in which Prim's algorithm reaches the points, every cluster is a run. Where three or
more runs merge at one height, R starts from the lowest slot and keeps taking in the lowest slot
that it touches, so those need their distances looked at again.
"""

import math
from typing import NamedTuple

import numpy as np

from pyhclust._distance.source import Reader, Source, measure_block
from pyhclust._linkage.engine.forest import Forest, Ground, distance_between, join, next_node
from pyhclust._linkage.engine.history import Replay, may_be_contested, remembered
from pyhclust._linkage.engine.point_pool import PointPool, compact, is_worth_compacting, put
from pyhclust._linkage.engine.tournament import Tournament, enter, winner, withdraw
from pyhclust._linkage.single.spanning import SpanningTree, spanning_tree
from pyhclust._linkage.tie_rule import GONE
from pyhclust._runtime.arrays import Bools, Floats, Ints
from pyhclust._runtime.buffers import aligned, padded
from pyhclust._runtime.jit import helper, inline, tight_kernel
from pyhclust._runtime.lanes import WIDTH, bits, first_lane, load
from pyhclust._runtime.routine import pointer
from pyhclust._runtime.threads import STOP, watched


class _Runs(NamedTuple):
    """The clusters. Each is known by the position of its first point in Prim's order."""

    stop: Ints
    start: Ints  # By the position where it stops.
    node: Ints
    is_touched: Bools
    of_point: Ints
    first_link: Ints  # The runs that the spanning tree attaches to this one, as a list.
    next_link: Ints


def merge_single(forest: Forest, source: Source) -> None:
    n = source.n
    may_hold_minus_zero = source.is_stored and not source.is_tame
    origin = Ground.of(source, forest, np.arange(n)) if may_hold_minus_zero else None
    tree = spanning_tree(source)
    # A step joins the run that starts at a position to the one that stops there.
    steps = np.argsort(tree.length[1:], kind="stable") + 1
    lowest = np.empty(n - 1, np.int64)
    _find_lowest(tree, steps, tree.point.copy(), np.arange(1, n + 2), np.arange(-1, n), lowest)
    steps = steps[np.lexsort((lowest, tree.length[steps]))]

    runs = _Runs(
        np.arange(1, n + 1),
        np.arange(-1, n),
        tree.point.copy(),
        np.empty(n, bool),
        *np.empty((3, n), np.int64),
    )
    state = (runs, PointPool.of(source), aligned(padded(n)), Tournament.for_places(n))
    watched(
        lambda: _merge(forest, source.blocks(), tree, steps, *state, Replay.for_slots(n)),
        forest.pulse,
        n - 1,
        n * n * source.cost,
        "hclust",
    )
    if origin is not None:
        watched(lambda: _sign_zeros(forest, origin), forest.pulse, n - 1, n * n, "")


@tight_kernel
def _sign_zeros(forest: Forest, origin: Ground) -> None:
    """Of 0.0 and -0.0, the spanning tree may hold another than R's `min` keeps."""
    for node in range(forest.n, next_node(forest)):
        if forest.height[node] == 0:
            u, v = forest.children[node, 0], forest.children[node, 1]
            forest.height[node] = distance_between(forest, origin, u, v)[0]


@inline
def _end_of_tie(tree: SpanningTree, steps: Ints, stop: Ints, first: int) -> int:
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
def _fuse(steps: Ints, start: Ints, stop: Ints, first: int, end: int) -> int:
    run, last = start[steps[first]], stop[steps[end - 1]]
    stop[run], start[last] = last, run
    return run  # type: ignore[no-any-return]


@tight_kernel
def _find_lowest(
    tree: SpanningTree, steps: Ints, slot: Ints, stop: Ints, start: Ints, lowest: Ints
) -> None:
    """For each step, the slot of the cluster that it is part of when its height is done."""
    first = 0
    while first < len(steps):
        end = _end_of_tie(tree, steps, stop, first)
        run = _fuse(steps, start, stop, first, end)
        for step in range(first, end):
            slot[run] = min(slot[run], slot[steps[step]])
        for step in range(first, end):
            lowest[step] = slot[run]
        first = end


@tight_kernel
def _merge(
    forest: Forest,
    reader: Reader,
    tree: SpanningTree,
    steps: Ints,
    runs: _Runs,
    columns: PointPool,
    row: Floats,
    tournament: Tournament,
    replay: Replay,
) -> None:
    first = 0
    while first < len(steps) and not forest.pulse[STOP]:
        end, d = _end_of_tie(tree, steps, runs.stop, first), tree.length[steps[first]]
        left, right = runs.start[steps[first]], runs.stop[steps[end - 1]]
        if end == first + 1:
            u, v = runs.node[left], runs.node[steps[first]]
            u, v = (u, v) if forest.slot[u] < forest.slot[v] else (v, u)
            node = join(forest, u, v, d)
        else:
            state = (runs, columns, row, tournament, replay)
            node = _merge_tied(forest, reader, tree, left, right, d, *state)
        runs.node[_fuse(steps, runs.start, runs.stop, first, end)] = node
        first = end


@helper
def _merge_tied(
    forest: Forest,
    reader: Reader,
    tree: SpanningTree,
    left: int,
    right: int,
    d: float,
    runs: _Runs,
    columns: PointPool,
    row: Floats,
    tournament: Tournament,
    replay: Replay,
) -> int:
    """Merge the runs from `left` to `right`, and return the node that results.

    The tournament holds the touched runs, by slot. The columns are the points of the others.
    """
    origin = run = _link(forest, tree, runs, left, right)
    runs.is_touched[run] = True
    node, width, wasted = runs.node[run], -1, 0
    while not forest.pulse[STOP]:
        # The spanning tree shows most of what a run touches, with no measuring.
        linked = runs.first_link[run]
        while linked >= 0:
            _touch(forest, runs, tournament, linked)
            linked = runs.next_link[linked]
        if run != left:
            _touch(forest, runs, tournament, runs.of_point[tree.parent[run]])
        if width < 0:
            width = _list(reader, tree, runs, columns, left, right, False, origin)
        for position in range(run, runs.stop[run]):
            if forest.pulse[STOP] or not width:
                break
            wasted += width
            if is_worth_compacting(wasted, width, 32 * reader.points.shape[1]):
                for column in range(width):
                    if runs.is_touched[runs.of_point[columns.point[column]]]:
                        columns.rank[column] = GONE
                width, wasted = compact(columns, width), 0
            measure_block(
                reader, tree.point[position], 1, columns.packed, 0, width, pointer(row, 0), 0
            )
            for at in range(0, width, WIDTH):
                near = bits((load(row, at) <= d) & (load(columns.rank, at) < GONE))
                while near:
                    column, near = at + first_lane(near), near & (near - 1)
                    _touch(forest, runs, tournament, runs.of_point[columns.point[column]])
                    columns.rank[column] = GONE

        slot, next_run, _ = winner(tournament)
        if slot == math.inf:
            break
        if run == origin and _is_contested(forest, runs, left, right, origin, next_run):
            width = _list(reader, tree, runs, columns, left, right, True, origin)
            _measure_row(forest, reader, tree, runs, columns, width, origin, row, replay.row)
            if forest.pulse[STOP]:
                break
            next_run, width = runs.of_point[remembered(forest, replay, node, forest.n, d)], -1
        run = next_run
        withdraw(tournament, run)
        node = join(forest, node, runs.node[run], d)
    return node  # type: ignore[no-any-return]


@inline
def _link(forest: Forest, tree: SpanningTree, runs: _Runs, left: int, right: int) -> int:
    """Make the runs from `left` to `right` ready, and return the one with the lowest slot."""
    lowest = run = left
    while run < right:
        runs.is_touched[run], runs.first_link[run] = False, -1
        for position in range(run, runs.stop[run]):
            runs.of_point[tree.point[position]] = run
        if run != left:
            parent = runs.of_point[tree.parent[run]]
            runs.next_link[run], runs.first_link[parent] = runs.first_link[parent], run
        if forest.slot[runs.node[run]] < forest.slot[runs.node[lowest]]:
            lowest = run
        run = runs.stop[run]
    return lowest


@inline
def _touch(forest: Forest, runs: _Runs, tournament: Tournament, run: int) -> None:
    if not runs.is_touched[run]:
        runs.is_touched[run] = True
        enter(tournament, run, run, float(forest.slot[runs.node[run]]))


@helper
def _list(
    reader: Reader,
    tree: SpanningTree,
    runs: _Runs,
    columns: PointPool,
    left: int,
    right: int,
    touched: bool,
    origin: int,
) -> int:
    """Make columns of the `touched` or untouched runs but `origin`; count them."""
    width, run = 0, left
    while run < right:
        if runs.is_touched[run] == touched and run != origin:
            for position in range(run, runs.stop[run]):
                put(columns, reader, width, tree.point[position])
                columns.point[width], columns.rank[width] = tree.point[position], 0.0
                width += 1
        run = runs.stop[run]
    for column in range(width, padded(width)):
        columns.rank[column] = GONE
    return width


@inline
def _is_contested(
    forest: Forest, runs: _Runs, left: int, right: int, origin: int, first: int
) -> bool:
    if not may_be_contested(forest, runs.node[origin], runs.node[first]):
        return False
    run = left
    while run < right:
        if runs.is_touched[run] and run != origin and runs.node[run] < runs.node[first]:
            return True
        run = runs.stop[run]
    return False


@inline
def _measure_row(
    forest: Forest,
    reader: Reader,
    tree: SpanningTree,
    runs: _Runs,
    columns: PointPool,
    width: int,
    run: int,
    row: Floats,
    out: Floats,
) -> None:
    """From `run` to each point that is a column. The others are too far to matter."""
    for point in range(forest.n):
        out[point] = math.inf
    for position in range(run, runs.stop[run]):
        if forest.pulse[STOP]:
            return
        measure_block(reader, tree.point[position], 1, columns.packed, 0, width, pointer(row, 0), 0)
        for column in range(width):
            out[columns.point[column]] = min(out[columns.point[column]], row[column])
