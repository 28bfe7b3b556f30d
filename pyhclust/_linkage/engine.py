"""Choose how to merge. Every route gives R's result; they differ in time and memory."""

import math
from dataclasses import dataclass

import numpy as np

from pyhclust._distance.condensed import pair_count
from pyhclust._distance.source import Source
from pyhclust._linkage.dense import merge_densely, row_bytes
from pyhclust._linkage.forest import Forest, Ground
from pyhclust._linkage.formulas import SINGLE
from pyhclust._linkage.limit import choose_limit
from pyhclust._linkage.single import merge_single
from pyhclust._linkage.sparse import merge_sparsely
from pyhclust._linkage.sweep import sweep
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.threads import DONE
import time

TRACE = []


def note(*a):
    TRACE.append((time.perf_counter(), a))


@dataclass
class Tuning:
    dense_below: int = 500
    least_degree: float = 16
    degree_per_cluster: float = 1 / 300
    most_edges: int = 6_000_000
    least_progress: float = 0.2
    allowance: float = 0.3


tuning = Tuning()


def merge_large(
    source: Source, formula: int, members: Floats, budget: float
) -> tuple[Ints, Floats]:
    forest = Forest.of_leaves(formula, members)
    note("start")
    if formula == SINGLE:
        merge_single(forest, source)
    else:
        _Rounds(forest, source, budget).run()
    note("end")
    made = slice(forest.n, 2 * forest.n - 1)
    if forest.merges < forest.n - 1:
        return np.empty((0, 2), np.int64), np.array([math.inf])
    return forest.slot[forest.children[made]], forest.height[made]


class _Rounds:
    def __init__(self, forest: Forest, source: Source, budget: float) -> None:
        self.forest, self.budget = forest, budget
        self.held = 0
        self._stand_on(source, np.arange(forest.n))
        self.origin = self.ground

    def _stand_on(self, source: Source, nodes: Ints) -> None:
        self.source, self.nodes = source, nodes
        self.ground = Ground.of(source, self.forest, nodes)

    @property
    def left(self) -> int:
        return self.forest.n - self.forest.merges

    def run(self) -> None:
        stalled = False
        while self.left > 1:
            before = self.left
            if not stalled and self.left > tuning.dense_below:
                self._sparse_round(tuning.allowance * self.left)
                stalled = self.left > before * (1 - tuning.least_progress)
                continue
            if self._is_worth_storing(0.85):
                self._sweep(-math.inf, store=True)
            self.forest.pulse[DONE] = self.ground.first_node - self.forest.n
            capacity = int((self.budget - self.held) / row_bytes(self.source.n))
            capacity = min(capacity, self.source.n // 2 + 1)
            merge_densely(self.forest, self.origin, self.source, self.nodes, capacity)
            note("dense", self.left)
            assert self.left == 1

    def _is_worth_storing(self, share: float) -> bool:
        fits = 8 * pair_count(self.left) + self.held <= self.budget
        return fits and self.left <= share * self.source.n

    def _sweep(self, below: float, store: bool):
        out = np.empty(pair_count(self.left) if store else 0)
        edges = sweep(self.forest, self.source, self.ground, self.nodes, below, out)
        if store:
            self._stand_on(Source.stored(out, self.left), self.forest.roots())
            self.held = out.nbytes
        note("sweep", store, len(edges.distance))
        return edges

    def _sparse_round(self, allowance: float) -> None:
        degree = tuning.least_degree + tuning.degree_per_cluster * self.left
        wanted = min(tuning.most_edges, degree * self.left / 2)
        if self.left == self.source.n:
            cheap = self.source.unfinished()
            ground = self.ground._replace(reader=cheap.pairs())
            below = choose_limit(self.forest, ground, wanted)
            note("limit")
            if below == -math.inf:
                return
            edges = sweep(self.forest, cheap, ground, self.nodes, below, np.empty(0))
            edges = edges._replace(distance=self.source.finish(edges.distance))
            limit = float(self.source.finish(np.array([below]))[0])
            note("sweep", len(edges.distance))
        else:
            limit = choose_limit(self.forest, self.ground, wanted)
            note("limit")
            if limit == -math.inf:
                return
            edges = self._sweep(limit, self._is_worth_storing(0.75))
        merge_sparsely(self.forest, self.origin, self.ground, edges, limit, allowance)
        note("sparse", self.left)
