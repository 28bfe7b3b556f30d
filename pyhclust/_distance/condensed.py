"""R's layout of pairs: (2,1), (3,1) ... (n,1), (3,2) ..."""

from typing import TypeVar

import numpy as np

from pyhclust._runtime.arrays import Ints
from pyhclust._runtime.jit import anywhere

_Rows = TypeVar("_Rows", int, Ints)


def pair_count(n: int) -> int:
    return n * (n - 1) // 2


@anywhere
def row_start(n: int, row: _Rows) -> _Rows:
    """Where the distances from `row` to the observations after it begin."""
    return row * (2 * n - row - 1) // 2


def row_origins(n: int) -> Ints:
    """For each row, what to add to the number of a later observation to find their distance."""
    rows = np.arange(n)
    return row_start(n, rows) - rows - 1
