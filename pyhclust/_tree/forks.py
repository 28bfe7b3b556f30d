"""A tree as its leaves from the left and its forks in preorder, which is easy to take apart."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pyhclust._runtime.arrays import Bools, Floats, Ints
from pyhclust._tree.spans import spans_of


class Preorder(NamedTuple):
    """A fork joins the positions from `first` to those from `middle`, which end before `stop`.

    In preorder, a fork comes before those of its left branch, and these before those of its right.
    """

    leaves: Ints  # The observation at each position, from 0.
    first: Ints
    middle: Ints
    stop: Ints
    height: Floats

    def among(self, is_kept: Bools) -> "Preorder":
        """The forks that still join something when only these positions are kept."""
        before = np.append(0, np.cumsum(is_kept))
        first, middle, stop = before[self.first], before[self.middle], before[self.stop]
        kept = Preorder(self.leaves[is_kept], first, middle, stop, self.height)
        return kept.only((first < middle) & (middle < stop))

    def only(self, chosen: Bools | Ints) -> "Preorder":
        leaves, first, middle, stop, height = self
        return Preorder(leaves, first[chosen], middle[chosen], stop[chosen], height[chosen])


class Subtree(NamedTuple):
    """An `Hclust` whose observations were, in this order, the `members` of a larger one."""

    merge: Ints
    height: Floats
    order: Ints
    members: Ints


def forks_of(merge: Ints, height: Floats) -> Preorder:
    n = len(merge) + 1
    first, size, _ = spans = spans_of(merge)
    leaves = np.empty(n, np.int64)
    leaves[spans.positions] = np.arange(n)
    by_step = Preorder(leaves, first[1:n], first[merge[:, 1]], first[1:n] + size[1:n], height)
    return by_step.only(np.argsort(first[1:n] * n - size[1:n], kind="stable"))


def trees_of(forks: Preorder, starts: Ints | None = None) -> Iterator[Subtree]:
    """What R's `as.hclust` makes of the tree, or of each tree that begins at one of the `starts`.

    Observations keep their order. Steps go by height, and among equals the later in preorder is
    first. Unlike in R, none comes before those of its branches, as an inversion would have it.
    """
    leaves, first, middle, stop, height = forks
    starts = np.zeros(1, np.int64) if starts is None else starts
    bounds = np.append(starts, len(leaves))
    owner = np.arange(len(starts)).repeat(np.diff(bounds))  # The tree of each position.
    by_number = np.argsort(owner * (leaves.max() + 1) + leaves, kind="stable")
    order = np.empty(len(leaves), np.int64)
    order[by_number] = np.arange(1, len(leaves) + 1) - starts[owner]

    index = np.arange(len(height))
    is_fork = np.column_stack([middle - first, stop - middle]) > 1
    # A leaf has no index, so its parent's stands in.
    below = index[:, np.newaxis] + is_fork * np.column_stack([np.ones_like(index), middle - first])
    steps = index[::-1][np.lexsort((_highest(height, below)[::-1], owner[first[::-1]]))]
    fork_bounds = bounds - np.arange(len(bounds))
    numbers = np.empty_like(index)
    numbers[steps] = index + 1 - fork_bounds[owner[first]]
    merge = np.where(is_fork, numbers[below], -order[np.column_stack([first, middle])])

    merge, height, members = merge[steps], height[steps], leaves[by_number]
    for tree, (start, end) in enumerate(pairwise(bounds.tolist())):
        its_steps = slice(start - tree, end - tree - 1)
        yield Subtree(merge[its_steps], height[its_steps], order[start:end], members[start:end])


def _highest(height: Floats, below: Ints) -> Floats:
    """The greatest height in each fork's whole branch."""
    if (height[below] <= height[:, np.newaxis]).all():
        return height
    highest = height.tolist()
    for fork, (left, right) in reversed(list(enumerate(below.tolist()))):
        highest[fork] = max(highest[fork], highest[left], highest[right])
    return np.array(highest)
