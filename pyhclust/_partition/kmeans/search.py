"""Run k-means from each start, and keep the best."""

import threading
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.sums import column_sums
from pyhclust._partition.kmeans.centres import Clustering, Points, one_of, start_at
from pyhclust._partition.kmeans.hartigan_wong import (
    EMPTY_CLUSTER,
    OUT_OF_ITERATIONS,
    OUT_OF_QUICK_STEPS,
    hartigan_wong,
    most_quick_steps,
)
from pyhclust._partition.kmeans.nearest_centre import nearest_centre
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.threads import DONE, STOP, in_blocks, watched

_CELLS_AT_ONCE = 2**15  # Small runs go to the kernel together, which hides Python's time.


class Run(NamedTuple):
    fit: Clustering
    iter: int
    ifault: int | None


def best_run(
    points: Points, candidates: Floats, starts: Ints, algorithm: str, iter_max: int
) -> tuple[Run, list[str]]:
    """The best run, and the warnings of all. Each row of `starts` picks rows of `candidates`."""
    (n, width), (count, k) = points.x.shape, starts.shape
    one_pass, together = n * width * (k + 8) / 16, max(1, _CELLS_AT_ONCE // (n + k * width))
    best: dict[tuple[float, int], Run] = {}  # By R's rank: the sum of squares, and then the start.
    problems: set[str] = set()
    lock, pulse = threading.Lock(), np.zeros(2, np.int64)

    def run_some(first: int, stop: int) -> None:
        for start in range(first, stop, together):
            if pulse[STOP]:
                return
            fits = start_at(candidates[starts[start : min(start + together, stop)]], n)
            iterations, faults = _run(points, fits, algorithm, iter_max, pulse)
            totals = column_sums(fits.withinss.T).tolist() if count > 1 else [0.0]
            at = totals.index(min(totals))
            with lock:
                problems.update(_problems(fits, faults, iter_max))
                best[totals[at], start + at] = Run(one_of(fits, at), iterations[at], faults[at])
                if len(best) > 1:
                    del best[max(best)]
                pulse[DONE] += len(totals)

    def run_all() -> None:
        in_blocks(run_some, count, 5 * one_pass, title="")

    watched(run_all, pulse, count, count * iter_max * 50 * one_pass, "kmeans")
    return best.popitem()[1], sorted(problems)


def _run(
    points: Points, fits: Clustering, algorithm: str, iter_max: int, pulse: Ints
) -> tuple[list[int], list[int | None]]:
    """R's `iter` and `ifault` for each start."""
    if algorithm != "Hartigan-Wong":
        passes = np.zeros(len(fits.size), np.int64)
        nearest_centre(points, fits, iter_max, algorithm == "MacQueen", pulse, passes)
        return passes.tolist(), [OUT_OF_ITERATIONS if each > iter_max else None for each in passes]
    iterations, faults = hartigan_wong(points, fits, iter_max, pulse).tolist()
    if EMPTY_CLUSTER in faults:
        empty = np.argmin(fits.size[faults.index(EMPTY_CLUSTER)])
        raise ValueError(
            f"no row is nearest to centre {empty + 1}, so its cluster is empty. "
            "Move that centre among the rows, or give the number of clusters instead"
        )
    return iterations, faults


def _problems(fits: Clustering, faults: list[int | None], iter_max: int) -> list[str]:
    problems = []
    if np.count_nonzero(fits.size) < fits.size.size:
        problems.append("a cluster lost all of its rows, so its centre is NaN")
    if OUT_OF_ITERATIONS in faults:
        problems.append(f"rows were still changing clusters at iter_max={iter_max}. Raise it")
    if OUT_OF_QUICK_STEPS in faults:
        steps = most_quick_steps(fits.cluster.shape[1])
        problems.append(
            f"Hartigan-Wong gave up after {steps:,} quick transfers, with rows still moving. "
            'Try algorithm="Lloyd" or "MacQueen"'
        )
    return problems
