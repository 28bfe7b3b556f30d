"""`silhouette` of R's cluster package."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.checks import require_summable
from pyhclust._distance.convert import require_dist
from pyhclust._distance.dist import Dist
from pyhclust._distance.source import Block, Reader, measure_block
from pyhclust._inputs.labels import Labels, name_of
from pyhclust._inputs.matching import require_same_order
from pyhclust._inputs.tables import as_table
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import packed, padded
from pyhclust._runtime.jit import tight_kernel
from pyhclust._runtime.lanes import WIDTH, load, store
from pyhclust._runtime.routine import pointer
from pyhclust._runtime.threads import in_blocks

_TILE_ROWS = _BAND = 128
_LARGEST_SUM = 1e307


def silhouette(clusters: Any, d: Dist) -> pd.DataFrame:
    """Each observation's `cluster`, the nearest other (`neighbor`), and its `sil_width`.

    `clusters` has a whole number for each observation of `d`, in the same order. Distances from
    `dist` that would not fit in memory are measured on the way, and never stored.

    >>> from pyhclust import dist
    >>> silhouette([1, 1, 2], dist([0, 1, 5]))
       cluster  neighbor  sil_width
    0        1         2       0.80
    1        1         2       0.75
    2        2         1       0.00
    """
    require_dist(d)
    given, labels = _checked_clusters(clusters, d)
    numbers, codes, sizes = np.unique(given, return_inverse=True, return_counts=True)
    if not 1 < len(numbers) < d.n:
        raise ValueError(f"silhouette needs 2 to n - 1 clusters, not {len(numbers)} for n = {d.n}")
    source, neighbor, width = d._quickest_source(), np.empty(d.n, np.int64), np.empty(d.n)
    reader, points = source.blocks(), packed(source.points)

    def measure(start: int, stop: int) -> None:
        for first in range(start * WIDTH, stop * WIDTH, _BAND):
            band = slice(first, min(first + _BAND, stop * WIDTH, d.n))
            sums = np.zeros((len(numbers), padded(band.stop - first)))
            tile = np.zeros((_TILE_ROWS, _BAND))
            _sum_by_cluster(reader, points, codes, first, band.stop, tile, sums)
            if not np.abs(sums[:, : band.stop - first]).max() < _LARGEST_SUM:
                require_summable(d)
            _widths(sums, sizes, codes[band], neighbor[band], width[band])

    in_blocks(measure, padded(d.n) // WIDTH, WIDTH * d.n * (source.cost + 0.2), "silhouette")
    columns = {"cluster": given, "neighbor": numbers[neighbor], "sil_width": width}
    return pd.DataFrame(columns, labels, copy=False)


def _checked_clusters(clusters: Any, d: Dist) -> tuple[Ints, Labels]:
    require_same_order(clusters, "clusters", d.labels, "d.labels")
    table = as_table(clusters, "clusters")
    if table.values.shape != (d.n, 1):
        shape = len(table.values) if table.is_vector else table.values.shape
        raise ValueError(f"clusters must be a vector of {d.n} values, not {shape}")
    values, labels = table.values[:, 0], table.rows if d.labels is None else d.labels.copy()
    is_whole = (values == np.trunc(values)) & (np.abs(values) < 2**53)
    if not is_whole.all():
        row = int(np.argmin(is_whole))
        raise ValueError(
            f"clusters must hold whole numbers, but observation {name_of(labels, row)} has "
            f"{values[row]}"
        )
    return values.astype(np.int64), labels


@tight_kernel
def _sum_by_cluster(
    reader: Reader, points: Floats, codes: Ints, first: int, stop: int, tile: Floats, sums: Floats
) -> None:
    """For the observations `first` to `stop`, add up the distances to each cluster in order."""
    for top in range(0, len(codes), _TILE_ROWS):
        rows = min(_TILE_ROWS, len(codes) - top)
        measure_block(reader, points, Block(top, top + rows, first, stop), pointer(tile, 0), _BAND)
        for row in range(rows):
            if first <= top + row < stop:
                tile[row, top + row - first] = 0.0
            for at in range(0, stop - first, WIDTH):
                cell = codes[top + row] * sums.shape[1] + at
                store(sums, cell, load(sums, cell) + load(tile, row * _BAND + at))


@tight_kernel
def _widths(sums: Floats, sizes: Ints, codes: Ints, neighbor: Ints, width: Floats) -> None:
    for i in range(len(codes)):
        own, outside = codes[i], math.inf
        for cluster in range(len(sizes)):
            if cluster != own and sums[cluster, i] / sizes[cluster] < outside:
                neighbor[i], outside = cluster, sums[cluster, i] / sizes[cluster]
        inside = sums[own, i] / (sizes[own] - 1)
        is_neutral = sizes[own] == 1 or inside == outside
        width[i] = 0.0 if is_neutral else (outside - inside) / max(inside, outside)
