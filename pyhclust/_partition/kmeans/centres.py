"""What the three algorithms share: the centres, and squared distances to them.

Distances are taken from a tile of rows at once, one row to a lane. Each is still summed from its
first column to its last, so it has R's bits.
"""

import math
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.instructions import multiply_add
from pyhclust._arithmetic.target import Fusion, target_r
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import packed
from pyhclust._runtime.jit import anywhere, helper, inline
from pyhclust._runtime.lanes import WIDTH, lane_numbers, like, load, store, where


class Points(NamedTuple):
    x: Floats
    tiles: Floats
    """`x` again, by tile, column and lane."""


class Clustering(NamedTuple):
    """One run, in progress or finished. Clusters are numbered from 0.

    In a stack of runs, the first four arrays have a further axis in front.
    """

    centres: Floats
    cluster: Ints
    size: Ints
    withinss: Floats
    distances: Floats
    """From each centre to the rows of the tile in hand."""
    nearest: Floats
    """For each row of that tile, the number of its nearest centre."""
    fusion: Fusion


def as_points(x: Floats) -> Points:
    return Points(x, packed(x))


def start_at(first_centres: Floats, n: int) -> Clustering:
    """A stack of runs, from a stack of centres."""
    runs, k, _ = first_centres.shape
    with_room_for_loads = np.zeros(first_centres.size + WIDTH)
    centres = with_room_for_loads[:-WIDTH].reshape(first_centres.shape)
    cluster, size = np.empty((runs, n), np.int64), np.zeros((runs, k), np.int64)
    centres[:], cluster[:] = first_centres, -1
    tile = np.empty((k, WIDTH)), np.empty(WIDTH)
    return Clustering(centres, cluster, size, np.zeros((runs, k)), *tile, target_r().fusion)


@anywhere
def one_of(fits: Clustering, run: int) -> Clustering:
    centres, cluster, size, withinss, distances, nearest, fusion = fits
    return Clustering(
        centres[run], cluster[run], size[run], withinss[run], distances, nearest, fusion
    )


@inline
def measure(tiles: Floats, tile: int, fit: Clustering, one: int, other: int) -> None:
    """Find a tile's distances to two centres. The processor overlaps two sums at no cost."""
    width = tiles.shape[1]
    to_one = to_other = like(lane_numbers(), 0.0)
    for j in range(width):
        column = load(tiles, (tile * width + j) * WIDTH)
        gap, other_gap = column - fit.centres[one, j], column - fit.centres[other, j]
        to_one = multiply_add(gap, gap, to_one, fit.fusion)
        to_other = multiply_add(other_gap, other_gap, to_other, fit.fusion)
    store(fit.distances, one * WIDTH, to_one)
    store(fit.distances, other * WIDTH, to_other)


@helper
def measure_all(tiles: Floats, tile: int, fit: Clustering) -> None:
    last = len(fit.centres) - 1
    for centre in range(0, last + 1, 2):
        measure(tiles, tile, fit, centre, min(centre + 1, last))


@inline
def find_nearest(fit: Clustering) -> None:
    """Fill `fit.nearest`. The first centre wins a tie, and an empty cluster's NaN never wins."""
    least, found = like(lane_numbers(), math.inf), like(lane_numbers(), 0.0)
    for centre in range(len(fit.centres)):
        distance = load(fit.distances, centre * WIDTH)
        least, found = min(least, distance), where(distance < least, float(centre), found)
    store(fit.nearest, 0, found)


@helper
def move_to_means(x: Floats, fit: Clustering) -> None:
    centres, size = fit.centres, fit.size
    for centre in range(len(centres)):
        size[centre] = 0
        for j in range(x.shape[1]):
            centres[centre, j] = 0.0
    for row in range(len(x)):
        own = np.uint64(fit.cluster[row])
        size[own] += 1
        for j in range(x.shape[1]):
            centres[own, j] += x[row, j]
    for centre in range(len(centres)):
        for j in range(x.shape[1]):
            centres[centre, j] /= size[centre]


@inline
def plus_squared_distance(
    total: float, x: Floats, row: int, centre: Floats, fusion: Fusion
) -> float:
    """`total`, with the squared gaps added to it one by one."""
    for j in range(x.shape[1]):
        gap = x[row, j] - centre[j]
        total = multiply_add(gap, gap, total, fusion)
    return total
