import pickle
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import AgglomerativeClustering

from pyhclust import (
    clusGap,
    cutree,
    dist,
    hclust,
    kmeans,
    maxSE,
    options,
    pam,
    read_csv,
    runif,
    set_seed,
)
from pyhclust._distance.source import Source
from pyhclust._tree import agglomerate, recall
from pyhclust.validation import assert_identical
from tests.cases import LINKAGES, METRICS, table
from tests.exact import assert_same_bits
from tests.outcomes import outcome
from tests.resampling.against_r import gap_in_r

DATA = Path(__file__).parents[2] / "fixtures/data"
ARRESTS, IRIS = read_csv(DATA / "usarrests.csv"), read_csv(DATA / "iris.csv").iloc[:, :4]
CUT_IN_R = "function(x, k) list(cluster = cutree(hclust(dist(x)), k))"
TABLES = {
    "arrests": ARRESTS,
    "iris": IRIS,
    "duplicates": table("duplicates", 40, 3),
    "a constant column": np.insert(table("one_decimal", 300, 2), 1, 0.3, axis=1),
    "wide": table("gaussian", 20, 70),
    "tiny": table("gaussian", 20, 2) * 1e-150,
}

pytestmark = pytest.mark.filterwarnings("ignore:rows were still changing")


class Found(NamedTuple):
    k: int
    cluster: object


def cut(x, k):
    return cutree(hclust(dist(x)), k)


def assert_as_in_r(r, x, function, in_r, arguments="", **more):
    expected, next_draw = gap_in_r(r, x, in_r, f"5, B = 6, spaceH0 = 'original', {arguments}")
    set_seed(1)
    assert_identical(clusGap(x, function, 5, B=6, spaceH0="original", **more).Tab, expected)
    assert_same_bits(runif(1), next_draw)


@pytest.mark.parametrize("x", TABLES.values(), ids=TABLES)
@pytest.mark.parametrize(
    ("function", "in_r"), [(kmeans, "kmeans"), (pam, "cluster::pam"), (cut, CUT_IN_R)]
)
def test_the_original_space_is_exact(r, x, function, in_r):
    assert_as_in_r(r, x, function, in_r)


@pytest.mark.parametrize("power", [2, 3, 0.5])
def test_powers(r, power):
    """R 4.5 takes a cube from the C library."""
    with options(r_version="4.5"):
        assert_as_in_r(r, IRIS, cut, CUT_IN_R, f"d.power = {power}", d_power=power)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["grid", "binary", "duplicates", "near_ties"])
@pytest.mark.parametrize("algorithm", ["Hartigan-Wong", "Lloyd", "MacQueen"])
@pytest.mark.parametrize("nstart", [1, 3])
def test_kmeans_on_tied_rows(r, kind, algorithm, nstart):
    """`kmeans` itself takes a quicker way, on which repeated rows must cost the same draws."""
    in_r = f"algorithm = '{algorithm}', nstart = {nstart}"
    more = {"algorithm": algorithm, "nstart": nstart}
    assert_as_in_r(r, table(kind, 30, 3), kmeans, "kmeans", in_r, **more)


def test_more_arguments_go_to_the_function(r):
    assert_as_in_r(r, IRIS, kmeans, "kmeans", "nstart = 4, iter.max = 20", nstart=4, iter_max=20)
    assert_as_in_r(r, IRIS, partial(kmeans, nstart=3), "kmeans", "nstart = 3")


@pytest.mark.parametrize(
    "function",
    [
        lambda x, k: {"cluster": cut(x, k)},
        lambda x, k: cut(x, k).tolist(),
        lambda x, k: Found(k, cut(x, k)),
        lambda x, k: x.assign(cluster=cut(x, k)),
        lambda x, k: pd.Categorical(cut(x, k).astype(str)),
        lambda x, k: cut(x[["Murder", "Assault", "UrbanPop", "Rape"]], k),
        lambda x, k: AgglomerativeClustering(k, linkage="complete").fit(x),
        lambda x, k: (cut(x, k), x.update(x * 0))[0],
    ],
    ids=["dict", "list", "named tuple", "frame", "factor", "by name", "estimator", "it changes x"],
)
def test_forms_of_function(r, function):
    assert_as_in_r(r, ARRESTS, function, CUT_IN_R)


