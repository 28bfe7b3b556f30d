"""R's `cophenetic`."""

import numpy as np
from numpy.typing import NDArray

from pyhclust._distance.condensed import pair_count, row_start
from pyhclust._distance.dist import Dist
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import tight_kernel
from pyhclust._runtime.threads import in_blocks
from pyhclust._tree.spans import Spans, spans_of
from pyhclust._tree.tree import Hclust, require_tree


def cophenetic(tree: Hclust) -> Dist:
    """For each pair of observations, the height at which they first share a cluster.

    >>> from pyhclust import dist, hclust
    >>> np.asarray(cophenetic(hclust(dist([0, 1, 5]))))
    array([1., 5., 5.])
    """
    n = require_tree(tree).n
    memory.require(8 * pair_count(n), f"cophenetic for {n:,} observations")
    spans = spans_of(tree.merge)
    places = spans.first[: -n - 1 : -1].astype(np.uint32)
    height = tree.height + 0.0  # R has no negative zero here.
    rows, out = np.empty(n, np.int64), np.empty(pair_count(n))
    rows[places] = np.arange(n)

    def fill(start: int, stop: int) -> None:
        _fill(spans, height, places, rows[start:stop], np.empty(n), out)

    in_blocks(fill, n, n / 2, "cophenetic")
    return Dist(out, n, tree.labels)


@tight_kernel
def _fill(
    spans: Spans,
    height: Floats,
    places: NDArray[np.uint32],
    rows: Ints,
    line: Floats,
    out: Floats,
) -> None:
    """Climb from each row's leaf, writing each height over the leaves that it adds to the line.

    The rows are neighbours, so above the step that joins one to the last, the line is unchanged.
    """
    (first, size, parent), n = spans, len(places)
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
