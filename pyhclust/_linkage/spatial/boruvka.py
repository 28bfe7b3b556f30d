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
    """A row for each point. It lists all that are nearer than its last distance."""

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
    nearest = np.arange(n, dtype=np.uint32).repeat(_LISTED).reshape(n, _LISTED)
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
            if part[nearest[point, 0]] != part[point] or gap[point, 0] == gap[point, _LISTED - 1]:
                break
            for at in range(_LISTED - 1):
                nearest[point, at], gap[point, at] = nearest[point, at + 1], gap[point, at + 1]
        _offer(parts, point)


@tight_kernel
def _search(tree: BoxTree, parts: _Pieces, start: int, stop: int) -> None:
    (part, nearest, gap, shortest), trail = parts, scratch(TRAIL_CELLS)
    for point in range(start, stop):
        own, limit = float(part[point]), shortest[part[point]]
        if gap[point, 0] >= limit:
            continue
        for at in range(_LISTED):
            nearest[point, at], gap[point, at] = point, limit
        probe, leaf, level = Probe(point, point, own, own, trail), 0, -1
        while True:
            leaf, level = next_leaf(tree, probe, leaf, level, limit)
            if level < 0:
                break
            distances = distances_in(tree, probe, leaf)
            while bits(distances < limit):
                least = smallest(distances)
                lanes = bits(distances == least)
                distances = where(lane_numbers() == first_lane(lanes), math.inf, distances)
                at = _LISTED - 1
                while at and gap[point, at - 1] > least:
                    nearest[point, at], gap[point, at] = nearest[point, at - 1], gap[point, at - 1]
                    at -= 1
                nearest[point, at], gap[point, at] = position_of(tree, leaf, lanes), least
                limit = gap[point, _LISTED - 1]
        _offer(parts, point)


@tight_kernel
def _join(parts: _Pieces, parent: Ints, edges: Edges, count: int) -> int:
    """Add each part's shortest edge, unless it closes a cycle, whose edges would all be equal."""
    part, nearest, gap, shortest = parts
    for point in range(len(part)):
        _offer(parts, point)
    for point in range(len(part)):
        own, other = part[point], part[nearest[point, 0]]
        if gap[point, 0] == shortest[own] and own != other:
            shortest[own], own, other = math.nan, find(parent, own), find(parent, other)
            if own != other:
                parent[max(own, other)] = min(own, other)
                count = add_edge(edges, count, point, nearest[point, 0], gap[point, 0])
    for point in range(len(part)):
        part[point] = parent[point] = parent[parent[point]]  # A parent comes before its child.
    return count


@inline
def _offer(parts: _Pieces, point: int) -> None:
    own, gap = parts.part[point], parts.gap[point, 0]
    if gap < parts.shortest[own] and parts.part[parts.nearest[point, 0]] != own:
        parts.shortest[own] = gap
