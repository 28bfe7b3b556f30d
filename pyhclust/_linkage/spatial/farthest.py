"""The farthest pair of points of two clusters. The merges so far serve as a tree of boxes."""

from typing import NamedTuple, Self

import numpy as np

from pyhclust._distance.source import Reader, Source, measure_between
from pyhclust._linkage.spatial import MOST_COLUMNS
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import helper, inline
from pyhclust._runtime.routine import pointer, scratch
from pyhclust._runtime.threads import STOP

_STEPS_LEFT = 2


class Hulls(NamedTuple):
    """The arrays are by node. `box` has a row for each: its low corner, and then its high one."""

    reader: Reader
    box: Floats
    children: Ints
    extent: Floats
    pending: Ints  # A stack of pairs of nodes, with their `bounds`.
    bounds: Floats
    pulse: Ints  # A third cell counts down the steps, and at 0 the work stops.

    @classmethod
    def of(cls, source: Source, most_steps: int) -> Self:
        n, width = source.points.shape
        box, children = np.empty((2 * n, 2, width)), np.empty((2 * n, 2), np.int64)
        box[:n] = source.points[:, np.newaxis]
        stack = np.empty((n, 2), np.int64), np.empty(n)
        pulse = np.array([0, 0, most_steps])
        return cls(source.pairs(), box, children, np.full(2 * n, -1.0), *stack, pulse)


@inline
def enclose(hulls: Hulls, node: int, u: int, v: int) -> None:
    box, extent = hulls.box, 0.0
    for column in range(box.shape[2]):
        box[node, 0, column] = low = min(box[u, 0, column], box[v, 0, column])
        box[node, 1, column] = high = max(box[u, 1, column], box[v, 1, column])
        extent += high - low
    hulls.children[node, 0], hulls.children[node, 1], hulls.extent[node] = u, v, extent


@helper
def farthest_pair(hulls: Hulls, u: int, v: int, enough: float) -> tuple[float, int, int]:
    """The distance and the two points. It stops at any pair that is `enough` apart."""
    n, pending, bounds = len(hulls.bounds), hulls.pending, hulls.bounds
    found, depth = (-1.0, u, v), 0
    bound = _reach(hulls, u, v) if max(u, v) < n else enough
    while True:
        if bound > found[0] and max(u, v) >= n:
            hulls.pulse[_STEPS_LEFT] -= 1
            u, v = (u, v) if hulls.extent[u] > hulls.extent[v] else (v, u)
            u, other = hulls.children[u, 0], hulls.children[u, 1]
            bound, other_bound = _reach(hulls, u, v), _reach(hulls, other, v)
            if other_bound > bound:
                u, other, bound, other_bound = other, u, other_bound, bound
            pending[depth, 0], pending[depth, 1], bounds[depth] = other, v, other_bound
            depth += other_bound > found[0]
            continue
        if bound > found[0]:
            found = bound, u, v
        if hulls.pulse[_STEPS_LEFT] <= 0:
            hulls.pulse[STOP] = 1
        if not depth or found[0] >= enough or hulls.pulse[STOP]:
            return found
        depth -= 1
        u, v, bound = pending[depth, 0], pending[depth, 1], bounds[depth]


@inline
def _reach(hulls: Hulls, u: int, v: int) -> float:
    """The distance between the farthest corners of two boxes. No pair in them is farther."""
    width, x, y = hulls.box.shape[2], scratch(MOST_COLUMNS), scratch(MOST_COLUMNS)
    first, second = pointer(hulls.box, 2 * u * width), pointer(hulls.box, 2 * v * width)
    for low in range(width):
        high = width + low
        x[low], y[low] = max(first[high] - second[low], second[high] - first[low]), 0.0
    return measure_between(hulls.reader, x, y)
