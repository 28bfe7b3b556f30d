"""R's `rect.hclust`."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyhclust._inputs.arguments import as_finite
from pyhclust._inputs.matching import require_same_order
from pyhclust._inputs.tables import as_vector
from pyhclust._plot.arguments import require_axes
from pyhclust._runtime.arrays import Ints
from pyhclust._tree.cut import cutree
from pyhclust._tree.tree import Hclust, require_tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def rect_hclust(
    tree: Hclust,
    k: int | None = None,
    which: Any = None,
    x: Any = None,
    h: float | None = None,
    border: Any = 2,
    cluster: Any = None,
    *,
    ax: "Axes | None" = None,
) -> list[Any]:
    """Draw a box around each cluster of a plotted tree, and return the members of each box.

    Members count from 1, and are Series indexed by label if the tree has labels.

    - `k` or `h`: the number of clusters, or the height of the cut. As in R, and unlike in `cutree`,
      a merge exactly at `h` is undone.
    - `which` or `x`: draw only some boxes, by their numbers from the left or by positions in them.
    - `border`: colours, or numbers of R's palette, which are used in turn.
    - `cluster`: the result of `cutree(tree, k)`, if you have it.
    - `ax`: where the tree is plotted. By default it is looked for in the current figure.

    >>> from pyhclust import dist, hclust, plot
    >>> tree = hclust(dist([1, 2, 50, 20, 22]))
    >>> ax = plot(tree)
    >>> rect_hclust(tree, k=3)
    [array([3]), array([1, 2]), array([4, 5])]
    """
    require_tree(tree)
    require_axes(ax)
    count = _cluster_count(tree, k, h)
    members = _members(tree, cutree(tree, count) if cluster is None else cluster, count)
    edges = np.cumsum([0, *map(len, members)])
    picked = _picked(edges, which, x)
    bounds = np.column_stack([edges[picked], edges[picked + 1]])
    top = (tree.height[-count] + tree.height[1 - count]) / 2

    from pyhclust._plot.canvas.boxes import draw_boxes

    draw_boxes(ax, tree, bounds, top, border)
    if tree.labels is None:
        return [members[box] + 1 for box in picked]
    return [pd.Series(members[box] + 1, tree.labels[members[box]]) for box in picked]


def _cluster_count(tree: Hclust, k: float | None, h: float | None) -> int:
    if (k is None) == (h is None):
        raise ValueError("cut by k, the number of clusters, or at the height h, but not by both")
    if k is not None:
        k = as_finite(k, "k")
        if not 2 <= k <= tree.n - 1:
            raise ValueError(f"this tree has room for 2 to {tree.n - 1} boxes, but k is {k:.15g}")
        return int(k)
    below = np.flatnonzero(tree.height[::-1] < as_finite(h, "h"))
    if below.size == 0:
        raise ValueError(f"h must be above the lowest merge, at {tree.height.min():.15g}")
    return max(2, int(below[0]) + 1)


def _members(tree: Hclust, cluster: Any, count: int) -> list[Ints]:
    """The observations of each cluster, counted from 0, with the clusters from left to right."""
    require_same_order(cluster, "cluster", tree.labels, "tree.labels")
    numbers = as_vector(cluster, "cluster")
    if len(numbers) != tree.n:
        raise ValueError(f"cluster has {len(numbers)} values for {tree.n} observations")
    from_left = pd.Index(pd.unique(numbers[tree.leaves])).get_indexer(pd.Index(numbers))
    sizes = np.bincount(from_left)
    if len(sizes) != count:
        raise ValueError(f"cluster holds {len(sizes)} clusters, but the cut gives {count}")
    return np.split(np.argsort(from_left, kind="stable"), np.cumsum(sizes)[:-1])


def _picked(edges: Ints, which: Any, x: Any) -> Ints:
    """The boxes to draw, counted from 0."""
    count, n = len(edges) - 1, edges[-1]
    if which is not None and x is not None:
        raise ValueError("which and x both pick boxes, so give only one of them")
    if x is not None:
        positions = as_vector(x, "x")
        if not ((positions > 0) & (positions <= n)).all():
            raise ValueError(f"x must be above 0 and at most {n}, the position of the last leaf")
        return np.searchsorted(edges, positions) - 1
    numbers = np.arange(1, count + 1) if which is None else as_vector(which, "which")
    if not ((numbers >= 1) & (numbers <= count)).all():
        raise ValueError(f"which counts the boxes from the left, and there are only 1 to {count}")
    return numbers.astype(np.int64) - 1