@pytest.mark.parametrize(
    "x", [ARRESTS, IRIS, table("clustered", 200, 6)], ids=["arrests", "iris", "clustered"]
)
def test_the_principal_axes(r, x):
    """These pass through LAPACK, so only logW is exact."""
    expected, next_draw = gap_in_r(r, x, "kmeans", "4, B = 10")
    set_seed(1)
    ours = clusGap(x, kmeans, 4, B=10).Tab
    assert_same_bits(runif(1), next_draw)
    assert_same_bits(ours["logW"], expected["logW"])
    np.testing.assert_allclose(ours, expected, rtol=0, atol=1e-12)


def test_a_tree_is_grown_once_for_all_k(r, monkeypatch):
    grown, grow = [], agglomerate._grown
    monkeypatch.setattr(agglomerate, "_grown", lambda *given: grown.append(1) or grow(*given))
    assert_as_in_r(r, ARRESTS, cut, CUT_IN_R)
    assert len(grown) == 1 + 6


@pytest.mark.parametrize(
    ("tree", "in_r"),
    [
        (lambda x, k: hclust(dist(x), LINKAGES[k]), f"hclust(dist(x), c{LINKAGES}[k + 1])"),
        (lambda x, k: hclust(dist(x, METRICS[k % 3])), f"hclust(dist(x, c{METRICS}[k %% 3 + 1]))"),
        (lambda x, k: hclust(dist(x, "mink", p=k + 4)), "hclust(dist(x, 'mink', p = k + 4))"),
        (lambda x, k: hclust(dist(np.roll(x, k, 0))), "hclust(dist(x[(0:39 - k) %% 40 + 1, ]))"),
        (
            lambda x, k: hclust(dist(x) ** 2 if k % 2 else dist(x), "ward.D"),
            "hclust(dist(x)^(1 + k %% 2), 'ward.D')",
        ),
        (lambda x, k: hclust(dist(x) + k, "ward.D2"), "hclust(dist(x) + k, 'ward.D2')"),
        (
            lambda x, k: hclust(dist(x), "average", np.arange(40) % k * 50 + 1),
            "hclust(dist(x), 'average', 0:39 %% k * 50 + 1)",
        ),
    ],
    ids=["linkage", "metric", "p", "points", "squares", "stored", "members"],
)
def test_a_tree_that_depends_on_k_is_grown_anew(r, tree, in_r):
    function = f"function(x, k) list(cluster = cutree({in_r}, k))"
    assert_as_in_r(r, table("gaussian", 40, 3), lambda x, k: cutree(tree(x, k), k), function)


def test_a_tree_is_not_swapped_for_that_of_another_thread():
    d = dist(ARRESTS)

    def tree(method):
        return recall.recalled(lambda d, method, sizes: str(method), d, method, np.ones(d.n))

    class Interrupted(str):  # As if another thread grew its tree during the look-up.
        def __eq__(self, other):
            del Interrupted.__eq__
            return bool(tree("single"))

    with recall.recalling():
        assert [tree("average"), tree(Interrupted("average"))] == ["average"] * 2


def test_a_recalled_tree_depends_on_every_field_of_its_source():
    @dataclass(frozen=True)
    class Weighted(Source):
        weight: float = 1

    def tree(weight):
        d = dist(ARRESTS)
        d = d._with(Weighted(*(getattr(d._source, each.name) for each in fields(Source)), weight))
        return recall.recalled(lambda d, *_: d._source.weight, d, "average", np.ones(d.n))

    with recall.recalling():
        assert [tree(1), tree(2)] == [1, 2]


