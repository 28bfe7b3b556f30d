"""Smaller trees from a tree: R's `cut` of a dendrogram, and dendextend's `prune`."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._inputs.arguments import as_number
from pyhclust._inputs.labels import names_in_r
from pyhclust._runtime.arrays import Bools, Floats, Ints, frozen
from pyhclust._tree.forks import Preorder, forks_of, trees_of
from pyhclust._tree.tree import Hclust, LoneLeaf, require_tree

_MOST_NAMED = 5


class Crown(Hclust):
    """The tree above a cut. Each leaf ends at its `leaf_height`, which is its branch's."""

    leaf_height: Floats

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), {"leaf_height": self.leaf_height}


@dataclass(frozen=True, eq=False)
class TreeCut:
    """The `lower` branches from the left, and the `upper` tree that joined them."""

    upper: Crown
    lower: list[Hclust | LoneLeaf]


def cut(tree: Hclust, h: float) -> TreeCut:
    """Cut off the largest branches of height at most `h`. The root is always split.

    `lower` has those branches from the left. They keep their heights, sides and labels, and
    observations with no labels are labelled by their numbers in `tree`. A branch of one leaf is no
    `Hclust`, but has `labels` and `leaves` too. `upper` has the leaves "Branch 1", "Branch 2"...

    >>> from pyhclust import dist, hclust
    >>> parts = cut(hclust(dist([0, 1, 20, 5, 22])), h=3)
    >>> [list(branch.labels[branch.leaves]) for branch in parts.lower]
    [['3', '5'], ['4'], ['1', '2']]
    >>> parts.upper.height
    array([ 5., 22.])
    """
    forks = forks_of(require_tree(tree).merge, tree.height)
    if not (h := as_number(h, "h")) >= 0:
        raise ValueError(f"h must be at least 0, the height of a leaf, not {h!r}")
    is_low = forks.height <= h
    is_low[0] = False
    # A fork is in the branch of an earlier one that reaches as far to the right.
    is_cut_off = forks.stop <= np.maximum.accumulate(forks.stop * is_low)
    is_start = np.ones(tree.n, bool)
    is_start[forks.middle[is_cut_off]] = False

    branches = list(trees_of(forks.only(is_cut_off), np.flatnonzero(is_start)))
    labels = _labels_or_numbers(tree)
    lower = [
        Hclust._trusted(*parts, labels.take(members), tree.method, tree.dist_method)
        if len(members) > 1
        else LoneLeaf(labels.take(members))
        for *parts, members in branches
    ]
    return TreeCut(_crown(tree, forks.among(is_start), lower), lower)


def _crown(tree: Hclust, forks: Preorder, lower: list[Hclust | LoneLeaf]) -> Crown:
    ((*parts, _),) = trees_of(forks._replace(leaves=np.arange(len(lower))))
    labels = pd.Index([f"Branch {number}" for number in range(1, len(lower) + 1)])
    crown = Crown._trusted(*parts, labels, tree.method, tree.dist_method)
    tops = [branch.height[-1] if isinstance(branch, Hclust) else 0.0 for branch in lower]
    vars(crown).update(leaf_height=frozen(np.array(tops)))
    return crown


def prune(tree: Hclust, leaves: Any) -> Hclust:
    """The tree without the `leaves` that have these labels. A sibling takes its parent's place.

    A tree with no labels is labelled by its numbers from 1. A label that names no leaf, or
    several, is passed over with a warning. Those that stay keep their order and their heights.

    >>> from pyhclust import dist, hclust
    >>> pruned = prune(hclust(dist([0, 1, 20, 5, 22])), [2, 3])
    >>> list(pruned.labels), pruned.height
    (['1', '4', '5'], array([ 5., 22.]))
    """
    labels = _labels_or_numbers(require_tree(tree))
    is_named = _is_named(labels, leaves)
    if (left := tree.n - is_named.sum()) < 2:
        raise ValueError(f"a tree needs 2 leaves, but pruning these would leave {left}")
    return with_leaves(tree, ~is_named)


def with_leaves(tree: Hclust, is_kept: Bools) -> Hclust:
    """The tree of two or more of the observations."""
    forks = forks_of(tree.merge, tree.height)
    ((*parts, members),) = trees_of(forks.among(is_kept[forks.leaves]))
    labels = _numbers(members) if tree.labels is None else tree.labels.take(members)
    return Hclust._trusted(*parts, labels, tree.method, tree.dist_method)


def _labels_or_numbers(tree: Hclust) -> "pd.Index[Any]":
    return _numbers(np.arange(tree.n)) if tree.labels is None else tree.labels


def _numbers(observations: Ints) -> "pd.Index[Any]":
    """As text, so that they are never taken for pandas' row numbers, which count from 0."""
    return pd.Index(list(map(str, (observations + 1).tolist())))


def _is_named(labels: "pd.Index[Any]", leaves: Any) -> Bools:
    is_one = not pd.api.types.is_list_like(leaves) or (
        isinstance(leaves, tuple) and labels.nlevels > 1
    )
    wanted = names_in_r([leaves] if is_one else leaves)
    codes, distinct = pd.factorize(names_in_r(labels), use_na_sentinel=False)
    found = pd.Index(distinct).get_indexer(wanted)
    counts = np.append(np.bincount(codes), 0)[found]
    for is_skipped, reason in (counts == 0, "no leaf has"), (counts > 1, "several leaves share"):
        if is_skipped.any():
            named = ", ".join(map(repr, wanted[is_skipped][:_MOST_NAMED]))
            more = ", ..." if is_skipped.sum() > _MOST_NAMED else ""
            warnings.warn(f"labels that {reason} are not pruned: {named}{more}", stacklevel=3)
    return np.isin(codes, found[counts == 1])
