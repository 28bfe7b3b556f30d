"""Which neighbour R remembers for a slot, worked out only when a tie makes it matter.

The engines for large tables keep no remembered neighbours. They find the first of the nearest,
and that is R's choice unless another was remembered already when the first one was made.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from pyhclust._linkage.forest import Forest, Ground, distance_after, distance_between, next_node
from pyhclust._linkage.formulas import COMPLETE
from pyhclust._linkage.tie_rule import GONE, must_scan, scan
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import padded
from pyhclust._runtime.jit import helper, inline
from pyhclust._runtime.routine import pointer
from pyhclust._runtime.threads import STOP


class Replay(NamedTuple):
    """Scratch space, with a cell for each slot."""

    row: Floats
    rank: Floats
    node: Ints

    @classmethod
    def for_slots(cls, n: int) -> Self:
        return cls(np.empty(padded(n)), np.full(padded(n), GONE), np.empty(n, np.int64))


@inline
def may_be_contested(forest: Forest, node: int, first: int) -> bool:
    """Whether an equally near cluster, older than `first`, may be the one that `node` remembers.

    In complete linkage it never is: the lower child of `first` was at least as near.
    """
    return first > max(node, forest.n - 1) and forest.formula != COMPLETE


@helper
def settle(forest: Forest, origin: Ground, replay: Replay, node: int, first: int, d: float) -> int:
    """The slot that `node` remembers, where `first` and an older cluster are both `d` away."""
    if not _came_as_near(forest, origin, replay.node, node, first):
        return forest.slot[first]  # type: ignore[no-any-return]
    since = max(node + 1, forest.n)
    for older in range(since):
        replay.node[forest.slot[older]] = older
    for made in range(forest.n, since):
        replay.node[forest.slot[forest.children[made, 1]]] = -1
    for slot in range(forest.slot[node] + 1, forest.n):
        if replay.node[slot] >= 0 and not forest.pulse[STOP]:
            replay.row[slot] = distance_between(forest, origin, node, replay.node[slot])[0]
    return remembered(forest, replay, node, since, d)


@helper
def _came_as_near(forest: Forest, origin: Ground, line: Ints, node: int, first: int) -> bool:
    """Whether a merge in the slot of `first` brought it nearer to `node` with no scan due.

    Otherwise the slot was as near at the last scan, which would have taken it.
    """
    length = 0
    while first > max(node, forest.n - 1):
        line[length], length = first, length + 1
        first = forest.children[first, 0]
    x, unnoticed = distance_between(forest, origin, node, first)[0], False
    while length and not forest.pulse[STOP]:
        length -= 1
        y = distance_between(forest, origin, node, forest.children[line[length], 1])[0]
        merged = distance_after(forest, line[length], x, y, node)
        unnoticed = y >= merged and (x > merged or (x == merged and unnoticed))
        x = merged
    return unnoticed


@helper
def remembered(forest: Forest, replay: Replay, node: int, known_until: int, d: float) -> int:
    """The slot that `node` remembers now, when its nearest are `d` away.

    `replay.row` has its distances to the later slots as they stood just before the node
    `known_until` was made, which is no later than the merge after its own. Distances above `d`
    cannot decide the matter, so scans among those are left out.
    """
    row, rank, own = replay.row, replay.rank, forest.slot[node]
    for slot in range(forest.n):
        rank[slot] = -slot
    gap, nearest, scanned = math.inf, -1, False
    for made in range(forest.n, next_node(forest)):
        if made > node and not scanned:
            (gap, nearest), scanned = scan(pointer(row, 0), rank, rank[own], own, forest.n), True
        kept, absorbed = forest.slot[made], forest.slot[forest.children[made, 1]]
        rank[absorbed], merged = GONE, math.inf
        if kept > own and made >= known_until:
            merged = row[kept] = distance_after(forest, made, row[kept], row[absorbed], node)
        if scanned and min(gap, merged) <= d and must_scan(nearest, gap, kept, absorbed, merged):
            gap, nearest = scan(pointer(row, 0), rank, rank[own], own, forest.n)
    return nearest
