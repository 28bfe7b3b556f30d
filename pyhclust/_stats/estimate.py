"""Most covariances of a short table, without retracing R's roundings.

R rounds each product and each partial sum to 64 bits, but keeps only 53 bits of the covariance.
So it is enough to know an interval that holds R's 80-bit value and rounds to a single double.

Let N be the product of the two columns' norms, which bounds the sum of the products' sizes, and
M the sum of the partial sums' sizes. A rounding to 64 bits moves a number by at most 2**-64 of its
size. So R's products, sums and division by n - 1 move the exact sum S by at most
2**-64 * (N + M + |S|), where R's own values stand in M and |S|.

Here the products are added to an anchor of 4 N, so two partial sums always differ by an exact
double, and a second double collects what they lose, at most 2**-49 N in each row. With up to 2**10
rows, that gives S to 2**-80 N, and N, M and |S| to 2**-28 N. Widening the bound by a thousandth
covers both, and the roundings in the bound itself.

For 100 rows of noise this settles nine pairs in ten, at a tenth of the cost.
"""

import numpy as np

from pyhclust._arithmetic.bits import fma
from pyhclust._runtime.arrays import Bools, Floats
from pyhclust._runtime.jit import kernel
from pyhclust._stats.tiles import WIDTH, Tile

MOST_ROWS = 2**10

_RADIUS = 1.001 * 2.0**-64
# Where the kernel keeps its numbers for each pair, in one array, so that the loop vectorises.
_ANCHOR, _HIGH, _LOW, _SIZES, _END = range(0, 5 * WIDTH, WIDTH)


def estimate(deviations: Floats, norms: Floats, tile: Tile) -> tuple[Floats, Bools]:
    """The covariances, and which of them are in doubt. `deviations` holds pairs of doubles."""
    x, y = deviations[:, :, tile.left].copy(), deviations[:, :, tile.right].copy()
    lower, upper = np.empty((2, *tile.is_wanted.shape))
    _bounds(x, y, norms[tile.left], norms[tile.right], np.empty(_END), lower, upper)
    return lower, lower < upper


@kernel
def _bounds(
    x: Floats, y: Floats, x_norms: Floats, y_norms: Floats, sums: Floats, lower: Floats, upper: Floats,
) -> None:
    width, degrees = len(y_norms), len(x) - 1.0
    for i in range(len(x_norms)):
        for j in range(width):
            norm = x_norms[i] * y_norms[j]
            sums[_ANCHOR + j] = sums[_HIGH + j] = 4.0 * norm
            sums[_LOW + j], sums[_SIZES + j] = 0.0, norm
        for row in range(len(x)):
            x_high, x_low = x[row, 0, i], x[row, 1, i]
            for j in range(width):
                y_high, y_low, before = y[row, 0, j], y[row, 1, j], sums[_HIGH + j]
                sums[_HIGH + j] = after = fma(x_high, y_high, before)
                lost = fma(x_high, y_high, before - after)
                sums[_LOW + j] += fma(x_low, y_high, fma(x_high, y_low, lost))
                sums[_SIZES + j] += abs(after - sums[_ANCHOR + j])
        for j in range(width):
            high = sums[_HIGH + j] - sums[_ANCHOR + j]
            radius = _RADIUS * (sums[_SIZES + j] + abs(high))
            quotient = high / degrees
            remainder = fma(-quotient, degrees, high) + sums[_LOW + j]
            lower[i, j] = quotient + (remainder - radius) / degrees
            upper[i, j] = quotient + (remainder + radius) / degrees
