"""The numbers that a cause has to account for."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

import numpy as np

from pyhclust._runtime.arrays import Floats, Ints
from pyhclust.validation._bits import differ
from pyhclust.validation._comparing.grid import Grid, columns_at_once
from pyhclust.validation._report import Names

Rule = Callable[[Floats, Floats], object]

_SAMPLE_ROWS, _SAMPLE_COLUMNS = 300, 8


class Evidence(NamedTuple):
    """The numbers of both sides. `x` and `y` are a sample, and `blocks()` gives all, by columns.

    A guess is made from the sample, where most wrong ones fail at no cost, and is then held to
    every number. `sizes` are the counts that could be the n of a variance.
    """

    x: Floats
    y: Floats
    blocks: Callable[[], Iterable[tuple[Floats, Floats]]]
    names: Names
    sizes: tuple[int, ...] = ()

    @classmethod
    def of_columns(cls, a: Grid, b: Grid, rows: Ints, columns: Ints, names: Names) -> Self:
        """The evidence of the `columns` that differ, with a sample from the `rows` that do."""

        def blocks() -> Iterable[tuple[Floats, Floats]]:
            step = columns_at_once(a)
            for start in range(0, len(columns), step):
                chosen = columns[start : start + step]
                yield a.numbers(chosen), b.numbers(chosen)

        down = np.union1d(rows[spread(len(rows), _SAMPLE_ROWS)], spread(a.height, _SAMPLE_ROWS))
        across = columns[spread(len(columns), _SAMPLE_COLUMNS)]
        return cls(a.numbers(across, down), b.numbers(across, down), blocks, names, a.shape)

    def both_ways(self) -> tuple["Evidence", "Evidence"]:
        def blocks() -> Iterable[tuple[Floats, Floats]]:
            return ((y, x) for x, y in self.blocks())

        return self, Evidence(self.y, self.x, blocks, self.names[::-1], self.sizes)

    def shows(self, rule: Rule) -> bool:
        """Whether a rule about single cells holds for them all."""
        return bool(rule(self.x, self.y)) and self.shows_by_column(rule)

    def shows_by_column(self, rule: Rule) -> bool:
        """Whether a rule that needs whole columns holds for them all."""
        return all(rule(x, y) for x, y in self.blocks())

    def differing(self) -> tuple[Floats, Floats]:
        """The finite numbers of the sample that differ."""
        chosen = differ(self.x, self.y) & np.isfinite(self.x) & np.isfinite(self.y)
        return self.x[chosen], self.y[chosen]


def spread(count: int, most: int) -> Ints:
    """Positions that are spread evenly, from the first on."""
    return np.arange(0, count, max(1, -(-count // most)))


def fits(x: Floats, y: Floats, tolerance: float = 1e-11) -> bool:
    """Equal but for rounding. Near zero, that is judged by the largest number of the column."""
    size = np.abs(y)
    floor = np.max(size, axis=0, initial=0.0, where=np.isfinite(y)) / 100
    unsure = ~(np.abs(x - y) < tolerance * np.maximum(size, floor))
    return not unsure.any() or np.array_equal(x[unsure], y[unsure], equal_nan=True)


def are_whole(x: Floats) -> bool:
    return bool(((x == np.rint(x)) | np.isnan(x)).all())
