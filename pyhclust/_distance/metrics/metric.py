"""What a metric is.

It takes the columns from left to right, as R does, adds each to its totals, and finishes. The same
functions measure one pair, or one observation against sixteen others at once: `x` is always a
number, and `y` and the totals may be lanes.

Pairs are measured in either order, and points are moved about. What a metric must know of a row,
such as its number, or would rather compute once, such as a cell's logarithm, goes in its notes:
more coordinates, after the columns.
"""

import math
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from pyhclust._arithmetic.target import Target
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import Lanes, Mask, like, load_like, where
from pyhclust._runtime.routine import Pointer, variant

Totals: TypeAlias = Any  # Lanes, or a tuple of them.

# Distances are tame if each is below this in size, and none is missing or -0.0.
TAME = 1e30


class Given(NamedTuple):
    """What a metric's functions may consult."""

    r: Target
    skips: bool  # Whether any column may be skipped.
    width: int  # The number of columns.
    parameters: Pointer  # Such as Minkowski's p, or a weight for each column.
    x: Pointer  # The points, for `notes`.
    y: Pointer


@inline
def notes(given: Given, at: int, model: Lanes) -> tuple[float, Lanes]:
    """The note numbered `at`, of x and of y. `model` is any value that is in lanes if y is."""
    return given.x[given.width + at], load_like(model, given.y, given.width + at)


@inline
def gap_is_defined(x: float, y: Lanes, column: int, given: Given) -> Mask:
    return x - y == x - y


@inline
def _always(x: float, y: Lanes, column: int, given: Given) -> Mask:
    return True


@dataclass(frozen=True)
class Metric:
    """A formula for the distance between two rows, and what it guarantees.

    `add` takes one column into the totals, if that column `counts` for the pair. `finish` makes the
    distance from the totals and the number of columns that counted. If none did, it is missing.
    The guarantees only save time, and each is off unless the metric claims it.
    """

    name: str  # It must be unique, since compiled code is cached under it.
    add: Callable[[Totals, float, Lanes, int, Given], Totals]
    finish: Callable[[Totals, Lanes, Given], Lanes]
    counts: Callable[[float, Lanes, int, Given], Mask] = gap_is_defined
    start: float | tuple[float, ...] = 0.0  # The totals before the first column.
    is_rooted: bool = False  # The distance is the root of what `finish` gives, which can wait.
    cost: float = 0.1  # Rough nanoseconds for one column.

    # The notes for a table: `row_notes` for each row, and `cell_notes` more for each of its cells.
    annotate: Callable[[Floats, Target], Floats] | None = None
    row_notes: int = 0
    cell_notes: int = 0

    # Every column counts if the table is finite.
    counts_all_finite: bool = False
    # Values below `TAME` give no distance that is missing, -0.0, or near overflow if squared twice.
    is_tame: bool = False
    # It has no notes, sees only the size of each `x - y`, and gives 0 if they all are. Each rounded
    # step is monotone in them. This opens the spatial index.
    grows_with_gaps: bool = False

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the functions by name. Numba would store bytecode, which ties it to one Python."""
        parts = vars(self).items()
        paths = {key: f"{each.__module__}:{each.__name__}" for key, each in parts if callable(each)}
        return _unpickled, (paths, {key: each for key, each in parts if key not in paths})


def _unpickled(paths: dict[str, str], others: dict[str, Any]) -> Metric:
    return Metric(**{key: pkgutil.resolve_name(path) for key, path in paths.items()}, **others)


class Measure(NamedTuple):
    """A metric, as it is compiled for one R and for tables with or without columns to skip."""

    metric: Metric
    r: Target
    skips: bool

    @property
    def name(self) -> str:
        return f"{self.metric.name}_{self.r.key}_{self.skips}"


def measurer(measure: Measure, read: Callable[[Pointer, int], Lanes]) -> Any:
    """A function for the distance from `x` to `y`, whose columns `read(y, column)` gives."""
    metric, r, skips = measure
    add, finish, start = metric.add, metric.finish, metric.start
    counts = metric.counts if skips else _always
    row_notes, per_cell = metric.row_notes, 1 + metric.cell_notes

    @inline
    @variant(measure.name + read.__name__)
    def distance(x: Pointer, y: Pointer, coordinates: int, parameters: Pointer) -> Lanes:
        width = (coordinates - row_notes) // per_cell
        given = Given(r, skips, width, parameters, x, y)
        totals, used = like(read(y, 0), start), like(read(y, 0), 0.0)
        for column in range(width):
            value = read(y, column)
            is_used = counts(x[column], value, column, given)
            totals = where(is_used, add(totals, x[column], value, column, given), totals)
            used = where(is_used, used + 1.0, used)
        used = used if skips else like(used, float(width))
        return where(used > 0.0, finish(totals, used, given), math.nan)

    return distance
