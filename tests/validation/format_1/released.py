"""A user's tests, as the release that wrote format 1 taught them. Never record these again."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyhclust import as_dist, cutree, dist, hclust, kmeans, read_csv, scale
from pyhclust.validation import RError, assert_identical

HERE = Path(__file__).parent
ARRESTS = HERE / "arrests.csv"
POINTS = pd.DataFrame({"u": [0.1, 1, 5, 9], "v": [2, 2, 4, 1]}, ["p", "Zoë", "東京", "s"])


def test_whole_script(recorded_r):
    expected = recorded_r(HERE / "analysis.R", path=ARRESTS)
    d = dist(scale(read_csv(ARRESTS, row_names=1)))
    tree = hclust(d, "average")
    assert_identical(tree, expected["tree"], d, names=("Python", "R"))
    assert cutree(tree, k=4).tolist() == expected["groups"].tolist()
    assert expected["tree"]["labels"] == tree.labels.tolist()
    assert recorded_r.version == "4.5.3"


INPUTS = {
    "none": (None, "NULL 0"),
    "int": (3, "integer 1"),
    "large-int": (2**40, "double 1"),
    "float": (0.1, "double 1"),
    "bool": (True, "logical 1"),
    "text": ("Zoë", "character 1"),
    "texts": (["a", None], "character 2"),
    "numbers": ([1, None, pd.NA], "double 3"),
    "empty": ([], "double 0"),
    "tuple": ((1.5, 2), "double 2"),
    "range": (range(3), "integer 3"),
    "rows": ([[4, 2], [0, 2], [2, 3]], "integer 6 3 2"),
    "array": (np.arange(24.0).reshape(2, 3, 4), "double 24 2 3 4"),
    "single": (np.float32([0.1, np.nan]), "double 2"),
    "masked": (np.ma.array([1, 2], mask=[True, False]), "double 2"),
    "nullable": (pd.array([True, None]), "double 2"),
    "series": (POINTS["u"], "double 4"),
    "categorical": (pd.Categorical(["b", "a"]), "character 2"),
    "index": (pd.Index([7, 8]), "character 2"),
    "frame": (POINTS, "double 8 4 2"),
    "frame-of-integers": (pd.DataFrame([[1, 2], [3, 4]]), "double 4 2 2"),
    "frame-with-repeats": (POINTS.set_axis([1, 1, 2, None]), "double 8 4 2"),
    "polars": (pl.DataFrame({"a": [0.5, None]}), "double 2 2 1"),
    "dict": ({"k": 2, "inner": {"file": ARRESTS, 1: None}}, "list 2"),
    "empty-dict": ({}, "list 0"),
    "dist": (dist(POINTS, "minkowski", p=2), "double 6"),
    "as-dist": (as_dist([1.0, 2, 3]), "double 3"),
    "hclust": (hclust(dist(POINTS)), "list 6"),
}


@pytest.mark.parametrize("name", INPUTS)
def test_input(recorded_r, name):
    value, expected = INPUTS[name]
    code = "paste(c(typeof(x), length(x), attr(x, 'dim')), collapse = ' ')"
    assert recorded_r(code, x=value) == [expected]


def test_a_table_that_was_read_as_input(recorded_r):
    arrests = read_csv(ARRESTS, row_names=1)
    assert recorded_r("names(which.max(x[, column]))", x=arrests, column="Assault") == ["Arizona"]
    assert recorded_r("sum(x)", x=arrests["Assault"]).tolist() == [1811]
    clusters = cutree(hclust(dist(arrests)), k=2)
    assert recorded_r("max(k)", k=clusters).tolist() == [2]


def test_outputs(recorded_r):
    def out(code):
        return recorded_r(code, x=POINTS)

    np.testing.assert_array_equal(
        out("c(a = 1 / 3, NA, NaN, -Inf)"), [1 / 3, np.nan, np.nan, -np.inf]
    )
    assert np.signbit(out("-0")[0])
    assert out("c(a = 1L, b = 2L)").dtype == np.int32
    np.testing.assert_array_equal(out("c(1L, NA)"), [1, np.nan])
    assert out("c(TRUE, FALSE)").dtype == bool
    np.testing.assert_array_equal(out("c(TRUE, NA)"), [1, np.nan])
    assert out("c(rownames(x), NA)") == ["p", "Zoë", "東京", "s", None]
    assert out("x")[2].tolist() == [5, 4]
    assert out("array(1:24, 2:4)")[1, 2, 3] == 24
    assert out("dist(x)").tolist() == list(dist(POINTS))
    assert out("hclust(dist(x))")["method"] == ["complete"]
    assert out("kmeans(x, x[1:2, ])")["size"].tolist() == kmeans(POINTS, POINTS[:2]).size.tolist()
    assert out("data.frame(f = factor(c('b', 'a')))")["f"].tolist() == [2, 1]
    assert out("as.Date('1970-01-03')").tolist() == [2]
    assert out("list(NULL, sum, list(), character())") == [None, None, [], []]


class TestConditions:
    def test_warnings_and_errors(self, recorded_r):
        assert recorded_r("warning('one'); warning('two'); 1") == 1
        assert recorded_r.warnings == ["one", "two"]
        with pytest.raises(RError, match=r"^no good$"):
            recorded_r("stop('no good')")
        assert recorded_r.warnings == []


def test_an_answer_as_input(recorded_r):
    tree = recorded_r("hclust(dist(x))", x=POINTS)
    assert recorded_r("tree$order", tree=tree).tolist() == tree["order"].tolist()


@pytest.mark.xdist_group("together")
def test_recorded_under_loadgroup(recorded_r):
    assert recorded_r("1 + 1") == 2
