"""R's `cutree`."""

from typing import Any

import numpy as np
import pandas as pd

from pyhclust._inputs.tables import as_vector
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import tight_kernel
from pyhclust._runtime.threads import in_blocks
from pyhclust._tree.tree import Hclust, require_tree


def cutree(
    tree: Hclust, k: Any = None, h: Any = None, *, order_clusters_as_data: bool = True
) -> Any:
    """The cluster of each observation, when a tree is cut into `k` clusters or at height `h`.

    Clusters are numbered from 1 in order of first appearance. One `k` or `h` gives a vector, and
    several give a matrix with a column for each. These are pandas objects if the tree has labels.
    If both are given, `k` wins.

    `order_clusters_as_data=False` is dendextend's: it lists the leaves, and numbers the clusters,
    from the left. The result is then always a pandas object, whose index is the labels or else
    `tree.leaves`.

    >>> from pyhclust import dist, hclust
    >>> tree = hclust(dist([0, 2, 10, 15]))
    >>> cutree(tree, k=3)
    array([1, 1, 2, 3])
    >>> cutree(tree, h=5)
    array([1, 1, 2, 2])
    >>> cutree(hclust(dist([0, 2, 20])), k=2, order_clusters_as_data=False).to_dict()
    {2: 1, 0: 2, 1: 2}
    """
    require_tree(tree)
    if k is None and h is None:
        raise ValueError("give either k, the number of clusters, or h, the height of the cut")
    cuts: Ints | Floats
    if k is not None:
        cuts = counts = _checked_counts(_values(k, "k"), tree.n)
    else:
        cuts = _values(h, "h")
        counts = _counts_at(tree.height, cuts)

    memory.require(8 * tree.n * len(counts), f"cutting a tree in {len(counts):,} ways")
    clusters = np.empty((len(counts), tree.n), np.int64)
    listed = np.arange(tree.n) if order_clusters_as_data else tree.leaves

    def cut(start: int, stop: int) -> None:
        top, number = np.empty((2, 2 * tree.n), np.int64)
        _cut(tree.merge, listed, counts[start:stop], top, number, clusters[start:stop])

    in_blocks(cut, len(counts), 5 * tree.n, "cutree")
    if not order_clusters_as_data:
        index = pd.Index(listed) if tree.labels is None else tree.labels.take(listed)
    elif tree.labels is not None:
        index = tree.labels.copy()
    else:
        return clusters[0] if len(counts) == 1 else clusters.T
    if len(counts) == 1:
        return pd.Series(clusters[0], index, copy=False)
    return pd.DataFrame(clusters.T, index, cuts, copy=False)


def _values(given: Any, name: str) -> Floats:
    values = as_vector(given, name)
    if values.size == 0 or np.isnan(values).any():
        raise ValueError(f"{name} must be one or more numbers, none of them missing")
    return values


def _checked_counts(k: Floats, n: int) -> Ints:
    outside = k[(k < 1) | (k >= n + 1)]
    if outside.size:
        raise ValueError(f"k must be between 1 and {n}, not {outside[0]:.15g}")
    return k.astype(np.int64)


def _counts_at(height: Floats, h: Floats) -> Ints:
    drops = np.flatnonzero(height[1:] < height[:-1])
    if drops.size:
        raise ValueError(
            f"a cut at h needs sorted heights, but they go down at step {drops[0] + 2}. "
            "Cut with k instead"
        )
    if np.isposinf(h).any():
        raise ValueError("h must be less than infinity; use k=1 for a single cluster")
    return len(height) + 1 - np.searchsorted(height, h, side="right").astype(np.int64)


@tight_kernel
def _cut(merge: Ints, listed: Ints, counts: Ints, top: Ints, number: Ints, clusters: Ints) -> None:
    """`top` and `number` are scratch, indexed as `merge` names nodes: from the end if negative."""
    n = len(merge) + 1
    for cut in range(len(counts)):
        for node in range(-n, n):
            top[node] = node
            number[node] = 0
        for step in range(n - counts[cut], 0, -1):
            top[merge[step - 1, 0]] = top[merge[step - 1, 1]] = top[step]
        seen = 0
        for place in range(n):
            root = top[-1 - listed[place]]
            if number[root] == 0:
                seen += 1
                number[root] = seen
            clusters[cut, place] = number[root]
