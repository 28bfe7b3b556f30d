import pickle

import numpy as np
import pandas as pd
import pytest

from pyhclust import cophenetic, cut, cutree, dist, hclust, plot, prune, rev
from pyhclust.validation import assert_identical
from tests.cases import table
from tests.exact import assert_same_bits, assert_same_tree
from tests.pictures import chain

KINDS = ["gaussian", "small_integers"]
METHODS = ["single", "complete", "average"]


def tree_of(kind, method, n=40):
    return hclust(dist(pd.DataFrame(table(kind, n, 2), [f"s{i}" for i in range(n)])), method)


def from_the_left(branch):
    return list(branch.labels[branch.leaves])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", KINDS)
def test_cut_matches_r(r, kind, method):
    for tree in tree_of(kind, method), rev(hclust(dist(table(kind, 25, 2, 1)), method)):
        for h in (0, *np.quantile(tree.height, [0.3, 0.8, 1], method="lower"), np.inf):
            ours = cut(tree, h)
            theirs = r("parts <- cut(as.dendrogram(tree), h)", tree=tree, h=h)
            assert len(ours.lower) == len(theirs["lower"])
            assert list(map(from_the_left, ours.lower)) == list(map(from_the_left, theirs["lower"]))
            assert_same_tree(ours.upper, r("as.hclust(parts$upper)"))
            assert list(ours.upper.labels) == list(theirs["upper"].labels)
            assert_same_bits(ours.upper.leaf_height, r("sapply(parts$lower, attr, 'height')"))
            renumbered = r("""lapply(Filter(Negate(is.leaf), parts$lower), function(branch) {
                numbers <- sort(unlist(branch))
                as.hclust(dendrapply(branch, function(node) {
                    if (is.leaf(node)) node[] <- match(node, numbers)
                    node
                }))
            })""")
            forked = [branch for branch in ours.lower if branch.n > 1]
            for branch, expected in zip(forked, renumbered, strict=True):
                assert_same_tree(branch, expected)


def test_cut_of_a_tree_whose_heights_go_down(r):
    tree = tree_of("gaussian", "centroid", 80)
    assert (np.diff(tree.height) < 0).any()
    whole = pd.DataFrame(r("as.matrix(cophenetic(tree))", tree=tree))
    for h in tree.height[::3]:
        lower = cut(tree, h).lower
        code = "sapply(cut(as.dendrogram(tree), h)$lower, function(b) toString(labels(b)))"
        assert [", ".join(from_the_left(each)) for each in lower] == list(r(code, tree=tree, h=h))
        for branch in (pickle.loads(pickle.dumps(each)) for each in lower if each.n > 1):
            expected = whole.loc[branch.labels, branch.labels].to_numpy()
            assert_same_bits(cophenetic(branch), expected[np.triu_indices(branch.n, 1)])


def test_a_cut_pickles_and_crosses_to_r(r):
    parts = cut(hclust(dist(pd.Series([0, 1, 9], list("abc")))), 2)
    again = pickle.loads(pickle.dumps(parts))
    assert_identical(again, parts)
    assert again.upper.leaf_height.tolist() == [0, 1]
    assert r("labels(parts$lower[[1]])", parts=parts).tolist() == ["c"]
    assert list(map(from_the_left, r("parts", parts=parts)["lower"])) == [["c"], ["a", "b"]]
    with pytest.raises(ValueError, match="the one leaf 'c'"):
        plot(parts.lower[0])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", KINDS)
def test_prune_matches_dendextend(r, kind, method):
    rng = np.random.default_rng(0)
    labelled, plain = tree_of(kind, method, 20), hclust(dist(table(kind, 20, 2, 1)), method)
    for count in (1, 7, 18):
        numbers = rng.choice(20, count, replace=False)
        for tree, leaves in (labelled, labelled.labels[numbers]), (plain, numbers + 1.0):
            ours = prune(tree, leaves)
            expected = r("dendextend::prune(tree, leaves)", tree=tree, leaves=leaves)
            assert_same_tree(ours, expected)
            assert (list(ours.labels), ours.method) == (list(expected.labels), expected.method)


def test_prune_passes_over_labels_that_name_no_one_leaf():
    tree = hclust(dist(pd.Series([0, 1, 5, 9], ["ab", "b", "b", "c"])))
    assert list(prune(tree, "ab").labels) == ["b", "b", "c"]
    with pytest.warns(UserWarning, match="no leaf has are not pruned: 'z'"):
        assert list(prune(tree, {"z", "c"}).labels) == ["ab", "b", "b"]
    with pytest.warns(UserWarning, match="several leaves share are not pruned: 'b'"):
        assert prune(tree, ["b"]).n == 4


def test_bad_arguments():
    tree = hclust(dist([0, 1, 5]))
    with pytest.raises(ValueError, match="would leave 1"):
        prune(tree, [1, 2])
    with pytest.raises(ValueError, match="at least 0"):
        cut(tree, np.nan)
    with pytest.raises(TypeError, match="h must be a number"):
        cut(tree, [1, 2])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("where", [{"k": 5}, {"h": 1.0}, {"k": [2, 9, 40]}])
def test_cutree_from_the_left_matches_dendextend(r, kind, where):
    tree = tree_of(kind, "complete")
    ours = cutree(tree, **where, order_clusters_as_data=False)
    code = "dendextend::cutree(tree, k, h, order_clusters_as_data = FALSE)"
    expected = r(code, tree=tree, **{"k": None, "h": None} | where)
    assert_same_bits(ours, expected)
    assert list(ours.index) == list(expected.index)


def test_a_long_chain():
    tree = chain(100_000)
    parts = cut(tree, 60_000)
    assert [branch.n for branch in parts.lower] == [1] * 39_999 + [60_001]
    assert_same_tree(parts.lower[-1], chain(60_001))
    assert_same_bits(parts.upper.height, tree.height[60_000:])
    assert_same_tree(prune(tree, range(50_001, 100_001)), chain(50_000))
