"""Smaller trees from a tree: R's `cut` of a dendrogram, and dendextend's `prune`."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._inputs.arguments import as_number
from pyhclust._inputs.labels import name_of, names_in_r
from pyhclust._runtime.arrays import Bools, Floats, Ints, frozen
from pyhclust._tree.forks import Preorder, forks_of, trees_of
from pyhclust._tree.tree import Hclust, LoneLeaf, require_tree

_MOST_NAMED, _MOST_PRINTED = 5, 20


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

    def __repr__(self) -> str:
        shown = zip(self.lower[:_MOST_PRINTED], self.upper.leaf_height, strict=False)
        lines = [f"upper: {self.upper.n:,} members, at height {self.upper.height[-1]:.7g}"]
        for at, (branch, height) in enumerate(shown):
            members = (
                f"{branch.n:,} members" if branch.n > 1 else f"leaf {name_of(branch.labels, 0)}"
            )
            lines.append(f"lower[{at}]: {members}, at height {height:.7g}")
        return "\n".join(lines + ["..."] * (len(self.lower) > _MOST_PRINTED))


def cut(tree: Hclust, h: float) -> TreeCut:
    """The branches of a tree below the height `h`, and what is above, as R's `cut` of a dendrogram.

    For the cluster of each observation, use `cutree`. The result has two fields:

    - `lower`: the largest branches of height at most `h`, from the left. The root is always split.
      Each is an `Hclust` that keeps its heights, sides and labels; if `tree` has no labels, they
      are its numbers as text. A branch of one leaf is no `Hclust`, but has `n`, `labels` and
      `leaves`.
    - `upper`: the tree that joined them, with the leaves "Branch 1", "Branch 2" and so on.

    >>> from pyhclust import dist, hclust
    >>> parts = cut(hclust(dist([0, 1, 20, 5, 22])), h=3)
    >>> [list(branch.labels[branch.leaves]) for branch in parts.lower]
    [['3', '5'], ['4'], ['1', '2']]
    >>> parts
    upper: 3 members, at height 22
    lower[0]: 2 members, at height 2
    lower[1]: leaf '4', at height 0
    lower[2]: 2 members, at height 1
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

    starts = np.flatnonzero(is_start)
    branches = list(trees_of(forks.only(is_cut_off), starts))
    labels = _labels_of(tree, np.concatenate([branch.members for branch in branches]))
    lower = [
        Hclust._trusted(*parts, labels[start : start + len(members)], tree.method, tree.dist_method)
        if len(members) > 1
        else LoneLeaf(labels[start : start + 1])
        for start, (*parts, members) in zip(starts.tolist(), branches, strict=True)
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
    """The tree without some of its leaves, as dendextend's `prune` gives it.

    `leaves` is one label or a list of them. If the tree has no labels, its numbers from 1 serve. A
    label that names no leaf, or several, is passed over with a warning. The other leaves keep their
    order, and still meet at the same heights.

    >>> from pyhclust import dist, hclust
    >>> pruned = prune(hclust(dist([0, 1, 20, 5, 22])), [2, 3])
    >>> list(pruned.labels), pruned.height
    (['1', '4', '5'], array([ 5., 22.]))
    """
    labels = _labels_of(require_tree(tree), np.arange(tree.n))
    is_named = _is_named(labels, leaves)
    if (left := tree.n - is_named.sum()) < 2:
        raise ValueError(f"a tree needs 2 leaves, but pruning these would leave {left}")
    return with_leaves(tree, ~is_named)


def with_leaves(tree: Hclust, is_kept: Bools) -> Hclust:
    """The tree of the observations that are kept, of which there must be two or more."""
    forks = forks_of(tree.merge, tree.height)
    ((*parts, members),) = trees_of(forks.among(is_kept[forks.leaves]))
    labels = _labels_of(tree, members)
    return Hclust._trusted(*parts, labels, tree.method, tree.dist_method)


def _labels_of(tree: Hclust, observations: Ints) -> "pd.Index[Any]":
    """Their labels, or else their numbers as text, which is never taken for pandas' row numbers."""
    if tree.labels is None:
        return pd.Index(list(map(str, (observations + 1).tolist())))
    return tree.labels.take(observations)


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
