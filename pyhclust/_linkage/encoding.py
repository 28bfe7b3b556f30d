"""From merges of slots to R's `merge` and `order`."""

import numpy as np

from pyhclust._runtime.arrays import Ints
from pyhclust._runtime.jit import tight_kernel


def encode(slots: Ints, *, by_slot: bool = False) -> tuple[Ints, Ints]:
    """R's `merge` and `order`, given the kept and the absorbed slot of each step, from 0.

    `hclust` puts observations and older clusters on the left, and `agnes` goes `by_slot`.
    """
    n = len(slots) + 1
    merge = np.empty_like(slots)
    _name_clusters(slots, np.arange(-1, -n - 1, -1), merge, by_slot)
    return merge, leaf_order(merge)


def leaf_order(merge: Ints) -> Ints:
    """The observations from left to right, with the first column of a valid `merge` on the left."""
    order = np.empty(len(merge) + 1, np.int64)
    _walk_leaves(np.require(merge, np.int64, ["C", "W"]), np.empty_like(order), order)
    return order


@tight_kernel
def _name_clusters(slots: Ints, names: Ints, merge: Ints, by_slot: bool) -> None:
    for step in range(len(slots)):
        left, right = names[slots[step, 0]], names[slots[step, 1]]
        # The kept slot is the lower, so two observations are in order already.
        if left > 0 and right < left and not by_slot:
            left, right = right, left
        merge[step, 0] = left
        merge[step, 1] = right
        names[slots[step, 0]] = step + 1


@tight_kernel
def _walk_leaves(merge: Ints, waiting: Ints, order: Ints) -> None:
    waiting[0] = len(merge)
    depth = 0
    for position in range(len(order)):
        node = waiting[depth]
        while node > 0:
            waiting[depth] = merge[node - 1, 1]
            depth += 1
            node = merge[node - 1, 0]
        order[position] = -node
        depth -= 1
