"""`pheatmap`'s trees, colours and numbers, against R's."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text

from pyhclust import colors, dist, hclust, pheatmap, read_csv, rev, set_seed
from pyhclust.validation import assert_identical, compare
from tests.cases import table
from tests.exact import assert_same_bits
from tests.pictures import chain
from tests.plot.cells import cell_colours, seen_at, texts_of

pytestmark = pytest.mark.r_package("pheatmap")

DATA = Path(__file__).parents[2] / "fixtures/data"
CARS, AIR = (read_csv(DATA / f"{name}.csv").astype(float) for name in ("mtcars", "airquality"))
KINDS = pd.DataFrame({"kind": list("bacbacbacba"), "mean": CARS.mean()}, CARS.columns)
FROM_R = """
    pdf(NULL); set.seed(1)
    p <- tryCatch(pheatmap::pheatmap(as.matrix(x), silent = TRUE, %s), finally = dev.off())
    grob <- function(name) p$gtable$grobs[match(name, p$gtable$layout$name)][[1]]
    hex <- function(fill) lapply(seq_len(nrow(fill)), function(i)
        unname(ifelse(is.na(fill[i, ]), "", rgb(t(col2rgb(fill[i, ])), maxColorValue = 255))))
    tree <- function(tree) if (inherits(tree, "hclust")) tree
    cells <- grob("matrix")$children
    list(row = tree(p$tree_row), col = tree(p$tree_col), fill = hex(cells[[1]]$gp$fill),
         numbers = if (length(cells) > 1) c(t(matrix(cells[[2]]$label, nrow(cells[[1]]$gp$fill)))),
         tracks = if (!is.null(grob("col_annotation"))) hex(grob("col_annotation")$gp$fill),
         row_names = as.character(grob("row_names")$label),
         col_names = as.character(grob("col_names")$label))
