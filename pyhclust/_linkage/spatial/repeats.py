"""Rows that repeat. Their merges come first, and then each kind stands for one point."""

import numpy as np

from pyhclust._linkage.tie_rule import FIRST, TieRule
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import tight_kernel

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def merge_repeats(points: Floats, rule: TieRule) -> tuple[Ints, Ints]:
    """The first row of each kind, and the kept and the absorbed slots of the merges at 0."""
    n, bits = len(points), len(points).bit_length() + 1
    first = np.empty(n, np.int64)
    _find_firsts((points + 0.0).view(np.uint64), np.full(1 << bits, -1, np.int32), bits, first)
    is_first = first == np.arange(n)
    repeats = np.flatnonzero(~is_first)
    kept, absorbed = np.divmod(np.sort(first[repeats] * n + repeats), n)
    if rule != FIRST:  # Each is taken in by the one before it, from the highest down.
        kept[1:] = np.where(kept[1:] == kept[:-1], absorbed[:-1], kept[1:])
        falling = np.argsort(-kept)
        kept, absorbed = kept[falling], absorbed[falling]
    return np.flatnonzero(is_first), np.column_stack([kept, absorbed])


@tight_kernel
def _find_firsts(rows: Ints, table: Ints, bits: int, first: Ints) -> None:
    """`table` is a hash table of `2 ** bits` rows."""
    width = rows.shape[1]
    for row in range(len(rows)):
        code = np.uint64(0)
        for column in range(width):
            code ^= rows[row, column]
            code = (code ^ code >> np.uint64(32)) * _GOLDEN_RATIO
        first[row] = code >> np.uint64(64 - bits)
    for row in range(len(rows)):  # With the codes ready, the processor overlaps its misses.
        at, column = first[row], 0
        while table[at] >= 0 and column < width:
            if rows[table[at], column] == rows[row, column]:
                column += 1
            else:
                at, column = (at + 1) & (len(table) - 1), 0
        if table[at] < 0:
            table[at] = row
        first[row] = table[at]
