"""Complete linkage, by a chain of nearest neighbours.

R takes pairs by distance and then by their slots. In that order a merged cluster is never before
both of its parts, so two that are each other's nearest will merge, whatever else does first.
"""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pyhclust._distance.source import Reader, Source, measure_pair
from pyhclust._linkage.spatial.boxes import (
    TRAIL_CELLS,
    BoxTree,
    Probe,
    UnsuitedError,
    distances_in,
    next_leaf,
    position_of,
    remove,
    search_cost,
)
from pyhclust._linkage.spatial.farthest import Hulls, enclose, farthest_pair
from pyhclust._linkage.spatial.ordering import spatial_order
from pyhclust._linkage.tie_rule import TieRule
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.lanes import bits, first_lane, lane_numbers, smallest, where
from pyhclust._runtime.routine import scratch
from pyhclust._runtime.threads import DONE, STOP, watched

_SHRINKAGE = 2  # The index is made anew for half of its clusters.
# It gives up once the steps of `farthest_pair` have cost about as much as measuring every pair.
_PAIRS_FOR_A_STEP, _SPARE_STEPS = 48, 1_000_000


class _Chain(NamedTuple):
    """Each cluster is the nearest of the one before it, at `gap`, which is between two `ends`."""

    cluster: Ints
    gap: Floats
    ends: Ints
    length: Ints


class _Log(NamedTuple):
    slots: Ints
    height: Floats
    pulse: Ints
    rule: TieRule


class _Standing(NamedTuple):
    """A cluster is known by one of its points, which stands for it in the index."""

    at_position: Ints
    position: Ints
    slot: Ints
    node: Ints
    ends: Ints  # Its two farthest points. Nothing is nearer to it than to both.


def merge_farthest(source: Source, rule: TieRule) -> tuple[Ints, Floats]:
    n, order = source.n, spatial_order(source.points)
    arranged, left = replace(source, points=source.points.take(order, axis=0)), np.arange(n)
    clusters = _Standing(left, left.copy(), order, left.copy(), np.column_stack([left, left]))
    chain = _Chain(
        np.empty(n, np.int64), np.empty(n), np.empty((n, 2), np.int64), np.zeros(1, np.int64)
    )
    hulls = Hulls.of(arranged, _SPARE_STEPS + n * n // _PAIRS_FOR_A_STEP)
    log = _Log(np.empty((n - 1, 2), np.int64), np.empty(n - 1), hulls.pulse, rule)
    while len(left) > 1:
        clusters.position[left] = np.arange(len(left))
        tree = BoxTree.of(arranged, arranged.points[left])
        tree.label(np.full(len(left), -1))
        goal = n - max(1, len(left) // _SHRINKAGE)
        work = partial(_merge, tree, hulls, clusters._replace(at_position=left), chain, log, goal)
        watched(work, log.pulse, n - 1, 5 * n * search_cost(source), "hclust")
        if log.pulse[STOP]:
            raise UnsuitedError
        left = left[clusters.node[left] >= 0]
        left = left[spatial_order(arranged.points[left])]
    steps = np.lexsort((rule * (log.slots[:, 0] * n + log.slots[:, 1]), log.height))
    return log.slots[steps], log.height[steps]


@tight_kernel
def _merge(
    tree: BoxTree, hulls: Hulls, clusters: _Standing, chain: _Chain, log: _Log, goal: int
) -> None:
    """Until there are `goal` merges."""
    n, top, start = len(clusters.node), chain.length[0] - 1, 0
    while log.pulse[DONE] < goal and not log.pulse[STOP]:
        if top < 0:
            # Going round keeps the clusters of one size, for which the index is made.
            while clusters.node[clusters.at_position[start]] < 0:
                start = (start + 1) % len(clusters.at_position)
            top, chain.cluster[0], chain.gap[0] = 0, clusters.at_position[start], math.inf
            start = (start + 1) % len(clusters.at_position)
        if _extend(tree, hulls, clusters, chain, top, log.rule) or log.pulse[STOP]:
            top += 1
            continue
        u, v, step = chain.cluster[top - 1], chain.cluster[top], log.pulse[DONE]
        first, second = clusters.slot[u], clusters.slot[v]
        log.slots[step, 0], log.slots[step, 1] = min(first, second), max(first, second)
        log.height[step], log.pulse[DONE] = chain.gap[top], step + 1
        if log.height[step] == 0:
            log.pulse[STOP] = 1
        enclose(hulls, n + step, clusters.node[u], clusters.node[v])
        clusters.slot[u], clusters.node[u], clusters.node[v] = min(first, second), n + step, -1
        clusters.ends[u, 0], clusters.ends[u, 1] = chain.ends[top, 0], chain.ends[top, 1]
        remove(tree, clusters.position[v])
        top -= 2
    chain.length[0] = top + 1


@inline
def _extend(
    tree: BoxTree, hulls: Hulls, clusters: _Standing, chain: _Chain, top: int, rule: TieRule
) -> bool:
    """Add the nearest of the chain's `top`, unless that is the one before it."""
    own, gap = chain.cluster[top], chain.gap[top]
    nearest = before = chain.cluster[top - 1] if top else own
    probe = Probe(clusters.ends[own, 0], clusters.ends[own, 1], 0.0, math.inf, scratch(TRAIL_CELLS))
    leaf, level, limit = 0, -1, np.nextafter(gap, math.inf)
    while True:
        leaf, level = next_leaf(tree, probe, leaf, level, limit)
        if level < 0:
            return nearest != before  # type: ignore[no-any-return]
        bounds = distances_in(tree, probe, leaf)
        while bits(bounds < limit):
            least = smallest(bounds)
            lanes = bits(bounds == least)
            bounds = where(lane_numbers() == first_lane(lanes), math.inf, bounds)
            other = clusters.at_position[position_of(tree, leaf, lanes)]
            if other == own or other == before:  # noqa: SIM109
                continue
            wins_ties = (clusters.slot[other] - clusters.slot[nearest]) * rule < 0
            enough = limit if wins_ties else gap
            if least >= enough or _ends_reach(hulls.reader, clusters.ends, own, other, enough):
                continue
            d, first, second = farthest_pair(
                hulls, clusters.node[own], clusters.node[other], enough
            )
            if d < enough:
                nearest, gap, limit = other, d, np.nextafter(d, math.inf)
                chain.cluster[top + 1], chain.gap[top + 1] = other, d
                chain.ends[top + 1, 0], chain.ends[top + 1, 1] = first, second


@inline
def _ends_reach(reader: Reader, ends: Ints, u: int, v: int, enough: float) -> bool:
    """A cheap look that rules out most."""
    if ends[v, 0] == ends[v, 1]:
        return False
    for pair in range(4):
        if measure_pair(reader, ends[u, pair // 2], ends[v, pair % 2]) >= enough:
            return True
    return False
