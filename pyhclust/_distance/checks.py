"""Refuse distances that are missing or too large, and name the rows at fault."""

import math
import sys

import numpy as np

from pyhclust._distance.dist import Dist
from pyhclust._distance.source import Source
from pyhclust._distance.tabulate import first_pair_beyond, row_of
from pyhclust._inputs.labels import name_of


def require_below(source: Source, d: Dist, bound: float, needed: str) -> None:
    """Raise unless every distance is below `bound` in size. `needed` says who needs that.

    `source` gives the distances of `d`, or their squares.
    """
    fault = None if source.is_tame else first_pair_beyond(source, bound)
    if fault is None:
        return
    first, second, value = fault
    if math.isnan(value):
        raise ValueError(why_missing(d, first, second))
    raise ValueError(
        f"{distance_between(d, first, second)} is {value:g}, but {needed}. "
        "Look for infinite values, or scale the data down"
    )


def distance_between(d: Dist, first: int, second: int) -> str:
    return f"the distance between rows {name_of(d.labels, first)} and {name_of(d.labels, second)}"


def why_missing(d: Dist, first: int, second: int) -> str:
    """A message that names the row to blame for this pair's missing distance, and a remedy."""
    source, pair = d._source, distance_between(d, first, second)
    for row in first, second:
        values = source.values[row][~np.isnan(source.values[row])]
        if values.size and not values.any() and _misses_itself(source, row):
            return (
                f"{pair} is missing (NA), since row {name_of(d.labels, row)} is empty: it has "
                "only zeros. Drop the empty rows"
            )
    for row in (first, second) if source.n > 2 else ():
        if np.isnan(np.delete(row_of(source, row), row)).all():
            return (
                f"every distance from row {name_of(d.labels, row)} is missing (NA), as when no "
                "column has a value for it, or it is constant and so has no correlations. "
                "Drop that row"
            )
    return (
        f"{pair} is missing (NA), as when two rows have no column in common. "
        "Drop one of them, or fill in its missing values"
    )


def _misses_itself(source: Source, row: int) -> bool:
    """Whether a row's distance to itself is missing, as where a metric divides by its sum of 0."""
    return bool(np.isnan(row_of(source, row)[row]))


def require_summable(d: Dist) -> None:
    """Raise unless every sum along a row of `d` is sure to be finite."""
    bound = sys.float_info.max / (4 * d.n)
    require_below(d._source, d, bound, "that is too large to add up")