def test_no_spread_and_one_reference(r):
    x = table("gaussian", 4, 2)
    for count in 1, 3:
        set_seed(1)
        ours = clusGap(x, cut, 4, count, spaceH0="o")
        assert_same_bits(ours.Tab, gap_in_r(r, x, CUT_IN_R, f"4, {count}, spaceH0 = 'o'")[0])
        assert "-Inf" in repr(ours)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"x": ARRESTS.mask(ARRESTS == 263)}, ValueError, "row 'Alaska', column 'Assault'"),
        ({"x": np.empty((0, 3))}, ValueError, "empty"),
        ({"x": dist(ARRESTS)}, ValueError, "Dist.*the table itself"),
        ({"FUNcluster": hclust}, TypeError, "lambda x, k: cutree"),
        ({"FUNcluster": "kmeans"}, TypeError, "function"),
        ({"FUNcluster": lambda x, k: hclust(dist(x))}, TypeError, "FUNcluster.*Hclust.*cutree"),
        ({"FUNcluster": lambda x, k: [1, 2]}, ValueError, "50 rows"),
        ({"FUNcluster": lambda x, k: cut(x, k).sort_values()}, ValueError, "another order"),
        ({"FUNcluster": lambda x, k: [np.nan] * 50}, ValueError, "missing"),
        ({"FUNcluster": kmeans, "start": 2}, TypeError, "kmeans.*'start'"),
        ({"FUNcluster": kmeans, "K_max": 50}, ValueError, "fewer clusters than rows"),
        ({"K_max": 1}, ValueError, "K_max"),
        ({"K_max": 51}, ValueError, "between 1 and 50"),
        ({"B": 0}, ValueError, "B must"),
        ({"B": 2.5}, ValueError, "whole"),
        ({"d_power": -1}, ValueError, "d_power"),
        ({"spaceH0": "PCA"}, ValueError, "scaledPCA"),
        ({"nstart": 2}, TypeError, "nstart"),
    ],
)
def test_bad_input(arguments, error, words):
    with pytest.raises(error, match=words):
        clusGap(**{"x": ARRESTS, "FUNcluster": cut, "K_max": 3, "B": 2} | arguments)


@pytest.mark.parametrize(
    "method", ["firstSEmax", "Tibs2001SEmax", "globalSEmax", "firstmax", "globalmax"]
)
def test_max_se(r, method):
    rng = np.random.default_rng(0)
    cases = [(*rng.integers(5, size=(2, 1 + i % 7)) / 10, i % 3) for i in range(200)]
    cases += [([1, np.nan, 2], [1, 1, 1], 1), ([1, 2], [1, np.nan], 1), ([1, 2], [1], 1)]
    cases += [([1, 2], [1, -1], 1), ([1, 2], [1, 1], -1)]
    cases = [{"f": np.array(f), "SE_f": np.array(s), "SE_factor": by} for f, s, by in cases]
    code = """sapply(cases, function(x) tryCatch(
        cluster::maxSE(x$f, x$SE_f, method, x$SE_factor), error = function(e) 0))"""
    ours = [outcome(maxSE, method=method, **case)[0] or 0 for case in cases]
    assert ours == r(code, cases=cases, method=method).tolist()


def test_the_result_prints_pickles_and_crosses(r):
    set_seed(1)
    ours = clusGap(ARRESTS, cut, 10, B=3, spaceH0="original")
    code = f"set.seed(1); cluster::clusGap(x, {CUT_IN_R}, 10, B = 3, spaceH0 = 'original')"
    for again in pickle.loads(pickle.dumps(ours)), r(code, x=ARRESTS), r("x", x=ours):
        assert_identical(again, ours)
    printed = r("library(cluster); capture.output(print(x))", x=ours)
    assert repr(ours).splitlines()[1:] == list(printed[2:])
