"""Write out the distances of a `Source`, or look through them."""

from typing import NamedTuple

import numpy as np

from pyhclust._distance.condensed import pair_count, row_origins
from pyhclust._distance.source import Reader, Source, measure_row
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import aligned, packed, padded
from pyhclust._runtime.jit import tight_kernel
from pyhclust._runtime.lanes import WIDTH, bits, first_lane, lane_numbers, load
from pyhclust._runtime.routine import pointer, scratch
from pyhclust._runtime.threads import in_blocks

TILE_ROWS, TILE_COLUMNS = 8, 512
_CELLS_IN_CACHE = 2048


class _Destination(NamedTuple):
    """The distance from row i to column j goes to `out[origin[i] + j]`, for j from `first[i]`."""

    first: Ints
    origin: Ints
    out: Floats


def new_tile() -> Floats:
    return aligned(TILE_ROWS * TILE_COLUMNS)


def new_vector(n: int) -> Floats:
    memory.require(8 * pair_count(n), f"storing the distances of {n:,} observations")
    return np.empty(pair_count(n))


def condensed(source: Source) -> Floats:
    """R's vector, in a new array."""
    out = new_vector(source.n)
    _tabulate(source, _Destination(np.arange(1, source.n + 1), row_origins(source.n), out), "dist")
    return out


def square(source: Source) -> Floats:
    n = source.n
    memory.require(8 * n * n, f"the square matrix of {n:,} observations")
    out = np.empty((n, n))
    _tabulate(
        source, _Destination(np.zeros(n, np.int64), np.arange(n) * n, out.reshape(-1)), "as_matrix"
    )
    np.fill_diagonal(out, 0)
    return out


def row_of(source: Source, row: int) -> Floats:
    """The distances from one observation to all. Its distance to itself is arbitrary."""
    return between(source, np.array([row]), np.arange(source.n)).ravel()


def between(source: Source, rows: Ints, columns: Ints) -> Floats:
    """The distances from `rows` to `columns`. An observation's distance to itself is arbitrary."""
    out = np.empty((len(rows), padded(len(columns))))
    _fill_rows(source.blocks(), packed(source.points[columns]), rows, out)
    return out[:, : len(columns)]


@tight_kernel
def _fill_rows(reader: Reader, columns: Floats, rows: Ints, out: Floats) -> None:
    width = out.shape[1]
    for at in range(len(rows)):
        measure_row(reader, columns, rows[at], 0, width, pointer(out, at * width))


def _tabulate(source: Source, destination: _Destination, title: str) -> None:
    if source.n < 2:
        return
    reader, columns = source.blocks(), packed(source.points)
    span = padded(1 + _CELLS_IN_CACHE // source.points.shape[1])

    def write(start: int, stop: int) -> None:
        _write(reader, columns, destination, start, stop, span)

    in_blocks(write, source.n, source.n * (source.cost + 0.5), title)


@tight_kernel
def _write(
    reader: Reader, columns: Floats, destination: _Destination, start: int, stop: int, span: int
) -> None:
    """Whole lanes are measured in place, `span` points at a time, and the ends of rows copied."""
    first, origin, out = destination
    n, lanes = len(first), scratch(WIDTH)
    last = n - n % WIDTH
    for top in range(start, stop, TILE_ROWS):
        bottom = min(top + TILE_ROWS, stop)
        for left in range(padded(first[top]), last, span):
            for row in range(top, bottom):
                begin, end = max(left, padded(first[row])), min(left + span, last)
                measure_row(reader, columns, row, begin, end, pointer(out, origin[row]))
        for row in range(top, bottom):
            head = min(padded(first[row]), last)
            for begin, end in (first[row], head), (max(first[row], last), n):
                measure_row(reader, columns, row, begin, end, pointer(lanes, begin % WIDTH - begin))
                for column in range(begin, end):
                    out[origin[row] + column] = lanes[column % WIDTH]


def first_pair_beyond(
    source: Source, bound: float, rows: int | None = None
) -> tuple[int, int, float] | None:
    """The first pair whose distance is missing, or not below `bound` in size, and that distance.

    With `rows`, it looks only at the pairs that include one of the first so many observations.
    """
    n, reader, columns = source.n, source.blocks(), packed(source.points)
    found: list[tuple[int, int, float]] = []

    def look(start: int, stop: int) -> None:
        if not found or start < min(found)[0]:
            pair = _look(reader, columns, bound, start, stop, aligned(padded(n)))
            if pair[0] >= 0:
                found.append(pair)

    in_blocks(look, n if rows is None else rows, n * source.cost / 2, "checking the distances")
    return min(found, default=None)


@tight_kernel
def _look(
    reader: Reader, columns: Floats, bound: float, start: int, stop: int, row: Floats
) -> tuple[int, int, float]:
    n = len(reader.points)
    for point in range(start, stop):
        measure_row(reader, columns, point, point, n, pointer(row, 0))
        for at in range(point - point % WIDTH, n, WIDTH):
            is_pair = (lane_numbers() > point - at) & (lane_numbers() < n - at)
            beyond = bits(is_pair) & ~bits(abs(load(row, at)) < bound)
            if beyond:
                return point, at + first_lane(beyond), row[at + first_lane(beyond)]
    return -1, -1, 0.0
