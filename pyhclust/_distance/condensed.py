"""R's layout of pairs: (2,1), (3,1) ... (n,1), (3,2) ..."""

import numpy as np

from pyhclust._runtime.arrays import Ints
from pyhclust._runtime.jit import inline


def pair_count(n: int) -> int:
    return n * (n - 1) // 2


@inline
def row_start(n: int, row: int) -> int:
    """Where the distances from `row` to the observations after it begin."""
    return row * (2 * n - row - 1) // 2


def row_starts(n: int) -> Ints:
    """`row_start` of every row."""
    return row_start.__wrapped__(n, np.arange(n))  # type: ignore[attr-defined, no-any-return]
