"""The second stage of the hybrid cut, R's "PAM stage": what is left may join the nearest cluster.

A *unit* joins whole or not at all. It is one observation, or those that belong to one fragment.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from pyhclust._runtime.arrays import Ints
from pyhclust._runtime.threads import in_blocks
from pyhclust._tree.modules.blocks import Blocks, band_width
from pyhclust._tree.modules.branches import BranchWalk, SimpleBranch
from pyhclust._tree.modules.nearest import ByAverage, ByMedoid

_NANOSECONDS_A_PAIR = 3


class PamRules(NamedTuple):
    respects_dendro: bool
    respects_small_clusters: bool
    uses_medoids: bool
    max_distance: float


class _Region(NamedTuple):
    """A stretch of the tree with `size` observations, whose `loose` ones may join its `parts`."""

    parts: Callable[[], list[SimpleBranch]]
    size: int
    loose: list[int]


def assigned(walk: BranchWalk, d: Blocks, rules: PamRules) -> Ints:
    """Each observation's cluster after this stage. Newcomers do not count in later distances."""
    clusters, grown = walk.numbers, walk.numbers.copy()
    batches = list(_batches(walk, rules)) if walk.clusters else []
    if not batches:
        return grown
    members = np.split(np.argsort(clusters, kind="stable"), np.bincount(clusters).cumsum()[:-1])
    search = (
        ByMedoid(d, members) if rules.uses_medoids else ByAverage(d, members, rules.max_distance)
    )
    reach = cache(search.reach)

    def assign(start: int, stop: int) -> None:
        for region, units in batches[start:stop]:
            candidates = clusters[[part.members[0] for part in region.parts()]]
            nearest, distances = search.nearest(candidates, units)
            for unit, cluster, distance in zip(units, nearest.tolist(), distances, strict=True):
                if distance < rules.max_distance or distance < reach(cluster):
                    grown[unit] = cluster

    pairs = sum(region.size * len(units) for region, units in batches)
    in_blocks(assign, len(batches), _NANOSECONDS_A_PAIR * pairs / len(batches), "cutreeDynamic")
    return grown


def _batches(walk: BranchWalk, rules: PamRules) -> Iterator[tuple[_Region, list[list[int]]]]:
    """The units in batches. Those of a batch share a region, and are all single or all larger."""
    if rules.respects_dendro:
        regions = [_Region(each.parts, each.size, each.loose) for each in walk.compounds]
    else:
        remaining = np.flatnonzero(walk.numbers == 0).tolist()
        regions = [_Region(lambda: walk.clusters, len(walk.numbers), remaining)]
    loose = {observation for region in regions for observation in region.loose}
    fragments = walk.fragments(loose) if rules.respects_small_clusters else {}
    for region in regions:
        singles, larger = [], defaultdict(list)
        for observation in sorted(region.loose):
            if observation in fragments:
                larger[fragments[observation]].append(observation)
            else:
                singles.append([observation])
        width = band_width(region.size)
        for units in singles, list(larger.values()):
            for start in range(0, len(units), width):
                yield region, units[start : start + width]
