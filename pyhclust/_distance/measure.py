"""R's `dist`."""

import math
import warnings
from numbers import Real
from typing import Any

import numpy as np

from pyhclust._distance.dist import Dist
from pyhclust._distance.metrics import METRICS
from pyhclust._distance.source import Source
from pyhclust._inputs.arguments import match_choice, parse_r_version
from pyhclust._inputs.labels import name_of
from pyhclust._inputs.tables import Table, as_table


def dist(
    x: Any,
    method: str = "euclidean",
    diag: bool = False,
    upper: bool = False,
    p: float = 2,
    *,
    r_version: str | None = None,
) -> Dist:
    """The distances between the rows of `x`.

    `method` is "euclidean", "maximum", "manhattan", "canberra", "binary" or "minkowski", whose
    power is `p`. A column with a missing value is left out for that pair, and the sum is scaled up
    to match. `diag` and `upper` only affect printing. `r_version`, such as "4.5", reproduces an
    older R: canberra changed in 3.5, and minkowski in 4.6.

    The result keeps a copy of the points and computes its vector only when asked for it, so
    `hclust(dist(x))` needs no memory for all pairs.

    >>> print(dist([[0, 0], [3, 4], [6, 8]]))
       1  2
    2  5
    3 10  5
    """
    if isinstance(x, Dist):
        raise TypeError("x is a Dist already. For distances between its rows, use as_matrix(x)")
    is_misspelt = isinstance(method, str) and method != "" and "euclidian".startswith(method)
    method = "euclidean" if is_misspelt else match_choice(method, METRICS, "method")
    power = _checked_power(p) if method == "minkowski" else None
    table = as_table(x)
    if method == "binary":
        _warn_of_infinities(table)
    source = Source.of_points(table.values, method, power, parse_r_version(r_version))
    return Dist(source, source.n, table.rows, method, diag=diag, upper=upper, p=power)


def _checked_power(p: object) -> float:
    if not isinstance(p, Real):
        raise TypeError(f"p must be a number, not {p!r}")
    if not 0 < float(p) < math.inf:
        raise ValueError(f"p must be finite and positive, not {p}")
    return float(p)


def _warn_of_infinities(table: Table) -> None:
    has_infinity = np.isinf(table.values).any(axis=0)
    if has_infinity.any():
        compared = np.flatnonzero(has_infinity & ((~np.isnan(table.values)).sum(axis=0) > 1))
        if compared.size:
            column = name_of(table.columns, compared[0])
            warnings.warn(
                f"treating non-finite values as NA, first in column {column}", stacklevel=3
            )
