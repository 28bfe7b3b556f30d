"""The pairs of clusters that are nearer than a limit. They are numbered in the order of slots."""

import math

import numpy as np

from pyhclust._distance.condensed import pair_count
from pyhclust._distance.source import Block, Reader, Source, measure_block
from pyhclust._distance.tabulate import TILE_COLUMNS, TILE_ROWS, new_tile
from pyhclust._linkage.engine.edges import Edges, add_edge, collect
from pyhclust._linkage.engine.forest import Forest, Ground, distance_between
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import packed
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.lanes import WIDTH, bits, first_lane, load
from pyhclust._runtime.routine import Pointer, pointer

_SAMPLES_BELOW = 32
_TOLERATED_EXCESS = 3
# Steps that spread points evenly over a square, whatever order the clusters are in.
_STEP_ACROSS, _STEP_DOWN = 0.7548776662466927, 0.5698402909980532


def choose_limit(forest: Forest, ground: Ground, roots: Ints, wanted: int) -> float | None:
    """A distance that about `wanted` pairs of `roots` lie below, unless ties rule that out.

    This is a guess from a sample. It affects the time alone.
    """
    sample = np.empty(int(_SAMPLES_BELOW * max(2, pair_count(len(roots)) / wanted)))
    _sample(forest, ground, roots, sample)
    most = min(_TOLERATED_EXCESS * _SAMPLES_BELOW, len(sample) - 1)
    lowest = np.sort(sample)[: most + 1]
    limit = lowest[min(lowest.searchsorted(lowest[_SAMPLES_BELOW], side="right"), most)]
    return float(limit) if lowest[0] < limit < math.inf else None


@tight_kernel
def _sample(forest: Forest, ground: Ground, roots: Ints, out: Floats) -> None:
    count = len(roots)
    across = down = 0.0
    for draw in range(len(out)):
        across, down = across + _STEP_ACROSS, down + _STEP_DOWN
        across, down = across - int(across), down - int(down)
        first, second = int(across * count), int(down * (count - 1))
        second += second >= first
        out[draw] = distance_between(forest, ground, roots[first], roots[second])[0]


@inline
def list_near(
    edges: Edges, seen: int, limit: float, cluster: int, first: int, row: Pointer, count: int
) -> int:
    """Add the edges in `row`, which runs from `cluster` to `count` others from `first` on."""
    for at in range(0, count, 2 * WIDTH):
        near = bits(load(row, at) < limit) | bits(load(row, at + WIDTH) < limit) << WIDTH
        while near:
            column, near = at + first_lane(near), near & (near - 1)
            if column < count:
                seen = add_edge(edges, seen, cluster, first + column, row[column])
    return seen


def near_points(source: Source, limit: float, wanted: int) -> Edges:
    reader, columns = source.blocks(), packed(source.points)
    return collect(
        lambda start, stop, edges: _near_points(
            reader, columns, limit, start, stop, new_tile(), edges
        ),
        source.n,
        source.n * source.cost / 2,
        wanted,
    )


@tight_kernel
def _near_points(
    reader: Reader, columns: Floats, limit: float, start: int, stop: int, tile: Floats, edges: Edges
) -> int:
    n, seen = len(reader.points), 0
    for top in range(start, stop, TILE_ROWS):
        rows = min(TILE_ROWS, stop - top)
        for left in range(top - top % WIDTH, n, TILE_COLUMNS):
            right = min(left + TILE_COLUMNS, n)
            block = Block(top, top + rows, left, right)
            measure_block(reader, columns, block, pointer(tile, 0), TILE_COLUMNS)
            for point in range(top, top + rows):
                first = max(left, point + 1)
                row = pointer(tile, (point - top) * TILE_COLUMNS + first - left)
                seen = list_near(edges, seen, limit, point, first, row, right - first)
    return seen
