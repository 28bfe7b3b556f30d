"""The tree method, which divides runs of leaves where their heights rise through a level."""

from itertools import pairwise

import numpy as np

from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tree.modules.means import error_of_mean, exact_mean, judged
from pyhclust._tree.modules.static import clusters_below
from pyhclust._tree.tree import Hclust


def divided_runs(tree: Hclust, cutHeight: float | None, least: float, is_deep: bool) -> Ints:
    """The cluster of each observation, numbered from the left, or 0."""
    top = float(tree.height.max())
    waiting = _runs(tree, 0.99 * top if cutHeight is None or cutHeight > top else cutHeight, least)
    steps, sides = np.nonzero(tree.merge < 0)
    first_height = np.empty(tree.n)
    first_height[~tree.merge[steps, sides]] = tree.height[steps]
    heights = first_height[tree.leaves]
    pieces: list[tuple[int, int]] = []
    while waiting:
        start, stop = waiting.pop()
        breaks = [start + at for at in _breaks(heights[start:stop], least)]
        (waiting if is_deep and breaks else pieces).extend(pairwise([start, *breaks, stop]))

    clusters, leaves = np.zeros(tree.n, np.int64), tree.leaves
    kept = sorted((start, stop) for start, stop in pieces if stop - start >= least)
    for number, (start, stop) in enumerate(kept, 1):
        clusters[leaves[start:stop]] = number
    if pieces and not kept:
        raise ValueError(
            f"the branches were divided into pieces that all have fewer than {least:g} leaves, "
            "where R returns only NA. Try another minClusterSize"
        )
    return clusters


def _runs(tree: Hclust, cut: float, least: float) -> list[tuple[int, int]]:
    """Where the clusters of a plain cut that are large enough start and stop among the leaves."""
    clusters = clusters_below(tree, cut)[tree.leaves]
    edges = [0, *(np.flatnonzero(np.diff(clusters)) + 1).tolist(), tree.n]
    if len(edges) - 1 > clusters.max():
        raise ValueError("the order of dendro splits one of its clusters, so its branches cross")
    if edges[-2] == tree.n - 1 and edges[-2] - edges[-3] >= least:
        del edges[-2]  # R adds a last leaf that is alone to the run before it.
    return [(start, stop) for start, stop in pairwise(edges) if stop - start >= least]


def _breaks(heights: Floats, least: float) -> list[int]:
    """Where to divide a run: the breaks at the first of three levels that gives any."""
    if len(heights) == 1:
        raise ValueError(
            "the tree method would have to divide a branch of one leaf, and R stops there too. "
            "Raise minClusterSize to 3 or more"
        )
    if len(heights) < 4:  # Too short for a break, and a pair would always need its exact mean.
        return []
    low, high = float(heights.min()), float(heights.max())

    def levels(mean: float) -> Floats:
        return np.array([mean, (mean + high) / 2, (mean + low) / 2])

    def sides(mean: float) -> bytes:
        return np.sign(heights - levels(mean)[:, np.newaxis]).tobytes()

    mean = judged(
        sides,
        float(heights.sum()) / len(heights),
        error_of_mean(len(heights), max(high, -low)),
        lambda: exact_mean(heights),
    )
    for level in levels(mean):
        breaks = _fused(_rises(heights, level, least), heights, least)
        if breaks and len(heights) - breaks[-1] < least - 1:
            breaks.pop()
        if breaks:
            return breaks
    return []


def _rises(heights: Floats, level: float, least: float) -> list[int]:
    """The leaves above `level` that end a long enough stretch with none above it."""
    above = np.flatnonzero(heights[1:] > level) + 1  # In R, the first leaf opens no stretch.
    ends = above[1:][np.diff(above) - 1 > least // 3]
    rises: list[int] = ends[heights[ends - 1] < level].tolist()
    return rises


def _fused(breaks: list[int], heights: Floats, least: float) -> list[int]:
    """Drop each break before a short piece that is lower than all since the last break."""
    if len(breaks) < 2:
        return breaks
    kept = [1]  # R's means leave out the first leaf.
    for start, stop in pairwise([*breaks, len(heights)]):
        is_short = stop - start < 2 * least
        if not (is_short and _is_lower(heights[start:stop], heights[kept[-1] : start])):
            kept.append(start)
    return kept[1:]


def _is_lower(a: Floats, b: Floats) -> bool:
    difference = judged(
        lambda difference: difference < 0,
        float(a.sum()) / len(a) - float(b.sum()) / len(b),
        error_of_mean(len(a) + len(b), float(np.abs(a).max() + np.abs(b).max())),
        lambda: exact_mean(a) - exact_mean(b),
    )
    return difference < 0
