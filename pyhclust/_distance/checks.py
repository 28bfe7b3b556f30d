"""The check of the methods that add distances up."""

import math
import sys

from pyhclust._distance.dist import Dist
from pyhclust._distance.tabulate import first_pair_beyond
from pyhclust._inputs.labels import name_of


def require_summable(d: Dist) -> None:
    """Raise unless every sum along a row of `d` is sure to be finite."""
    source = d._source
    fault = None if source.is_tame else first_pair_beyond(source, sys.float_info.max / (4 * d.n))
    if fault is not None:
        first, second, value = fault
        raise ValueError(
            f"the distance between rows {name_of(d.labels, first)} and "
            f"{name_of(d.labels, second)} is "
            + ("missing" if math.isnan(value) else f"{value:g}, which is too large to add up")
        )
