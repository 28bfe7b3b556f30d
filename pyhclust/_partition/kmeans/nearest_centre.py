"""The algorithms that give each row to its nearest centre: Lloyd's (or Forgy's) and MacQueen's."""

from pyhclust._partition.kmeans.centres import (
    Clustering,
    Points,
    find_nearest,
    measure,
    measure_all,
    move_to_means,
    one_of,
    plus_squared_distance,
)
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import helper, inline, tight_kernel
from pyhclust._runtime.lanes import WIDTH
from pyhclust._runtime.threads import STOP


@tight_kernel
def nearest_centre(
    points: Points, fits: Clustering, iter_max: int, is_macqueen: bool, pulse: Ints, passes: Ints
) -> None:
    """Lloyd moves the centres after each pass, and MacQueen after each row.

    `passes` gets their number for each run, which is `iter_max + 1` without convergence.
    """
    x = points.x
    for run in range(len(passes)):
        fit = one_of(fits, run)
        passes[run] = 0 if is_macqueen else 1  # MacQueen starts with a free pass of Lloyd's.
        while passes[run] <= iter_max:
            is_eager = is_macqueen and passes[run] > 0
            if not _assign(points, fit, is_eager, pulse):
                break
            if not is_eager:
                move_to_means(x, fit)
            passes[run] += 1
        for row in range(0 if pulse[STOP] else len(x)):
            own, sums = fit.cluster[row], fit.withinss
            sums[own] = plus_squared_distance(sums[own], x, row, fit.centres[own], fit.fusion)


@helper
def _assign(points: Points, fit: Clustering, is_eager: bool, pulse: Ints) -> bool:
    """One pass, and whether any row changed its cluster."""
    x, tiles = points
    changed = False
    for tile in range(len(tiles)):
        if pulse[STOP]:
            return False
        measure_all(tiles, tile, fit)
        find_nearest(fit)
        cluster = fit.cluster[tile * WIDTH : (tile + 1) * WIDTH]
        for lane in range(len(cluster)):
            source, target = cluster[lane], int(fit.nearest[lane])
            cluster[lane] = target
            changed |= source != target
            if is_eager and source != target:
                _move(x[tile * WIDTH + lane], source, target, fit)
                measure(tiles, tile, fit, source, target)
                find_nearest(fit)
    return changed


@inline
def _move(point: Floats, source: int, target: int, fit: Clustering) -> None:
    fit.size[source] -= 1
    fit.size[target] += 1
    left, smaller = fit.centres[source], fit.size[source]
    joined, larger = fit.centres[target], fit.size[target]
    for j in range(len(point)):
        left[j] += (left[j] - point[j]) / smaller
        joined[j] += (point[j] - joined[j]) / larger
