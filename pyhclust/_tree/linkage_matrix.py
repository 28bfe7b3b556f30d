"""Between R's `merge` and `order`, and SciPy's linkage matrix.

SciPy numbers observations from 0 and clusters from n. It has no `order`: the cluster in the first
column is drawn on the left.
"""

from typing import Any

import numpy as np

from pyhclust._inputs.tables import as_table
from pyhclust._linkage.encoding import leaf_order
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tree.checks import checked_height
from pyhclust._tree.spans import spans_of


def linkage_from_parts(merge: Ints, height: Floats, order: Ints) -> Floats:
    """The linkage matrix of a valid tree, each pair turned so that the leaves are in `order`."""
    n, spans = len(order), spans_of(merge)
    # Any one leaf tells where a branch is drawn, unless branches cross.
    drawn_at = np.argsort(order)[leaf_order(merge) - 1][spans.first[merge]]
    turned = np.where(drawn_at[:, :1] < drawn_at[:, 1:], merge, merge[:, ::-1])
    if not np.array_equal(leaf_order(turned), order):
        raise ValueError(
            "the tree's order splits one of its clusters, so its branches cross, "
            "which a linkage matrix cannot express"
        )
    pairs = np.where(turned < 0, -1 - turned, n - 1 + turned)
    return np.column_stack([pairs, height, spans.size[1:n]])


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
    merge = np.where(pairs < n, -1 - pairs, pairs - n + 1)
    size = spans_of(merge).size[1:n]
    if (size != rows[:, 3]).any():
        row = np.argmax(size != rows[:, 3])
        raise ValueError(
            f"Z[{row}, 3] is {rows[row, 3]:.15g}, but that cluster has {size[row]} observations"
        )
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
