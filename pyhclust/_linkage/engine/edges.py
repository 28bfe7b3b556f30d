"""Pairs of clusters with their distances, and a threaded pass that lists them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import inline
from pyhclust._runtime.threads import in_blocks


class Edges(NamedTuple):
    ends: NDArray[np.uint32]
    distance: Floats

    @classmethod
    def with_room_for(cls, count: int) -> "Edges":
        return cls(np.empty((count, 2), np.uint32), np.empty(count))

    def renumbered(self, numbers: Ints) -> "Edges":
        return Edges(numbers.astype(np.uint32)[self.ends], self.distance)


def collect(find: Callable[[int, int, Edges], int], count: int, cost: float, wanted: int) -> Edges:
    """Join what `find(start, stop, edges)` lists for each block; it returns how many it saw."""
    found: dict[int, Edges] = {}

    def work(start: int, stop: int) -> None:
        room = 4 * wanted * (stop - start) // count
        while (seen := find(start, stop, edges := Edges.with_room_for(room))) > room:
            room = seen
        found[start] = Edges(edges.ends[:seen], edges.distance[:seen])

    in_blocks(work, count, cost, "hclust: near pairs")
    parts = [found[start] for start in sorted(found)]
    return Edges(*(np.concatenate(part) for part in zip(*parts, strict=True)))


@inline
def add_edge(edges: Edges, seen: int, first: int, second: int, distance: float) -> int:
    """It counts even if there is no room."""
    if seen < len(edges.distance):
        edges.ends[seen, 0], edges.ends[seen, 1], edges.distance[seen] = first, second, distance
    return seen + 1
