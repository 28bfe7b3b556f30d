"""Where each branch of a tree lies in the line of its leaves."""

from typing import NamedTuple

import numpy as np

from pyhclust._runtime.arrays import Ints, frozen
from pyhclust._runtime.jit import tight_kernel


class Spans(NamedTuple):
    """Each node covers `size` leaves from position `first`. The root's `parent` is 0.

    Nodes are indexed as `merge` names them: step `s` at `s`, and observation `i` at `-i`.
    """

    first: Ints
    size: Ints
    parent: Ints

    @property
    def positions(self) -> Ints:
        """Where each observation stands in the line, counted from 0."""
        return self.first[::-1][: len(self.first) // 2]


def spans_of(merge: Ints) -> Spans:
    """The spans of a valid `merge`, whose first column is drawn on the left.

    >>> spans_of(np.array([[-1, -2], [-3, 1]])).size[1:3]
    array([2, 3])
    """
    spans = Spans(*np.zeros((3, 2 * len(merge) + 2), np.int64))
    _walk(frozen(np.ascontiguousarray(merge, np.int64).view()), spans)
    return spans


@tight_kernel
def _walk(merge: Ints, spans: Spans) -> None:
    first, size, parent = spans
    for leaf in range(len(merge) + 1):
        size[-1 - leaf] = 1
    for step in range(1, len(merge) + 1):
        size[step] = size[merge[step - 1, 0]] + size[merge[step - 1, 1]]
    for step in range(len(merge), 0, -1):
        left, right = merge[step - 1, 0], merge[step - 1, 1]
        first[left], first[right] = first[step], first[step] + size[left]
        parent[left] = parent[right] = step
