"""The distance from a merged cluster to another, grouped exactly as R groups it."""

from pyhclust._runtime.jit import inline

METHODS = ("ward.D", "single", "complete", "average", "mcquitty", "median", "centroid", "ward.D2")
WARD, SINGLE, COMPLETE, AVERAGE, MCQUITTY, MEDIAN, CENTROID = range(7)


@inline
def merged_distance(
    formula: int, x: float, y: float, d: float, a: float, b: float, c: float
) -> float:
    """Clusters of sizes `a` and `b`, `d` apart, are `x` and `y` from a third of size `c`."""
    if formula == WARD:
        return ((a + c) * x + (b + c) * y - c * d) / (a + b + c)
    if formula == SINGLE:
        return min(x, y)
    if formula == COMPLETE:
        return max(x, y)
    if formula == AVERAGE:
        return (a * x + b * y) / (a + b)
    if formula == MCQUITTY:
        return (x + y) / 2
    if formula == MEDIAN:
        return ((x + y) - d / 2) / 2
    return (a * x + b * y - a * b * d / (a + b)) / (a + b)
