"""Refuse distances that are missing or too large, and name the rows at fault."""

import math
import sys

import numpy as np

from pyhclust._distance.dist import Dist
from pyhclust._distance.source import Source
from pyhclust._distance.tabulate import first_pair_beyond, row_of
from pyhclust._inputs.labels import Labels, name_of


def require_below(source: Source, labels: Labels, bound: float, needed: str) -> None:
    """Raise unless every distance is below `bound` in size. `needed` says who needs that."""
    fault = None if source.is_tame else first_pair_beyond(source, bound)
    if fault is None:
        return
    first, second, value = fault
    pair = f"the distance between rows {name_of(labels, first)} and {name_of(labels, second)}"
    if not math.isnan(value):
        raise ValueError(
            f"{pair} is {value:g}, but {needed}. Look for infinite values, or scale the data down"
        )
    for row in (first, second) if source.n > 2 else ():
        if np.isnan(np.delete(row_of(source, row), row)).all():
            raise ValueError(
                f"every distance from row {name_of(labels, row)} is missing (NA), as when no "
                "column has a value for it, or it is constant and so has no correlations. "
                "Drop that row"
            )
    raise ValueError(
        f"{pair} is missing (NA), as when two rows have no column in common. "
        "Drop one of them, or fill in its missing values"
    )


def require_summable(d: Dist) -> None:
    """Raise unless every sum along a row of `d` is sure to be finite."""
    bound = sys.float_info.max / (4 * d.n)
    require_below(d._source, d.labels, bound, "that is too large to add up")
