"""The metrics of R's cluster package.

They make up for missing columns with a product, where `dist` divides and so rounds otherwise.
"""

import math
from dataclasses import replace

from pyhclust._arithmetic.instructions import multiply_add
from pyhclust._distance.metrics.metric import Given, Metric, Totals
from pyhclust._distance.metrics.of_dist import EUCLIDEAN, MANHATTAN
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import Lanes, Mask, where


@inline
def _multiplied_up(total: Lanes, used: Lanes, given: Given) -> Lanes:
    return total * (given.width / used) if given.skips else total


@inline
def _are_present(x: float, y: Lanes, column: int, given: Given) -> Mask:
    return (x == x) & (y == y)


CLUSTER_METRICS = {
    metric.name: replace(
        metric, name=f"cluster_{metric.name}", finish=_multiplied_up, counts=_are_present
    )
    for metric in (EUCLIDEAN, MANHATTAN)
}


# Gower's points hold measurements that are mapped to 0..1, and whole numbers for categories, so
# that a gap capped at 1 serves both. Each column has two parameters: its weight, and what the sum
# of a pair's values must exceed for it to count. That is 0 where two absences do not count.


@inline
def _add_weighted_gap(totals: Totals, x: float, y: Lanes, column: int, given: Given) -> Totals:
    weight, gap = given.parameters[2 * column], min(abs(x - y), 1.0)
    return multiply_add(weight, gap, totals[0], given.r.fusion), totals[1] + weight


@inline
def _weighted_mean(totals: Totals, used: Lanes, given: Given) -> Lanes:
    return where(totals[1] != 0.0, totals[0] / totals[1], math.nan)


@inline
def _is_comparable(x: float, y: Lanes, column: int, given: Given) -> Mask:
    return y > given.parameters[2 * column + 1] - x


GOWER = Metric("gower", _add_weighted_gap, _weighted_mean, _is_comparable, start=(0.0, 0.0))
