"""Large values, of which a recording keeps only a digest."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import zscore

from pyhclust import as_matrix, dist, scale
from pyhclust._io.r_objects.nodes import Node
from pyhclust.validation import compare, compare_scripts
from pyhclust.validation._comparing.walk import compare_values
from pyhclust.validation._digest import digest_of
from pyhclust.validation._format_2 import restored, stored
from pyhclust.validation._recordings import RecordedR
from pyhclust.validation._report import Rules

X = np.random.default_rng(0).uniform(1, 9, size=(90, 4))
FRAME = pd.DataFrame(X, np.arange(90) * 2, ["a b", "c", "d", "e"])
IN_R = pd.DataFrame(X, (FRAME.index + 1).astype(str), ["a.b", "c", "d", "e"])


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (IN_R, FRAME),
        (IN_R, X),
        (IN_R, X.tolist()),
        (IN_R, pl.DataFrame(FRAME.to_dict("list"))),
        (IN_R, digest_of(FRAME)),
        (dist(IN_R), dist(FRAME)),
        (dist(IN_R), np.asarray(dist(X))),
        (dist(IN_R), as_matrix(dist(FRAME))),
    ],
)
def test_the_same_value(theirs, ours):
    assert compare({"x": digest_of(theirs)}, {"x": ours}).identical
    assert compare(ours, digest_of(theirs)).identical


def test_labels_that_are_too_many_to_keep():
    ours = pd.Series(1.0, np.arange(30_000) * 2)
    theirs = digest_of(ours.set_axis((ours.index + 1).astype(str)))
    for same in (ours, ours.to_numpy(), ours.reset_index(drop=True)):
        assert compare(theirs, same).identical
        assert compare(same, theirs).identical
    assert compare(theirs, ours[::-1]).kind == compare(ours[::-1], theirs).kind == "labels"


@pytest.mark.parametrize(
    ("theirs", "ours", "cause"),
    [
        (IN_R, FRAME.where(X[7, 2] != FRAME, 0), None),
        (IN_R, FRAME.set_axis(FRAME.index[::-1]), "row order"),
        (IN_R, FRAME.iloc[1:], "rows dropped"),
        (IN_R, FRAME.drop(columns="d"), "column lost or left in"),
        (IN_R, FRAME.T, "transposed"),
        (IN_R, "text", None),
        (IN_R, {"c": 1}, None),
        (np.log2(IN_R), np.log(FRAME), "base of logarithm"),
        (scale(IN_R), zscore(X), "n for n - 1"),
        (scale(IN_R), FRAME, "no scaling"),
        (dist(scale(IN_R)), dist(FRAME), "no scaling"),
        (dist(IN_R), dist(FRAME.iloc[1:]), "rows dropped"),
    ],
)
def test_another_value(theirs, ours, cause):
    for report in (compare(digest_of(theirs), ours), compare(ours, digest_of(theirs))):
        assert not report
        assert report.cause == cause


@pytest.mark.live_r
def test_a_script_with_large_distances_is_recorded_small(tmp_path):
    def run(record=False, **options):
        recorded_r = RecordedR(tmp_path / "r.json", record, "")
        return compare_scripts("a.R", "a.py", recorded_r, folder=tmp_path, **options)

    def port(last):
        code = f"from pyhclust import *\nset_seed(1)\nx = runif(300)\nd = dist(x){last}"
        Path(tmp_path, "a.py").write_text(code)

    Path(tmp_path, "a.R").write_text("set.seed(1)\nx <- runif(300)\nd <- dist(x)")
    port("")
    assert run(record=True).identical
    assert Path(tmp_path, "r.json").stat().st_size < 20_000
    port(" / 49 * 49")
    assert run().first.name == "d"
    assert "Record again" in str(run(tolerance={"d": 1e-9}))
    assert run(record=True, tolerance={"d": 1e-9})


def test_the_levels_of_a_factor_are_kept():
    theirs = pd.DataFrame({"x": X[:, 0], "f": pd.Categorical(["lo", "hi"] * 45, ["lo", "hi"])})
    kept = restored(json.loads(json.dumps(stored(Node("ready", digest_of(theirs), {}))))).values
    assert compare(kept, theirs).identical
    assert compare(kept, theirs.astype({"f": str})).identical
    assert compare(kept, theirs.assign(f=theirs.f.astype(str).astype("category"))).cause == "levels"


def test_a_row_is_not_a_column():
    row = FRAME.iloc[[1]]
    assert compare(digest_of(row), row.T).cause == "transposed"
    as_port = Rules(is_port=True)
    assert compare_values(digest_of(row), row.iloc[0], as_port).identical
    reversed_labels = row.iloc[0].set_axis(row.columns[::-1])
    assert compare_values(digest_of(row), reversed_labels, as_port).kind == "labels"


def test_a_square_form_with_other_column_labels():
    square = as_matrix(dist(IN_R))
    assert not compare(digest_of(dist(IN_R)), square.set_axis(square.columns[::-1], axis=1))
