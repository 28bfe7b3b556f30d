"""Scratch space for sums that run side by side, a panel of them at a time.

`cells` is an array of numbered slots that hold `PANEL` numbers each, in one of the `forms`. The
distances between slots are constants, so the compiler can see that they do not overlap.
"""

import numpy as np

from pyhclust._arithmetic.long_double.forms import Number, add, multiply, plus_product
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import inline

PANEL = 64
PRODUCT = 0  # The slot that `accumulate_products` overwrites.
_PART = PANEL + 8  # A stride of a power of two would make loads wait for unrelated stores.


def new_cells(slots: int, zero: Number) -> Floats:
    return np.zeros(slots * len(zero) * _PART)


@inline
def read(cells: Floats, slot: int, lane: int, zero: Number) -> Number:
    at = slot * len(zero) * _PART + lane
    if len(zero) == 1:
        return (cells[np.uint64(at)],)
    if len(zero) == 2:
        return cells[np.uint64(at)], cells[np.uint64(at + _PART)]
    high, low = np.float64(cells[at + _PART]), np.float64(cells[at + 2 * _PART])
    return cells[at], high.view(np.int64), low.view(np.int64), int(cells[at + 3 * _PART]), zero[4]


@inline
def write(cells: Floats, slot: int, lane: int, a: Number) -> None:
    at = slot * len(a) * _PART + lane
    cells[np.uint64(at)] = a[0]
    if len(a) == 2:
        cells[np.uint64(at + _PART)] = a[1]
    if len(a) > 2:
        cells[at + _PART] = np.int64(a[1]).view(np.float64)
        cells[at + 2 * _PART], cells[at + 3 * _PART] = np.int64(a[2]).view(np.float64), a[3]


@inline
def accumulate(cells: Floats, slot: int, lane: int, term: Number) -> None:
    write(cells, slot, lane, add(read(cells, slot, lane, term), term))


@inline
def accumulate_product(cells: Floats, slot: int, lane: int, a: Number, b: Number) -> None:
    write(cells, slot, lane, plus_product(read(cells, slot, lane, a), a, b))


@inline
def accumulate_products(
    cells: Floats, total: int, a: int, b: int, width: int, zero: Number
) -> None:
    """Add slot `a` times slot `b` to slot `total`.

    Pairs take two short loops, in which the processor overlaps more of their long chains of steps.
    """
    for lane in range(width):
        x, y = read(cells, a, lane, zero), read(cells, b, lane, zero)
        if len(zero) == 2:
            write(cells, PRODUCT, lane, multiply(x, y))
        else:
            accumulate_product(cells, total, lane, x, y)
    if len(zero) == 2:
        for lane in range(width):
            accumulate(cells, total, lane, read(cells, PRODUCT, lane, zero))
