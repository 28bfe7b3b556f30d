import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from pyhclust import as_dist, colors, dist, hclust, heatmap
from tests.cases import table
from tests.exact import assert_same_bits
from tests.pictures import assert_tidy, chain, recorded
from tests.plot.cells import cell_colours

SIX = [[9, 1, 4], [8, 3, 3], [1, 2, 0], [0, 4, 1], [30, 10, 22], [20, 25, 40]]


def assert_draws_as_r(r, x, r_arguments="", **arguments):
    """The same orders, and the same label at each place along the two sides."""
    question = """list(result$rowInd, result$colInd, lapply(named("C_axis")[1:2], function(call)
        as.character(call[[4]][order(call[[3]])])))"""
    rows, columns, labels = recorded(r, f"heatmap(x <- as.matrix(x), {r_arguments})", question, x=x)
    ours = heatmap(x, **arguments)
    np.testing.assert_array_equal(ours.row_ind, rows)
    np.testing.assert_array_equal(ours.col_ind, columns)
    upwards = ours.ax.get_yticklabels()[:: -1 if ours.ax.yaxis_inverted() else 1]
    shown = [[text.get_text() for text in side] for side in (ours.ax.get_xticklabels(), upwards)]
    assert shown == [side.tolist() for side in labels]


def test_a_heatmap_rotates_branches():
    assert hclust(dist(SIX)).order.tolist() == [1, 2, 3, 4, 5, 6]
    assert heatmap(SIX).row_ind.tolist() == [3, 4, 1, 2, 5, 6]


@pytest.mark.parametrize(
    "kind",
    ["binary", "small_integers", "one_decimal", "grid_of_tenths", "duplicates", "near_ties"],
)
@pytest.mark.parametrize("shape", [(40, 6), (9, 30)])
def test_orders_are_rs_on_ties(r, kind, shape):
    assert_draws_as_r(r, table(kind, *shape))


def test_means_have_rs_last_bit(r):
    """Each row holds the same numbers, so only the rounding of their sum can tell rows apart."""
    numbers = np.tile([0.1, 0.2, 0.3, 0.7, 1e-3, -1.3, 5.1], (30, 1))
    assert_draws_as_r(r, np.random.default_rng(1).permuted(numbers, axis=1))


@pytest.mark.parametrize("na_rm", [True, False])
def test_missing_values(r, na_rm):
    assert_draws_as_r(r, table("missing", 25, 5), f"na.rm = {str(na_rm).upper()}", na_rm=na_rm)


@pytest.mark.parametrize(
    ("r_arguments", "arguments"),
    [
        ("Rowv = NA", {"Rowv": np.nan}),
        ("Rowv = FALSE, Colv = TRUE", {"Rowv": False, "Colv": True}),
        ("Rowv = 12:1, Colv = NA", {"Rowv": np.arange(12, 0, -1), "Colv": pd.NA}),
        ("revC = TRUE, labRow = letters[1:12]", {"revC": True, "labRow": list("abcdefghijkl")}),
        ("Colv = 'Rowv'", {"Colv": "Rowv"}),
        ("symm = TRUE", {"symm": True}),
        ("symm = TRUE, Colv = NULL", {"symm": True, "Colv": None}),
        ("symm = TRUE, Rowv = NA", {"symm": True, "Rowv": np.nan}),
        ("distfun = as.dist", {"distfun": as_dist}),
        ("hclustfun = function(d) hclust(d, 'cen')", {"hclustfun": lambda d: hclust(d, "cen")}),
        ("reorderfun = function(d, w) d", {"reorderfun": lambda tree, weights: tree}),
    ],
)
def test_arguments_mean_what_they_do_in_r(r, r_arguments, arguments):
    x = pd.DataFrame(table("small_integers", 12, 12)).add_prefix("c").add_prefix("r", axis=0)
    assert_draws_as_r(r, x, r_arguments, **arguments)


def test_a_ready_tree_is_not_reordered(r):
    x = table("one_decimal", 15, 4)
    tree = hclust(dist(x), "average")
    assert_draws_as_r(r, x, "as.dendrogram(hclust(dist(x), 'average'))", Rowv=tree)


def assert_has_rs_colours(r, x, r_arguments, **arguments):
    question = """{ call <- named("C_image")[[1]]; as.vector(call[[5]][call[[4]] + 1]) }"""
    expected = recorded(r, f"heatmap(x, {r_arguments})", question, x=x, **arguments)
    assert cell_colours(heatmap(x, **arguments).ax).ravel().tolist() == list(expected)


@pytest.mark.parametrize("na_rm", [True, False])
@pytest.mark.parametrize("scale", ["row", "col", "none"])
def test_cells_have_rs_colours(r, scale, na_rm):
    x = table("gaussian", 14, 9)
    x[3, 4], x[5] = np.nan, 2
    assert_has_rs_colours(r, x, "scale = scale, na.rm = na_rm", scale=scale, na_rm=na_rm)


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"zlim": [2, 8]},
        {"zlim": [4, 4]},
        {"breaks": [1, 2, 2, 4, 11], "col": colors.rainbow(4)},
        {"breaks": [0, 3, 12], "zlim": [5, 6], "col": colors.rainbow(2)},
    ],
    ids=str,
)
def test_values_on_and_beyond_the_breaks(r, arguments):
    x = np.add.outer(np.arange(13.0), [0, 0, 1e-9, -1e-9, 1e-5, -1e-5]).clip(0, 12)
    passed = "".join(f", {name} = {name}" for name in arguments)
    assert_has_rs_colours(r, x, f"scale = scale{passed}", scale="none", **arguments)


