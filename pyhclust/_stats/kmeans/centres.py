"""What the three algorithms share: the centres, and squared distances to them.

Distances are taken from four rows to eight centres at a time. Each is still summed from its first
column to its last, so it has R's bits.
"""

import math
from typing import NamedTuple

import numpy as np

from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import helper, inline
from pyhclust._stats.kmeans.vectors import (
    LANES,
    add_squared_gap,
    first_equal,
    lesser,
    load,
    repeat,
    smallest,
    store,
)

ROWS = 4


class Fit(NamedTuple):
    """One run, in progress or finished. Clusters are numbered from 0."""

    centres: Floats
    cluster: Ints
    size: Ints
    withinss: Floats
    panels: Floats
    """The centres again, in groups of `LANES` side by side. Spare lanes are infinitely far."""
    distances: Floats
    """From the `ROWS` rows in hand to each centre; row `i` is at `i % ROWS`."""


def start_at(centres: Floats, n: int) -> Fit:
    k, width = centres.shape
    groups = -(-k // LANES)
    return Fit(
        np.array(centres, order="C"),
        np.full(n, -1, np.int64),
        np.zeros(k, np.int64),
        np.zeros(k),
        np.full((groups, width, LANES), np.inf),
        np.empty((ROWS, groups * LANES)),
    )


@helper
def publish(centres: Floats, panels: Floats, start: int, stop: int) -> None:
    """Copy some of the centres to their panels."""
    for centre in range(start, stop):
        for j in range(centres.shape[1]):
            panels[centre // LANES, j, centre % LANES] = centres[centre, j]


@inline
def measure(x: Floats, row: int, panels: Floats, start: int, stop: int, distances: Floats) -> None:
    """Fill in the distances from the rows in hand at `row` to the groups `start` to `stop`."""
    width, last, first = x.shape[1], len(x) - 1, row - row % ROWS
    rows = (
        np.uint64(first),
        np.uint64(min(first + 1, last)),
        np.uint64(min(first + 2, last)),
        np.uint64(min(first + 3, last)),
    )
    for group in range(start, stop):
        a = b = c = d = repeat(0.0)
        for j in range(width):
            centres = load(panels, (group * width + j) * LANES)
            a = add_squared_gap(a, repeat(x[rows[0], j]), centres)
            b = add_squared_gap(b, repeat(x[rows[1], j]), centres)
            c = add_squared_gap(c, repeat(x[rows[2], j]), centres)
            d = add_squared_gap(d, repeat(x[rows[3], j]), centres)
        at, step = group * LANES, distances.shape[1]
        store(distances, at, a)
        store(distances, at + step, b)
        store(distances, at + 2 * step, c)
        store(distances, at + 3 * step, d)


@inline
def arrive(x: Floats, row: int, panels: Floats, distances: Floats) -> None:
    """Have the distances from `row` ready, in a pass from the first row to the last."""
    if row % ROWS == 0:
        measure(x, row, panels, 0, len(panels), distances)


@helper
def after_move(x: Floats, row: int, source: int, target: int, fit: Fit) -> None:
    """Bring the panels and distances up to date when two centres have changed."""
    publish(fit.centres, fit.panels, source, source + 1)
    publish(fit.centres, fit.panels, target, target + 1)
    if (row + 1) % ROWS:
        one, other = source // LANES, target // LANES
        for group in range(min(one, other), max(one, other) + 1, max(1, abs(one - other))):
            measure(x, row, fit.panels, group, group + 1, fit.distances)


@inline
def nearest(distances: Floats, row: int) -> int:
    """The first of the nearest centres. That of an empty cluster is NaN, and never near."""
    count = distances.shape[1]
    start = row % ROWS * count
    least = repeat(math.inf)
    for group in range(count // LANES):
        least = lesser(load(distances, start + group * LANES), least)
    least = repeat(smallest(least))
    found = 0
    for group in range(count // LANES - 1, -1, -1):
        lane = first_equal(load(distances, start + group * LANES), least)
        found = group * LANES + lane if lane < LANES else found
    return found


@helper
def move_to_means(x: Floats, fit: Fit) -> None:
    centres, cluster, size = fit.centres, fit.cluster, fit.size
    centres.fill(0.0)
    size.fill(0)
    for row in range(len(x)):
        own = np.uint64(cluster[row])
        size[own] += 1
        for j in range(x.shape[1]):
            centres[own, j] += x[row, j]
    for centre in range(len(centres)):
        for j in range(x.shape[1]):
            centres[centre, j] /= size[centre]
    publish(centres, fit.panels, 0, len(centres))


@inline
def plus_squared_distance(
    total: float, x: Floats, row: int, centres: Floats, centre: int, start: int
) -> float:
    """`total`, with the squared gaps from column `start` on added to it one by one."""
    for j in range(np.uint64(start), np.uint64(x.shape[1])):
        gap = x[row, j] - centres[np.uint64(centre), j]
        total += gap * gap
    return total
