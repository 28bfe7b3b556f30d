"""The branches that two trees of the same observations have in common."""

from typing import NamedTuple

import numpy as np

from pyhclust._runtime.arrays import Bools, Ints
from pyhclust._tree.spans import spans_of


class Common(NamedTuple):
    """What each step of one tree shares with the other tree."""

    has_twin: Bools  # The other tree has a branch of just these leaves,
    is_alike: Bools  # and within it they are joined in the same way.


def common_branches(merge: Ints, other: Ints, twins: Ints) -> Common:
    """Find the branches of `merge` that `other` has too.

    `twins` has, for each observation of `merge`, the same one in `other`. A branch has a twin if
    its leaves stand together in the other tree, and span a branch there.
    """
    n = len(twins)
    first, size, _ = spans_of(other)
    places = [0] * n + first[-1 - twins[::-1]].tolist()  # Indexed as `merge` names nodes.
    lowest, highest, steps = places, places.copy(), list(enumerate(merge.tolist(), start=1))
    for step, (left, right) in steps:
        lowest[step] = min(lowest[left], lowest[right])
        highest[step] = max(highest[left], highest[right])
    start, count = np.array(lowest[1:n]), spans_of(merge).size[1:n]
    has_twin = np.array(highest[1:n]) - start + 1 == count
    has_twin &= np.isin(start * n + count - 1, first[1:n] * n + size[1:n] - 1)

    is_alike = [True, *has_twin.tolist()] + [True] * n
    for step, (left, right) in steps:
        is_alike[step] &= is_alike[left] and is_alike[right]
    return Common(has_twin, np.array(is_alike[1:n]))
