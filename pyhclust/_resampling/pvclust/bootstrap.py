"""The replicates of `pvclust`: size after size, and `nboot` of each."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyhclust._linkage.methods import LINKAGES
from pyhclust._resampling.job import Job
from pyhclust._resampling.pvclust.distances import ByFunction, ColumnDistances
from pyhclust._resampling.pvclust.edges import (
    OVERFLOWED,
    PENDING,
    UNUSABLE,
    EdgeIndex,
    Replicates,
    count_edges,
)
from pyhclust._runtime.arrays import Ints
from pyhclust._runtime.buffers import aligned, padded, row_stride
from pyhclust._tables.random.generator import stream_of
from pyhclust._tables.random.stream import Draw, Stream
from pyhclust._tree.agglomerate import TOO_FAR

_CELLS_AT_ONCE = 2**17  # Of matrices and samples: enough to hide Python, and few for the cache.


class Votes(NamedTuple):
    """For each size: how many replicates have each edge, and how many were unusable."""

    counts: Ints
    unusable: Ints


@dataclass(frozen=True)
class Bootstrap(Job[Votes]):
    between: ColumnDistances
    linkage: str
    edges: EdgeIndex
    sizes: list[int]

    def no_votes(self) -> Votes:
        shape = len(self.sizes), len(self.edges.positions) - 1
        return Votes(np.zeros(shape, np.int64), np.zeros(len(self.sizes), np.int64))

    def run(self, batch: range) -> Votes:
        votes, p = self.no_votes(), len(self.edges.positions)
        room = aligned(min(len(batch), self._most_at_once()), padded(p), row_stride(p), fill=0)
        for scale, count in self._groups(batch):
            samples = self._draw(stream_of(None), scale, count)
            group = Replicates(room[:count], np.empty(count), np.full(count, PENDING, np.int64))
            self.between.quick(samples, group.matrices, group.errors)
            count_edges(group, LINKAGES[self.linkage], self.edges, votes.counts[scale])
            if (doubted := np.flatnonzero(group.fates == PENDING)).size:
                again = Replicates(
                    room[: len(doubted)], np.zeros(len(doubted)), group.fates[doubted]
                )
                self.between.exact(samples[doubted], again.matrices)
                count_edges(again, LINKAGES[self.linkage], self.edges, votes.counts[scale])
                group.fates[doubted] = again.fates
            if OVERFLOWED in group.fates:
                raise ValueError(
                    f"the distances of a resample grow to {TOO_FAR:g} or more, where R's hclust "
                    "returns nonsense. Scale the data down"
                )
            votes.unusable[scale] += np.count_nonzero(group.fates == UNUSABLE)
        return votes

    def skip(self, batch: range, stream: Stream, first_draws: list[Draw]) -> None:
        for scale, count in self._groups(batch):
            self._draw(stream, scale, count)

    def _draw(self, stream: Stream, scale: int, count: int) -> Ints:
        return stream.indexes(count * self.sizes[scale], self.between.n).reshape(count, -1)

    def _groups(self, batch: range) -> Iterator[tuple[int, int]]:
        """The number of a size, and how many of its replicates to take together."""
        start, nboot, most = batch.start, self.count // len(self.sizes), self._most_at_once()
        while start < batch.stop:
            count = min(batch.stop - start, nboot - start % nboot, most)
            yield start // nboot, count
            start += count

    def _most_at_once(self) -> int:
        if isinstance(self.between, ByFunction):  # It may draw between two samples.
            return 1
        p = len(self.edges.positions)
        return max(1, _CELLS_AT_ONCE // (padded(p) * row_stride(p) + max(self.sizes)))
