from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex

from pyhclust import clusGap, pam, plot, pvclust, pvpick, pvrect, read_csv, set_seed
from tests.exact import assert_same_bits
from tests.pictures import assert_tidy, recorded

CARS = read_csv(Path(__file__).parents[2] / "fixtures/data/mtcars.csv")


@pytest.fixture(scope="module")
def result():
    return pvclust(CARS, nboot=50, r=[0.7, 0.85, 1, 1.2, 1.4], iseed=1)


@pytest.fixture(scope="module")
def gap():
    set_seed(1)
    return clusGap(CARS, pam, 5, B=5)


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"print_pv": ["si", "au", "bp"]},
        {"print_pv": "bp"},
        {"print_num": False},
        {"print_pv": False},
    ],
    ids=str,
)
def test_the_numbers_are_those_of_r(r, result, given):
    listed = "".join(f", {name.replace('_', '.')} = given${name}" for name in given)
    question = """lapply(named("C_text"), function(call) list(
        call[[2]]$x, as.character(call[[3]]), rgb(t(col2rgb(call[[9]])), maxColorValue = 255)))"""
    calls = recorded(r, f"{{library(pvclust); plot(x{listed})}}", question, x=result, given=given)
    expected = {
        (x, text, colour[0].lower())
        for xs, texts, colour in calls
        for x, text in zip(xs, texts, strict=True)
    }
    texts = [text for text in plot(result, **given).texts if text.get_text() not in CARS][1:]
    assert {(t.get_position()[0], t.get_text(), to_hex(t.get_color())) for t in texts} == expected


@pytest.mark.parametrize("colours", [["blue", 3, "black"], {"au": "blue", "edge": 1}], ids=str)
def test_other_colours(result, colours):
    shown = {t.get_text(): to_hex(t.get_color()) for t in plot(result, col_pv=colours).texts}
    assert [shown[name] for name in ("au", "bp", "edge #")] == ["#0000ff", "#61d04f", "#000000"]


@pytest.mark.parametrize("horiz", [False, True])
def test_the_plot_is_tidy(result, horiz):
    ax = plot(result, horiz=horiz)
    assert "correlation" in (ax.get_ylabel() if horiz else ax.get_xlabel())
    assert_tidy(ax.figure)


@pytest.mark.parametrize("given", [(0.95, "au", "geq", True), (0.7, "si", "leq", False)], ids=str)
def test_the_boxes_are_where_r_has_them(r, result, given):
    drawing = "{library(pvclust); plot(x); do.call(pvrect, c(list(x), given))}"
    question = 't(sapply(named("C_rect"), function(call) unname(unlist(call[2:5]))))'
    left, _, right, top = recorded(r, drawing, question, x=result, given=list(given)).T
    ax = plot(result)
    pvrect(result, *given)
    ours = np.array([box.get_bbox().extents for box in ax.patches])[::-1]
    assert np.array_equal(np.ceil(ours[:, 0]), np.ceil(left))
    assert np.array_equal(np.floor(ours[:, 2]), np.floor(right))
    np.testing.assert_allclose(ours[:, 3], top, atol=0.01)
    colour = {"au": "#df536b", "si": "#2297e6"}[given[1]]
    assert {to_hex(box.get_edgecolor()) for box in ax.patches} == {colour}


def test_boxes_for_low_values_and_for_none(result):
    ax = plot(result)
    pvrect(result, 2)
    assert not ax.patches
    pvrect(result, 0.8, type="lt", max_only=False)
    assert len(ax.patches) == len(pvpick(result, 0.8, type="lt", max_only=False).edges) > 0


def test_the_gap_plot(gap):
    ax = plot(gap, main="$a_$", arrowArgs={"col": "blue", "angle": 90})
    values, errors = gap.Tab["gap"], gap.Tab["SE.sim"]
    assert_same_bits(ax.lines[-1].get_xydata(), np.column_stack([range(1, 6), values]))
    bars = np.array(ax.collections[0].get_segments())[:, :, 1]
    assert_same_bits(bars, np.column_stack([values - errors, values + errors]))
    assert_tidy(ax.figure)
    assert not plot(gap, do_arrows=False).collections


def test_bad_arguments_draw_nothing(result, gap):
    for x, given in [
        (result, {"print_pv": ["pchi"]}),
        (result, {"col_pv": [1, 2]}),
        (result, {"col_pv": {"au": "no colour"}}),
        (result, {"cex_pv": 0}),
        (result, {"font_pv": 2}),
        (gap, {"pch": 19}),
        (gap, {"type": "h"}),
        (gap, {"arrowArgs": {"angle": 30}}),
    ]:
        with pytest.raises(ValueError, match=next(iter(given))):
            plot(x, **given)
    assert not plt.get_fignums()
    with pytest.raises(ValueError, match="does not show"):
        pvrect(result)


def test_the_gap_plots_text_stays_text(gap, tmp_path):
    plot(gap, main="findable").figure.savefig(tmp_path / "gap.svg")
    assert "findable</text>" in (tmp_path / "gap.svg").read_text("utf-8")


def test_several_axes_are_refused(result, gap):
    axes = plt.subplots(2)[1]
    for x in result, gap, result.hclust, pam(CARS, 2):
        with pytest.raises(TypeError, match="one Matplotlib Axes, not ndarray"):
            plot(x, ax=axes)
