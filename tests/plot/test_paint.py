"""The user's colours, colour bars and the circular layout."""

import io
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection, QuadMesh
from matplotlib.colors import to_hex, to_rgb

from pyhclust import cut, cutree, dist, hclust, plot
from pyhclust._plot.canvas.lines import draw_links
from tests.cases import table
from tests.pictures import assert_tidy, chain, shown_texts

FIVE = hclust(dist(pd.Series([1, 2, 50, 20, 22], list("abcde"))))  # From the left: c a b d e.
LAYOUTS = [{}, {"horiz": True}, {"circular": True}]


def leaf_colours(ax):
    """From the left, for `hang=-1`."""
    painted = {}
    for lines in ax.collections[:2]:
        for line, colour in zip(lines.get_segments(), lines.get_colors(), strict=True):
            painted.update({x: to_hex(colour) for x, y in line if y == 0})
    return [painted[x] for x in sorted(painted)]


def label_colours(ax):
    return {text.get_text(): to_hex(text.get_color()) for text in ax.texts}


def annotations(n):
    rows = np.arange(n)
    return {
        "a long name for a bar": np.where(rows % 7, rows * 1234.5, np.nan),
        "$levels^": [f"$level_ {row % 30}" if row else None for row in rows],
        "module": np.array(["grey", "turquoise", "blue"])[rows % 3],
    }


def test_clusters_take_colours_from_the_left_as_in_dendextend(r):
    tree, col = hclust(dist(table("gaussian", 30, 2))), ["green", "firebrick3", "grey", "purple"]
    code = """d <- dendextend::color_branches(as.dendrogram(tree), k = 4, col = col)
        rgb(t(col2rgb(dendextend::get_leaves_branches_col(d))), maxColorValue = 255)"""
    ax = plot(tree, hang=-1, k=4, branch_colors=col, label_colors="branches", ann=False)
    expected = [colour.lower() for colour in r(code, tree=tree, col=col)]
    assert leaf_colours(ax) == expected
    assert [to_hex(ax.texts[leaf].get_color()) for leaf in tree.leaves] == expected


def test_a_dict_names_the_clusters_of_cutree():
    ax = plot(FIVE, hang=-1, k=3, branch_colors={1: "red", 2: "blue", 3: 1})
    assert leaf_colours(ax) == ["#0000ff", "#ff0000", "#ff0000", "#000000", "#000000"]


def test_a_branch_takes_the_colour_that_its_leaves_share():
    given = {"e": "blue", "b": "red", "a": "red", "d": "green"}
    ax = plot(FIVE, hang=-1, branch_colors=given, label_colors={"b": "green"}, ann=False)
    assert leaf_colours(ax) == ["#000000", "#ff0000", "#ff0000", "#00ff00", "#0000ff"]
    assert [*map(to_hex, ax.collections[0].get_colors())] == ["#ff0000"] + ["#000000"] * 3
    assert label_colours(ax) == dict.fromkeys("acde", "#000000") | {"b": "#00ff00"}


def test_a_tree_with_no_labels_is_matched_by_those_that_are_shown():
    tree, given = hclust(dist([1, 2, 50])), pd.Series(["red", "blue", "green"], list("cab"))
    ax = plot(tree, list("abc"), label_colors=given, ann=False)
    assert label_colours(ax) == {"a": "#0000ff", "b": "#00ff00", "c": "#ff0000"}
    with pytest.raises(ValueError, match=r"given by label, but tree\.labels is None"):
        plot(tree, bars=given.to_dict())


def test_classes_that_are_colour_names_are_drawn_in_them():
    ax = plot(FIVE, classes=["green", "grey", "green", None, "#123456"], ann=False)
    assert [*label_colours(ax).values()] == ["#00ff00", "#bebebe", "#00ff00", "#000000", "#123456"]
    ax = plot(FIVE, classes=["green"] * 4 + ["x"], class_colors={"green": 2, "x": 1}, ann=False)
    assert label_colours(ax)["a"] == "#df536b"


def test_whole_numbers_in_a_legend_have_no_decimals():
    legend = plot(FIVE, classes=[1, 2, np.nan, 2.5, 1]).get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["1", "2", "2.5"]


