"""`agnes` of R's cluster package."""

from typing import Any

import numpy as np

from pyhclust._distance.checks import require_below
from pyhclust._distance.dissimilarity import dissimilarity_of
from pyhclust._inputs.arguments import match_choice
from pyhclust._inputs.labels import name_of
from pyhclust._inputs.tables import as_vector
from pyhclust._linkage.encoding import encode
from pyhclust._linkage.methods import AGNES_LINKAGES, Coefficients, Linkage
from pyhclust._linkage.plan import merge_all
from pyhclust._tree.agglomerate import MOST_OBSERVATIONS, TOO_FAR
from pyhclust._tree.coefficient import coefficient
from pyhclust._tree.tree import Hclust

_LOWEST = -10  # Below this, R may find no pair to merge, and returns nonsense.


def agnes(
    x: Any,
    diss: bool | None = None,
    *,
    metric: str = "euclidean",
    stand: bool = False,
    method: str = "average",
    par_method: Any = None,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    trace_lev: int = 0,
) -> Hclust:
    """The tree of `as.hclust(cluster::agnes(x))`, made by merging a table's rows or a `Dist`.

    It rounds and breaks ties otherwise than `hclust`. Its `ac` is the agglomerative coefficient.

    - `diss`: `True` takes a square matrix or a vector for distances, as `as_dist` does.
    - `metric`: for a table, "euclidean" or "manhattan". Values may be missing.
    - `stand`: first centre each column, and divide it by its mean absolute deviation.
    - `method`: "average", "single", "complete", "ward", "weighted", "flexible" or "gaverage".
    - `par_method`: for the last two, the coefficients of Lance and Williams: alpha 1, alpha 2, beta
      and perhaps gamma. A single number is alpha for "flexible", and beta for "gaverage".
    - `keep_diss`, `keep_data` and `trace_lev` have no effect.

    >>> tree = agnes([0, 1, 2, 3, 7])
    >>> tree.merge.tolist(), round(tree.ac, 7)
    ([[-3, -4], [-1, -2], [2, 1], [3, -5]], 0.6545455)
    """
    linkage = _linkage(method, par_method)
    d = dissimilarity_of(x, diss, metric, stand)
    if not 2 <= d.n <= MOST_OBSERVATIONS:
        raise ValueError(
            f"agnes needs at least 2 observations and at most {MOST_OBSERVATIONS:,}, not {d.n:,}"
        )
    source = d._quickest_source()
    require_below(source, d, TOO_FAR, f"agnes needs finite distances below {TOO_FAR:g}")

    slots, height = merge_all(source, linkage, d._r.fusion, np.ones(d.n))
    if not np.abs(height).max() < TOO_FAR:
        raise ValueError(
            f"the distances between clusters overflow or are undefined under {linkage.name!r}, "
            "where R's agnes returns nonsense. Scale the data down, or look for negative distances"
        )
    if height.min() < _LOWEST:
        first, second = (name_of(d.labels, slot) for slot in slots[height.argmin()])
        raise ValueError(
            f"the clusters of rows {first} and {second} are {height.min():g} apart, and below "
            f"{_LOWEST} R's agnes is unreliable. Shift the distances up, or check par_method"
        )
    merge, order = encode(slots, by_slot=True)
    # A cluster's lowest observation is its leftmost, so each step joins just before its second.
    before = np.empty(d.n)
    before[slots[:, 1]] = height
    between = before[order[1:] - 1]
    parts = merge, np.sort(between, kind="stable"), order, d.labels, linkage.name, d.metric
    return Hclust._trusted(*parts, ac=coefficient(between))


def _linkage(method: str, par_method: Any) -> Linkage:
    linkage = AGNES_LINKAGES[match_choice(method, list(AGNES_LINKAGES), "method")]
    if linkage.from_one_number is None:
        return linkage
    if par_method is None:
        if linkage.coefficients is None:
            raise ValueError(f"method {linkage.name!r} needs par_method, such as 0.625")
        return linkage
    numbers = as_vector(par_method, "par_method").tolist()
    if len(numbers) not in (1, 3, 4) or not np.isfinite(numbers).all():
        raise ValueError(f"par_method must be 1, 3 or 4 finite numbers, not {numbers}")
    expand = linkage.from_one_number if len(numbers) == 1 else Coefficients
    return linkage.with_coefficients(expand(*numbers))
