"""Run k-means from each start, and keep the best."""

import threading
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.sums import total
from pyhclust._runtime.arrays import Bools, Floats, Ints
from pyhclust._runtime.halting import run_haltable
from pyhclust._runtime.threads import in_blocks
from pyhclust._stats.kmeans.centres import Fit, start_at
from pyhclust._stats.kmeans.hartigan_wong import (
    EMPTY_CLUSTER,
    OUT_OF_ITERATIONS,
    OUT_OF_QUICK_STEPS,
    hartigan_wong,
    most_quick_steps,
)
from pyhclust._stats.kmeans.nearest_centre import nearest_centre

_EMPTY = "empty cluster: try a better set of initial centers"


class Run(NamedTuple):
    """Runs compare as R ranks them: by their sum of squares, and then the earlier first."""

    tot_withinss: float
    start: int
    fit: Fit
    iter: int
    ifault: int | None


def best_run(
    x: Floats, candidates: Floats, starts: Ints, algorithm: str, iter_max: int
) -> tuple[Run, list[str]]:
    """Each row of `starts` picks centres from `candidates`. Also returns R's warnings."""
    best: list[Run] = []
    problems: set[str] = set()
    lock = threading.Lock()
    one_pass = x.size * (starts.shape[1] + 8) / 8

    def search(halt: Bools) -> None:
        def run_some(first: int, stop: int) -> None:
            for start in range(first, stop):
                if halt[0]:
                    return
                fit = start_at(candidates[starts[start]], len(x))
                iterations, fault = _run(x, fit, algorithm, iter_max, halt)
                run = Run(total(fit.withinss), start, fit, iterations, fault)
                with lock:
                    problems.update(_problems(run, iter_max))
                    best[:] = [min([run, *best])]

        in_blocks(run_some, len(starts), one_pass * 5, "kmeans")

    run_haltable(search, len(starts) * one_pass * iter_max * 50)
    return best[0], sorted(problems)


def _run(x: Floats, fit: Fit, algorithm: str, iter_max: int, halt: Bools) -> tuple[int, int | None]:
    if algorithm != "Hartigan-Wong":
        passes = nearest_centre(x, fit, iter_max, algorithm == "MacQueen", halt)
        return passes, OUT_OF_ITERATIONS if passes > iter_max else None
    iterations, fault = hartigan_wong(x, fit, iter_max, halt)
    if fault == EMPTY_CLUSTER:
        raise ValueError(f"{_EMPTY} (no row is nearest to centre {np.argmin(fit.size) + 1})")
    return iterations, fault


def _problems(run: Run, iter_max: int) -> list[str]:
    problems = [] if run.fit.size.all() else [_EMPTY]
    if run.ifault == OUT_OF_ITERATIONS:
        problems.append(f"did not converge in {iter_max} iteration{'s' * (iter_max > 1)}")
    if run.ifault == OUT_OF_QUICK_STEPS:
        steps = most_quick_steps(len(run.fit.cluster))
        problems.append(f"Quick-TRANSfer stage steps exceeded maximum (= {steps})")
    return problems
