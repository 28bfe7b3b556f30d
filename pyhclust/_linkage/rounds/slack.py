"""How much nearer than a limit merging may bring clusters whose parts were not below it.

docs/architecture.md has the argument.
"""

import math

import numpy as np

from pyhclust._linkage.engine.forest import Forest, Formula
from pyhclust._linkage.methods import Merge
from pyhclust._linkage.updating import merged_distance
from pyhclust._runtime.jit import anywhere, inline

_ROUNDING, _UNDERFLOW = 2.0**-46, 2.0**-1000


@inline
def merged_slack(formula: Formula, x: float, y: float, merge: Merge, limit: float) -> float:
    """That of a cluster whose parts had the slacks `x` and `y`."""
    slack: float = max(x, y)
    if not formula.is_reducible:
        slack = max(0.0, -merged_distance(formula.for_numbers, -x, -y, 0.0, merge))
    return slack + _error(limit, merge.d, merge.a + merge.b)


def keeping_apart(forest: Forest, limit: float) -> float:
    """Two of the roots are at least `limit` apart if all pairs of their points reach this."""
    if not forest.formula.is_reducible:
        return math.inf
    highest = float(np.abs(forest.height[forest.n : forest.next_node]).max(initial=abs(limit)))
    return highest + forest.merges * _error(2 * highest, highest, forest.size[: forest.n].min())


@anywhere
def _error(limit: float, d: float, size: float) -> float:
    """The most by which a formula rounds, at a merge at `d` that makes a cluster of `size`."""
    return _ROUNDING * (abs(limit) + abs(d)) + _UNDERFLOW / min(1.0, size)
