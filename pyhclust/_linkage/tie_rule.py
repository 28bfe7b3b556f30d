"""Which of several equally near clusters R takes.

A cluster lives in the slot of its lowest observation, and remembers a nearest neighbour among the
slots after it. The lowest slot with the smallest remembered distance merges next. A scan takes the
first of equals, but R does not always scan again when another becomes equal.
"""

import math

from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import helper, inline
from pyhclust._runtime.lanes import WIDTH, Lanes, Mask, lane_numbers, like, load, smallest, where
from pyhclust._runtime.routine import Pointer

GONE = math.inf  # The rank of a slot that holds no cluster.


@inline
def must_scan(nearest: Lanes, gap: Lanes, kept: int, absorbed: int, merged: Lanes) -> Mask:
    """Whether a slot scans again when `absorbed` joins `kept`, which is then `merged` away."""
    return (nearest == kept) | (nearest == absorbed) | (merged < gap)


@helper
def scan(row: Pointer, rank: Floats, below: float, start: int, stop: int) -> tuple[float, int]:
    """The least cell of `row` among those whose `rank` is `below`, and where it first stands.

    Whole lanes are read, so `rank` must also rule out the cells around `start` and `stop`. With
    no finite cell to choose from, the result is infinity and 0.
    """
    least = like(lane_numbers(), math.inf)
    place = like(least, 0.0)
    for at in range(start - start % WIDTH, stop, WIDTH):
        cells = where(load(rank, at) < below, load(row, at), math.inf)
        place = where(cells < least, float(at), place)
        least = min(least, cells)
    gap = smallest(least)
    return gap, int(smallest(where(least == gap, place + lane_numbers(), math.inf)))
