"""The six metrics of R's `dist`."""

import math
import sys
from dataclasses import replace

from pyhclust._arithmetic.instructions import multiply_add
from pyhclust._arithmetic.power import power
from pyhclust._arithmetic.wide_pow import library_root
from pyhclust._distance.metrics.metric import Given, Metric, Totals
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import Lanes, Mask, bits, where

_SMALLEST_NORMAL = sys.float_info.min


@inline
def _rescaled(total: Lanes, used: Lanes, given: Given) -> Lanes:
    """Make up for skipped columns. Dividing is slow, and by 1 it changes nothing."""
    return total / (used / given.width) if given.skips and bits(used < given.width) else total


@inline
def _add_square(total: Lanes, x: float, y: Lanes, column: int, given: Given) -> Lanes:
    return multiply_add(x - y, x - y, total, given.r.fusion)


@inline
def _add_gap(total: Lanes, x: float, y: Lanes, column: int, given: Given) -> Lanes:
    return total + abs(x - y)


EUCLIDEAN = Metric(
    "euclidean",
    _add_square,
    _rescaled,
    is_rooted=True,
    cost=0.04,
    counts_all_finite=True,
    is_tame=True,
    grows_with_gaps=True,
)
MANHATTAN = replace(EUCLIDEAN, name="manhattan", add=_add_gap, is_rooted=False)


@inline
def _widest_gap(total: Lanes, x: float, y: Lanes, column: int, given: Given) -> Lanes:
    return max(total, abs(x - y))


@inline
def _unchanged(total: Lanes, used: Lanes, given: Given) -> Lanes:
    return total


MAXIMUM = replace(MANHATTAN, name="maximum", add=_widest_gap, finish=_unchanged)


@inline
def _size(x: float, y: Lanes, given: Given) -> Lanes:
    return abs(x) + abs(y) if given.r.canberra_adds_sizes else abs(x + y)


@inline
def _add_relative_gap(total: Lanes, x: float, y: Lanes, column: int, given: Given) -> Lanes:
    gap, size = abs(x - y), _size(x, y, given)
    return total + where(gap == size, 1.0, gap / size)  # Inf / Inf counts 1.


@inline
def _has_relative_gap(x: float, y: Lanes, column: int, given: Given) -> Mask:
    gap, size = abs(x - y), _size(x, y, given)
    is_large = where(size > gap, size, gap) > _SMALLEST_NORMAL  # False if the gap is NaN.
    return is_large if given.r.canberra_adds_sizes else is_large & (size == size)


CANBERRA = Metric("canberra", _add_relative_gap, _rescaled, _has_relative_gap)


@inline
def _count_presences(totals: Totals, x: float, y: Lanes, column: int, given: Given) -> Totals:
    in_one, in_either = totals
    return (
        in_one + where((x != 0.0) ^ (y != 0.0), 1.0, 0.0),
        where((x != 0.0) | (y != 0.0), in_either + 1.0, in_either),
    )


@inline
def _share_in_one(totals: Totals, used: Lanes, given: Given) -> Lanes:
    return totals[0] / max(totals[1], 1.0)


@inline
def _are_finite(x: float, y: Lanes, column: int, given: Given) -> Mask:
    return (abs(x) < math.inf) & (abs(y) < math.inf)


BINARY = Metric(
    "binary",
    _count_presences,
    _share_in_one,
    _are_finite,
    start=(0.0, 0.0),
    counts_all_finite=True,
    is_tame=True,
)


@inline
def _add_power(total: Lanes, x: float, y: Lanes, column: int, given: Given) -> Lanes:
    return total + power(abs(x - y), given.parameters[0], given.r)


@inline
def _add_unfused_square(total: Lanes, x: float, y: Lanes, column: int, given: Given) -> Lanes:
    return total + (x - y) * (x - y)


@inline
def _pth_root(total: Lanes, used: Lanes, given: Given) -> Lanes:
    return power(_rescaled(total, used, given), 1 / given.parameters[0], given.r)


@inline
def _square_root(total: Lanes, used: Lanes, given: Given) -> Lanes:
    return library_root(_rescaled(total, used, given))


MINKOWSKI = Metric("minkowski", _add_power, _pth_root, cost=5.0, counts_all_finite=True)
_MINKOWSKI_2 = Metric(
    "minkowski_2",
    _add_unfused_square,
    _square_root,
    cost=0.04,
    counts_all_finite=True,
    is_tame=True,
)
METRICS = {each.name: each for each in (EUCLIDEAN, MAXIMUM, MANHATTAN, CANBERRA, BINARY, MINKOWSKI)}


def minkowski_for(p: float) -> Metric:
    """The same bits as `MINKOWSKI`, with what can be saved or promised for this power."""
    if p == 1:
        return MANHATTAN
    if p == 2:
        return _MINKOWSKI_2
    return replace(MINKOWSKI, is_tame=0.5 <= p <= 8)
