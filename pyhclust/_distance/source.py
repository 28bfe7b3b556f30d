"""Where distances come from: points and a metric, or a stored vector.

Kernels see both alike. An observation of a stored vector is a point whose coordinates say where
its distances lie, and its metric looks them up.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from pyhclust._arithmetic.target import Target
from pyhclust._distance import measuring
from pyhclust._distance.condensed import row_origins
from pyhclust._distance.measuring import Request
from pyhclust._distance.metrics.metric import TAME, Measure, Metric
from pyhclust._runtime.arrays import Floats, frozen
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import WIDTH, Lanes, load
from pyhclust._runtime.routine import Pointer, call, pointer, scratch

_COST_OF_SKIPPING = 0.1


class Reader(NamedTuple):
    """A `Source` as kernels take it."""

    points: Floats
    table: Floats
    rooted: int
    squarings: int
    routine: int


class Block(NamedTuple):
    """The points from `top` to `bottom`, and the `packed` points from `left` to `right`."""

    top: int
    bottom: int
    left: int  # A multiple of 16.
    right: int


@dataclass(frozen=True)
class Source:
    """The distances between some observations, measured or looked up when they are needed.

    `points` has a row for each observation. `table` is the stored vector, or else the metric's
    parameters. A distance is what the metric gives, with its root taken if `rooted`, and then
    squared `squarings` times, which is at most twice.
    """

    points: Floats
    table: Floats
    measure: Measure | None
    rooted: bool = False
    squarings: int = 0
    is_tame: bool = False  # See `TAME`.
    cost: float = 0.5  # Rough nanoseconds for one distance.

    @classmethod
    def of_points(
        cls,
        values: Floats,
        metric: Metric,
        r: Target,
        parameters: Any = (),
        *,
        is_tame: bool = False,
    ) -> Self:
        """Measure a copy of `values`. `is_tame` vouches for finite values and tame distances."""
        # With no column at all, every distance is missing.
        points = values.copy(order="C") if values.shape[1] else np.full((len(values), 1), np.nan)
        reach = 0.0 if is_tame else float(max(points.max(initial=0), -points.min(initial=0)))
        skips = not (metric.counts_all_finite and math.isfinite(reach))
        return cls(
            _annotated(points, metric, r),
            np.array(parameters, np.float64),
            Measure(metric, r, skips),
            rooted=metric.is_rooted,
            is_tame=is_tame or (metric.is_tame and reach < TAME),
            cost=0.2 + points.shape[1] * max(metric.cost, skips * _COST_OF_SKIPPING),
        )

    @classmethod
    def stored(cls, vector: Floats, n: int, is_tame: bool = False) -> Self:
        """Look distances up in `vector`, which is in R's layout and becomes read-only."""
        points = np.empty((n, 2))
        points[:, 0], points[:, 1] = np.arange(n), row_origins(n)
        return cls(points, frozen(np.ascontiguousarray(vector, np.float64)), None, is_tame=is_tame)

    @property
    def n(self) -> int:
        return len(self.points)

    @property
    def is_stored(self) -> bool:
        return self.measure is None

    @property
    def grows_with_gaps(self) -> bool:
        """Whether the `Metric`'s guarantee of that name holds for these points."""
        measure = self.measure
        return bool(
            measure and measure.metric.grows_with_gaps and self.is_tame and not measure.skips
        )

    @property
    def values(self) -> Floats:
        """The points without their metric's notes."""
        if self.measure is None:
            return self.points[:, :0]
        metric = self.measure.metric
        width = (self.points.shape[1] - metric.row_notes) // (1 + metric.cell_notes)
        return self.points[:, :width]

    def for_r(self, r: Target) -> Self:
        """The same points as another R measures them."""
        if self.measure is None:
            return self
        points = _annotated(np.ascontiguousarray(self.values), self.measure.metric, r)
        return replace(self, points=points, measure=self.measure._replace(r=r))

    def squared(self) -> Self:
        return replace(self, squarings=self.squarings + 1)

    def unfinished(self) -> Self:
        """A cheaper source that leaves out the root. `finish` takes it later, and is monotone."""
        return replace(self, rooted=False, squarings=0) if self.rooted else self

    def finish(self, values: Floats) -> Floats:
        if self.rooted:
            values = np.sqrt(values)
            for _ in range(self.squarings):
                with np.errstate(over="ignore", under="ignore"):
                    values *= values
        return values

    def blocks(self) -> Reader:
        """The reader that `measure_block` and `measure_row` take."""
        return self._reader(measuring.for_blocks(self.measure))

    def lanes(self) -> Reader:
        """The reader that `measure_lanes` takes."""
        assert self.measure is not None
        return self._reader(measuring.for_lanes(self.measure))

    def pairs(self) -> Reader:
        """The reader that `measure_pair` and `measure_between` take."""
        return self._reader(measuring.for_pairs(self.measure))

    def _reader(self, routine: int) -> Reader:
        # Always read-only, since Numba would compile each kernel again for the other kind.
        return Reader(
            frozen(self.points), frozen(self.table), int(self.rooted), self.squarings, routine
        )


def _annotated(values: Floats, metric: Metric, r: Target) -> Floats:
    if metric.annotate is None:
        return values
    return np.concatenate([values, metric.annotate(values, r)], axis=1)


@inline
def measure_block(reader: Reader, columns: Floats, block: Block, out: Pointer, stride: int) -> None:
    """Write the distances of `block` to `out`, whose rows lie `stride` apart, in whole lanes.

    `columns` holds the `packed` points.
    """
    top, bottom, left, right = block
    request = _request(reader, _point(reader, top), pointer(columns, left * reader.points.shape[1]))
    call(reader.routine, (request, bottom - top, right - left, out, stride))


@inline
def measure_row(
    reader: Reader, columns: Floats, point: int, start: int, stop: int, row: Pointer
) -> None:
    """Write the distances from `point` to `row[start:stop]`, widened to whole lanes."""
    left = start - start % WIDTH
    measure_block(reader, columns, Block(point, point + 1, left, stop), pointer(row, left), 0)


@inline
def measure_lanes(reader: Reader, point: int, sixteen: Pointer) -> Lanes:
    """The distances from `point` to one block of sixteen `packed` points."""
    out = scratch(WIDTH)
    call(reader.routine, (_request(reader, _point(reader, point), sixteen), out))
    return load(out, 0)


@inline
def measure_pair(reader: Reader, first: int, second: int) -> float:
    return measure_between(reader, _point(reader, first), _point(reader, second))


@inline
def measure_between(reader: Reader, x: Pointer, y: Pointer) -> float:
    return call(reader.routine, (_request(reader, x, y),))  # type: ignore[no-any-return]


@inline
def _point(reader: Reader, point: int) -> Pointer:
    return pointer(reader.points, point * reader.points.shape[1])


@inline
def _request(reader: Reader, x: Pointer, y: Pointer) -> Request:
    table = pointer(reader.table, 0)
    return Request(x, y, reader.points.shape[1], table, reader.rooted, reader.squarings)
