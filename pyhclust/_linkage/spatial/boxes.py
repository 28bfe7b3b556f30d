"""A tree of bounding boxes, sixteen to a block, and the search for the leaves near a point.

The metric itself measures from the point to the nearest spot in a box. Each of its rounded steps
is monotone in each gap, so nothing in the box is nearer, to the last bit.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from pyhclust._distance.source import Reader, Source, measure_lanes
from pyhclust._linkage.spatial import MOST_COLUMNS
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import aligned, packed, padded
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import (
    WIDTH,
    Lanes,
    bits,
    first_lane,
    lane_numbers,
    load,
    smallest,
    store,
    where,
)
from pyhclust._runtime.routine import Pointer, pointer, scratch

_SPOT_CELLS, TRAIL_CELLS = MOST_COLUMNS * WIDTH, 8 * WIDTH


class UnsuitedError(Exception):
    """These points must be left to a route that measures every pair."""


class BoxTree(NamedTuple):
    """Entry `e` is a lane of block `e // 16`, and its box holds the entries of block `e + 1`.

    The blocks from `first_leaf` on hold the points. Each point has a label, and each entry the
    range of the labels in it, so that a search can pass over those of its own cluster.
    """

    reader: Reader
    first_leaf: int
    leaves: Floats
    low: Floats
    high: Floats
    least_label: Floats
    greatest_label: Floats

    @classmethod
    def of(cls, source: Source, points: Floats) -> Self:
        """`points` are some of the source's, in `spatial_order`. They have no labels yet."""
        first_leaf, blocks = 1, padded(len(points)) // WIDTH
        while first_leaf * (WIDTH - 1) + 1 < blocks:
            first_leaf = first_leaf * WIDTH + 1
        leaves = _packed_tightly(points)
        low, high = aligned(2, first_leaf, *leaves.shape[1:])
        for corners, extreme in (low, np.minimum), (high, np.maximum):
            level, first = leaves, first_leaf
            while first:
                level, first = _packed_tightly(_folded(extreme, level)), first // WIDTH
                corners[first : first + len(level)] = level
        labels = aligned(2, (first_leaf + blocks) * WIDTH)
        labels[0], labels[1] = math.inf, -math.inf
        return cls(source.lanes(), first_leaf, leaves, low, high, *labels)

    def label(self, labels: Floats | Ints) -> None:
        for entries, extreme in (self.least_label, np.minimum), (self.greatest_label, np.maximum):
            level, first = labels, self.first_leaf * WIDTH
            while True:
                entries[first : first + len(level)] = level
                if not first:
                    break
                blocks = entries[first : first + padded(len(level))].reshape(-1, WIDTH)
                level, first = _folded(extreme, blocks), first // WIDTH - 1


def search_cost(source: Source) -> float:
    """Rough nanoseconds."""
    return 100 * math.pow(1.5, source.points.shape[1])


def _packed_tightly(points: Floats) -> Floats:
    """The last point pads the end, so that it stretches no box."""
    blocks = packed(points)
    blocks[-1, :, (len(points) - 1) % WIDTH :] = points[-1, :, np.newaxis]
    return blocks


def _folded(extreme: np.ufunc, blocks: Floats) -> Floats:
    """Over the lanes. NumPy's `reduce` is slow along so short an axis."""
    folded = blocks[..., 0].copy()
    for lane in range(1, WIDTH):
        extreme(folded, blocks[..., lane], out=folded)
    return folded


class Probe(NamedTuple):
    """A search from the farther of two points, past the labels from `own_first` to `own_last`."""

    point: int
    second_point: int
    own_first: float
    own_last: float
    trail: Pointer  # `TRAIL_CELLS` of scratch: for each level, the distances to the boxes left.