@pytest.mark.parametrize("value", [0.0, -2.0])
def test_a_constant_table(r, value):
    assert_has_rs_colours(r, np.full((3, 2), value), "scale = scale", scale="none")


def test_breaks_out_of_order_are_sorted_with_a_warning():
    with pytest.warns(UserWarning, match="sorted"):
        shown = heatmap([[0, 1], [0, 1]], scale="none", breaks=[1, 0.5, 0], col=["red", "green"])
    assert cell_colours(shown.ax)[0].tolist() == ["#FF0000", "#00FF00"]


def test_a_colormap_keeps_its_colour_for_missing_cells():
    colormap = plt.get_cmap("gray").with_extremes(bad="red")
    shown = heatmap([[0, np.nan], [1, 1]], np.nan, np.nan, scale="none", col=colormap)
    assert cell_colours(shown.ax).tolist() == [["#000000", "#FF0000"], ["#FFFFFF", "#FFFFFF"]]


def test_side_bars_and_trees_line_up_with_the_cells():
    colours = ["#000001", "#000002", "#000003", "#000004", "#000005", "#000006"]
    result = heatmap(SIX, RowSideColors=colours, revC=True, col="viridis")
    cells, _, tree, bar, key = result.figure.axes
    assert [code[-1] for (code,) in cell_colours(bar)] == list("341256")
    assert cells.get_ylim() == tree.get_ylim() == bar.get_ylim() == (6.5, 0.5)
    assert key.get_ylabel() == "Row z-score"


@pytest.mark.parametrize(
    ("shape", "arguments"),
    [
        ((2, 2), {"main": "A long title. " * 12, "xlab": "across", "ylab": "up"}),
        ((30, 8), {"labRow": ["A long label. " * 8] * 30, "labCol": ["Two\nlines " * 2] * 8}),
        ((64, 6830), {"Colv": chain(6830), "RowSideColors": [2, 3] * 32}),
        ((110, 5), {"Rowv": np.nan, "Colv": np.nan, "cexCol": 3}),
    ],
)
def test_nothing_is_clipped_or_overlaps(shape, arguments):
    assert_tidy(heatmap(table("gaussian", *shape), **arguments).figure)


def test_rs_margins_and_missing_titles_and_colours_are_taken():
    colours = [1, pd.NA, None]
    shown = heatmap(np.eye(3), margins=(5, 9), keep_dendro=True, xlab=np.nan, RowSideColors=colours)
    assert shown.ax.get_xlabel() == ""


def test_dollars_stay_text():
    text = r"$\nonsense_$"
    result = heatmap(SIX, labRow=[text] * 6, labCol=[text] * 3, main=text, xlab=text, ylab=text)
    result.figure.savefig(svg := io.StringIO(), format="svg")
    assert svg.getvalue().count(f"{text}</text>") == 12


@pytest.mark.parametrize(
    ("x", "arguments", "message"),
    [
        ([[1, 2, 3]], {}, "at least 2 rows and 2 columns"),
        (SIX, {"symm": True}, "need a square x"),
        (SIX, {"scale": "both"}, "scale must be one of"),
        (SIX, {"Rowv": [1, 2]}, "Rowv must be .* 6 weights"),
        (SIX, {"Colv": chain(4)}, "Colv has 4 leaves, not 3"),
        (SIX, {"ColSideColors": ["red"]}, "must hold 3 colours, not 1"),
        (SIX, {"breaks": [1, 2, 3]}, "12 colours need 13 breaks, but there are 3"),
        (SIX, {"zlim": [2, 1]}, "the lower first"),
        (SIX, {"figsize": 5}, "width and height"),
        (SIX, {"col": "reddish"}, "col holds 'reddish'"),
    ],
)
def test_bad_arguments_leave_no_figure(x, arguments, message):
    plt.close("all")
    with pytest.raises(ValueError, match=message):
        heatmap(x, **arguments)
    assert not plt.get_fignums()


@pytest.mark.parametrize("form", [np.array, pd.DataFrame])
def test_what_distfun_does_to_its_table_is_lost(form):
    def spoiling(x):
        d = dist(x)
        x *= 0
        return d

    values = table("gaussian", 6, 4)
    x = form(values.copy())
    assert_same_bits(heatmap(x, distfun=spoiling).col_ind, heatmap(values).col_ind)
    assert_same_bits(x, values)


def test_rs_other_arguments():
    x = table("gaussian", 6, 4)
    assert_same_bits(heatmap(x, verbose=True, useRaster=True).row_ind, heatmap(x).row_ind)
    with pytest.raises(ValueError, match="lacks R's add_expr"):
        heatmap(x, add_expr=None)
