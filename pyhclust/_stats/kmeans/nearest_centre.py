"""The algorithms that give each row to its nearest centre: Lloyd's (or Forgy's) and MacQueen's."""

from pyhclust._runtime.arrays import Bools, Floats
from pyhclust._runtime.jit import helper, kernel
from pyhclust._stats.kmeans.centres import (
    Fit,
    after_move,
    arrive,
    move_to_means,
    nearest,
    plus_squared_distance,
    publish,
)


@kernel
def nearest_centre(x: Floats, fit: Fit, iter_max: int, is_macqueen: bool, halt: Bools) -> int:
    """Lloyd moves the centres after each pass, and MacQueen after each row.

    Returns the number of passes, which is `iter_max + 1` without convergence.
    """
    publish(fit.centres, fit.panels, 0, len(fit.centres))
    passes = 0 if is_macqueen else 1  # MacQueen starts with a pass of Lloyd's, which is free.
    while passes <= iter_max:
        is_eager = is_macqueen and passes > 0
        if not _assign(x, fit, is_eager, halt):
            break
        if not is_eager:
            move_to_means(x, fit)
        passes += 1
    centres, cluster, withinss = fit.centres, fit.cluster, fit.withinss
    for row in range(0 if halt[0] else len(x)):
        own = cluster[row]
        withinss[own] = plus_squared_distance(withinss[own], x, row, centres, own, 0)
    return passes


@helper
def _assign(x: Floats, fit: Fit, is_eager: bool, halt: Bools) -> bool:
    """One pass, and whether any row changed its cluster."""
    cluster, panels, distances = fit.cluster, fit.panels, fit.distances
    changed = False
    for row in range(len(x)):
        if halt[0]:
            return False
        arrive(x, row, panels, distances)
        source, target = cluster[row], nearest(distances, row)
        cluster[row] = target
        changed |= source != target
        if is_eager and source != target:
            _move(x, row, source, target, fit)
    return changed


@helper
def _move(x: Floats, row: int, source: int, target: int, fit: Fit) -> None:
    centres, size = fit.centres, fit.size
    size[source] -= 1
    size[target] += 1
    smaller, larger = size[source], size[target]
    for j in range(x.shape[1]):
        centres[source, j] += (centres[source, j] - x[row, j]) / smaller
        centres[target, j] += (x[row, j] - centres[target, j]) / larger
    after_move(x, row, source, target, fit)
