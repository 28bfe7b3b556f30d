"""Scratch space for 80-bit sums that run side by side, a panel of them at a time.

`cells` is an array of numbered slots that hold `PANEL` numbers each, in either of the `forms`. The
distances between slots are constants, so the compiler can see that they do not overlap.
"""

import numpy as np

from pyhclust._arithmetic.long_double.forms import Number, add, multiply
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import inline

PANEL = 64
_PART = PANEL + 8  # A stride of a power of two would make loads wait for unrelated stores.
_SLOT = 3 * _PART


def new_cells(slots: int) -> Floats:
    return np.zeros(slots * _SLOT)


@inline
def read(cells: Floats, slot: int, lane: int, zero: Number) -> Number:
    at = slot * _SLOT + lane
    if len(zero) == 2:
        return cells[np.uint64(at)], cells[np.uint64(at + _PART)]
    return cells[at], cells[at + _PART], int(cells[at + 2 * _PART])


@inline
def write(cells: Floats, slot: int, lane: int, a: Number) -> None:
    at = slot * _SLOT + lane
    cells[np.uint64(at)], cells[np.uint64(at + _PART)] = a[0], a[1]
    if len(a) == 3:
        cells[at + 2 * _PART] = a[2]


@inline
def accumulate(cells: Floats, slot: int, lane: int, term: Number) -> None:
    write(cells, slot, lane, add(read(cells, slot, lane, term), term))


@inline
def accumulate_products(
    cells: Floats, total: int, a: int, b: int, spare: int, width: int, zero: Number
) -> None:
    """Add slot `a` times slot `b` to slot `total`.

    In two short loops, the processor overlaps more lanes' long chains of dependent steps.
    """
    for lane in range(width):
        write(cells, spare, lane, multiply(read(cells, a, lane, zero), read(cells, b, lane, zero)))
    for lane in range(width):
        accumulate(cells, total, lane, read(cells, spare, lane, zero))
