"""How well two trees of the same observations agree, by dendextend's measures."""

import math
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._arithmetic.elementwise import as_r_computes
from pyhclust._arithmetic.long_double.forms import zero_for
from pyhclust._arithmetic.moments import extreme_columns
from pyhclust._arithmetic.sums import total
from pyhclust._arithmetic.target import target_r
from pyhclust._distance.condensed import pair_count
from pyhclust._inputs.arguments import as_number, match_choice
from pyhclust._inputs.labels import are_equal, names_in_r
from pyhclust._linkage.encoding import leaf_order
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tables.cor.cor import cor
from pyhclust._tables.cor.streamed import Streams, streamed_pearson
from pyhclust._tree.cophenetic import Joins, all_pairs, in_stretches, joins_of
from pyhclust._tree.tree import Hclust, require_tree

_STRETCH = 2**15  # Pairs at a time, which fit the cache.


def cor_cophenetic(a: Hclust, b: Hclust, method_coef: str = "pearson") -> float:
    """The correlation between two trees of the heights at which each pair of leaves meets.

    The trees must have the same leaves, which are matched by label. `method_coef` is "pearson",
    "spearman" or "kendall". Only the last needs memory for all the pairs.

    >>> from pyhclust import dist, hclust
    >>> d = dist([0, 2, 5, 9, 20])
    >>> cor_cophenetic(hclust(d, "single"), hclust(d, "complete"))
    0.9559716463944036
    """
    method = match_choice(method_coef, ["pearson", "kendall", "spearman"], "method_coef")
    first, second = _side_by_side(a, b)
    if method == "kendall":
        return float(cor(all_pairs(first), all_pairs(second), method=method))
    if method == "spearman":
        first, second = _ranked(first), _ranked(second)
    if a.n > 2 and (np.ptp(a.height) == 0 or np.ptp(b.height) == 0):
        problem = "in one tree all leaves meet at one height, so the correlation is NaN"
        warnings.warn(problem, RuntimeWarning, stacklevel=2)
    return _correlation(first, second, "cor_cophenetic")


def cor_bakers_gamma(a: Hclust, b: Hclust) -> float:
    """Baker's gamma, from -1 to 1: how alike two trees are in shape, whatever their heights.

    For each pair of leaves, each tree has a largest `k` at which `cutree` keeps the two together.
    Gamma is the rank correlation of these. The trees must have the same leaves, which are matched
    by label.

    >>> from pyhclust import dist, hclust
    >>> d = dist([0, 2, 5, 9, 20])
    >>> cor_bakers_gamma(hclust(d, "single"), hclust(d, "complete"))
    0.8814825547070536
    """
    first, second = _side_by_side(a, b)
    k = np.arange(a.n - 1.0, 0, -1)
    first, second = _ranked(first._replace(level=k)), _ranked(second._replace(level=k))
    return 1.0 if a.n == 2 else _correlation(first, second, "cor_bakers_gamma")


def entanglement(
    a: Hclust, b: Hclust, L: float = 1.5, leaves_matching_method: str = "labels"
) -> float:
    """How much the lines of a `tanglegram` cross: 0 for one order of leaves, and 1 for its reverse.

    - `L`: the power to which each leaf's shift between the trees is raised.
    - `leaves_matching_method`: "labels" matches the leaves by label, and "order" by number.

    >>> from pyhclust import dist, hclust, rev
    >>> tree = hclust(dist([0, 2, 5, 9, 20]))
    >>> entanglement(tree, tree), entanglement(tree, rev(tree))
    (0.0, 1.0)
    """
    if not 0 <= (L := as_number(L, "L")) < math.inf:
        raise ValueError(f"L must be a finite number, 0 or more, not {L!r}")
    matching = match_choice(leaves_matching_method, ["labels", "order"], "leaves_matching_method")
    twins = twins_in(a, b, by_label=matching == "labels")
    positions, places = np.arange(a.n), np.empty(a.n, np.int64)
    places[leaf_order(a.merge) - 1] = positions
    costs = as_r_computes(target_r(), np.power, positions, L or 1e-50)  # Of a shift by each.
    shifts = positions - places[twins[leaf_order(b.merge) - 1]], positions - positions[::-1]
    actual, worst = (total(costs[np.abs(each)]) for each in shifts)
    return actual / worst


def twins_in(a: Hclust, b: Hclust, by_label: bool = True) -> Ints:
    """For each observation of `b`, the same one in `a`, counted from 0."""
    a, b = require_tree(a, "a"), require_tree(b, "b")
    if by_label and a.labels is not None and b.labels is not None:
        return _by_label(a.labels, b.labels)
    if a.n != b.n:
        raise ValueError(f"a has {a.n} leaves, but b has {b.n}")
    labels = b.labels if a.labels is None else a.labels
    if by_label and labels is not None:
        for start in (0, 1):  # The labels may be pandas' row numbers, or R's, in another order.
            rows = names_in_r(range(start, a.n + start)).get_indexer(names_in_r(labels))
            if np.array_equal(np.sort(rows), np.arange(a.n)):
                return rows if a.labels is None else np.argsort(rows)
    return np.arange(a.n)


def _by_label(in_a: "pd.Index[Any]", in_b: "pd.Index[Any]") -> Ints:
    if are_equal(in_a, in_b):
        return np.arange(len(in_a))
    names = {"a": names_in_r(in_a), "b": names_in_r(in_b)}
    for tree, own in names.items():
        if not own.is_unique:
            repeated = own[own.duplicated()][0]
            raise ValueError(f"leaves are matched by label, but {tree} has {repeated!r} twice")
    twins = names["a"].get_indexer(names["b"])
    if len(in_a) != len(in_b) or (twins < 0).any():
        alone = [
            f"only {tree} has {extra[0]!r}"
            for tree, other in ("ab", "ba")
            if len(extra := names[tree].difference(names[other], sort=False))
        ]
        raise ValueError(
            f"the trees must have the same leaves, but {' and '.join(alone)}. "
            "To compare those that they share, prune the others"
        )
    return twins


def _side_by_side(a: Hclust, b: Hclust) -> tuple[Joins, Joins]:
    """Both trees, with the observations numbered as in `a`."""
    twins = twins_in(a, b)
    renamed = np.concatenate([np.arange(b.n), -1 - twins[::-1]])  # Indexed as `merge` names nodes.
    return joins_of(a.merge, a.height), joins_of(renamed[b.merge], b.height)


def _ranked(joins: Joins) -> Joins:
    """Replace each level by its mean rank among all pairs, found with no sorting of the pairs."""
    _, size, parent = joins.spans
    n = len(joins.positions)
    # Each branch meets the rest of its parent, which counts each pair twice.
    doubled = np.bincount(parent, size * (size[parent] - size), n)[1:]
    codes = np.unique(joins.level, return_inverse=True)[1]
    counts = np.bincount(codes, doubled / 2)
    return joins._replace(level=(np.cumsum(counts) - (counts - 1) / 2)[codes])


def _correlation(first: Joins, second: Joins, title: str) -> float:
    levels: Floats = np.column_stack([first.level, second.level])
    zero = zero_for(target_r(), is_extreme=extreme_columns(levels).any())

    def stretches() -> Iterable[tuple[Floats, Floats]]:
        return zip(in_stretches(first, _STRETCH), in_stretches(second, _STRETCH), strict=True)

    count = pair_count(len(first.positions))
    if count <= _STRETCH:
        stretches = list(stretches()).__iter__  # One stretch need not be made again.
    return streamed_pearson(Streams(stretches, count), zero, title)
