"""The distance from a merged cluster to another, grouped exactly as R groups it."""

from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import Lanes

WARD, SINGLE, COMPLETE, AVERAGE, MCQUITTY, MEDIAN, CENTROID = range(7)
INVERTING = (MEDIAN, CENTROID)  # A merged cluster may be nearer to a third than both parts were.
FORMULAS = {
    "ward.D": WARD,
    "single": SINGLE,
    "complete": COMPLETE,
    "average": AVERAGE,
    "mcquitty": MCQUITTY,
    "median": MEDIAN,
    "centroid": CENTROID,
    "ward.D2": WARD,
}
METHODS = tuple(FORMULAS)


@inline
def merged_distance(
    formula: int, x: Lanes, y: Lanes, d: float, a: float, b: float, c: Lanes
) -> Lanes:
    """Clusters of sizes `a` and `b`, `d` apart, are `x` and `y` from a third of size `c`."""
    if formula == WARD:
        return ((a + c) * x + (b + c) * y - c * d) / (a + b + c)
    if formula == SINGLE:
        return min(y, x)  # Of 0 and -0, R keeps y.
    if formula == COMPLETE:
        return max(y, x)
    if formula == AVERAGE:
        return (a * x + b * y) / (a + b)
    if formula == MCQUITTY:
        return (x + y) / 2
    if formula == MEDIAN:
        return ((x + y) - d / 2) / 2
    return (a * x + b * y - a * b * d / (a + b)) / (a + b)
