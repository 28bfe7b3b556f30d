"""R's `cophenetic`."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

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


class Joins(NamedTuple):
    """A tree that gives each pair of observations the `level` of the step that joins them."""

    spans: Spans
    positions: NDArray[np.uint32]  # Those of `spans`, in a form that is quicker to look up.
    level: Floats


def cophenetic(tree: Hclust) -> Dist:
    """A `Dist` with the height at which each pair of observations first shares a cluster.

    Its correlation with the original distances tells how faithful the tree is to them.

    >>> from pyhclust import dist, hclust
    >>> np.asarray(cophenetic(hclust(dist([0, 1, 5]))))
    array([1., 5., 5.])
    """
    require_tree(tree)
    return Dist(all_pairs(joins_of(tree.merge, tree.height)), tree.n, tree.labels)


def joins_of(merge: Ints, height: Floats) -> Joins:
    spans = spans_of(merge)
    # Adding 0 turns a negative zero, which R never gives here, into a positive one.
    return Joins(spans, spans.positions.astype(np.uint32), height + 0.0)


def all_pairs(joins: Joins) -> Floats:
    n = len(joins.positions)
    memory.require(8 * pair_count(n), f"cophenetic for {n:,} observations")
    rows, out = np.empty(n, np.int64), np.empty(pair_count(n))
    rows[joins.positions] = np.arange(n)  # From the left, so that each is near the last.

    def fill(start: int, stop: int) -> None:
        _fill(joins, rows[start:stop], np.empty(n), out, 0)

    in_blocks(fill, n, n / 2, "cophenetic")
    return out


def in_stretches(joins: Joins, length: int) -> Iterator[Floats]:
    """`all_pairs`, in runs of whole rows of about this `length`. Each overwrites the last."""
    n = len(joins.positions)
    rows = np.arange(n)
    starts = row_start(n, rows)
    firsts = np.flatnonzero(np.diff(starts[:-1] // length, prepend=-1)).tolist()
    line, out = np.empty(n), np.empty(min(length + n, pair_count(n)))
    for first, stop in pairwise([*firsts, n - 1]):
        _fill(joins, rows[first:stop], line, out, starts[first])
        yield out[: starts[stop] - starts[first]]


@tight_kernel
def _fill(joins: Joins, rows: Ints, line: Floats, out: Floats, offset: int) -> None:
    """Climb from each row's leaf, writing each level over the leaves that it adds to the line.

    Above the step that joins a row to the last, the line is unchanged. `out` begins at `offset`.
    """
    (first, size, parent), positions, levels = joins
    n, last = len(positions), -1
    for row in rows:
        node = -1 - row
        while parent[node] and not first[node] <= last < first[node] + size[node]:
            step = parent[node]
            begin = first[step] + (size[node] if first[node] == first[step] else 0)
            sibling, level = line[begin : begin + size[step] - size[node]], levels[step - 1]
            for i in range(len(sibling)):
                sibling[i] = level
            node = step
        last = first[-1 - row]
        later, distances = positions[row + 1 :], out[row_start(n, row) - offset :]
        for i in range(len(later)):
            distances[i] = line[later[i]]
