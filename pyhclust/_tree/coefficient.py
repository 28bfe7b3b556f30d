"""The agglomerative and the divisive coefficient: how far below the top the leaves join."""

from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import tight_kernel


@tight_kernel
def coefficient(between: Floats) -> float:
    """The coefficient of a tree, from the height that joins each two neighbouring leaves."""
    top, total, last = 0.0, 0.0, len(between) - 1
    for height in between:
        top = max(top, height)
    for leaf in range(last + 2):
        total += 1 - min(between[max(leaf - 1, 0)], between[min(leaf, last)]) / top
    return total / (last + 2)
