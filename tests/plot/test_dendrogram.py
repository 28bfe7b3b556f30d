import io
import re
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from pyhclust import Hclust, cutree, dist, hclust, plot
from tests.cases import table
from tests.pictures import assert_tidy, chain, shown_texts

FIVE = [1, 2, 50, 20, 22]
GOES_DOWN = [[0, 0], [10, 0], [5, 9], [40, 3]]

# R draws a tree in one opaque call, so its lines are read from a PDF. That has two decimals: the
# page is huge to make them count.
DRAW_IN_R = """
pdf(path, 1e4, 1e4, compress = FALSE)
plot(tree, hang = hang, labels = FALSE, axes = FALSE, ann = FALSE)
units <- cbind(grconvertX(0:1, "user", "device"), grconvertY(0:1, "user", "device"))
dev.off()
units
"""


def tree_of(n, method="complete", kind="one_decimal"):
    return hclust(dist(table(kind, n, 3)), method)


def links_of(ax):
    return np.array(ax.collections[0].get_segments())


def texts_of(ax):
    return [text.get_text() for text in ax.texts]


def assert_draws_as_r(r, folder, tree, hang):
    path = folder / "tree.pdf"
    origin, one = r(DRAW_IN_R, tree=tree, hang=hang, path=str(path))
    corners = re.findall(rb"^([-\d.]+) ([-\d.]+) [ml]$", path.read_bytes(), re.MULTILINE)
    ours = origin + links_of(plot(tree, labels=False, hang=hang)) * (one - origin)
    theirs = np.array(corners, float).reshape(-1, 4, 2)
    gaps = np.abs(ours[:, np.newaxis] - theirs).max(axis=(2, 3))  # R draws in another order.
    assert len(ours) == len(theirs)
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 0.0051


@pytest.mark.parametrize("hang", [0.1, 0, 0.6, -1])
@pytest.mark.parametrize(
    ("method", "kind"),
    [("complete", "gaussian"), ("single", "small_integers"), ("centroid", "one_decimal")],
)
def test_lines_are_where_r_draws_them(r, tmp_path, method, kind, hang):
    assert_draws_as_r(r, tmp_path, tree_of(40, method, kind), hang)


def test_an_order_that_crosses_the_branches_is_drawn_as_in_r(r, tmp_path):
    tree = tree_of(7)
    assert_draws_as_r(r, tmp_path, Hclust(tree.merge, tree.height, [1, 3, 5, 7, 2, 4, 6]), 0.1)


def test_leaves_hang_down_when_the_last_merge_is_below_the_first():
    links = links_of(plot(hclust(dist(GOES_DOWN[:3]), "centroid")))
    assert (links[:, 0, 1] < links[:, 1, 1]).all()


def test_labels_hang_from_their_leaves():
    ax = plot(hclust(dist(pd.Series(FIVE, list("abcde")))), hang=-1, ann=False)
    places = {text.get_text(): text.get_position() for text in ax.texts}
    assert places == {"c": (1, 0), "a": (2, 0), "b": (3, 0), "d": (4, 0), "e": (5, 0)}


@pytest.mark.parametrize(
    ("labels", "expected"),
    [(None, list("12345")), (False, []), (["a", None, "a", 4, "é"], ["a", "NA", "a", "4", "é"])],
)
def test_labels(labels, expected):
    assert texts_of(plot(hclust(dist(FIVE)), labels, ann=False)) == expected


def test_titles_and_switches():
    tree = hclust(dist(FIVE))
    ax = plot(tree, labels=False)
    assert (ax.get_title(), ax.get_ylabel()) == ("Cluster Dendrogram", "Height")
    assert texts_of(ax) == ['hclust (*, "complete")']
    ax = plot(tree, False, 0.1, True, False, True, True, "main", "sub", "x", "y")
    assert {text for text, _ in shown_texts(ax.figure)} == {"main", "sub", "x", "y"}
    assert all(spine.get_visible() for spine in ax.spines.values())


def test_the_height_axis_leaves_out_the_labels():
    ax = plot(hclust(dist(FIVE)), ["a long label"] * 5)
    assert ax.get_ylim()[0] < -10
    assert ax.get_yticks().min() == 0


def test_cex_fixes_the_size_of_labels():
    ax = plot(tree_of(300), cex=0.5, ann=False, ax=plt.subplots()[1])
    assert [text.get_fontsize() for text in ax.texts] == [5] * 300


def test_dollars_stay_text():
    text = r"$\nonsense_$"
    titles = {"main": text, "sub": text, "xlab": text, "ylab": text}
    ax = plot(hclust(dist(FIVE)), [text] * 5, classes=[f"_{text}"] * 5, **titles)
    with plt.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(svg := io.StringIO(), format="svg")
    assert svg.getvalue().count(f"{text}</text>") == 10


def test_a_coloured_plot_shows_the_numbers_of_cutree():
    ax = plot(hclust(dist(FIVE)), labels=False, ann=False, k=3)
    # The leaves are 3 1 2 4 5, and R's clusters 1 1 2 3 3.
    numbers = [(text.get_text(), text.get_position()[0]) for text in ax.texts]
    assert numbers == [("2", 1), ("1", 2.5), ("3", 4.5)]
    assert list(ax.lines[0].get_ydata()) == [11.5, 11.5]


