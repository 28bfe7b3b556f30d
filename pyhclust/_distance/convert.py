"""Between `Dist` and matrices."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.dist import Dist
from pyhclust._inputs.tables import as_table


def as_dist(m: Any, diag: bool = False, upper: bool = False) -> Dist:
    if isinstance(m, Dist):
        return m
    table = as_table(m, "m")
    if table.is_vector:
        return Dist(table.values[:, 0].copy(), (1 + math.isqrt(1 + 8 * table.values.size)) // 2)
    n = len(table.values)
    labels = table.columns if table.rows is None else table.rows
    return Dist(table.values.T[np.triu_indices(n, 1)], n, labels, diag=diag, upper=upper)


def as_matrix(d: Dist) -> Any:
    square = np.zeros((d.n, d.n))
    square[np.triu_indices(d.n, 1)] = square.T[np.triu_indices(d.n, 1)] = np.asarray(d)
    return square if d.labels is None else pd.DataFrame(square, d.labels, d.labels)
