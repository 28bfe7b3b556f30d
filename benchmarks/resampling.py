"""`pvclust` and `clusGap` beside R's, which have no peer in Python."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import pyhclust as ph
from benchmarks.timing import Row, in_r, race_r, seconds
from tests.cases import table
from tests.exact import assert_same_bits

_GROUP = "Resampling"
_FUNCTIONS = {
    "kmeans": (ph.kmeans, "kmeans"),
    "pam": (ph.pam, "cluster::pam"),
    "a cut tree": (
        lambda x, k: ph.cutree(ph.hclust(ph.dist(x)), k),
        "function(x, k) list(cluster = cutree(hclust(dist(x)), k))",
    ),
}
_SCRIPT = "from pyhclust import *; x = read_csv('fixtures/data/mtcars.csv'); {}"


def _row(
    case: str, ours: Callable[[], Any], check: Callable[..., None], code: str, **values: Any
) -> Row:
    return race_r(_GROUP, case, ours, f"suppressWarnings({{ {code} }})", check=check, **values)


def _described(x: Any, *details: str, **arguments: Any) -> str:
    form = f"{x.shape[0]:,} x {x.shape[1]}{' pandas' if isinstance(x, pd.DataFrame) else ''}"
    return ", ".join([*details, form, *(f"{name} = {each}" for name, each in arguments.items())])


def _in_r(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{name.replace('_', '.')} = {each!r}" for name, each in arguments.items())


def _pvclust(name: str, x: Any, **arguments: Any) -> Row:
    return _row(
        _described(x, "pvclust", name, **arguments),
        lambda: ph.pvclust(x, iseed=1, **arguments).count,
        assert_same_bits,
        f"pvclust::pvclust(x, iseed = 1, quiet = TRUE, {_in_r(arguments)})$count",
        x=x,
    )


def _gap(name: str, x: Any, **arguments: Any) -> Row:
    function, function_in_r = _FUNCTIONS[name]

    def ours() -> Any:
        ph.set_seed(1)
        return ph.clusGap(x, function, **arguments).Tab

    return _row(
        _described(x, "clusGap", name, **arguments),
        ours,
        partial(np.testing.assert_allclose, rtol=0, atol=1e-12),  # The axes come from LAPACK.
        f"set.seed(1); cluster::clusGap(x, {function_in_r}, {_in_r(arguments)})$Tab",
        x=x,
    )


def _choices(width: int) -> Iterator[Row]:
    x = pd.DataFrame(table("gaussian", 40, width)).add_prefix("v")
    result, scores = ph.pvclust(x, nboot=20, iseed=1), np.log1p(np.arange(width))
    yield _row(
        f"pvpick, {width} columns",
        lambda: ph.pvpick(result, 0.8).edges,
        assert_same_bits,
        "pvclust::pvpick(x, 0.8)$edges",
        x=result,
    )
    yield _row(
        f"maxSE, {width} values",
        lambda: [ph.maxSE(scores, scores / 10)],
        assert_same_bits,
        "cluster::maxSE(f, f / 10)",
        f=scores,
    )


def _whole_process(call: str, call_in_r: str) -> Iterator[Row]:
    """R's time leaves out its start."""
    peers = {"R": in_r(f"suppressWarnings({call_in_r})", result="NULL")[0]}
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, "-W", "ignore", "-c", _SCRIPT.format(call)]
        run = partial(subprocess.check_call, command, env=os.environ | {"NUMBA_CACHE_DIR": empty})
        for kind in ("very first run", "later run"):
            yield Row(_GROUP, f"`{call}` of mtcars as a process, {kind}", seconds(run), None, peers)


def beside_r() -> Iterator[Row]:
    lung = ph.read_rds("fixtures/data/lung.rds")["lung"]
    cars, arrests = (ph.read_csv(f"fixtures/data/{name}.csv") for name in ("mtcars", "usarrests"))
    yield _pvclust("lung, with gaps", lung, nboot=8)
    yield _pvclust("complete", table("gaussian", 400, 50), use_cor="all.obs", nboot=30)
    yield _pvclust("lung", lung, method_hclust="ward.D2", method_dist="euclidean", nboot=10)
    yield _pvclust("wide", table("gaussian", 40, 300), nboot=3)
    yield _pvclust("mtcars", cars, nboot=200)
    yield _pvclust("many ties", table("binary", 30, 12), nboot=100)
    for name in ("kmeans", "a cut tree"):
        yield _gap(name, table("clustered", 500, 10), K_max=8, B=25)
        yield _gap(name, arrests, K_max=8, B=100)
    yield _gap("pam", table("clustered", 300, 4), K_max=6, B=30)
    for width in 10, 500:
        yield from _choices(width)
    yield from _whole_process("pvclust(x)", "pvclust::pvclust(mtcars, quiet = TRUE)")
    yield from _whole_process("clusGap(x, kmeans, 8)", "cluster::clusGap(mtcars, kmeans, 8)")
