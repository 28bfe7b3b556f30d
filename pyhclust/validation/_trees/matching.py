"""Which clusters two trees share, in time close to linear.

Every cluster of a tree is a run of its leaves, read from left to right. So a cluster of another
tree is in this one only if it fills such a run (Day, 1985). Arrays over nodes are indexed as
`merge` names nodes: from the end if negative.
"""

import numpy as np

from pyhclust._linkage.encoding import leaf_order
from pyhclust._runtime.arrays import Bools, Ints
from pyhclust._runtime.jit import kernel
from pyhclust._tree.tree import Hclust
from pyhclust.validation._bits import close


class Layout:
    """The run of `leaves`, from `start` to before `stop`, that each node of a tree covers."""

    def __init__(self, tree: Hclust) -> None:
        self.tree = tree
        self.leaves = leaf_order(tree.merge) - 1  # A user's `order` may not follow `merge`.
        self.start, self.stop, self.size = self.extents(self.leaves)

    def extents(self, leaves: Ints) -> tuple[Ints, Ints, Ints]:
        """Where each node starts and stops among `leaves`, in any order, and its size."""
        n = self.tree.n
        start, size = np.zeros(2 * n, np.int64), np.ones(2 * n, np.int64)
        start[-1 - leaves] = np.arange(n)
        stop = start + 1
        _extend(self.tree.merge, start, stop, size)
        return start, stop, size

    def members(self, node: int) -> Ints:
        return np.sort(self.leaves[self.start[node] : self.stop[node]])

    def parents(self) -> Ints:
        """The step that absorbs each node; `n` for the root."""
        n = self.tree.n
        parent = np.full(2 * n, n)
        parent[self.tree.merge] = np.arange(1, n)[:, np.newaxis]
        return parent


def counterparts(of: Layout, among: Layout) -> Ints:
    """For each node, the other tree's node with the same observations, or 0."""
    n = of.tree.n
    start, stop, size = (part[1:n] for part in of.extents(among.leaves))
    wanted = start * (n + 1) + stop
    runs = among.start[1:n] * (n + 1) + among.stop[1:n]
    ranked = np.argsort(runs)
    nearest = ranked[np.searchsorted(runs, wanted, sorter=ranked).clip(max=n - 2)]
    found = (runs[nearest] == wanted) & (stop - start == size)
    return np.concatenate([[0], np.where(found, nearest + 1, 0), np.arange(-n, 0)])


def shared_subtrees(a: Layout, in_b: Ints) -> Bools:
    """The steps of `a` whose cluster the other tree builds from the same parts, all the way."""
    n = a.tree.n
    # Each step stands between two neighbouring leaves, and a subtree's steps between its own.
    unshared = np.zeros(n, np.int64)
    unshared[a.stop[a.tree.merge[:, 0]]] = in_b[1:n] == 0
    before = np.cumsum(unshared)
    shared: Bools = before[a.stop[1:n] - 1] == before[a.start[1:n]]
    return shared


def differing_k(a: Layout, b: Layout, in_b: Ints) -> Ints:
    """Each `k` for which `cutree` gives other clusters."""
    n = a.tree.n
    nodes = np.flatnonzero(in_b)
    # A shared node is a cluster of both from the later of its two births to its first absorption.
    born = np.where(nodes < n, np.maximum(nodes, in_b[nodes]), 0)
    gone = np.maximum(born, np.minimum(a.parents()[nodes], b.parents()[in_b[nodes]]))
    in_both = np.cumsum(np.bincount(born, minlength=n + 1) - np.bincount(gone, minlength=n + 1))
    k = np.arange(1, n + 1)
    differing: Ints = k[in_both[n - k] != k]
    return differing


def rival_steps(a: Layout, b: Layout, in_b: Ints, in_a: Ints) -> tuple[int, int]:
    """The first step to make a cluster that the other tree lacks, and what that does instead.

    Both parts of that cluster are in both trees. The other tree's step is its first to use one.
    Where heights go down, a cluster can take a part just by being made sooner. Then the choice
    that counts is the last one that the trees made among the same clusters.
    """
    n = a.tree.n
    step_a, step_b = (int(np.argmin(found[1:n] != 0)) + 1 for found in (in_b, in_a))
    first = min(step_a, step_b)
    if step_a == first:
        step_b = int(b.parents()[in_b[a.tree.merge[first - 1]]].min())
    else:
        step_a = int(a.parents()[in_a[b.tree.merge[first - 1]]].min())

    agreed = int(np.flatnonzero(np.maximum.accumulate(in_b[:first]) == np.arange(first))[-1])
    since = a.tree.height[agreed:step_a], b.tree.height[agreed:step_b]
    if all(close(heights, np.sort(heights)) for heights in since):
        return step_a, step_b
    return agreed + 1, agreed + 1


@kernel
def _extend(merge: Ints, start: Ints, stop: Ints, size: Ints) -> None:
    for step in range(1, len(merge) + 1):
        left, right = merge[step - 1, 0], merge[step - 1, 1]
        start[step] = min(start[left], start[right])
        stop[step] = max(stop[left], stop[right])
        size[step] = size[left] + size[right]
