"""Merge in rounds: from the near pairs as far as they reach, then on a smaller matrix.

Where a round gains little, as when one cluster takes in all the others, whole rows finish the job.
"""

import math

import numpy as np

from pyhclust._distance.condensed import pair_count
from pyhclust._distance.source import Source
from pyhclust._linkage.engine.edges import Edges
from pyhclust._linkage.engine.forest import Forest, Ground
from pyhclust._linkage.engine.history import History, Replay
from pyhclust._linkage.methods import Linkage
from pyhclust._linkage.rounds.edges import choose_limit, near_points
from pyhclust._linkage.rounds.sparse import BYTES_PER_EDGE, merge_sparsely
from pyhclust._linkage.rounds.sweep import contracted, near_roots
from pyhclust._linkage.rows.merging import merge_by_rows
from pyhclust._runtime import memory
from pyhclust._runtime.buffers import row_stride
from pyhclust._runtime.progress import Progress

_FEWEST_FOR_A_ROUND = 700
# Shares of the clusters that are left. After a useful round comes another, and below a good
# share the matrix is worth storing. Methods whose heights go down tend to end in one long chain,
# which whole rows take best from the start, so their rounds must gain more.
_USEFUL_ROUND, _GOOD_ROUND, _GOOD_INVERTING_ROUND = 0.88, 0.75, 0.6
# But a chain past many waiting clusters is slow, so a large table that came close gets more edges.
_CLOSE_ROUND, _FEWEST_FOR_MORE_EDGES, _MORE_EDGES = 0.76, 12_000, 3.5
_EDGES_PER_CLUSTER, _EDGES_PER_PAIR, _INVERTING_EDGES_PER_PAIR = 5, 1 / 600, 1 / 300
_LEAST_EXCESS, _MOST_EXCESS = 1.5, 3.0  # Over the edges wanted, through ties or a poor sample.
_LAST_RESORT_ROUND = 0.99
# A hub makes the first merges costly, and a chain makes them all so. See `merge_sparsely`.
_PATIENCE, _INVERTING_PATIENCE = 400, 64
_LEAST_TO_SQUARE = 2.0**-400


class Rounds:
    """`budget` is the bytes to use for distances. More are taken only as a last resort."""

    def __init__(self, forest: Forest, source: Source, linkage: Linkage, budget: float) -> None:
        self._forest, self._linkage, self._budget = forest, linkage, budget
        self._useful, self._good, self._edge_factor = _USEFUL_ROUND, _GOOD_ROUND, 1.0
        self._patience, self._edges_per_pair = _PATIENCE, _EDGES_PER_PAIR
        if not linkage.is_reducible:
            self._useful = self._good = _GOOD_INVERTING_ROUND
            self._patience, self._edges_per_pair = _INVERTING_PATIENCE, _INVERTING_EDGES_PER_PAIR
        self._stand_on(source, stored_bytes=0)
        self._history = History(self._ground, Replay.for_slots(forest.n))

    def _stand_on(self, source: Source, stored_bytes: int) -> None:
        self._source, self._nodes = source, self._forest.roots()
        self._ground = Ground.of(source, self._forest, self._nodes)
        self._spare = self._budget - stored_bytes
        self._row_budgets_spent = 0

    @property
    def _left(self) -> int:
        return self._forest.n - self._forest.merges

    @property
    def _has_shrunk(self) -> bool:
        return self._left <= self._good * self._source.n

    def merge_all(self) -> None:
        """It stops short only if distances overflow."""
        with Progress("hclust", self._forest.n - 1) as progress:
            while self._left > 1:
                progress.report(self._forest.merges)
                self._contract_if_worthwhile()
                before = self._left
                if self._has_shrunk or self._row_budgets_spent:
                    # Memory is short and rows would start over, so a round is worth more effort.
                    self._merge_near_pairs(patience=max(_PATIENCE, before // 8))
                    is_last_resort = self._row_budgets_spent == 2
                    goal = before * (_LAST_RESORT_ROUND if is_last_resort else _USEFUL_ROUND)
                else:
                    self._ordinary_round()
                    goal = max(self._useful * before, self._good * self._source.n)
                if self._left > goal:
                    rows_ran_out = self._merge_rows()
                    if not rows_ran_out:
                        return

    def _ordinary_round(self) -> None:
        before = self._left
        if before >= _FEWEST_FOR_A_ROUND:
            self._merge_near_pairs(self._patience)
        if before >= _FEWEST_FOR_MORE_EDGES and self._useful < self._left / before <= _CLOSE_ROUND:
            self._useful, self._good, self._edge_factor = _USEFUL_ROUND, _GOOD_ROUND, _MORE_EDGES
            self._forest.rewind(self._ground.first_node)
            self._merge_near_pairs(self._patience)

    def _contract_if_worthwhile(self) -> None:
        size = 8 * pair_count(self._left)
        if self._has_shrunk and size <= self._spare:
            self._stand_on(contracted(self._forest, self._source, self._ground, self._nodes), size)

    def _merge_rows(self) -> bool:
        """Start again from the source: first within the budget, and next time with all memory."""
        n = self._source.n
        if self._row_budgets_spent == 2:
            memory.refuse(8 * pair_count(n), f"in the worst case, a tree of {n:,} leaves")
        budget = 0.9 * memory.available() if self._row_budgets_spent else self._spare
        self._row_budgets_spent += 1
        capacity = min(max(2, int(budget / (8 * row_stride(n)))), n // 2 + 1)
        self._forest.rewind(self._ground.first_node)
        return merge_by_rows(self._forest, self._history, self._source, self._ground, capacity)

    def _merge_near_pairs(self, patience: int) -> None:
        if not self._linkage.allows_rounds:
            return
        room = max(self._spare, self._budget / 4) / BYTES_PER_EDGE
        wanted = _EDGES_PER_CLUSTER * self._left + self._edges_per_pair * pair_count(self._source.n)
        wanted = min(wanted * self._edge_factor, max(self._left, room / _LEAST_EXCESS))
        excess = min(max(_LEAST_EXCESS, room / wanted), _MOST_EXCESS)
        if found := self._near_pairs(math.ceil(wanted), excess):
            edges, limit = found
            if self._linkage.squares_inside and (
                limit < _LEAST_TO_SQUARE or edges.distance.min(initial=0) < 0
            ):
                return
            merge_sparsely(self._forest, self._history, self._ground, edges, limit, patience)

    def _near_pairs(self, wanted: int, excess: float) -> tuple[Edges, float] | None:
        """About `wanted` edges, and a distance that every other pair reaches."""
        forest, source, ground = self._forest, self._source, self._ground
        if self._left < source.n:
            limit = choose_limit(forest, ground, forest.roots(), wanted, excess)
            if limit is None:
                return None
            return near_roots(forest, source, ground, self._nodes, limit, wanted), limit
        cheaper = source.unfinished()
        ground = ground._replace(reader=cheaper.pairs())
        limit = choose_limit(forest, ground, self._nodes, wanted, excess)
        if limit is None:
            return None
        ends, distance = near_points(cheaper, limit, wanted)
        return Edges(ends, source.finish(distance)), source.finish(np.array([limit])).item()
