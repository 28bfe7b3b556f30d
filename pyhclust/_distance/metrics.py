"""The six metrics.

A metric is a term for one column, a way to gather terms and a last step. Terms are gathered from
left to right, as in R, and one that is NaN skips its column. The same code measures one pair, or
one observation against sixteen others at once.
"""

import math
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from pyhclust._arithmetic.power import power
from pyhclust._inputs.arguments import RVersion
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import Lanes, like, where
from pyhclust._runtime.routine import Pointer, variant

METRICS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
_SMALLEST_NORMAL = sys.float_info.min


@inline
def _gap(x: float, y: Lanes, p: float) -> Lanes:
    return abs(x - y)


@inline
def _squared_gap(x: float, y: Lanes, p: float) -> Lanes:
    return (x - y) * (x - y)


@inline
def _powered_gap(x: float, y: Lanes, p: float) -> Lanes:
    return power(abs(x - y), p, True)


@inline
def _powered_gap_before_4_6(x: float, y: Lanes, p: float) -> Lanes:
    return power(abs(x - y), p, False)


@inline
def _relative(gap: Lanes, size: Lanes) -> Lanes:
    ratio = where(gap == size, 1.0, gap / size)  # Inf / Inf counts 1.
    return where((gap > _SMALLEST_NORMAL) | (size > _SMALLEST_NORMAL), ratio, math.nan)


@inline
def _relative_gap(x: float, y: Lanes, p: float) -> Lanes:
    return _relative(abs(x - y), abs(x) + abs(y))


@inline
def _relative_gap_before_3_5(x: float, y: Lanes, p: float) -> Lanes:
    return _relative(abs(x - y), abs(x + y))


@inline
def _mismatch(x: float, y: Lanes, p: float) -> Lanes:
    both_finite = (abs(x) < math.inf) & (abs(y) < math.inf)
    return where(both_finite, where((x != 0.0) ^ (y != 0.0), 1.0, 0.0), math.nan)


@inline
def _sum(total: Lanes, term: Lanes) -> Lanes:
    return total + term


@inline
def _largest(total: Lanes, term: Lanes) -> Lanes:
    return max(total, term)


# A last step takes the total, the share of columns that counted, how many of those had a value
# other than zero, and Minkowski's p.


@inline
def _unchanged(total: Lanes, share: Lanes, present: Lanes, p: float) -> Lanes:
    return total


@inline
def _rescaled(total: Lanes, share: Lanes, present: Lanes, p: float) -> Lanes:
    return total / share


@inline
def _share_of_present(total: Lanes, share: Lanes, present: Lanes, p: float) -> Lanes:
    return total / max(present, 1.0)


@inline
def _pth_root(total: Lanes, share: Lanes, present: Lanes, p: float) -> Lanes:
    return power(total / share, 1 / p, True)


@inline
def _pth_root_before_4_6(total: Lanes, share: Lanes, present: Lanes, p: float) -> Lanes:
    return power(total / share, 1 / p, False)


class Metric(NamedTuple):
    term: Callable[[float, Lanes, float], Lanes]
    gather: Callable[[Lanes, Lanes], Lanes]
    finish: Callable[[Lanes, Lanes, Lanes, float], Lanes]
    skips: bool  # Whether a term may be NaN. Counting columns doubles the time.

    @property
    def cost(self) -> float:
        """Rough nanoseconds for one column."""
        calls_pow = self.term in (_powered_gap, _powered_gap_before_4_6)
        return 5.0 if calls_pow else 0.1 if self.skips or self.term is _mismatch else 0.04

    @property
    def name(self) -> str:
        return "".join(part.__name__ for part in (self.term, self.gather, self.finish)) + str(
            self.skips
        )


def metric_named(method: str, p: float | None, version: RVersion, all_finite: bool) -> Metric:
    """The Euclidean metric lacks its root, which a `Source` takes or puts off."""
    skips = not all_finite
    if method == "canberra":
        term = _relative_gap if version >= (3, 5) else _relative_gap_before_3_5
        return Metric(term, _sum, _rescaled, skips=True)
    if p == 1:
        return Metric(_gap, _sum, _rescaled, skips)
    if p == 2:
        return Metric(_squared_gap, _sum, _pth_root, skips)
    if method == "minkowski" and version < (4, 6):
        return Metric(_powered_gap_before_4_6, _sum, _pth_root_before_4_6, skips)
    return {
        "euclidean": Metric(_squared_gap, _sum, _rescaled, skips),
        "maximum": Metric(_gap, _largest, _unchanged, skips),
        "manhattan": Metric(_gap, _sum, _rescaled, skips),
        "binary": Metric(_mismatch, _sum, _share_of_present, skips),
        "minkowski": Metric(_powered_gap, _sum, _pth_root, skips),
    }[method]


def measurer(metric: Metric, read: Callable[[Pointer, int], Lanes]) -> Any:
    """A function for the distance from `x` to `y`, whose columns `read(y, column)` gives."""
    term, gather, finish, skips = metric

    @inline
    @variant(metric.name + read.__name__)
    def measure(x: Pointer, y: Pointer, width: int, table: Pointer) -> Lanes:
        p = table[0]
        total = used = present = like(read(y, 0), 0.0)
        for column in range(width):
            value = read(y, column)
            addend = term(x[column], value, p)
            counts = (addend == addend) | (not skips)
            total = where(counts, gather(total, addend), total)
            used = where(counts, used + 1.0, used)
            present = where(counts & ((x[column] != 0.0) | (value != 0.0)), present + 1.0, present)
        share = used / width if skips else like(total, 1.0)
        return where(share > 0.0, finish(total, share, present, p), math.nan)

    return measure
