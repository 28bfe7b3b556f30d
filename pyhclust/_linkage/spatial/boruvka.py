"""A minimum spanning tree, by Borůvka's algorithm: each part finds its shortest edge outwards."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pyhclust._linkage.engine.edges import Edges, add_edge
from pyhclust._linkage.spatial.boxes import (
    TRAIL_CELLS,
    BoxTree,
    Probe,
    distances_in,
    next_leaf,
    own_leaf,
    position_of,
)
from pyhclust._linkage.spatial.sets import find
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.lanes import bits, first_lane, lane_numbers, smallest, where
from pyhclust._runtime.routine import scratch
from pyhclust._runtime.threads import in_blocks

_SAMPLED = 64  # One point in so many tells which part is largest.
_LISTED = 4  # With a few neighbours in hand, most points never search again.


class Neighbours(NamedTuple):
    """A column for each point. It lists all that are nearer than its last distance."""

    point: Any
    distance: Floats


class _Pieces(NamedTuple):
    """A part is known by one of its points."""

    part: Ints
    # For each point, its nearest in other parts, and their distances. Where the list runs out it
    # has points of its own part, with a lower bound on the rest.
    nearest: Any
    gap: Floats
    # By part, its shortest edge so far. Threads may lose an update, which only costs time.
    shortest: Floats


def shortest_edges(tree: BoxTree, cost: float) -> tuple[Edges, Neighbours]:
    """And each point's nearest. `tree` holds all its reader's points, and a search takes `cost`."""
    n, count = len(tree.reader.points), 0
    nearest = np.tile(np.arange(n, dtype=np.uint32), (_LISTED, 1))
    parts = _Pieces(np.arange(n), nearest, np.zeros(nearest.shape), np.empty(n))
    edges, parent = Edges.with_room_for(n - 1), np.arange(n)
    while count < n - 1:
        parts.shortest.fill(math.inf)
        in_blocks(partial(_drop_joined, parts), n, 10, "")
        if count:  # The largest part can wait for the others to reach it.
            parts.shortest[np.bincount(parts.part[::_SAMPLED]).argmax()] = 0
        tree.label(parts.part)
        in_blocks(partial(_search, tree, parts), n, cost, "hclust: spanning tree")
        if not count:
            neighbours = Neighbours(parts.nearest.copy(), parts.gap.copy())
        count = _join(parts, parent, edges, count)
    return edges, neighbours


@tight_kernel
def _drop_joined(parts: _Pieces, start: int, stop: int) -> None:
    part, nearest, gap, _ = parts
    for point in range(start, stop):
        for _ in range(_LISTED - 1):
            if part[nearest[0, point]] != part[point] or gap[0, point] == gap[_LISTED - 1, point]:
                break
            for at in range(_LISTED - 1):
                nearest[at, point], gap[at, point] = nearest[at + 1, point], gap[at + 1, point]
        _offer(parts, point)


@tight_kernel
def _search(tree: BoxTree, parts: _Pieces, start: int, stop: int) -> None:
    (part, nearest, gap, shortest), trail = parts, scratch(TRAIL_CELLS)
    for point in range(start, stop):
        own, limit = float(part[point]), shortest[part[point]]
        if gap[0, point] >= limit:
            continue
        for at in range(_LISTED):
            nearest[at, point], gap[at, point] = point, limit
        probe = Probe(point, point, own, own, trail)
        leaf, level = own_leaf(tree, probe)
        while level >= 0:
            distances = distances_in(tree, probe, leaf)
            while bits(distances < limit):
                least = smallest(distances)
                lanes = bits(distances == least)
                distances = where(lane_numbers() == first_lane(lanes), math.inf, distances)
                at = _LISTED - 1
                while at and gap[at - 1, point] > least:
                    nearest[at, point], gap[at, point] = nearest[at - 1, point], gap[at - 1, point]
                    at -= 1
                nearest[at, point], gap[at, point] = position_of(tree, leaf, lanes), least
                limit = gap[_LISTED - 1, point]
            leaf, level = next_leaf(tree, probe, leaf, level, limit)
        _offer(parts, point)


@tight_kernel
def _join(parts: _Pieces, parent: Ints, edges: Edges, count: int) -> int:
    """Add each part's shortest edge, unless it closes a cycle, whose edges would all be equal."""
    part, nearest, gap, shortest = parts
    for point in range(len(part)):
        _offer(parts, point)
    for point in range(len(part)):
        own, other = part[point], part[nearest[0, point]]
        if gap[0, point] == shortest[own] and own != other:
            shortest[own], own, other = math.nan, find(parent, own), find(parent, other)
            if own != other:
                parent[max(own, other)] = min(own, other)
                count = add_edge(edges, count, point, nearest[0, point], gap[0, point])
    for point in range(len(part)):
        part[point] = parent[point] = parent[parent[point]]  # A parent comes before its child.
    return count


@inline
def _offer(parts: _Pieces, point: int) -> None:
    own, gap = parts.part[point], parts.gap[0, point]
    if gap < parts.shortest[own] and parts.part[parts.nearest[0, point]] != own:
        parts.shortest[own] = gap
