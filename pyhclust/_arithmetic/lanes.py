"""80-bit arithmetic on many numbers side by side, written once for both of its forms.

A kernel takes a `zero`, and Numba compiles it for that zero's form alone: for bare `pairs`, which
vectorise, or for `extended`, which takes any data. The bits are the same.

Running sums live in `cells`, a scratch array of numbered slots that hold `LANES` numbers each.
The distances between slots are constants, so the compiler can see that they do not overlap.
"""

from typing import Any, TypeAlias

import numpy as np

from pyhclust._arithmetic import extended, pairs
from pyhclust._runtime.arrays import Bools, Floats
from pyhclust._runtime.jit import inline

Number: TypeAlias = Any  # A Pair or an Extended.

PAIR_ZERO = (0.0, 0.0)

LANES = 64
_PART = LANES + 8  # A stride of a power of two would make loads wait for unrelated stores.
_SLOT = 3 * _PART


def find_extremes(values: Floats, limit: float) -> Bools:
    """Which values are larger than `limit`, or smaller than `1 / limit` and yet not zero."""
    size = np.abs(values)
    return (size > limit) | ((size < 1 / limit) & (size > 0.0))


def zero_for(is_extreme: Bools) -> Number:
    """Zero in the fastest form that can take the data."""
    return extended.ZERO if np.count_nonzero(is_extreme) else PAIR_ZERO


def new_cells(slots: int) -> Floats:
    return np.zeros(slots * _SLOT)


@inline
def load(cells: Floats, slot: int, lane: int, zero: Number) -> Number:
    at = slot * _SLOT + lane
    if len(zero) == 2:
        return cells[np.uint64(at)], cells[np.uint64(at + _PART)]
    return cells[at], cells[at + _PART], int(cells[at + 2 * _PART])


@inline
def store(cells: Floats, slot: int, lane: int, a: Number) -> None:
    at = slot * _SLOT + lane
    cells[np.uint64(at)], cells[np.uint64(at + _PART)] = a[0], a[1]
    if len(a) == 3:
        cells[at + 2 * _PART] = a[2]


@inline
def accumulate(cells: Floats, slot: int, lane: int, term: Number) -> None:
    store(cells, slot, lane, add(load(cells, slot, lane, term), term))


@inline
def widen(value: float, zero: Number) -> Number:
    return (value, 0.0) if len(zero) == 2 else extended.from_float(value)


@inline
def to_float(a: Number) -> float:
    return float(a[0] + a[1]) if len(a) == 2 else extended.to_float(a)


@inline
def add(a: Number, b: Number) -> Number:
    return pairs.add(a, b) if len(a) == 2 else extended.add(a, b)


@inline
def subtract(a: Number, b: Number) -> Number:
    return pairs.add(a, (-b[0], -b[1])) if len(a) == 2 else extended.subtract(a, b)


@inline
def multiply(a: Number, b: Number) -> Number:
    return pairs.multiply(a, b) if len(a) == 2 else extended.multiply(a, b)


@inline
def divide(a: Number, b: Number) -> Number:
    return pairs.divide(a, b) if len(a) == 2 else extended.divide(a, b)


@inline
def sqrt(a: Number) -> Number:
    return pairs.sqrt(a) if len(a) == 2 else extended.sqrt(a)


@inline
def accumulate_products(
    cells: Floats, total: int, a: int, b: int, spare: int, width: int, zero: Number
) -> None:
    """Add slot `a` times slot `b` to slot `total`.

    In two short loops, the processor overlaps more lanes' long chains of dependent steps.
    """
    for lane in range(width):
        store(cells, spare, lane, multiply(load(cells, a, lane, zero), load(cells, b, lane, zero)))
    for lane in range(width):
        accumulate(cells, total, lane, load(cells, spare, lane, zero))
