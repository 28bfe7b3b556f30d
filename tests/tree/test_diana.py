import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyhclust import as_dist, cutree, diana, dist
from tests.cases import KINDS, table
from tests.exact import assert_same_bits, assert_same_tree

DIANA = "cluster::diana(x, metric = metric, stand = stand, keep.diss = TRUE)"


def assert_matches_r(r, x, metric="euclidean", stand=False):
    ours, cells = diana(x, metric=metric, stand=stand), x.values if hasattr(x, "values") else x
    expected = r(DIANA, x=cells, metric=metric, stand=stand)
    assert_same_tree(ours, expected)
    assert_same_bits(ours.dc, expected.dc)
    assert ours.dist_method == expected.dist_method
    return ours


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_table(r, kind, metric):
    for n, width in [(2, 1), (3, 2), (50, 1), (160, 3), (90, 12)]:
        assert_matches_r(r, table(kind, n, width, n), metric)


@pytest.mark.parametrize("stand", [False, True])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("name", ["usarrests", "mtcars", "airquality"])
def test_real_tables(r, name, metric, stand):
    x = pd.read_csv(f"fixtures/data/{name}.csv", index_col=0).assign(constant=7)
    assert cutree(assert_matches_r(r, x, metric, stand), k=3).index.equals(x.index)


@settings(max_examples=300)
@given(
    st.integers(2, 25),
    st.sampled_from(
        [[0, 1], [0.1], [0.1, 0.2, 0.3], [0, 0, 0, 2**0.5], [-0.01, 0, 0.7], [5e-324, 0]]
    ),
    st.integers(0, 999),
)
def test_dissimilarities_full_of_ties(r, n, values, seed):
    assert_matches_r(r, as_dist(np.random.default_rng(seed).choice(values, n * (n - 1) // 2)))


def test_runs_of_equidistant_rows(r):
    x = np.diag(np.repeat([0.1, 0.7, 0.1, 0.3], [9, 5, 11, 20]))
    assert_matches_r(r, x)
    assert_matches_r(r, x[np.random.default_rng(0).integers(len(x), size=60)])


def test_a_job_long_enough_for_its_own_thread(r):
    assert_matches_r(r, dist(table("one_decimal", 620, 2)))


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([1], "at least 2"),
        ([1, np.inf], "row 2"),
        (pd.DataFrame([[3, 4], [1, None], [None, 2]], list("abc")), "'b' and 'c' is missing"),
        (as_dist([1, 1e308, 1]), "1 and 3 is 1e"),
    ],
)
def test_bad_input_is_named(x, message):
    with pytest.raises(ValueError, match=message):
        diana(x)
