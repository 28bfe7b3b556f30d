"""Where the parts of a dendrogram go. A point is (position, height); leaves stand at 1 to n."""

from typing import NamedTuple

import numpy as np

from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tree.branches import Crown
from pyhclust._tree.cut import cutree
from pyhclust._tree.tree import Hclust


class Branches(NamedTuple):
    links: Floats  # For each merge, the four corners of the line from one child to the other.
    tips: Floats  # For each observation, the free end of its leaf.


class Cut(NamedTuple):
    """The clusters of a cut. `numbers` and `spans` list them from left to right."""

    numbers: Ints
    spans: Floats  # The positions of a cluster's first and last leaf.
    clusters: Ints  # That of each observation.
    height: float | None  # None if no level line separates these clusters.


def lay_out(tree: Hclust, hang: float) -> Branches:
    """R's coordinates: a node stands midway between its children, and a leaf hangs from it."""
    # Indexed as `merge` names nodes: observations count from the end.
    place = np.zeros(2 * tree.n)
    place[-tree.order] = np.arange(1, tree.n + 1)
    places = place.tolist()
    for step, (left, right) in enumerate(tree.merge.tolist(), start=1):
        places[step] = (places[left] + places[right]) / 2

    is_leaf = tree.merge < 0
    bars = tree.height[:, np.newaxis]
    drop = hang * abs(tree.height[-1] - tree.height[0])
    feet = np.where(is_leaf, bars - drop if hang >= 0 else 0, tree.height[tree.merge.clip(1) - 1])

    if isinstance(tree, Crown) and hang >= 0:
        feet[is_leaf] = tree.leaf_height[-1 - tree.merge[is_leaf]]

    links = np.empty((tree.n - 1, 4, 2))
    links[:, :, 0] = np.array(places)[tree.merge].repeat(2, axis=1)
    links[:, 1:3, 1] = bars
    links[:, ::3, 1] = feet
    tips = np.empty((tree.n, 2))
    tips[-1 - tree.merge[is_leaf]] = links[:, ::3][is_leaf]
    return Branches(links, tips)


def shared_groups(tree: Hclust, groups: Ints) -> Ints:
    """The group that all leaves of a node are in, or else 0. Indexed as `merge` names nodes."""
    shared = [0] * tree.n + groups[::-1].tolist()
    for step, (left, right) in enumerate(tree.merge.tolist(), start=1):
        shared[step] = shared[left] if shared[left] == shared[right] else 0
    return np.array(shared)


def strokes_of(tree: Hclust, branches: Branches, groups: Ints) -> list[tuple[Floats, Ints]]:
    """The links with the group that each lies within, or 0, and then the stems with theirs.

    A stem rises from the top of a group's branch to the link above, which leaves it out.
    """
    if not groups.any():
        return [(branches.links, np.zeros(tree.n - 1, np.int64))]
    of_nodes = shared_groups(tree, groups)
    of_links, below = of_nodes[1 : tree.n], of_nodes[tree.merge]
    is_stem = below != of_links[:, np.newaxis]
    links = branches.links.copy()
    links[:, ::3][is_stem] = links[:, 1:3][is_stem]
    return [(links, of_links), (branches.links.reshape(-1, 2, 2, 2)[is_stem], below[is_stem])]


def lay_out_cut(tree: Hclust, k: float | None, h: float | None) -> Cut:
    """Where the clusters of `cutree(tree, k, h)` are."""
    clusters = np.asarray(cutree(tree, k, h))
    applied = tree.n - clusters.max()
    in_order = clusters[tree.leaves]
    first = np.unique(in_order, return_index=True)[1] + 1
    last = tree.n - np.unique(in_order[::-1], return_index=True)[1]
    from_left = np.argsort(first)
    return Cut(
        numbers=from_left + 1,
        spans=np.column_stack([first, last])[from_left].astype(np.float64),
        clusters=clusters,
        height=h if k is None else _level_between(tree.height[:applied], tree.height[applied:]),
    )


def oriented(points: Floats, horiz: bool) -> Floats:
    """(position, height) as (x, y)."""
    return points[..., ::-1] if horiz else points


def spread(centres: Floats, gap: float, low: float, high: float) -> Floats:
    """Move sorted `centres` a little, until they are `gap` apart and between `low` and `high`."""
    steps = gap * np.arange(len(centres))
    slack = centres - steps
    pushed_up = np.maximum.accumulate(slack)
    pushed_down = np.minimum.accumulate(slack[::-1])[::-1]
    return np.asarray(np.clip((pushed_up + pushed_down) / 2, low, high - steps[-1]) + steps)


def _level_between(lower: Floats, upper: Floats) -> float | None:
    if lower.size == 0 or upper.size == 0 or lower.max() > upper.min():
        return None
    return float(lower.max() + upper.min()) / 2
