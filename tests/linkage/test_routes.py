"""Every route through the engine, forced at small sizes, against live R."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyhclust import as_dist, dist, hclust, options
from pyhclust._distance import dist as storing
from pyhclust._linkage import plan
from pyhclust._linkage.rounds import schedule as rounds
from pyhclust._linkage.rounds import sweep
from pyhclust._linkage.rounds.axis import Axis
from pyhclust._linkage.rows import merging as dense
from pyhclust._runtime import threads
from tests.cases import KINDS, METRICS, distance_vectors, member_counts, members, table
from tests.core.against_r import trees_of_distances, trees_of_points
from tests.exact import assert_same_tree

_LARGE = {(plan, "_MOST_FOR_STEPWISE"): 0, (dense, "_SHORTEST_STRETCH"): 16}
_ROUNDS = _LARGE | {
    (rounds, "_FEWEST_FOR_A_ROUND"): 3,
    (rounds, "_GOOD_ROUND"): 0.99,
    (rounds, "_GOOD_INVERTING_ROUND"): 0.99,
    (rounds, "_EDGES_PER_CLUSTER"): 3,
    (rounds, "_PATIENCE"): 10**9,
    (rounds, "_INVERTING_PATIENCE"): 10**9,
    (sweep, "_GROUP"): 20,
}
THREADED = {(threads, "_WORTH_A_THREAD"): 0, (threads, "_WORTH_WATCHING"): 0}
INDEXED = _LARGE | {(plan, "_ROWS_FOR_SINGLE"): 0, (plan, "_ROWS_FOR_COMPLETE"): 0}

# The settings of each route, and the steps that it must then take. Single linkage takes the
# spanning tree in all but the first.
ROUTES = {
    "stepwise": ({}, set()),
    "rows": (_LARGE, {"merge_by_rows"}),
    "rounds": (_ROUNDS, {"merge_sparsely", "contracted"}),
    "rounds_then_rows": (
        _ROUNDS | {(rounds, "_FEWEST_FOR_A_ROUND"): 100},
        {"merge_sparsely", "contracted", "merge_by_rows"},
    ),
    "more_edges": (
        _LARGE
        | {(rounds, "_FEWEST_FOR_A_ROUND"): 3, (rounds, "_EDGES_PER_CLUSTER"): 1}
        | {(rounds, "_FEWEST_FOR_MORE_EDGES"): 0, (rounds, "_CLOSE_ROUND"): 1},
        {"merge_sparsely"},
    ),
    "little_memory": (_ROUNDS | {(plan, "_MODEST_BUDGET"): 20_000}, {"near_roots", "contracted"}),
    "rows_run_out": (_LARGE | {(plan, "_MODEST_BUDGET"): 6_000}, {"merge_by_rows", "near_roots"}),
    "stored_first": (
        _ROUNDS | {(storing, "_COST_WORTH_STORING"): 0, (storing, "_WORK_WORTH_STORING"): 0},
        {"merge_sparsely", "contracted"},
    ),
}


def force(patch, changes):
    for (module, name), value in changes.items():
        patch.setattr(module, name, value)


@pytest.fixture(params=ROUTES)
def route(request, monkeypatch):
    changes, steps = ROUTES[request.param]
    force(monkeypatch, changes)
    return steps


def test_each_route_takes_its_steps(route, monkeypatch):
    taken = Counter()

    def count(name):
        step = getattr(rounds, name)
        monkeypatch.setattr(rounds, name, lambda *given: taken.update([name]) or step(*given))

    for name in ("merge_by_rows", "merge_sparsely", "contracted", "near_roots"):
        count(name)
    hclust(dist(table("one_decimal", 150, 3)), "average")
    assert route <= set(taken)
    assert bool(route) == bool(taken)


@pytest.mark.parametrize("kind", KINDS)
def test_tables(r, route, kind):
    trees = trees_of_points(r, table(kind, 150, 3))
    assert len(trees) == 8


@pytest.mark.parametrize("kind", ["small_integers", "grid", "grid_of_tenths", "near_ties"])
def test_ready_distances_with_members(r, route, kind):
    d = dist(table(kind, 130, 2, seed=1), "manhattan")
    trees_of_distances(r, as_dist(np.asarray(d)) ** 2, members(130))
    trees_of_distances(r, d - 1.5)


@pytest.mark.parametrize("metric", METRICS)
def test_metrics(r, metric, monkeypatch):
    force(monkeypatch, _ROUNDS)
    assert trees_of_points(r, table("one_decimal", 120, 5) + 0.05, metric, p=3.0)


@pytest.mark.parametrize("name", ["rounds", "little_memory"])
@pytest.mark.parametrize("unit", [1, 0.1, 1e-160])
def test_pairs_that_one_column_keeps_apart(r, name, unit, monkeypatch):
    reaches, axis_of = [], Axis.of

    def noting(*given):
        reaches.append((axis := axis_of(*given)).reach)
        return axis

    force(monkeypatch, ROUTES[name][0] | {(Axis, "of"): noting})
    rng = np.random.default_rng(3)
    x = unit * np.column_stack([rng.integers(0, 3, 195), rng.permutation(195) % 65])
    for metric in ("euclidean", "manhattan", "maximum"):
        assert len(trees_of_points(r, x, metric)) == 8
    assert min(reaches) < 4 * unit


@pytest.mark.parametrize("method", ["centroid", "median"])
@pytest.mark.parametrize("kind", ["small_integers", "one_decimal"])
def test_more_waiting_clusters_than_rows(r, kind, method, monkeypatch):
    """The repeats merge first, so 60 small clusters wait where there is room for 12 rows."""
    capacities, merge = [], rounds.merge_by_rows
    noting = {
        (rounds, "merge_by_rows"): lambda *given: capacities.append(given[-1]) or merge(*given)
    }
    force(monkeypatch, _LARGE | noting | {(plan, "_MODEST_BUDGET"): 17_000})
    x = table(kind, 80, 12)[np.random.default_rng(0).permutation(np.r_[:80, :60, :10])]
    assert_same_tree(hclust(dist(x), method), r("hclust(dist(x), method)", x=x, method=method))
    assert capacities == [12]


def in_groups(rng, values, size, count):
    """Groups of `size` whose own distances are drawn from `values`, shuffled and far apart."""
    n = size * count
    group = rng.permutation(n) % count
    far = rng.integers(100, 200, (n, n))
    return as_dist(np.where(group == group[:, None], rng.choice(values, (n, n)), far))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "values",
    [[2, 4, 5, 5, 6, 6], [4, 4, 5, 6, 7, 8], [0.5, *(1.7 + 2.0**-52 * np.array([0, 0, 1, 1]))]],
    ids=["median", "centroid", "rounding"],
)
def test_ties_that_history_decides(r, route, values, seed):
    """A merge often brings a cluster exactly as near as the one that R remembers."""
    trees_of_distances(r, in_groups(np.random.default_rng(seed), values, 7, 40))


@pytest.mark.parametrize("seed", range(6))
def test_pairs_that_round_to_below_the_limit(r, seed, monkeypatch):
    """Nearly all pairs are at the limit, and a mean of such distances may come out below it."""
    force(monkeypatch, _ROUNDS)
    values = [0.1, np.nextafter(0.7, 0), 0.7]
    vector = np.random.default_rng(seed).choice(values, 4950, p=[0.012, 0.012, 0.976])
    trees_of_distances(r, as_dist(vector))


def test_many_rows_that_keep_losing_one_neighbour(r, route):
    trees_of_distances(r, as_dist(np.full(11_175, 0.1)))
    trees_of_distances(
        r, 2 - dist(np.r_[1e-6 * table("gaussian", 75, 1)[:, 0], np.linspace(1, 1.5, 75)])
    )


def test_zeros_keep_their_signs(r, route):
    rng = np.random.default_rng(0)
    for n, share in [(8, 0.9), (20, 0.5), (60, 0.1), (120, 0.02)]:
        vector = rng.choice([0.0, -0.0], n * (n - 1) // 2)
        apart = rng.random(len(vector)) > share
        trees_of_distances(r, as_dist(np.where(apart, rng.integers(1, 99, len(vector)), vector)))


@settings(max_examples=60)
@given(vector=distance_vectors(max_rows=14), name=st.sampled_from(list(ROUTES)), data=st.data())
def test_any_distances(r, vector, name, data):
    d = as_dist(vector)
    with pytest.MonkeyPatch.context() as patch:
        force(patch, ROUTES[name][0])
        trees_of_distances(r, d, data.draw(member_counts(d.n)))


@pytest.mark.parametrize("count", [1, 2, 5])
def test_threads(r, route, count, monkeypatch):
    force(monkeypatch, THREADED)
    with options(threads=count):
        assert trees_of_points(r, table("small_integers", 120, 4))


@pytest.mark.parametrize("kind", ["one_decimal", "grid_of_tenths", "hub"])
def test_default_settings_under_memory_budgets(r, kind):
    x = table(kind, 1500, 3)
    for method in ("single", "average", "ward.D2", "centroid"):
        expected = r("hclust(dist(x), method)", x=x, method=method)
        for budget in (2**30, 2**23, 2**21):
            with options(memory=budget):
                assert_same_tree(hclust(dist(x), method), expected)


def test_overflow_is_an_error(route):
    with pytest.raises(ValueError, match="1e\\+300"):
        hclust(dist(table("gaussian", 150, 2), "manhattan") * 1e298, "ward.D", [1e12] * 150)


@pytest.mark.live_r
def test_generic_cpu_with_bounds_checks():
    chosen = "history or (test_tables and (one_decimal or duplicates or missing or grid_of_tenths))"
    chosen += " or (test_every_kind_of_table and (one_decimal or missing))"
    here = Path(__file__)
    files = [here, here.with_name("test_spatial.py"), here.parents[1] / "partition/test_pam.py"]
    subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *files, "-k", chosen],
        env=os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_BOUNDSCHECK": "1"},
        check=True,
    )
