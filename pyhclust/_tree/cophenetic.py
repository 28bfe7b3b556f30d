"""R's `cophenetic`."""

import numpy as np
from numpy.typing import NDArray

from pyhclust._distance.condensed import pair_count, row_start
from pyhclust._distance.dist import Dist
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import tight_kernel
from pyhclust._runtime.threads import in_blocks
from pyhclust._tree.tree import Hclust, require_tree


def cophenetic(tree: Hclust) -> Dist:
    """For each pair of observations, the height at which they first share a cluster.

    >>> from pyhclust import dist, hclust
    >>> np.asarray(cophenetic(hclust(dist([0, 1, 5]))))
    array([1., 5., 5.])
    """
    n = require_tree(tree).n
    memory.require(8 * pair_count(n), f"cophenetic for {n:,} observations")
    # Indexed as `merge` names nodes: from the end if negative.
    first, size, parent = np.zeros((3, 2 * n), np.int64)
    _lay_out(tree.merge, first, size, parent)
    places = first[: -n - 1 : -1].astype(np.uint32)
    height = tree.height + 0.0  # R has no negative zero here.
    rows, out = np.empty(n, np.int64), np.empty(pair_count(n))
    rows[places] = np.arange(n)

    def fill(start: int, stop: int) -> None:
        _fill(first, size, parent, height, places, rows[start:stop], np.empty(n), out)

    in_blocks(fill, n, n / 2, "cophenetic")
    return Dist(out, n, tree.labels)


@tight_kernel
def _lay_out(merge: Ints, first: Ints, size: Ints, parent: Ints) -> None:
    """Place the leaves in a line, in which each node covers `size` places from `first`."""
    for leaf in range(len(merge) + 1):
        size[-1 - leaf] = 1
    for step in range(1, len(merge) + 1):
        size[step] = size[merge[step - 1, 0]] + size[merge[step - 1, 1]]
    for step in range(len(merge), 0, -1):
        left, right = merge[step - 1, 0], merge[step - 1, 1]
        first[left], first[right] = first[step], first[step] + size[left]
        parent[left] = parent[right] = step


@tight_kernel
def _fill(
    first: Ints,
    size: Ints,
    parent: Ints,
    height: Floats,
    places: NDArray[np.uint32],
    rows: Ints,
    line: Floats,
    out: Floats,
) -> None:
    """Climb from each row's leaf, writing each height over the leaves that it adds to the line.

    The rows are neighbours, so above the step that joins one to the last, the line is unchanged.
    """
    n = len(places)
    for row in rows:
        node = -1 - row
        while parent[node] and (row == rows[0] or first[node] == places[row]):
            step = parent[node]
            begin = first[step] + (size[node] if first[node] == first[step] else 0)
            sibling, level = line[begin : begin + size[step] - size[node]], height[step - 1]
            for i in range(len(sibling)):
                sibling[i] = level
            node = step
        later, distances = places[row + 1 :], out[row_start(n, row) :]
        for i in range(len(later)):
            distances[i] = line[later[i]]
