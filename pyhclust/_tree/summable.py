"""Distances for the methods that add them up."""

import sys

import numpy as np

from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import name_of
from pyhclust._runtime.arrays import Floats


def summable(d: Dist) -> Floats:
    """The vector of `d`, checked so that no sum along a row can be missing or overflow."""
    vector, limit = np.asarray(d), sys.float_info.max / (4 * d.n)
    if -limit < vector.min() <= vector.max() < limit:
        return vector
    position = int(np.argmin((-limit < vector) & (vector < limit)))
    row_ends = np.arange(d.n - 1, 0, -1).cumsum()
    row = int(np.searchsorted(row_ends, position, side="right"))
    value, other = vector[position], d.n - int(row_ends[row] - position)
    raise ValueError(
        f"the distance between observations {name_of(d.labels, row)} and "
        f"{name_of(d.labels, other)} is "
        + ("missing" if np.isnan(value) else f"{value}, which is too large to add up")
    )