@pytest.mark.parametrize("k", [2, 4, 9])
@pytest.mark.parametrize("levels", [range(3), range(14), ["steelblue", "darkorange2", "red3"]])
def test_classes_can_be_told_from_the_cut(k, levels):
    tree = hclust(dist(table("gaussian", 42, 2)))
    ax = plot(tree, hang=-1, k=k, classes=np.resize(levels, 42))
    of_cut = set(leaf_colours(ax))
    of_classes = {to_hex(text.get_color()) for text in ax.get_legend().get_texts()}
    assert (len(of_cut), len(of_classes)) == (k, len(levels))
    for one, other in product(of_cut, of_classes):
        assert np.linalg.norm(np.subtract(to_rgb(one), to_rgb(other))) > 0.15


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_leaf_stands_over_its_cell_of_each_bar(layout):
    frame = pd.DataFrame(
        {"module": ["blue", None, "green", "red"], "cluster": [0, 1, 1, 2]}, list("edca")
    )
    ax = plot(FIVE, bars=frame, bar_colors={"cluster": {0: 1, 1: "cyan", 2: "yellow"}}, **layout)
    ax.figure.canvas.draw()
    image = np.asarray(ax.figure.canvas.buffer_rgba())[::-1]
    tips = {text.get_text(): text.get_position() for text in ax.texts}
    meshes = [each for each in ax.collections if isinstance(each, QuadMesh)]
    expected = ["ff0000 ffffff 00ff00 ffffff 0000ff", "ffff00 ffffff 00ffff 00ffff 000000"]
    for mesh, colours in zip(meshes, expected, strict=True):
        middle = mesh.get_coordinates()[:, 0].mean(axis=0)
        for label, colour in zip("abcde", colours.split(), strict=True):
            x, y = tips[label]
            point = (middle[0], y) if "horiz" in layout else (x, middle[1])
            if "circular" in layout:
                point = np.array([x, y]) / np.hypot(x, y) * np.hypot(*middle)
            column, row = mesh.get_transform().transform(point).astype(int)
            assert image[row, column, :3].tobytes().hex() == colour


def test_cluster_numbers_are_levels_and_zero_is_grey():
    ax = plot(FIVE, labels=False, bars={"module": cutree(FIVE, 3) - 1, "age": [7, 1, 9, 3, 3]})
    texts = [text for text, _ in shown_texts(ax.figure)]
    assert texts[texts.index("module", texts.index("age")) :][:7] == [
        *("module", "0", "1", "2"),
        *("age", "9", "1"),
    ]
    assert to_hex(ax.collections[0].get_facecolor()[1]) == "#bebebe"


@pytest.mark.parametrize("own_size", [None, (7, 5)])
@pytest.mark.parametrize("layout", LAYOUTS[:2])
@pytest.mark.parametrize("n", [5, 40, 20_000])
def test_nothing_is_clipped_or_overlaps(n, layout, own_size):
    tree = hclust(dist(table("gaussian", n, 2))) if n < 100 else chain(n)
    ax = own_size and plt.subplots(figsize=own_size)[1]
    labels = [f"A fairly long label, {at}" for at in range(n)]
    assert_tidy(plot(tree, labels, k=3, bars=annotations(n), xlab="x", ax=ax, **layout).figure)


@pytest.mark.parametrize("own_size", [None, (6, 5)])
@pytest.mark.parametrize("n", [2, 5, 120, 20_000])
def test_a_circle_is_tidy(n, own_size):
    tree = hclust(dist(table("gaussian", n, 2))) if n < 1000 else chain(n)
    ax = own_size and plt.subplots(figsize=own_size)[1]
    labels = [f"A fairly long label, {at}" for at in range(n)]
    options = {"k": min(n, 12), "bars": annotations(n), "classes": np.arange(n) % 2}
    ax = plot(tree, labels, circular=True, ax=ax, **options)
    assert len(ax.texts) > (n if n < 1000 else 0)
    assert_tidy(ax.figure)


def test_a_circle_has_each_merge_at_the_radius_of_its_height():
    ax = plot(FIVE, circular=True)
    links = next(each for each in ax.collections if isinstance(each, LineCollection))
    radii = [np.hypot(*line.T) for line in links.get_segments()]
    depths = np.array([radii[0].max() - each.min() for each in radii])
    np.testing.assert_allclose(depths / depths[-1], FIVE.height / 49)
    places = {text.get_text(): text.get_position() for text in ax.texts}
    assert sorted("abcde", key=lambda label: np.arctan2(*places[label]) % (2 * np.pi)) == [*"cabde"]


def test_the_leaves_of_an_upper_tree_end_at_their_branches():
    ax = plot(cut(FIVE, 3).upper, ann=False)
    assert [text.get_position() for text in ax.texts] == [(1, 0), (2, 1), (3, 2)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_text_stays_text(layout):
    figure = plot(FIVE, ["$a^"] * 5, bars=annotations(5), **layout).figure
    figure.savefig(svg := io.StringIO(), format="svg")
    for text, count in ("$a^", 5), ("$levels^", 2), ("$level_ 1", 1):
        assert svg.getvalue().count(f">{text}</text>") == count
    figure.savefig(pdf := io.BytesIO(), format="pdf")
    assert b"/Type3" not in pdf.getvalue()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"branch_colors": ["red"] * 2}, "2 colours for 5 observations"),
        ({"branch_colors": ["red"] * 5, "k": 2}, "5 colours for 2 clusters"),
        ({"label_colors": "reddish"}, "label_colors holds 'reddish'"),
        ({"label_colors": {"A": "red"}}, "such as 'A', is among tree.labels, such as 'a'"),
        ({"bars": pd.DataFrame({"x": [1, 2]}, ["A", "B"])}, "such as 'A'"),
        ({"bars": {"x": [1] * 5}, "bar_colors": {"X": 2}}, "names none of the bars"),
        ({"edgePar": {}}, "plot lacks R's edgePar"),
        ({"bar_colors": {}}, "bar_colors is given, but bars is not"),
        ({"classes": list("uuvvv"), "class_colors": {"u": 1}}, "no colour for the level 'v'"),
    ],
)
def test_bad_arguments_leave_no_figure(options, message):
    with pytest.raises(ValueError, match=message):
        plot(FIVE, **options)
    assert not plt.get_fignums()


