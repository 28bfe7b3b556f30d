"""Where distances come from: points and a metric, or a stored vector.

Kernels see both alike. An observation of a stored vector is a point whose coordinates say where
its distances lie, and its metric looks them up.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from pyhclust._distance import measuring
from pyhclust._distance.condensed import row_origins
from pyhclust._distance.metrics import Metric, metric_named
from pyhclust._inputs.arguments import RVersion
from pyhclust._runtime.arrays import Floats, frozen
from pyhclust._runtime.jit import inline
from pyhclust._runtime.routine import Pointer, call, pointer

TAME = 1e30


class Reader(NamedTuple):
    """A `Source` as kernels take it."""

    points: Floats
    table: Floats
    rooted: int
    squarings: int
    routine: int


@dataclass(frozen=True)
class Source:
    """`points` has a row for each observation. `table` is the stored vector, or Minkowski's p.

    What the metric gives is `rooted` if need be, and then squared `squarings` times: at most twice.
    """

    points: Floats
    table: Floats
    metric: Metric | None
    rooted: bool = False
    squarings: int = 0
    is_tame: bool = False  # Known to hold no -0.0, and nothing near overflow if squared twice.
    cost: float = 0.5  # Rough nanoseconds for one distance.

    @classmethod
    def of_points(cls, values: Floats, method: str, p: float | None, version: RVersion) -> Self:
        # With no column at all, every distance is missing.
        points = values.copy(order="C") if values.shape[1] else np.full((len(values), 1), np.nan)
        reach = float(max(points.max(initial=0), -points.min(initial=0)))
        metric = metric_named(method, p, version, all_finite=math.isfinite(reach))
        is_tame = reach < TAME and method != "canberra" and (p is None or 0.5 <= p <= 8)
        cost = 0.2 + points.shape[1] * metric.cost
        table = np.array([p or 0.0])
        return cls(points, table, metric, method == "euclidean", 0, is_tame, cost)

    @classmethod
    def stored(cls, vector: Floats, n: int, is_tame: bool = False) -> Self:
        """The caller gives up `vector`, which is in R's layout."""
        points = np.empty((n, 2))
        points[:, 0], points[:, 1] = np.arange(n), row_origins(n)
        return cls(points, frozen(np.ascontiguousarray(vector, np.float64)), None, is_tame=is_tame)

    @property
    def n(self) -> int:
        return len(self.points)

    @property
    def is_stored(self) -> bool:
        return self.metric is None

    def squared(self) -> Self:
        return replace(self, squarings=self.squarings + 1)

    def unfinished(self) -> Self:
        """A cheaper source whose values, given to `finish`, are ours. That keeps their order."""
        return replace(self, rooted=False, squarings=0) if self.rooted else self

    def finish(self, values: Floats) -> Floats:
        if self.rooted:
            values = np.sqrt(values)
            for _ in range(self.squarings):
                with np.errstate(over="ignore", under="ignore"):
                    values *= values
        return values

    def blocks(self) -> Reader:
        """For `measure_block`."""
        return self._reader(measuring.for_blocks(self.metric))

    def pairs(self) -> Reader:
        """For `measure_pair`."""
        return self._reader(measuring.for_pairs(self.metric))

    def _reader(self, routine: int) -> Reader:
        # Always read-only, since Numba would compile each kernel again for the other kind.
        return Reader(
            frozen(self.points), frozen(self.table), int(self.rooted), self.squarings, routine
        )


@inline
def measure_block(
    reader: Reader,
    row: int,
    row_count: int,
    columns: Floats,
    start: int,
    stop: int,
    out: Pointer,
    stride: int,
) -> None:
    """From `row_count` points on from `row`, to the `packed` points from `start` to `stop`.

    `start` is a multiple of 16. Rows of `out` lie `stride` apart, and are filled in whole lanes.
    """
    width = reader.points.shape[1]
    x, y = pointer(reader.points, row * width), pointer(columns, start * width)
    how = (width, pointer(reader.table, 0), reader.rooted, reader.squarings)
    call(reader.routine, (x, y, *how, row_count, stop - start, out, stride))


@inline
def measure_pair(reader: Reader, first: int, second: int) -> float:
    width = reader.points.shape[1]
    x, y = pointer(reader.points, first * width), pointer(reader.points, second * width)
    how = (width, pointer(reader.table, 0), reader.rooted, reader.squarings)
    return call(reader.routine, (x, y, *how))  # type: ignore[no-any-return]
