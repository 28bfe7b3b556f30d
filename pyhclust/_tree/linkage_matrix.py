"""Between R's `merge` and `order`, and SciPy's linkage matrix.

SciPy numbers observations from 0 and clusters from n. It has no `order`: the cluster in the first
column is drawn on the left.
"""

from typing import Any

import numpy as np

from pyhclust._inputs.tables import as_table
from pyhclust._linkage.encoding import leaf_order
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import kernel
from pyhclust._tree.checks import checked_height


def linkage_from_parts(merge: Ints, height: Floats, order: Ints) -> Floats:
    """The linkage matrix of a valid tree, each pair turned so that the leaves are in `order`."""
    n = len(order)
    pairs = np.where(merge < 0, -1 - merge, n - 1 + merge)
    size = _totals(pairs, np.ones(n, np.int64))
    centre = _totals(pairs, np.argsort(order)) / size
    pairs = np.where(centre[pairs[:, :1]] < centre[pairs[:, 1:]], pairs, pairs[:, ::-1])
    if not np.array_equal(leaf_order(_as_merge(pairs)), order):
        raise ValueError(
            "the tree's order splits one of its clusters, so its branches cross, "
            "which a linkage matrix cannot express"
        )
    return np.column_stack([pairs, height, size[n:]])


def parts_from_linkage(linkage: Any) -> tuple[Ints, Floats, Ints]:
    """`merge`, `height`, and the `order` that SciPy draws.

    No pair is turned: `linkage` puts the lower number first, which is R's rule too, and in any
    other matrix the sides carry the leaf order.
    """
    rows = as_table(linkage, "Z").values
    if len(rows) < 1 or rows.shape[1] != 4:
        raise ValueError(
            f"a linkage matrix has n - 1 rows and 4 columns, but the shape of Z is {rows.shape}"
        )
    n = len(rows) + 1
    pairs = _checked_pairs(rows[:, :2])
    size = _totals(pairs, np.ones(n, np.int64))[n:]
    if (size != rows[:, 3]).any():
        row = np.argmax(size != rows[:, 3])
        raise ValueError(
            f"Z[{row}, 3] is {rows[row, 3]:.15g}, but that cluster has {size[row]} observations"
        )
    merge = _as_merge(pairs)
    return merge, checked_height(rows[:, 2], n), leaf_order(merge)


def _checked_pairs(nodes: Floats) -> Ints:
    made = len(nodes) + 1 + np.arange(len(nodes))[:, np.newaxis]
    exists = (nodes == np.trunc(nodes)) & (nodes >= 0) & (nodes < made)
    if not exists.all():
        row, column = np.argwhere(~exists)[0]
        raise ValueError(
            f"Z[{row}, {column}] is {nodes[row, column]:.15g}, which is neither an observation "
            f"nor an earlier cluster (0 to {made[row, 0] - 1})"
        )
    pairs = np.array(nodes, np.int64, order="C")
    uses = np.bincount(pairs.ravel())
    if uses.max() > 1:
        raise ValueError(f"Z merges {uses.argmax()} more than once")
    return pairs


def _as_merge(pairs: Ints) -> Ints:
    n = len(pairs) + 1
    return np.where(pairs < n, -1 - pairs, pairs - n + 1)


def _totals(pairs: Ints, of_leaves: Ints) -> Ints:
    """For every node, the sum of `of_leaves` over its observations."""
    totals = np.concatenate([of_leaves, np.empty(len(pairs), np.int64)])
    _add_upwards(np.ascontiguousarray(pairs), totals)
    return totals


@kernel
def _add_upwards(pairs: Ints, totals: Ints) -> None:
    for step in range(len(pairs)):
        totals[len(pairs) + 1 + step] = totals[pairs[step, 0]] + totals[pairs[step, 1]]
