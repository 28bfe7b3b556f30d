"""The pairs of clusters that are nearer than a limit. They are numbered in the order of slots."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyhclust._distance.condensed import pair_count
from pyhclust._distance.source import Block, Reader, Source, measure_block
from pyhclust._distance.tabulate import TILE_COLUMNS, TILE_ROWS, new_tile
from pyhclust._linkage.engine.edges import Edges, add_edge, collect
from pyhclust._linkage.engine.forest import Forest, Ground, distance_between
from pyhclust._linkage.rounds.axis import Axis
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import packed
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.lanes import WIDTH, bits, first_lane, load
from pyhclust._runtime.routine import Pointer, pointer

_SAMPLES_BELOW = 32
# Steps that spread points evenly over a square, whatever order the clusters are in.
_STEP_ACROSS, _STEP_DOWN = 0.7548776662466927, 0.5698402909980532


def choose_limit(
    forest: Forest, ground: Ground, roots: Ints, wanted: int, excess: float
) -> float | None:
    """A distance that about `wanted` pairs of `roots` lie below, or with ties `excess` times more.

    This is a guess from a sample. It affects the time alone.
    """
    sample = np.empty(int(_SAMPLES_BELOW * max(2, pair_count(len(roots)) / wanted)))
    _sample(forest, ground, roots, sample)
    most = min(int(excess * _SAMPLES_BELOW), len(sample) - 1)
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


class _Lineup(NamedTuple):
    """The points in their order along an `Axis`. Each can be near only those before its `end`."""

    reader: Reader
    columns: Floats
    end: Ints
    limit: float


def near_points(source: Source, limit: float, wanted: int) -> Edges:
    position, reach = Axis.of(source, limit)
    order = np.argsort(position) if reach < math.inf else np.arange(source.n)
    points, position = source.points.take(order, axis=0), position[order]
    end = position.searchsorted(position + reach, side="right")
    lineup = _Lineup(replace(source, points=points).blocks(), packed(points), end, limit)
    edges = collect(
        lambda start, stop, edges: _near_points(lineup, start, stop, new_tile(), edges),
        source.n,
        max(WIDTH, end.mean() - source.n / 2) * source.cost,
        wanted,
    )
    return edges.renumbered(order) if reach < math.inf else edges


@tight_kernel
def _near_points(lineup: _Lineup, start: int, stop: int, tile: Floats, edges: Edges) -> int:
    (reader, columns, end, limit), seen = lineup, 0
    for top in range(start, stop, TILE_ROWS):
        bottom = min(top + TILE_ROWS, stop)
        for left in range(top - top % WIDTH, end[bottom - 1], TILE_COLUMNS):
            right = min(left + TILE_COLUMNS, end[bottom - 1])
            block = Block(top, bottom, left, right)
            measure_block(reader, columns, block, pointer(tile, 0), TILE_COLUMNS)
            for point in range(top, bottom):
                first = max(left, point + 1)
                row = pointer(tile, (point - top) * TILE_COLUMNS + first - left)
                seen = list_near(edges, seen, limit, point, first, row, right - first)
    return seen
