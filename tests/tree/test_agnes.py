import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyhclust import agnes, as_dist, as_matrix, cutree, daisy, dist, options
from pyhclust._linkage.rounds import schedule
from tests.cases import KINDS, distance_vectors, table
from tests.exact import assert_same_bits, assert_same_tree
from tests.linkage.test_routes import ROUTES, force, in_groups

METHODS = [
    *[(name, None) for name in ("average", "single", "complete", "ward", "weighted", "gaverage")],
    ("flexible", 0.625),
    ("flexible", 0.3),
    ("flexible", [0.7, 0.55, -0.25]),
    ("flexible", [0.5, 0.5, 0, -0.3]),
    ("gaverage", 0.2),
    ("gaverage", [1.3, 0.9, -0.1, 0.1]),
]
AGNES = """function(x, method, par, ...) {
  if (is.null(par)) cluster::agnes(x, method = method, ...)
  else cluster::agnes(x, method = method, par.method = par, ...)
}"""


def trees_in_r(r, x, methods=METHODS):
    calls = [{"method": method, "par": par} for method, par in methods]
    return r(f"lapply(calls, function(m) ({AGNES})(x, m$method, m$par))", x=x, calls=calls)


def assert_matches(x, expected, methods=METHODS):
    for (method, par), theirs in zip(methods, expected, strict=True):
        ours = agnes(x, method=method, par_method=par)
        assert_same_tree(ours, theirs)
        assert_same_bits(ours.ac, theirs.ac)
        assert ours.method == theirs.method


def assert_matches_on_every_route(r, x, methods=METHODS):
    expected = trees_in_r(r, x, methods)
    for changes, _ in ROUTES.values():
        with pytest.MonkeyPatch.context() as patch:
            force(patch, changes)
            assert_matches(x, expected, methods)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_table(r, kind):
    assert_matches_on_every_route(r, table(kind, 130, 3))


@pytest.mark.parametrize("values", [[2, 4, 5, 5, 6, 6], [0.1, 0.7, np.nextafter(0.7, 0)]])
def test_tied_groups(r, values):
    assert_matches_on_every_route(r, in_groups(np.random.default_rng(0), values, 7, 25))


def test_pairs_that_round_to_below_the_limit(r):
    values = [0.1, np.nextafter(0.7, 0), 0.7]
    vector = np.random.default_rng(0).choice(values, 4950, p=[0.012, 0.012, 0.976])
    assert_matches_on_every_route(r, as_dist(vector))


def test_all_distances_equal(r):
    assert_matches_on_every_route(r, as_dist(np.full(4950, 0.1)))


def test_negative_distances(r):
    d = dist(table("one_decimal", 120, 2)) - 0.25
    assert_matches_on_every_route(r, d, METHODS[:3] + METHODS[4:8])
    assert_matches_on_every_route(r, dist(table("gaussian", 120, 3)) - 0.15, [("ward", None)])


def test_zeros_keep_their_signs(r):
    rng = np.random.default_rng(0)
    for n, share in [(8, 0.9), (20, 0.5), (60, 0.1)]:
        zeros, others = rng.choice([0.0, -0.0], (n, n)), rng.integers(1, 99, (n, n))
        d = as_dist(np.where(rng.random((n, n)) < share, zeros, others))
        assert_matches_on_every_route(r, d, METHODS[:7])


@settings(max_examples=60)
@given(vector=distance_vectors(max_rows=14), route=st.sampled_from(list(ROUTES)))
def test_any_distances(r, vector, route):
    d = as_dist(np.abs(vector))
    with pytest.MonkeyPatch.context() as patch:
        force(patch, ROUTES[route][0])
        assert_matches(d, trees_in_r(r, d))


@pytest.mark.parametrize(("method", "par"), METHODS)
def test_rounds_are_open_only_with_a_guarantee(method, par, monkeypatch):
    force(monkeypatch, ROUTES["rounds"][0])
    rounds, merge = [], schedule.merge_sparsely
    monkeypatch.setattr(schedule, "merge_sparsely", lambda *given: rounds.append(merge(*given)))
    agnes(table("one_decimal", 150, 3), method=method, par_method=par)
    assert bool(rounds) == (method != "single" and par in (None, 0.625, [0.7, 0.55, -0.25]))


def test_default_settings_with_threads_and_little_memory(r):
    x, methods = table("one_decimal", 1100, 3), METHODS[:2]
    expected = trees_in_r(r, x, methods)
    for threads, memory in [(1, 2**30), (3, 2**21)]:
        with options(threads=threads, memory=memory):
            assert_matches(x, expected, methods)


@pytest.mark.parametrize("stand", [False, True])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("name", ["agriculture", "animals", "flower", "ruspini", "votes.repub"])
def test_the_packages_data_sets(r, name, metric, stand):
    x = r(f"cluster::{name}")
    ours = agnes(x, metric=metric, stand=stand)
    theirs = r(f"cluster::agnes(cluster::{name}, metric = m, stand = s)", m=metric, s=stand)
    assert_same_tree(ours, theirs)
    assert (ours.ac, ours.dist_method) == (theirs.ac, theirs.dist_method)
    assert_same_bits(cutree(ours, k=3), cutree(theirs, k=3))


def test_a_matrix_of_distances():
    d = dist(table("one_decimal", 20, 2))
    assert_same_tree(agnes(as_matrix(d), diss=True), agnes(d))


def test_the_coefficient_is_printed_pickled_and_sent_to_r(r):
    tree = agnes([0, 1, 2, 3, 7])
    printed = r("capture.output(cluster::agnes(c(0, 1, 2, 3, 7)))").tolist()
    assert repr(tree).splitlines()[-1] == printed[1].rstrip()
    assert pickle.loads(pickle.dumps(tree)).ac == r("tree", tree=tree).ac == tree.ac
    assert r("tree$ac", tree=tree) == tree.ac


@pytest.mark.parametrize(
    ("x", "given", "message"),
    [
        ([1], {}, "at least 2"),
        ([1, 2], {"method": "ward.D2"}, "method must be one of"),
        ([1, 2], {"method": "flexible"}, "needs par_method"),
        ([1, 2], {"method": "gaverage", "par_method": [1, 2]}, "1, 3 or 4"),
        ([1, 2], {"metric": "gower"}, "pass daisy"),
        ([1, 2], {"metric": "maximum"}, "metric must be one of"),
        (pd.DataFrame([[3, 4], [1, None], [None, 2]], list("abc")), {}, "'b' and 'c' is missing"),
        (as_dist([1, -11, 1]), {}, "rows 1 and 3 are -11 apart"),
        (as_dist([1e200, 2e200, 3e200]), {"method": "ward"}, "overflow"),
        ([[0, 0], [0, None], [0, 0]], {}, "row 2, column 2"),
    ],
)
def test_bad_input_is_named(x, given, message):
    with pytest.raises(ValueError, match=message):
        agnes(x, **given)


def test_the_advice_for_gower_works_with_metric_left_in(r):
    x = r("cluster::agriculture")
    with pytest.raises(ValueError, match=r'pass daisy\(x, "gower"\) in place of x'):
        agnes(x, metric="gower")
    expected = r("cluster::agnes(cluster::daisy(x, 'gower'), metric = 'gower')", x=x)
    assert_same_tree(agnes(daisy(x, "gower"), metric="gower"), expected)
