"""W, the spread within clusters, summed in R's order and its `long double`."""

import math
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.long_double.forms import Number, add, to_float, widen, zero_for
from pyhclust._arithmetic.long_double.running import sum_values
from pyhclust._arithmetic.moments import extreme_columns
from pyhclust._distance.dist import dist
from pyhclust._distance.source import Reader, measure_row
from pyhclust._runtime.arrays import Floats, Ints, frozen
from pyhclust._runtime.buffers import padded
from pyhclust._runtime.jit import helper, tight_kernel
from pyhclust._runtime.lanes import WIDTH, load, store
from pyhclust._runtime.routine import pointer
from pyhclust._runtime.threads import STOP, in_blocks, watched

_TERMS_AT_ONCE = 2048
_NANOSECONDS_TO_ADD = 2


class _InHand(NamedTuple):
    """Scratch for one cluster: its `points`, which `reader` sees too, and `packed` as `columns`."""

    reader: Reader
    points: Floats
    columns: Floats
    row: Floats
    terms: Floats


def log_dispersions(x: Floats, partitions: Floats, power: float) -> Floats:
    """The logarithm of W for each row of `partitions`, which holds the label of each row of x."""
    d = dist(x) if power == 1 else dist(x) ** power
    source = d._quickest_source()
    reader, (n, width) = source.blocks(), source.points.shape
    # Otherwise, every term and sum is 0 or far inside the range of pairs.
    zero = zero_for(d._r, is_extreme=power > 2 or extreme_columns(x).any())
    totals, pulse = np.empty(len(partitions)), np.zeros(2, np.int64)

    def add_up(start: int, stop: int) -> None:
        points, columns = np.empty((n, width)), np.zeros((padded(n) // WIDTH, width, WIDTH))
        row, terms = np.zeros(padded(n) + WIDTH), np.empty(_TERMS_AT_ONCE + n + WIDTH)
        hand = _InHand(reader._replace(points=frozen(points[:])), points, columns, row, terms)
        _add_up(reader.points, partitions[start:stop], hand, zero, pulse, totals[start:stop])

    count, cost = len(totals), n * n / 6 * (source.cost + _NANOSECONDS_TO_ADD)
    watched(lambda: in_blocks(add_up, count, cost, ""), pulse, count, cost * count, "")
    return np.array([math.log(half) if half else -math.inf for half in (totals / 2).tolist()])


@tight_kernel
def _add_up(
    points: Floats, partitions: Floats, hand: _InHand, zero: Number, pulse: Ints, totals: Floats
) -> None:
    """Twice W for each partition. Its labels are finite, and take their turns from the lowest."""
    for at in range(len(totals)):
        total, label = zero, -math.inf
        while label < math.inf:
            size, label = _take_cluster(points, partitions[at], label, hand)
            total = add(total, widen(_within(hand, size, zero, pulse), zero))
        totals[at] = to_float(total)


@helper
def _take_cluster(points: Floats, labels: Floats, label: float, hand: _InHand) -> tuple[int, float]:
    """Copy the cluster `label` to `hand`. Returns its size, and the next higher label."""
    size, following = 0, math.inf
    for row in range(len(points)):
        if labels[row] == label:
            for j in range(points.shape[1]):
                hand.points[size, j] = hand.columns[size // WIDTH, j, size % WIDTH] = points[row, j]
            size += 1
        following = min(following, labels[row] if labels[row] > label else math.inf)
    return size, following


@helper
def _within(hand: _InHand, size: int, zero: Number, pulse: Ints) -> float:
    """The sum of the cluster's distances, each divided by its size."""
    total, count = zero, 0
    for point in range(size - 1):
        if pulse[STOP]:
            break
        measure_row(hand.reader, hand.columns, point, point + 1, size, pointer(hand.row, 0))
        for other in range(point + 1, size, WIDTH):
            store(hand.terms, count + other - point - 1, load(hand.row, other) / float(size))
        count += size - point - 1
        if count >= _TERMS_AT_ONCE or point == size - 2:
            total, count = sum_values(hand.terms[:count], total), 0
    return to_float(total)
