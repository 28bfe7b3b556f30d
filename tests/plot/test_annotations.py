"""Which row of a heat map gets which row of its annotation."""

import re

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyhclust import dist, pheatmap
from tests.plot.cells import cell_colours

VALUES = np.array([[1.0, 4], [5, 4], [2, 7], [9, 1]])
KINDS = ["#FF0000", "#FF0000", "#00FF00", "#0000FF"]
SHEET = pd.DataFrame({"kind": KINDS})
FROM_R = """
    pdf(NULL); rownames(x) <- names
    drawn <- tryCatch(finally = dev.off(), pheatmap::pheatmap(x, cluster_rows = FALSE,
        silent = TRUE, annotation_row = data.frame(kind),
        annotation_colors = list(kind = setNames(nm = kind))))
    fill <- drawn$gtable$grobs[[match("row_annotation", drawn$gtable$layout$name)]]$gp$fill
    unname(ifelse(is.na(c(fill)), "blank", c(fill)))"""


def track(mat, annotation):
    """The colours of the outermost track, from the top."""
    shown = pheatmap(mat, cluster_rows=False, cluster_cols=False, annotation_row=annotation)
    return cell_colours(shown.figure.axes[1])[:, -1].tolist()


def labelled(labels):
    return pd.DataFrame(VALUES, labels)


@pytest.mark.parametrize("names", ["wxyz", "4321", "1279"])
def test_row_numbers_are_refused_where_r_does_not_go_by_position(r, names):
    assert list(r(FROM_R, x=VALUES, names=np.array([*names]), kind=np.array(KINDS))) != KINDS
    with pytest.raises(ValueError, match=f"only row numbers.*such as '{names[0]}'"):
        track(labelled([*names]), SHEET)


def test_rs_row_numbers_in_order(r):
    expected = r(FROM_R, x=VALUES, names=np.array([*"1234"]), kind=np.array(KINDS))
    assert track(labelled([*"1234"]), SHEET) == list(expected) == KINDS


@pytest.mark.parametrize(
    "mat",
    [
        labelled([*"wxyz"]),
        labelled([*"wwyz"]),
        labelled([4, 3, 2, 1]),
        labelled(pd.MultiIndex.from_product([[*"ab"], [*"cd"]])),
        dist(labelled([*"wxyz"])),
    ],
    ids=["names", "repeated", "from 1", "two levels", "Dist"],
)
@pytest.mark.parametrize(
    "given",
    [
        SHEET,
        SHEET["kind"],
        {"kind": SHEET["kind"]},
        pl.DataFrame({"kind": KINDS}),
        SHEET.set_axis([*"ABCD"]),
    ],
    ids=["frame", "Series", "dict", "polars", "other labels"],
)
def test_the_advice_works(mat, given):
    with pytest.raises(ValueError, match="set_axis") as refusal:
        track(mat, given)
    (advice,) = re.findall("pass (.*)", str(refusal.value))
    assert track(mat, eval(advice, {"mat": mat, "annotation_row": given, "pd": pd})) == KINDS


@pytest.mark.parametrize(
    ("mat", "given"),
    [
        (VALUES, SHEET),
        (pd.DataFrame(VALUES), SHEET),
        (labelled([*"wxyz"]), KINDS),
        (labelled([*"wxyz"]), {"kind": KINDS}),
        (labelled([*"wxyz"]), pd.DataFrame({"id": [*"wxyz"], "kind": KINDS})),
    ],
    ids=["array", "no labels", "list", "dict of lists", "labels in a column"],
)
def test_position_is_the_only_reading(mat, given):
    assert track(mat, given) == KINDS


def test_a_sorted_frame_keeps_its_row_numbers():
    assert track(pd.DataFrame(VALUES).iloc[[3, 0, 2]], SHEET) == [KINDS[at] for at in (3, 0, 2)]
