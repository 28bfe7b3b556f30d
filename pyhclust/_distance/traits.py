"""What is unusual about each row of a community table, found in one pass."""

from typing import NamedTuple

import numpy as np

from pyhclust._distance.metrics.metric import TAME
from pyhclust._runtime.arrays import Floats, Ints, for_kernel
from pyhclust._runtime.jit import tight_kernel

HAS_GAP = 1
HAS_NEGATIVE = 2
HAS_FRACTION = 4
HAS_EXTREME = 8  # A value other than 0 whose size, or its inverse, is `TAME` or more.
HAS_NO_POSITIVE = 16
HAS_NONE_ABOVE_ONE = 32
# The gaps of some row could hide all of this row's values, or all that are not 0.
MAY_SHARE_NO_VALUE = 64
MAY_SHARE_ONLY_ZEROS = 128


class Traits(NamedTuple):
    """The flags above that apply to each row, and to any row of the table."""

    of_rows: Ints
    of_table: int

    def rows_with(self, flags: int) -> Ints:
        return np.flatnonzero(self.of_rows & flags)


def traits_of(values: Floats) -> Traits:
    of_rows = np.empty(len(values), np.int64)
    return Traits(of_rows, _find_traits(for_kernel(values), of_rows))


@tight_kernel
def _find_traits(values: Floats, of_rows: Ints) -> int:
    (n, width), most_gaps, of_table = values.shape, 0, 0
    for row in range(n):
        gaps = 0
        for column in range(width):
            gaps += values[row, column] != values[row, column]
        most_gaps = max(most_gaps, gaps)
    for row in range(n):
        present = positive = negative = above_one = fractions = extremes = 0
        for column in range(width):
            value = values[row, column]
            present += value == value
            positive += value > 0.0
            negative += value < 0.0
            above_one += value > 1.0
            fractions += np.floor(value) < value
            extremes += (abs(value) >= TAME) | ((value != 0.0) & (abs(value) <= 1 / TAME))
        of_rows[row] = (
            HAS_GAP * (present < width)
            + HAS_NEGATIVE * (negative > 0)
            + HAS_FRACTION * (fractions > 0)
            + HAS_EXTREME * (extremes > 0)
            + HAS_NO_POSITIVE * (positive == 0)
            + HAS_NONE_ABOVE_ONE * (above_one == 0)
            + MAY_SHARE_NO_VALUE * (present <= most_gaps)
            + MAY_SHARE_ONLY_ZEROS * (positive + negative <= most_gaps)
        )
        of_table |= of_rows[row]
    return of_table