def test_a_column_of_colours_is_not_taken_for_those_of_the_clusters():
    tree = hclust(dist([1, 2, 50, 20, 22]))
    with pytest.raises(ValueError, match=r"5 colours for 2 clusters.*leave out k"):
        plot(tree, k=2, branch_colors=pd.Series(["red", "red", "blue", "green", "green"]))
    with pytest.raises(TypeError, match="one column"):
        plot(tree, classes=pd.DataFrame({"kind": list("aabbb")}))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_classes_named_white_keep_their_labels(layout):
    ax = plot(FIVE, classes=["white", "ivory", "yellow", "blue", "blue"], **layout)
    expected = ["#000000", "#000000", "#ffff00", "#0000ff", "#0000ff"]
    assert [label_colours(ax)[label] for label in "abcde"] == expected
    names = ax.get_legend().get_texts() if ax.get_legend() else []
    assert "#ffffff" not in [to_hex(name.get_color()) for name in names]


def test_col_and_lwd_mean_what_they_do_in_r(r, tmp_path):
    code = """pdf(path, compress = FALSE)
        plot(tree, col = "blue", lwd = 3, axes = FALSE, ann = FALSE); invisible(dev.off())"""
    r(code, tree=FIVE, path=str(tmp_path / "tree.pdf"))
    in_r = (tmp_path / "tree.pdf").read_text("latin-1").splitlines()
    assert {"0.000 0.000 1.000 SCN", "0.000 0.000 1.000 scn", "2.25 w"} <= set(in_r)
    ax = plot(FIVE, hang=-1, col="blue", lwd=3, ann=False)
    assert {*leaf_colours(ax), *label_colours(ax).values()} == {"#0000ff"}
    assert list(ax.collections[0].get_linewidths()) == [2.25]
    ax = plot(FIVE, hang=-1, col="blue", label_colors={"a": "red"}, ann=False)
    assert list(label_colours(ax).values()) == ["#ff0000", *["#0000ff"] * 4]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_sizes_of_titles(layout):
    ax = plot(FIVE, xlab="x", cex_main=2.5, cex_lab=2, cex_axis=1.5, **layout)
    assert [ax.title.get_fontsize(), ax.xaxis.label.get_fontsize()] == [25, 20]
    ticks = ax.get_xticklabels() + ax.get_yticklabels()
    assert {tick.get_fontsize() for tick in ticks} == (set() if "circular" in layout else {15})
    assert_tidy(ax.figure)


def test_a_sample_sheet_with_its_names_in_a_column():
    sheet = pd.DataFrame({"id": list("edcba"), "kind": list("uuvvv")})
    with pytest.raises(ValueError, match=r"another order.*bars.set_index\('id'\)"):
        plot(FIVE, bars=sheet)
    plot(FIVE, bars=sheet.set_index("id"))
    plot(FIVE, bars=sheet[::-1].reset_index(drop=True))


def test_a_dict_of_labels_renames_them():
    ax = plot(FIVE, {"e": "last", "a": 1.0}, ann=False)
    assert [text.get_text() for text in ax.texts] == ["1", "b", "c", "d", "last"]
    with pytest.raises(ValueError, match="old ones as its keys, such as 'a'"):
        plot(FIVE, dict.fromkeys("ABCDE", "x"))
    with pytest.raises(ValueError, match="none to match"):
        plot(chain(2), {1: "x", 0: "y"})


@pytest.mark.parametrize("dpi", [65, 100, 300])
def test_a_link_on_the_edge_of_a_heat_maps_tree_is_whole(dpi):
    figure, ax = plt.subplots(dpi=dpi)
    draw_links(ax, np.array([[[1.0, 0], [1, 0], [2, 0], [2, 0]]]), 1)
    ax.set_axis_off()
    inks = []
    for low in 0, -1:
        ax.set(xlim=(0, 3), ylim=(low, 1))
        figure.canvas.draw()
        inks.append((255 - np.asarray(figure.canvas.buffer_rgba())[..., 0]).sum())
    assert inks[0] == pytest.approx(inks[1], rel=0.02)
