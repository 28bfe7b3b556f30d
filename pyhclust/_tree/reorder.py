"""R's `reorder` and `rev` of a dendrogram."""

import statistics
from collections.abc import Callable
from typing import Any

import numpy as np

from pyhclust._arithmetic.long_double.forms import Number, add, to_float_or_infinity, widen
from pyhclust._arithmetic.moments import zero_for_series
from pyhclust._arithmetic.sums import mean_kernel
from pyhclust._arithmetic.target import target_r
from pyhclust._inputs.arguments import match_choice
from pyhclust._inputs.matching import require_same_order
from pyhclust._inputs.tables import as_vector
from pyhclust._linkage.encoding import leaf_order
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import tight_kernel
from pyhclust._tree.tree import Hclust, require_tree

_SUM, _MEAN, _MIN, _MAX = range(4)
# A node has two branches, so their median is their mean.
_BY_NAME = {"sum": _SUM, "mean": _MEAN, "median": _MEAN, "min": _MIN, "max": _MAX}
_STAND_INS: dict[int, tuple[object, ...]] = {
    _SUM: (sum, np.sum),
    _MEAN: (np.mean, np.median, statistics.mean, statistics.median),
    _MIN: (min, np.min, np.amin),
    _MAX: (max, np.max, np.amax),
}


def reorder(tree: Hclust, wts: Any, agglo_fun: str | Callable[[Floats], Any] = "sum") -> Hclust:
    """The same tree, with each node turned so that its lighter branch is on the left.

    Steps and heights are kept, so every cut gives the same clusters as before. Branches of equal
    weight stay as they are, and NaN is heaviest.

    - `wts`: a weight for each observation, in the order of the data.
    - `agglo_fun`: what makes a node's weight from those of its two branches. "sum", "mean",
      "median", "min" and "max" have R's arithmetic, and so do Python's and NumPy's functions of
      those names. Any other function is called with an array of the two weights, the lower first.

    >>> from pyhclust import dist, hclust
    >>> reorder(hclust(dist([0, 1, 5])), [2, 1, 4]).order
    array([2, 1, 3])
    """
    n = require_tree(tree).n
    require_same_order(wts, "wts", tree.labels, "tree.labels")
    wts = as_vector(wts, "wts")
    if len(wts) != n:
        raise ValueError(f"wts has {len(wts)} weights for {n} observations")
    weights = np.concatenate([np.zeros(n), wts[::-1]])  # Indexed as `merge` names nodes.
    if callable(agglo_fun):
        rule = next((rule for rule, known in _STAND_INS.items() if agglo_fun in known), None)
    else:
        rule = _BY_NAME[match_choice(agglo_fun, list(_BY_NAME), "agglo_fun")]
    if rule is not None:
        _weigh_as_r_does(tree.merge, rule, weights)
    elif callable(agglo_fun):
        for step, branches in enumerate(tree.merge, 1):
            weights[step] = float(agglo_fun(np.sort(weights[branches], kind="stable")))
    return _with_merge(tree, _lighter_first(tree.merge, weights))


def rev(tree: Hclust) -> Hclust:
    """The mirror image of a tree: the same clusters, with the leaves in reverse order.

    >>> from pyhclust import dist, hclust
    >>> rev(hclust(dist([0, 1, 5]))).order
    array([2, 1, 3])
    """
    return _with_merge(tree, require_tree(tree).merge[:, ::-1].copy())


def _with_merge(tree: Hclust, merge: Ints) -> Hclust:
    order = leaf_order(merge)
    return Hclust._trusted(merge, tree.height, order, tree.labels, tree.method, tree.dist_method)


def _lighter_first(merge: Ints, weights: Floats) -> Ints:
    left, right = weights[merge].T
    stays = (left <= right) | np.isnan(right)
    return np.where(stays[:, np.newaxis], merge, merge[:, ::-1])


def _weigh_as_r_does(merge: Ints, rule: int, weights: Floats) -> None:
    zero = zero_for_series(target_r(), weights)
    if rule != _MEAN:
        _weigh(merge, rule, weights, zero)
        return
    _weigh_by_mean(merge, weights, zero, np.empty(2))
    # Means of means can shrink out of the range of the form that suited the leaves.
    if (needed := zero_for_series(target_r(), weights)) != zero:
        _weigh_by_mean(merge, weights, needed, np.empty(2))


@tight_kernel
def _weigh(merge: Ints, rule: int, weights: Floats, zero: Number) -> None:
    for step in range(len(merge)):
        a, b = weights[merge[step, 0]], weights[merge[step, 1]]
        if rule == _SUM:
            weights[step + 1] = to_float_or_infinity(add(widen(a, zero), widen(b, zero)))
        else:
            weights[step + 1] = np.minimum(a, b) if rule == _MIN else np.maximum(a, b)


@tight_kernel
def _weigh_by_mean(merge: Ints, weights: Floats, zero: Number, pair: Floats) -> None:
    for step in range(len(merge)):
        pair[0], pair[1] = weights[merge[step, 0]], weights[merge[step, 1]]
        weights[step + 1] = mean_kernel(pair, zero)
