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
from pyhclust._runtime.buffers import aligned, padded
from pyhclust._runtime.jit import helper, kernel
from pyhclust._runtime.lanes import WIDTH, load, store
from pyhclust._runtime.routine import pointer
from pyhclust._runtime.threads import STOP, in_blocks, watched

_TERMS_AT_ONCE = 2048
_NANOSECONDS_TO_ADD = 2


class _Room(NamedTuple):
    points: Floats  # Those of one cluster, which the `Reader` sees too,
    columns: Floats  # and the same, `packed`.
    row: Floats
    terms: Floats


def log_dispersions(x: Floats, partitions: Floats, power: float) -> Floats:
    """The logarithm of W for each row of `partitions`, which holds the label of each row of x."""
    d = dist(x) if power == 1 else dist(x) ** power
    source, n = d._quickest_source(), len(x)
    # Without extreme values, every term and sum is 0 or far inside the range of pairs.
    zero = zero_for(d._r, is_extreme=power > 2 or extreme_columns(x).any())
    orders = partitions.argsort(axis=1, kind="stable")
    totals, pulse = np.empty(len(partitions)), np.zeros(2, np.int64)

    def add_up(start: int, stop: int) -> None:
        width = source.points.shape[1]
        points, columns = np.empty((n, width)), aligned(padded(n) // WIDTH, width, WIDTH, fill=0)
        room = _Room(points, columns, aligned(padded(n)), aligned(_TERMS_AT_ONCE + padded(n)))
        reader = source.blocks()
        rows = _Partitioned(reader.points, partitions[start:stop], orders[start:stop])
        _add_up(
            rows, reader._replace(points=frozen(points[:])), room, zero, pulse, totals[start:stop]
        )

    cost = n * n / 4 * (source.cost + _NANOSECONDS_TO_ADD)

    def add_up_all() -> None:
        in_blocks(add_up, len(totals), cost, "")

    watched(add_up_all, pulse, len(totals), cost * len(totals), "")
    return np.array([math.log(total / 2) if total / 2 else -math.inf for total in totals])


class _Partitioned(NamedTuple):
    points: Floats
    labels: Floats
    orders: Ints


@kernel
def _add_up(
    rows: _Partitioned, reader: Reader, room: _Room, zero: Number, pulse: Ints, totals: Floats
) -> None:
    n, width = rows.points.shape
    for at in range(len(totals)):
        labels, order = rows.labels[at], rows.orders[at]
        total, size = zero, 0
        for place in range(n):
            for j in range(width):
                value = rows.points[order[place], j]
                room.points[size, j] = room.columns[size // WIDTH, j, size % WIDTH] = value
            size += 1
            if place == n - 1 or labels[order[place + 1]] != labels[order[place]]:
                total, size = add(total, widen(_within(reader, size, room, zero, pulse), zero)), 0
        totals[at] = to_float(total)


@helper
def _within(reader: Reader, size: int, room: _Room, zero: Number, pulse: Ints) -> float:
    """The sum over the first `size` points' pairs, each divided by `size`."""
    total, count = zero, 0
    for point in range(size - 1):
        if pulse[STOP]:
            break
        measure_row(reader, room.columns, point, point + 1, size, pointer(room.row, 0))
        for other in range(point + 1, size, WIDTH):
            store(room.terms, count + other - point - 1, load(room.row, other) / float(size))
        count += size - point - 1
        if count >= _TERMS_AT_ONCE or point == size - 2:
            total, count = sum_values(room.terms[:count], total), 0
    return to_float(total)
