"""`diana` of R's cluster package."""

from typing import Any

import numpy as np

from pyhclust._distance.checks import require_summable
from pyhclust._distance.dissimilarity import dissimilarity_of
from pyhclust._runtime.arrays import Ints
from pyhclust._runtime.jit import kernel
from pyhclust._tree.coefficient import coefficient
from pyhclust._tree.splinter import divide
from pyhclust._tree.tree import Hclust


def diana(
    x: Any,
    diss: bool | None = None,
    *,
    metric: str = "euclidean",
    stand: bool = False,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    trace_lev: int = 0,
) -> Hclust:
    """The tree of `as.hclust(cluster::diana(x))`, made by splitting a table's rows or a `Dist`.

    A height is the diameter of the cluster that is split, and `dc` is the divisive coefficient.

    - `diss`: `True` takes a square matrix or a vector for distances, as `as_dist` does.
    - `metric`: for a table, "euclidean" or "manhattan". Values may be missing.
    - `stand`: first centre each column, and divide it by its mean absolute deviation.
    - `keep_diss`, `keep_data` and `trace_lev` have no effect.

    >>> diana([0, 1, 5, 7]).height
    array([1., 2., 7.])
    """
    d = dissimilarity_of(x, diss, metric, stand)
    if d.n < 2:
        raise ValueError(f"diana needs at least 2 observations, not {d.n}")
    require_summable(d)
    leaves, diameters = divide(np.asarray(d), d.n)
    gaps = np.lexsort((-np.arange(d.n - 1), diameters))  # Of equal heights, the rightmost first.
    merge = np.empty((d.n - 1, 2), np.int64)
    _join(gaps, -1 - leaves, np.arange(d.n), merge)
    parts = merge, diameters[gaps], leaves + 1, d.labels, None, d.metric
    return Hclust._trusted(*parts, dc=coefficient(diameters))


@kernel
def _join(gaps: Ints, names: Ints, far_end: Ints, merge: Ints) -> None:
    """Close each gap in turn. Both ends of a run of leaves know its name, and each other."""
    for step in range(len(gaps)):
        gap = gaps[step]
        merge[step, 0], merge[step, 1] = names[gap], names[gap + 1]
        left, right = far_end[gap], far_end[gap + 1]
        far_end[left], far_end[right] = right, left
        names[left] = names[right] = step + 1
