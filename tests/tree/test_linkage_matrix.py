import numpy as np
import pytest
import seaborn
from matplotlib import pyplot
from scipy.cluster import hierarchy

from pyhclust import Hclust, dist, hclust, reorder, rev
from tests.exact import assert_same_bits, assert_same_tree

METHODS = ["ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid"]
TIED = np.random.default_rng(0).integers(0, 4, (40, 3))
UNTIED = np.random.default_rng(0).normal(size=(40, 3))


def drawn(linkage):
    return hierarchy.dendrogram(linkage, no_plot=True)["leaves"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("reordered", [False, True])
def test_scipy_draws_rs_order_and_the_tree_comes_back(r, method, reordered):
    expected = r(
        """tree <- hclust(dist(x), method)
        if (reordered) tree$order <- order.dendrogram(reorder(as.dendrogram(tree), rowSums(x)))
        tree""",
        x=TIED,
        method=method,
        reordered=reordered,
    )
    linkage = expected.to_linkage()
    assert hierarchy.is_valid_linkage(linkage, throw=True)
    assert drawn(linkage) == list(expected.order - 1)
    back = Hclust.from_linkage(linkage)
    np.testing.assert_array_equal(np.sort(back.merge), np.sort(expected.merge))
    np.testing.assert_array_equal(back.order, expected.order)
    assert_same_bits(back.height, expected.height)


@pytest.mark.parametrize("turn", [lambda tree: tree, rev, lambda tree: reorder(tree, UNTIED[:, 0])])
def test_a_round_trip_changes_nothing(turn):
    tree = turn(hclust(dist(TIED), "median"))
    assert_same_tree(Hclust.from_linkage(tree.to_linkage()), vars(tree))


def test_seaborn_draws_rs_order(r):
    rows, columns = hclust(dist(TIED), "centroid"), hclust(dist(TIED.T))
    assert (np.diff(rows.height) < 0).any()
    grid = seaborn.clustermap(TIED, row_linkage=rows.to_linkage(), col_linkage=columns.to_linkage())
    pyplot.close(grid.figure)
    expected = r("list(hclust(dist(x), 'centroid')$order, hclust(dist(t(x)))$order)", x=TIED)
    assert grid.dendrogram_row.reordered_ind == list(expected[0] - 1)
    assert grid.dendrogram_col.reordered_ind == list(expected[1] - 1)


@pytest.mark.parametrize(
    ("theirs", "rs"),
    [("single", "single"), ("average", "average"), ("weighted", "mcquitty"), ("ward", "ward.D2")],
)
def test_scipys_tree_gets_rs_encoding(r, theirs, rs):
    linkage = hierarchy.linkage(UNTIED, theirs)
    tree = Hclust.from_linkage(linkage)
    np.testing.assert_array_equal(tree.merge, r("hclust(dist(x), m)$merge", x=UNTIED, m=rs))


def test_scipys_optimal_order_is_kept():
    linkage = hierarchy.linkage(UNTIED, optimal_ordering=True)
    tree = Hclust.from_linkage(linkage)
    assert list(tree.leaves) == drawn(linkage)
    assert_same_bits(tree.to_linkage(), linkage)


def test_from_linkage_takes_labels_and_copies():
    linkage = np.array([[0, 1, 5.0, 2]])
    tree = Hclust.from_linkage(linkage, labels=["a", "b"], method="single")
    linkage[0, 2] = 9
    assert (list(tree.labels), tree.method, list(tree.height)) == (["a", "b"], "single", [5])


def test_crossing_branches_are_refused():
    with pytest.raises(ValueError, match="branches cross"):
        Hclust([[-1, -2], [-3, 1]], [1, 2], [1, 3, 2]).to_linkage()


@pytest.mark.parametrize(
    ("linkage", "message"),
    [
        (np.empty((0, 4)), "4 columns"),
        ([[0, 1, 1]], "4 columns"),
        ([[0, 3, 1, 2], [2, 1, 2, 3]], r"Z\[0, 1\] is 3"),
        ([[-1, 1, 1, 2]], r"Z\[0, 0\] is -1"),
        ([[0.5, 1, 1, 2]], r"Z\[0, 0\] is 0.5"),
        ([[np.nan, 1, 1, 2]], r"Z\[0, 0\] is nan"),
        ([[0, 1, 1, 2], [1, 3, 2, 3]], "merges 1 more than once"),
        ([[0, 1, np.nan, 2]], "must be finite"),
        ([[0, 1, 1, 2], [2, 3, 2, 4]], "has 3 observations"),
    ],
)
def test_malformed_matrices_are_refused(linkage, message):
    with pytest.raises(ValueError, match=message):
        Hclust.from_linkage(linkage)
