"""How `pheatmap` scales, clusters and divides a side, which is "rows" or "cols"."""

from typing import Any

import numpy as np

from pyhclust._arithmetic.moments import column_moments
from pyhclust._distance.convert import as_dist
from pyhclust._distance.dist import Dist, dist
from pyhclust._distance.metrics.of_dist import METRICS
from pyhclust._inputs.arguments import as_finite, match_choice
from pyhclust._inputs.labels import name_of
from pyhclust._inputs.tables import as_table
from pyhclust._plot.heatmaps.arguments import as_positions, is_absent, require_leaves
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.memory import thrifty
from pyhclust._tables.cor.cor import cor
from pyhclust._tree.agglomerate import hclust, linkage_named
from pyhclust._tree.cut import cutree
from pyhclust._tree.tree import Hclust, require_tree


def scaled(values: Floats, scale: str) -> Floats:
    """The z-scores. Unlike `scale`, they take the two-pass mean, and the raw values' deviation."""
    lines = values.T if scale == "row" else values
    moments = column_moments(lines, skip_missing=True)
    with np.errstate(all="ignore"):
        scores = (lines - moments.mean) / np.sqrt(moments.variance)
    return scores.T if scale == "row" else scores


def tree_of(
    side: str, given: Any, points: Any, distance: Any, method: str, callback: Any
) -> Hclust | None:
    name = f"cluster_{side}"
    if isinstance(given, Hclust):
        return require_leaves(given, len(points), name)
    if not isinstance(given, int | np.bool_):
        raise TypeError(f"{name} must be True, False or an Hclust, not {type(given).__name__}")
    if not given:
        return None
    if len(points) < 2:
        raise ValueError(f"there is nothing to cluster in one row or column. Pass {name}=False")
    method = linkage_named(method, "clustering_method")
    with thrifty():
        tree = hclust(_distances(side, points, distance), method)
    if callback is not None:
        tree = require_tree(callback(tree, points.copy()), "the result of clustering_callback")
    return require_leaves(tree, len(points), name)


def gaps_of(side: str, tree: Hclust | None, k: Any, gaps: Any, count: int) -> Ints:
    """The lines that a gap follows: between the tree's `k` clusters or, with no tree, `gaps`."""
    if tree is None:
        return as_positions(gaps, count, f"gaps_{side[:-1]}")
    if is_absent(k):
        return np.empty(0, np.int64)
    if not 1 <= as_finite(k, f"cutree_{side}") <= count:
        raise ValueError(f"cutree_{side} must be from 1 to {count}, not {k!r}")
    return np.flatnonzero(np.diff(np.asarray(cutree(tree, k))[tree.leaves])) + 1


def _distances(side: str, points: Any, distance: Any) -> Dist:
    name = f"clustering_distance_{side}"
    if isinstance(distance, Dist):
        return distance
    if not isinstance(distance, str):
        raise TypeError(f"{name} must be a name or a Dist. For a square matrix, pass as_dist(m)")
    method = match_choice(distance, ["correlation", *METRICS], name)
    lines = as_table(points)
    is_missing = np.isnan(lines.values)
    is_unfit = is_missing.all(axis=1)
    if method == "correlation":
        is_unfit = is_missing.any(axis=1) | (lines.values == lines.values[:, :1]).all(axis=1)
    if is_unfit.any():
        noun = "row" if side == "rows" else "column"
        raise ValueError(
            f"{noun} {name_of(lines.rows, int(is_unfit.argmax()))} has no {method} distance, as "
            f"its values are missing or constant. Drop it, or pass cluster_{side}=False"
        )
    return as_dist(1 - cor(points.T)) if method == "correlation" else dist(points, method)
