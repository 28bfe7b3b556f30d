import numpy as np
import pandas as pd
import pytest

from pyhclust import as_dist, cutree, dist, hclust, options, silhouette
from tests.cases import KINDS, METRICS, table
from tests.exact import assert_same_bits


def assert_matches_r(r, clusters, d):
    ours = silhouette(clusters, d)
    assert_same_bits(ours, r("cluster::silhouette(k, d)[, ]", k=np.asarray(clusters), d=d))
    return ours


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_table(r, kind):
    rng = np.random.default_rng(0)
    for n, k in [(3, 2), (41, 40), (90, 3), (300, 17)]:
        clusters = rng.permutation(np.arange(n) % k)
        d = dist(table(kind, n, 3))
        assert_matches_r(r, clusters + 1, d)
        assert_matches_r(r, 3 * clusters - 5, as_dist(np.asarray(d)))


@pytest.mark.parametrize("threads", [1, 3])
def test_threads_change_nothing(r, threads):
    with options(threads=threads):
        assert_matches_r(r, np.arange(1003) % 7 + 1, dist(table("one_decimal", 1003, 2)))


@pytest.mark.parametrize("metric", METRICS)
def test_any_distances_are_read_without_being_stored(r, metric):
    x, clusters = table("missing", 300, 4) + 0.05, np.arange(300) % 5 + 1
    with options(memory=100_000):
        ours = silhouette(clusters, dist(x, metric, p=1.5) ** 2)
    assert ours.equals(assert_matches_r(r, clusters, dist(x, metric, p=1.5) ** 2))


def test_labels_are_kept(r):
    x = pd.read_csv("fixtures/data/usarrests.csv", index_col=0)
    clusters = cutree(hclust(dist(x)), k=4)
    ours = assert_matches_r(r, clusters, dist(x))
    assert ours.columns.tolist() == ["cluster", "neighbor", "sil_width"]
    assert ours.index.equals(x.index)
    assert silhouette(clusters, dist(x.to_numpy())).equals(ours)


@pytest.mark.parametrize(
    ("clusters", "points", "message"),
    [
        ([1, 1, 1], [0, 1, 5], "not 1 for n = 3"),
        ([1, 2, 3], [0, 1, 5], "not 3 for n = 3"),
        ([1, 2], [0, 1, 5], "3 values, not 2"),
        ([1, 1.5, 2], [0, 1, 5], "observation 2"),
        ([1, 2, None], [0, 1, 5], "observation 3"),
        ([1, 1, 2], [0, 1, np.nan], "from row 3 is missing"),
    ],
)
def test_bad_input_is_named(clusters, points, message):
    with pytest.raises(ValueError, match=message):
        silhouette(clusters, dist(points))


def test_a_matrix_is_no_dist():
    with pytest.raises(TypeError, match="as_dist"):
        silhouette([1, 1, 2], np.zeros((3, 3)))