"""


def assert_as_in_r(r, x, in_r=None, **arguments):
    """The arguments cross to R as they are, unless `in_r` spells them."""
    passed = {name: value for name, value in arguments.items() if in_r is None}
    spelled = in_r or ", ".join(f"{name} = {name}" for name in passed)
    expected = r(FROM_R % spelled, x=x, **passed)
    set_seed(1)
    ours = pheatmap(x, **arguments)
    for tree, theirs in (ours.tree_row, expected["row"]), (ours.tree_col, expected["col"]):
        assert_identical(tree, theirs)
    cells = cell_colours(ours.ax)
    is_cell = cells.astype(bool)
    cells = cells[is_cell.any(axis=1)][:, is_cell.any(axis=0)]
    assert cells.tolist() == list(map(list, expected["fill"]))
    assert ours.ax.yaxis_inverted()
    assert texts_of(ours.ax.xaxis) == list(expected["col_names"])
    assert texts_of(ours.ax.yaxis) == list(expected["row_names"])
    numbers = [] if expected["numbers"] is None else list(filter(None, expected["numbers"]))
    assert [text.get_text() for text in ours.ax.texts] == numbers
    return ours, expected


@pytest.mark.parametrize("scale", ["none", "row", "column"])
@pytest.mark.parametrize("x", [CARS, AIR[:60]], ids=["mtcars", "airquality"])
def test_real_tables(r, x, scale):
    assert_as_in_r(r, x, scale=scale, labels_row=[f"r{row}" for row in range(len(x))])


@pytest.mark.parametrize(
    "kind", ["binary", "small_integers", "one_decimal", "grid_of_tenths", "duplicates", "near_ties"]
)
@pytest.mark.parametrize(
    ("shape", "scale", "method"),
    [((30, 40), "column", "complete"), ((30, 6), "none", "average")],
)
def test_ties(r, kind, shape, scale, method):
    x = table(kind, *shape)
    assert_as_in_r(r, x[:, np.ptp(x, axis=0) > 0], scale=scale, clustering_method=method)


@pytest.mark.parametrize(
    "arguments",
    [
        {
            "clustering_distance_rows": "correlation",
            "clustering_distance_cols": "correlation",
            "scale": "row",
        },
        {"clustering_distance_rows": "manhattan", "clustering_distance_cols": "canberra"},
        {
            "clustering_distance_rows": dist(CARS, "maximum"),
            "cluster_cols": hclust(dist(CARS.T), "single"),
        },
        {"cluster_rows": False, "gaps_row": [3, 10], "cutree_cols": 3, "show_rownames": False},
        {"kmeans_k": 4, "scale": "column", "display_numbers": True},
        {
            "kmeans_k": 3,
            "labels_row": list("abc"),
            "display_numbers": True,
            "number_format": "%.1e",
        },
        {"color": ["navy", "green", "firebrick3"], "breaks": [1, 4, 6, 21]},
        {"color": ["navy", "green", "firebrick3"], "breaks": [6, 4]},
        {"color": ["navy", "green"], "breaks": [0, 1, 4, 6, 21, 100], "na_col": "purple"},
        {"color": ["navy", "green", "grey"], "breaks": [-np.inf, 3, 8, np.inf]},
        {"labels_col": list("abcdefghijk"), "show_rownames": False},
    ],
    ids=lambda arguments: "-".join(arguments),
)
def test_arguments_mean_what_they_do_in_r(r, arguments):
    assert_as_in_r(r, CARS, **arguments)


def test_missing_constant_and_infinite_cells(r):
    x = table("one_decimal", 6, 4)
    x[1, 2] = np.nan
    assert_as_in_r(r, x, display_numbers=True)
    x[4] = 3
    assert_as_in_r(r, x, scale="row", cluster_rows=False, na_col="black")
    x[0, :2] = np.inf, -np.inf
    assert_as_in_r(
        r,
        x,
        breaks=np.linspace(-1, 1, 101),
        display_numbers=True,
        cluster_rows=False,
        cluster_cols=False,
    )
    assert_as_in_r(r, x[4:5] * [1, 2, 3, 9], cluster_rows=False)


def test_given_texts_move_with_the_cells(r):
    x = table("gaussian", 7, 5)
    stars = np.where(x > 0.5, "*", np.where(x < -1, "low", ""))
    assert_as_in_r(
        r,
        x,
        "display_numbers = ifelse(x > .5, '*', ifelse(x < -1, 'low', ''))",
        display_numbers=stars,
    )


def test_a_table_of_number_colours_goes_by_drawn_position():
    inks = np.array([["red", "green"], ["blue", "grey"], ["white", "black"]])
    shown = pheatmap([[1, 2], [9, 7], [2, 2]], display_numbers=True, number_color=inks)
    assert [to_hex(text.get_color()) for text in shown.ax.texts][:4] == [
        "#ff0000",
        "#00ff00",
        "#0000ff",
        "#bebebe",
    ]


def test_a_callback_gets_the_tree_and_the_table(r):
    def turn(tree, mat):
        return rev(tree) if mat.index[0] == "mpg" else tree

    in_r = """clustering_callback = function(tree, mat) { if (rownames(mat)[1] == "mpg") {
        tree$merge <- tree$merge[, 2:1]; tree$order <- rev(tree$order) }; tree }"""
    assert_as_in_r(r, CARS, in_r, clustering_callback=turn)


def test_the_result_compares_with_rs(r):
    code = "pdf(NULL); p <- pheatmap::pheatmap(x, cluster_cols = FALSE); dev.off(); p[1:3]"
    expected = r(code, x=CARS)
    assert_identical(pheatmap(CARS, cluster_cols=False), expected)
    assert compare(pheatmap(CARS), expected).path == ("tree_col",)
    assert compare(pheatmap(CARS, cluster_rows=False), expected).path == ("tree_row",)


def test_breaks_are_rs(r):
    largest = "max(abs(apply(x, 1, \\(v) (v - mean(v)) / sd(v))))"
    expected = r(f"seq(-{largest}, {largest}, length.out = 101)", x=CARS)
    assert_same_bits(pheatmap(CARS, scale="row").breaks, expected)


def test_the_pixels_are_rs_colours_with_gaps_between_the_clusters(r):
    ours, expected = assert_as_in_r(r, CARS, scale="column", cutree_rows=4, cutree_cols=2)
    ys = ours.ax.get_yticks()
    assert seen_at(ours.ax, ours.ax.get_xticks(), ys).tolist() == list(map(list, expected["fill"]))
    changes = r("diff(cutree(tree, 4)[tree$order]) != 0", tree=expected["row"])
    assert (np.diff(ys) > 1.01).tolist() == list(changes)
    after = np.flatnonzero(changes)
    assert set(seen_at(ours.ax, [1], (ys[after] + ys[after + 1]) / 2).flat) == {"#FFFFFF"}
    (leaves,) = (ax for ax in ours.figure.axes if ax.xaxis_inverted())
    ends = np.vstack([path.vertices for lines in leaves.collections for path in lines.get_paths()])
    assert sorted(ends[ends[:, 0] == 0, 1]) == pytest.approx(ys)


def test_annotations_are_matched_by_label_and_coloured_as_in_r(r):
    given = KINDS[::-1].drop(index="hp")
    in_r = f"""annotation_col = data.frame(kind = c{tuple(given["kind"])},
        row.names = c{tuple(given.index)},
        mean = colMeans(x)[c{tuple(given.index)}]),
        annotation_colors = list(kind = c(a = "green", b = "grey", c = "purple"))"""
    chosen = {"kind": {"c": "purple", "b": "grey", "a": "green"}}
    ours, expected = assert_as_in_r(r, CARS, in_r, annotation_col=given, annotation_colors=chosen)
    (tracks,) = (ax for ax in ours.figure.axes if "kind" in texts_of(ax.yaxis))
    assert texts_of(tracks.yaxis) == ["kind", "mean"]
    assert cell_colours(tracks)[::2].T.tolist() == [
        [code or None for code in row] for row in expected["tracks"]
    ]


def test_a_track_on_both_sides_has_one_legend():
    x = CARS.corr()
    shown = pheatmap(
        x,
        cluster_rows=False,
        cluster_cols=False,
        annotation_row=KINDS[:2],
        annotation_col=KINDS[["kind"]],
        annotation_names_row=False,
        annotation_names_col=False,
    )
    _, above, beside, _ = shown.figure.axes
    assert cell_colours(beside)[:3, 0].tolist() == [*cell_colours(above)[0, :2], None]
    (legends,) = (artist for artist in shown.figure.artists if artist.findobj(Text))
    assert [text.get_text() for text in legends.findobj(Text)][:5] == ["kind", *"abc", "mean"]


def test_the_key_takes_the_users_ticks():
    key = pheatmap(
        CARS, legend_breaks=[-9, 0, 400], legend_labels=["out", "$0", "high"]
    ).figure.axes[-1]
    assert (key.get_yticks().tolist(), texts_of(key.yaxis)) == ([0, 400], ["$0", "high"])
    assert len(pheatmap(CARS, legend=False, treeheight_row=0, treeheight_col=0).figure.axes) == 1


@pytest.mark.parametrize(
    ("x", "arguments", "message"),
    [
        (np.ones((3, 3)), {}, "range from 1 to 1"),
        (np.full((3, 3), np.nan), {}, "every cell is missing"),
        (CARS.replace(21.0, np.inf), {}, "range from 0 to inf"),
        (CARS[:1], {}, "cluster_rows=False"),
        (CARS.assign(vs=1.0), {"scale": "column"}, "column 'vs' has no euclidean distance"),
        (AIR, {"clustering_distance_rows": "correlation"}, "has no correlation distance"),
        (CARS, {"clustering_distance_rows": "pearson"}, "must be one of 'correlation'"),
        (CARS, {"breaks": [0, 1, 1, 2]}, "holds 1 twice"),
        (CARS, {"breaks": 3}, "at least 2"),
        (CARS, {"cutree_rows": 33}, "cutree_rows must be from 1 to 32"),
        (
            CARS,
            {"cluster_cols": False, "gaps_col": 12},
            "gaps_col must hold whole numbers from 0 to 11",
        ),
        (CARS, {"color": ["red", "reddish"]}, "color holds 'reddish'"),
        (CARS, {"display_numbers": np.ones((2, 2))}, "must have the shape of mat"),
        (CARS, {"legend_breaks": [1, 2], "legend_labels": ["a"]}, "1 legend_labels for 2"),
        (CARS, {"annotation_row": KINDS}, "'mpg'.*'Mazda RX4'|'Mazda RX4'.*'mpg'"),
    ],
)
def test_what_r_refuses_is_refused(r, x, arguments, message):
    spelled = ", ".join(f"{name} = {name}" for name in arguments)
    assert r(
        f"inherits(try(suppressWarnings({{ {FROM_R % spelled} }}), TRUE), 'try-error')",
        x=x,
        **arguments,
    ).all()
    with pytest.raises(ValueError, match=message):
        pheatmap(x, **arguments)
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"clustering_method": "nearest"}, ValueError, "clustering_method must be one of"),
        ({"fontface": "bold"}, ValueError, "lacks R's fontface"),
        ({"cluster_row": False}, TypeError, "Did you mean cluster_rows"),
        ({"cluster_rows": chain(5)}, ValueError, "has 5 leaves, not 32"),
        ({"cluster_rows": "no"}, TypeError, "True, False or an Hclust"),
        (
            {"clustering_distance_rows": dist(CARS[::-1])},
            ValueError,
            "same labels in another order",
        ),
        ({"display_numbers": CARS[::-1]}, ValueError, "same labels in another order"),
        (
            {"display_numbers": True, "number_format": "{:.1f}"},
            ValueError,
            "number_format must be like",
        ),
        ({"color": colors.bluered}, TypeError, "call the palette"),
        ({"cellheight": 1e4}, ValueError, "the limit is 600"),
        ({"fontsize_row": 0}, ValueError, "fontsize_row must be positive"),
        ({"width": 3, "figsize": (3, 3)}, ValueError, "give either"),
        ({"filename": "map.doc"}, ValueError, "filename must end in"),
    ],
)
def test_other_bad_arguments_leave_no_figure(arguments, error, message):
    with pytest.raises(error, match=message):
        pheatmap(CARS, **arguments)
    assert not plt.get_fignums()


def test_too_many_numbers_are_refused():
    with pytest.raises(ValueError, match="the limit is 20,000"):
        pheatmap(table("gaussian", 300, 70), display_numbers=True)
