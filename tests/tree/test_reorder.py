import numpy as np
import pandas as pd
import pytest

from pyhclust import Hclust, cutree, dist, hclust, reorder, rev
from tests.cases import LINKAGES, table
from tests.exact import assert_same_bits, assert_same_tree

WEIGHTS = {
    "normal": lambda rng, n: rng.normal(size=n),
    "tied": lambda rng, n: rng.integers(0, 3, n).astype(float),
    "tenths": lambda rng, n: rng.integers(-3, 4, n) / 10,
    "special": lambda rng, n: rng.choice([np.nan, np.inf, -np.inf, *range(30)], n),
    "huge": lambda rng, n: rng.choice([1.7e308, 1.1e308, -1.5e308, 5e-324], n),
}


def r_order(r, tree, wts, name):
    code = "order.dendrogram(reorder(as.dendrogram(tree), wts, get(name)))"
    return r(code, tree=tree, wts=np.asarray(wts), name=name)


@pytest.mark.parametrize("name", ["sum", "mean", "median", "min", "max"])
@pytest.mark.parametrize("weights", WEIGHTS)
def test_order_matches_r(r, name, weights):
    for seed, method in enumerate(LINKAGES):
        tree = hclust(dist(table("small_integers", 60, 3, seed)), method)
        wts = WEIGHTS[weights](np.random.default_rng(seed), 60)
        expected = r_order(r, tree, wts, name)
        assert_same_bits(reorder(tree, wts, name).order, expected)
        assert_same_bits(reorder(tree, wts, getattr(np, name)).order, expected)


@pytest.mark.parametrize(("name", "third"), [("sum", 1.0), ("mean", 0.5)])
def test_weights_are_rounded_twice_as_in_r(r, name, third):
    tree = hclust(dist([0, 1, 5]))
    wts = [1, 2.0**-53 + 2.0**-70, third]
    for each in (tree, rev(tree)):
        assert_same_bits(reorder(each, wts, name).order, r_order(r, each, wts, name))
    in_double = reorder(rev(tree), wts, lambda pair: getattr(np, name)(pair))
    assert in_double.order.tolist() != reorder(rev(tree), wts, name).order.tolist()


def test_any_function_gets_the_weights_in_order(r):
    tree = hclust(dist(table("gaussian", 40, 2)))
    wts = np.random.default_rng(0).normal(size=40)
    assert_same_bits(reorder(tree, wts, lambda w: w[1] - w[0]).order, r_order(r, tree, wts, "diff"))


def test_whole_trees_match_r_and_keep_labels(r):
    x = pd.read_csv("fixtures/data/usarrests.csv", index_col=0)
    tree = hclust(dist(x), "ward.D2")
    wts = x["Murder"].to_numpy()
    for ours, call in ((rev(tree), "rev(d)"), (reorder(tree, x["Murder"]), "reorder(d, wts)")):
        assert_same_tree(
            ours, r(f"d <- as.dendrogram(tree); as.hclust({call})", tree=tree, wts=wts)
        )
        assert cutree(ours, k=7).equals(cutree(tree, k=7))
        assert (ours.method, ours.dist_method) == ("ward.D2", "euclidean")


def test_merge_decides_when_order_disagrees_with_it(r):
    tree = Hclust([[-1, -2], [1, -3]], [1, 2], [3, 1, 2])
    assert_same_bits(rev(tree).order, r("order.dendrogram(rev(as.dendrogram(tree)))", tree=tree))


def test_a_long_chain():
    n = 100_000
    merge = np.column_stack([-np.arange(2, n + 1), np.arange(n - 1)])
    merge[0, 1] = -1
    tree = Hclust(merge, np.arange(n - 1), np.arange(n, 0, -1))
    assert_same_bits(rev(tree).order, np.arange(1, n + 1))
    assert_same_bits(reorder(tree, np.arange(n), "mean").order, np.arange(1, n + 1))


def test_bad_arguments():
    tree = hclust(dist([0, 1, 5]))
    with pytest.raises(ValueError, match="2 weights for 3"):
        reorder(tree, [1, 2])
    with pytest.raises(ValueError, match="agglo_fun"):
        reorder(tree, [1, 2, 3], "mode")
    with pytest.raises(TypeError, match="Hclust"):
        rev([1, 2])
