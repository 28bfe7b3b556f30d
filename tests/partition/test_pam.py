import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyhclust import Generator, as_dist, daisy, dist, options, pam, runif, set_seed, silhouette
from pyhclust._runtime import threads
from pyhclust.validation import assert_identical
from tests.cases import KINDS, distance_vectors, table
from tests.exact import assert_same_bits


def assert_same_fit(ours, theirs):
    for field in ("id_med", "clustering", "objective", "clusinfo"):
        assert_same_bits(getattr(ours, field), getattr(theirs, field))
    assert_identical(ours, theirs)


def assert_matches_r(r, x, k, **given):
    named = "".join(f", {name.replace('_', '.')} = {name}" for name in given)
    ours = pam(x, k, **given)
    assert_same_fit(ours, r(f"cluster::pam(x, k{named})", x=x, k=k, **given))
    return ours


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_table(r, kind):
    for n, width, k in [(2, 1, 1), (9, 2, 8), (50, 1, 4), (300, 3, 7), (90, 12, 20)]:
        assert_matches_r(r, table(kind, n, width, n), k, metric=["euclidean", "manhattan"][k % 2])


@pytest.mark.parametrize("stand", [False, True])
@pytest.mark.parametrize("name", ["agriculture", "animals", "flower", "ruspini", "votes.repub"])
def test_the_packages_data_sets(r, name, stand):
    x = r(f"cluster::{name}")
    for k in (1, 2, 5):
        assert_matches_r(r, x, k, stand=stand)
        assert_matches_r(r, daisy(x, stand=stand, warnType=False), k)


@settings(max_examples=200)
@given(
    n=st.integers(2, 40),
    values=st.sampled_from([[0, 1], [0.1], [0.1, 0.2, 0.3], [0, 0, 0, 2**0.5], [5e-324, 0]]),
    seed=st.integers(0, 999),
    is_started=st.booleans(),
    do_swap=st.sampled_from([True, True, False]),
)
def test_dissimilarities_full_of_ties(r, n, values, seed, is_started, do_swap):
    rng = np.random.default_rng(seed)
    d, k = as_dist(rng.choice(values, n * (n - 1) // 2)), int(rng.integers(1, min(n, 8)))
    medoids = rng.permutation(n)[:k] + 1 if is_started else None
    assert_matches_r(r, d, k, medoids=medoids, do_swap=do_swap)


@settings(max_examples=150)
@given(vector=distance_vectors(), data=st.data())
def test_any_distances(r, vector, data):
    d = as_dist(vector)
    assert_matches_r(r, d, data.draw(st.integers(1, d.n - 1)))


@pytest.mark.parametrize("k", [1, 2, 6])
@pytest.mark.parametrize("nstart", [1, 7])
def test_random_starts(r, k, nstart):
    x = table("small_integers", 80, 3)
    code = "set.seed(5); list(cluster::pam(x, k, nstart = nstart), runif(1))"
    theirs, next_draw = r(code, x=x, k=k, nstart=nstart)
    set_seed(5)
    assert_same_fit(pam(x, k, nstart=nstart), theirs)
    assert runif(1) == next_draw
    assert_same_fit(pam(x, k, medoids="random", nstart=nstart, generator=Generator(5)), theirs)


@pytest.mark.parametrize("more", [{}, {"nstart": 5}])
def test_cluster_only(r, more):
    x = r("cluster::votes.repub")
    named = "".join(f", {name} = {value}" for name, value in more.items())
    theirs = r(f"set.seed(1); cluster::pam(x, 7, cluster.only = TRUE{named})", x=x)
    assert_identical(pam(x, 7, cluster_only=True, generator=Generator(1), **more), theirs)


@pytest.mark.parametrize("kind", ["one_decimal", "binary", "identical"])
def test_threads(r, kind, monkeypatch):
    monkeypatch.setattr(threads, "_WORTH_A_THREAD", 0)
    with options(threads=3):
        assert_matches_r(r, dist(table(kind, 600, 3)), 4)


def test_silhouettes_of_a_fit(r):
    x = r("cluster::agriculture")
    theirs = r("cluster::silhouette(cluster::pam(x, 3))", x=x)
    assert_identical(silhouette(pam(x, 3)), theirs)
    with pytest.raises(ValueError, match="k = 1"):
        silhouette(pam(x, 1))


@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize(
    "code",
    [
        "x",
        "unname(as.matrix(x))",
        "dist(x)",
        "dist(unname(as.matrix(x)))",
        "ruspini / 7",
        "dist(ruspini)",
    ],
)
def test_a_fit_prints_pickles_and_crosses(r, code, k):
    x = r(f"library(cluster); x <- agriculture; {code}")
    fit = pam(x, k)
    printed = r("capture.output(pam(x, k))", x=x, k=k).tolist()
    assert repr(fit).splitlines() == [line.rstrip() for line in printed[: printed.index("")]]
    assert_same_fit(pickle.loads(pickle.dumps(fit)), fit)
    assert_same_fit(r("fit", fit=fit), fit)
    assert r("identical(unclass(fit)[1:7], unclass(pam(x, k))[1:7])", fit=fit, x=x, k=k)


@pytest.mark.parametrize(
    ("x", "k", "given", "message"),
    [
        ([1, 2, 3], 0, {}, "k must be 1 or more"),
        ([1, 2, 3], 3, {}, "below the number of observations, 3"),
        ([1, 2, 3], 2, {"medoids": [1]}, "1 values, but k is 2"),
        ([1, 2, 3], 2, {"medoids": [0, 1]}, "has 0, but the rows count from 1"),
        ([1, 2, 3], 2, {"medoids": [2, 2]}, "has 2 more than once"),
        ([1, 2, 3], 2, {"variant": "faster"}, "variant='faster'"),
        ([1, 2, 3], 2, {"pamonce": 5}, "pamonce=5"),
        ([1, 2, 3], 2, {"nstart": 0}, "nstart must be 1 or more"),
        ([1, 2, np.inf], 2, {}, "row 3"),
        (as_dist([1, np.nan, 1]), 2, {}, "rows 1 and 3 is missing"),
        (as_dist([1, 1e308, 1]), 2, {}, "too large to add up"),
    ],
)
def test_bad_input_is_named(x, k, given, message):
    with pytest.raises(ValueError, match=message):
        pam(x, k, **given)


def test_too_little_memory_is_refused():
    with options(memory=2**20), pytest.raises(MemoryError, match="500 medoids"):
        pam(np.arange(1000.0), 500)
