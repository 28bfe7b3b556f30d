"""Labelled input in another order is matched by label, or refused with advice that works."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import pyhclust as ph
from tests.exact import assert_same_bits

X = ph.read_csv("fixtures/data/usarrests.csv", row_names=1)


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def boxes(tree, cluster):
    ph.plot(tree)
    return np.concatenate(ph.rect_hclust(tree, 3, cluster=cluster))


def texts(ax):
    return sorted((text.get_position(), text.get_text()) for text in ax.texts)


def colours(ax):
    return sorted((text.get_text(), str(text.get_color())) for text in ax.texts)


# For each argument that R takes by position: its name, and a call that gives it `v`.
BY_POSITION = {
    "clusters": lambda x, d, tree, v: ph.silhouette(v, d).to_numpy(),
    "members": lambda x, d, tree, v: ph.hclust(d, "average", v).height,
    "wts": lambda x, d, tree, v: ph.reorder(tree, v).order,
    "cluster": lambda x, d, tree, v: boxes(tree, v),
    "labels": lambda x, d, tree, v: texts(ph.plot(tree, v)),
    "y": lambda x, d, tree, v: np.asarray(ph.cor(x, v)),
    "Rowv": lambda x, d, tree, v: ph.heatmap(x, v).row_ind,
    "labRow": lambda x, d, tree, v: str(ph.heatmap(x, labRow=v).ax.get_yticklabels()),
    "RowSideColors": lambda x, d, tree, v: ph.heatmap(x, RowSideColors=v).row_ind,
}


@pytest.mark.parametrize("x", [X, X.reset_index(drop=True)], ids=["named", "numbered"])
@pytest.mark.parametrize("name", BY_POSITION)
def test_another_order_is_refused_and_the_advice_works(name, x):
    d = ph.dist(x)
    tree = ph.hclust(d)
    given = pd.Series(ph.cutree(tree, 3), x.index)
    moved = given.sort_values()

    def call(v):
        return BY_POSITION[name](x, d, tree, v)

    with pytest.raises(ValueError, match="same labels in another order") as error:
        call(moved)
    names = {name: moved, "x": x, "d": d, "tree": tree}
    advice = re.findall(r"pass (\S+?)\.?(?: |$)", str(error.value))
    by_label, by_position = (eval(code, names) for code in advice)
    np.testing.assert_equal(call(by_label), call(given))
    np.testing.assert_equal(call(by_position), call(moved.tolist()))


def test_silhouette_by_position_is_rs(r):
    d = ph.dist(X)
    moved = ph.cutree(ph.hclust(d), 3).sort_values().to_numpy()
    expected = r("unname(cluster::silhouette(g, d)[, 3])", g=moved, d=d)
    assert_same_bits(ph.silhouette(moved, d)["sil_width"], expected)


@pytest.mark.parametrize(
    "call",
    [
        lambda: ph.dist(X) + ph.dist(X[::-1]),
        lambda: ph.cor(ph.dist(X), ph.dist(X[::-1])),
        lambda: ph.table(X["Murder"], X["Rape"][::-1]),
        lambda: ph.table(X["Murder"], rape=X["Rape"][::-1]),
        lambda: ph.kmeans(X, X.iloc[:3, ::-1]),
        lambda: ph.sample(X["Murder"], prob=X["Rape"][::-1]),
        lambda: ph.as_dist(ph.as_matrix(ph.dist(X))[::-1]),
        lambda: ph.heatmap(X, ph.hclust(ph.dist(X[::-1]))),
        lambda: ph.heatmap(X, labCol=X.mean()[::-1]),
    ],
)
def test_other_pairs_of_labelled_arguments(call):
    with pytest.raises(ValueError, match=r"same labels in another order.*by label.*by position"):
        call()


def test_the_advice_for_two_dists_works(r):
    names = {"d1": ph.dist(X), "d2": ph.dist(X[::-1]), "np": np, **vars(ph)}
    names |= {"as_dist": ph.as_dist, "as_matrix": ph.as_matrix}
    with pytest.raises(ValueError, match="another order") as error:
        names["d1"] + names["d2"]
    advice = re.search(r"label, pass (.*)\. To.* pass (.*)", str(error.value)).groups()
    by_label, by_position = (names["d1"] + eval(code, names) for code in advice)
    assert_same_bits(by_label, r("x <- USArrests; c(dist(x) + dist(x))"))
    assert_same_bits(by_position, r("x <- USArrests; c(dist(x) + dist(x[50:1, ]))"))


def test_other_labels_go_by_position():
    d = ph.dist(X)
    clusters = ph.cutree(ph.hclust(d), 3)
    expected = ph.silhouette(clusters, d)
    assert ph.silhouette(clusters.reset_index(drop=True), d).equals(expected)
    assert ph.silhouette(clusters.rename(str.upper), d).equals(expected)


@pytest.mark.parametrize("x", [X, X.reset_index(drop=True)], ids=["named", "numbered"])
@pytest.mark.parametrize("form", [pd.Series.sort_values, pd.Series.to_dict, pd.Series.copy])
def test_classes_are_matched_by_label(x, form):
    classes = (x["Murder"] > 8).map({True: "high", False: "low"})
    some = x.sample(30, random_state=1)
    tree = ph.hclust(ph.dist(some))
    expected = colours(ph.plot(tree, classes=classes[some.index].tolist()))
    assert len({colour for _, colour in expected} - {"black"}) == 2
    assert colours(ph.plot(tree, classes=form(classes))) == expected


def test_classes_that_do_not_match():
    tree, classes = ph.hclust(ph.dist(X)), X["Murder"] > 8
    with pytest.raises(ValueError, match=r"such as 'ALABAMA', is among .* such as 'Alabama'"):
        ph.plot(tree, classes=classes.rename(str.upper))
    with pytest.raises(ValueError, match="no value for 'Alabama'"):
        ph.plot(tree, classes=classes.rename({"Alabama": "AL"}))
    with pytest.raises(ValueError, match="'Alabama' twice"):
        ph.plot(tree, classes=pd.concat([classes, classes[:1]]))


def test_heatmap_leaves_a_tree_alone_for_false(r):
    drawn = ph.heatmap(X, False, False, reorderfun=lambda tree, _: ph.rev(tree))
    code = """pdf(NULL)
        drawn <- heatmap(as.matrix(USArrests), FALSE, FALSE, reorderfun = function(d, w) rev(d))
        dev.off()
        c(drawn$rowInd, drawn$colInd)"""
    assert_same_bits([*drawn.row_ind, *drawn.col_ind], r(code))


def test_empty_text_gives_no_labels():
    assert not any(label.get_text() for label in ph.heatmap(X, labRow="").ax.get_yticklabels())