@inline
def own_leaf(tree: BoxTree, probe: Probe) -> tuple[int, int]:
    """Start a search at the leaf of its point, and give its level. The tree must hold all points.

    The way down is known, so the processor measures all its blocks at once.
    """
    leaf, block, level = tree.first_leaf + probe.point // WIDTH, 0, -1
    while block < tree.first_leaf:
        block, level = block * WIDTH + 1, level + 1
    below = leaf
    for above in range(level, -1, -1):
        block, lane = (below - 1) // WIDTH, (below - 1) % WIDTH
        gaps = _gaps(tree, probe, block, False)
        store(probe.trail, above * WIDTH, where(lane_numbers() == lane, math.inf, gaps))
        below = block
    return leaf, level


@inline
def next_leaf(tree: BoxTree, probe: Probe, leaf: int, level: int, limit: float) -> tuple[int, int]:
    """The nearest leaf not yet seen whose box is nearer than `limit`, and its level.

    Start from `own_leaf`, or from 0 and -1. At the end, the level is -1 again.
    """
    block, is_new = (leaf - 1) // WIDTH if leaf else 0, leaf == 0
    while True:
        level += is_new
        gaps = _gaps(tree, probe, block, False) if is_new else load(probe.trail, level * WIDTH)
        is_new = bits(gaps < limit) != 0
        if is_new:
            lane = first_lane(bits(gaps == smallest(gaps)))
            store(probe.trail, level * WIDTH, where(lane_numbers() == lane, math.inf, gaps))
            block = block * WIDTH + lane + 1
            if block >= tree.first_leaf:
                return block, level
        elif level == 0:
            return 0, -1
        else:
            block, level = (block - 1) // WIDTH, level - 1


@inline
def distances_in(tree: BoxTree, probe: Probe, leaf: int) -> Lanes:
    """Those of the points that the search passes over are infinite."""
    return _gaps(tree, probe, leaf, True)


@inline
def is_foreign(tree: BoxTree, probe: Probe, position: int) -> bool:
    """Whether a search sees this point."""
    label = tree.least_label[tree.first_leaf * WIDTH + position]
    return bool(label < probe.own_first or label > probe.own_last)


@inline
def position_of(tree: BoxTree, leaf: int, lanes: int) -> int:
    """Where the first of the `lanes` stands among the tree's points."""
    return (leaf - tree.first_leaf) * WIDTH + first_lane(lanes)  # type: ignore[no-any-return]


@inline
def remove(tree: BoxTree, position: int) -> None:
    """For a tree whose labels are all -1: searches past the labels from 0 on no longer see it."""
    block, entry = tree.first_leaf + position // WIDTH, tree.first_leaf * WIDTH + position
    tree.least_label[entry] = math.inf
    while block and smallest(load(tree.least_label, block * WIDTH)) == math.inf:
        tree.least_label[block - 1], block = math.inf, (block - 1) // WIDTH


@inline
def _gaps(tree: BoxTree, probe: Probe, block: int, is_leaf: bool) -> Lanes:
    gaps = _gaps_from(tree, probe.point, block, is_leaf)
    if probe.second_point != probe.point:
        gaps = max(gaps, _gaps_from(tree, probe.second_point, block, is_leaf))
    least, greatest = (
        load(tree.least_label, block * WIDTH),
        load(tree.greatest_label, block * WIDTH),
    )
    return where((least < probe.own_first) | (greatest > probe.own_last), gaps, math.inf)


@inline
def _gaps_from(tree: BoxTree, point: int, block: int, is_leaf: bool) -> Lanes:
    width, spots = tree.leaves.shape[1], scratch(_SPOT_CELLS)
    if is_leaf:
        spots = pointer(tree.leaves, (block - tree.first_leaf) * width * WIDTH)
    else:
        own = pointer(tree.reader.points, point * width)
        for column in range(width):
            at = (block * width + column) * WIDTH
            store(
                spots,
                column * WIDTH,
                min(max(load(tree.low, at), own[column]), load(tree.high, at)),
            )
    return measure_lanes(tree.reader, point, spots)
