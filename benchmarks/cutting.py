"""`cutreeDynamic` beside R's, on up to 10,000 genes."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import pyhclust as ph
from benchmarks.timing import Row, in_r, race
from tests.exact import assert_same_bits

_GROUP = "Dynamic tree cut"
_IN_R = "as.numeric(do.call(dynamicTreeCut::cutreeDynamic, c(list(tree, distM = m), more)))"
_FIRST_CALL = """
import pickle, sys, time
from pyhclust import cutreeDynamic
tree, distM = pickle.load(sys.stdin.buffer)
start = time.perf_counter()
cutreeDynamic(tree, distM=distM)
print(time.perf_counter() - start)
"""
_VARIANTS = (
    {"deepSplit": 4},
    {"pamRespectsDendro": False},
    {"useMedoids": True},
    {"method": "tree", "deepSplit": True},
)


def genes(n: int, samples: int = 60) -> np.ndarray:
    """A column for each. Two thirds follow one of 40 profiles, some far more common than others."""
    rng = np.random.default_rng(n)
    module = (40 * rng.random(n) ** 2).astype(int)
    strength = rng.uniform(0.3, 1.5, n) * (rng.random(n) < 2 / 3)
    return rng.normal(size=(samples, 40))[:, module] * strength + rng.normal(size=(samples, n))


def _rows(name: str, x: Any, matrix: str, forms: dict[str, Any], **more: Any) -> Iterator[Row]:
    """`matrix` makes R's `distM` from `x`, and is not timed. `forms` make ours, one at a time."""
    tree = ph.hclust(ph.as_dist(next(iter(forms.values()))()), "average")
    setup = f"m <- {matrix}; invisible(loadNamespace('dynamicTreeCut'))"
    seconds, expected = in_r(_IN_R, setup, x=x, tree=tree, more={"verbose": 0, **more})
    in_r("NULL", "rm(list = ls(globalenv()), envir = globalenv()); invisible(gc())")
    for form, make in forms.items():
        case = ", ".join([name, form, *(f"{key}={value}" for key, value in more.items())])
        ours = partial(ph.cutreeDynamic, tree, distM=make(), **more)
        row = race(_GROUP, case, ours, {}, partial(assert_same_bits, expected=expected))
        row.peers["R"] = seconds
        yield row
        if len(x.T) == 5000 and not more:
            first = _first_call(tree, ours.keywords["distM"])
            yield Row(_GROUP, f"{case}, very first call", first, None, row.peers)
        del ours


def _first_call(tree: ph.Hclust, distM: Any) -> float:
    with TemporaryDirectory() as empty:
        variables = os.environ | {"NUMBA_CACHE_DIR": empty}
        command, given = [sys.executable, "-c", _FIRST_CALL], pickle.dumps((tree, distM))
        return float(subprocess.check_output(command, input=given, env=variables))


def _by_correlation(name: str, x: np.ndarray, **more: Any) -> Iterator[Row]:
    forms = {"stored Dist": lambda: ph.as_dist(1 - ph.cor(x)), "matrix": lambda: 1 - ph.cor(x)}
    if more:  # Only the defaults are timed in both forms.
        del forms["matrix"]
    return _rows(name, x, "1 - cor(x)", forms, **more)


def beside_r() -> Iterator[Row]:
    nci60 = np.asarray(ph.read_rdata("fixtures/data/nci60.rda")["expression"])[:, :5000]
    yield from _by_correlation("60 genes of NCI60", nci60[:, :60], minClusterSize=5)
    yield from _by_correlation("500 genes of NCI60", nci60[:, :500])
    yield from _by_correlation("5,000 genes of NCI60", nci60)
    for more in _VARIANTS:
        yield from _by_correlation("2,000 genes of NCI60", nci60[:, :2000], **more)
    scaled = ph.scale(nci60)
    lazy = {"lazy Dist": lambda: ph.dist(scaled.T)}
    yield from _rows("5,000 genes of NCI60", scaled, "as.matrix(dist(t(x)))", lazy)
    # The lowest depth leaves the most genes for the second stage.
    yield from _by_correlation("10,000 simulated genes", genes(10_000), deepSplit=0)
