"""Find the numbers that differ, in one pass at the speed of memory."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pyhclust._runtime.arrays import Bools, Floats, Ints, frozen
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.threads import in_blocks
from pyhclust.validation._wording import counted

_LONGEST_SEGMENT = 2**16
_MOST_UNITS_WORTH_COUNTING = 10_000
_COUNT, _INEXACT, _LARGEST, _UNITS = range(4)
_ALL_BUT_SIGN = 2**63 - 1


class Allowance(NamedTuple):
    """Two numbers may be apart by `tolerance` times the larger of them, or times `floor`."""

    tolerance: float = 0.0
    floor: float = 0.0

    @classmethod
    def among(cls, values: Floats, tolerance: float) -> "Allowance":
        """The allowance for these values. Near zero it goes by the largest of them, up to 1."""
        if not tolerance:
            return cls()
        largest = np.max(np.abs(values), initial=0.0, where=np.isfinite(values))
        return cls(tolerance, min(1.0, float(largest)))


class Segments(NamedTuple):
    """Where each segment of cells begins in two flat arrays and among the flags, and its length."""

    in_a: Ints
    in_b: Ints
    in_flags: Ints
    length: Ints


@dataclass
class Tally:
    """`count` cells are beyond the tolerance, and `inexact` differ at all.

    `largest` and `units`, in the last place, are the widest gaps between finite numbers.
    """

    count: int = 0
    inexact: int = 0
    largest: float = 0.0
    units: int = 0

    def add(self, other: "Tally") -> None:
        self.count, self.inexact = self.count + other.count, self.inexact + other.inexact
        self.largest, self.units = max(self.largest, other.largest), max(self.units, other.units)

    @property
    def extent(self) -> str:
        """The end of a sentence that says how many values differ."""
        if not self.largest:
            return ""
        by = f", by {'' if self.inexact == 1 else 'at most '}{self.largest:.4g}"
        if self.units > _MOST_UNITS_WORTH_COUNTING:
            return by
        return f"{by} ({counted(self.units, 'unit')} in the last place)"


def scan_matrices(a: Floats, b: Floats, allowance: Allowance) -> tuple[Tally, Bools, Bools]:
    """The tally of two matrices of one shape, and the rows and columns that hold what it counts."""
    if a.strides[0] < a.strides[1] or a.shape[1] == 1:  # Follow the layout of the first.
        tally, columns, rows = _scan_lines(a.T, b.T, allowance)
        return tally, rows, columns
    return _scan_lines(a, b, allowance)


def scan_columns(a: Any, b: Any, allowance: Allowance) -> tuple[Tally, Bools, Bools]:
    """The same for lists of columns, which are read where they lie."""
    if len(a) == 1:
        return scan_matrices(a[0][:, np.newaxis], b[0][:, np.newaxis], allowance)
    starts, height = np.zeros(1, np.int64), len(a[0])
    whole = Segments(starts, starts, starts, starts + height)
    flags, counts = np.zeros(height, bool), new_counts(len(a))
    for at, (x, y) in enumerate(zip(a, b, strict=True)):
        scan(frozen(x.ravel()), frozen(y.ravel()), whole, allowance, flags, counts[at:])
    tally, in_column = totalled(counts)
    return tally, flags, in_column > 0


def _scan_lines(a: Floats, b: Floats, allowance: Allowance) -> tuple[Tally, Bools, Bools]:
    lines, length = a.shape
    pieces = np.arange(0, length, _LONGEST_SEGMENT)
    within = np.tile(pieces, lines)
    start = np.repeat(np.arange(lines) * length, len(pieces)) + within
    segments = Segments(start, start, within, np.minimum(length - within, _LONGEST_SEGMENT))
    flags = np.zeros(length, bool)
    counts = new_counts(len(start))
    first, second = frozen(a.ravel()), frozen(b.ravel())

    def work(begin: int, end: int) -> None:
        some = Segments(*(each[begin:end] for each in segments))
        scan(first, second, some, allowance, flags, counts[begin:end])

    in_blocks(work, len(start), min(length, _LONGEST_SEGMENT), "compare")
    tally, in_segment = totalled(counts)
    return tally, in_segment.reshape(lines, len(pieces)).any(axis=1), flags


def new_counts(segments: int) -> Ints:
    return np.zeros((segments, 4), np.int64)


def totalled(counts: Ints) -> tuple[Tally, Ints]:
    """The tally of all segments, and the count of each."""
    sums, greatest = counts.sum(axis=0), counts.max(axis=0, initial=0)
    largest = float(greatest[_LARGEST].view(np.float64))
    tally = Tally(int(sums[_COUNT]), int(sums[_INEXACT]), largest, int(greatest[_UNITS]))
    return tally, counts[:, _COUNT]


@tight_kernel
def scan(
    a: Floats, b: Floats, segments: Segments, allowance: Allowance, flags: Bools, counts: Ints
) -> None:
    """Fill a row of `counts` for each segment, and flag what differs. `flags` may be empty."""
    for each in range(len(segments.length)):
        length = segments.length[each]
        x, y = a[segments.in_a[each] :][:length], b[segments.in_b[each] :][:length]
        unequal = 0
        for at in range(length):
            unequal |= _bits(x[at]) ^ _bits(y[at])
        if unequal:
            _count(x, y, allowance, flags[segments.in_flags[each] :][:length], counts[each])


@inline
def _count(x: Floats, y: Floats, allowance: Allowance, flags: Bools, counts: Ints) -> None:
    count = inexact = largest = units = 0
    for at in range(len(x)):
        differs, apart = _differs(x[at], y[at]), abs(x[at] - y[at])
        inexact += differs
        count += differs & (not _is_allowed(x[at], y[at], allowance))
        # The bits of doubles rank as they do, and integers are what the compiler can vectorise.
        largest = max(largest, _bits(apart) if apart < np.inf else 0)
        gap = abs(_bits(x[at]) - _bits(y[at])) if (x[at] < 0) == (y[at] < 0) else _ALL_BUT_SIGN
        units = max(units, gap if 0 < apart < np.inf else 0)
    counts[_COUNT], counts[_INEXACT] = count, inexact
    counts[_LARGEST], counts[_UNITS] = largest, units
    # Threads share the flags, so none is ever written back as false.
    if count == len(flags):
        flags[:] = True
        return
    for at in range(len(flags) if count else 0):
        if not flags[at] and _differs(x[at], y[at]) and not _is_allowed(x[at], y[at], allowance):
            flags[at] = True


@inline
def _bits(value: float) -> int:
    return np.float64(value).view(np.int64)  # type: ignore[return-value]


@inline
def _differs(x: float, y: float) -> bool:
    return (_bits(x) != _bits(y)) & ((x == x) | (y == y))


@inline
def _is_allowed(x: float, y: float, allowance: Allowance) -> bool:
    limit = allowance.tolerance * max(abs(x), abs(y), allowance.floor)
    return (allowance.tolerance > 0) & (abs(x - y) <= limit) & (limit < np.inf)
