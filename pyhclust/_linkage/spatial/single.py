"""Single linkage: a spanning tree, and where it has ties, all the edges that it could have had."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyhclust._distance.source import Source
from pyhclust._linkage.encoding import encode
from pyhclust._linkage.engine.edges import Edges, add_edge, collect
from pyhclust._linkage.spatial.boruvka import Neighbours, shortest_edges
from pyhclust._linkage.spatial.boxes import (
    TRAIL_CELLS,
    BoxTree,
    Probe,
    UnsuitedError,
    distances_in,
    is_foreign,
    next_leaf,
    own_leaf,
    position_of,
    search_cost,
)
from pyhclust._linkage.spatial.joining import Joining, join_along
from pyhclust._linkage.spatial.ordering import spatial_order
from pyhclust._linkage.tie_rule import FIRST, TieRule
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import tight_kernel
from pyhclust._runtime.lanes import bits
from pyhclust._runtime.routine import scratch

_MOST_EDGES_PER_SEARCH, _SPARE_EDGES = 24, 100_000


class _Searches(NamedTuple):
    """A point of a tied cluster looks for others `height` away, past a range of labels."""

    point: Ints
    cluster: Ints
    # By cluster.
    height: Floats
    own_first: Ints
    own_last: Ints


def merge_nearest(source: Source, rule: TieRule) -> tuple[Ints, Floats]:
    n, order = source.n, spatial_order(source.points)
    arranged = replace(source, points=source.points.take(order, axis=0))
    tree, cost = BoxTree.of(arranged, arranged.points), search_cost(source)
    cheaper = tree._replace(reader=arranged.unfinished().lanes())
    (ends, lengths), neighbours = shortest_edges(cheaper, cost)
    slot = order.astype(ends.dtype)
    edges = _sorted(Edges(slot[ends], source.finish(lengths)))
    if edges.distance[0] == 0:
        raise UnsuitedError
    joins = join_along(edges, n, FIRST)
    searches = _searches_for_ties(tree, joins, order)
    if searches is not None:
        neighbours = neighbours._replace(distance=source.finish(neighbours.distance))
        ends, lengths = _tied_edges(tree, neighbours, searches, cost)
        ends, lengths = np.concatenate([edges.ends, slot[ends]]), np.append(edges.distance, lengths)
        edges = _sorted(Edges(ends, lengths))
    if searches is not None or rule != FIRST:
        joins = join_along(edges, n, rule)
    return joins.slots, joins.height


def _sorted(edges: Edges) -> Edges:
    rising = np.argsort(edges.distance)
    return Edges(edges.ends.take(rising, axis=0), edges.distance[rising])


def _searches_for_ties(tree: BoxTree, joins: Joining, order: Ints) -> _Searches | None:
    """Where three or more clusters join at one height, all but the largest search.

    So a point searches at most log2(n) times. The tree gets labels in which clusters are runs.
    """
    (slots, sizes, height), n = joins, len(order)
    goes_on = (height[1:] == height[:-1]) & (slots[1:, 0] == slots[:-1, 0])
    if not goes_on.any():
        return None
    continues = np.append(False, goes_on)
    # A tie's clusters are the one that its first step keeps, and those that its steps absorb.
    takes_part = np.column_stack([np.append(goes_on, False) & ~continues] * 2)
    takes_part[:, 1] |= continues
    step, side = np.nonzero(takes_part)
    position, label = np.empty((2, n), np.int64)
    position[order] = np.arange(n)
    leaves = encode(slots, by_slot=True)[1] - 1
    label[leaves] = np.arange(n)
    tree.label(label[order])

    first, size, tie = label[slots[step, side]], sizes[step, side], np.cumsum(side == 0) - 1
    largest = np.maximum.reduceat(size * n + first, np.flatnonzero(side == 0))[tie]
    largest_size, largest_first = np.divmod(largest, n)
    size[first == largest_first] = 0
    # Of two clusters that both search, the earlier finds their pairs.
    own_first = np.where(largest_first < first, largest_first + largest_size, 0)
    cluster = np.repeat(np.arange(len(size)), size)
    labels = np.arange(len(cluster)) + (first + size - np.cumsum(size))[cluster]
    # Near points search one after another, which keeps the tree in the cache.
    point, cluster = np.divmod(np.sort(position[leaves[labels]] * len(size) + cluster), len(size))
    return _Searches(point, cluster, height[step], own_first, first + size - 1)


def _tied_edges(tree: BoxTree, neighbours: Neighbours, searches: _Searches, cost: float) -> Edges:
    def find(start: int, stop: int, edges: Edges) -> int:
        most = _MOST_EDGES_PER_SEARCH * (stop - start) + _SPARE_EDGES
        if (seen := _search(tree, neighbours, searches, start, stop, edges, most)) > most:
            raise UnsuitedError  # The tied pairs would take many times the memory of the points.
        return seen

    count = len(searches.point)
    return collect(find, count, cost, wanted=2 * count)


@tight_kernel
def _search(
    tree: BoxTree,
    neighbours: Neighbours,
    searches: _Searches,
    start: int,
    stop: int,
    edges: Edges,
    most: int,
) -> int:
    seen, trail = 0, scratch(TRAIL_CELLS)
    for at in range(start, stop):
        point, cluster = searches.point[at], searches.cluster[at]
        own_first, own_last = float(searches.own_first[cluster]), float(searches.own_last[cluster])
        probe, d = Probe(point, point, own_first, own_last, trail), searches.height[cluster]
        if d < neighbours.distance[-1, point]:
            for rank in range(len(neighbours.point)):
                other = neighbours.point[rank, point]
                if neighbours.distance[rank, point] == d and is_foreign(tree, probe, other):
                    seen = add_edge(edges, seen, point, other, d)
            continue
        (leaf, level), limit = own_leaf(tree, probe), np.nextafter(d, math.inf)
        while level >= 0 and seen <= most:
            near = bits(distances_in(tree, probe, leaf) == d)
            while near:
                seen = add_edge(edges, seen, point, position_of(tree, leaf, near), d)
                near &= near - 1
            leaf, level = next_leaf(tree, probe, leaf, level, limit)
    return seen
