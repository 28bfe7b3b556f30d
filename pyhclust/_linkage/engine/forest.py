"""The log of merges so far, from which any distance between two clusters can be had again."""

from typing import NamedTuple, Self

import numpy as np

from pyhclust._arithmetic.target import Fusion
from pyhclust._distance.source import Reader, Source, measure_pair
from pyhclust._linkage.methods import Linkage, Merge
from pyhclust._linkage.tie_rule import TieRule
from pyhclust._linkage.updating import Update, for_lines, for_numbers, merged_distance
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import helper, inline
from pyhclust._runtime.threads import DONE, STOP


class Formula(NamedTuple):
    """A `Linkage` as kernels take it."""

    for_numbers: Update
    for_lines: Update
    tie_rule: TieRule
    ties_have_history: bool
    is_reducible: bool

    @classmethod
    def of(cls, linkage: Linkage, fusion: Fusion) -> Self:
        updates = for_numbers(linkage, fusion), for_lines(linkage, fusion)
        return cls(*updates, linkage.tie_rule, linkage.ties_have_history, linkage.is_reducible)


class Forest(NamedTuple):
    """Nodes 0 to n - 1 are the observations and each merge adds one, so a higher node is newer.

    `children` has the kept and the absorbed node. `pulse[DONE]` counts the merges.
    """

    formula: Formula
    n: int
    children: Ints
    slot: Ints
    size: Floats
    height: Floats
    pulse: Ints

    @classmethod
    def of_leaves(cls, linkage: Linkage, fusion: Fusion, members: Floats) -> Self:
        n = len(members)
        children, size = np.empty((2 * n, 2), np.int64), np.concatenate([members, members])
        formula, pulse = Formula.of(linkage, fusion), np.zeros(2, np.int64)
        return cls(formula, n, children, np.arange(2 * n), size, np.empty(2 * n), pulse)

    @property
    def merges(self) -> int:
        return int(self.pulse[DONE])

    @property
    def next_node(self) -> int:
        return self.n + self.merges

    def steps(self) -> tuple[Ints, Floats]:
        """The slots and heights of a whole tree. If it stopped short, one infinite height."""
        if self.merges < self.n - 1:
            return np.empty((0, 2), np.int64), np.array([np.inf])
        return self.slot[self.children[self.n : -1]], self.height[self.n : -1].copy()

    def rewind(self, node: int) -> None:
        """Forget the merges from `node` on."""
        self.pulse[DONE] = node - self.n

    def roots(self) -> Ints:
        """The clusters that there are now, in the order of their slots."""
        is_root = np.ones(self.next_node, bool)
        is_root[self.children[self.n : self.next_node]] = False
        by_slot = np.full(self.n, -1)
        by_slot[self.slot[: self.next_node][is_root]] = np.flatnonzero(is_root)
        return by_slot[by_slot >= 0]

    def places(self, nodes: Ints) -> Ints:
        """For the slot of each of `nodes`, its place among them."""
        places = np.empty(self.n, np.int64)
        places[self.slot[nodes]] = np.arange(len(nodes))
        return places


@inline
def next_node(forest: Forest) -> int:
    return forest.n + forest.pulse[DONE]  # type: ignore[no-any-return]


@inline
def join(forest: Forest, kept: int, absorbed: int, height: float) -> int:
    node = next_node(forest)
    forest.children[node, 0], forest.children[node, 1] = kept, absorbed
    forest.slot[node], forest.height[node] = forest.slot[kept], height
    forest.size[node] = forest.size[kept] + forest.size[absorbed]
    forest.pulse[DONE] += 1
    return node


@inline
def distance_after(forest: Forest, node: int, x: float, y: float, other: int) -> float:
    """From `node` to `other`, given the distances `x` and `y` from its children."""
    a, b = forest.size[forest.children[node, 0]], forest.size[forest.children[node, 1]]
    merge = Merge(forest.height[node], a, b)
    return merged_distance(forest.formula.for_numbers, x, y, forest.size[other], merge)


class Ground(NamedTuple):
    """Known distances to build on: those between the clusters that preceded `first_node`."""

    reader: Reader
    first_node: int
    place: Ints  # Of each slot among the reader's points.
    pending: Ints  # The stack of `distance_between`, with `halves`.
    halves: Floats

    @classmethod
    def of(cls, source: Source, forest: Forest, nodes: Ints) -> Self:
        """`source` has the distances between `nodes`, which are the forest's roots."""
        stack = np.empty((source.n, 3), np.int64), np.empty(source.n)
        return cls(source.pairs(), forest.next_node, forest.places(nodes), *stack)


@helper
def distance_between(forest: Forest, ground: Ground, u: int, v: int) -> tuple[float, int]:
    """R's distance between two clusters that once coexisted, and how many pairs were read for it.

    R computed it when the newer one was made, from the distances of that one's children.
    """
    pending, depth, read = ground.pending, 0, 0
    while True:
        while max(u, v) >= ground.first_node:
            newer, v = max(u, v), min(u, v)
            pending[depth, 0], pending[depth, 1], pending[depth, 2] = newer, v, False
            u, depth = forest.children[newer, 0], depth + 1
        first, second = ground.place[forest.slot[u]], ground.place[forest.slot[v]]
        distance, read = measure_pair(ground.reader, first, second), read + 1
        while depth and pending[depth - 1, 2]:
            depth -= 1
            newer, v = pending[depth, 0], pending[depth, 1]
            distance = distance_after(forest, newer, ground.halves[depth], distance, v)
        if not depth or forest.pulse[STOP]:
            return distance, read
        ground.halves[depth - 1], pending[depth - 1, 2] = distance, True
        u, v = forest.children[pending[depth - 1, 0], 1], pending[depth - 1, 1]
