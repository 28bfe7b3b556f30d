"""Trees and distances beside fastcluster, SciPy, quitefastmst and R."""

import math
import time
from collections.abc import Iterator
from functools import partial
from typing import Any
from unittest.mock import patch

import fastcluster
import numpy as np
import quitefastmst
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from benchmarks.timing import Row, Work, in_r, race, seconds, traced
from pyhclust import as_dist, cor, dist, hclust, options
from pyhclust._linkage import plan
from pyhclust.validation import assert_identical
from tests.cases import LINKAGES, table
from tests.exact import assert_same_bits, assert_same_tree

_TABLES = [
    ("gaussian", 3_000, 2),
    ("one_decimal", 4_000, 10),
    ("clustered", 3_000, 1_000),
    ("gaussian", 5_000, 200),
    ("heavy_tailed", 5_000, 30),
    ("small_integers", 7_000, 6),
    ("duplicates", 8_000, 3),
    ("gaussian", 10_000, 10),
    ("clustered", 20_000, 4),
]
_MATRICES = [("gaussian", 3_000, 10), ("small_integers", 5_000, 6), ("clustered", 10_000, 20)]
_ONE_OF_EACH = ["single", "complete", "average", "ward.D2", "centroid"]  # The others run alike.
_PEER_METHOD = {"ward.D": "ward", "ward.D2": "ward", "mcquitty": "weighted"}
_PEER_METRIC = {"maximum": "chebyshev", "manhattan": "cityblock", "binary": "jaccard"}
_METRICS = [(name, 2.0) for name in ("euclidean", "maximum", "manhattan", "canberra", "binary")]
_METRICS += [("minkowski", p) for p in (1.5, 2.0, 3.0)]
_R_TREES = "value[c('merge', 'height', 'order')]"


def named(kind: str, n: int, width: int) -> str:
    return f"{n:,} x {width:,} {kind.replace('_', ' ')}"


def peers_for(data: Any, method: str) -> dict[str, Work]:
    """`data` is points, or condensed distances."""
    name = _PEER_METHOD.get(method, method)
    peers = {"fastcluster": fastcluster.linkage, "SciPy": hierarchy.linkage}
    if data.ndim == 2 and name in ("single", "ward", "centroid", "median"):
        peers["linkage_vector"] = fastcluster.linkage_vector
    return {peer: partial(linkage, data, name) for peer, linkage in peers.items()}


def tree_of(x: Any, method: str) -> Any:
    return hclust(dist(x), method)


def _against_r(group: str, case: str, data: Any, ours: Any, r_dist: str) -> Iterator[Row]:
    """R computes its distances once, and their time counts for each linkage if `data` is points."""
    r_measures, _ = in_r(f"d <<- {r_dist}", result="NULL", x=data)
    for method in LINKAGES:
        r_merges, expected = in_r("hclust(d, method)", result=_R_TREES, method=method)
        check = partial(assert_same_tree, expected=expected)
        peer_data = np.asarray(data)
        row = race(
            group,
            f"{case}, {method}",
            partial(ours, data, method),
            peers_for(peer_data, method),
            check,
        )
        row.others["R"] = r_merges + (r_measures if peer_data.ndim == 2 else 0)
        if method == "single" and peer_data.ndim == 2:
            spanning_tree = partial(quitefastmst.mst_euclid, data)
            row.others["quitefastmst"] = min(seconds(spanning_tree) for _ in range(3))
        yield row
    in_r("d <<- NULL")


def points() -> Iterator[Row]:
    for shape in _TABLES:
        yield from _against_r("Points to tree", named(*shape), table(*shape), tree_of, "dist(x)")


def matrices() -> Iterator[Row]:
    cases = {named(*shape): partial(pdist, table(*shape)) for shape in _MATRICES}
    cases["6,000 correlation distances"] = lambda: as_dist(1 - cor(table("gaussian", 40, 6_000)))
    for case, make in cases.items():
        yield from _against_r("Ready matrix to tree", case, as_dist(make()), hclust, "x")


def distances() -> Iterator[Row]:
    for shape in [("gaussian", 3_000, 2), ("one_decimal", 6_000, 10), ("gaussian", 1_500, 200)]:
        for metric, p in _METRICS:
            x = table(*shape) > 0 if metric == "binary" else table(*shape)
            yield _distances(named(*shape), x, metric, p)


