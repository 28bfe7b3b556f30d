import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from pyhclust import cutree, dist, hclust, plot, rect_hclust
from pyhclust.validation._session import RError
from tests.cases import table
from tests.pictures import recorded, shown_texts

DRAW_IN_R = "{ plot(tree); do.call(rect.hclust, c(list(tree), options)) }"


@pytest.fixture
def tree():
    return hclust(dist(pd.Series([1, 2, 50, 20, 22], list("abcde"))))


@pytest.mark.parametrize("method", ["complete", "centroid"])
@pytest.mark.parametrize(
    "options",
    [
        {"k": 2},
        {"k": 7.5, "border": [3, 4, 10]},
        {"k": 24},
        {"h": 2},  # The height of some merges.
        {"h": 100},
        {"k": 6, "which": [5, 2]},
        {"k": 6, "x": [0.5, 25, 12, 12.5]},
    ],
)
def test_boxes_and_members_are_rs(r, method, options):
    tree = hclust(dist(table("small_integers", 25, 2)), method)
    question = """list(result, lapply(named("C_rect"), function(call)
        list(unlist(call[c(2, 4, 5)]), rgb(t(col2rgb(call$border)), maxColorValue = 255))))"""
    members, boxes = recorded(r, DRAW_IN_R, question, tree=tree, options=options)
    ax = plot(tree)
    assert [each.tolist() for each in rect_hclust(tree, **options)] == [list(m) for m in members]
    for ours, ((left, right, top), (colour,)) in zip(ax.patches, boxes, strict=True):
        foot = ax.get_ylim()[0]
        assert ours.get_xy() == (left, foot)
        assert (ours.get_width(), ours.get_height()) == (right - left, top - foot)
        assert to_hex(ours.get_edgecolor()) == colour.lower()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "cut by k"),
        ({"k": 2, "h": 3}, "cut by k"),
        ({"k": 1}, "2 to 4 boxes"),
        ({"k": 5}, "2 to 4 boxes"),
        ({"h": 1}, "above the lowest merge, at 1"),
        ({"k": 2, "which": 3}, "only 1 to 2"),
        ({"k": 2, "which": 1, "x": 1}, "only one of them"),
        ({"k": 2, "x": 6}, "at most 5"),
        ({"k": 2, "border": "reddish"}, "border holds 'reddish'"),
    ],
)
def test_we_stop_where_r_stops(r, tree, options, message):
    with pytest.raises(RError):
        recorded(r, DRAW_IN_R, "NULL", tree=tree, options=options)
    plot(tree)
    with pytest.raises(ValueError, match=message):
        rect_hclust(tree, **options)


def test_members_keep_their_labels(tree):
    plot(tree)
    members = rect_hclust(tree, k=3, cluster=cutree(tree, k=3))
    assert [each.to_dict() for each in members] == [{"c": 3}, {"a": 1, "b": 2}, {"d": 4, "e": 5}]
    with pytest.raises(ValueError, match="holds 2 clusters, but the cut gives 3"):
        rect_hclust(tree, k=3, cluster=cutree(tree, k=2))


def test_boxes_go_where_the_tree_is(tree):
    plt.close("all")
    with pytest.raises(ValueError, match=r"call plot\(tree\) first"):
        rect_hclust(tree, k=2)
    _, (first, second) = plt.subplots(2)
    plot(tree, ax=first)
    plot(hclust(dist([1, 2, 4])), ax=second)
    rect_hclust(tree, k=2)
    assert (len(first.patches), len(second.patches)) == (2, 0)


def test_boxes_follow_a_horizontal_tree_when_it_is_resized(tree):
    ax = plot(tree, horiz=True)
    rect_hclust(tree, k=3, which=2, ax=ax)
    ax.figure.set_size_inches(3, 3)
    ax.figure.draw_without_rendering()
    corners = ax.patches[0].get_bbox().extents
    np.testing.assert_allclose(corners, [min(ax.get_xlim()), 1.66, 11.5, 3.33])


@pytest.mark.parametrize("horiz", [False, True])
@pytest.mark.parametrize("n", [8, 40])
def test_no_box_touches_a_label(n, horiz):
    tree = hclust(dist(table("gaussian", n, 2)))
    ax = plot(tree, [f"Alpha {at}" for at in range(n)], horiz=horiz, ann=False)
    rect_hclust(tree, k=5)
    labels = [box for text, box in shown_texts(ax.figure) if text.startswith("Alpha")]
    assert len(labels) == n
    for patch in ax.patches:
        edge, line = patch.get_window_extent(), ax.figure.dpi / 72 / 2
        for label in labels:
            is_inside = edge.padded(-line).count_contains(label.corners()) == 4
            assert is_inside or not edge.padded(line).overlaps(label)
