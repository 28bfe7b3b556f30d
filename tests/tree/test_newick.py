import numpy as np
import pandas as pd
import pytest

from pyhclust import Hclust, dist, hclust

pytestmark = pytest.mark.r_package("ape")


def test_the_reported_case():
    tree = hclust(dist([0, 3, 10, 24]), "average")
    assert tree.to_newick() == "(4:9.833333333,(3:4.25,(1:1.5,2:1.5):2.75):5.583333333);"


@pytest.mark.parametrize("method", ["single", "average", "ward.D2", "centroid"])
@pytest.mark.parametrize("size", [1, 1e-7, 1e12])
@pytest.mark.parametrize("digits", [0, 3, 10, 17])
def test_the_text_is_apes(r, method, size, digits):
    values = np.random.default_rng(0).integers(0, 4, (30, 3)) * size
    tree = hclust(dist(pd.DataFrame(values, [f"no_{row}.é" for row in range(30)])), method)
    expected = r("ape::write.tree(ape::as.phylo(tree), digits = digits)", tree=tree, digits=digits)
    assert [tree.to_newick(digits)] == expected


def test_ape_reads_awkward_labels(r):
    labels = ["New York", "a,b", "(c)", "d:1", "e;", "[f]", '"g"', "", "São Paulo", "h\ti", "j\\"]
    tree = hclust(dist(pd.Series(np.arange(len(labels)) ** 2, labels)))
    tips = r("ape::read.tree(text = text)$tip.label", text=tree.to_newick()).tolist()
    assert tips == [f"'{label}'" for label in tree.labels[tree.leaves]]  # ape keeps the quotes.


def test_an_apostrophe_is_doubled():
    assert Hclust([[-1, -2]], [2], [1, 2], ["5'", "b"]).to_newick() == "('5''':1,b:1);"


def test_a_long_chain():
    n = 20_000
    merge = np.column_stack([-np.arange(2, n + 1), [-1, *range(1, n - 1)]])
    text = Hclust(merge, np.arange(1, n), np.arange(n, 0, -1)).to_newick(digits=0)
    assert text == "".join(f"({leaf}," for leaf in range(n, 1, -1)) + "1" + ")" * (n - 1) + ";"


@pytest.mark.parametrize(("digits", "error"), [(-1, ValueError), ("3", TypeError)])
def test_bad_digits(digits, error):
    with pytest.raises(error, match="digits must be"):
        hclust(dist([0, 1])).to_newick(digits)
