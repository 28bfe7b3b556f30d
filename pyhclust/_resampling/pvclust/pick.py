"""R's `pvpick`."""

import operator
from typing import Any, NamedTuple

import numpy as np

from pyhclust._inputs.arguments import as_known, match_choice
from pyhclust._resampling.pvclust.result import Pvclust
from pyhclust._runtime.arrays import Ints
from pyhclust._tree.spans import spans_of

_COMPARISONS = {"geq": operator.ge, "leq": operator.le, "gt": operator.gt, "lt": operator.lt}


class Picked(NamedTuple):
    """The members of each cluster that `pvpick` took, and the number of its edge."""

    clusters: list[Any]
    edges: Ints


def pvpick(
    x: Pvclust, alpha: float = 0.95, pv: str = "au", type: str = "geq", max_only: bool = True
) -> Picked:
    """The clusters of a `pvclust` result whose p-value is at least `alpha`, other than the root.

    The result's `clusters` has the members of each, as labels or else as numbers from 1. Its
    `edges` has their rows in `x.edges`.

    - `pv`: the p-value to go by, which is "au", "bp" or "si".
    - `type`: how it must compare with `alpha`, which is "geq", "leq", "gt" or "lt".
    - `max_only`: leave out the clusters that lie inside another that is picked.

    >>> from pyhclust import pvclust
    >>> table = [[i, i + i % 2, i % 5] for i in range(30)]
    >>> pvpick(pvclust(table, nboot=20, iseed=1))
    Picked(clusters=[array([1, 2])], edges=array([1]))
    """
    if not isinstance(x, Pvclust):
        raise TypeError(f"x must be the result of pvclust, not {x.__class__.__name__}")
    alpha = as_known(alpha, "alpha")
    values = x.edges[match_choice(pv, list(x.edges.columns), "pv")].to_numpy()
    passes = _COMPARISONS[match_choice(type, list(_COMPARISONS), "type")](values, alpha)
    tree, (first, size, parent) = x.hclust, spans_of(x.hclust.merge)

    is_taken = np.concatenate([[False], passes[:-1], [False]])
    is_inside = np.zeros_like(is_taken)
    for edge in range(tree.n - 2, 0, -1) if max_only else ():
        is_inside[edge] = is_inside[parent[edge]] or is_taken[parent[edge]]
    edges = np.flatnonzero(is_taken & ~is_inside)
    names = np.arange(1, tree.n + 1) if tree.labels is None else tree.labels.to_numpy()
    members = [np.sort(tree.leaves[first[edge] :][: size[edge]]) for edge in edges]
    return Picked([names[each] for each in members], edges)
