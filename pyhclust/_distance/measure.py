"""R's `dist`."""

from typing import Any

import numpy as np

from pyhclust._distance.condensed import pair_count
from pyhclust._distance.dist import Dist
from pyhclust._distance.metrics import METRICS, fill
from pyhclust._inputs.arguments import match_choice, parse_r_version
from pyhclust._inputs.tables import as_table


def dist(
    x: Any,
    method: str = "euclidean",
    diag: bool = False,
    upper: bool = False,
    p: float = 2,
    *,
    r_version: str | None = None,
) -> Dist:
    table = as_table(x)
    method = match_choice("euclidean" if method == "euclidian" else method, METRICS, "method")
    version = parse_r_version(r_version)
    n = len(table.values)
    out = np.empty(pair_count(n))
    values = np.array(table.values, order="C")
    fill(values, METRICS.index(method), float(p), version < (3, 5), version >= (4, 6), out)
    p_used = float(p) if method == "minkowski" else None
    return Dist(out, n, table.rows, method, diag=diag, upper=upper, p=p_used)
