"""Arrays laid out for lanes."""

import ctypes
import math

import numpy as np

from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import anywhere
from pyhclust._runtime.lanes import WIDTH


@anywhere
def padded(count: int) -> int:
    """The length of a buffer that holds `count` cells in whole lanes."""
    return -(-count // WIDTH) * WIDTH


@anywhere
def row_stride(count: int) -> int:
    """For rows of `count` cells. An odd line keeps a column from crowding one set of the cache."""
    return padded(count) + 8


def aligned(*shape: int, fill: float | None = None) -> Floats:
    """An array that starts on a cache line. Lanes may be read, and ignored, just past its end."""
    size = math.prod(shape)
    cells = np.empty(size + 3 * WIDTH)
    start = -ctypes.addressof(ctypes.c_char.from_buffer(cells)) % 64 // 8  # The quickest way.
    array = cells[start : start + size].reshape(shape)
    if fill is not None:
        array.fill(fill)
    return array


def packed(points: Floats) -> Floats:
    """Sixteen points side by side: point `j` is `[j // 16, :, j % 16]`. The first pads the end."""
    n, width = points.shape
    whole, rest = divmod(n, WIDTH)
    blocks = aligned(padded(n) // WIDTH, width, WIDTH)
    by_point = blocks.swapaxes(1, 2)
    by_point[:whole] = points[: n - rest].reshape(whole, WIDTH, width)
    by_point[whole:, :rest], by_point[whole:, rest:] = points[n - rest :], points[0]
    return blocks
