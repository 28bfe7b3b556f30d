"""Merge in rounds: from the near pairs as far as they reach, then on a smaller matrix.

Where a round gains little, as when one cluster takes in all the others, whole rows finish the job.
"""

import math

import numpy as np

from pyhclust._distance.condensed import pair_count
from pyhclust._distance.source import Source
from pyhclust._linkage.dense import merge_densely
from pyhclust._linkage.edges import Edges, choose_limit, near_points
from pyhclust._linkage.forest import Forest, Ground
from pyhclust._linkage.sparse import BYTES_PER_EDGE, merge_sparsely
from pyhclust._linkage.sweep import contracted, near_roots
from pyhclust._runtime import memory
from pyhclust._runtime.buffers import row_stride
from pyhclust._runtime.progress import Progress

_FEWEST_FOR_A_ROUND = 700
_GOOD_ROUND = 0.75  # The most that it leaves of the clusters that it started with.
_EDGES_PER_CLUSTER, _EDGES_PER_PAIR = 8, 1 / 300
_VISITS_PER_CLUSTER = 0.3  # Above this, a merge from whole rows would be quicker.


class Rounds:
    """`budget` is the bytes to use for distances. More are taken only as a last resort."""

    def __init__(self, forest: Forest, source: Source, budget: float) -> None:
        self._forest, self._budget = forest, budget
        self._stand_on(source, stored_bytes=0)
        self._origin = self._ground

    def _stand_on(self, source: Source, stored_bytes: int) -> None:
        self._source, self._nodes = source, self._forest.roots()
        self._ground = Ground.of(source, self._forest, self._nodes)
        self._spare = self._budget - stored_bytes
        self._rows_ran_out = False

    @property
    def _left(self) -> int:
        return self._forest.n - self._forest.merges

    @property
    def _has_shrunk(self) -> bool:
        return self._left <= _GOOD_ROUND * self._source.n

    def merge_all(self) -> None:
        """It stops short only if distances overflow."""
        with Progress("hclust", self._forest.n - 1) as progress:
            while self._left > 1 and self._advance():
                progress.report(self._forest.merges)

    def _advance(self) -> bool:
        if self._has_shrunk and (size := 8 * pair_count(self._left)) <= self._spare:
            self._stand_on(contracted(self._forest, self._source, self._ground, self._nodes), size)
        before = self._left
        if self._has_shrunk or self._rows_ran_out:
            # Neither a matrix nor the rows fit, so near pairs are the way on, at any price.
            self._merge_near_pairs(allowance=math.inf)
            if self._left < before:
                return True
            if self._merge_rows(0.9 * memory.available()):
                memory.refuse(
                    8 * pair_count(self._source.n), f"a tree of {self._forest.n:,} leaves"
                )
            return False
        if before >= _FEWEST_FOR_A_ROUND:
            self._merge_near_pairs(allowance=_VISITS_PER_CLUSTER * before)
        if not self._has_shrunk:
            self._rows_ran_out = self._merge_rows(self._spare)
            return self._rows_ran_out
        return True

    def _merge_rows(self, budget: float) -> bool:
        """Start again from the source, and say whether the rows that fit `budget` were too few."""
        n = self._source.n
        self._forest.rewind(self._ground.first_node)
        capacity = min(max(2, int(budget / (8 * row_stride(n)))), n // 2 + 1)
        return merge_densely(self._forest, self._origin, self._source, self._nodes, capacity)

    def _merge_near_pairs(self, allowance: float) -> None:
        wanted = _EDGES_PER_CLUSTER * self._left + _EDGES_PER_PAIR * pair_count(self._left)
        wanted = min(wanted, max(self._left, self._budget / 4 / BYTES_PER_EDGE))
        if found := self._near_pairs(math.ceil(wanted)):
            merge_sparsely(self._forest, self._origin, self._ground, *found, allowance)

    def _near_pairs(self, wanted: int) -> tuple[Edges, float] | None:
        """About `wanted` edges, and a distance that every other pair reaches."""
        forest, source, ground = self._forest, self._source, self._ground
        if self._left < source.n:
            limit = choose_limit(forest, ground, forest.roots(), wanted)
            if limit is None:
                return None
            return near_roots(forest, source, ground, self._nodes, limit, wanted), limit
        cheaper = source.unfinished()
        limit = choose_limit(forest, ground._replace(reader=cheaper.pairs()), self._nodes, wanted)
        if limit is None:
            return None
        ends, distance = near_points(cheaper, limit, wanted)
        return Edges(ends, source.finish(distance)), source.finish(np.array([limit])).item()
