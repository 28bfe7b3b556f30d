"""Run k-means from each start, and keep the best."""

import threading
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.sums import total
from pyhclust._partition.kmeans.centres import Clustering, Points, as_points, start_at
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


class Run(NamedTuple):
    """Runs compare as R ranks them: by their sum of squares, and then the earlier first."""

    tot_withinss: float
    start: int
    fit: Clustering
    iter: int
    ifault: int | None


def best_run(
    x: Floats, candidates: Floats, starts: Ints, algorithm: str, iter_max: int
) -> tuple[Run, list[str]]:
    """Each row of `starts` picks centres from `candidates`. Also returns the warnings."""
    best: list[Run] = []
    problems: set[str] = set()
    lock = threading.Lock()
    points, pulse = as_points(x), np.zeros(2, np.int64)
    one_pass = x.size * (starts.shape[1] + 8) / 16

    def run_some(first: int, stop: int) -> None:
        for start in range(first, stop):
            if pulse[STOP]:
                return
            fit = start_at(candidates[starts[start]], len(x))
            iterations, fault = _run(points, fit, algorithm, iter_max, pulse)
            run = Run(total(fit.withinss), start, fit, iterations, fault)
            with lock:
                problems.update(_problems(run, iter_max))
                best[:] = [min([run, *best])]
                pulse[DONE] += 1

    def run_all() -> None:
        in_blocks(run_some, len(starts), 5 * one_pass, title="")

    watched(run_all, pulse, len(starts), len(starts) * iter_max * 50 * one_pass, "kmeans")
    return best[0], sorted(problems)


def _run(
    points: Points, fit: Clustering, algorithm: str, iter_max: int, pulse: Ints
) -> tuple[int, int | None]:
    if algorithm != "Hartigan-Wong":
        passes = nearest_centre(points, fit, iter_max, algorithm == "MacQueen", pulse)
        return passes, OUT_OF_ITERATIONS if passes > iter_max else None
    iterations, fault = hartigan_wong(points, fit, iter_max, pulse)
    if fault == EMPTY_CLUSTER:
        raise ValueError(
            f"no row is nearest to centre {np.argmin(fit.size) + 1}, so its cluster is empty. "
            "Move that centre among the rows, or give the number of clusters instead"
        )
    return iterations, fault


def _problems(run: Run, iter_max: int) -> list[str]:
    problems = (
        [] if run.fit.size.all() else ["a cluster lost all of its rows, so its centre is NaN"]
    )
    if run.ifault == OUT_OF_ITERATIONS:
        problems.append(f"rows were still changing clusters at iter_max={iter_max}. Raise it")
    if run.ifault == OUT_OF_QUICK_STEPS:
        steps = most_quick_steps(len(run.fit.cluster))
        problems.append(
            f"Hartigan-Wong gave up after {steps:,} quick transfers, with rows still moving. "
            'Try algorithm="Lloyd" or "MacQueen"'
        )
    return problems
