"""WGCNA's `cutreeStatic`."""

from typing import Any

import numpy as np

from pyhclust._inputs.arguments import as_known
from pyhclust._runtime.arrays import Ints
from pyhclust._tree.cut import cutree
from pyhclust._tree.modules.numbering import numbered_by_size
from pyhclust._tree.tree import Hclust, require_tree


def cutreeStatic(dendro: Hclust, cutHeight: float = 0.9, minSize: float = 50) -> Any:
    """The clusters of `minSize` or more observations below `cutHeight`, as WGCNA finds them.

    They are numbered from 1 by falling size, and 0 marks the observations that are in none. The
    result is a Series if the tree has labels.

    >>> from pyhclust import dist, hclust
    >>> cutreeStatic(hclust(dist([0, 1, 10, 20, 21, 22])), cutHeight=5, minSize=2)
    array([2, 2, 0, 1, 1, 1])
    """
    require_tree(dendro, "dendro")
    clusters = clusters_below(dendro, as_known(cutHeight, "cutHeight"))
    return numbered_by_size(clusters, dendro, as_known(minSize, "minSize"))


def clusters_below(tree: Hclust, height: float) -> Ints:
    """`cutree`, with no advice to give `k` and no objection to infinity."""
    if (drops := np.flatnonzero(np.diff(tree.height) < 0)).size:
        raise ValueError(
            f"this cut needs sorted heights, but those of dendro go down at step {drops[0] + 2}"
        )
    return np.asarray(cutree(tree, h=min(height, tree.height[-1])))