@pytest.mark.parametrize("cut", [{"k": 1}, {"k": 6}, {"k": 30}, {"h": 2}, {"k": 3, "h": 0}])
def test_each_leaf_has_the_colour_of_its_cluster(cut):
    tree = tree_of(30)
    ax = plot(tree, labels=False, ann=False, hang=-1, **cut)
    painted = {}
    for lines in ax.collections[:2]:
        for line, colour in zip(lines.get_segments(), lines.get_colors(), strict=False):
            painted.update({x: to_hex(colour) for x, y in line if y == 0})
    number_of = {to_hex(text.get_color()): int(text.get_text()) for text in ax.texts}
    shown = [number_of[painted[position]] for position in range(1, 31)]
    assert shown == cutree(tree, **cut)[tree.leaves].tolist()


def test_heights_that_go_down_have_a_cut_line_only_where_one_exists():
    tree = hclust(dist(GOES_DOWN), "centroid")
    assert len(plot(tree, k=2).lines) == 1
    assert len(plot(tree, k=3).lines) == 0
    with pytest.raises(ValueError, match="Cut with k"):
        plot(tree, h=9)


def test_classes_colour_the_labels_as_the_legend_says():
    classes = ["b", "a", None, "b", "a"]
    ax = plot(hclust(dist(FIVE)), classes=classes, ann=False)
    legend = {text.get_text(): to_hex(text.get_color()) for text in ax.get_legend().get_texts()}
    assert list(legend) == ["a", "b"]
    assert legend["a"] != legend["b"]
    colours = [to_hex(text.get_color()) for text in ax.texts]
    assert colours == [legend.get(name, "#000000") for name in classes]


def test_horiz_swaps_the_axes():
    tree = tree_of(20)
    ax = plot(tree, horiz=True)
    np.testing.assert_array_equal(links_of(ax), links_of(plot(tree))[..., ::-1])
    assert ax.xaxis_inverted()
    assert ax.get_xlabel() == "Height"


@pytest.mark.parametrize("own_size", [None, (5, 3.5)])
@pytest.mark.parametrize(
    ("n", "options"),
    [
        (2, {}),
        (50, {"hang": -1, "k": 12, "xlab": "rows"}),
        (64, {"classes": np.arange(64) % 14, "k": 4, "main": "A long title. " * 8}),
        (30, {"labels": ["A label that goes on and on. " * 3] * 30}),
        (20, {"labels": ["Two\nlines"] * 20, "horiz": True, "k": 5, "classes": [*"ab"] * 10}),
        (5000, {"k": 9}),
    ],
)
def test_nothing_is_clipped_or_overlaps(n, options, own_size):
    ax = own_size and plt.subplots(figsize=own_size)[1]
    assert_tidy(plot(tree_of(n, "centroid") if n < 100 else chain(n), ax=ax, **options).figure)


def test_panels_keep_clear_of_each_other():
    figure, panels = plt.subplots(2, 2)
    for ax in panels.flat:
        assert plot(tree_of(20), ax=ax) is ax
    assert_tidy(figure)


def test_labels_are_fitted_again_when_the_figure_shrinks():
    ax = plot(tree_of(30), ["a fairly long label"] * 30)
    ax.figure.set_size_inches(4, 3)
    assert_tidy(ax.figure)


def test_saving_a_pdf_does_not_disturb_the_next_drawing():
    ax = plot(tree_of(150), ax=plt.subplots()[1])
    ax.figure.savefig(io.BytesIO(), format="pdf", bbox_inches="tight")
    assert_tidy(ax.figure)


def test_labels_fit_on_a_logarithmic_axis():
    ax = plot(tree_of(30), ["a fairly long label"] * 30, hang=0)
    ax.set_yscale("log")
    assert_tidy(ax.figure)


def test_limits_that_the_user_sets_are_kept():
    ax = plot(tree_of(30), ann=False, axes=False, ax=plt.subplots()[1])
    ax.set(xlim=(0.5, 10.5), ylim=(-2, 3))
    assert len(shown_texts(ax.figure)) == 10
    assert (ax.get_xlim(), ax.get_ylim()) == ((0.5, 10.5), (-2, 3))


def test_a_chain_of_100_000_leaves():
    ax = plot(chain(100_000), k=3)
    ax.figure.savefig(io.BytesIO())
    corners = np.vstack([path.vertices for path in ax.collections[0].get_paths()])
    assert np.isfinite(corners[:, 0]).sum() == 4 * 99_999


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": ["a", "b"]}, "2 labels for 5 observations"),
        ({"classes": "abcde"}, "one class for each of the 5"),
        ({"horiz": True, "circular": True}, "either horiz or circular"),
        ({"k": 0}, "between 1 and 5"),
        ({"k": [2, 3]}, "k must be a number"),
        ({"hang": np.nan}, "hang must be one finite number"),
        ({"cex": 0}, "cex must be positive"),
    ],
)
def test_bad_arguments_leave_no_figure(options, message):
    plt.close("all")
    with pytest.raises((TypeError, ValueError), match=message):
        plot(hclust(dist(FIVE)), **options)
    assert not plt.get_fignums()


def test_matplotlib_is_imported_on_use():
    code = "import sys; from pyhclust import *; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
