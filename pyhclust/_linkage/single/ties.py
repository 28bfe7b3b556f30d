"""Three or more clusters that single linkage merges at one height.

R starts from the lowest slot and keeps taking in the lowest slot that it touches, so their
distances must be looked at again.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from pyhclust._distance.source import Reader, Source, measure_row
from pyhclust._linkage.engine.forest import Forest, join
from pyhclust._linkage.engine.history import Replay, may_be_contested, remembered
from pyhclust._linkage.engine.point_pool import PointPool, compact, is_worth_compacting, put
from pyhclust._linkage.engine.tournament import Tournament, enter, winner, withdraw
from pyhclust._linkage.single.spanning import SpanningTree
from pyhclust._linkage.tie_rule import FIRST, GONE
from pyhclust._runtime.arrays import Bools, Floats, Ints
from pyhclust._runtime.buffers import aligned, padded
from pyhclust._runtime.jit import helper, inline
from pyhclust._runtime.lanes import WIDTH, bits, first_lane, load
from pyhclust._runtime.routine import pointer
from pyhclust._runtime.threads import STOP


class _Runs(NamedTuple):
    """The clusters. Each is known by the position of its first point in Prim's order."""

    stop: Ints
    start: Ints  # By the position where it stops.
    node: Ints
    is_touched: Bools
    of_point: Ints
    first_link: Ints  # The runs that the spanning tree attaches to this one, as a list.
    next_link: Ints


class Workspace(NamedTuple):
    """The tournament holds the touched runs, by slot. The columns are the points of the others."""

    reader: Reader
    tree: SpanningTree
    runs: _Runs
    columns: PointPool
    row: Floats
    tournament: Tournament
    replay: Replay

    @classmethod
    def of(cls, source: Source, tree: SpanningTree) -> Self:
        n = source.n
        of_point, first_link, next_link = np.empty((3, n), np.int64)
        stop, start, is_touched = np.arange(1, n + 1), np.arange(-1, n), np.empty(n, bool)
        runs = _Runs(stop, start, tree.point.copy(), is_touched, of_point, first_link, next_link)
        columns, row, tournament = (
            PointPool.of(source),
            aligned(padded(n)),
            Tournament.for_places(n, FIRST),
        )
        return cls(source.blocks(), tree, runs, columns, row, tournament, Replay.for_slots(n))


@helper
def merge_tied(forest: Forest, workspace: Workspace, left: int, right: int, d: float) -> int:
    """Merge the runs from `left` to `right`, and return the node that results."""
    reader, tree, runs, columns, row, tournament, replay = workspace
    seed = run = _link(forest, tree, runs, left, right)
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
            width = _list(workspace, left, right, False, seed)
        for position in range(run, runs.stop[run]):
            if forest.pulse[STOP] or not width:
                break
            wasted += width
            if is_worth_compacting(wasted, width, 32 * reader.points.shape[1]):
                for column in range(width):
                    if runs.is_touched[runs.of_point[columns.point[column]]]:
                        columns.rank[column] = GONE
                width, wasted = compact(columns, width), 0
            measure_row(reader, columns.packed, tree.point[position], 0, width, pointer(row, 0))
            for at in range(0, width, WIDTH):
                near = bits((load(row, at) <= d) & (load(columns.rank, at) < GONE))
                while near:
                    column, near = at + first_lane(near), near & (near - 1)
                    _touch(forest, runs, tournament, runs.of_point[columns.point[column]])
                    columns.rank[column] = GONE

        slot, next_run, _ = winner(tournament)
        if slot == math.inf:
            break
        if run == seed and _is_contested(forest, runs, left, right, seed, next_run):
            width = _list(workspace, left, right, True, seed)
            _measure_run(forest, workspace, seed, width)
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
def _list(workspace: Workspace, left: int, right: int, touched: bool, seed: int) -> int:
    """Make columns of the `touched` or untouched runs but `seed`; count them."""
    reader, tree, runs, columns = workspace[:4]
    width, run = 0, left
    while run < right:
        if runs.is_touched[run] == touched and run != seed:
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
    forest: Forest, runs: _Runs, left: int, right: int, seed: int, first: int
) -> bool:
    if not may_be_contested(forest, runs.node[seed], runs.node[first]):
        return False
    run = left
    while run < right:
        if runs.is_touched[run] and run != seed and runs.node[run] < runs.node[first]:
            return True
        run = runs.stop[run]
    return False


@inline
def _measure_run(forest: Forest, workspace: Workspace, run: int, width: int) -> None:
    """For the replay, from `run` to each point that is a column. Others are too far to matter."""
    reader, tree, runs, columns, row, _, replay = workspace
    out = replay.row
    for point in range(forest.n):
        out[point] = math.inf
    for position in range(run, runs.stop[run]):
        if forest.pulse[STOP]:
            return
        measure_row(reader, columns.packed, tree.point[position], 0, width, pointer(row, 0))
        for column in range(width):
            out[columns.point[column]] = min(out[columns.point[column]], row[column])
