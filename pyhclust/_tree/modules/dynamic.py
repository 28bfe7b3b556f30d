"""`cutreeDynamic` of R's dynamicTreeCut package."""

import warnings
from collections.abc import Sized
from typing import Any

import numpy as np

from pyhclust._arithmetic.target import platform_of
from pyhclust._distance.dist import Dist
from pyhclust._inputs.arguments import as_known, match_choice
from pyhclust._inputs.keywords import refuse_others
from pyhclust._options import options
from pyhclust._tree.modules.assignment import PamRules, assigned
from pyhclust._tree.modules.blocks import LARGEST, Blocks
from pyhclust._tree.modules.branches import BranchWalk
from pyhclust._tree.modules.limits import base_and_cut, branch_limits
from pyhclust._tree.modules.numbering import numbered_by_size
from pyhclust._tree.modules.runs import divided_runs
from pyhclust._tree.tree import Hclust, require_tree

_LACKING = """
    externalBranchSplitFnc minExternalSplit externalSplitOptions externalSplitFncNeedsDistance
    assumeSimpleExternalSpecification
"""


def cutreeDynamic(
    dendro: Hclust,
    cutHeight: float | None = None,
    minClusterSize: float = 20,
    method: str = "hybrid",
    distM: Any = None,
    deepSplit: float | None = None,
    maxCoreScatter: float | None = None,
    minGap: float | None = None,
    maxAbsCoreScatter: float | None = None,
    minAbsGap: float | None = None,
    minSplitHeight: float | None = None,
    minAbsSplitHeight: float | None = None,
    *,
    pamStage: bool = True,
    pamRespectsDendro: bool = True,
    useMedoids: bool = False,
    maxDistToLabel: float | None = None,
    maxPamDist: float | None = None,
    respectSmallClusters: bool = True,
    verbose: int = 2,
    indent: int = 0,
    **others: Any,
) -> Any:
    """Clusters found by the shape of a tree's branches, as R's dynamicTreeCut finds them.

    They are numbered from 1 by falling size, and 0 marks the observations that are in none. The
    result is a Series if the tree has labels.

    - `cutHeight`: no cluster reaches above it. By default it is just below the top.
    - `minClusterSize`: the fewest members of a cluster.
    - `method`: "hybrid" keeps the branches that have a tight core and a gap above it. "tree" looks
      at the heights alone, and ignores all arguments after `deepSplit`.
    - `distM`: the `Dist` or square matrix that the tree was made from. "hybrid" needs it.
    - `deepSplit`: for "hybrid", from 0 to 4 and by default 1; more gives smaller clusters. For
      "tree", whether to divide the clusters again and again.
    - `maxCoreScatter` and `minGap`: limits on the core and the gap in place of those of
      `deepSplit`. `minSplitHeight`: the level below which branches always merge. All three are
      shares of the range from the low merges up to `cutHeight`, and their `Abs` forms are heights.
    - `pamStage`: let the other observations join the nearest cluster, if it is nearer than
      `maxPamDist` or than its own radius. `maxDistToLabel` is an old name for `maxPamDist`.
    - `pamRespectsDendro`: they may join only clusters of their own branch.
    - `useMedoids`: measure to a cluster's medoid, rather than to all of its members.
    - `respectSmallClusters`: a branch that was only too small joins as a whole.
    - `verbose` and `indent` have no effect.

    >>> from pyhclust import dist, hclust
    >>> d = dist([3, 20, 27, 33, 35, 36, 40, 41, 42, 48, 50, 52])
    >>> cutreeDynamic(hclust(d, "average"), distM=d, minClusterSize=3, deepSplit=3)
    array([0, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3])
    """
    require_tree(dendro, "dendro")
    if not np.abs(dendro.height).max() < LARGEST:
        raise ValueError(f"dendro has a height of {LARGEST:g} or more, too large to add up")
    if distM is None and isinstance(cutHeight, Sized):
        raise TypeError("cutHeight must be one number. Pass the distances by name, as distM=d")
    refuse_others(others, cutreeDynamic, _LACKING, "It has no external split functions")
    _require_flags(
        pamStage=pamStage,
        pamRespectsDendro=pamRespectsDendro,
        useMedoids=useMedoids,
        respectSmallClusters=respectSmallClusters,
    )
    is_hybrid = match_choice(method, ("hybrid", "tree"), "method") == "hybrid"
    least = as_known(minClusterSize, "minClusterSize")
    if not 0 <= least < np.inf:
        raise ValueError(f"minClusterSize must be finite and not negative, but it is {least:g}")
    given = _given_numbers(
        cutHeight=cutHeight,
        deepSplit=3 * deepSplit if isinstance(deepSplit, bool | np.bool_) else deepSplit,
        maxCoreScatter=maxCoreScatter,
        minGap=minGap,
        maxAbsCoreScatter=maxAbsCoreScatter,
        minAbsGap=minAbsGap,
        minSplitHeight=minSplitHeight,
        minAbsSplitHeight=minAbsSplitHeight,
        maxDistToLabel=maxDistToLabel,
        maxPamDist=maxPamDist,
    )
    depth = given.get("deepSplit", float(method == "hybrid"))  # As in R, not for "hyb".
    if is_hybrid and distM is None:
        warnings.warn('"hybrid" needs distM. As in R, "tree" is used instead', stacklevel=2)
    if not is_hybrid or distM is None:
        clusters = divided_runs(dendro, given.get("cutHeight"), least, depth != 0)
        return numbered_by_size(clusters, dendro)

    d = Blocks.of(distM, dendro)
    if maxDistToLabel is not None:
        warnings.warn("maxDistToLabel is R's old name for maxPamDist", FutureWarning, stacklevel=2)
    base, cut = base_and_cut(dendro.height, given.get("cutHeight"))
    if np.count_nonzero(dendro.height <= cut) < least:
        return numbered_by_size(np.zeros(dendro.n, np.int64), dendro)
    limits = branch_limits(least, base, cut, depth, given)
    farthest = given.get("maxDistToLabel", given.get("maxPamDist", given.get("cutHeight", cut)))
    rules = PamRules(pamRespectsDendro, respectSmallClusters, useMedoids, farthest)
    with options(r_platform=platform_of(distM._r) if isinstance(distM, Dist) else None):
        walk = BranchWalk(dendro, cut, limits, d)
        return numbered_by_size(assigned(walk, d, rules) if pamStage else walk.numbers, dendro)


def _given_numbers(**arguments: Any) -> dict[str, float]:
    """The arguments that are not None."""
    return {name: as_known(x, name) for name, x in arguments.items() if x is not None}


def _require_flags(**arguments: Any) -> None:
    for name, flag in arguments.items():
        if flag not in (True, False):
            raise TypeError(f"{name} must be True or False, not {flag!r}")
