"""How far each observation lies from its own cluster and from the others, in one pass."""

import math
from typing import NamedTuple

import numpy as np

from pyhclust._distance.checks import require_summable
from pyhclust._distance.dist import Dist
from pyhclust._distance.source import Block, Reader, measure_block
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import packed, padded
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.lanes import WIDTH, Lanes, Mask, load, store, where
from pyhclust._runtime.routine import pointer
from pyhclust._runtime.threads import in_blocks

_TILE_ROWS = _BAND = 128
_LARGEST_SUM = 1e307


class Surroundings(NamedTuple):
    inside: Floats  # The mean distance to the others of its cluster.
    outside: Floats  # The least mean distance to another cluster,
    neighbor: Ints  # and the first cluster that has it.
    # If asked for, two rows: the greatest distance within its cluster, and the least out of it.
    extremes: Floats


class _Scratch(NamedTuple):
    tile: Floats
    sums: Floats  # A row for each cluster, and a column for each observation of the band.
    codes: Floats  # Those of the band.


def surroundings(
    d: Dist, codes: Ints, sizes: Ints, title: str, *, with_extremes: bool = False
) -> Surroundings:
    """`codes` has each observation's cluster from 0, and `sizes` the size of each cluster."""
    source, n = d._quickest_source(), d.n
    reader, points = source.blocks(), packed(source.points)
    extremes = np.zeros((2 * with_extremes, padded(n)))
    extremes[1:] = math.inf
    found = Surroundings(np.empty(n), np.empty(n), np.zeros(n, np.int64), extremes)

    def measure(start: int, stop: int) -> None:
        tile, sums = np.empty((min(_TILE_ROWS, n), _BAND)), np.empty((len(sizes), _BAND))
        scratch = _Scratch(tile, sums, np.zeros(_BAND))
        for first in range(start * WIDTH, stop * WIDTH, _BAND):
            end = min(first + _BAND, stop * WIDTH, n)
            _sum_by_cluster(reader, points, codes, first, end, scratch, extremes)
            if not _take_means(sums, sizes, codes, first, end, found):
                require_summable(d)

    in_blocks(measure, padded(n) // WIDTH, WIDTH * n * (source.cost + 0.2), title)
    return found._replace(extremes=extremes[:, :n])


@tight_kernel
def _sum_by_cluster(
    reader: Reader,
    points: Floats,
    codes: Ints,
    first: int,
    stop: int,
    scratch: _Scratch,
    extremes: Floats,
) -> None:
    """For the observations `first` to `stop`, add up the distances to each cluster in order."""
    tile, sums, own = scratch
    for column in range(stop - first):
        own[column] = codes[first + column]
    for cell in range(sums.size):
        pointer(sums, 0)[cell] = 0.0
    for top in range(0, len(codes), _TILE_ROWS):
        rows = min(_TILE_ROWS, len(codes) - top)
        measure_block(reader, points, Block(top, top + rows, first, stop), pointer(tile, 0), _BAND)
        for row in range(rows):
            if first <= top + row < stop:
                tile[row, top + row - first] = 0.0
            code = codes[top + row]
            for at in range(0, stop - first, WIDTH):
                cells, cell = load(tile, row * _BAND + at), code * _BAND + at
                store(sums, cell, load(sums, cell) + cells)
                if len(extremes):
                    _stretch(extremes, first + at, load(own, at) == code, cells)


@inline
def _stretch(extremes: Floats, at: int, is_fellow: Mask, cells: Lanes) -> None:
    farthest, nearest = pointer(extremes, at), pointer(extremes, extremes.shape[1] + at)
    store(farthest, 0, max(load(farthest, 0), where(is_fellow, cells, 0.0)))
    store(nearest, 0, min(load(nearest, 0), where(is_fellow, math.inf, cells)))


@tight_kernel
def _take_means(
    sums: Floats, sizes: Ints, codes: Ints, first: int, stop: int, found: Surroundings
) -> bool:
    """Returns whether all sums are safely finite."""
    is_finite = True
    for i in range(first, stop):
        own, outside = codes[i], math.inf
        for cluster in range(len(sizes)):
            total = sums[cluster, i - first]
            is_finite &= abs(total) < _LARGEST_SUM
            if cluster != own and total / sizes[cluster] < outside:
                found.neighbor[i], outside = cluster, total / sizes[cluster]
        found.inside[i], found.outside[i] = sums[own, i - first] / (sizes[own] - 1), outside
    return is_finite
