"""The order of a k-d tree: each aligned run of 16, 32, 64... points lies close together."""

import numpy as np

from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.lanes import WIDTH
from pyhclust._runtime.threads import in_blocks

_PIECES = 8  # For the threads to share.
_SAMPLE = 16
_GOLDEN = 0.6180339887498949


def spatial_order(points: Floats) -> Ints:
    """It affects the time alone."""
    n = len(points)
    order, keys, span = np.arange(n), np.empty(n), 1 << (n - 1).bit_length()
    piece = max(WIDTH, span // _PIECES)
    _halve(points, order, keys, 0, span, piece)

    def finish(first: int, stop: int) -> None:
        for each in range(first, stop):
            _halve(points, order, keys, each * piece, piece, WIDTH)

    in_blocks(finish, -(-n // piece), 150 * piece, "")
    return order


@tight_kernel
def _halve(points: Floats, order: Ints, keys: Floats, start: int, span: int, least: int) -> None:
    """Split `span` places from `start` on, depth first, down to runs of `least`."""
    for left in range(start, min(start + span, len(order)), least):
        size = (left - start) & (start - left) or span
        while size > least:
            right, size = min(left + size, len(order)), size // 2
            if left + size < right:
                column = _widest_column(points, order, left, right)
                for at in range(left, right):
                    keys[at] = points[order[at], column]
                _select(keys, order, left, left + size, right)


@inline
def _widest_column(points: Floats, order: Ints, left: int, right: int) -> int:
    widest, greatest = 0, 0.0
    for column in range(points.shape[1]):
        low = high = points[order[right - 1], column]
        for at in range(left, right, (right - left) // _SAMPLE):
            value = points[order[at], column]
            low, high = min(low, value), max(high, value)
        if high - low > greatest:
            widest, greatest = column, high - low
    return widest


@inline
def _select(keys: Floats, order: Ints, left: int, middle: int, right: int) -> None:
    """Hoare's selection: the lower keys come before `middle`."""
    share = 0.5
    while left < middle < right:
        share += _GOLDEN - int(share + _GOLDEN)
        a, b, c = keys[left], keys[left + int(share * (right - left))], keys[right - 1]
        pivot = max(min(a, b), min(max(a, b), c))
        split = _partition(keys, order, left, right, pivot, is_inclusive=False)
        if split == left:
            left = _partition(keys, order, left, right, pivot, is_inclusive=True)
        elif split <= middle:
            left = split
        else:
            right = split


@inline
def _partition(
    keys: Floats, order: Ints, left: int, right: int, pivot: float, is_inclusive: bool
) -> int:
    """It swaps every time, since a branch would be mispredicted."""
    split = np.uint64(left)
    for at in range(np.uint64(left), np.uint64(right)):
        key = keys[at]
        keys[at], keys[split] = keys[split], key
        order[at], order[split] = order[split], order[at]
        split += np.uint64(key <= pivot if is_inclusive else key < pivot)
    return np.int64(split)  # type: ignore[return-value]
