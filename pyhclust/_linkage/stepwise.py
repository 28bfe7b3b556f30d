"""The merge loop on a whole matrix."""

import numpy as np

from pyhclust._distance.condensed import row_start
from pyhclust._linkage.formulas import merged_distance
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import kernel


@kernel
def merge_all(matrix: Floats, sizes: Floats, formula: int, slots: Ints, heights: Floats) -> None:
    n = len(sizes)
    nearest, gap = np.full(n, -1), np.full(n, np.inf)
    i = j = -1
    for step in range(n - 1):
        for k in range(n):
            if sizes[k] > 0 and (k == i or nearest[k] == i or nearest[k] == j):
                gap[k] = np.inf
                for m in range(k + 1, n):
                    if sizes[m] > 0 and matrix[row_start(n, k) + m - k - 1] < gap[k]:
                        gap[k], nearest[k] = matrix[row_start(n, k) + m - k - 1], m
        i = int(np.argmin(gap))
        j, d = nearest[i], gap[i]
        slots[step, 0], slots[step, 1], heights[step] = i, j, d
        for k in range(n):
            if sizes[k] > 0 and k != i and k != j:
                x = row_start(n, min(i, k)) + abs(i - k) - 1
                y = row_start(n, min(j, k)) + abs(j - k) - 1
                matrix[x] = merged_distance(
                    formula, matrix[x], matrix[y], d, sizes[i], sizes[j], sizes[k]
                )
                if k < i and matrix[x] < gap[k]:
                    gap[k], nearest[k] = matrix[x], i
        sizes[i] += sizes[j]
        sizes[j], gap[j] = 0, np.inf
