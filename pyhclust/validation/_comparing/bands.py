"""Read distances a few rows at a time, so that those of a lazy `Dist` are never all in memory."""

from collections.abc import Iterator

import numpy as np

from pyhclust._distance.condensed import row_start
from pyhclust._distance.dist import Dist
from pyhclust._distance.source import Block, Reader, Source, measure_block, measure_pair
from pyhclust._distance.tabulate import TILE_COLUMNS, TILE_ROWS
from pyhclust._runtime.arrays import Floats, Ints, frozen
from pyhclust._runtime.buffers import aligned, packed, row_stride
from pyhclust._runtime.jit import tight_kernel
from pyhclust._runtime.lanes import WIDTH
from pyhclust._runtime.routine import pointer

_DISTANCES_AT_ONCE = 2**17


def band_height(n: int) -> int:
    return TILE_ROWS * max(1, _DISTANCES_AT_ONCE // (TILE_ROWS * max(1, n)))


class Bands:
    """The distances of a `Dist` by rows. Row `i` has those from observation `i` to later ones."""

    def __init__(self, d: Dist) -> None:
        source = Source.stored(np.asarray(d), d.n) if d._is_written_out else d._source
        self.n, self.cost, self._source = d.n, source.cost, source
        self._is_written = source.is_stored and not source.squarings
        if not self._is_written:
            self._measuring = source.blocks(), packed(source.points)

    def new_buffer(self) -> Floats:
        return aligned(0 if self._is_written else band_height(self.n) * row_stride(self.n))

    def read(self, start: int, stop: int, buffer: Floats) -> tuple[Floats, Ints]:
        """A flat array that holds one band of rows, and where each of them begins in it."""
        rows = np.arange(start, stop)
        if self._is_written:
            return self._source.table, row_start(self.n, rows)
        stride = row_stride(self.n)
        _measure_band(*self._measuring, start, stop, buffer, stride)
        return frozen(buffer.view()), (rows - start) * stride + rows + 1

    def __iter__(self) -> Iterator[Floats]:
        """R's vector, in pieces."""
        buffer, height = self.new_buffer(), band_height(self.n)
        for start in range(0, self.n - 1, height):
            flat, begins = self.read(start, min(start + height, self.n), buffer)
            rows = enumerate(begins.tolist(), start + 1)
            yield np.concatenate([flat[begin : begin + self.n - later] for later, begin in rows])

    def between(self, first: Ints, second: Ints) -> Floats:
        """The distances of pairs of different observations."""
        low, high = np.minimum(first, second), np.maximum(first, second)
        if self._is_written:
            return self._source.table[row_start(self.n, low) + high - low - 1]
        out = np.empty(len(low))
        _measure_pairs(self._source.pairs(), low, high, out)
        return out

    def among(self, chosen: Ints) -> Floats:
        """R's vector for some of the observations."""
        first, second = np.triu_indices(len(chosen), 1)
        return self.between(chosen[first], chosen[second])


@tight_kernel
def _measure_band(
    reader: Reader, columns: Floats, start: int, stop: int, out: Floats, stride: int
) -> None:
    n = len(reader.points)
    for left in range(start - start % WIDTH, n, TILE_COLUMNS):
        right = min(left + TILE_COLUMNS, n)
        for top in range(start, stop, TILE_ROWS):
            tile, rows = pointer(out, (top - start) * stride + left), min(TILE_ROWS, stop - top)
            measure_block(reader, columns, Block(top, top + rows, left, right), tile, stride)


@tight_kernel
def _measure_pairs(reader: Reader, first: Ints, second: Ints, out: Floats) -> None:
    for at in range(len(out)):
        out[at] = measure_pair(reader, first[at], second[at])
