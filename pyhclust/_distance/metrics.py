"""The six metrics."""

import math

from pyhclust._arithmetic.power import power
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import kernel

METRICS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")


@kernel
def fill(
    x: Floats, metric: int, p: float, old_canberra: bool, new_power: bool, out: Floats
) -> None:
    n, width = x.shape
    at = 0
    for i in range(n):
        for j in range(i + 1, n):
            total, used, present = 0.0, 0, 0
            for c in range(width):
                a, b = x[i, c], x[j, c]
                gap = abs(a - b)
                if metric == 4:
                    if math.isfinite(a) and math.isfinite(b):
                        used += 1
                        present += a != 0 or b != 0
                        total += (a != 0) != (b != 0)
                    continue
                if math.isnan(gap):
                    continue
                if metric == 3:
                    size = abs(a + b) if old_canberra else abs(a) + abs(b)
                    if max(size, gap) <= 2.2250738585072014e-308:
                        continue
                    total += 1.0 if math.isinf(gap) and gap == size else gap / size
                elif metric == 1:
                    total = max(total, gap)
                else:
                    total += gap if metric == 2 else power(gap, p if metric else 2.0, new_power)
                used += 1
            if used == 0:
                total = math.nan
            elif metric == 4:
                total = total / present if present else 0.0
            elif metric != 1:
                total /= used / width
                if metric == 0:
                    total = math.sqrt(total)
                elif metric == 5:
                    total = power(total, 1 / p, new_power)
            out[at] = total
            at += 1
