"""`daisy`, `agnes` and `pam` beside Python's substitutes, which give other answers, and R."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import fastcluster
import gower
import kmedoids
import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

import pyhclust as ph
from benchmarks.timing import Row, Work, in_r, race
from pyhclust.validation import assert_identical
from tests.cases import table
from tests.surveys import survey

_GROUP = "Mixed data"
# R's agnes is cubic and PyPI's gower slow, so past these sizes they are left out.
_MOST_FOR_R_AGNES, _MOST_FOR_GOWER = 1500, 3000
# The method that costs a peer as much. None has the flexible ones.
_SUBSTITUTES = {"gaverage": "average", "flexible": "weighted"}


def _row(case: str, ours: Work, peers: Mapping[str, Work], code: str | None, **values: Any) -> Row:
    """R's time is shown beside the peers', and its result must be ours."""
    check: Callable[[Any], object] = id
    if code is not None:
        r_seconds, expected = in_r(code, "library(cluster)", **values)
        check = partial(assert_identical, b=expected)
    row = race(_GROUP, case, ours, peers, check)
    if code is not None:
        (row.others if peers else row.peers)["R"] = r_seconds
    return row


def _daisy(n: int, width: int, gaps: float) -> Row:
    x = survey(n, width, seed=n, gaps=gaps)
    factors = x.astype({name: "category" for name in x if name.startswith(("text", "answer"))})
    is_number = [dtype.kind in "if" for dtype in x.dtypes]
    plain = x.astype(
        {name: float if number else str for name, number in zip(x, is_number, strict=True)}
    )
    cells, is_category = plain.to_numpy(object), ~np.array(is_number)
    peers = {"gower": lambda: gower.gower_matrix(cells, cat_features=is_category)}
    return _row(
        f"daisy, {n:,} x {width}, {gaps:.0%} missing",
        lambda: np.asarray(ph.daisy(x)),
        peers if n <= _MOST_FOR_GOWER else {},
        "c(daisy(x, warnType = FALSE))",
        x=factors,
    )


def _agnes(kind: str, n: int, width: int, method: str, *, is_ready: bool = False) -> Row:
    x = table(kind, n, width, seed=n)
    ours, theirs = (ph.as_dist(pdist(x)), pdist(x)) if is_ready else (x, x)
    like = _SUBSTITUTES.get(method, method)
    peers = {
        "SciPy": partial(linkage, theirs, like),
        "fastcluster": partial(fastcluster.linkage, theirs, like),
    }
    if like in ("single", "ward") and not is_ready:
        peers["fastcluster, vectors"] = partial(fastcluster.linkage_vector, x, like)
    par = 0.625 if method == "flexible" else -0.1
    return _row(
        f"agnes, {method}, {kind}, {n:,}" + (" ready" if is_ready else f" x {width}"),
        partial(ph.agnes, ours, method=method, par_method=par),
        peers,
        "agnes(x, method = method, par.method = par)" if n <= _MOST_FOR_R_AGNES else None,
        x=ours,
        method=method,
        par=par,
    )


def _pam(kind: str, n: int, width: int, k: int, *, is_ready: bool = False) -> Row:
    x = table(kind, n, width, seed=n)
    ours, square = (ph.as_dist(pdist(x)), squareform(pdist(x))) if is_ready else (x, None)

    def substitute() -> Any:
        """With silhouettes, which `pam` always reports."""
        d = squareform(pdist(x)) if square is None else square
        return kmedoids.silhouette(d, kmedoids.fastpam1(d, k, 1000, init="build").labels)

    return _row(
        f"pam, {kind}, {n:,}{' ready' if is_ready else f' x {width}'}, k = {k}",
        partial(ph.pam, ours, k),
        {"kmedoids": substitute},
        "pam(x, k)",
        x=ours,
        k=k,
    )


def beside_substitutes() -> Iterator[Row]:
    for n, width, gaps in [(30, 8, 0), (200, 8, 0.05), (1500, 20, 0), (4000, 8, 0.05)]:
        yield _daisy(n, width, gaps)
    for n in (50, 300):
        yield _agnes("gaussian", n, 4, "average")
    for method in ("average", "single", "complete", "ward", "flexible"):
        yield _agnes("clustered", 1500, 10, method)
        yield _agnes("one_decimal", 5000, 6, method)
    for kind in ("duplicates", "identical", "hub"):
        yield _agnes(kind, 3000, 12, "gaverage")
    yield _agnes("heavy_tailed", 4000, 8, "weighted", is_ready=True)
    for n in (50, 300):
        yield _pam("gaussian", n, 4, 3)
    yield _pam("gaussian", 1500, 10, 10)
    yield _pam("binary", 2000, 6, 5)
    yield _pam("heavy_tailed", 3000, 8, 6, is_ready=True)
    yield _pam("clustered", 4000, 5, 4)
