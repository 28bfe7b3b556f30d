"""What both linkages share."""

from dataclasses import replace

import numpy as np

from pyhclust._distance.source import Source
from pyhclust._linkage.methods import Linkage
from pyhclust._linkage.spatial.boxes import UnsuitedError
from pyhclust._linkage.spatial.complete import merge_farthest
from pyhclust._linkage.spatial.repeats import merge_repeats
from pyhclust._linkage.spatial.single import merge_nearest
from pyhclust._runtime.arrays import Floats, Ints


def merge_spatially(source: Source, linkage: Linkage) -> tuple[Ints, Floats] | None:
    """`None` if it must be left to a route that measures every pair.

    So it must if a distance underflows to 0, since that merge belongs among those of the repeats.
    """
    firsts, repeats = merge_repeats(source.points, linkage.tie_rule)
    if len(firsts) == 1:
        return repeats, np.zeros(len(repeats))
    distinct = replace(source, points=source.points.take(firsts, axis=0))
    merge = merge_nearest if linkage.is_minimum else merge_farthest
    try:
        slots, height = merge(distinct, linkage.tie_rule)
    except UnsuitedError:
        return None
    return np.concatenate([repeats, firsts[slots]]), np.append(np.zeros(len(repeats)), height)
