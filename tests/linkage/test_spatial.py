"""The spatial index, forced on small tables rich in ties, against live R."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyhclust import agnes, dist, hclust, options
from pyhclust._linkage.spatial import complete, merging, single
from pyhclust._linkage.spatial.boxes import UnsuitedError
from pyhclust._linkage.tie_rule import FIRST
from tests.cases import KINDS, TAME_VALUES, table, tables
from tests.exact import assert_same_tree
from tests.linkage.test_routes import INDEXED, THREADED, force

METHODS = ["single", "complete"]
BOTH = "lapply(methods, function(method) hclust(dist(x, metric)^power, method))"


@pytest.fixture
def outcomes(monkeypatch):
    """For each tree that the index was tried on, whether it gave the answer."""
    found, merge = [], merging.merge_spatially

    def noting(*given):
        found.append((merged := merge(*given)) is not None)
        return merged

    force(monkeypatch, INDEXED | {(merging, "merge_spatially"): noting})
    return found


def check(r, x, metric="euclidean", power=1):
    d = dist(x, metric) if power == 1 else dist(x, metric) ** power
    expected = r(BOTH, x=x, metric=metric, power=power, methods=METHODS)
    for method, theirs in zip(METHODS, expected, strict=True):
        assert_same_tree(hclust(d, method), theirs)


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"huge", "tiny", "missing"}))
def test_tables(r, outcomes, kind):
    for seed, (n, width) in enumerate([(3, 1), (17, 2), (130, 1), (300, 2), (257, 3), (200, 8)]):
        for metric in ("euclidean", "manhattan", "maximum"):
            check(r, table(kind, n, width, seed), metric)
    check(r, table(kind, 100, 2), power=2)
    assert outcomes == [True] * 38


@pytest.mark.parametrize("kind", ["one_decimal", "grid_of_tenths", "small_integers", "near_ties"])
def test_agnes(r, outcomes, kind):
    x = table(kind, 270, 3)
    for method in METHODS:
        for metric in ("euclidean", "manhattan"):
            code = "cluster::agnes(x, metric = metric, method = method)"
            expected = r(code, x=x, metric=metric, method=method)
            assert_same_tree(agnes(x, metric=metric, method=method), expected)
    assert outcomes == [True] * 4


@pytest.mark.parametrize("seed", range(4))
def test_ties_that_history_decides(r, outcomes, seed):
    """On a sparse lattice, a cluster often gets a lower slot than the one that R remembers."""
    check(r, np.random.default_rng(seed).integers(0, 45, (600, 2)) * 1.0, "manhattan")
    assert all(outcomes)


@settings(max_examples=100)
@given(
    x=tables(TAME_VALUES, max_rows=40, max_columns=3), metric=st.sampled_from(["eu", "man", "max"])
)
def test_any_table(r, x, metric):
    with pytest.MonkeyPatch.context() as patch:
        force(patch, INDEXED)
        check(r, x, metric)


@pytest.mark.parametrize("count", [1, 3])
def test_a_deep_index_on_threads(r, outcomes, monkeypatch, count):
    force(monkeypatch, THREADED)
    with options(threads=count):
        check(r, table("gaussian", 4500, 2, count).round(2))
    assert outcomes == [True, True]


def test_distances_that_underflow_are_left_to_the_other_routes(r, outcomes):
    check(r, table("tiny", 150, 2))
    assert outcomes == [False, False]


def test_so_are_too_many_tied_pairs(r, outcomes, monkeypatch):
    monkeypatch.setattr(single, "_SPARE_EDGES", 0)
    x = table("gaussian", 300, 2) / 100
    x[:, 0] = np.arange(300) % 3
    check(r, x, "maximum")
    assert outcomes == [False, True]


def test_complete_linkage_gives_up_at_the_first_such_distance():
    source = dist(table("gaussian", 150, 2) * 1e-170)._source
    with pytest.raises(UnsuitedError):
        complete.merge_farthest(source, FIRST)


def test_and_points_of_which_boxes_rule_out_nothing(r, outcomes, monkeypatch):
    """All pairs across the two lines are nearly as far apart."""
    monkeypatch.setattr(complete, "_SPARE_STEPS", 0)
    along = np.random.default_rng(0).random(1000)
    check(r, np.r_[np.c_[along, -along], np.c_[along + 5, 5 - along]], "manhattan")
    assert outcomes == [True, False]


def test_what_has_no_bound_takes_no_index(outcomes):
    x = table("one_decimal", 100, 3) + 0.05
    for d in (
        dist(x, "canberra"),
        dist(x, "binary"),
        dist(x, "minkowski", p=2),
        dist(table("missing", 100, 3)),
        dist(table("huge", 100, 3)),
        dist(table("gaussian", 100, 9)),
        dist(x) + 1,
    ):
        hclust(d, "single")
    hclust(dist(x), "average")
    assert outcomes == []
