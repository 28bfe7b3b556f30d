"""Which of several equally near clusters R takes. A cluster lives in the slot of its lowest point.

`FIRST` is the rule of `hclust`. Each slot remembers a nearest neighbour among the slots after it,
and the lowest slot with the smallest remembered distance merges next. A scan takes the first of
equals, but R does not always scan again when another becomes equal.

`LAST` is that of `agnes`, which remembers nothing. Of the nearest pairs it takes the one whose
lower slot is highest, and then whose higher slot is.
"""

import math
from typing import TypeAlias

from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import helper, inline
from pyhclust._runtime.lanes import WIDTH, Lanes, Mask, lane_numbers, like, load, smallest, where
from pyhclust._runtime.routine import Pointer

TieRule: TypeAlias = int  # The preferred slot is the least, once multiplied by this.
FIRST, LAST = 1, -1

GONE = math.inf  # The rank of a slot that holds no cluster.


@inline
def must_scan(nearest: Lanes, gap: Lanes, kept: int, absorbed: int, merged: Lanes) -> Mask:
    """Whether a slot scans again when `absorbed` joins `kept`, which is then `merged` away."""
    return (nearest == kept) | (nearest == absorbed) | (merged < gap)


@helper
def scan(
    row: Pointer, rank: Floats, below: float, start: int, stop: int, rule: TieRule
) -> tuple[float, int]:
    """The least cell of `row` among those whose `rank` is `below`, and its first or last place.

    Whole lanes are read, so `rank` must also rule out the cells around `start` and `stop`. With
    no finite cell to choose from, the result is infinity and 0.
    """
    if rule == FIRST:  # A constant direction makes each loop faster.
        return _scan_one_way(row, rank, below, start, stop, FIRST)
    return _scan_one_way(row, rank, below, start, stop, LAST)


@inline
def _scan_one_way(
    row: Pointer, rank: Floats, below: float, start: int, stop: int, rule: TieRule
) -> tuple[float, int]:
    least = like(lane_numbers(), math.inf)
    place = like(least, 0.0)
    at = (start if rule == FIRST else stop - 1) // WIDTH * WIDTH
    for _ in range(start // WIDTH, (stop + WIDTH - 1) // WIDTH):
        cells = where(load(rank, at) < below, load(row, at), math.inf)
        place = where(cells < least, float(at), place)
        least = min(least, cells)
        at += rule * WIDTH
    gap = smallest(least)
    preferred = smallest(where(least == gap, (place + lane_numbers()) * rule, math.inf))
    return gap, int(abs(preferred)) if gap < math.inf else 0
