"""`heatmap_2`'s order, breaks, colours and lines, against R's."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from pyhclust import as_dist, colors, dist, hclust, heatmap_2, read_csv
from pyhclust.validation import assert_identical
from tests.cases import table
from tests.exact import assert_same_bits
from tests.pictures import recorded
from tests.plot.cells import cell_colours, points_of, seen_at, texts_of

DATA = Path(__file__).parents[2] / "fixtures/data"
CARS, AIR = (read_csv(DATA / f"{name}.csv").astype(float) for name in ("mtcars", "airquality"))
SQUARE = pd.DataFrame(table("small_integers", 12, 12)).add_prefix("c").add_prefix("r", axis=0)
SMALL = np.array([[1.0, 3, 7], [5, 9, 0], [2, 4, 6], [8, 4, 2]])
UNORDERED = {"Rowv": False, "Colv": False, "dendrogram": "none"}
UNORDERED_IN_R = "Rowv = FALSE, Colv = FALSE, dendrogram = 'none'"


def ask(r, x, r_arguments, question):
    return recorded(r, f"gplots::heatmap.2(x <- as.matrix(x), {r_arguments})", question, x=x)


def assert_as_in_r(r, x, r_arguments="", **arguments):
    question = """c(result[!names(result) %in% c("call", "rowDendrogram", "colDendrogram")], list(
        cells = rgb(t(col2rgb(result$col)), maxColorValue = 255)[
            .bincode(result$carpet, result$breaks, TRUE, TRUE)],
        labels = lapply(named("C_axis")[1:2],
            \\(call) as.character(call[[4]][order(call[[3]])]))))"""
    expected = ask(r, x, r_arguments, question)
    ours = heatmap_2(x, **arguments)
    assert ours.row_ind.tolist() == list(expected["rowInd"])
    assert ours.col_ind.tolist() == list(expected["colInd"])
    for name in {"breaks", "carpet", "rowMeans", "rowSDs", "colMeans", "colSDs"} & set(expected):
        assert_same_bits(getattr(ours, name), expected[name])
    upwards = slice(None, None, -1 if ours.ax.yaxis_inverted() else 1)
    assert cell_colours(ours.ax)[upwards].ravel().tolist() == list(expected["cells"])
    shown = [texts_of(ours.ax.xaxis), texts_of(ours.ax.yaxis)[upwards]]
    assert shown == list(map(list, expected["labels"]))


@pytest.mark.parametrize("scale", ["none", "row", "column"])
@pytest.mark.parametrize(
    "x", [CARS, AIR[:60].add_prefix("day ", axis=0)], ids=["mtcars", "airquality"]
)
def test_real_tables(r, x, scale):
    assert_as_in_r(r, x, f"scale = '{scale}'", scale=scale)


@pytest.mark.parametrize(
    "kind", ["binary", "small_integers", "one_decimal", "grid_of_tenths", "duplicates", "near_ties"]
)
@pytest.mark.parametrize(("shape", "scale"), [((40, 6), "none"), ((9, 30), "row")])
def test_ties(r, kind, shape, scale):
    assert_as_in_r(r, table(kind, *shape), f"scale = '{scale}'", scale=scale)


@pytest.mark.parametrize(
    ("r_arguments", "arguments"),
    [
        (UNORDERED_IN_R, UNORDERED),
        (
            "Rowv = NA, dendrogram = 'col', scale = 'col'",
            {"Rowv": np.nan, "dendrogram": "col", "scale": "col"},
        ),
        (
            "Rowv = 12:1, Colv = NULL, dendrogram = 'row'",
            {"Rowv": np.arange(12, 0, -1), "Colv": None, "dendrogram": "row"},
        ),
        (
            "Rowv = as.dendrogram(hclust(dist(x), 'average'))",
            {"Rowv": hclust(dist(SQUARE), "average")},
        ),
        ("Colv = 'Rowv'", {"Colv": "Rowv"}),
        (
            "Colv = 'NA', dendrogram = 'row', useRaster = TRUE",
            {"Colv": "NA", "dendrogram": "row", "useRaster": True},
        ),
        ("symm = TRUE, distfun = as.dist", {"symm": True, "distfun": as_dist}),
        (
            "symm = TRUE, Rowv = FALSE, dendrogram = 'none'",
            {"symm": True, "Rowv": False, "dendrogram": "none"},
        ),
        (
            "revC = TRUE, scale = 'row', labRow = letters[1:12]",
            {"revC": True, "scale": "row", "labRow": list("abcdefghijkl")},
        ),
        ("hclustfun = \\(d) hclust(d, 'ward.D2')", {"hclustfun": lambda d: hclust(d, "ward.D2")}),
        ("reorderfun = \\(d, w) d", {"reorderfun": lambda tree, weights: tree}),
        ("col = gplots::bluered, breaks = 8", {"col": colors.bluered, "breaks": 8}),
        ("col = 'topo.colors', symbreaks = TRUE", {"col": "topo.colors", "symbreaks": True}),
        (
            "col = gplots::greenred(75), scale = 'row', symbreaks = FALSE",
            {"col": colors.greenred(75), "scale": "row", "symbreaks": False},
        ),
        (
            "col = c('green', 'grey', 'purple'), breaks = c(.5, 1, 2, 2.5)",
            {"col": ["green", "grey", "purple"], "breaks": [0.5, 1, 2, 2.5]},
        ),
    ],
)
def test_arguments_mean_what_they_do_in_r(r, r_arguments, arguments):
    assert_as_in_r(r, SQUARE, r_arguments, **arguments)


def test_missing_values_that_are_not_removed(r):
    x = table("gaussian", 9, 5)
    x[2, 3] = np.nan
    assert_as_in_r(r, x, "na.rm = FALSE, scale = 'row'", na_rm=False, scale="row")
    assert "#A020F0" in cell_colours(heatmap_2(x, na_color="purple").ax)


def test_the_result_compares_with_rs(r):
    expected = ask(r, CARS, "scale = 'row'", "result[names(result) != 'call']")
    ours = heatmap_2(CARS, scale="row")
    assert_identical(ours, expected)
    assert_identical(ours.colorTable[["low", "high"]], expected["colorTable"][["low", "high"]])
    assert ours.rowDendrogram.order.tolist() == expected["rowDendrogram"].order.tolist()


def test_a_tree_that_is_not_there_is_warned_of():
    with pytest.warns(UserWarning, match="the rows are not clustered"):
        heatmap_2(SMALL, Rowv=False)
    assert len(heatmap_2(SMALL, dendrogram="none", key=False).figure.axes) == 1


@pytest.mark.parametrize("revC", [False, True])
def test_traces_and_separators_lie_where_rs_do(r, revC):
    extras = "trace = 'both', breaks = c(0, 2, 3, 10), colsep = 1, rowsep = 1, sepwidth = c(.1, .2)"
    question = """list(
        steps = lapply(named("C_plotXY")[2:8], \\(call) cbind(call[[2]]$x, call[[2]]$y)),
        guides = unlist(lapply(named("C_abline")[1:7], \\(call) call[4:5])),
        boxes = lapply(named("C_rect")[1:2], \\(call) unname(unlist(call[2:5]))))"""
    expected = ask(r, SMALL, f"{UNORDERED_IN_R}, revC = {int(revC)}, {extras}", question)
    ax = heatmap_2(
        SMALL,
        **UNORDERED,
        revC=revC,
        trace="both",
        breaks=[0, 2, 3, 10],
        colsep=1,
        rowsep=1,
        sepwidth=(0.1, 0.2),
    ).ax

    def upright(points):
        return np.column_stack([points[:, 0], 5 - points[:, 1]]) if revC else points

    boxes, column_guides, columns, row_guides, rows = (
        [upright(path.vertices) for path in lines.get_paths()] for lines in ax.collections
    )
    assert (boxes[0][:, 0].min(), boxes[0][:, 0].max()) == pytest.approx(expected["boxes"][0][::2])
    assert (boxes[1][:, 1].max(), boxes[1][:, 1].min()) == pytest.approx(expected["boxes"][1][1::2])
    guides = [line[0, 0] for line in column_guides] + sorted(line[0, 1] for line in row_guides)
    assert guides == pytest.approx(list(expected["guides"]))
    for ours, theirs in zip(columns, expected["steps"], strict=False):
        assert ours[ours[:, 1].reshape(-1, 2).mean(axis=1).argsort() * 2, 0] == pytest.approx(
            theirs[1:, 0]
        )
    for ours, theirs in zip(rows[:: -1 if revC else 1], expected["steps"][3:], strict=True):
        assert ours[::2, 1] == pytest.approx(theirs[-2::-1, 1])


@pytest.mark.parametrize(("rows", "is_drawn"), [(600, True), (3000, False)])
def test_a_trace_is_left_out_where_it_would_hide_the_cells(rows, is_drawn):
    assert bool(heatmap_2(table("gaussian", rows, 4), **UNORDERED).ax.collections) == is_drawn


def test_notes_side_colours_and_label_colours_move_with_their_lines():
    rainbow = colors.rainbow(4)
    shown = heatmap_2(SMALL, cellnote=SMALL, RowSideColors=rainbow, colRow=rainbow, trace="none")
    drawn = SMALL[shown.row_ind - 1][:, shown.col_ind - 1]
    notes = {text.get_position(): text.get_text() for text in shown.ax.texts}
    assert notes == {(j + 1, i + 1): f"{value:g}" for (i, j), value in np.ndenumerate(drawn)}
    in_order = [rainbow[row - 1] for row in shown.row_ind]
    assert seen_at(shown.figure.axes[3], [1], [1, 2, 3, 4]).ravel().tolist() == in_order
    assert [to_hex(label.get_color()).upper() for label in shown.ax.get_yticklabels()] == in_order


def test_the_key_counts_the_cells_of_each_colour(r):
    counts = ask(
        r, CARS, "scale = 'column'", "hist(result$carpet, result$breaks, plot = FALSE)$counts"
    )
    key = heatmap_2(CARS, scale="column", trace="none").figure.axes[-1]
    assert key.lines[0].get_ydata()[::2].tolist() == list(counts)
    assert (key.get_xlabel(), key.get_ylabel()) == ("Column z-score", "Count")


def test_the_keys_density_looks_like_rs(r):
    key = heatmap_2(CARS.corr(), density_info="density", trace="none").figure.axes[-1]
    expected = r("density(cor(x), adjust = .25, from = -1, to = 1)$y", x=CARS)
    assert key.lines[0].get_ydata() == pytest.approx(expected, abs=0.02)  # Both bin the values.


def test_sizes_follow_rs_layout_arguments():
    plain = heatmap_2(CARS, figsize=(9, 9))
    roomy = heatmap_2(CARS, figsize=(9, 9), margins=(12, 14))
    assert (points_of(roomy.ax) < points_of(plain.ax) - 50).all()
    flat = heatmap_2(CARS, key=False, lhei=(0.4, 4), keysize=1)
    assert (points_of(flat.figure.axes[1])[1], points_of(flat.figure.axes[2])[0]) == pytest.approx(
        (30, 75)
    )


@pytest.mark.parametrize(
    ("x", "r_arguments", "arguments", "message"),
    [
        (SMALL[:1], "", {}, "at least 2 rows"),
        (np.ones((3, 3)), "", {}, "range from 1 to 1"),
        (SMALL, "breaks = c(0, 3, 3, 9)", {"breaks": [0, 3, 3, 9]}, "holds 3 twice"),
        (SMALL, "breaks = c(-Inf, 3, 9)", {"breaks": [-np.inf, 3, 9]}, "must be finite"),
        (
            SMALL,
            "breaks = 5, col = 1:3",
            {"breaks": 5, "col": [1, 2, 3]},
            "3 colours need 4 breaks",
        ),
        (SMALL, "RowSideColors = 'red'", {"RowSideColors": "red"}, "must hold 4 colours"),
        (SMALL, "symm = TRUE", {"symm": True}, "square"),
        (SMALL, "trace = 'all'", {"trace": "all"}, "trace must be one of"),
        (SMALL, "margins = 1", {"margins": 1}, "two numbers"),
    ],
)
def test_what_r_refuses_is_refused(r, x, r_arguments, arguments, message):
    drawing = (
        f"inherits(try(suppressWarnings(gplots::heatmap.2(x, {r_arguments})), TRUE), 'try-error')"
    )
    assert recorded(r, drawing, "result", x=x).all()
    with pytest.raises(ValueError, match=message):
        heatmap_2(x, **arguments)
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"lmat": [[4, 3], [2, 1]]}, "lacks R's lmat"),
        ({"Rowv": [0.5, 1, 2, 3]}, "4 integer weights"),
        ({"cellnote": SMALL.T}, "must have the shape of x"),
        ({"colRow": ["red", "blue"]}, "1 or 4 colours"),
        ({"colsep": 9}, "colsep must hold whole numbers from 0 to 3"),
    ],
)
def test_other_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        heatmap_2(SMALL, **arguments)
