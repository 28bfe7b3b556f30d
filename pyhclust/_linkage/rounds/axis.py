"""Points that are far apart in one column, which a search for near pairs need not measure."""

import math
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from pyhclust._distance.source import Source
from pyhclust._distance.tabulate import row_of
from pyhclust._runtime.arrays import Floats

_MOST_COLUMNS = 16  # Among more, one column says little.
_SHARES_OF_THE_RANGE = np.append(0, 2.0 ** (np.arange(-240, 1) / 10))


class Axis(NamedTuple):
    """Two points are not near if their `position`s differ by more than `reach`."""

    position: Floats
    reach: float

    @classmethod
    def none(cls, n: int) -> Self:
        return cls(np.zeros(n), math.inf)

    @classmethod
    def of(cls, source: Source, limit: float) -> Self:
        """The most varied column, and a gap in it that the metric puts at `limit` or more."""
        width = source.points.shape[1]
        if not source.grows_with_gaps or width > _MOST_COLUMNS:
            return cls.none(source.n)
        sample = source.points[:: source.n // 256 + 1]
        column = int(np.abs(sample - sample.mean(axis=0)).sum(axis=0).argmax())
        position = source.points[:, column]
        ladder = np.zeros((len(_SHARES_OF_THE_RANGE), width))
        ladder[:, column] = np.ptp(position) / 2 * _SHARES_OF_THE_RANGE
        gaps = ladder[row_of(replace(source, points=ladder), 0) >= limit, column]
        return cls(position, float(gaps[0])) if len(gaps) else cls.none(source.n)