def _distances(case: str, x: Any, metric: str, p: float) -> Row:
    r_seconds, (version, expected) = in_r(
        "dist(x, metric, p = p)",
        result="list(format(getRversion()), c(value))",
        x=x,
        metric=metric,
        p=p,
    )
    power = {"p": p} if metric == "minkowski" else {}
    row = race(
        "All distances",
        f"{case}, {metric}" + (f" p = {p:g}" if power else ""),
        lambda: np.asarray(dist(x, metric, p=p, r_version=version[0])),
        {"SciPy": partial(pdist, x, _PEER_METRIC.get(metric, metric), **power)},
        partial(assert_same_bits, expected=expected),
    )
    row.others["R"] = r_seconds
    return row


def beyond_r() -> Iterator[Row]:
    """R refuses this size, so each tree is checked against one made with other settings."""
    for kind, methods in [("gaussian", _ONE_OF_EACH), ("small_integers", ["centroid", "median"])]:
        x = table(kind, 100_000, 10)
        if kind == "gaussian":  # Its time hardly depends on the values.
            peers = {
                "linkage_vector, Ward": seconds(partial(fastcluster.linkage_vector, x, "ward"))
            }
        for method in methods:
            with options(memory=3 * 2**30, threads=3):
                expected = tree_of(x, method)
            start = time.perf_counter()
            tree, peak = traced(partial(tree_of, x, method))
            ours = time.perf_counter() - start
            assert_identical(tree, expected)
            yield Row("100,000 x 10", f"{kind.replace('_', ' ')}, {method}", ours, peak, peers)


def few_columns() -> Iterator[Row]:
    """The index is checked on 20,000 of the rows, against the routes that measure every pair."""
    shapes = [
        (kind, 200_000, width) for kind in ("clustered", "one_decimal") for width in (2, 4, 6)
    ]
    shapes += [("gaussian", 1_000_000, 3), ("small_integers", 1_000_000, 5), ("grid", 100_000, 3)]
    for shape in shapes:
        x = table(*shape, seed=2)
        _check_the_index(x[:20_000], "single")
        peers = {"quitefastmst": partial(quitefastmst.mst_euclid, x)}
        yield race(
            "Single linkage of few columns", named(*shape), partial(tree_of, x, "single"), peers, id
        )


def growth_of_complete() -> Iterator[Row]:
    """The peer is 20 times our own time on a tenth of the rows."""
    for kind, width in [("gaussian", 2), ("one_decimal", 4), ("clustered", 6)]:
        x = table(kind, 1_000_000, width, seed=2)
        _check_the_index(x[:20_000], "complete")
        tenth, ours = (seconds(partial(tree_of, x[:n], "complete")) for n in (100_000, len(x)))
        case = named(kind, *x.shape)
        yield Row("Complete linkage of few columns", case, ours, None, {"20 x a tenth": 20 * tenth})


def _check_the_index(x: Any, method: str) -> None:
    trees = []
    for fewest_rows in (0, math.inf):
        with patch.multiple(plan, _ROWS_FOR_SINGLE=fewest_rows, _ROWS_FOR_COMPLETE=fewest_rows):
            trees.append(tree_of(x, method))
    assert_identical(*trees)


def growth() -> Iterator[Row]:
    """The peer is 100 times our own time on a tenth of the rows, where R checks the tree."""
    for kind, width in [("gaussian", 10), ("identical", 5), ("grid", 2), ("hub", 100)]:
        small, large = table(kind, 2_000, width), table(kind, 20_000, width)
        for method in ("single", "average", "ward.D2", "centroid"):
            _, expected = in_r("hclust(dist(x), m)", result=_R_TREES, x=small, m=method)
            check = partial(assert_same_tree, expected=expected)
            tenth = race("", "", partial(tree_of, small, method), {}, check).ours
            ours = min(seconds(partial(tree_of, large, method)) for _ in range(3))
            case = f"{named(kind, 20_000, width)}, {method}"
            yield Row("Growth", case, ours, None, {"100 x a tenth": 100 * tenth})


def largest_in_r() -> Iterator[Row]:
    x = table("one_decimal", 30_000, 3, seed=1)
    r_measures, _ = in_r("d <<- dist(x)", result="NULL", x=x)
    for method in _ONE_OF_EACH:
        r_merges, expected = in_r("hclust(d, method)", result=_R_TREES, method=method)
        check = partial(assert_same_tree, expected=expected)
        row = race("30,000 x 3 one decimal", method, partial(tree_of, x, method), {}, check)
        row.peers["R"] = r_measures + r_merges
        yield row
    in_r("d <<- NULL")
