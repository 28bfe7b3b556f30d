import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from pyhclust import Hclust, dist, hclust, prune, rev, tanglegram
from tests.cases import table
from tests.pictures import assert_tidy, chain, recorded

pytestmark = pytest.mark.r_package("dendextend")


def two_trees(n, kind="gaussian", label="s"):
    x = pd.DataFrame(table(kind, n, 2), [f"{label}{at}" for at in range(n)])
    return hclust(dist(x), "average"), hclust(dist(x.sample(frac=1, random_state=0)))


def labels_of(ax):
    """By position."""
    return {text.get_position()[1]: text.get_text() for text in ax.texts}


def connections(figure):
    """For each line from the bottom up: the labels at its ends, and its colour."""
    left, lines, right = labels_of(figure.axes[0]), figure.axes[1], labels_of(figure.axes[2])
    drawn = zip(lines.collections[0].get_segments(), lines.collections[0].get_colors(), strict=True)
    drawn = sorted(drawn, key=lambda each: each[0][0, 1])
    return [(left[ends[0, 1]], right[ends[1, 1]], to_hex(colour)) for ends, colour in drawn]


@pytest.mark.parametrize("kind", ["gaussian", "small_integers"])
def test_lines_and_dashes_are_dendextends(r, kind):
    a, b = two_trees(24, kind)
    figure = tanglegram(a, b)
    starts, ends, colours = zip(*connections(figure), strict=True)
    r("library(dendextend); a <- as.dendrogram(x); b <- as.dendrogram(y)", x=a, y=b)
    assert list(starts) == list(ends) == list(r("labels(a)"))
    assert [label for _, label in sorted(labels_of(figure.axes[2]).items())] == list(r("labels(b)"))

    subtrees = r("common_subtrees_clusters(a, b)")
    assert [colour == "#bebebe" for colour in colours] == list(subtrees == 0)
    assert list(pd.factorize(np.array(colours))[0]) == list(pd.factorize(subtrees)[0])
    for ax, trees in (figure.axes[0], "a, b"), (figure.axes[2], "b, a"):
        dashed = [each for each in ax.collections if each.get_linestyle()[0][1] is not None]
        feet = sorted(edge[0, 0] for each in dashed for edge in each.get_segments())
        code = f"sort(get_nodes_attr({trees[0]}, 'height')[distinct_edges({trees})])"
        assert feet == list(r(code))


def test_own_colours_run_from_the_bottom_or_go_by_label():
    a, b = two_trees(3)
    drawn = connections(tanglegram(a, b, color_lines=["red", "green", "blue"]))
    assert [colour for *_, colour in drawn] == ["#ff0000", "#00ff00", "#0000ff"]
    drawn = connections(tanglegram(a, b, color_lines={"s1": "red"}))
    assert sorted(drawn)[:2] == [("s0", "s0", "#bebebe"), ("s1", "s1", "#ff0000")]
    with pytest.warns(UserWarning, match="recycled"):
        tanglegram(a, b, color_lines=[1, 2])


def test_leaves_that_one_tree_lacks():
    (a, _), (_, b) = two_trees(6), two_trees(8)
    with pytest.warns(UserWarning, match="left out: 2, such as 's[67]'"):
        assert len(connections(tanglegram(a, b))) == 6
    plt.close("all")
    with pytest.raises(ValueError, match="only b has"):
        tanglegram(a, b, intersecting=False)
    with pytest.raises(ValueError, match="like 's0', and those of b like 'S"):
        tanglegram(a, two_trees(6, label="S")[1])
    assert not plt.get_fignums()


def test_a_tree_with_no_labels_beside_a_part_of_it():
    tree = hclust(dist([0, 1, 20, 5, 22]))
    with pytest.warns(UserWarning, match="left out: 1, such as '2'"):
        drawn = connections(tanglegram(tree, prune(tree, 2)))
    assert sorted(ends[:2] for ends in drawn) == [(each, each) for each in "1345"]


@pytest.mark.parametrize("figsize", [None, (6, 4)])
@pytest.mark.parametrize("n", [2, 5, 60, 20_000])
def test_nothing_is_clipped_or_overlaps(n, figsize):
    trees = two_trees(n, label="A label that goes on and on ") if n < 100 else (chain(n),) * 2
    titles = dict.fromkeys(["main", "main_left", "main_right", "sub"], "A long title. " * 4)
    assert_tidy(tanglegram(trees[0], rev(trees[1]), figsize=figsize, k_labels=2, **titles))


def test_dollars_stay_text():
    tree = Hclust([[-1, -2]], [0], [1, 2], ["$a^$", "b"])
    tanglegram(tree, tree, main="$a^$").savefig(svg := io.StringIO(), format="svg")
    assert svg.getvalue().count(">$a^$</text>") == 3


def test_own_colours_meet_the_labels_that_they_do_in_r(r):
    a, b = two_trees(6)
    col = ["#ff0000", "#00ff00", "#0000ff", "#ffff00", "#00ffff", "#ff00ff"]
    drawing = "dendextend::tanglegram(as.dendrogram(a), as.dendrogram(b), color_lines = col)"
    question = """lines <- named("C_arrows")
        unname(sapply(lines, \\(line) line$col))[order(sapply(lines, `[[`, 3))]"""
    expected = recorded(r, drawing, question, a=a, b=b, col=col)
    assert [colour for *_, colour in connections(tanglegram(a, b, color_lines=col))] == list(
        expected
    )
