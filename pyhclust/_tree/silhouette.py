"""`silhouette` of R's cluster package."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.condensed import row_start
from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import Labels, name_of
from pyhclust._inputs.tables import as_table
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import helper, kernel
from pyhclust._runtime.threads import in_blocks
from pyhclust._tree.summable import summable

_BAND = 256
_STREAMS = 8


def silhouette(clusters: Any, d: Dist) -> pd.DataFrame:
    """Each observation's `cluster`, the nearest other (`neighbor`), and its `sil_width`.

    `clusters` has a whole number for each observation of `d`, in the same order.

    >>> from pyhclust import dist
    >>> silhouette([1, 1, 2], dist([0, 1, 5]))
       cluster  neighbor  sil_width
    0        1         2       0.80
    1        1         2       0.75
    2        2         1       0.00
    """
    if not isinstance(d, Dist):
        raise TypeError(f"d must be a Dist, not {type(d).__name__}. Make one with dist or as_dist")
    given, labels = _checked_clusters(clusters, d)
    numbers, codes, sizes = np.unique(given, return_inverse=True, return_counts=True)
    if not 1 < len(numbers) < d.n:
        raise ValueError(f"silhouette needs 2 to n - 1 clusters, not {len(numbers)} for n = {d.n}")
    vector, neighbor, width = summable(d), np.empty(d.n, np.int64), np.empty(d.n)

    def measure(start: int, stop: int) -> None:
        for first in range(start, stop, _BAND):
            band = slice(first, min(first + _BAND, stop))
            sums = np.zeros((len(numbers), band.stop - first))
            _sum_by_cluster(vector, codes, first, sums)
            _widths(sums, sizes, codes[band], neighbor[band], width[band])

    in_blocks(measure, d.n, d.n / 2, "silhouette")
    columns = {"cluster": given, "neighbor": numbers[neighbor], "sil_width": width}
    return pd.DataFrame(columns, labels, copy=False)


def _checked_clusters(clusters: Any, d: Dist) -> tuple[Ints, Labels]:
    table = as_table(clusters, "clusters")
    if table.values.shape != (d.n, 1):
        shape = len(table.values) if table.is_vector else table.values.shape
        raise ValueError(f"clusters must be a vector of {d.n} values, not {shape}")
    values, labels = table.values[:, 0], table.rows if d.labels is None else d.labels
    is_whole = (values == np.trunc(values)) & (np.abs(values) < 2**53)
    if not is_whole.all():
        row = int(np.argmin(is_whole))
        raise ValueError(
            f"clusters must hold whole numbers, but observation {name_of(labels, row)} has "
            f"{values[row]}"
        )
    return values.astype(np.int64), labels


@kernel
def _sum_by_cluster(d: Floats, codes: Ints, first: int, sums: Floats) -> None:
    """For a band of observations from `first`, add up the distances to each cluster in order."""
    n, count = len(codes), sums.shape[1]
    for other in range(first + count):  # Distances to earlier observations lie side by side.
        skipped = max(0, other + 1 - first)
        source = d[row_start(n, other) + first + skipped - other - 1 :]
        target = sums[codes[other], skipped:]
        for i in range(count - skipped):
            target[i] += source[i]
    for start in range(0, count, _STREAMS):
        _add_later(d, codes, first, start, min(_STREAMS, count - start), sums)


@helper
def _add_later(d: Floats, codes: Ints, first: int, start: int, count: int, sums: Floats) -> None:
    """Read a few rows side by side, so that no sum waits for its previous term."""
    n, top = len(codes), first + start
    for other in range(top + 1, n):
        code, at = np.uint64(codes[other]), row_start(n, top) + other - top - 1
        for i in range(min(count, other - top)):
            sums[code, np.uint64(start + i)] += d[np.uint64(at)]
            at += n - top - i - 2


@kernel
def _widths(sums: Floats, sizes: Ints, codes: Ints, neighbor: Ints, width: Floats) -> None:
    for i in range(len(codes)):
        own, outside = codes[i], math.inf
        for cluster in range(len(sizes)):
            if cluster != own and sums[cluster, i] / sizes[cluster] < outside:
                neighbor[i], outside = cluster, sums[cluster, i] / sizes[cluster]
        inside = sums[own, i] / (sizes[own] - 1)
        is_neutral = sizes[own] == 1 or inside == outside
        width[i] = 0.0 if is_neutral else (outside - inside) / max(inside, outside)
