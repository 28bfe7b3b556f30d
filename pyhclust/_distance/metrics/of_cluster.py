"""The metrics of R's cluster package.

They make up for missing columns with a product, where `dist` divides and so rounds otherwise.
"""

from dataclasses import replace

from pyhclust._distance.metrics.metric import Given
from pyhclust._distance.metrics.of_dist import EUCLIDEAN, MANHATTAN
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import Lanes


@inline
def _multiplied_up(total: Lanes, used: Lanes, given: Given) -> Lanes:
    return total * (given.width / used) if given.skips else total


CLUSTER_METRICS = {
    metric.name: replace(metric, name=f"cluster_{metric.name}", finish=_multiplied_up)
    for metric in (EUCLIDEAN, MANHATTAN)
}
