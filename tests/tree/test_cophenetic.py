import numpy as np
import pandas as pd
import pytest

from pyhclust import Hclust, cophenetic, dist, hclust, options, rev
from tests.cases import LINKAGES, table
from tests.exact import assert_same_bits


@pytest.mark.parametrize("method", LINKAGES)
@pytest.mark.parametrize(("kind", "n"), [("gaussian", 2), ("grid", 70), ("chain", 40)])
def test_matches_r(r, method, kind, n):
    tree = hclust(dist(table(kind, n, 2)), method)
    expected = r("cophenetic(tree)", tree=tree)
    assert_same_bits(cophenetic(tree), expected)
    assert_same_bits(cophenetic(rev(tree)), expected)


def test_threads_change_nothing(r):
    tree = hclust(dist(table("one_decimal", 700, 2)), "centroid")
    with options(threads=3):
        assert_same_bits(cophenetic(tree), r("cophenetic(tree)", tree=tree))


def test_a_tree_from_parts(r):
    tree = Hclust([[-3, -1], [-2, 1]], [-0.0, -1], [1, 2, 3], labels=list("abc"))
    assert_same_bits(cophenetic(tree), r("cophenetic(tree)", tree=tree))
    assert cophenetic(tree).labels.equals(pd.Index(list("abc")))


def test_refuses_what_cannot_fit():
    tree = hclust(dist(np.arange(100)))
    with options(memory=1000), pytest.raises(MemoryError, match="cophenetic"):
        cophenetic(tree)
