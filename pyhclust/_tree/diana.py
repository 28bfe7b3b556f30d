"""`diana` of R's cluster package."""

from typing import Any

import numpy as np

from pyhclust._arithmetic.sums import column_means, mean
from pyhclust._arithmetic.target import target_r
from pyhclust._distance.checks import require_summable
from pyhclust._distance.convert import as_dist
from pyhclust._distance.dist import Dist
from pyhclust._distance.metrics.of_cluster import CLUSTER_METRICS
from pyhclust._distance.source import Source
from pyhclust._inputs.arguments import match_choice
from pyhclust._inputs.labels import name_of
from pyhclust._inputs.tables import as_square_table
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import kernel
from pyhclust._tree.splinter import divide
from pyhclust._tree.tree import Hclust


def diana(
    x: Any, diss: bool | None = None, *, metric: str = "euclidean", stand: bool = False
) -> Hclust:
    """Divisive clustering of a table or a `Dist`, as `as.hclust(cluster::diana(x))` gives it.

    `diss=True` takes a square matrix or a vector for distances, as `as_dist` does.
    For a table, `metric` is "euclidean" or "manhattan", values may be missing, and `stand` first
    divides each centred column by its mean absolute deviation. A height is the diameter of the
    cluster that is split.

    >>> diana([0, 1, 5, 7]).height
    array([1., 2., 7.])
    """
    metric = match_choice(metric, list(CLUSTER_METRICS), "metric")
    diss = isinstance(x, Dist) if diss is None else diss
    if diss not in (True, False):
        raise TypeError(f"diss must be True or False, not {diss!r}")
    d = as_dist(x) if diss else _distances(x, metric, stand)
    if d.n < 2:
        raise ValueError(f"diana needs at least 2 observations, not {d.n}")
    require_summable(d)
    leaves, diameters = divide(np.asarray(d), d.n)
    gaps = np.lexsort((-np.arange(d.n - 1), diameters))  # Of equal heights, the rightmost first.
    merge = np.empty((d.n - 1, 2), np.int64)
    _join(gaps, -1 - leaves, np.arange(d.n), merge)
    dist_method = "unspecified" if diss else metric
    return Hclust._trusted(merge, diameters[gaps], leaves + 1, d.labels, None, dist_method)


def _distances(x: Any, metric: str, stand: bool) -> Dist:
    table = as_square_table(x, copies=3)
    values, n = table.values, len(table.values)
    if np.isinf(values).any():
        row, column = np.argwhere(np.isinf(values))[0]
        raise ValueError(
            f"x is infinite in row {name_of(table.rows, row)}, column "
            f"{name_of(table.columns, column)}"
        )
    values = _standardised(values) if stand else values
    return Dist(Source.of_points(values, CLUSTER_METRICS[metric], target_r()), n, table.rows)


def _standardised(values: Floats) -> Floats:
    present = (column[~np.isnan(column)] for column in values.T)
    spreads = [mean(np.abs(column - mean(column))) for column in present]
    with np.errstate(all="ignore"):  # A constant column becomes missing, as in R.
        return (values - column_means(values, skip_missing=True)) / spreads


@kernel
def _join(gaps: Ints, names: Ints, far_end: Ints, merge: Ints) -> None:
    """Close each gap in turn. Both ends of a run of leaves know its name, and each other."""
    for step in range(len(gaps)):
        gap = gaps[step]
        merge[step, 0], merge[step, 1] = names[gap], names[gap + 1]
        left, right = far_end[gap], far_end[gap + 1]
        far_end[left], far_end[right] = right, left
        names[left] = names[right] = step + 1
