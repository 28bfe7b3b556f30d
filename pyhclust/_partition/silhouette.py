"""`silhouette` of R's cluster package."""

from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.convert import require_dist
from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import Labels, name_of
from pyhclust._inputs.matching import require_same_order
from pyhclust._inputs.tables import as_table
from pyhclust._partition.pam.result import Pam
from pyhclust._partition.surroundings import surroundings
from pyhclust._runtime.arrays import Ints


def silhouette(clusters: Any, d: Dist | None = None) -> pd.DataFrame:
    """Each observation's `cluster`, the nearest other (`neighbor`), and its `sil_width`.

    `clusters` has a whole number for each observation of `d`, in the same order. Distances from
    `dist` that would not fit in memory are measured on the way, and never stored. The result of
    `pam` needs no `d`: as in R, it gives its own widths, sorted by cluster and width.

    >>> from pyhclust import dist
    >>> silhouette([1, 1, 2], dist([0, 1, 5]))
       cluster  neighbor  sil_width
    0        1         2       0.80
    1        1         2       0.75
    2        2         1       0.00
    """
    if isinstance(clusters, Pam):
        if clusters.silinfo is None:
            raise ValueError("silhouette needs 2 or more clusters, but pam was given k = 1")
        return pd.DataFrame(clusters.silinfo.widths, copy=True)
    d = require_dist(d)
    given, labels = _checked_clusters(clusters, d)
    numbers, codes, sizes = np.unique(given, return_inverse=True, return_counts=True)
    if not 1 < len(numbers) < d.n:
        raise ValueError(f"silhouette needs 2 to n - 1 clusters, not {len(numbers)} for n = {d.n}")
    inside, outside, neighbor, _ = surroundings(d, codes, sizes, "silhouette")
    with np.errstate(all="ignore"):
        width = (outside - inside) / np.where(outside > inside, outside, inside)
    width[(sizes[codes] == 1) | (inside == outside)] = 0.0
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
