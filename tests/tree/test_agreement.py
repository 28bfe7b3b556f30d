import tracemalloc

import numpy as np
import pandas as pd
import pytest

from pyhclust import Hclust, cor_bakers_gamma, cor_cophenetic, dist, entanglement, hclust, rev
from tests.cases import table
from tests.exact import assert_same_bits
from tests.pictures import chain

pytestmark = pytest.mark.r_package("dendextend")

MEASURES = [cor_cophenetic, cor_bakers_gamma, entanglement]


def frame(kind, n, seed=0):
    return pd.DataFrame(table(kind, n, 3, seed), [f"s{i}" for i in range(n)])


def relabelled(tree, labels):
    return Hclust(tree.merge, tree.height, tree.order, labels)


@pytest.mark.parametrize("kind", ["gaussian", "small_integers", "one_decimal"])
@pytest.mark.parametrize("methods", [("single", "complete"), ("average", "centroid")])
def test_measures_match_dendextend(r, kind, methods):
    for n in (3, 24):
        a, b = (hclust(dist(frame(kind, n)), method) for method in methods)
        r("library(dendextend); a <- x; b <- y", x=a, y=b)
        for method in ("pearson", "spearman", "kendall"):
            expected = r("cor_cophenetic(a, b, method_coef = m)", m=method)
            assert_same_bits([cor_cophenetic(a, b, method)], expected)
        assert_same_bits([cor_bakers_gamma(a, b)], r("cor_bakers_gamma(a, b)"))
        for L in (1.5, 0, 1, 2, 0.3):
            assert_same_bits([entanglement(a, b, L)], r("entanglement(a, b, L = L)", L=L))


@pytest.mark.parametrize("kind", ["gaussian", "small_integers"])
def test_leaves_are_matched_by_label(r, kind):
    x = frame(kind, 25)
    a, b = hclust(dist(x)), hclust(dist(x.sample(frac=1, random_state=0)), "average")
    r("library(dendextend); a <- x; b <- y", x=a, y=b)
    aligned = "cor(cophenetic(a), as.dist(as.matrix(cophenetic(b))[a$labels, a$labels]))"
    assert_same_bits([cor_cophenetic(a, b)], r(aligned))
    assert_same_bits([cor_bakers_gamma(a, b)], r("cor_bakers_gamma(a, b)"))
    assert_same_bits([entanglement(a, b)], r("entanglement(a, b)"))
    by_number = r("entanglement(a, b, leaves_matching_method = 'order')")
    assert_same_bits([entanglement(a, b, leaves_matching_method="order")], by_number)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("start", [0, 1])
def test_row_numbers_in_another_order_match_a_tree_with_no_labels(measure, start):
    x = pd.DataFrame(table("gaussian", 30, 3), np.arange(30) + start)
    a, b = hclust(dist(x), "single"), hclust(dist(x.sample(frac=1, random_state=0)))
    assert measure(relabelled(a, None), b) == measure(a, b)
    assert measure(b, relabelled(a, None)) == measure(b, a)


def test_sums_that_round_in_80_bits(r):
    x = table("one_decimal", 3000, 2)
    a, b = hclust(dist(x), "average"), hclust(dist(x), "single")
    r("a <- x; b <- y; both <- function(...) cor(cophenetic(a), cophenetic(b), ...)", x=a, y=b)
    assert_same_bits([cor_cophenetic(a, b)], r("both()"))
    gamma = r("a$height <- b$height <- 2999:1 + 0; both(method = 'spearman')")
    assert_same_bits([cor_bakers_gamma(a, b)], gamma)


def test_pairs_are_not_stored():
    a = chain(4000)
    cor_cophenetic(chain(300), chain(300))
    tracemalloc.start()
    correlations = cor_cophenetic(a, rev(a)), cor_bakers_gamma(a, rev(a))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert min(correlations) > 1 - 1e-15
    assert peak < 4e6


def test_undefined_correlations():
    pair, flat = hclust(dist([0, 1])), hclust(dist([0, 1, 2]), "single")
    assert cor_bakers_gamma(pair, pair) == 1
    assert np.isnan(cor_cophenetic(pair, pair))
    with pytest.warns(RuntimeWarning, match="one height"):
        assert np.isnan(cor_cophenetic(flat, hclust(dist([0, 1, 5]))))


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(
    ("other", "message"),
    [
        (relabelled(chain(3), list("abz")), "only a has 'c' and only b has 'z'"),
        (relabelled(chain(2), list("ab")), "only a has 'c'. "),
        (relabelled(chain(3), list("bab")), "b has 'b' twice"),
        (chain(4), "a has 3 leaves, but b has 4"),
    ],
)
def test_trees_of_other_leaves_are_refused(measure, other, message):
    with pytest.raises(ValueError, match=message):
        measure(relabelled(chain(3), list("abc")), other)
