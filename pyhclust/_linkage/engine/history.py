"""Which neighbour R remembers for a slot, worked out only when a tie makes it matter.

The engines for large tables keep no remembered neighbours. They find the first of the nearest,
and that is R's choice unless another was remembered already when the first one was made.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from pyhclust._linkage.engine.forest import (
    Forest,
    Ground,
    distance_after,
    distance_between,
    next_node,
)
from pyhclust._linkage.tie_rule import must_scan
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import helper, inline
from pyhclust._runtime.threads import STOP


class Replay(NamedTuple):
    """Scratch space."""

    row: Floats
    listed: Ints

    @classmethod
    def for_slots(cls, n: int) -> Self:
        return cls(np.empty(n), np.empty(2 * n, np.int64))


class History(NamedTuple):
    """What `settle` needs: the distances between the observations themselves, and space."""

    start: Ground
    replay: Replay


@inline
def may_be_contested(forest: Forest, node: int, first: int) -> bool:
    """Whether an equally near cluster, older than `first`, may be the one that `node` remembers.

    In complete linkage it never is: the lower child of `first` was at least as near.
    """
    return first > max(node, forest.n - 1) and forest.formula.ties_have_history


@helper
def settle(forest: Forest, history: History, node: int, first: int, d: float) -> int:
    """The slot that `node` remembers, where `first` and an older cluster are both `d` away."""
    start, replay = history
    if not _came_as_near(forest, start, replay.listed, node, first):
        return forest.slot[first]  # type: ignore[no-any-return]
    since = max(node + 1, forest.n)
    for older in range(since):
        replay.listed[forest.slot[older]] = older
    for made in range(forest.n, since):
        replay.listed[forest.slot[forest.children[made, 1]]] = -1
    for slot in range(forest.slot[node] + 1, forest.n):
        if replay.listed[slot] >= 0 and not forest.pulse[STOP]:
            replay.row[slot] = distance_between(forest, start, node, replay.listed[slot])[0]
    return remembered(forest, replay, node, since, d)


@helper
def _came_as_near(forest: Forest, start: Ground, line: Ints, node: int, first: int) -> bool:
    """Whether a merge in the slot of `first` brought it nearer to `node` with no scan due.

    Otherwise the slot was as near at the last scan, which would have taken it.
    """
    length = 0
    while first > max(node, forest.n - 1):
        line[length], length = first, length + 1
        first = forest.children[first, 0]
    x, unnoticed = distance_between(forest, start, node, first)[0], False
    while length and not forest.pulse[STOP]:
        length -= 1
        y = distance_between(forest, start, node, forest.children[line[length], 1])[0]
        merged = distance_after(forest, line[length], x, y, node)
        unnoticed = y >= merged and (x > merged or (x == merged and unnoticed))
        x = merged
    return unnoticed


@helper
def remembered(forest: Forest, replay: Replay, node: int, known_until: int, d: float) -> int:
    """The slot that `node` remembers now, when its nearest are `d` away.

    `replay.row` has its distances to the later slots as they stood just before the node
    `known_until` was made, which is no later than the merge after its own. Distances above `d`
    cannot decide the matter, so a scan looks at the few others alone.
    """
    row, near, own = replay.row, replay.listed, forest.slot[node]
    gap, nearest, count = math.inf, -1, -1
    for made in range(forest.n, next_node(forest)):
        if forest.pulse[STOP]:
            break
        if made > node and count < 0:
            for slot in range(own + 1, forest.n):
                near[slot - own - 1] = slot
            gap, nearest, count = _scan_near(row, near, forest.n - own - 1, d)
        kept, absorbed, merged = forest.slot[made], forest.slot[forest.children[made, 1]], math.inf
        if kept > own and made >= known_until:
            merged = distance_after(forest, made, row[kept], row[absorbed], node)
            if count >= 0 and merged <= d and not row[kept] <= d:
                near[count], count = kept, count + 1
            row[kept] = merged
        row[absorbed] = math.inf
        if count >= 0 and min(gap, merged) <= d and must_scan(nearest, gap, kept, absorbed, merged):
            gap, nearest, count = _scan_near(row, near, count, d)
    return nearest


@inline
def _scan_near(row: Floats, near: Ints, count: int, d: float) -> tuple[float, int, int]:
    """A scan of the slots in `near`. It keeps those within `d`, and returns their count too."""
    gap, nearest, kept = math.inf, -1, 0
    for at in range(count):
        slot = near[at]
        if row[slot] <= d:
            near[kept], kept = slot, kept + 1
            if row[slot] < gap or (row[slot] == gap and slot < nearest):
                gap, nearest = row[slot], slot
    return gap, nearest, kept
